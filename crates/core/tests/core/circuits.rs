use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use lightcone_core::circuits::*;
use lightcone_core::control::Control;
use lightcone_core::editor::{Clip, Command, Editor, PasteMode, UndoGroup};
use lightcone_core::engine::Engine;
use lightcone_core::geom::{Cell, Orientation, Point, Rect};
use lightcone_core::objects::Species;
use lightcone_core::objects::{Namer, PlacedFlight};
use lightcone_core::pattern::Pattern;
use lightcone_core::rule::Rule;
use lightcone_core::velocity::compass_point;
use lightcone_patterns::Bundled;
use naive::Cells;
use num_bigint::BigUint;
use proptest::prelude::*;

use crate::objects::{as_set, listed, read};

const MEMORY: usize = 16 << 20;
const LWSS: &str = "O..O. ....O O...O .OOOO";
const REACH: i64 = 4;

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

fn bundled(stem: &str) -> Cells {
    read(Bundled::named(stem).text)
}

fn turned(cells: &Cells, orientation: Orientation) -> Cells {
    as_set(cells.iter().map(|&(x, y)| orientation.apply(Cell::new(x, y))))
}

fn any_orientation(random: &mut Rng) -> Orientation {
    Orientation::ALL[random.usize(..8)]
}

fn pattern(cells: &Cells, rule_text: &str) -> Pattern {
    let life = naive::pattern(cells, &Rule::default(), MEMORY);
    life.plane.store().build(&Control::new(), |builder| life.with_rule(builder, &rule(rule_text))).unwrap()
}

fn clip(cells: &Cells) -> Clip {
    Clip::whole(pattern(cells, "B3/S23")).unwrap()
}

fn live(pattern: &Pattern) -> Cells {
    naive::cells(&pattern.live_plane(&Control::new()).unwrap())
}

fn life_after(cells: &Cells, generations: u64) -> Cells {
    naive::run(cells, &Rule::default(), 0, generations)
}

/// A pattern in the editor, as the window has it.
struct Open {
    editor: Editor,
    engine: Engine,
}

impl Open {
    fn new(pattern: &Pattern) -> Self {
        Self { editor: Editor::new(pattern.clone(), [].into()), engine: Engine::new(1).unwrap() }
    }

    fn apply(&mut self, command: Command) {
        self.editor.apply(&command, UndoGroup::unique(), &mut self.engine, &Control::new()).unwrap();
    }

    fn paste(&mut self, piece: &Clip, mode: PasteMode) {
        self.editor.ghost = Some(piece.clone());
        self.apply(Command::PlaceGhost { centre: piece.region.rect.centre(), mode });
    }

    /// The live cells in an area, now and after each generation.
    fn run_in(&mut self, area: &Rect, generations: i64) -> Vec<Cells> {
        let mut frames = Vec::new();
        for _ in 0..=generations {
            let cells = live(self.editor.pattern()).into_iter();
            frames.push(cells.filter(|&(x, y)| area.contains(&Point::new(x, y))).collect());
            self.apply(Command::Advance(1u8.into()));
        }
        frames
    }
}

/// With the pointer at a cell.
fn snapped(under: &Pattern, ghost: &Clip, x: i64, y: i64) -> Option<Snap> {
    let control = Control::new();
    let pointer = Point::new(x, y);
    let part = Part::of(ghost, &under.rule, &control).unwrap()?;
    let lanes = Lanes::within(under, &Lanes::area_round(&pointer), &control).unwrap();
    lanes.snap(&part, &ghost.centred_on(&pointer).region.rect, REACH)
}

fn preview_of(under: &Pattern, piece: &Clip) -> Preview {
    Proposal::new(under.clone(), piece.clone(), PasteMode::Or).preview(&Control::new()).unwrap()
}

fn preview_of_snap(under: &Pattern, snap: Snap) -> Preview {
    snap.proposal(under.clone(), PasteMode::Or).preview(&Control::new()).unwrap()
}

fn titles(objects: &[Arc<Species>]) -> Vec<String> {
    objects.iter().map(|species| species.title()).collect()
}

fn outlet_of(pattern: &Pattern) -> Option<Outlet> {
    Outlet::within(pattern, &Lanes::area_round(&Point::default()), &Control::new()).unwrap()
}

