//! Hyperspeed against one jump to the same generation; the timeline of that run against fresh
//! runs; and the memory latency that bounds the engine.
//!
//!     cargo bench --bench engine -- [FILE@GENERATION]...

mod support;

use lightcone::internal::{Command, Document, Pace};
use lightcone::{BigUint, Control};
use support::{apply, go_to, milliseconds};

/// Follows a random cycle through a table of a large store's size, one dependent load at a time.
fn latency() -> f64 {
    const LINES: usize = 1 << 22;
    let mut map = memmap2::MmapMut::map_anon(LINES * 64).unwrap();
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    let table: &mut [[u32; 16]] = bytemuck::cast_slice_mut(&mut map);
    let mut order: Vec<u32> = (0..LINES as u32).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut order);
    (0..LINES).for_each(|i| table[order[i] as usize][0] = order[(i + 1) % LINES]);
    milliseconds(|| assert_eq!((0..LINES).fold(0, |at, _| table[at as usize][0]), 0)) * 1e6 / LINES as f64
}

/// Runs as Hyperspeed does, without its waits between quick steps. Returns the time, and the longest step's.
fn hyperspeed(document: &mut Document, goal: &BigUint) -> (f64, f64) {
    let (mut pace, mut total, mut longest) = (Pace::new(0), 0.0, 0f64);
    // Whole steps only, as in the window, so it ends within a sixteenth of the goal.
    let furthest = goal + goal / 16u8;
    while document.state().generation < goal - goal / 16u8 {
        let count = BigUint::from(1u8)
            << ((&furthest - &document.state().generation).bits() - 1).min(pace.log2.into());
        let time = apply(document, Command::Advance { count, continues: total > 0.0 });
        pace.record(time / 1e3);
        (total, longest) = (total + time, longest.max(time));
    }
    (total, longest)
}

fn main() {
    println!("A load from memory takes {:.0} ns", latency());
    for file in support::files(&["row-of-2-20.rle@524288", "wedge.rle@16777216"]) {
        let (mut fresh, goal) = support::open(&file);
        let jump = go_to(&mut fresh, goal.clone());
        let counts = fresh.engine.counts();
        let (asked, computed) = (counts.asked, counts.computed);
        println!(
            "{}: one jump takes {jump:.0} ms, for {computed} results computed of {asked} asked for",
            file.display()
        );

        let (mut run, goal) = (support::open(&file).0, goal.expect("a generation follows the @"));
        let (total, longest) = hyperspeed(&mut run, &goal);
        println!(
            "  Hyperspeed takes {total:.0} ms, or {:.2} jumps; its longest step takes {longest:.0} ms",
            total / jump
        );
        for generation in [&goal - 1u8, &goal / 3u8, goal.sqrt() + 1u8] {
            let time = go_to(&mut run, Some(generation.clone()));
            let mut fresh = support::open(&file).0;
            go_to(&mut fresh, Some(generation.clone()));
            let (control, plane) = (Control::new(), &run.state().plane);
            assert!(
                plane
                    .store()
                    .build(&control, |builder| plane.has_cells_of(builder, &fresh.state().plane))
                    .unwrap()
            );
            println!("  back to {generation} takes {time:.0} ms, and has the cells of a fresh run");
        }
    }
}
