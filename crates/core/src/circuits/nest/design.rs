//! The circuit: where its parts are, and when its gliders reach them. The routes between them are searched for.
//!
//! Generation 0 is the one at which a square is shown, and all times are counted from it.

use lightcone_patterns::Bundled;

use super::board::{Board, Wire};
use super::display::{self, DISPLAY, STREAM_PERIOD};
use super::links::*;
use crate::circuits::routes::{
    Component, Effort, Glider, Goal, Kit, LIFE, Placed, Runner, bundled_cells, bundled_component, chain,
};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geom::{Cell, Orientation};
use crate::objects::CellList;

/// The generation at which the first neighbour's glider meets the first probe.
const COUNTING: i64 = 41_000;
/// Where they meet.
const COUNTER: Cell = Cell::new(800, 170);
/// The cells between the lanes of the counter's inputs.
const INPUT_SPACING: i64 = 28;
/// How far along the inputs' lanes each probe crosses them. An eater and a reflector fit before the last.
const PROBE_OFFSETS: [i64; 4] = [0, 28, 56, 100];
/// The routes to the counter end this many cells before the first crossing.
const RUN_IN: i64 = 12;

/// So many cells before those ends are kept free, or the first routes would wall in the last.
const COUNTER_APPROACH: i64 = 140;

/// The input of the splitter that sends out the probes, and sends one glider round again.
const CLOCK: Glider = glider(SOUTH_WEST, 1250, 230, COUNTING - 4000);
/// That glider takes up most of the period by going to these places, at the far ends of the streets.
const CLOCK_DETOUR: [Glider; 3] =
    [glider(SOUTH_EAST, 3900, 500, 0), glider(SOUTH_WEST, 1500, 500, 0), glider(SOUTH_EAST, 3900, 200, 0)];
/// The inputs of the three splitters that a live square's glider passes through in turn. They send it along the long
/// links, along the short links, and to the square's own counter and shutter.
const FIRST_SPLITTER: Glider = glider(NORTH_EAST, 300, 800, COUNTING - 35_500);
const SECOND_SPLITTER: Glider = glider(SOUTH_EAST, 150, 520, COUNTING - 21_500);
const THIRD_SPLITTER: Glider = glider(SOUTH_EAST, 150, 980, COUNTING - 5000);

/// The input of the gun's splitter.
const GUN: Glider = glider(NORTH_EAST, 480, 1050, 0);
/// The cells from the gun to the shutter, and from there to the splitter that feeds both tracks.
const TO_SHUTTER: i64 = 70;
const TO_FEEDER: i64 = 50;
/// The gliders that work the shutter, if one of the stream's is at (0, 0) at generation 0, flying south-west. The first
/// two make an eater in the stream. The first is only one lane from it, and so comes through the gun's own splitter.
const CLOSERS: [Glider; 2] = [glider(SOUTH_WEST, 1, 0, 84), glider(NORTH_WEST, 1, 0, 77)];
/// This one destroys that eater.
const OPENER: Glider = glider(SOUTH_EAST, -1, 0, 48);
/// The periods of the stream after which the shutter is closed, and opened.
const CLOSING: i64 = (COUNTING + 1000) / STREAM_PERIOD;
const OPENING: i64 = (COUNTING + 5500) / STREAM_PERIOD;

/// Returns the names of the circuit's main parts, each with a place for its label.
pub fn landmarks() -> [(&'static str, Cell); 8] {
    let below = |glider: Glider| glider.lead + Cell::new(0, 50);
    [
        ("Counter", COUNTER + Cell::new(-40, 160)),
        ("Clock", CLOCK.lead - Cell::new(0, 40)),
        ("First splitter", below(FIRST_SPLITTER)),
        ("Second splitter", below(SECOND_SPLITTER)),
        ("Third splitter", below(THIRD_SPLITTER)),
        ("Gun", GUN.lead + Cell::new(20, -40)),
        ("Shutter", GUN.lead + SOUTH_WEST * TO_SHUTTER),
        ("Display", DISPLAY.first + SOUTH_EAST * 380),
    ]
}

/// Two gliders that destroy each other leave nothing after this many generations.
const COLLISION_TIME: i64 = 80;

/// Returns a part with some outputs in each orientation: a syringe, conduits and NW31.
fn splitter(outputs: usize, control: &Control) -> Result<Vec<Component>> {
    let stems = [vec!["syringe"], vec!["fx77"; outputs - 2], vec!["nw31"]].concat();
    let part = Component::measure("splitter", &chain(&stems), control)?;
    Ok(part.iter().flat_map(Component::orientations).collect())
}

/// Puts down a splitter, and keeps its lanes free.
fn add_splitter<'a, const N: usize>(
    board: &mut Board<'a>,
    part: &'a [Component],
    input: Glider,
) -> Result<[Glider; N]> {
    let part = board.place(part, input)?;
    board.reserve_to(input);
    let outputs = std::array::from_fn(|index| part.output(index));
    for output in outputs {
        board.reserve_from(output);
    }
    Ok(outputs)
}

