//! What a census or Identify says will happen for ever must still be so long after the last possible meeting.

use fastrand::Rng;
use lightcone_core::analysis::{Behaviour, Census, Details, Verdict, identify};
use lightcone_core::control::{Control, Stage};
use lightcone_core::engine::Engine;
use lightcone_core::geom::{Bounds, Cell, Orientation};
use lightcone_core::objects::{CellList, Emitter, Heading, ListStepper, ProducerKind, Trajectory};
use lightcone_core::pattern::Pattern;
use lightcone_core::rule::Rule;
use lightcone_patterns::Bundled;
use num_bigint::BigInt;
use num_integer::Integer;

use crate::census::{census_of, counts};
use crate::objects::{as_set, listed, read};

const PRODUCERS: [(&str, ProducerKind, usize); 5] = [
    ("gosper-glider-gun", ProducerKind::Gun, 30),
    ("simkin-glider-gun", ProducerKind::Gun, 120),
    ("blinker-puffer", ProducerKind::Puffer, 8),
    ("space-rake", ProducerKind::Rake, 20),
    ("puffer-train", ProducerKind::Puffer, 140),
];
const OTHERS: [&str; 6] = ["glider", "lightweight-spaceship", "loafer", "block", "blinker", "pulsar"];

/// The periods of all the other things, and of all that is made, divide this.
const COMMON_PERIOD: usize = 84;

fn life() -> ListStepper {
    ListStepper::of(&Rule::default()).unwrap()
}

fn bundled(stem: &str) -> CellList {
    listed(&read(Bundled::named(stem).text))
}

fn life_census(cells: &CellList, max_generations: u32) -> Census {
    census_of(&as_set(cells.clone()), &Rule::default(), max_generations)
}

fn identified(cells: &CellList, rule: &str, max_generations: u64) -> (Pattern, Verdict, Details) {
    let pattern = naive::pattern(&as_set(cells.clone()), &rule.parse().unwrap(), 256 << 20);
    let (mut engine, control) = (Engine::new(1).unwrap(), Control::new());
    let verdict = identify(&mut engine, &pattern, &max_generations.into(), &control).unwrap();
    let details = Details::of(&mut engine, &pattern, &verdict, &control).unwrap();
    (pattern, verdict, details)
}

fn after(pattern: &Pattern, generations: u64) -> Pattern {
    Engine::new(1).unwrap().advance(pattern, &generations.into(), Stage::whole(&Control::new())).unwrap()
}

/// Returns what a pattern gains in one period, having checked that it gains as much in each of very many.
fn steady_gain(pattern: &Pattern, period: u64, case: &str) -> BigInt {
    let population = |periods: u64| BigInt::from(after(pattern, periods * period).plane.population());
    let gain = population(1) - population(0);
    let periods = (1 << 22) / period;
    assert_eq!(population(periods) - population(0), &gain * periods, "{case}");
    gain
}

/// Places a few things in any phase and orientation. Half of the scenes put them on one another's lanes.
fn random_scene(random: &mut Rng) -> CellList {
    let is_aimed = random.bool();
    let mut things = Vec::new();
    for number in 0..random.usize(2..5) {
        let stem = if number == 0 || random.bool() {
            PRODUCERS[random.usize(..4)].0
        } else {
            OTHERS[random.usize(..6)]
        };
        let cells =
            life().advance(&bundled(stem), random.usize(..120)).turned(Orientation::ALL[random.usize(..8)]);
        let reach = [100, 1000][random.usize(..2)];
        let mut place = Cell::new(random.i64(-reach..reach), random.i64(-reach..reach));
        if is_aimed {
            place = Cell::neighbour(random.usize(..9)) * place.x
                + Cell::new(random.i64(-15..15), random.i64(-15..15));
        }
        things.push(cells.moved(place));
    }
    CellList::union(things)
}

#[test]
fn what_is_claimed_of_random_producers_ships_and_ash_still_holds_much_later() {
    let mut proved = 0;
    let mut unproved = 0;
    for seed in 0..40 {
        let case = format!("seed {seed}");
        let cells = random_scene(&mut Rng::with_seed(seed));
        let census = life_census(&cells, 500);
        if !census.is_settled && !census.has_producers() {
            unproved += 1;
            continue;
        }
        proved += 1;
        let species = census.entries.iter().filter_map(|entry| entry.species.as_ref());
        let period = species.fold(COMMON_PERIOD, |whole, species| whole.lcm(&species.period)) as u64;
        assert_eq!(steady_gain(&census.pattern, period, &case) == BigInt::ZERO, census.is_settled, "{case}");

        // Every object that is listed, each producer among them, is where it should be.
        let periods = (1 << 22) / period;
        let later = after(&census.pattern, periods * period);
        for entry in &census.entries {
            let own_periods = (periods * period) as i64 / entry.species.as_ref().unwrap().period as i64;
            for copy in &entry.copies {
                let is_alive = |cell: Cell| later.plane.state_at(&(&census.origin + &cell.point())) == 1;
                assert!(copy.cells.moved(copy.shift * own_periods).into_iter().all(is_alive), "{case}");
            }
        }
    }
    assert!(proved > 15 && unproved > 5, "{proved} were proved, and {unproved} were not");
}