/// Returns a circuit with one more conduit, which must be among those that are said to fit.
fn with_conduit(circuit: &Cells, name: &str) -> (Cells, Clip) {
    let outlet = outlet_of(&pattern(circuit, "B3/S23")).unwrap();
    let (_, clip) = outlet.fitting.into_iter().find(|(own, _)| *own == name).expect(name);
    (circuit | &live(&clip.pattern), clip)
}

/// Returns a gun with a Snark and an eater, a syringe, a loop, or two gliders that make a block.
fn any_circuit(random: &mut Rng) -> Cells {
    match random.u8(..5) {
        0 => bundled("simkin-glider-gun"),
        1 => bundled("snark-loop"),
        2 => bundled(["snark", "splitter", "bouncer", "eater"][random.usize(..4)]),
        3 => with_conduit(&bundled("syringe"), "NW31").0,
        _ => two_gliders_that_make_a_block(),
    }
}

fn two_gliders_that_make_a_block() -> Cells {
    let glider = naive::picture(naive::GLIDER);
    let other = turned(&glider, Orientation::FLIP_X);
    let pairs = (18..24)
        .flat_map(|x| (-6..6).map(move |y| (x, y)))
        .map(|(x, y)| &glider | &naive::moved(&other, x, y));
    pairs.into_iter().find(|pair| life_after(pair, 100).len() == 4).unwrap()
}

/// Checks each statement of a preview against a plain run of the pattern with the piece and without it.
fn check_statements(preview: &Preview, under: &Cells, piece: &Cells, placed: &Cells) {
    const LATER: u64 = 700;
    const WATCHED: usize = 240;
    let frames_from = |cells: &Cells, generation: u64| -> Vec<Cells> {
        let mut open = Open::new(&pattern(cells, "B3/S23"));
        open.apply(Command::Advance(generation.into()));
        open.run_in(&preview.area, WATCHED as i64)
    };
    // What is proved must also hold well after the generations that were run.
    let end = preview.generations as u64;
    let from = if preview.is_proved { end + LATER } else { end - end.min(WATCHED as u64) };
    let with = frames_from(placed, from);
    let without = frames_from(under, from);
    let always = |frames: &[Cells]| frames.iter().skip(1).fold(frames[0].clone(), |all, frame| &all & frame);
    let ever = |frames: &[Cells]| frames.iter().flatten().copied().collect::<Cells>();
    let remains = &preview.remains;

    let left = naive::cells(&preview.left);
    assert_eq!(left.is_empty(), remains.made.is_empty());
    assert!(left.is_subset(&ever(&with)));
    let destroyed = naive::cells(&preview.destroyed);
    assert_eq!(destroyed.is_empty(), remains.removed.is_empty());
    assert!(
        destroyed.is_empty()
            || with.last().unwrap() != without.last().unwrap()
            || !destroyed.is_subset(&always(&with))
    );
    if preview.effect == Effect::None {
        assert_eq!(with[WATCHED], &without[WATCHED] | &frames_from(piece, from)[WATCHED]);
    }
    if preview.effect == Effect::Restores && preview.is_proved {
        assert!(always(&without).is_subset(&ever(&with)));
        assert!(with.iter().any(|frame| always(&frames_from(piece, from)).is_subset(frame)));
        assert!(always(&with).is_subset(&(&ever(&without) | &ever(&frames_from(piece, 0)))));
    }
    if preview.is_proved
        && preview.departures.iter().chain(&preview.taken).all(|lane| lane.is_single)
        && preview.effect != Effect::None
    {
        let ships_outside = |cells: &Cells| {
            let mut open = Open::new(&pattern(cells, "B3/S23"));
            open.apply(Command::Advance(from.into()));
            let outside = live(open.editor.pattern())
                .into_iter()
                .filter(|&(x, y)| !preview.area.contains(&Point::new(x, y)));
            listed(&outside.collect()).groups(2)
        };
        let anyway = ships_outside(under);
        let new = ships_outside(placed).into_iter().filter(|ship| !anyway.contains(ship));
        assert_eq!(new.count(), preview.departures.len());
    }
}

fn headings(preview: &Preview) -> Vec<&'static str> {
    preview.departures.iter().map(|departure| compass_point(departure.species.shift)).collect()
}