/// Whether two gliders whose lanes cross leave nothing.
fn annihilate(one: Glider, other: Glider) -> bool {
    let start = one.time_level_with(other.lead) - COLLISION_TIME;
    LIFE.advance(&CellList::union([one.cells_at(start), other.cells_at(start)]), 2 * COLLISION_TIME as usize)
        .is_empty()
}

/// Nine inputs cross four probes, and each destroys the first probe that it meets.
struct Counter {
    /// Eight are for the neighbours. The last is the square's own, and stops short of the fourth probe.
    inputs: [Glider; 9],
    probes: [Glider; 4],
    /// The fourth probe, if it has got past every input and the third.
    result: Glider,
}

impl Counter {
    fn add<'a>(board: &mut Board<'a>, reflectors: &[&'a Component]) -> Result<Self> {
        let in_place =
            |glider: Glider| glider.turned(Orientation::CLOCKWISE).moved(COUNTER).delayed(COUNTING);
        let probe = in_place(glider(SOUTH_EAST, 0, 0, 0)).forward(-RUN_IN);
        let input = in_place(glider(NORTH_EAST, 1, 0, -4)).forward(-RUN_IN);
        // A glider meets each of the others in the same way if it is moved along their lane as they are.
        let along = |glider: Glider, other: Glider, cells: i64| {
            let ahead = other.forward(cells);
            glider.moved(ahead.lead - other.lead).delayed(ahead.time - other.time)
        };
        let inputs: [Glider; 9] =
            std::array::from_fn(|index| along(input, probe, index as i64 * INPUT_SPACING));
        let probes = PROBE_OFFSETS.map(|offset| along(probe, input, offset));
        for glider in inputs.into_iter().chain(probes) {
            board.reserve_cells_to(glider, COUNTER_APPROACH);
        }

        let past_inputs = RUN_IN + 9 * INPUT_SPACING;
        let [first, second, third, fourth] = probes;
        let turning = third.forward(past_inputs + INPUT_SPACING);
        let facing = reflectors.iter().filter(|part| part.input.heading == third.heading);
        let stops_fourth =
            |part: &Placed| part.output(0).heading == input.heading && annihilate(part.output(0), fourth);
        let reflector = board.add_one_of(facing.map(|part| part.taking(turning)).filter(stops_fourth));
        let turned =
            reflector.ok_or_else(|| Error::Invalid("no reflector stops the fourth probe".into()))?.output(0);
        let crossing = fourth.beside(turned.lead);
        let result = crossing.forward(2 * INPUT_SPACING);
        for (glider, end) in [(third, turning), (turned, turned.beside(fourth.lead)), (fourth, crossing)] {
            board.fly(glider, glider.distance_to(end.lead), PERIOD);
        }
        for probe in [first, second] {
            board.eat(probe, past_inputs - INPUT_SPACING / 2, PERIOD)?;
        }
        for (index, input) in inputs.into_iter().enumerate() {
            let last_probe = PROBE_OFFSETS[if index == 8 { 2 } else { 3 }];
            board.eat(input, RUN_IN + last_probe + INPUT_SPACING / 2, PERIOD)?;
        }
        Ok(Self { inputs, probes, result })
    }
}

/// A gun, and the place in its stream where an eater is made and destroyed.
struct Shutter {
    /// The output of the gun's splitter that goes back to its input.
    returning: Glider,
    closers: [Glider; 2],
    opener: Glider,
    /// The streams for the display's two tracks.
    streams: [Glider; 2],
}

impl Shutter {
    fn add<'a>(board: &mut Board<'a>, splitter: &'a [Component]) -> Result<Self> {
        let [one, other] = add_splitter(board, splitter, GUN)?;
        let [stream, returning] = if one.heading == SOUTH_WEST { [one, other] } else { [other, one] };
        let site = stream.forward(TO_SHUTTER);
        let at_site = |glider: Glider, periods: i64| {
            glider.moved(site.lead).delayed(site.time + periods * STREAM_PERIOD)
        };
        let feeder = site.forward(TO_FEEDER);
        let streams = add_splitter(board, splitter, feeder)?;
        board.fly(stream, TO_SHUTTER + TO_FEEDER, STREAM_PERIOD);

        // Each route ends where it is clear of the stream, and the first closer's behind the gun's splitter.
        let behind_gun = TO_SHUTTER + 4 * RUN_IN;
        let mut approach = |glider: Glider, periods: i64, cells: i64| {
            let start = at_site(glider, periods).forward(-cells);
            board.fly(start, cells, PERIOD);
            board.reserve_to(start);
            start
        };
        let closers = [approach(CLOSERS[0], CLOSING, behind_gun), approach(CLOSERS[1], CLOSING, 2 * RUN_IN)];
        Ok(Self { returning, closers, opener: approach(OPENER, OPENING, 2 * RUN_IN), streams })
    }

    /// Closes the gun's loop, and returns how many gliders go round it.
    fn close_loop(&self, board: &mut Board) -> Result<i64> {
        /// A loop for fewer gliders is too short for its parts.
        const GLIDERS: std::ops::Range<i64> = 5..12;
        const EFFORT: Effort = Effort { most_turns: 2000, turns_to_improve: 1000 };
        for gliders in GLIDERS {
            let to = GUN.delayed(gliders * STREAM_PERIOD);
            if board
                .try_route(Goal { from: self.returning, to, is_timed: true, period: STREAM_PERIOD }, EFFORT)?
                .is_some()
            {
                return Ok(gliders);
            }
        }
        Err(Error::Invalid("the cell has no room for its gun".into()))
    }
}

