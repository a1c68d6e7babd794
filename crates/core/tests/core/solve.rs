//! Solving, against trying every subset of a small area, and against running each result on a plain set of cells.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use fastrand::Rng;
use lightcone_core::control::{Control, Stage};
use lightcone_core::engine::Engine;
use lightcone_core::error::Error;
use lightcone_core::geom::{Bounds, Cell, Orientation};
use lightcone_core::objects::{CellList, ListStepper};
use lightcone_core::options::Options;
use lightcone_core::pattern::Pattern;
use lightcone_core::rule::Rule;
use lightcone_core::solve::{
    AreaSymmetry, Conclusion, GLIDER, Limits, Product, Puzzle, Repetition, Site, Solution, cells_of_word,
    first_solution, smallest_solution, synthesise, try_placements, two_glider_collisions,
};
use naive::Cells;

const MEMORY: usize = 256 << 20;
const BLOCK: &str = "OO OO";

/// No test comes near this time, so none depends on the clock.
fn limits(threads: usize) -> Limits {
    Limits::new(Duration::from_secs(600), &Options::default().limited_to(MEMORY, threads))
}

fn plain(cells: &CellList) -> Cells {
    cells.iter().map(|cell| (cell.x, cell.y)).collect()
}

fn listed(cells: &Cells) -> CellList {
    cells.iter().map(|&(x, y)| Cell::new(x, y)).collect()
}

fn run(cells: &CellList, rule: &Rule, generations: usize) -> CellList {
    listed(&naive::run(&plain(cells), rule, 0, generations as u64))
}

fn rectangle(width: i64, height: i64) -> CellList {
    Bounds::of_spans(0..width, 0..height).cells().collect()
}

fn life_site(cells: CellList) -> Site {
    Site::of_cells(&Rule::default(), cells).unwrap()
}

fn repetition(period: usize, x: i64, y: i64) -> Repetition {
    Repetition { period, shift: Cell::new(x, y), symmetry: AreaSymmetry::default() }
}

fn subsets_of(area: &CellList) -> impl Iterator<Item = CellList> {
    let subset = |bits: usize| {
        (0..area.len()).filter(|index| bits >> index & 1 == 1).map(|index| area[index]).collect()
    };
    (0..1 << area.len()).map(subset)
}

fn some_of(random: &mut Rng, area: &CellList, one_in: u8) -> CellList {
    area.iter().copied().filter(|_| random.u8(..one_in) == 0).collect()
}

/// Half of these rules are of any family. Most of those explode, so the others are nearer to Life.
fn random_rule(random: &mut Rng) -> Rule {
    loop {
        let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
        let births = [
            pick(&["", "", "2", "2a", "2-a", "2ce", "2ik"]),
            pick(&["3", "3", "3-j", "3ai", ""]),
            pick(&["", "4", "5"]),
        ];
        let survivals =
            [pick(&["", "0", "1", "1e"]), pick(&["2", "2-a", ""]), pick(&["3", "3-i", ""]), pick(&["", "4"])];
        let near_life = format!("B{}/S{}", births.concat(), survivals.concat()).parse().unwrap();
        let rule = if random.bool() { near_life } else { naive::random_rule(random) };
        if Site::check_rule(&rule).is_ok() {
            return rule;
        }
    }
}

fn smallest(puzzle: &Puzzle, threads: usize) -> Option<Solution> {
    let conclusion = smallest_solution(puzzle, &limits(threads), &Control::new(), |_| ()).unwrap();
    assert_ne!(conclusion, Conclusion::GaveUp);
    conclusion.found()
}

fn first(puzzle: &Puzzle) -> Option<CellList> {
    let conclusion = first_solution(puzzle, &limits(2), &Control::new()).unwrap();
    assert_ne!(conclusion, Conclusion::GaveUp);
    conclusion.found()
}

/// Counts the cases of each outcome, so that a test can show that it has met both.
#[derive(Debug, Default)]
struct Seen {
    found: usize,
    impossible: usize,
}

impl Seen {
    fn note(&mut self, is_found: bool) {
        *if is_found { &mut self.found } else { &mut self.impossible } += 1;
    }

    fn assert_at_least(&self, least: usize) {
        assert!(self.found >= least && self.impossible >= least, "{self:?}");
    }
}

