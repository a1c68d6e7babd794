//! What the tests compare everything with: a plain set of cells, stepped one cell at a time.
//!
//! It takes a rule only as text, which it reads for itself, so it shares no code with the engine or the parser.

mod base_rule;
mod cells;
mod edges;
mod random_rule;
pub mod states;

use std::io::Write;

use ahash::AHashMap;
use base_rule::BaseRule;
use cells::Cell;
pub use cells::{Cells, plane};
use edges::Edges;
use fastrand::Rng;
use lightcone_core::kernel::Isa;
use lightcone_core::pattern::Pattern;
use lightcone_core::rule::Rule;
use lightcone_core::tree::{Plane, Store};
use proptest::test_runner::{Config, RngSeed};
pub use random_rule::random_rule;

/// The instruction sets that this processor has. The others are reported, past the test harness's capture.
pub fn isas() -> Vec<Isa> {
    for name in Isa::NAMES.into_iter().filter(|name| Isa::named(name).is_none()) {
        let line = format!("NOT RUN: the {name} kernel, which this processor lacks\n");
        std::io::stderr().write_all(line.as_bytes()).unwrap();
    }
    Isa::NAMES.into_iter().filter_map(Isa::named).collect()
}

/// Advances cells that are at `generation` by `count` more. The cells given and returned are those that differ from the
/// background.
pub fn run(cells: &Cells, rule: &Rule, generation: u64, count: u64) -> Cells {
    let text = rule.to_string();
    let (name, edges) = Edges::split_off(&text);
    let rule = BaseRule::read(name);
    let mut cells: Vec<_> = cells.iter().copied().collect();
    for generation in generation..generation + count {
        cells = step(cells, &rule, &edges, generation);
    }
    cells.into_iter().collect()
}

fn step(mut cells: Vec<Cell>, rule: &BaseRule, edges: &Edges, generation: u64) -> Vec<Cell> {
    cells.extend(edges.copies_of(&cells));
    // Each cell sets its own bit in the neighbourhoods of the 3×3 cells around it.
    let mut neighbourhoods = AHashMap::<Cell, usize>::with_capacity(cells.len() * 4);
    for (x, y) in cells {
        for bit in 0..9 {
            let neighbour = (x + bit % 3 - 1, y + bit / 3 - 1);
            *neighbourhoods.entry(neighbour).or_default() |= 1 << bit;
        }
    }
    let stays =
        |&(cell, around): &(Cell, usize)| rule.differs_next(around, generation) && edges.contains(cell);
    neighbourhoods.into_iter().filter(stays).map(|(cell, _)| cell).collect()
}

/// Returns a random rectangle in which two cells in five are alive.
pub fn soup(random: &mut Rng, width: i64, height: i64) -> Cells {
    (0..width * height).filter(|_| random.u8(..5) < 2).map(|i| (i % width, i / width)).collect()
}

pub fn pattern(cells: &Cells, rule: &Rule, memory: usize) -> Pattern {
    Pattern { plane: plane(&Store::new(memory).unwrap(), cells), generation: 0u8.into(), rule: rule.clone() }
}

pub fn cells(plane: &Plane) -> Cells {
    states::of(plane).into_keys().collect()
}

pub fn moved(cells: &Cells, dx: i64, dy: i64) -> Cells {
    cells.iter().map(|(x, y)| (x + dx, y + dy)).collect()
}

/// Reads cells from rows of `.` and `O`, separated by spaces.
pub fn picture(rows: &str) -> Cells {
    let mut cells = Cells::new();
    for (y, row) in (0..).zip(rows.split(' ')) {
        for (x, symbol) in (0..).zip(row.chars()) {
            if symbol == 'O' {
                cells.insert((x, y));
            }
        }
    }
    cells
}

pub const GLIDER: &str = ".O. ..O OOO";

/// Settings for a property test that gives the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    let rng_seed = RngSeed::Fixed(2026);
    Config { cases, rng_seed, failure_persistence: None, max_shrink_iters: 0, ..Default::default() }
}
