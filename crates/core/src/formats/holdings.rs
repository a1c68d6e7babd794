//! What a file holds besides its live cells, so that saving over it drops nothing unasked.

use std::ops::RangeInclusive;

use num_bigint::{BigInt, BigUint};

use crate::geom::Rect;
use crate::pattern::Pattern;
use crate::rule::{ENVELOPE, Rule, WALL};

/// How messages name a rule table that would be dropped.
pub const RULE_TABLE: &str = "its rule table";
/// How messages name cell states that would be dropped.
pub const EXTRA_STATES: &str = "its extra cell states";
/// How messages name cells that would be dropped because they are outside the grid.
pub const CELLS_OUTSIDE: &str = "its cells outside the grid";

/// The kinds of mark whose loss is reported: any mark, any but the envelope, and walls. Running a History pattern never
/// removes the last mark of one of these kinds.
const KINDS_OF_MARK: [RangeInclusive<u8>; 3] = [ENVELOPE..=u8::MAX, ENVELOPE + 1..=u8::MAX, WALL..=WALL];

#[derive(Clone)]
pub struct Holdings {
    pub generation: BigUint,
    rule: Rule,
    states: Vec<u8>,
    bounds: Option<Rect>,
    /// The parts of the file that were left out when it was read.
    unread: Vec<&'static str>,
}

impl Holdings {
    /// Returns the holdings of a file that was read as this pattern, or has just been written from it.
    pub fn of(pattern: &Pattern, unread: Vec<&'static str>) -> Self {
        Self {
            generation: pattern.generation.clone(),
            rule: pattern.rule.clone(),
            states: pattern.plane.states_used(),
            bounds: pattern.plane.bounds(),
            unread,
        }
    }

    /// The parts that would be gone if this pattern took the file's place.
    pub fn dropped_by(&self, new: &Pattern) -> Vec<&'static str> {
        let mut dropped = self.unread.clone();
        if self.rule.is_carried() && self.rule.unbounded() != new.rule.unbounded() {
            dropped.push(RULE_TABLE);
        }
        let is_converted = |state: &u8| self.rule.convert(*state, &new.rule) != *state;
        if self.states.iter().any(is_converted) || self.has_marks_missing_from(new) {
            dropped.push(EXTRA_STATES);
        }
        if let (Some(grid), Some(bounds)) = (new.rule.grid(), &self.bounds)
            && grid.margin(bounds) < BigInt::ZERO
        {
            dropped.push(CELLS_OUTSIDE);
        }
        dropped.sort_unstable();
        dropped.dedup();
        dropped
    }

    /// Whether the file has a kind of mark that the new pattern lacks. That can happen with no change of rule, as after
    /// a switch to two states and back.
    fn has_marks_missing_from(&self, new: &Pattern) -> bool {
        if !self.rule.has_marks() {
            return false;
        }
        let new_states = new.plane.states_used();
        let has = |states: &[u8], kind: &RangeInclusive<u8>| states.iter().any(|state| kind.contains(state));
        KINDS_OF_MARK.iter().any(|kind| has(&self.states, kind) && !has(&new_states, kind))
    }
}
