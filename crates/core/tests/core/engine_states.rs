//! Rules with more states or a longer range, against the naive grid.

use fastrand::Rng;
use lightcone_core::control::{Control, Stage};
use lightcone_core::engine::chooser::Way;
use lightcone_core::engine::*;
use lightcone_core::kernel::Isa;
use naive::states::{self, Family, Model, States};
use proptest::prelude::*;

use crate::engine::{advance, eager};

fn rectangle(left: i64, top: i64, width: i64, height: i64) -> impl Iterator<Item = (i64, i64)> {
    (0..width * height).map(move |i| (left + i % width, top + i / width))
}

/// Takes steps of random sizes down random paths, with collections at random moments.
fn check_run(
    random: &mut Rng,
    engine: &mut Engine,
    model: &Model,
    grid: &str,
    mut cells: States,
    generations: u64,
) {
    let rule = model.rule(grid);
    let memory = if model.radius > 10 { 64 << 20 } else { random.choice([600 << 10, 64 << 20]).unwrap() };
    let mut pattern = states::pattern(&cells, &rule, memory);
    let mut generation = 0;
    while generation < generations {
        let counts = [1, 2, 1 << random.u32(..5), random.u64(1..30)];
        let count = random.choice(counts).unwrap().min(generations - generation);
        engine.experience.forced_for_small_steps = random.choice([Way::Memo, Way::Rival]);
        if random.u8(..4) == 0 {
            pattern.plane.store().lock(&Control::new()).collect(random.f32(), None).unwrap();
        }
        let control = Control::new();
        let mut run = engine.start(&pattern, &control).unwrap();
        run.advance(&count.into(), Stage::whole(&control)).unwrap();
        let extent = run.extent().unwrap();
        pattern = run.finish().unwrap();
        for _ in 0..count {
            cells = model.step(&cells, &rule, generation);
            generation += 1;
        }
        let isa = engine.isa.name();
        assert!(
            states::of(&pattern.plane) == cells,
            "{rule} differs on {isa} at {generation}, after a step of {count}"
        );
        assert_eq!(extent, pattern.plane.extent());
        assert!(pattern.plane.store().usage().bytes <= memory);
    }
}

proptest! {
    #![proptest_config(naive::seeded(4))]

    #[test]
    fn every_family_agrees_with_the_naive_grid(seed: u64) {
        let mut random = Rng::with_seed(seed);
        for family in Family::ALL {
            for isa in naive::isas() {
                let model = Model::random(&mut random, family);
                let cells = model.soup(&mut random, rectangle(-21, -5, 40, 20));
                let mut engine = eager(random.choice([1, 2, 8]).unwrap(), isa);
                check_run(&mut random, &mut engine, &model, "", cells, 36 / model.radius as u64);
            }
        }
    }

    #[test]
    fn every_family_agrees_with_it_on_every_grid(seed: u64) {
        let mut random = Rng::with_seed(seed);
        for shape in ["Pw,h", "Tw,h", "Tw+5,h", "Tw,h-7", "T0,h", "Pw,0", "Kw*,h", "Kw,h*", "Kw*+1,h", "Kw,h*+1", "Cw,h", "Sw"] {
            let [w, h] = [(); 2].map(|()| [1, 2, 31, 32, 33, 65, random.i64(3..100)][random.usize(..7)]);
            let h = if shape == "Sw" { w } else { h };
            let family = random.choice(Family::ALL.into_iter().filter(|family| *family != Family::Range).collect::<Vec<_>>());
            let model = Model::random(&mut random, family.unwrap());
            let grid = format!(":{}", shape.replace('w', &w.to_string()).replace('h', &h.to_string()));
            // In one corner, so that what crosses an edge has to wake tiles that do not exist yet.
            let cells = model.soup(&mut random, rectangle(-(w / 2), -(h / 2), w.min(12), h.min(12)));
            check_run(&mut random, &mut Engine::new(1).unwrap(), &model, &grid, cells, 24);
        }
    }

    #[test]
    fn every_neighbourhood_agrees_with_it(seed: u64) {
        let mut random = Rng::with_seed(seed);
        for grid in ["", "", "", "", ":T45,70", ":T66,33", ":P41,37", ":P70,66"] {
            for isa in naive::isas() {
                let model = Model::random(&mut random, Family::Range);
                let cells = model.soup(&mut random, rectangle(-19, -16, 25, 22));
                check_run(&mut random, &mut eager(2, isa), &model, grid, cells, 6);
            }
        }
    }
}