fn flight_of(cells: &Cells, generation: u64) -> PlacedFlight {
    let pattern = Pattern { generation: generation.into(), ..pattern(cells, "B3/S23") };
    let &(x, y) = cells.first().unwrap();
    Namer::new(&pattern.rule).object_at(&pattern, &Point::new(x, y)).unwrap().flight.unwrap()
}

proptest! {
    #![proptest_config(naive::seeded(12))]

    #[test]
    fn a_preview_is_what_placing_and_running_gives(seed: u64) {
        let mut random = Rng::with_seed(seed);
        let rule_text = ["B3/S23", "LifeHistory", "B3/S23:T90,70", "B3/S23:P100,100", "B36/S23", "B3/S23/3"][random.usize(..6)];
        // The spaceship comes from far outside what the preview shows.
        let mut cells = naive::moved(&naive::picture(LWSS), -random.i64(300..500), random.i64(-5..5));
        for stem in ["block", "blinker", "glider", "beehive", "glider"] {
            let object = turned(&bundled(stem), any_orientation(&mut random));
            cells.extend(naive::moved(&object, random.i64(-25..25), random.i64(-25..25)));
        }
        let mut open = Open::new(&pattern(&cells, rule_text));
        if rule_text == "LifeHistory" {
            open.apply(Command::Draw { from: Point::new(-9, 12), to: Point::new(9, 12), state: 6, pen: lightcone_core::editor::Pen::Add });
        }
        open.apply(Command::Advance(random.u8(..20).into()));
        let under = open.editor.pattern().clone();
        let piece = clip(&(&naive::soup(&mut random, 4, 4) | &naive::picture("OO O")));
        let mode = PasteMode::ALL[random.usize(..4)];
        let preview = Proposal::new(under.clone(), piece.clone(), mode).preview(&Control::new()).unwrap();

        let without = Open::new(&under).run_in(&preview.area, preview.generations);
        open.paste(&piece, mode);
        let with = open.run_in(&preview.area, preview.generations);
        let ever = |frames: &[Cells]| frames.iter().flatten().copied().collect::<Cells>();
        // A proof also knows of the cells that would live later without the piece.
let (envelope, new_cells) = (naive::cells(&preview.envelope), &ever(&with) - &ever(&without));
let is_right = if preview.is_proved { envelope.is_subset(&new_cells) } else { envelope == new_cells };
prop_assert!(is_right);

        prop_assert!(naive::cells(&preview.left).is_subset(&ever(&with[with.len() - 128..])));

        if preview.effect == Effect::None {
            prop_assert!(without.last().unwrap().is_subset(with.last().unwrap()));
        }
    }

    #[test]
fn every_statement_about_a_part_or_a_ship_over_a_circuit_is_true(seed: u64) {
    let mut random = Rng::with_seed(seed);
    let circuit = life_after(&any_circuit(&mut random), random.u64(..9));
    let under = pattern(&circuit, "B3/S23");
    for _ in 0..3 {
        let stem = ["snark", "eater", "splitter", "bumper", "glider", "glider", "block", "lightweight-spaceship"][random.usize(..8)];
        let ghost = clip(&turned(&bundled(stem), any_orientation(&mut random)));
        let &(x, y) = random.choice(&life_after(&circuit, 200)).unwrap();
        let place = Point::new(x + random.i64(-20..20), y + random.i64(-20..20));
        let proposal = match snapped(&under, &ghost, x, y).filter(|_| random.bool()) {
            Some(snap) => snap.proposal(under.clone(), PasteMode::Or),
            None => Proposal::new(under.clone(), ghost.centred_on(&place), PasteMode::Or),
        };
        let preview = proposal.preview(&Control::new()).unwrap();
        let cleared = circuit.iter().copied().filter(|&(x, y)| !proposal.in_the_way.contains(&Point::new(x, y))).collect();
        let piece = live(&proposal.piece.pattern);
        // What is said of a Herschel that is taken away is checked by adding the conduit that takes it.
        if preview.herschel_at.is_none() {
            check_statements(&preview, &cleared, &piece, &(&cleared | &piece));
        }
    }
}

#[test] fn a_ship_keeps_its_lane_colour_and_timing_as_it_flies(seed: u64) {
        let mut random = Rng::with_seed(seed);
        for stem in ["glider", "lightweight-spaceship", "loafer"] {
            let ship = naive::moved(&turned(&bundled(stem), any_orientation(&mut random)), random.i64(-99..99), 7);
            let first = flight_of(&ship, 0);
            let generations = random.u64(1..60);
            let later = life_after(&ship, generations);
            prop_assert_eq!(flight_of(&later, generations).description(), first.description());
            let plural = if generations == 1 { "" } else { "s" };
            let difference = flight_of(&later, 0).difference_from(&first);
            prop_assert!(difference.starts_with("same lane"));
            prop_assert!(difference.ends_with(&format!(" {generations} generation{plural} ahead")), "{}", difference);
        }
    }
}

