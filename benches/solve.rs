//! The time to a first result of solving, beside `rlifesrc` with its default settings where that applies.
//!
//!     cargo bench --bench solve [-- WORDS]
//!
//! With some words, only the tasks that have them in their names are run.

use std::time::{Duration, Instant};

use lightcone::{Control, Options, Rule, Universe};
use lightcone_core::geom::{Bounds, Cell};
use lightcone_core::objects::{CellList, ListStepper};
use lightcone_core::solve::{
    AreaSymmetry, Conclusion, GLIDER, Limits, Product, Puzzle, Repetition, Site, cells_of_word,
    first_solution, synthesise, two_glider_collisions,
};
use lightcone_core::soups::{Recipe, SoupSymmetry};
use lightcone_patterns::Bundled;
use rlifesrc_lib::{Config, Status};

const ROUNDS: usize = 3;
const PATIENCE: Duration = Duration::from_secs(120);

/// Three gliders are known to make each of these.
const PRODUCTS: [(&str, &str); 8] = [
    ("toad", "xp2_7e"),
    ("beacon", "xp2_318c"),
    ("barge", "xs6_25a4"),
    ("long boat", "xs7_25ac"),
    ("mango", "xs8_69ic"),
    ("lightweight spaceship", "xq4_6frc"),
    ("middleweight spaceship", "xq4_27dee6"),
    ("pentadecathlon", "xp15_4r4z4r4"),
];

/// A search, which returns its outcome in a word.
type Search = Box<dyn Fn() -> String>;

struct Task {
    name: String,
    ours: Search,
    peers: Option<Search>,
}

fn limits() -> Limits {
    Limits::new(PATIENCE, &Options::default())
}

fn site_of(cells: CellList) -> Site {
    Site::of_cells(&Rule::default(), cells).expect("Life can be solved")
}

fn read(text: &str) -> CellList {
    let universe =
        Universe::read(text.as_bytes(), &Options::default(), &Control::new()).expect("it is a pattern");
    CellList::live_in(&universe.file.pattern, &universe.bounds().expect("it has cells"))
}

fn word_for<T>(conclusion: Conclusion<T>) -> String {
    match conclusion {
        Conclusion::Found(_) => "found".into(),
        Conclusion::Impossible => "none".into(),
        Conclusion::GaveUp => "gave up".into(),
    }
}

fn filling(name: String, puzzle: Result<Puzzle, lightcone::Error>) -> Task {
    let puzzle = puzzle.expect("the puzzle is within the limits");
    let ours =
        move || word_for(first_solution(&puzzle, &limits(), &Control::new()).expect("the search ends"));
    Task { name, ours: Box::new(ours), peers: None }
}

fn ancestor(name: &str, cells: CellList, generations: usize, margin: usize) -> Task {
    filling(
        format!("{name}, {generations} back, margin {margin}"),
        Puzzle::ancestor(site_of(cells), generations, margin),
    )
}

fn soup_at_generation_3(size: u16) -> CellList {
    let soup = Recipe { size, percent: 50, symmetry: SoupSymmetry::default(), seed: 0 }.cells().collect();
    ListStepper::of(&Rule::default()).expect("Life can be stepped").advance(&soup, 3)
}

fn repeat(period: usize, [x, y]: [i32; 2], [width, height]: [i32; 2]) -> Task {
    let area = Bounds::of_spans(0..width.into(), 0..height.into()).cells().collect();
    let repetition =
        Repetition { period, shift: Cell::new(x.into(), y.into()), symmetry: AreaSymmetry::default() };
    let peers = move || {
        let config = Config::new(width, height, period as i32).set_translate(x, y);
        let status = config.world().expect("the settings are sound").search(None);
        if status == Status::Found { "found".into() } else { "none".into() }
    };
    let name = format!("Period {period}, moving ({x}, {y}), in {width}×{height}");
    Task {
        peers: Some(Box::new(peers)),
        ..filling(name, Puzzle::repeat(site_of(CellList::default()), &area, &repetition))
    }
}

fn eater() -> Task {
    let area = Bounds::of_spans(3..9, 3..9).cells().collect();
    let puzzle = Puzzle::eater(site_of(CellList::from_picture(GLIDER)), &area, 12);
    filling("Eating a glider in 12 generations, in 6×6".into(), puzzle)
}

fn two_gliders() -> Task {
    let ours =
        || two_glider_collisions(&Rule::default(), &Control::new()).expect("gliders fly").len().to_string();
    Task { name: "Two gliders: counting their collisions".into(), ours: Box::new(ours), peers: None }
}

fn three_gliders((name, apgcode): (&str, &str)) -> Task {
    let product = Product::of(&site_of(read(apgcode))).expect("it repeats");
    let ours = move || {
        let conclusion = synthesise(&site_of(CellList::default()), 3, &product, &limits(), &Control::new());
        word_for(conclusion.expect("the search ends"))
    };
    Task { name: format!("Three gliders: {name}"), ours: Box::new(ours), peers: None }
}

fn tasks() -> Vec<Task> {
    let life = || cells_of_word("LIFE").expect("it has only letters");
    let mut tasks = vec![
        ancestor("LIFE", life(), 1, 2),
        ancestor("LIFE", life(), 2, 3),
        ancestor("LIFE", life(), 3, 3),
        ancestor("Gosper's gun", read(Bundled::named("gosper-glider-gun").text), 1, 2),
        ancestor("A 20×20 soup at generation 3", soup_at_generation_3(20), 1, 2),
        ancestor("A 40×40 soup at generation 3", soup_at_generation_3(40), 1, 2),
        repeat(3, [0, 0], [6, 6]),
        repeat(3, [0, 0], [8, 8]),
        repeat(4, [2, 0], [7, 7]),
        repeat(3, [0, 1], [12, 6]),
        repeat(3, [0, 1], [16, 6]),
        eater(),
        two_gliders(),
    ];
    tasks.extend(PRODUCTS.map(three_gliders));
    tasks
}

/// Returns a search's outcome, and the median of its times in seconds.
fn measure(search: &Search) -> (String, f64) {
    let round = |_| {
        let start = Instant::now();
        (search(), start.elapsed().as_secs_f64())
    };
    let mut rounds: Vec<(String, f64)> = (0..ROUNDS).map(round).collect();
    rounds.sort_by(|a, b| a.1.total_cmp(&b.1));
    rounds.swap_remove(ROUNDS / 2)
}

fn main() {
    let words: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    println!("Seconds on {} threads, as the median of {ROUNDS} rounds:", Options::default().threads);
    println!("{:50} {:8} {:>9} {:>9} {:>6}", "Task", "Outcome", "lightcone", "rlifesrc", "Ratio");
    for Task { name, ours, peers } in tasks() {
        if !words.iter().all(|word| name.contains(word)) {
            continue;
        }
        let (outcome, seconds) = measure(&ours);
        let beside = peers.as_ref().map(measure).map(|(peers_outcome, peers_seconds)| {
            assert_eq!(outcome, peers_outcome, "{name}");
            format!(" {peers_seconds:9.3} {:6.2}", seconds / peers_seconds)
        });
        println!("{name:50} {outcome:8} {seconds:9.3}{}", beside.unwrap_or_default());
    }
}
