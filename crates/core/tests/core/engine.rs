use fastrand::Rng;
use lightcone_core::control::{Control, Stage};
use lightcone_core::engine::chooser::Way;
use lightcone_core::engine::hashlife::jump::Jumper;
use lightcone_core::engine::*;
use lightcone_core::error::{Error, Result};
use lightcone_core::geom::{Point, pow2};
use lightcone_core::kernel::Isa;
use lightcone_core::pattern::Pattern;
use lightcone_core::render;
use lightcone_core::rule::Rule;
use lightcone_core::tree::Store;
use naive::Cells;
use num_bigint::BigUint;
use proptest::prelude::*;

pub fn advance(engine: &mut Engine, pattern: &Pattern, count: impl Into<BigUint>) -> Result<Pattern> {
    engine.advance(pattern, &count.into(), Stage::whole(&Control::new()))
}

/// An engine that shares out even the smallest step.
pub fn eager(threads: usize, isa: Isa) -> Engine {
    let mut engine = Engine::with_isa(threads, isa);
    engine.threads.results_alone = 0;
    engine.threads.least_room = 64 << 10;
    engine
}

/// Takes steps of random sizes down random paths, with collections and cancels at random moments. Returns how many of
/// the cancels landed.
fn check_run(
    random: &mut Rng,
    engine: &mut Engine,
    mut cells: Cells,
    rule: &Rule,
    generations: u64,
) -> usize {
    let mut cancels = 0;
    let memory = [200 << 10, 1 << 20, 64 << 20][random.usize(..3)];
    let mut pattern = naive::pattern(&cells, rule, memory);
    let mut generation = 0;
    let mut count = 1;
    while generation < generations {
        if random.u8(..3) == 0 {
            let counts = [1, 2, 1 << random.u32(..8), random.u64(1..140)];
            count = random.choice(counts).unwrap().min(generations);
            let paths = [None, Some(Way::Memo), Some(Way::Rival), Some(Way::Rival)];
            engine.experience.forced_for_small_steps = random.choice(paths).unwrap();
        }
        if random.u8(..8) == 0 {
            pattern.plane.store().lock(&Control::new()).collect(random.f32(), None).unwrap();
        }
        if random.u8(..6) == 0 {
            let control = Control::cancelled_after_looks(random.u32(..12));
            match engine.advance(&pattern, &count.into(), Stage::whole(&control)) {
                Ok(_) => {}
                Err(Error::Cancelled) => cancels += 1,
                Err(error) => panic!("{error}"),
            }
        }
        let control = Control::new();
        let mut run = engine.start(&pattern, &control).unwrap();
        run.advance(&count.into(), Stage::whole(&control)).unwrap();
        let extent = run.extent().unwrap();
        pattern = run.finish().unwrap();
        cells = naive::run(&cells, rule, generation, count);
        generation += count;
        assert!(
            naive::cells(&pattern.plane) == cells,
            "{rule} differs at generation {generation}, after a step of {count}"
        );
        assert_eq!((extent, &pattern.generation), (pattern.plane.extent(), &generation.into()));
        assert!(pattern.plane.store().usage().bytes <= memory);
    }
    cancels
}