#[test]
fn an_ancestor_is_found_exactly_when_there_is_one_and_none_is_smaller() {
    let mut seen = Seen::default();
    for seed in 0..120 {
        let random = &mut Rng::with_seed(seed);
        let rule = random_rule(random);
        let generations = random.usize(1..=3);
        let (width, height, margin) = random.choice([(2, 1, 1), (1, 2, 1), (4, 3, 0), (3, 3, 0)]).unwrap();
        let mut target = some_of(random, &rectangle(width, height), 2);
        let later = run(&target, &rule, generations);
        if margin == 0 && later.bounds().size().dot(Cell::new(1, 1)) <= 7 {
            target = later;
        }
        let area: CellList = target.bounds().grown(margin).cells().collect();
        let stepper = ListStepper::of(&rule).unwrap();
        let ancestors = subsets_of(&area).filter(|cells| stepper.advance(cells, generations) == target);
        let least = ancestors.map(|cells| cells.len()).min();

        let site = Site::of_cells(&rule, target.clone()).unwrap();
        let found =
            smallest(&Puzzle::ancestor(site, generations, margin as usize).unwrap(), random.usize(1..=3));
        assert_eq!(found.as_ref().map(|found| found.cells.len()), least, "seed {seed}, {rule}");
        seen.note(found.is_some());
        if let Some(Solution { cells, is_smallest }) = found {
            assert!(is_smallest);
            assert_eq!(run(&cells, &rule, generations), target, "seed {seed}, {rule}");
        }
    }
    seen.assert_at_least(20);
}

/// Whether some cells have a symmetry about the middle of a rectangle.
fn is_symmetric(cells: &CellList, moves: &[Orientation], frame: Bounds) -> bool {
    let centre = frame.first + frame.last;
    let has_image = |cell: Cell, turn: &Orientation| cells.has((turn.apply(cell * 2 - centre) + centre) >> 1);
    cells.iter().all(|&cell| moves.iter().all(|turn| has_image(cell, turn)))
}

#[test]
fn what_repeats_is_found_exactly_when_there_is_one_and_none_is_smaller() {
    const LONGEST_PERIOD: usize = 4;
    let [mut staying, mut moving] = [Seen::default(), Seen::default()];
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        let rule = random_rule(random);
        let stepper = ListStepper::of(&rule).unwrap();
        let (width, height, moves): (_, _, &[Orientation]) = match random.u8(..10) {
            0 => (4, 3, &[Orientation::HALF_TURN]),
            1 => (3, 4, &[Orientation::FLIP_X, Orientation::FLIP_Y]),
            2 => (3, 3, &[Orientation::CLOCKWISE]),
            3..=5 => (3, 4, &[]),
            6 => (6, 2, &[]),
            _ => (4, 3, &[]),
        };
        let whole = rectangle(width, height);
        let area = if seed % 5 == 0 { whole.without(&CellList::from_picture(". .O")) } else { whole.clone() };
        let kept = if seed % 3 == 0 { some_of(random, &area, 6) } else { CellList::default() };

        // For each period and shift, the fewest cells with which every phase keeps to the area, if any do.
        let mut existing = BTreeMap::<(usize, Cell), Option<usize>>::new();
        for added in subsets_of(&area.without(&kept)) {
            let start = CellList::union([&added, &kept]);
            let phases: Vec<CellList> = stepper.phases(&start).take(LONGEST_PERIOD + 1).collect();
            let comes_back =
                (1..=LONGEST_PERIOD).find_map(|time| Some((time, start.shift_to(&phases[time])?)));
            let Some((period, shift)) = comes_back.filter(|_| is_symmetric(&start, moves, whole.bounds()))
            else {
                continue;
            };
            let keeps_to_area = phases[..period].iter().all(|phase| phase.without(&area).is_empty());
            let least = existing.entry((period, shift)).or_default();
            *least = least.iter().copied().chain(keeps_to_area.then_some(added.len())).min();
        }

        let mut asked: BTreeSet<(usize, Cell)> = existing.keys().copied().collect();
        asked.insert((random.usize(1..=LONGEST_PERIOD), Cell::default()));
        asked.insert((random.usize(1..=LONGEST_PERIOD), Cell::new(random.i64(-1..=1), random.i64(-2..=2))));
        for (period, shift) in asked {
            let case = format!("seed {seed}, {rule}, period {period}, {shift:?}");
            let repetition = Repetition { period, shift, symmetry: AreaSymmetry::of_moves(moves) };
            let puzzle =
                Puzzle::repeat(Site::of_cells(&rule, kept.clone()).unwrap(), &area, &repetition).unwrap();
            // One thread backtracks wherever that applies, and more race it against the SAT solver.
            let found = smallest(&puzzle, random.usize(1..=3));
            assert_eq!(found.is_some(), existing.contains_key(&(period, shift)), "{case}");
            if shift == Cell::default() { &mut staying } else { &mut moving }.note(found.is_some());
            let Some(Solution { cells, is_smallest }) = found else { continue };
            let start = puzzle.completed(&cells);
            assert!(cells.without(&area).is_empty() && is_symmetric(&start, moves, whole.bounds()), "{case}");
            assert_eq!(run(&start, &rule, period), start.moved(shift), "{case}");
            assert!((1..period).all(|time| start.shift_to(&run(&start, &rule, time)).is_none()), "{case}");
            if let Some(least) = existing[&(period, shift)] {
                assert!(is_smallest && cells.len() <= least, "{case}");
            }
        }
    }
    staying.assert_at_least(30);
    moving.assert_at_least(30);
}

