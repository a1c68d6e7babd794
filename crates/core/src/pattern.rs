//! A pattern at one moment.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use crate::control::Control;
use crate::error::Result;
use crate::geom::{Point, Rect, check_limit};
use crate::rule::{Law, Rule, WALL};
use crate::tree::{Builder, Layout, Plane, Store};

/// On a strip that is infinite one way, fitting an empty pattern shows this many cells of it.
const EMPTY_EXTENT: u8 = 16;
/// A bounded grid is fitted whole if it is at most this many times as long as the pattern, plus `GRID_MARGIN`.
const LARGEST_GRID_RATIO: u8 = 4;
/// The cells by which a bounded grid may exceed `LARGEST_GRID_RATIO` times the pattern's length, and
/// still be fitted whole.
const GRID_MARGIN: u16 = 256;

/// How the cells must be held for a law's kernel.
pub fn layout_of(law: &Law) -> Layout {
    if matches!(law, Law::TwoState(_)) { Layout::Bits } else { Layout::Bytes }
}

/// Returns a tree of bits that has the cells of `plane` which are alive under `rule`.
pub fn live_cells(builder: &mut Builder, plane: &Plane, rule: &Rule) -> Result<Plane> {
    plane.restated(builder, Layout::Bits, |state| rule.is_alive(state).into())
}

/// A plane, a generation and a rule, which only ever change together. The cells are in the rule's
/// layout, and in states that it has.
#[derive(Clone)]
pub struct Pattern {
    pub plane: Plane,
    pub generation: BigUint,
    pub rule: Rule,
}

impl Pattern {
    pub fn empty(store: &Arc<Store>) -> Self {
        Self { plane: Plane::empty(store), generation: BigUint::ZERO, rule: Rule::default() }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.plane.is_same_tree(&other.plane)
            && self.generation == other.generation
            && self.rule == other.rule
    }

    /// Whether any cell is alive. Under a History or Super rule this looks at the whole tree.
    pub fn has_live_cells(&self) -> bool {
        if !self.rule.has_marks() {
            return !self.plane.is_empty();
        }
        self.plane.states_used().into_iter().any(|state| self.rule.is_alive(state))
    }

    /// What fitting the view should show: the live cells, and a bounded grid if they fill enough of it.
    pub fn area_to_fit(&self) -> Option<Rect> {
        let bounds = self.plane.bounds();
        let Some(grid) = self.rule.grid() else { return bounds };
        let bounds = bounds.unwrap_or_else(|| Rect::new(Point::default(), EMPTY_EXTENT, EMPTY_EXTENT));
        let whole = grid.rect_around(&bounds);
        let is_filled = *whole.longer_side() <= bounds.longer_side() * LARGEST_GRID_RATIO + GRID_MARGIN;
        Some(if is_filled { whole } else { bounds })
    }

    /// Returns this pattern with other cells, less any that lie outside a bounded grid. The rule must
    /// have their states.
    pub fn with_plane(&self, builder: &mut Builder, mut plane: Plane) -> Result<Self> {
        if let Some(bounds) = plane.bounds() {
            check_limit(&bounds.furthest_coordinate(), "a cell's position")?;
            if let Some(grid) = self.rule.grid()
                && grid.margin(&bounds) < BigInt::ZERO
            {
                plane = plane.cropped(builder, &grid.rect_around(&bounds))?;
            }
        }
        Ok(Self { plane: plane.in_layout(builder, layout_of(self.rule.law()))?, ..self.clone() })
    }

    /// Returns the cells with each state converted to the most similar one of `rule`. Cells outside its grid are kept.
    pub fn cells_under(&self, builder: &mut Builder, rule: &Rule) -> Result<Plane> {
        let layout = layout_of(rule.law());
        let new_state = |state: u8| self.rule.convert(state, rule);
        if self.rule.all_states().skip(1).all(|state| new_state(state) == state) {
            return self.plane.in_layout(builder, layout);
        }
        self.plane.restated(builder, layout, new_state)
    }

    /// Returns this pattern under another rule, less any cells that lie outside that rule's grid.
    pub fn with_rule(&self, builder: &mut Builder, rule: &Rule) -> Result<Self> {
        let plane = self.cells_under(builder, rule)?;
        Self { rule: rule.clone(), ..self.clone() }.with_plane(builder, plane)
    }

    /// Says in words what becomes of the states in use that another rule does not keep. Returns `None`
    /// if it keeps them all.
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

    /// The cells that objects are made of: all of them, but for the dead ones of a History or Super pattern.
    pub fn live_plane(&self, control: &Control) -> Result<Plane> {
        if !self.rule.has_marks() {
            return Ok(self.plane.clone());
        }
        self.plane.store().build(control, |builder| live_cells(builder, &self.plane, &self.rule))
    }

    /// Returns only the walls of a History or Super pattern. Any other pattern has none.
    pub fn wall_plane(&self, control: &Control) -> Result<Plane> {
        let store = self.plane.store();
        if !self.rule.has_marks() {
            return Ok(Plane::empty(store));
        }
        let if_wall = |state| if state == WALL { WALL } else { 0 };
        store.build(control, |builder| self.plane.restated(builder, Layout::Bytes, if_wall))
    }

    /// Returns the live cells of a History or Super pattern under its two-state rule. Any other pattern
    /// is returned unchanged.
    pub fn without_marks(&self, control: &Control) -> Result<Self> {
        let rule = self.rule.without_marks();
        Ok(Self { plane: self.live_plane(control)?, rule, generation: self.generation.clone() })
    }

    /// The simplest pattern whose live cells go on just as this one's do. Marks have no effect on those unless
    /// there are walls, and two states are much quicker to run.
    pub fn simplified(&self, control: &Control) -> Result<Self> {
        let has_walls = self.rule.has_marks() && self.plane.states_used().contains(&WALL);
        if has_walls { Ok(self.clone()) } else { self.without_marks(control) }
    }
}
