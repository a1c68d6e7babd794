//! What the tests compare everything with: a plain set of cells, stepped one cell at a time.

use std::collections::BTreeSet;
use std::sync::Arc;

use ahash::AHashMap;
use fastrand::Rng;

use crate::control::Control;
use crate::geom::Point;
use crate::kernel::Isa;
use crate::rule::Rule;
use crate::state::State;
use crate::tree::{LEAF_LEVEL, Plane, Scatter, Store};

pub type Cells = BTreeSet<(i64, i64)>;

/// The instruction sets that this processor has. The others are reported, past the test harness's capture.
pub fn isas() -> Vec<Isa> {
    use std::io::Write;
    for name in Isa::NAMES.into_iter().filter(|name| Isa::named(name).is_none()) {
        writeln!(std::io::stderr(), "NOT RUN: the {name} kernel, which this processor lacks").unwrap();
    }
    Isa::NAMES.into_iter().filter_map(Isa::named).collect()
}

pub fn run(cells: &Cells, rule: &Rule, generation: u64, count: u64) -> Cells {
    let mut cells: Vec<_> = cells.iter().copied().collect();
    for generation in generation..generation + count {
        cells = step(cells, rule, generation);
    }
    cells.into_iter().collect()
}

fn step(mut cells: Vec<(i64, i64)>, rule: &Rule, generation: u64) -> Vec<(i64, i64)> {
    let [w, h] = rule.grid().map_or([0, 0], |grid| grid.size());
    let inside = |x: i64, y: i64| {
        (w == 0 || (0..w).contains(&(x + w / 2))) && (h == 0 || (0..h).contains(&(y + h / 2)))
    };
    if let Some(grid) = rule.grid() {
        let live: Cells = cells.iter().copied().collect();
        let span = |size: i64, all: Vec<i64>| match size {
            0 => *all.iter().min().unwrap_or(&0)..=*all.iter().max().unwrap_or(&0),
            _ => -1..=size,
        };
        let (xs, ys) = cells.iter().copied().unzip();
        let (xs, ys) = (span(w, xs), span(h, ys));
        let ring: Cells =
            xs.flat_map(|x| [(x, -1), (x, h)]).chain(ys.flat_map(|y| [(-1, y), (w, y)])).collect();
        for (x, y) in ring {
            if grid.source(x, y).is_some_and(|(x, y)| live.contains(&(x - w / 2, y - h / 2))) {
                cells.push((x - w / 2, y - h / 2));
            }
        }
    }
    let mut neighbourhoods = AHashMap::<(i64, i64), usize>::with_capacity(cells.len() * 4);
    for (x, y) in cells {
        for i in 0..9 {
            *neighbourhoods.entry((x + i % 3 - 1, y + i / 3 - 1)).or_default() |= 1 << i;
        }
    }
    let table = rule.phases().0[generation as usize % 2];
    neighbourhoods
        .into_iter()
        .filter(|&((x, y), around)| table.lives(around) && inside(x, y))
        .map(|(cell, _)| cell)
        .collect()
}

pub fn soup(random: &mut Rng, width: i64, height: i64) -> Cells {
    (0..width * height).filter(|_| random.u8(..5) < 2).map(|i| (i % width, i / width)).collect()
}

/// A rule of any family, B0 included, on the unbounded plane.
pub fn random_rule(random: &mut Rng) -> Rule {
    let counts = |random: &mut Rng, most: u32| -> String {
        (0..=most).filter(|_| random.u8(..3) == 0).map(|count| count.to_string()).collect()
    };
    let lettered = |random: &mut Rng| -> String {
        (2..=6).map(|count| format!("{count}{}", ["a", "-c", "en", "-ik", "ce"][random.usize(..5)])).collect()
    };
    let text = match random.u8(..8) {
        0..=2 => format!("B{}/S{}", counts(random, 8), counts(random, 8)),
        3 => format!("B{}/S{}H", counts(random, 6), counts(random, 6)),
        4 => format!("B{}/S{}V", counts(random, 4), counts(random, 4)),
        5 => format!("B{}/S{}", lettered(random), lettered(random)),
        6 => format!("W{}", random.u8(..) & !1),
        _ => format!(
            "MAP{}",
            (0..[86, 22, 6][random.usize(..3)]).map(|_| random.alphanumeric()).collect::<String>()
        ),
    };
    text.parse().unwrap()
}

pub fn plane(store: &Arc<Store>, cells: &Cells) -> Plane {
    let control = Control::new();
    let built = store.build(&control, |builder| {
        let mut scatter = Scatter::default();
        cells.iter().for_each(|&(x, y)| scatter.set(x.into(), y.into()));
        scatter.finish(builder, &Point::default())
    });
    built.unwrap()
}

pub fn state(cells: &Cells, rule: &Rule, memory: usize) -> State {
    State { plane: plane(&Store::new(memory).unwrap(), cells), generation: 0u8.into(), rule: rule.clone() }
}

pub fn cells(plane: &Plane) -> Cells {
    plane.read(|arena, root| {
        let mut cells = Cells::new();
        let mut open = vec![root];
        while let Some(square) = open.pop() {
            if square.id.is_empty() {
                continue;
            }
            if square.level > LEAF_LEVEL {
                open.extend((0..4).map(|quadrant| square.child(arena, quadrant)));
                continue;
            }
            let left = i64::try_from(&square.origin.x).unwrap();
            let top = i64::try_from(&square.origin.y).unwrap();
            for (y, row) in (top..).zip(arena.leaf(square.id)) {
                cells.extend((0..32).filter(|x| row >> x & 1 == 1).map(|x| (left + x, y)));
            }
        }
        cells
    })
}

pub fn moved(cells: &Cells, dx: i64, dy: i64) -> Cells {
    cells.iter().map(|(x, y)| (x + dx, y + dy)).collect()
}

/// Rows of `.` and `O`, separated by spaces.
pub fn picture(rows: &str) -> Cells {
    let row = |(row, y): (&str, i64)| {
        row.chars().zip(0..).filter(|(c, _)| *c == 'O').map(|(_, x)| (x, y)).collect::<Vec<_>>()
    };
    rows.split(' ').zip(0..).flat_map(row).collect()
}

pub const GLIDER: &str = ".O. ..O OOO";

/// Settings for a property test that gives the same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(2026);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Default::default()
    }
}