/// Returns the live cells of a pattern some generations on, by the engine.
fn live_cells_after(pattern: &Pattern, generations: usize, engine: &mut Engine) -> Cells {
    let control = Control::new();
    let later = engine.advance(pattern, &generations.into(), Stage::silent(&control)).unwrap();
    naive::cells(&later.live_plane(&control).unwrap())
}

#[test]
fn the_edges_of_a_grid_and_walls_act_on_a_solution() {
    const WALL: u8 = 6;
    let engine = &mut Engine::new(1).unwrap();
    let mut seen = Seen::default();
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let base = random.choice(["B3/S23", "B2/S1", "B34/S123", "B2a3/S02"]).unwrap();
        let grid =
            ["History", ":P4,3", ":T4,3", ":T5+1,4", ":K4*,3", ":C4,4", ":S4", ":T0,3"][seed as usize % 8];
        let rule: Rule = format!("{base}{grid}").parse().unwrap();
        let area = rectangle(3, 3).moved(Cell::new(-2, -1));
        let walls = if rule.has_marks() { vec![((random.i64(-2..2), 1), WALL)] } else { Vec::new() };
        let free = area.filtered(|cell| walls.iter().all(|(wall, _)| *wall != (cell.x, cell.y)));
        let empty = naive::pattern(&Cells::new(), &rule, MEMORY);
        let pattern_of = |cells: &CellList| {
            let states = plain(cells).into_iter().map(|cell| (cell, 1)).chain(walls.clone()).collect();
            let store = empty.plane.store();
            let plane = naive::states::plane(store, &states);
            store.build(&Control::new(), |builder| empty.with_plane(builder, plane.clone())).unwrap()
        };
        let kept = some_of(random, &free, 5);
        let period = random.usize(1..=2);
        let mut repeats = |added: &CellList| {
            let start = CellList::union([added, &kept]);
            let pattern = pattern_of(&start);
            let second = listed(&live_cells_after(&pattern, 1, engine));
            let is_too_soon = period == 2 && start.shift_to(&second).is_some();
            !start.is_empty() && !is_too_soon && live_cells_after(&pattern, period, engine) == plain(&start)
        };
        let exists = subsets_of(&free.without(&kept)).any(|added| repeats(&added));

        let rect = area.bounds().rect();
        let site = Site::whole(&pattern_of(&kept), Some(&rect)).unwrap();
        let origin = Cell::of_point(&site.origin).unwrap();
        let places = site.places_in(&rect).unwrap();
        let found = first(&Puzzle::repeat(site, &places, &repetition(period, 0, 0)).unwrap());
        assert_eq!(found.is_some(), exists, "seed {seed}, {rule}");
        assert!(found.is_none_or(|added| repeats(&added.moved(origin))), "seed {seed}, {rule}");
        seen.note(exists);
    }
    seen.assert_at_least(5);
}

#[test]
fn a_word_has_a_grandparent() {
    let word = cells_of_word("Hi 5").unwrap();
    let grandparent = first(&Puzzle::ancestor(life_site(word.clone()), 2, 3).unwrap()).unwrap();
    assert_eq!(run(&grandparent, &Rule::default(), 2), word);
    assert!(matches!(cells_of_word("é"), Err(Error::Invalid(_))));
}

#[test]
fn a_spaceship_is_found_in_a_generous_area_whichever_way_it_flies() {
    for (x, y) in [(0, -1), (0, 1), (1, 0), (-1, 0)] {
        let puzzle = Puzzle::repeat(life_site(CellList::default()), &rectangle(22, 20), &repetition(3, x, y));
        let ship = first_solution(&puzzle.unwrap(), &limits(1), &Control::new()).unwrap().found().unwrap();
        assert_eq!(run(&ship, &Rule::default(), 3), ship.moved(Cell::new(x, y)));
    }
}