/// The circuit's parts, and the gliders that bring it to life.
struct Circuit {
    /// The parts at rest, at a multiple of the period.
    cells: CellList,
    /// The gliders that every square needs: the gun's, the clock's, and the two that close the shutter.
    common: Vec<Glider>,
    /// The counter's result.
    alive: Glider,
}

fn lay_out(control: &Control) -> Result<Circuit> {
    let oscillators =
        ["bouncer", "bumper"].map(|stem| (Bundled::named(stem).name().to_owned(), bundled_cells(stem)));
    let kit = Kit::bundled().with(oscillators, control)?;
    let mut reflectors = kit.reflectors_for(&[STREAM_PERIOD], control)?;
    reflectors.sort_by_key(|reflector| reflector.population());
    let two_way: Vec<Component> = bundled_component("splitter").orientations().collect();
    let [three_way, five_way, seven_way] =
        [splitter(3, control)?, splitter(5, control)?, splitter(7, control)?];
    let tracks = display::tracks(control)?;

    let board = &mut Board::new(&reflectors, control);
    let counter = Counter::add(board, &reflectors)?;
    let [to_shutter, onward] = add_splitter(board, &two_way, counter.result)?;
    let [long @ .., after_first] = add_splitter::<3>(board, &three_way, FIRST_SPLITTER)?;
    let [short @ .., after_second] = add_splitter::<7>(board, &seven_way, SECOND_SPLITTER)?;
    let [own, closers @ ..] = add_splitter::<3>(board, &three_way, THIRD_SPLITTER)?;
    let [probes @ .., round_again] = add_splitter::<5>(board, &five_way, CLOCK)?;
    let shutter = Shutter::add(board, &two_way)?;
    board.fence(SQUARE);
    board.fence(DISPLAY);
    let links: Vec<Link> = LONG_LINKS.into_iter().chain(SHORT_LINKS).collect();
    for link in &links {
        board.reserve_to(link.start);
        board.reserve_from(link.end());
        // Its time is not known yet, so this only keeps parts off the lane. The tests show that no glider meets it.
        board.fly_across(link.start, link.length);
    }
    for (_, eater) in all_exits() {
        board.keep_room_for(&eater);
    }
    for input in display::inputs() {
        board.reserve_to(input);
    }

    for place in CLOCK_DETOUR {
        board.reserve_to(place);
        board.reserve_from(place);
    }

    let gun_gliders = shutter.close_loop(board)?;
    let mut feeds = display::inputs();
    for (stream, feed) in shutter.streams.into_iter().zip(&mut feeds) {
        *feed = board.route(stream, *feed, STREAM_PERIOD)?;
    }
    display::add_display(board, &tracks, feeds, &reflectors)?;
    let links = [&long[..], &short].concat().into_iter().zip(links).zip(counter.inputs);
    let local = probes.into_iter().zip(counter.probes).chain(closers.into_iter().zip(shutter.closers));
    let local = local.chain([(to_shutter, shutter.opener), (own, counter.inputs[8])]);
    // The wires that are most easily walled in come first.
    let mut wires = vec![Wire::direct(after_first, SECOND_SPLITTER)];
    wires.extend(local.map(|(from, to)| Wire::direct(from, to)));
    wires.extend(links.rev().map(|((from, link), to)| Wire { from, via: vec![link], to }));
    wires.push(Wire::direct(onward, FIRST_SPLITTER.delayed(PERIOD)));
    wires.push(Wire::direct(after_second, THIRD_SPLITTER));
    let via = CLOCK_DETOUR.map(|start| Link { start, length: 0 }).into();
    wires.push(Wire { from: round_again, via, to: CLOCK.delayed(PERIOD) });
    board.lay(wires)?;

    let gun = (0..gun_gliders).map(|count| GUN.delayed(count * STREAM_PERIOD));
    Ok(Circuit {
        cells: board.cells_at(0),
        common: gun.chain([CLOCK]).chain(shutter.closers).collect(),
        alive: counter.result,
    })
}

/// Builds the square from its parts, and returns its cells when it is dead and when it is alive.
pub fn build_cell(control: &Control) -> Result<[CellList; 2]> {
    let circuit = lay_out(control)?;
    // Each is run for one period, in which its gliders are put in as they fall due.
    let after_a_period = |mut gliders: Vec<Glider>| {
        let mut runner = Runner::new(&circuit.cells, control)?;
        gliders.sort_by_key(|glider| glider.time);
        for glider in gliders {
            runner.go_to(glider.time)?;
            runner.paint(&glider.cells_at(glider.time), 1)?;
        }
        runner.go_to(PERIOD)?;
        runner.cells()
    };
    Ok([
        after_a_period(circuit.common.clone())?,
        after_a_period([&circuit.common[..], &[circuit.alive]].concat())?,
    ])
}
