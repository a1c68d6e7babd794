//! A pattern at one moment.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use crate::control::Control;
use crate::error::Result;
use crate::geom::{Point, Rect, check_limit};
use crate::rule::{Law, Rule};
use crate::tree::{Builder, Layout, Plane, Store};

/// On a strip that is infinite one way, fitting an empty pattern shows this many cells of it.
const EMPTY_EXTENT: u8 = 16;
/// A bounded grid is fitted whole if it is at most this many times as long as the pattern, plus the margin.
const LARGEST_GRID_RATIO: u8 = 4;
const GRID_MARGIN: u16 = 256;

/// How the cells must be held for a law's kernel.
pub fn layout_of(law: &Law) -> Layout {
    if matches!(law, Law::TwoState(_)) { Layout::Bits } else { Layout::Bytes }
}

/// The live cells of a pattern that has hidden walls.
pub fn shown_cells(plane: &Plane, builder: &mut Builder) -> Result<Plane> {
    plane.restated(builder, Layout::Bits, |state| state % 2)
}

/// These three only ever change together. The cells are in the rule's layout, and in states that it has.
#[derive(Clone)]
pub struct State {
    pub plane: Plane,
    pub generation: BigUint,
    pub rule: Rule,
}

impl State {
    pub fn empty(store: &Arc<Store>) -> Self {
        Self { plane: Plane::empty(store), generation: BigUint::ZERO, rule: Rule::default() }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.plane.is_same_tree(&other.plane)
            && self.generation == other.generation
            && self.rule == other.rule
    }

    /// What fitting the view should show: the live cells, and a bounded grid if they fill enough of it.
    pub fn extent(&self) -> Option<Rect> {
        let bounds = self.plane.bounds();
        let Some(grid) = self.rule.grid() else { return bounds };
        let bounds = bounds.unwrap_or_else(|| Rect::new(Point::default(), EMPTY_EXTENT, EMPTY_EXTENT));
        let whole = grid.rect_around(&bounds);
        let is_filled = *whole.longer_side() <= bounds.longer_side() * LARGEST_GRID_RATIO + GRID_MARGIN;
        Some(if is_filled { whole } else { bounds })
    }

    /// The same moment with other cells, less any that lie outside a bounded grid. The rule must have their states.
    pub fn with_plane(&self, builder: &mut Builder, mut plane: Plane) -> Result<Self> {
        if let Some(bounds) = plane.bounds() {
            check_limit(&bounds.reach(), "a cell's position")?;
            if let Some(grid) = self.rule.grid()
                && grid.margin(&bounds) < BigInt::ZERO
            {
                plane = plane.cropped(builder, &grid.rect_around(&bounds))?;
            }
        }
        Ok(Self { plane: plane.in_layout(builder, layout_of(self.rule.law()))?, ..self.clone() })
    }

    /// The cells in the states of another rule that are most like their own, wherever they lie.
    pub fn cells_under(&self, builder: &mut Builder, rule: &Rule) -> Result<Plane> {
        let layout = layout_of(rule.law());
        let new_state = |state: u8| self.rule.convert(state, rule);
        if (1..self.rule.states()).all(|state| usize::from(new_state(state as u8)) == state) {
            return self.plane.in_layout(builder, layout);
        }
        self.plane.restated(builder, layout, new_state)
    }

    /// The same cells under another rule, less any that lie outside its grid.
    pub fn with_rule(&self, builder: &mut Builder, rule: &Rule) -> Result<Self> {
        let plane = self.cells_under(builder, rule)?;
        Self { rule: rule.clone(), ..self.clone() }.with_plane(builder, plane)
    }

    /// In words, what becomes of the states in use that another rule does not keep. `None` if it keeps them all.
    pub fn states_lost_under(&self, rule: &Rule) -> Option<String> {
        const MOST_LISTED: usize = 6;
        let mut by_new_state = BTreeMap::<u8, Vec<String>>::new();
        for state in self.plane.states_used() {
            let new = self.rule.convert(state, rule);
            if new != state {
                by_new_state.entry(new).or_default().push(state.to_string());
            }
        }
        let clause = |(new, old): (u8, Vec<String>)| {
            let cells = match &old[..] {
                [one] => format!("state {one}"),
                [first, .., last] if old.len() > MOST_LISTED => {
                    format!("{} states from {first} to {last}", old.len())
                }
                _ => format!("states {}", old.join(", ")),
            };
            if new == 0 {
                format!("cells in {cells} are left out")
            } else {
                format!("cells in {cells} become state {new}")
            }
        };
        let clauses: Vec<String> = by_new_state.into_iter().map(clause).collect();
        (!clauses.is_empty()).then(|| clauses.join(", and "))
    }

    /// What users see of it: itself, unless it has hidden walls.
    pub fn shown(&self, control: &Control) -> Result<Self> {
        let Some(rule) = self.rule.base().filter(|_| self.rule.law().hides_walls()) else {
            return Ok(self.clone());
        };
        let plane = self.plane.store().build(control, |builder| shown_cells(&self.plane, builder))?;
        Ok(Self { plane, rule, generation: self.generation.clone() })
    }
}
