//! Hyperspeed against one jump to the same generation; the timeline of that run against fresh runs; and the
//! memory latency that bounds the engine.
//!
//!     cargo bench --bench engine -- [FILE@GENERATION]...

mod support;

use lightcone::{BigUint, Control};
use lightcone_core::editor::Command;
use lightcone_core::engine::Pace;
use support::{Subject, milliseconds};

/// The nanoseconds for each load, in following a random cycle through a table of a large store's size.
fn latency() -> f64 {
    const LINES: usize = 1 << 22;
    type CacheLine = [u32; 16];
    let mut map = memmap2::MmapMut::map_anon(LINES * size_of::<CacheLine>()).unwrap();
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    let table: &mut [CacheLine] = bytemuck::cast_slice_mut(&mut map);
    let mut order: Vec<u32> = (0..LINES as u32).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut order);
    for i in 0..LINES {
        table[order[i] as usize][0] = order[(i + 1) % LINES];
    }
    let whole_cycle = milliseconds(|| assert_eq!((0..LINES).fold(0, |at, _| table[at as usize][0]), 0));
    whole_cycle * 1e6 / LINES as f64
}

/// Runs as Hyperspeed does, without its waits between quick steps. Returns each step's milliseconds.
fn hyperspeed(subject: &mut Subject) -> Vec<f64> {
    // Whole steps only, as in the window, so it ends within a sixteenth of the goal.
    let tolerance = &subject.goal / 16u8;
    let mut pace = Pace::new(0);
    let mut times = Vec::new();
    while subject.pattern().generation < &subject.goal - &tolerance {
        let room = &subject.goal + &tolerance - &subject.pattern().generation;
        let step_log2 = (room.bits() - 1).min(pace.log2.into());
        let time = subject.apply(Command::Advance(BigUint::from(1u8) << step_log2));
        if subject.engine.holds_ships() {
            pace.record_flight(time / 1e3)
        } else {
            pace.record(time / 1e3)
        }
        times.push(time);
    }
    times
}

fn main() {
    println!("A load from memory takes {:.0} ns", latency());
    for job in support::jobs(&["row-of-2-20.rle@524288", "wedge.rle@16777216"]) {
        let mut jumped = Subject::open(&job);
        let jump = jumped.go_to_goal();
        let counts = jumped.engine.counts();
        println!(
            "{job}: one jump takes {jump:.0} ms, for {} results computed of {} asked for",
            counts.computed, counts.asked
        );

        let mut run = Subject::open(&job);
        let times = hyperspeed(&mut run);
        let total: f64 = times.iter().sum();
        let longest = times.into_iter().fold(0.0, f64::max);
        println!(
            "  Hyperspeed takes {total:.0} ms, or {:.2} jumps; its longest step takes {longest:.0} ms",
            total / jump
        );

        for generation in [&run.goal - 1u8, &run.goal / 3u8, run.goal.sqrt() + 1u8] {
            let time = run.apply(Command::GoTo(generation.clone()));
            let mut fresh = Subject::open(&job);
            fresh.apply(Command::GoTo(generation.clone()));
            let plane = &run.pattern().plane;
            let agrees = plane
                .store()
                .build(&Control::new(), |builder| plane.has_cells_of(builder, &fresh.pattern().plane));
            assert!(agrees.unwrap());
            println!("  back to {generation} takes {time:.0} ms, and has the cells of a fresh run");
        }
    }
}