proptest! {
    #![proptest_config(naive::seeded(10))]

    #[test]
    fn every_rule_agrees_with_the_naive_grid(seed: u64) {
        let mut random = Rng::with_seed(seed);
        for (isa, threads) in naive::isas().into_iter().zip([[1, 2, 8], [2, 8, 1], [8, 1, 2]][random.usize(..3)]) {
            let (cells, rule) = (naive::soup(&mut random, 40, 20), naive::random_rule(&mut random));
            check_run(&mut random, &mut eager(threads, isa), cells, &rule, 50);
        }
    }

    #[test]
    fn life_agrees_with_the_naive_grid_on_any_number_of_threads(seed: u64) {
        let mut random = Rng::with_seed(seed);
        for threads in [1, 2, 8] {
            let cells = &naive::soup(&mut random, 70, 50) | &naive::moved(&naive::soup(&mut random, 30, 30), -300, 170);
            check_run(&mut random, &mut eager(threads, Isa::choose().unwrap()), cells, &Rule::default(), 500);
        }
    }

    #[test]
    fn every_grid_agrees_with_the_naive_grid(seed: u64) {
        let mut random = Rng::with_seed(seed);
        for shape in ["Pw,h", "Tw,h", "Tw+5,h", "Tw,h-7", "T0,h", "Pw,0", "Kw*,h", "Kw,h*", "Kw*+1,h", "Kw,h*+1", "Cw,h", "Sw"] {
            let [w, h] = [(); 2].map(|()| [1, 2, 31, 32, 33, 64, random.i64(3..100)][random.usize(..7)]);
            let h = if shape == "Sw" { w } else { h };
            let base = if random.bool() { Rule::default() } else { naive::random_rule(&mut random) };
            let grid = shape.replace('w', &w.to_string()).replace('h', &h.to_string());
            let cells = naive::moved(&naive::soup(&mut random, w.min(40), h), -(w / 2), -(h / 2));
            check_run(&mut random, &mut Engine::new(1).unwrap(), cells, &format!("{base}:{grid}").parse().unwrap(), 40);
        }
    }
}

#[test]
fn a_cancel_in_the_middle_of_a_step_spoils_no_later_one() {
    let mut random = Rng::with_seed(3);
    for threads in [1, 2] {
        let engine = &mut eager(threads, Isa::choose().unwrap());
        let mut cancels = 0;
        for _ in 0..8 {
            let cells = naive::soup(&mut random, 70, 50);
            cancels += check_run(&mut random, engine, cells, &Rule::default(), 500);
        }
        assert!(cancels >= 5, "only {cancels} cancels landed");
    }
}

#[test]
fn a_thousand_runs_on_many_threads_give_one_answer() {
    let cells = naive::soup(&mut Rng::with_seed(7), 200, 200);
    let run = |engine: &mut Engine, memory| {
        advance(engine, &naive::pattern(&cells, &Rule::default(), memory), 512u32).unwrap()
    };
    let expected = naive::run(&cells, &Rule::default(), 0, 512);
    let mut engines = [2, 3, 8].map(|threads| eager(threads, Isa::choose().unwrap()));
    for i in 0..1000 {
        let memory = if i % 2 == 0 { 64 << 20 } else { 700 << 10 };
        assert!(naive::cells(&run(&mut engines[i % 3], memory).plane) == expected);
    }
}

#[test]
fn a_tiny_cap_holds_in_the_middle_of_a_step() {
    let cells = naive::soup(&mut Rng::with_seed(5), 256, 256);
    let mut engine = Engine::new(2).unwrap();
    let [tight, roomy] = [512 << 10, 256 << 20].map(|memory| {
        advance(&mut engine, &naive::pattern(&cells, &Rule::default(), memory), 4096u32).unwrap()
    });
    let usage = tight.plane.store().usage();
    assert!(usage.collections > 3 && usage.bytes <= 512 << 10, "{usage:?}");
    assert!(naive::cells(&tight.plane) == naive::cells(&roomy.plane));
}

#[test]
fn a_pattern_that_outgrows_the_cap_fails_and_stays_intact() {
    let cells = naive::soup(&mut Rng::with_seed(5), 20, 20);
    let mut engine = Engine::new(2).unwrap();
    let rule = "B2/S".parse().unwrap();
    let pattern = naive::pattern(&cells, &rule, 256 << 10);
    assert!(matches!(advance(&mut engine, &pattern, 1u32 << 20), Err(Error::OutOfMemory)));
    assert_eq!(
        naive::cells(&advance(&mut engine, &pattern, 9u8).unwrap().plane),
        naive::run(&cells, &rule, 0, 9)
    );
}

