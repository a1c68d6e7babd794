//! Life inside Life follows the plain pattern.

use std::process::Command;
use std::sync::LazyLock;

use lightcone_core::circuits::nest::{PERIOD, SIDE, build_cell, nest};
use lightcone_core::control::{Control, Stage};
use lightcone_core::engine::Engine;
use lightcone_core::formats::Saver;
use lightcone_core::geom::{Cell, Point, Rect};
use lightcone_core::objects::CellList;
use lightcone_core::options::Options;
use lightcone_core::pattern::Pattern;
use lightcone_core::rule::Rule;
use lightcone_core::universe::Universe;
use lightcone_patterns::{Bundled, DEAD_SQUARE, LIVE_SQUARE};
use naive::Cells;
use num_bigint::BigUint;

use crate::objects::{listed, read};

const MEMORY: usize = 512 << 20;

static DEAD_POPULATION: LazyLock<usize> = LazyLock::new(|| read(DEAD_SQUARE).len());

fn life(cells: &Cells) -> Pattern {
    naive::pattern(cells, &Rule::default(), MEMORY)
}

fn nested(pattern: &Pattern, margin: u32) -> Pattern {
    nest(pattern, &margin.into(), &Control::new()).unwrap()
}

fn advanced(pattern: &Pattern, generations: i64) -> Pattern {
    let count = generations.unsigned_abs().into();
    Engine::new(1).unwrap().advance(pattern, &count, Stage::silent(&Control::new())).unwrap()
}

fn square(x: i64, y: i64) -> Rect {
    Rect::new(Point::new(x * SIDE, y * SIDE), SIDE as u64, SIDE as u64)
}

fn population_in(pattern: &Pattern, area: &Rect) -> BigUint {
    let control = Control::new();
    pattern
        .plane
        .store()
        .build(&control, |builder| pattern.plane.cropped(builder, area))
        .unwrap()
        .population()
}

fn population_of_square(array: &Pattern, x: i64, y: i64) -> BigUint {
    let cut = array.plane.store().build(&Control::new(), |builder| {
        Ok(array.plane.cut(builder, &square(x, y).first(), SIDE.ilog2())?.pinned(builder))
    });
    cut.unwrap().population()
}

/// Reads an array as a user would: a square is alive if it has half as many cells again as a dead one.
fn shown(array: &Pattern, columns: std::ops::Range<i64>, rows: std::ops::Range<i64>) -> Cells {
    // A dead square in a corner has a few eaters more than the bundled one.
    let most_when_dead = *DEAD_POPULATION + 100;
    let is_alive = |&(x, y): &(i64, i64)| {
        let population = population_of_square(array, x, y);
        let is_bright = population >= (most_when_dead * 3 / 2).into();
        assert!(is_bright || population <= most_when_dead.into(), "({x}, {y}) has {population} cells");
        is_bright
    };
    rows.flat_map(|y| columns.clone().map(move |x| (x, y))).filter(is_alive).collect()
}

fn assert_same(one: &Pattern, other: &Pattern) {
    let store = one.plane.store();
    assert!(store.build(&Control::new(), |builder| one.plane.has_cells_of(builder, &other.plane)).unwrap());
}

#[test]
fn the_bundled_squares_are_what_the_program_builds() {
    let [dead, live] = build_cell(&Control::new()).unwrap();
    assert!(dead == listed(&read(DEAD_SQUARE)), "run `cargo run --example build_cell`");
    assert!(live == listed(&read(LIVE_SQUARE)), "run `cargo run --example build_cell`");
    assert!(
        live.iter()
            .chain(dead.iter())
            .all(|cell| cell.x.div_euclid(SIDE) == 0 && cell.y.div_euclid(SIDE) == 0)
    );
    assert!(2 * live.len() >= 3 * dead.len());
}

#[test]
fn all_512_neighbourhoods_give_the_next_state() {
    let neighbourhood = |bits: i64| {
        let alive = (0..9).filter(move |bit| bits >> bit & 1 == 1);
        alive.map(move |bit| (bits % 32 * 3 + bit % 3, bits / 32 * 3 + bit / 3))
    };
    let cells: Cells = (0..512).flat_map(neighbourhood).collect();
    let array = nested(&life(&cells), 4);
    assert_eq!(shown(&array, -1..97, -1..49), cells);
    // Every cell is as it would be in a fresh array, so the same holds in all later generations.
    let next = naive::run(&cells, &Rule::default(), 0, 1);
    let later = advanced(&array, PERIOD);
    assert_eq!(shown(&later, -1..97, -1..49), next);
    let [old, new] = [&cells, &next].map(|cells| listed(cells).bounds());
    let common = old.grown(2).intersection(new.grown(2)).unwrap();
    let area =
        Rect::spanning(&(common.first * SIDE).point(), &((common.last + Cell::new(1, 1)) * SIDE).point());
    let cropped = |pattern: &Pattern| {
        let plane =
            pattern.plane.store().build(&Control::new(), |builder| pattern.plane.cropped(builder, &area));
        Pattern { plane: plane.unwrap(), ..pattern.clone() }
    };
    assert_same(&cropped(&later), &cropped(&nested(&life(&next), 4)));
}