#[test]
fn what_identify_claims_of_such_scenes_still_holds_much_later() {
    let mut trends = 0;
    for seed in 0..8 {
        let case = format!("seed {seed}");
        let (pattern, verdict, details) =
            identified(&random_scene(&mut Rng::with_seed(seed)), "B3/S23", 1 << 15);
        if let Behaviour::Trend { period, growth, .. } = &verdict.behaviour {
            trends += 1;
            let first = after(&pattern, verdict.since.as_ref().unwrap().try_into().unwrap());
            assert_eq!(
                steady_gain(&first, period.try_into().unwrap(), &case),
                growth.clone().into(),
                "{case}"
            );
        }
        if let Some((species, products)) = details.producer {
            let period = COMMON_PERIOD * species.period;
            let least_cells = products.iter().map(|(_, count)| COMMON_PERIOD * count).sum::<usize>();
            assert!(
                steady_gain(&after(&pattern, 1 << 15), period as u64, &case) >= least_cells.into(),
                "{case}"
            );
        }
    }
    assert!(trends > 3);
}

#[test]
fn trajectories_that_are_said_never_to_meet_do_not() {
    let mut random = Rng::with_seed(29);
    let mut never = 0;
    for _ in 0..400 {
        let [a, b] = [(); 2].map(|()| {
            let corner = Cell::new(random.i64(-60..60), random.i64(-60..60));
            let heading = Heading::new(Cell::neighbour(random.usize(..9)), random.usize(1..5));
            let period = 12 * random.usize(1..6);
            let emitter = Emitter { shift: Cell::neighbour(random.usize(..9)) * random.i64(0..12), period };
            Trajectory {
                bounds: Bounds::of(&[corner]).grown(1),
                heading,
                emitter: random.bool().then_some(emitter),
            }
        });
        // Places are in twelfths of a cell, in which every heading here is whole.
        let boxes_at = |it: &Trajectory, time: i64| -> Vec<Bounds> {
            let Emitter { shift, period } =
                it.emitter.unwrap_or(Emitter { shift: Cell::default(), period: 1 << 20 });
            let scaled = Bounds { first: it.bounds.first * 12, last: it.bounds.last * 12 };
            let flown = |age: i64| it.heading.shift * (age * 12 / it.heading.period);
            let copies = 0..=time / period as i64;
            copies
                .map(|copy| scaled.moved(shift * (12 * copy) + flown(time - copy * period as i64)))
                .collect()
        };
        if !a.may_meet(&b, 2) {
            never += 1;
            for time in 0..600 {
                let others = boxes_at(&b, time);
                assert!(
                    !boxes_at(&a, time)
                        .iter()
                        .any(|own| others.iter().any(|other| own.is_within(24, *other))),
                    "{a:?} {b:?}"
                );
            }
        }
    }
    assert!((200..390).contains(&never), "{never}");
}

#[test]
fn a_gun_that_will_be_shot_is_not_said_to_go_on() {
    let glider = CellList::from_picture("OOO ..O .O.").moved(Cell::new(-1481, 3498));
    let census = life_census(&CellList::union([bundled("gosper-glider-gun"), glider]), 1 << 10);
    assert!(!census.has_producers(), "{}", counts(&census));
}

#[test]
fn guns_whose_streams_will_cross_are_not_said_to_go_on() {
    let gun = bundled("gosper-glider-gun");
    let facing = gun.turned(Orientation::FLIP_X).moved(Cell::new(1500, -600));
    assert!(!life_census(&CellList::union([&gun, &facing]), 1 << 10).has_producers());
    let beside = gun.moved(Cell::new(1500, -600));
    assert!(counts(&life_census(&CellList::union([&gun, &beside]), 1 << 10)).ends_with(":2"));
}

#[test]
fn engines_that_breed_are_not_said_to_be_all_that_goes_on() {
    assert!(!life_census(&bundled("wedge"), 1 << 14).has_producers());
}

#[test]
fn each_bundled_producer_is_recognised_in_every_phase() {
    for (stem, kind, period) in PRODUCERS {
        // The puffer train takes thousands of generations to become regular, and is slow to study.
        let (stride, horizon) = if stem == "puffer-train" { (period, 1 << 15) } else { (1, 1 << 11) };
        for (phase, cells) in life().phases(&bundled(stem)).take(period).enumerate().step_by(stride) {
            let (_, verdict, details) = identified(&cells, "B3/S23", horizon);
            let species = details.producer.unwrap_or_else(|| panic!("{stem} in phase {phase}")).0;
            assert_eq!(
                (verdict.behaviour.name(), species.producer, species.period),
                ("grows", Some(kind), period)
            );
        }
    }
}

#[test]
fn a_replicator_is_named_with_its_period_and_direction() {
    let cells = CellList::from_picture(".OOO O O O");
    let (_, verdict, details) = identified(&cells, "B36/S23", 1 << 10);
    let words = "replicator of period 12, spreading north-west and south-east";
    assert_eq!(details.headline(&verdict), format!("It makes copies of itself: a {words}."));
    // 85 periods have four binary ones, so there are 2^4 copies.
    let census = census_of(&as_set(cells), &"B36/S23".parse().unwrap(), 85 * 12);
    assert_eq!(counts(&census), "zz_REPLICATOR:16");
    assert_eq!(census.entries[0].species.as_ref().unwrap().title(), words);
}

#[test]
fn a_fleet_with_a_crash_is_identified_however_far_one_asks_to_look() {
    let glider = bundled("glider");
    let fleet = (0..400).map(|number| glider.moved(Cell::new(number % 20 * 40, number / 20 * 40)));
    let cells = CellList::union(fleet.chain([bundled("block").moved(Cell::new(1003, 1000))]));
    assert_eq!(identified(&cells, "B3/S23", 10u64.pow(18)).1.behaviour.name(), "settles");
}