#[test]
fn two_ships_differ_as_builders_count() {
    let north_east = naive::picture("OOO ..O .O.");
    let first = flight_of(&north_east, 0);
    assert_eq!(first.description(), "north-east, lane 2, white, timing −4");
    let beside = |cells: &Cells, x, y| flight_of(&naive::moved(cells, x, y), 0).difference_from(&first);
    assert_eq!(beside(&north_east, -9, 20), "11 lanes apart, other colour, 58 generations behind");
    // Their leads are at (2, 0) and (22, −20), so each has ten cells to go.
    let opposite = turned(&north_east, Orientation::HALF_TURN);
    assert_eq!(beside(&opposite, 24, -20), "same lane, same colour, level with it at generation 40");
    // Its lead is at (2, −30), and the lanes cross at (17, −15). Then it is moved five cells back.
    let south_east = turned(&north_east, Orientation::CLOCKWISE);
    assert_eq!(beside(&south_east, 2, -32), "same colour, at the crossing together with it");
    assert_eq!(beside(&south_east, -3, -37), "same colour, at the crossing 20 generations later");
}

#[test]
fn a_snapped_part_works_in_any_turn_and_phase() {
    let mut random = Rng::with_seed(3);
    for (stem, outputs) in
        [("snark", 1), ("bouncer", 1), ("bumper", 1), ("buckaroo", 1), ("splitter", 2), ("eater-5", 0)]
    {
        for rule_text in ["B3/S23", "LifeHistory", "B3/S23"] {
            let orientation = any_orientation(&mut random);
            let glider = turned(&life_after(&naive::picture(naive::GLIDER), random.u64(..4)), orientation);
            let under = Pattern { generation: random.u8(..).into(), ..pattern(&glider, rule_text) };
            let distance = random.i64(70..120);
            let pointer = orientation.apply(Cell::new(distance + random.i64(-2..=2), distance));
            let ghost = clip(&turned(&bundled(stem), any_orientation(&mut random)));
            let snap = snapped(&under, &ghost, pointer.x, pointer.y).expect(stem);

            let body = live(&snap.clip.pattern);
            let mut open = Open::new(&under);
            open.editor.ghost = Some(ghost);
            open.apply(Command::PlaceSnapped {
                clip: Box::new(snap.clip.clone()),
                mode: PasteMode::Or,
                in_the_way: Vec::new(),
            });
            assert_eq!(live(open.editor.pattern()), &glider | &body);
            open.apply(Command::Advance(1200u16.into()));
            let end = live(open.editor.pattern());
            assert!(body.is_subset(&end), "{stem}");
            assert_eq!(end.len(), body.len() + 5 * outputs, "{stem}");
            assert!(end.is_disjoint(&life_after(&glider, 1200)), "{stem} missed the glider");
            let preview = preview_of_snap(&under, snap);
            assert_eq!((preview.effect, preview.departures.len()), (Effect::Restores, outputs), "{stem}");
            assert!(preview.left.is_empty(), "{stem}");
        }
    }
}

#[test]
fn a_part_snaps_only_to_where_a_ship_will_fly() {
    let glider = naive::picture(naive::GLIDER);
    let under = pattern(&glider, "B3/S23");
    let eater = clip(&bundled("eater"));
    assert!(snapped(&under, &eater, 60, 90).is_none());
    assert!(snapped(&under, &eater, -60, -60).is_none());
    assert!(snapped(&under, &clip(&bundled("block")), 60, 60).is_none());
    assert!(snapped(&under, &clip(&glider), 60, 60).is_none());
    let eaten = pattern(&(&glider | &live(&snapped(&under, &eater, 60, 60).unwrap().clip.pattern)), "B3/S23");
    assert!(snapped(&eaten, &eater, 30, 30).is_some() && snapped(&eaten, &eater, 90, 90).is_none());
}

