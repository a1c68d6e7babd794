use std::collections::HashMap;

use lightcone_core::analysis::*;
use lightcone_core::control::{Control, Stage};
use lightcone_core::engine::Engine;
use lightcone_core::geom::{Point, Rect, pow2};
use lightcone_core::pattern::Pattern;
use lightcone_core::rule::Rule;
use lightcone_core::velocity::speed_of;
use naive::Cells;
use num_bigint::BigUint;
use proptest::prelude::*;

fn verdict(cells: &Cells, rule: &str, max_generations: u32) -> Verdict {
    let pattern = naive::pattern(cells, &rule.parse().unwrap(), 64 << 20);
    identify(&mut Engine::new(1).unwrap(), &pattern, &max_generations.into(), &Control::new()).unwrap()
}

/// Remembers every shape until one comes again.
fn naive_verdict(mut cells: Cells, rule: &Rule, max_generations: u64) -> Option<Verdict> {
    struct Sighting {
        generation: u64,
        left: i64,
        top: i64,
    }

    let mut seen = HashMap::<Cells, Sighting>::new();
    for generation in 0..=max_generations {
        if cells.is_empty() {
            return Some(Verdict::proved(Behaviour::Dies, generation.into()));
        }
        // On a bounded grid, only a return to the same place counts.
        let is_bounded = rule.grid().is_some();
        let left = if is_bounded { 0 } else { cells.iter().map(|&(x, _)| x).min()? };
        let top = if is_bounded { 0 } else { cells.iter().map(|&(_, y)| y).min()? };
        let shape = naive::moved(&cells, -left, -top);
        if let Some(first) = seen.get(&shape) {
            let period = (generation - first.generation).into();
            let shift = Point::new(left - first.left, top - first.top);
            return Some(Verdict::proved(Behaviour::Repeats { period, shift }, first.generation.into()));
        }
        seen.insert(shape, Sighting { generation, left, top });
        cells = naive::run(&cells, rule, generation, 1);
    }
    None
}

const RULES: &[&str] = &["B3/S23", "B36/S125", "B3/S23:T9,7", "B34/S34:K6*,5"];

proptest! {
    #![proptest_config(naive::seeded(120))]

    #[test]
    fn exact_verdicts_agree_with_a_naive_search(seed: u64, rule in prop::sample::select(RULES)) {
        let soup = naive::soup(&mut fastrand::Rng::with_seed(seed), 5, 4);
        let cells = naive::moved(&soup, -2, -2);
        let found = verdict(&cells, rule, 1024);
        let rule = rule.parse().unwrap();
        let is_proved = found.checked.is_none();
        if is_proved {
            prop_assert_eq!(naive_verdict(cells, &rule, 1024), Some(found));
        } else {
            // The giant steps may miss a repeat that is only just complete.
            prop_assert_eq!(naive_verdict(cells, &rule, 990), None);
        }
    }
}

#[test]
fn a_long_period_is_found_by_jumping() {
    let found = verdict(&naive::picture(naive::GLIDER), "B3/S23:T211,199", DEFAULT_MAX_GENERATIONS);
    assert_eq!(
        found.behaviour,
        Behaviour::Repeats { period: (4 * 211 * 199u32).into(), shift: Point::default() }
    );
}

#[test]
fn a_trend_that_ends_is_not_reported() {
    // One glider leaves for good, while the other flies for 4000 generations and then hits a block.
    let glider = naive::picture(naive::GLIDER);
    let away: Cells = glider.iter().map(|(x, y)| (-9 - x, -9 - y)).collect();
    let block = naive::moved(&naive::picture("OO OO"), 1000, 1001);
    let cells = &(&glider | &away) | &block;
    assert!(verdict(&cells, "B3/S23", DEFAULT_MAX_GENERATIONS).since.unwrap() > 3900u32.into());
}

#[test]
fn speeds_read_as_life_players_write_them() {
    for (period, x, y, speed) in [
        (4u8, 1, -1, "c/4 diagonal"),
        (4, -2, 0, "c/2 orthogonal"),
        (5, 0, 2, "2c/5 orthogonal"),
        (6, 1, 2, "(2,1)c/6 oblique"),
    ] {
        assert_eq!(speed_of(&Point::new(x, y), &period.into(), false).unwrap(), speed);
    }
    let on_hexagons = |(x, y)| speed_of(&Point::new(x, y), &5u8.into(), true).unwrap();
    assert_eq!([(1, 0), (0, -1), (1, 1)].map(on_hexagons), ["c/5 orthogonal"; 3]);
    assert_eq!([(2, 1), (1, 2), (1, -1)].map(on_hexagons), ["c/5 diagonal"; 3]);
}

