//! The bank of streams that makes a live square bright.
//!
//! A track of Herschel conduits runs along the display's top, and its mirror image down the left side. Each conduit
//! gives off a glider, which a reflector turns to fly south-east across the display, into an eater.

use super::board::Board;
use super::links::{SIDE, SOUTH_EAST, STREET, glider};
use crate::circuits::routes::{Component, Glider, Placed, chain};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geom::{Bounds, Cell, Orientation};

/// The generations from one glider of a stream to the next.
pub const STREAM_PERIOD: i64 = 128;

pub const DISPLAY: Bounds = Bounds { first: Cell::new(STREET, STREET), last: Cell::new(SIDE - 1, SIDE - 1) };

/// The glider that feeds the top track.
const INPUT: Glider = glider(SOUTH_EAST, STREET + 126, STREET + 66, 0);
/// The cells from where a route ends, outside the display, to a track.
const APPROACH: i64 = 80;
/// F117 drifts to the left, so now and then the track steps to the right.
const STRETCH: [&str; 11] =
    ["f117", "f117", "f117", "f117", "r64", "l112", "f117", "f117", "f117", "r64", "l112"];
const CONDUITS: usize = 91;
/// The row in which the top track's gliders are turned.
const TURNING_ROW: i64 = STREET + 100;
/// No stream is within this many lanes of the diagonal, where two links are.
const CHANNEL: i64 = 40;
/// The eaters are this many cells from the square's edge.
const EATER_MARGIN: i64 = 16;

/// Measures the track, and returns it for the top and for the left.
pub fn tracks(control: &Control) -> Result<[Component; 2]> {
    let conduits = STRETCH.into_iter().cycle().take(CONDUITS);
    let stems: Vec<&str> = ["syringe"].into_iter().chain(conduits).chain(["nw31"]).collect();
    let top = Component::measure("track", &chain(&stems), control)?;
    let top = top.ok_or_else(|| Error::Invalid("the display's track does not work".into()))?;
    let left = top.turned(Orientation::TRANSPOSE);
    Ok([top, left])
}

/// Turns a track's glider to cross the display, if there is room. `along` is the direction of the track.
fn add_stream<'a>(
    board: &mut Board<'a>,
    output: Glider,
    along: Cell,
    reflectors: &[&'a Component],
) -> Result<bool> {
    let inward = SOUTH_EAST - along;
    let to_row = TURNING_ROW - output.lead.dot(inward);
    let turns =
        |part: &&&'a Component| part.input.heading == output.heading && part.outputs[0].heading == SOUTH_EAST;
    let is_off_diagonal = |part: &Placed| part.output(0).lead.dot(along - inward) >= CHANNEL;
    let parts = reflectors.iter().filter(turns).map(|part| part.taking(output.forward(to_row)));
    if output.heading != inward - along || to_row < 0 {
        return Ok(false);
    }
    let Some(reflector) = board.add_one_of(parts.filter(is_off_diagonal)) else { return Ok(false) };
    board.fly(output, to_row, STREAM_PERIOD);
    let stream = reflector.output(0);
    board.eat(stream, SIDE - EATER_MARGIN - stream.lead.dot(along), STREAM_PERIOD)?;
    Ok(true)
}

/// Returns the places outside the display where a stream must come for the top track, and for the left one.
pub fn inputs() -> [Glider; 2] {
    [INPUT, INPUT.turned(Orientation::TRANSPOSE)].map(|input| input.forward(-APPROACH))
}

/// Lays out the tracks and the streams, given a glider at each of the [`inputs`].
pub fn add_display<'a>(
    board: &mut Board<'a>,
    tracks: &'a [Component; 2],
    inputs: [Glider; 2],
    reflectors: &[&'a Component],
) -> Result<()> {
    for ((track, input), along) in tracks.iter().zip(inputs).zip([Cell::new(1, 0), Cell::new(0, 1)]) {
        let track = board.place(std::slice::from_ref(track), input.forward(APPROACH))?;
        for output in track.outputs() {
            if !add_stream(board, output, along, reflectors)? {
                board.eat(output, 0, STREAM_PERIOD)?;
            }
        }
    }
    Ok(())
}