#[test]
fn results_of_one_rule_never_serve_another() {
    let cells = naive::soup(&mut Rng::with_seed(9), 40, 40);
    let mut engine = Engine::new(1).unwrap();
    let mut pattern = naive::pattern(&cells, &Rule::default(), 16 << 20);
    for rule in ["B3/S23", "B36/S23", "B3/S23"] {
        pattern.rule = rule.parse().unwrap();
        assert!(
            naive::cells(&advance(&mut engine, &pattern, 200u8).unwrap().plane)
                == naive::run(&cells, &pattern.rule, 0, 200)
        );
    }
}

#[test]
fn gliders_fly_exactly_to_the_limit() {
    let glider = naive::picture(naive::GLIDER);
    let both = &glider | &glider.iter().map(|(x, y)| (-9 - x, -9 - y)).collect();
    let mut engine = Engine::new(2).unwrap();
    let pattern = naive::pattern(&both, &Rule::default(), 256 << 20);
    let count = pow2::<BigUint>(10_000) - 4u8;
    let far = advance(&mut engine, &pattern, count.clone()).unwrap();
    assert_eq!(far.plane.population(), 10u8.into());
    assert_eq!(far.plane.bounds().unwrap().last(), Point::new(&count / 4u8 + 2u8, &count / 4u8 + 2u8));
    assert!(advance(&mut engine, &far, 4u8).is_ok());
    assert!(matches!(advance(&mut engine, &far, 5u8), Err(Error::Limit(_))));
}

#[test]
fn a_glider_circles_any_torus_at_once() {
    let glider = naive::picture(naive::GLIDER);
    for (w, h) in [(30, 20), (1000, 600), (2_000_000_000, 2_000_000_000)] {
        let pattern = naive::pattern(&glider, &format!("B3/S23:T{w},{h}").parse().unwrap(), 256 << 20);
        let moves = 250_000_000_000_000_007_i64;
        let far = advance(&mut Engine::new(1).unwrap(), &pattern, moves as u64 * 4).unwrap();
        let wrap = |at: i64, size: i64| (at + moves + size / 2) % size - size / 2;
        assert_eq!(naive::cells(&far.plane), glider.iter().map(|&(x, y)| (wrap(x, w), wrap(y, h))).collect());
    }
}

#[test]
fn a_root_is_drawn_whole_while_other_threads_step_and_collect() {
    let soup = naive::soup(&mut Rng::with_seed(11), 160, 160);
    let start = naive::pattern(&soup, &Rule::default(), 700 << 10);
    let draw = |pattern: &Pattern| render::picture(pattern, [96, 96], None, &render::Style::default());
    let latest = parking_lot::Mutex::new(start.clone());
    std::thread::scope(|scope| {
        let stepping = scope.spawn(|| {
            let mut engine = eager(3, Isa::choose().unwrap());
            for seed in 0..100 {
                let soup = naive::soup(&mut Rng::with_seed(seed), 160, 160);
                let soup = Pattern { plane: naive::plane(start.plane.store(), &soup), ..start.clone() };
                let next = advance(&mut engine, &soup, 512u32).unwrap();
                *latest.lock() = next;
            }
        });
        let mut is_last_round = false;
        while !is_last_round {
            is_last_round = stepping.is_finished();
            // This thread's clone is often the only root left, so that a collection races with its drop.
            let shown = latest.lock().clone();
            let part = shown.plane.part_at(&Point::new(80, 80), 6);
            let picture = draw(&shown);
            let copy = Store::new(8 << 20)
                .unwrap()
                .build(&Control::new(), |builder| Ok(shown.plane.square_in(builder)?.pinned(builder)));
            let copy = Pattern { plane: copy.unwrap(), ..Pattern::empty(start.plane.store()) };
            drop(shown);
            assert!(picture == draw(&copy));
            assert_eq!(naive::cells(&part), naive::cells(&copy.plane.part_at(&Point::new(80, 80), 6)));
        }
    });
    assert!(start.plane.store().usage().collections > 20);
}