#[test]
fn the_walk_ends_on_the_engines_own_result() {
    let cells = naive::soup(&mut fastrand::Rng::with_seed(2), 256, 256);
    let pattern = naive::pattern(&cells, &Rule::default(), 64 << 20);
    let control = Control::new();
    let mut engine = Engine::new(1).unwrap();
    for (recursion, generations) in [(Recursion::Doubling, 64), (Recursion::OneGeneration, 1)] {
        let walk = Walk::new(&mut engine, &pattern, recursion, &control).unwrap();
        assert!(!walk.whole.found);
        assert_eq!(walk.nine.len(), 9);
        assert!(walk.nine.iter().all(|entry| !entry.found));

        let result = engine
            .result(
                &pattern,
                recursion.step(8, lightcone_core::engine::Scale::of(pattern.rule.law()).unwrap()),
                &control,
            )
            .unwrap();
        assert_eq!(walk.whole.result.key(), result.key());
        let central = |(x, y): &(i64, i64)| (64..192).contains(x) && (64..192).contains(y);
        let expected = naive::run(&cells, &pattern.rule, 0, generations);
        assert_eq!(naive::cells(&result), expected.into_iter().filter(central).collect());

        let again = Walk::new(&mut engine, &pattern, recursion, &control).unwrap();
        assert!(again.whole.found);
        assert!(again.nine.iter().all(|entry| entry.found));

        let middle = &walk.nine[4];
        let middle_state = Pattern { plane: middle.square.clone(), ..pattern.clone() };
        let below = Walk::new(&mut engine, &middle_state, recursion, &control).unwrap();
        assert_eq!(below.whole.result.key(), middle.result.key());
    }
    assert!(!MemoEntry::recent(&engine, &pattern).is_empty());
}

#[test]
fn a_series_stays_small_and_keeps_its_slope_beyond_any_float() {
    let mut series = Series::default();
    for exponent in 0..4000 {
        series.record(&pow2(exponent), pow2(2 * exponent));
    }
    assert!(series.samples().len() <= 1500);
    assert_eq!(series.samples()[0].generation, 1u8.into());
    assert!((series.growth_exponent().unwrap() - 2.0).abs() < 1e-9);
}

#[test]
fn the_gaps_that_a_jump_leaves_are_filled_with_few_samples() {
    let mut series = Series::default();
    series.record(&BigUint::ZERO, 1u8.into());
    series.record(&pow2(60), 1u8.into());
    while let Some(generation) = series.widest_gap() {
        series.record(&generation, 1u8.into());
        assert!(series.samples().len() < 200);
    }
    assert!(series.samples().len() > 60);
}

/// The cells of every copy of the needle that nothing touches, and how many there are.
fn naive_find(cells: &Cells, needle: &Cells) -> (Cells, usize) {
    let mut copies = std::collections::BTreeSet::new();
    for orientation in 0..8 {
        let sign = |bit: u8| if orientation & bit == 0 { 1 } else { -1 };
        let turn = |&(x, y): &(i64, i64)| {
            if orientation & 4 == 0 { (x * sign(1), y * sign(2)) } else { (y * sign(1), x * sign(2)) }
        };
        let image: Cells = needle.iter().map(turn).collect();
        let first = *image.first().unwrap();
        for &(x, y) in cells {
            let copy = naive::moved(&image, x - first.0, y - first.1);
            let mut around =
                copy.iter().flat_map(|&(x, y)| (0..9).map(move |i| (x + i % 3 - 1, y + i / 3 - 1)));
            if around.all(|cell| cells.contains(&cell) == copy.contains(&cell)) {
                copies.insert(copy);
            }
        }
    }
    (copies.iter().flatten().copied().collect(), copies.len())
}

proptest! {
    #![proptest_config(naive::seeded(12))]

    #[test]
    fn find_agrees_with_trying_every_place(seed: u64) {
        let soup = naive::soup(&mut fastrand::Rng::with_seed(seed), 90, 70);
        let cells = naive::run(&soup, &Rule::default(), 0, 60);
        let pattern = naive::pattern(&cells, &Rule::default(), 16 << 20);
        for needle in ["OO OO", "OOO", naive::GLIDER, "OO. O.O .O.", "O...................O"].map(naive::picture) {
            let wanted = Pattern { plane: naive::plane(pattern.plane.store(), &needle), ..pattern.clone() };
            let found = find(&pattern, &wanted, &Control::new()).unwrap();
            prop_assert_eq!((naive::cells(&found.cells), usize::try_from(found.count).unwrap()), naive_find(&cells, &needle));
        }
    }
}

