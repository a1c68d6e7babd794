//! A pattern at one moment.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use crate::error::Result;
use crate::geom::{Point, Rect, check_limit};
use crate::rule::Rule;
use crate::tree::{Builder, Plane, Store};

/// On a strip that is infinite one way, fitting an empty pattern shows this many cells of it.
const EMPTY_EXTENT: u8 = 16;
/// A bounded grid is fitted whole if it is at most this many times as long as the pattern, plus the margin.
const LARGEST_GRID_RATIO: u8 = 4;
const GRID_MARGIN: u16 = 256;

/// These three only ever change together.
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

    /// The same moment with other cells, less any that lie outside a bounded grid.
    pub fn with_plane(&self, builder: &mut Builder, mut plane: Plane) -> Result<Self> {
        if let Some(bounds) = plane.bounds() {
            check_limit(&bounds.reach(), "a cell's position")?;
            if let Some(grid) = self.rule.grid()
                && grid.margin(&bounds) < BigInt::ZERO
            {
                plane = plane.cropped(builder, &grid.rect_around(&bounds))?;
            }
        }
        Ok(Self { plane, ..self.clone() })
    }

    /// The same cells under another rule, less any that lie outside its grid.
    pub fn with_rule(&self, builder: &mut Builder, rule: &Rule) -> Result<Self> {
        Self { rule: rule.clone(), ..self.clone() }.with_plane(builder, self.plane.clone())
    }
}
