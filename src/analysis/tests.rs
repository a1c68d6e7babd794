use num_bigint::BigUint;
use proptest::prelude::*;

use super::*;
use crate::control::Control;
use crate::engine::Engine;
use crate::geom::{Point, pow2};
use crate::naive::{self, Cells};
use crate::rule::Rule;
use crate::state::State;

fn verdict(cells: &Cells, rule: &str, reach: u32) -> Verdict {
    let state = naive::state(cells, &rule.parse().unwrap(), 64 << 20);
    identify(&mut Engine::new(1).unwrap(), &state, &reach.into(), &Control::new()).unwrap()
}

/// Remembers every shape until one comes again.
fn search(mut cells: Cells, rule: &Rule, reach: u64) -> Option<(Kind, BigUint)> {
    let mut seen = std::collections::HashMap::new();
    for generation in 0..=reach {
        let Some(left) = cells.first().map(|cell| cell.0) else {
            return Some((Kind::Dies, generation.into()));
        };
        let (x, y) =
            if rule.grid().is_some() { (0, 0) } else { (left, cells.iter().map(|cell| cell.1).min()?) };
        if let Some((since, was_x, was_y)) = seen.insert(naive::moved(&cells, -x, -y), (generation, x, y)) {
            return Some((
                Kind::Repeats {
                    period: (generation - since).into(),
                    shift: Point::new(x - was_x, y - was_y),
                },
                since.into(),
            ));
        }
        cells = naive::run(&cells, rule, generation, 1);
    }
    None
}

proptest! {
    #![proptest_config(naive::seeded(120))]

    #[test]
    fn exact_verdicts_agree_with_a_naive_search(seed: u64, rule in prop::sample::select(&["B3/S23", "B36/S125", "B3/S23:T9,7", "B34/S34:K6*,5"][..])) {
        let cells = naive::moved(&naive::soup(&mut fastrand::Rng::with_seed(seed), 5, 4), -2, -2);
        let found = verdict(&cells, rule, 1024);
        let exact = found.checked.is_none().then(|| (found.kind, found.since.unwrap()));
        let parsed = rule.parse().unwrap();
        // The giant steps may miss a repeat that is only just complete.
        prop_assert_eq!(exact.clone(), search(cells, &parsed, if exact.is_some() { 1024 } else { 990 }));
    }
}

#[test]
fn a_long_period_is_found_by_jumping() {
    let found = verdict(&naive::picture(naive::GLIDER), "B3/S23:T211,199", DEFAULT_REACH);
    assert_eq!(found.kind, Kind::Repeats { period: (4 * 211 * 199u32).into(), shift: Point::default() });
}

#[test]
fn a_trend_that_ends_is_not_reported() {
    // Two gliders part for good, while a third flies for 4000 generations and then hits a block.
    let glider = naive::picture(naive::GLIDER);
    let away: Cells = glider.iter().map(|(x, y)| (-9 - x, -9 - y)).collect();
    let cells = &(&glider | &away) | &naive::moved(&naive::picture("OO OO"), 1000, 1001);
    assert!(verdict(&cells, "B3/S23", DEFAULT_REACH).since.unwrap() > 3900u32.into());
}

#[test]
fn speeds_read_as_life_players_write_them() {
    for (period, x, y, speed) in [
        (4u8, 1, -1, "c/4 diagonal"),
        (4, -2, 0, "c/2 orthogonal"),
        (5, 0, 2, "2c/5 orthogonal"),
        (6, 1, 2, "(2,1)c/6 oblique"),
    ] {
        assert_eq!(Kind::Repeats { period: period.into(), shift: Point::new(x, y) }.speed().unwrap(), speed);
    }
}

#[test]
fn the_walk_ends_on_the_engines_own_result() {
    let cells = naive::soup(&mut fastrand::Rng::with_seed(2), 256, 256);
    let (state, control) = (naive::state(&cells, &Rule::default(), 64 << 20), Control::new());
    let mut engine = Engine::new(1).unwrap();
    for (recursion, generations) in [(Recursion::Doubling, 64), (Recursion::OneGeneration, 1)] {
        let walk = Walk::new(&mut engine, &state, recursion, &control).unwrap();
        assert!(!walk.whole.found && walk.nine.len() == 9 && walk.nine.iter().all(|entry| !entry.found));
        let result = engine.result(&state, recursion.step(8), &control).unwrap();
        assert_eq!(walk.whole.result.key(), result.key());
        let central = |(x, y): &(i64, i64)| (64..192).contains(x) && (64..192).contains(y);
        assert_eq!(
            naive::cells(&result),
            naive::run(&cells, &state.rule, 0, generations).into_iter().filter(central).collect()
        );

        let again = Walk::new(&mut engine, &state, recursion, &control).unwrap();
        assert!(again.whole.found && again.nine.iter().all(|entry| entry.found));
        let below = State { plane: walk.nine[4].square.clone(), ..state.clone() };
        assert_eq!(
            Walk::new(&mut engine, &below, recursion, &control).unwrap().whole.result.key(),
            walk.nine[4].result.key()
        );
    }
    assert!(!Entry::recent(&engine, &state).is_empty());
}

#[test]
fn a_series_stays_small_and_keeps_its_slope_beyond_any_float() {
    let mut series = Series::default();
    for exponent in 0..4000 {
        series.record(&pow2(exponent), pow2(2 * exponent));
    }
    assert!(series.samples().len() <= 1500 && series.samples()[0].generation == 1u8.into());
    assert!((series.growth_exponent().unwrap() - 2.0).abs() < 1e-9);
}

#[test]
fn the_gaps_that_a_jump_leaves_are_filled_with_few_samples() {
    let mut series = Series::default();
    [BigUint::ZERO, pow2(60)].iter().for_each(|generation| series.record(generation, 1u8.into()));
    while let Some(generation) = series.widest_gap() {
        series.record(&generation, 1u8.into());
        assert!(series.samples().len() < 200);
    }
    assert!(series.samples().len() > 60);
}
