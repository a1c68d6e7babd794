//! A cell and the eight round it, as the laws that work a cell at a time see them.

use super::table::bit;

/// The states of a cell and its eight neighbours, in reading order.
pub type Neighbourhood = [u8; 9];
/// The cell's own place in a [`Neighbourhood`].
pub const CENTRE: usize = 4;

/// The [`bit`] that stands for a place in a [`Neighbourhood`].
pub fn bit_of(place: usize) -> usize {
    bit::NW >> place
}