#[test]
fn a_large_fleet_is_identified_by_its_corner_and_one_stray_ship_spoils_that() {
    let glider = naive::picture(naive::GLIDER);
    let mut fleet: Cells = (0..1600).flat_map(|i| naive::moved(&glider, i % 40 * 50, i / 40 * 50)).collect();
    let short_cut = |cells: &Cells| {
        let pattern = naive::pattern(cells, &Rule::default(), 64 << 20);
        let (mut engine, control) = (Engine::new(1).unwrap(), Control::new());
        by_corner::find_return(
            &mut probe::Probe::new(&mut engine, &pattern, &control),
            &DEFAULT_MAX_GENERATIONS.into(),
        )
        .unwrap()
    };
    let ship = Behaviour::Repeats { period: 4u8.into(), shift: Point::new(1, 1) };
    assert_eq!(short_cut(&fleet), Some(Verdict::proved(ship, BigUint::ZERO)));
    fleet.extend(glider.iter().map(|(x, y)| (-500 - x, 900 + y)));
    assert_eq!(short_cut(&fleet), None);
}

#[test]
fn a_population_that_changes_long_after_the_reach_is_not_said_to_settle() {
    let block = naive::moved(&naive::picture("OO OO"), 1 << 30, (1 << 30) + 1);
    let away: Cells = naive::picture(naive::GLIDER).iter().map(|(x, y)| (-9 - x, -9 - y)).collect();
    let cells = &(&naive::picture(naive::GLIDER) | &away) | &block;
    assert_eq!(verdict(&cells, "B3/S23", DEFAULT_MAX_GENERATIONS).behaviour, Behaviour::Unknown);
}

#[test]
fn a_replicator_is_unknown() {
    assert_eq!(
        verdict(&naive::picture("O"), "B1357/S1357", DEFAULT_MAX_GENERATIONS).behaviour,
        Behaviour::Unknown
    );
}

fn details(cells: &Cells, rule: &str) -> Details {
    let pattern = naive::pattern(cells, &rule.parse().unwrap(), 64 << 20);
    Details::of(&mut Engine::new(1).unwrap(), &pattern, &verdict(cells, rule, 1024), &Control::new()).unwrap()
}

#[test]
fn the_details_are_those_of_the_cycle_that_a_pattern_falls_into() {
    // A row of ten becomes a pentadecathlon.
    let Details { apgcode, name, population, size, heat, .. } =
        details(&naive::picture("OOOOOOOOOO"), "B3/S23");
    assert_eq!((apgcode.as_deref(), name), (Some("xp15_4r4z4r4"), Some("pentadecathlon")));
    assert_eq!((population, size, heat), (Some([12, 40]), Some([16, 9]), Some(22.4)));
}

#[test]
fn an_object_behaves_the_same_at_both_ends_of_its_range_of_rules() {
    let glider = naive::picture(naive::GLIDER);
    let range = details(&glider, "B3/S23").rules.unwrap();
    assert_eq!(range[0], "B3aijn/S2ae3jnr");
    for rule in range {
        for generations in 1..=4 {
            let after = |rule: &Rule| naive::run(&glider, rule, 0, generations);
            assert_eq!(after(&rule.parse().unwrap()), after(&Rule::default()));
        }
    }
    let block = details(&naive::picture("OO OO"), "B3/S23");
    assert_eq!(block.rules.unwrap(), ["B/S3a", "B1e2-a345678/S012345678"]);
}

#[test]
fn a_pattern_that_is_mostly_gliders_gets_its_least_period_from_its_populations() {
    // The fleet has a period shorter than a stride. A pentadecathlon beside it stays behind.
    let glider = naive::picture(naive::GLIDER);
    let fleet: Cells = (0..300).flat_map(|i| naive::moved(&glider, 37 * i, 37 * i + i % 7 * 40)).collect();
    let pentadecathlon = naive::moved(&naive::picture("..O....O.. OO.OOOO.OO ..O....O.."), 500, -100);
    let short_cut = |cells: &Cells| {
        let pattern = naive::pattern(cells, &Rule::default(), 64 << 20);
        let (mut engine, control) = (Engine::new(1).unwrap(), Control::new());
        let probe = &mut probe::Probe::new(&mut engine, &pattern, &control);
        by_population::PopulationSearch::new(probe).unwrap()?.look_up_to(probe, &100_000u32.into()).unwrap()
    };
    let flies = Behaviour::Repeats { period: 4u8.into(), shift: Point::new(1, 1) };
    assert_eq!(short_cut(&fleet), Some(Verdict::proved(flies, 0u8.into())));
    assert_eq!(short_cut(&(&fleet | &pentadecathlon)), None);

    assert_eq!(short_cut(&pentadecathlon), None);
}

