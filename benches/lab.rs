//! The rate of a soup search, beside that of advancing the same soups through a `Universe`.
//!
//!     cargo bench --bench lab -- [FILE]...
//!
//! With files, it times Identify on each instead, looking 10^18 generations ahead.

#[expect(dead_code, reason = "this benchmark edits nothing")]
mod support;

use std::time::Instant;

use lightcone::{Control, Options, Rule, Universe};
use lightcone_core::analysis::identify;
use lightcone_core::soups::{Recipe, Search, SoupSymmetry};

const SOUPS: u64 = 20_000;
/// The `Universe` is slower than a search, so it runs only this many of the soups.
const UNIVERSE_SOUPS: u64 = 2000;
const GENERATIONS: u32 = 32_768;
const ROUNDS: usize = 5;
const IDENTIFIED_GENERATIONS: u64 = 10u64.pow(18);

fn recipe(seed: u64) -> Recipe {
    Recipe { size: 16, percent: 50, symmetry: SoupSymmetry::default(), seed }
}

fn search_rate(threads: usize) -> f64 {
    let search = Search::new(&Rule::default(), recipe(0), Some(SOUPS)).expect("Life can be searched");
    let start = Instant::now();
    search.run(threads, Options::default().memory, &Control::new()).expect("the search ends");
    SOUPS as f64 / start.elapsed().as_secs_f64()
}

/// Returns the soups a second that a `Universe` runs: first with the time to make and drop it, and then without.
fn universe_rates() -> [f64; 2] {
    let mut options = Options::default();
    options.threads = 1;
    let control = Control::new();
    let as_life_106 = |seed| {
        let lines: String = recipe(seed).cells().map(|cell| format!("{} {}\n", cell.x, cell.y)).collect();
        format!("#Life 1.06\n{lines}")
    };
    let texts: Vec<String> = (0..UNIVERSE_SOUPS).map(as_life_106).collect();
    let mut seconds = 0.0;
    let first_start = Instant::now();
    for text in texts {
        let mut universe = Universe::read(text.as_bytes(), &options, &control).expect("a soup is read");
        let start = Instant::now();
        universe.advance(GENERATIONS, &control).expect("a soup runs");
        seconds += start.elapsed().as_secs_f64();
    }
    [first_start.elapsed().as_secs_f64(), seconds].map(|seconds| UNIVERSE_SOUPS as f64 / seconds)
}

fn time_identify(file: &str) {
    let milliseconds = support::median_milliseconds(ROUNDS, || {
        let mut subject = support::Subject::open(file);
        let pattern = subject.pattern().clone();
        identify(&mut subject.engine, &pattern, &IDENTIFIED_GENERATIONS.into(), &Control::new())
            .expect("it is identified");
    });
    println!("{file}: opened and identified in {milliseconds:.0} ms");
}

fn main() {
    let files = support::jobs(&[]);
    if !files.is_empty() {
        return files.iter().for_each(|file| time_identify(file));
    }
    let round = |_| [universe_rates(), [search_rate(1), search_rate(2)]].concat();
    let rounds: Vec<Vec<f64>> = (0..ROUNDS).map(round).collect();
    let [universe, advancing, one, two] = [0, 1, 2, 3].map(|column| {
        let mut rates: Vec<f64> = rounds.iter().map(|round| round[column]).collect();
        rates.sort_by(f64::total_cmp);
        rates[ROUNDS / 2]
    });
    println!("Soups a second, as the median of {ROUNDS} rounds:");
    println!(
        "  Universe, to generation {GENERATIONS}: {universe:.0}, or {advancing:.0} counting only `advance`"
    );
    println!(
        "  search on 1 thread: {one:.0}, which is {:.1} and {:.1} times those",
        one / universe,
        one / advancing
    );
    println!("  search on 2 threads: {two:.0}, which is {:.2} times that", two / one);
}