#[test]
fn long_ranges_agree_with_it_with_and_without_the_memo() {
    let mut random = Rng::with_seed(3);
    for (range, grid, generations) in [(9, "", 5), (17, ":T150,40", 3), (66, ":P132,132", 1)] {
        let model = Model::range(&mut random, range);
        let cells = model.soup(&mut random, rectangle(-range, -range, 2 * range, 2 * range));
        check_run(&mut random, &mut eager(2, Isa::choose().unwrap()), &model, grid, cells, generations);
    }
}

#[test]
fn windows_that_are_cropped_and_squares_that_slide_agree_with_it() {
    let mut random = Rng::with_seed(4);
    for (range, letter, grid) in [
        (24, 'M', ""),
        (25, 'M', ":T150,60"),
        (24, 'M', ":T0,50"),
        (24, 'M', ":T70,0"),
        (13, 'C', ""),
        (12, 'C', ":T41,90"),
        (6, 'L', ""),
        (7, 'L', ":T80,40"),
        (12, 'W', ""),
    ] {
        for _ in 0..2 {
            let model = Model::range_of(&mut random, range, letter);
            let (width, height) = (random.i64(30..40), random.i64(30..40));
            let cells = model.soup(&mut random, rectangle(-20, -19, width, height));
            check_run(&mut random, &mut eager(2, Isa::choose().unwrap()), &model, grid, cells, 2);
        }
    }
}

#[test]
fn a_range_of_500_reaches_exactly_that_far() {
    for (shape, population) in [("M", 1001 * 1001), ("N", 2 * 500 * 501 + 1), ("+", 2001u32)] {
        let rule = format!("R500,C2,S0,B1,N{shape}").parse().unwrap();
        let pattern = states::pattern(&states::picture("A"), &rule, 256 << 20);
        let next = advance(&mut Engine::new(2).unwrap(), &pattern, 1u8).unwrap().plane;
        assert_eq!((next.population(), next.bounds().unwrap().width), (population.into(), 1001u16.into()));
    }
}

#[test]
fn a_tiny_cap_holds_for_bytes_too() {
    let mut random = Rng::with_seed(8);
    let cells = Model::random(&mut random, Family::History).soup(&mut random, rectangle(0, 0, 120, 120));
    let rule = "LifeHistory".parse().unwrap();
    let mut engine = Engine::new(2).unwrap();
    let [tight, roomy] = [512 << 10, 256 << 20]
        .map(|memory| advance(&mut engine, &states::pattern(&cells, &rule, memory), 512u32).unwrap());
    let usage = tight.plane.store().usage();
    assert!(usage.collections > 3 && usage.bytes <= 512 << 10, "{usage:?}");
    assert!(states::of(&tight.plane) == states::of(&roomy.plane));
}

#[test]
fn a_pattern_far_from_the_edge_of_its_grid_jumps_to_the_same_cells() {
    let mut random = Rng::with_seed(2);
    let model = Model::random(&mut random, Family::Table);
    let cells = model.soup(&mut random, rectangle(0, 0, 12, 12));
    let [bounded, free] = [":P1001,1000", ""].map(|grid| {
        advance(&mut Engine::new(1).unwrap(), &states::pattern(&cells, &model.rule(grid), 64 << 20), 130u8)
            .unwrap()
    });
    assert!(!free.plane.is_empty() && states::of(&bounded.plane) == states::of(&free.plane));
}