fn details_of_bundled(stem: &str) -> Details {
    let cells = crate::objects::read(lightcone_patterns::Bundled::named(stem).text);
    let pattern = naive::pattern(&cells, &Rule::default(), 64 << 20);
    let verdict = verdict(&cells, "B3/S23", 1 << 14);
    Details::of(&mut Engine::new(1).unwrap(), &pattern, &verdict, &Control::new()).unwrap()
}

#[test]
fn what_grows_is_named_by_its_own_period_and_what_it_makes() {
    for (stem, engine, code) in [
        (
            "gosper-glider-gun",
            "gun of period 30 that makes 1 × glider",
            "yl30_1_5_74055a5f5e513fd2e62fb8d6117d3f03",
        ),
        (
            "blinker-puffer",
            "puffer of period 8, c/2 orthogonal, that makes 1 × blinker",
            "yl8_1_3_5b4e3057e73f3d3fc97a9d7a9030acc2",
        ),
        (
            "space-rake",
            "rake of period 20, c/2 orthogonal, that makes 1 × glider",
            "yl20_1_5_27adc8ec75c3641b29686def8d9ee345",
        ),
    ] {
        assert_eq!(details_of_bundled(stem).lines(), [("Apgcode", code.into()), ("Engine", engine.into())]);
    }
    assert_eq!(details_of_bundled("max").lines(), [("Growth", "quadratic".into())]);
}

#[test]
fn a_gun_of_distant_parts_is_named_though_its_gain_differs_from_phase_to_phase() {
    let life = Rule::default();
    let gun = crate::objects::read(lightcone_patterns::Bundled::named("simkin-glider-gun").text);
    let mut cells = Cells::new();
    // Three streams meet, and make lightweight spaceships.
    for (age, [x, y], [flip_x, flip_y]) in
        [(212, [94, 79], [1, 1]), (211, [-93, 79], [-1, 1]), (211, [92, -76], [1, -1])]
    {
        let transposed = naive::run(&gun, &life, 0, age).into_iter().map(|(column, row)| (row, column));
        cells.extend(transposed.map(|(column, row)| (x + flip_x * column, y + flip_y * row)));
    }
    let verdict = verdict(&cells, "B3/S23", 1 << 20);
    let pattern = naive::pattern(&cells, &life, 64 << 20);
    let details = Details::of(&mut Engine::new(1).unwrap(), &pattern, &verdict, &Control::new()).unwrap();
    assert!(
        details
            .headline(&verdict)
            .starts_with("It grows by 9 to 12 cells, depending on the phase, every 120 generations")
    );
    assert_eq!(details.lines()[1].1, "gun of period 120 that makes 1 × lightweight spaceship");
}

#[test]
fn an_oscillator_has_a_mod_and_a_rotor_and_a_glider_on_a_torus_has_no_code() {
    let blinker = details(&naive::picture("OOO"), "B3/S23").oscillation.unwrap();
    assert_eq!((blinker.modulus, blinker.rotor, blinker.stator), (1, 4, 1));
    assert_eq!(details(&naive::picture(naive::GLIDER), "B3/S23:T8,8").apgcode, None);
}

#[test]
fn a_forecast_is_what_the_next_generation_brings() {
    let mut random = fastrand::Rng::with_seed(28);
    for rule in
        ["B3/S23", "B2/S34H", "B2-a/S12", "B3/S23:T12,10", "B3/S23:P12,10", "B3/S23:K12*,10", "LifeHistory"]
    {
        let rule: Rule = rule.parse().unwrap();
        let cells = naive::moved(&naive::soup(&mut random, 12, 10), -6, -5);
        let pattern = if rule.has_marks() {
            let mut states: naive::states::States = cells.iter().map(|cell| (*cell, 1)).collect();
            states.extend([((0, 0), 6), ((3, 2), 6), ((-2, 1), 4)]);
            naive::states::pattern(&states, &rule, 4 << 20)
        } else {
            naive::pattern(&cells, &rule, 4 << 20)
        };
        let control = Control::new();
        let next = Engine::new(1).unwrap().advance(&pattern, &1u8.into(), Stage::whole(&control)).unwrap();
        let area = Rect::new(Point::new(-10, -10), 20u8, 20u8);
        let forecasts = Forecast::all_in(&pattern, &area);
        let foreseen = forecasts.iter().filter(|forecast| forecast.will_live);
        let foreseen: Cells = foreseen.map(|forecast| (forecast.cell.x - 10, forecast.cell.y - 10)).collect();
        assert_eq!(foreseen, naive::cells(&next.live_plane(&control).unwrap()), "{rule}");
    }
}