#[test]
fn a_named_symmetry_turns_to_lie_along_a_spaceships_path() {
    for (name, rule, period, x, y) in
        [("D2_+2", "B3/S23", 3, 0, 1), ("D2_+2", "B2/S", 1, 0, -1), ("D2", "B2/S", 1, 1, 0)]
    {
        let rule: Rule = rule.parse().unwrap();
        let repetition = Repetition { symmetry: name.parse().unwrap(), ..repetition(period, x, y) };
        let site = Site::of_cells(&rule, CellList::default()).unwrap();
        let ship = first(&Puzzle::repeat(site, &rectangle(13, 13), &repetition).unwrap()).unwrap();
        assert_eq!(run(&ship, &rule, period), ship.moved(Cell::new(x, y)));
        let mirror = if x == 0 { Orientation::FLIP_X } else { Orientation::FLIP_Y };
        assert!(ship.turned(mirror).shift_to(&ship).is_some(), "{name}");
    }
}

#[test]
fn ruling_out_each_still_life_in_turn_lists_them_by_size() {
    let mut puzzle =
        Puzzle::repeat(life_site(CellList::default()), &rectangle(3, 3), &repetition(1, 0, 0)).unwrap();
    let mut sizes = Vec::new();
    while let Some(Solution { cells, .. }) = smallest(&puzzle, 2) {
        sizes.push(cells.len());
        puzzle.rule_out(cells);
    }
    // These are the block, the tub, the boat and the ship.
    assert_eq!(sizes, [4, 4, 5, 6]);
}

#[test]
fn an_eater_eats() {
    let glider = CellList::from_picture(GLIDER);
    let area = rectangle(6, 6).moved(Cell::new(4, 4));
    let eater = first(&Puzzle::eater(life_site(glider.clone()), &area, 12).unwrap()).unwrap();
    assert_eq!(run(&CellList::union([&glider, &eater]), &Rule::default(), 12), eater);
    assert_eq!(run(&eater, &Rule::default(), 1), eater);
}

#[test]
fn only_the_cells_that_touch_an_area_must_repeat() {
    let site = life_site(CellList::from_picture("OO.OO...O O..OO...O ........O"));
    assert_eq!(site.touching(&rectangle(2, 2)).unwrap().cells, CellList::from_picture("OO.OO O..OO"));
}

#[test]
fn other_rules_are_refused_by_name() {
    for name in ["B0/S8", "B03/S23", "B2/S/3", "WireWorld", "R2,C0,S6-9,B7-8,NM"] {
        let rule: Rule = name.parse().unwrap();
        assert!(Site::check_rule(&rule).unwrap_err().to_string().contains(&rule.to_string()), "{name}");
    }
    let life = Site::check_rule(&Rule::default()).unwrap();
    for name in ["LifeHistory", "LifeSuper", "R1,C0,S2-3,B3,NM", "B3/S23:T9,9"] {
        assert_eq!(Site::check_rule(&name.parse().unwrap()).unwrap(), life, "{name}");
    }
}

#[test]
fn a_search_ends_when_it_is_cancelled_or_runs_out_of_time_or_memory() {
    // No oscillator of period 19 is known that is as small as this, and no search could rule one out.
    let puzzle =
        Puzzle::repeat(life_site(CellList::default()), &rectangle(11, 11), &repetition(19, 0, 0)).unwrap();
    let cancelled = first_solution(&puzzle, &limits(2), &Control::cancelled_after_looks(5));
    assert!(matches!(cancelled, Err(Error::Cancelled)));
    let no_time = Limits::new(Duration::ZERO, &Options::default());
    assert_eq!(first_solution(&puzzle, &no_time, &Control::new()).unwrap(), Conclusion::GaveUp);

    let puzzle = Puzzle::ancestor(life_site(cells_of_word("LIFE").unwrap()), 3, 3).unwrap();
    let no_memory = Limits::new(Duration::MAX, &Options::default().limited_to(1 << 20, 2));
    assert!(matches!(first_solution(&puzzle, &no_memory, &Control::new()), Err(Error::OutOfMemory)));
    assert!(matches!(Puzzle::ancestor(life_site(rectangle(100, 100)), 9, 2), Err(Error::Limit(_))));
}

#[test]
fn two_gliders_collide_in_71_ways() {
    let rule = Rule::default();
    let collisions = two_glider_collisions(&rule, &Control::new()).unwrap();
    assert_eq!(collisions.len(), 71);
    for cells in &collisions {
        assert_comes_from_far_away(cells, &CellList::default(), 2);
        let apart = CellList::union(cells.groups(1).iter().map(|glider| run(glider, &rule, 40)));
        assert_ne!(run(cells, &rule, 40), apart);
    }
}