#[test]
fn a_streams_lane_ends_at_the_part_that_takes_it() {
    let gun = bundled("simkin-glider-gun");
    let &(x, y) = life_after(&gun, 300).iter().min_by_key(|(x, y)| x + y).unwrap();
    let under = pattern(&gun, "B3/S23");
    let eater = clip(&bundled("eater"));
    assert!(snapped(&under, &eater, x - 60, y - 60).is_some());
    for nearer in 0..4 {
        let placed = snapped(&under, &eater, x + nearer, y + nearer).unwrap().clip;
        let eaten = pattern(&(&gun | &live(&placed.pattern)), "B3/S23");
        assert!(snapped(&eaten, &eater, x - 60, y - 60).is_none());
    }
}

#[test]
fn a_part_takes_out_the_gliders_of_a_stream_that_are_in_its_way() {
    let stream = life_after(&bundled("simkin-glider-gun"), 1000);
    let under = pattern(&stream, "B3/S23");
    let snark = clip(&bundled("snark"));
    let &(x, y) = stream.iter().min_by_key(|(x, y)| x + y).unwrap();
    let mut places = BTreeSet::new();
    for along in (60..90).step_by(3) {
        let snap = snapped(&under, &snark, x + along, y + along).unwrap();
        places.insert(snap.clip.region.rect.x.clone());
        assert_eq!(preview_of_snap(&under, snap).effect, Effect::Restores, "{along}");
    }
    assert!(places.len() > 4);
}

#[test]
fn an_eater_goes_between_the_gliders_of_a_close_stream() {
    let eater = clip(&bundled("eater"));
    for phase in 0..4 {
        // They are 36 generations apart, and a glider takes 31 to pass through an eater.
        let glider = life_after(&naive::picture(naive::GLIDER), phase);
        let stream: Cells = (0..12).flat_map(|place| naive::moved(&glider, 9 * place, 9 * place)).collect();
        let under = pattern(&stream, "B3/S23");
        for along in [50, 53, 56] {
            let snap = snapped(&under, &eater, along, along).unwrap();
            assert_eq!(preview_of_snap(&under, snap).effect, Effect::Restores, "{phase}, {along}");
        }
    }
}

#[test]
fn a_preview_shows_a_new_ship_on_a_lane_that_is_in_use() {
    let glider = naive::picture(naive::GLIDER);
    let preview = preview_of(&pattern(&glider, "B3/S23"), &clip(&naive::moved(&glider, 30, 30)));
    assert_eq!((preview.effect, headings(&preview)), (Effect::None, vec!["south-east"]));
}

#[test]
fn a_preview_tells_a_hit_from_a_near_miss_and_a_miss() {
    let under = pattern(&naive::picture(naive::GLIDER), "B3/S23");
    let snark = snapped(&under, &clip(&bundled("snark")), 40, 40).unwrap().clip;
    let hit = preview_of(&under, &snark);
    assert_eq!((hit.effect, headings(&hit)), (Effect::Restores, vec!["south-west"]));
    let one_off = snark.moved(&Point::new(1, 0));
    let near_miss = preview_of(&under, &one_off);
    assert_eq!(near_miss.effect, Effect::Destroys);
    assert!(naive::cells(&near_miss.destroyed).is_subset(&live(&one_off.pattern)));
    let miss = preview_of(&under, &snark.moved(&Point::new(90, 0)));
    assert_eq!((miss.effect, headings(&miss)), (Effect::None, vec![]));
}

#[test]
fn a_preview_shows_the_ash_of_the_piece_and_not_its_own_still_lifes() {
    let becomes_a_beehive = naive::picture("OOOO");
    let piece = clip(&(&becomes_a_beehive | &naive::moved(&bundled("block"), 20, 0)));
    let preview = preview_of(&pattern(&Cells::new(), "B3/S23"), &piece);
    assert_eq!(naive::cells(&preview.left), life_after(&becomes_a_beehive, 9));
}