#[test]
fn the_memo_and_the_edges_share_a_wide_grid() {
    let mut random = Rng::with_seed(3);
    let control = Control::new();
    for grid in ["T70,90", "T0,40", "T64,64", "P90,80", "P0,70", "K80*,75", "C77,90", "S81", "T80+3,70"] {
        for base in [Rule::default(), naive::random_rule(&mut random)] {
            let rule: Rule = format!("{base}:{grid}").parse().unwrap();
            let [width, height] = rule.grid().unwrap().size();
            let mut cells =
                naive::moved(&naive::soup(&mut random, width.max(30), height), -width / 2, -height / 2);
            let pattern = naive::pattern(&cells, &rule, 64 << 20);
            let mut engine = Engine::new(1).unwrap();
            let store = engine.prepare(&pattern, &control).unwrap();
            let mut stepper = stepper::Stepper {
                jumper: Jumper::new(store, &engine.compiled, &engine.threads),
                rule: rule.clone(),
                generation: BigUint::ZERO,
                form: stepper::Form::Tree(pattern.plane.clone()),
            };
            for (generation, count) in [(0, 1), (1, 7), (8, 16)] {
                let Some(bounds) = stepper.extent().unwrap().bounds else { break };
                assert!(
                    bounded::wide::take_round(&mut stepper, &bounds, &count.into(), Stage::whole(&control))
                        .unwrap()
                );
                cells = naive::run(&cells, &rule, generation, count);
                assert_eq!(stepper.generation, (generation + count).into());
                assert!(naive::cells(&stepper.plane().unwrap()) == cells, "{rule} from {generation}");
            }
        }
    }
}

#[test]
fn a_stream_of_gliders_crosses_the_join_of_the_largest_torus() {
    let gun = lightcone_patterns::Bundled::named("gosper-glider-gun").text;
    let population = |rule: &str| {
        let text = gun.replace("B3/S23", rule);
        let mut gun =
            lightcone_core::universe::Universe::read(text.as_bytes(), &Default::default(), &Control::new())
                .unwrap();
        assert_eq!(gun.rule().to_string(), rule);
        gun.advance(6_000_000_000u64, &Control::new()).unwrap();
        gun.population()
    };
    assert_eq!(population("B3/S23:T2000000000,2000000000"), population("B3/S23"));
}

#[test]
fn threads_that_share_small_passes_agree_with_the_naive_grid() {
    let cells = naive::soup(&mut Rng::with_seed(4), 520, 400);
    for rule in ["B3/S23", "B3/S23:T1100,810"] {
        let rule = rule.parse().unwrap();
        let mut engine = Engine::new(3).unwrap();
        engine.experience.forced_for_small_steps = Some(Way::Rival);
        let mut pattern = naive::pattern(&cells, &rule, 64 << 20);
        engine.on_own_thread(|engine| {
            for count in [1u8, 1, 1, 1, 16, 16, 16] {
                pattern = advance(engine, &pattern, count).unwrap();
            }
        });
        assert!(naive::cells(&pattern.plane) == naive::run(&cells, &rule, 0, 52));
    }
}

#[test]
fn threads_give_up_on_an_explosion_about_as_soon_as_one_does() {
    let pentomino = naive::picture(".OO OO. .O.");
    let [alone, shared] = [1, 2].map(|threads| {
        let pattern = naive::pattern(&pentomino, &"B1/S1".parse().unwrap(), 4 << 20);
        let outcome = advance(&mut Engine::new(threads).unwrap(), &pattern, 10u64.pow(12));
        assert!(matches!(outcome, Err(Error::OutOfMemory)));
        pattern.plane.store().usage().collections
    });
    assert!(shared < 4 * alone, "{shared} collections against {alone}");
}