/// Checks that some cells are so many gliders, and that they arrive there unharmed from 100 cells further back.
fn assert_comes_from_far_away(gliders: &CellList, still_target: &CellList, count: usize) {
    const DISTANCE: i64 = 100;
    let rule = Rule::default();
    let wound_back =
        |glider: &CellList| glider.moved(glider.shift_to(&run(glider, &rule, 4)).unwrap() * -DISTANCE);
    let each = gliders.groups(1);
    assert!(each.len() == count && each.iter().all(|glider| glider.len() == 5));
    let earlier = CellList::union(each.iter().map(wound_back).chain([still_target.clone()]));
    assert_eq!(run(&earlier, &rule, 4 * DISTANCE as usize), CellList::union([gliders, still_target]));
}

#[test]
fn gliders_make_an_object_in_its_place_or_are_proved_not_to() {
    let make = |picture: &str, gliders| {
        let product = Product::of(&life_site(CellList::from_picture(picture))).unwrap();
        synthesise(&life_site(CellList::default()), gliders, &product, &limits(2), &Control::new()).unwrap()
    };
    const TUB: &str = ".O. O.O .O.";
    assert_eq!(make(TUB, 2), Conclusion::Impossible);
    for (picture, count) in [(BLOCK, 2), ("OO.. O.O. ..O. ..OO", 2), (TUB, 3), (".O.. O.O. .O.O ..OO", 3)] {
        let synthesis = make(picture, count).found().unwrap();
        assert_comes_from_far_away(&synthesis.gliders, &CellList::default(), count);
        let made = run(&synthesis.gliders, &Rule::default(), synthesis.generations);
        assert_eq!(made, CellList::from_picture(picture));
    }
}

#[test]
fn gliders_remove_a_target() {
    for (picture, count) in [(BLOCK, 1), ("OO...OO OO...OO", 2)] {
        let target = CellList::from_picture(picture);
        let found =
            synthesise(&life_site(target.clone()), count, &Product::nothing(), &limits(2), &Control::new());
        let synthesis = found.unwrap().found().unwrap();
        assert_comes_from_far_away(&synthesis.gliders, &target, count);
        let start = CellList::union([&target, &synthesis.gliders]);
        assert!(run(&start, &Rule::default(), synthesis.generations).is_empty());
    }
}

#[test]
fn every_lane_of_a_glider_on_a_block_is_tried_and_does_what_is_said() {
    /// The slowest of these collisions has settled by this generation.
    const SETTLED: usize = 240;
    let rule = Rule::default();
    let block = CellList::from_picture(BLOCK);
    let glider = CellList::from_picture(GLIDER);
    let tried = try_placements(&life_site(block.clone()), &glider, &limits(2), &Control::new()).unwrap();
    assert!(tried.is_complete);

    let hits = |lane: &i64| {
        let start = glider.moved(Cell::new(lane - 20, -20));
        run(&CellList::union([&start, &block]), &rule, 160)
            != CellList::union([&run(&start, &rule, 160), &block])
    };
    let placements: usize = tried.aftermaths.iter().map(|aftermath| aftermath.placements.len()).sum();
    assert_eq!(placements, 4 * (-12..12).filter(hits).count());

    assert_eq!(tried.aftermaths[0].title, "nothing");
    for aftermath in &tried.aftermaths {
        for placement in &aftermath.placements {
            assert_comes_from_far_away(placement, &block, 1);
            let left = run(&CellList::union([placement, &block]), &rule, SETTLED);
            assert_eq!(Some(left.len()), aftermath.population, "{}", aftermath.title);
            assert_eq!(left.groups(1).contains(&block), aftermath.keeps_target, "{}", aftermath.title);
            assert_ne!(aftermath.keeps_target, aftermath.removes_target);
        }
    }
    assert!(tried.aftermaths.iter().any(|aftermath| aftermath.makes("Beehive")));
}

#[test]
fn a_catalyst_is_among_the_placements_of_a_still_life() {
    let glider = CellList::from_picture(GLIDER);
    let eater = CellList::from_picture("OO.. O.O. ..O. ..OO");
    let tried = try_placements(&life_site(glider.clone()), &eater, &limits(2), &Control::new()).unwrap();
    let eats =
        tried.aftermaths.iter().find(|aftermath| aftermath.keeps_piece && aftermath.removes_target).unwrap();
    for placement in &eats.placements {
        assert_eq!(run(&CellList::union([placement, &glider]), &Rule::default(), 60), *placement);
    }
}
