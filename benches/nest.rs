//! The time that Life inside Life takes to make and to run, beside the same galaxy made of OTCA metapixels.
//!
//!     cargo bench --bench nest -- [THE OTCA GALAXY'S FILE]

use std::path::PathBuf;
use std::time::Instant;

use lightcone::{BigUint, Control, Options, Universe};
use lightcone_core::circuits::nest::{PERIOD, nest};

/// Its place in Golly's folder.
const OTCA_GALAXY: &str = "Patterns/HashLife/metapixel-galaxy.mc.gz";
/// This makes the array 15 squares wide, as the OTCA one is.
const GALAXY_MARGIN: u8 = 3;
const GLIDER_MARGIN: u8 = 1;
const RUNS: usize = 5;

fn open(path: impl Into<PathBuf>) -> Universe {
    Universe::open(path.into(), &Options::default(), &Control::new()).expect("the pattern opens")
}

fn nest_in_place(universe: &mut Universe, margin: u8) {
    let nested = nest(&universe.file.pattern, &margin.into(), &Control::new());
    universe.file.pattern = nested.expect("it can be nested");
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

fn time_to_advance(universe: &mut Universe, generations: impl Into<BigUint>) -> f64 {
    milliseconds(|| universe.advance(generations, &Control::new()).expect("it runs"))
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn main() {
    let named = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let in_golly = || Some(lightcone_core::golly::folder(None)?.join(OTCA_GALAXY));
    let otca_galaxy =
        named.map(PathBuf::from).or_else(in_golly).expect("Golly is installed, or the file is named");
    // Each run has a store of its own, and so starts with no results.
    let both = |_| {
        let mut galaxy = open("patterns/koks-galaxy.rle");
        nest_in_place(&mut galaxy, GALAXY_MARGIN);
        (time_to_advance(&mut galaxy, 1u64 << 60), time_to_advance(&mut open(&otca_galaxy), 1u64 << 60))
    };
    let (own, otca): (Vec<f64>, Vec<f64>) = (0..RUNS).map(both).unzip();
    let [own, otca] = [own, otca].map(median);
    println!("the galaxy to 2^60: {own:.0} ms, and {otca:.0} ms for OTCA's, a ratio of {:.2}", own / otca);

    let mut glider = open("patterns/glider.rle");
    let twice = milliseconds(|| (0..2).for_each(|_| nest_in_place(&mut glider, GLIDER_MARGIN)));
    println!("nesting a glider twice: {twice:.0} ms, for {} cells", glider.population());
    let period = PERIOD.unsigned_abs();
    println!("  one generation of the middle game: {:.0} ms", time_to_advance(&mut glider, period));
    println!(
        "  the rest of one of the outer game: {:.0} ms",
        time_to_advance(&mut glider, period * period - period)
    );
}
