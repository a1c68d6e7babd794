//! A result of solving, as a change to a pattern.

use super::site::Site;
use crate::editor::{Clip, Region};
use crate::error::Result;
use crate::geom::Point;
use crate::objects::{CellList, plane_of};
use crate::pattern::Pattern;
use crate::tree::Builder;

/// Live cells that go, and others that come.
#[derive(Clone)]
pub struct Replacement {
    /// The place that both lists are counted from.
    pub origin: Point,
    pub removed: CellList,
    pub added: CellList,
}

impl Replacement {
    /// Returns the change that leaves these cells in place of a site's.
    pub fn of(site: &Site, cells: &CellList) -> Self {
        Self {
            origin: site.origin.clone(),
            removed: site.cells.without(cells),
            added: cells.without(&site.cells),
        }
    }

    /// Returns a clip that makes the change when it is pasted on a pattern in the mode Copy, or `None` if nothing
    /// changes. Its region has only the cells that change, so marks and walls stay.
    pub fn clip_for(&self, builder: &mut Builder, pattern: &Pattern) -> Result<Option<Clip>> {
        let changed = plane_of(builder, CellList::union([&self.removed, &self.added]), &self.origin)?;
        let Some(region) = Region::shaped(changed) else { return Ok(None) };
        let added = plane_of(builder, self.added.iter().copied(), &self.origin)?;
        Ok(Some(Clip { pattern: pattern.with_plane(builder, added)?, region }))
    }
}