#[test]
fn a_nested_r_pentomino_follows_the_plain_one() {
    let mut cells = read(Bundled::named("r-pentomino").text);
    let bounds = listed(&cells).bounds().grown(14);
    let mut array = nested(&life(&cells), 14);
    for generation in 1..=30 {
        cells = naive::run(&cells, &Rule::default(), 0, 1);
        array = advanced(&array, PERIOD);
        assert_eq!(shown(&array, bounds.columns(), bounds.rows()), cells, "{generation}");
    }
}

#[test]
fn nothing_escapes_or_breaks_at_an_edge() {
    // Every square is on an edge, and each of these would make cells outside.
    for picture in ["O", "OOO", "O O O", "OOO OOO OOO", "OOOO O..O O..O OOOO"] {
        let mut cells = naive::moved(&naive::picture(picture), -2, 5);
        let bounds = listed(&cells).bounds();
        let area = Rect::spanning(
            &square(bounds.first.x, bounds.first.y).first(),
            &square(bounds.last.x, bounds.last.y).last(),
        );
        let mut array = nested(&life(&cells), 0);
        for _ in 0..6 {
            cells = naive::run(&cells, &Rule::default(), 0, 1);
            cells.retain(|&(x, y)| bounds.contains(Cell::new(x, y)));
            array = advanced(&array, PERIOD);
            assert_eq!(shown(&array, bounds.columns(), bounds.rows()), cells, "{picture}");
            assert_eq!(population_in(&array, &area), array.plane.population(), "{picture}");
        }
    }
    let block = nested(&life(&naive::picture("OO OO")), 0);
    assert_same(&block, &advanced(&block, PERIOD));
}

#[test]
fn nesting_twice_makes_a_square_of_every_cell() {
    let once = nested(&life(&naive::picture(naive::GLIDER)), 1);
    let twice = nested(&once, 1);
    let corner = listed(&read(LIVE_SQUARE))[0] + Cell::new(SIDE - 8, -2);
    let area = Rect::new(corner.point(), 24u8, 12u8);
    let cells = CellList::live_in(&once, &area).moved(corner);
    assert!(!cells.is_empty());
    assert_eq!(listed(&shown(&twice, corner.x..corner.x + 24, corner.y..corner.y + 12)), cells);
}

#[test]
fn only_life_is_nested() {
    let glider = naive::picture(naive::GLIDER);
    let under = |rule: &str| {
        let pattern = life(&glider);
        let rule = rule.parse().unwrap();
        let pattern =
            pattern.plane.store().build(&Control::new(), |builder| pattern.with_rule(builder, &rule));
        nest(&pattern.unwrap(), &1u8.into(), &Control::new())
    };
    assert_same(&under("LifeHistory").unwrap(), &nested(&life(&glider), 1));
    for rule in ["B36/S23", "B3/S23:T20,20"] {
        assert!(under(rule).err().unwrap().to_string().contains("only Life"), "{rule}");
    }
    assert!(nest(&life(&Cells::new()), &1u8.into(), &Control::new()).is_err());
    assert!(nest(&life(&glider), &(BigUint::from(1u8) << 9995), &Control::new()).is_err());
}

#[test]
#[ignore = "it needs Golly's bgolly"]
fn bgolly_agrees_on_a_nested_glider() {
    let folder = tempfile::tempdir().unwrap();
    let [start, end] = ["start.mc", "end.mc"].map(|name| folder.path().join(name));
    let (options, control) = (&Options::default(), &Control::new());
    let pattern = &nested(&life(&naive::picture(naive::GLIDER)), 2);
    Saver { pattern, comments: &[], options, control }.save(&start).unwrap();
    // This is not a whole number of periods, so that gliders are on their way between the squares.
    let generations = 4 * PERIOD + PERIOD / 2;
    let mut bgolly = Command::new("bgolly");
    bgolly
        .args(["-a", "HashLife", "-q", "-q", "-i", "32768", "-m", &generations.to_string(), "-o"])
        .args([&end, &start]);
    assert!(bgolly.output().unwrap().status.success());
    let cells_of = |pattern: &Pattern| CellList::live_in(pattern, &pattern.plane.bounds().unwrap());
    let theirs = Universe::open(&end, options, control).unwrap();
    assert!(cells_of(&theirs.file.pattern) == cells_of(&advanced(pattern, generations)));
}