#[test]
fn a_preview_is_the_same_far_out_and_gives_up_on_too_much() {
    let far = Point::new(BigUint::from(1u8) << 300, -5);
    let near = pattern(&(&bundled("block") | &naive::moved(&bundled("block"), 1 << 40, 0)), "B3/S23");
    let under = Pattern { plane: near.plane.moved(&far), ..near.clone() };
    let glider = clip(&naive::moved(&naive::picture(naive::GLIDER), -12, -12));
    let preview = preview_of(&under, &glider.moved(&far));
    assert_eq!(naive::cells(&preview.destroyed.moved(&(&Point::default() - &far))), bundled("block"));

    let explosive = preview_of(&pattern(&Cells::new(), "B12/S012345678"), &clip(&bundled("r-pentomino")));
    assert!(explosive.generations < 1024);
}

#[test]
fn conduits_are_fitted_at_generation_0_and_their_previews_are_true() {
    let syringe = bundled("syringe");
    let (with_one, fx77) = with_conduit(&syringe, "Fx77");
    let preview = preview_of(&pattern(&syringe, "B3/S23"), &fx77);
    assert_eq!(preview.effect, Effect::Restores);
    assert_eq!(preview.herschel_at, Some(outlet_of(&pattern(&syringe, "B3/S23")).unwrap().wait + 77));

    let (with_two, _) = with_conduit(&with_one, "F117");
    let (whole, nw31) = with_conduit(&with_two, "NW31");
    let preview = preview_of(&pattern(&with_two, "LifeHistory"), &nw31);
    assert_eq!((preview.effect, preview.is_proved, preview.herschel_at), (Effect::Restores, true, None));
    assert_eq!(preview.departures.len(), 3);
    assert!(outlet_of(&pattern(&whole, "B3/S23")).is_none());
    let still_lifes = &whole - &life_after(&naive::moved(&naive::picture(naive::GLIDER), 3, 0), 0);
    assert!(still_lifes.is_subset(&life_after(&whole, 1000)));
}

#[test]
fn a_conduit_on_top_of_the_syringe_is_said_to_destroy_it() {
    let syringe = bundled("syringe");
    let (_, fx77) = with_conduit(&syringe, "Fx77");
    let &(x, y) = live(&fx77.pattern).first().unwrap();
    let preview = preview_of(&pattern(&syringe, "B3/S23"), &fx77.moved(&Point::new(27 - x, 20 - y)));
    assert_eq!(preview.effect, Effect::Destroys);
    assert!(naive::cells(&preview.destroyed).contains(&(21, 23)));
    assert!(naive::cells(&preview.left).is_disjoint(&(&syringe - &naive::cells(&preview.destroyed))));
}

#[test]
fn a_glider_that_destroys_what_a_synthesis_makes_is_said_to() {
    let pair = two_gliders_that_make_a_block();
    let &(x, y) = life_after(&pair, 100).first().unwrap();
    let glider = turned(&naive::picture(naive::GLIDER), Orientation::FLIP_Y);
    let mut shots = (-6..6).map(|lane| naive::moved(&glider, x - 40 + lane, y + 40));
    let shot = shots.find(|shot| life_after(&(&pair | shot), 400).is_empty()).unwrap();
    let preview = preview_of(&pattern(&pair, "B3/S23"), &clip(&shot));
    assert_eq!((preview.effect, titles(&preview.remains.removed)), (Effect::Destroys, vec!["block".into()]));
}

#[test]
fn a_part_that_stops_a_loop_is_said_to() {
    let empty = pattern(&Cells::new(), "B3/S23");
    let snark_loop = Machine::Loop.build(720, &empty, None, &Control::new()).unwrap().pattern;
    let eater = clip(&bundled("eater"));
    let part = Part::of(&eater, &snark_loop.rule, &Control::new()).unwrap().unwrap();
    let lanes = Lanes::within(&snark_loop, &Lanes::area_round(&Point::default()), &Control::new()).unwrap();
    let middles = lanes.paths_for(&part).map(|path| Rect::spanning(&path.from, &path.to).centre());
    let snaps = middles.filter_map(|middle| lanes.snap(&part, &eater.centred_on(&middle).region.rect, REACH));
    let previews: Vec<Preview> = snaps.map(|snap| preview_of_snap(&snark_loop, snap)).collect();
    assert!(previews.iter().all(|preview| preview.effect == Effect::Destroys));
    assert!(
        previews
            .iter()
            .any(|preview| preview.remains.removed.is_empty() && preview.stopped_period == Some(720))
    );
}

