use lightcone_core::analysis::*;
use lightcone_core::control::Control;
use lightcone_core::engine::Engine;
use lightcone_core::objects::{Cycle, ListStepper, names};
use lightcone_core::rule::Rule;
use lightcone_core::soups::{Recipe, SoupSymmetry};
use lightcone_patterns::Bundled;
use naive::Cells;
use proptest::prelude::*;

use crate::objects::{as_set, listed, read};

pub fn census_of(cells: &Cells, rule: &Rule, max_generations: u32) -> Census {
    let life = naive::pattern(cells, &Rule::default(), 64 << 20);
    let pattern = life.plane.store().build(&Control::new(), |builder| life.with_rule(builder, rule)).unwrap();
    lightcone_core::analysis::census(
        &mut Engine::new(1).unwrap(),
        &pattern,
        &max_generations.into(),
        &Control::new(),
    )
    .unwrap()
}

/// As `xs4_33:2 xq4_153:1`.
pub fn counts(census: &Census) -> String {
    let count = |entry: &Entry| {
        format!("{}:{}", entry.species.as_ref().map_or("?", |species| &species.apgcode), entry.copies.len())
    };
    census.entries.iter().map(count).collect::<Vec<_>>().join(" ")
}

fn life_census(text: &str) -> String {
    counts(&census_of(&read(text), &Rule::default(), 1 << 14))
}

proptest! {
    #![proptest_config(naive::seeded(40))]

    #[test]
    fn the_objects_of_a_census_are_all_the_ash_and_go_on_alone(
        seed: u64,
        rule in prop::sample::select(&["B3/S23", "B36/S125", "B3/S2-i34q", "B2o/S2m34H", "B368/S245"][..]),
    ) {
        let rule: Rule = rule.parse().unwrap();
        let census = census_of(&as_set(Recipe { size: 16, percent: 50, symmetry: SoupSymmetry::default(), seed }.cells()), &rule, 1 << 14);
        prop_assert!(census.is_settled);
        let [left, top] = [&census.origin.x, &census.origin.y].map(|at| i64::try_from(at).unwrap());
        let copies = census.entries.iter().flat_map(|entry| &entry.copies);
        let objects: Vec<Cells> = copies.map(|copy| naive::moved(&as_set(copy.cells.clone()), left, top)).collect();
        let whole = naive::cells(&census.pattern.plane);
        prop_assert_eq!(objects.iter().map(Cells::len).sum::<usize>(), whole.len());
        for generations in [0, 1, 61] {
            let apart: Cells = objects.iter().flat_map(|cells| naive::run(cells, &rule, 0, generations)).collect();
            prop_assert_eq!(apart, naive::run(&whole, &rule, 0, generations));
        }
    }
}

#[test]
fn every_name_is_that_of_one_object_under_its_own_code() {
    for (code, name) in names() {
        let cycle = Cycle::find(&ListStepper::of(&Rule::default()).unwrap(), &listed(&read(code)), 100);
        for phase in cycle.unwrap_or_else(|| panic!("{name} does not repeat")).phases {
            let census = census_of(&as_set(phase), &Rule::default(), 0);
            assert_eq!(counts(&census), format!("{code}:1"));
            assert_eq!(census.entries[0].species.as_ref().unwrap().name, Some(name));
        }
    }
}

#[test]
fn objects_that_merely_lie_close_are_parted() {
    assert_eq!(life_census("2ob2o$2ob2o!"), "xs4_33:2");
    assert_eq!(life_census("2b3o2$o5bo$o5bo$o5bo2$2b3o!"), "xp2_7:4");
    // Gabriel Nivasch's still life, which can be parted in four, but not in two or three.
    let parted = census_of(
        &read("8b2o$3b2obo2bo$3bob2obo$8b2o$3bob2o3bo$b3ob2ob2o$o7bo$b3ob2obo$3bobobo!"),
        &Rule::default(),
        0,
    );
    assert!(parted.is_settled);
    assert_eq!(parted.entries.iter().map(|entry| entry.copies.len()).sum::<usize>(), 4);
}

#[test]
fn a_glider_that_will_hit_something_is_waited_for() {
    let block = naive::moved(&naive::picture("OO OO"), 1000, 1001);
    let census = census_of(&(&naive::picture(naive::GLIDER) | &block), &Rule::default(), 1 << 14);
    assert!(census.is_settled && census.pattern.generation > 3990u32.into());
    let missed = naive::moved(&block, 12, 0);
    assert_eq!(
        census_of(&(&naive::picture(naive::GLIDER) | &missed), &Rule::default(), 1 << 14).pattern.generation,
        0u8.into()
    );
}