#[test]
fn a_part_that_is_fed_too_often_is_given_its_repeat_time() {
    let gun = bundled("gosper-glider-gun");
    let under = pattern(&gun, "B3/S23");
    let &(x, y) = life_after(&gun, 300).iter().max_by_key(|(x, y)| x + y).unwrap();
    for (stem, expected) in [
        ("snark", Crowding::TooOften { interval: 30, repeat_time: 43 }),
        ("bouncer", Crowding::OutOfStep { interval: 30, period: 8 }),
    ] {
        let preview = preview_of_snap(&under, snapped(&under, &clip(&bundled(stem)), x, y).unwrap());
        assert_eq!((preview.effect, preview.crowding), (Effect::Destroys, Some(expected)));
    }
}

#[test]
fn a_whole_part_is_found_from_any_of_its_cells() {
    let mut random = Rng::with_seed(5);
    let glider = naive::picture(naive::GLIDER);
    for (stem, rule_text) in
        [("snark", "B3/S23"), ("bouncer", "LifeHistory"), ("splitter", "B3/S23"), ("snark", "B38/S23")]
    {
        let under = pattern(&glider, "B3/S23");
        let ghost = clip(&turned(&bundled(stem), any_orientation(&mut random)));
        let body = live(&snapped(&under, &ghost, 50, 50).unwrap().clip.pattern);
        let bystander = naive::moved(&bundled("block"), 90, 10);
        let all = pattern(&(&(&glider | &body) | &bystander), rule_text);
        let &(x, y) = random.choice(&body).unwrap();
        let part = PlacedPart::at(&all, &Point::new(x, y), &Control::new()).unwrap().expect(stem);
        assert_eq!(
            as_set(part.body.moved(Cell::of_point(&part.corner).unwrap())),
            body,
            "{stem} under {rule_text}"
        );
        assert!(PlacedPart::at(&all, &Point::new(90, 10), &Control::new()).unwrap().is_none());
    }
}

#[test]
fn a_route_to_a_part_that_oscillates_arrives_in_step_with_it() {
    let ghost = clip(&bundled("bouncer"));
    let glider = naive::picture(naive::GLIDER);
    let bouncer = live(&snapped(&pattern(&glider, "B3/S23"), &ghost, 60, 60).unwrap().clip.pattern);
    for generations in [0, 3, 6] {
        let bouncer = naive::moved(&life_after(&bouncer, generations), 200, -100);
        let cells = &glider | &bouncer;
        let &(x, y) = bouncer.last().unwrap();
        let ends = [Point::new(10, 10), Point::new(x, y)];
        let request = RouteRequest {
            pattern: pattern(&cells, "B3/S23"),
            ends,
            reach: REACH,
            delay: None,
            stamps_folder: None,
        };
        let reflectors = live(&request.plan(&Control::new()).unwrap().clip.unwrap().pattern);
        let mut open = Open::new(&pattern(&(&cells | &reflectors), "B3/S23"));
        open.apply(Command::Advance(8000u16.into()));
        let end = live(open.editor.pattern());
        assert!(bouncer.is_subset(&end) && reflectors.is_subset(&end), "{generations}");
    }
}

#[test]
fn harm_that_a_splitters_glider_does_is_not_laid_to_its_herschel() {
    let glider = naive::picture(naive::GLIDER);
    let splitter = snapped(&pattern(&glider, "B3/S23"), &clip(&bundled("splitter")), 60, 60).unwrap().clip;
    let body = live(&splitter.pattern);
    let outputs = &life_after(&(&glider | &body), 580) - &body;
    let &(x, y) = outputs.last().unwrap();
    let under = &glider | &naive::moved(&bundled("block"), x, y);
    let preview = preview_of(&pattern(&under, "B3/S23"), &splitter);
    assert_eq!(preview.herschel_at, None);
    assert_ne!(preview.effect, Effect::Restores);
}