#[test]
fn a_gun_is_counted_without_its_stream_and_with_whatever_is_beside_it() {
    const GUN: &str = "yl30_1_5_74055a5f5e513fd2e62fb8d6117d3f03";
    let gun = read(lightcone_patterns::Bundled::named("gosper-glider-gun").text);
    for (other, x, y, expected) in [
        (read("2o$2o!"), -50, 0, format!("xs4_33:1 {GUN}:1")),
        (read("2o$2o!"), 4, -6, format!("xs4_33:1 {GUN}:1")),
        (read("2bo4bo$2ob4ob2o$2bo4bo!"), 0, -20, format!("xp15_4r4z4r4:1 {GUN}:1")),
        (gun.clone(), 0, 68, format!("{GUN}:2")),
    ] {
        let cells = &gun | &naive::moved(&other, x, y);
        assert_eq!(counts(&census_of(&cells, &Rule::default(), 3000)), expected);
    }
}

#[test]
fn ash_beside_a_puffers_trail_is_counted() {
    const PUFFER: &str = "yl8_1_3_5b4e3057e73f3d3fc97a9d7a9030acc2";
    let life = Rule::default();
    let run = |cells: &Cells| naive::run(cells, &life, 0, 16);
    let young = read(lightcone_patterns::Bundled::named("blinker-puffer").text);
    let puffer = (0..10).fold(young, |cells, _| run(&cells));
    let later = run(&puffer);
    assert_eq!(counts(&census_of(&puffer, &life, 3000)), format!("{PUFFER}:1"));
    let mut places = 0;
    for (ash, code) in [("2o$2o!", "xs4_33"), ("o$o$o!", "xp2_7")] {
        for (x, y) in [-62, -30].into_iter().flat_map(|x| (0..18).map(move |y| (x, y))) {
            let ash = naive::moved(&read(ash), x, y);
            let both = &puffer | &ash;
            if ash.is_disjoint(&puffer) && run(&both) == &later | &ash {
                assert_eq!(
                    counts(&census_of(&both, &life, 3000)),
                    format!("{code}:1 {PUFFER}:1"),
                    "at {x}, {y}"
                );
                places += 1;
            }
        }
    }
    assert!(places > 20);
}

#[test]
fn a_mark_that_a_wall_clears_stops_a_birth() {
    let census_of = |mark: char| {
        let text = format!("x = 0, y = 0, rule = LifeSuper\n.F$.{mark}$3A!");
        let mut universe =
            lightcone_core::universe::Universe::read(text.as_bytes(), &Default::default(), &Control::new())
                .unwrap();
        counts(
            &census(&mut universe.engine, &universe.file.pattern, &100u32.into(), &Control::new()).unwrap(),
        )
    };
    assert_eq!(census_of('B'), "xp2_7:1");
    assert_eq!(census_of('H'), "");
}

#[test]
fn what_is_still_changing_is_unclassified_and_no_cell_is_dropped() {
    let census = census_of(&read("b2o$2o$bo!"), &Rule::default(), 500);
    assert!(!census.is_settled && counts(&census).contains("?:"), "{}", counts(&census));
    let cells: usize =
        census.entries.iter().flat_map(|entry| &entry.copies).map(|copy| copy.cells.len()).sum();
    assert_eq!(census.pattern.plane.population(), cells.into());
}

#[test]
fn objects_with_dying_cells_get_catagolues_codes() {
    let universe = |text: &str| {
        lightcone_core::universe::Universe::read(text.as_bytes(), &Default::default(), &Control::new())
            .unwrap()
    };
    let mut universe = universe("x = 0, y = 0, rule = 23/3/3\n2A6.2A.2A$A7.2A.2A$3.A$2.2A!");
    let census =
        census(&mut universe.engine, &universe.file.pattern, &1000u32.into(), &Control::new()).unwrap();
    assert_eq!(counts(&census), "xs4_33:2 xp3_318c:1");
}

#[test]
fn oscillators_that_lie_close_are_parted_though_together_their_period_is_very_long() {
    let life = Rule::default();
    let stems = ["tumbler", "pentadecathlon", "twin-bees-shuttle", "figure-eight"];
    let placed =
        (0..).zip(stems).map(|(row, stem)| naive::moved(&read(Bundled::named(stem).text), 0, 24 * row));
    let census = census_of(&placed.flatten().collect(), &life, 0);
    let mut periods: Vec<usize> =
        census.entries.iter().map(|entry| entry.species.as_ref().unwrap().period).collect();
    periods.sort_unstable();
    assert_eq!(periods, [8, 14, 15, 46]);
}
