//! Pieces of pattern: what is copied, moved or pasted.

use super::region::Region;
use crate::error::Result;
use crate::geom::{Orientation, Point, Rect};
use crate::pattern::Pattern;
use crate::tree::{Builder, Mix, Plane};

/// How pasted cells combine with those under them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PasteMode {
    #[default]
    Or,
    Copy,
    Xor,
    And,
}

impl PasteMode {
    pub const ALL: [Self; 4] = [Self::Or, Self::Copy, Self::Xor, Self::And];

    pub fn name(self) -> &'static str {
        match self {
            Self::Or => "Or",
            Self::Copy => "Copy",
            Self::Xor => "Xor",
            Self::And => "And",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|mode| mode.name().eq_ignore_ascii_case(name))
    }

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }
}

/// A region's cells, dead ones included.
#[derive(Clone)]
pub struct Clip {
    /// The clip's cells, none of which is outside the region.
    pub pattern: Pattern,
    pub region: Region,
}

/// Two clips are equal if they are the same tree in the same place. Clips with equal cells can still be unequal, if
/// their trees are cut up differently.
impl PartialEq for Clip {
    fn eq(&self, other: &Self) -> bool {
        self.pattern.is_same(&other.pattern) && self.region.is_same(&other.region)
    }
}

impl std::fmt::Debug for Clip {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Clip").field(&self.region.rect).finish()
    }
}

impl Clip {
    /// Returns a clip of a whole pattern, or `None` if the pattern is empty.
    pub fn whole(pattern: Pattern) -> Option<Self> {
        Some(Self { region: pattern.plane.bounds()?.into(), pattern })
    }

    /// Returns a clip of a whole pattern, with the blank margins of the `frame` that its file's header gives. It
    /// returns `None` if there are no cells and no frame.
    pub fn framed(pattern: Pattern, frame: Option<Rect>) -> Option<Self> {
        let rect =
            frame.into_iter().chain(pattern.plane.bounds()).reduce(|frame, bounds| frame.union(&bounds))?;
        Some(Self { region: rect.into(), pattern })
    }

    pub fn cut_from(builder: &mut Builder, pattern: &Pattern, region: &Region) -> Result<Self> {
        let plane = region.inside(builder, &pattern.plane)?;
        Ok(Self { pattern: Pattern { plane, ..pattern.clone() }, region: region.clone() })
    }

    fn with(&self, plane: Plane, region: Region) -> Self {
        Self { pattern: Pattern { plane, ..self.pattern.clone() }, region }
    }

    /// Returns this clip as a piece of `pattern`, with its cells in the states of that pattern's rule.
    pub fn under_rule_of(&self, builder: &mut Builder, pattern: &Pattern) -> Result<Self> {
        let plane = self.pattern.cells_under(builder, &pattern.rule)?;
        Ok(Self { pattern: Pattern { plane, ..pattern.clone() }, region: self.region.clone() })
    }

    pub fn moved(&self, by: &Point) -> Self {
        self.with(self.pattern.plane.moved(by), self.region.moved(by))
    }

    /// Returns this clip moved so that its top-left cell is at (0, 0).
    pub fn at_origin(&self) -> Self {
        self.moved(&(&Point::default() - &self.region.rect.first()))
    }

    /// Returns a copy of this clip in the builder's store.
    pub fn copied_to(&self, builder: &mut Builder) -> Result<Self> {
        let shape = self.region.shape.as_ref().map(|shape| shape.copied_to(builder)).transpose()?;
        Ok(self
            .with(self.pattern.plane.copied_to(builder)?, Region { shape, rect: self.region.rect.clone() }))
    }

    pub fn centred_on(&self, cell: &Point) -> Self {
        self.moved(&(cell - &self.region.rect.centre()))
    }

    /// Returns this clip turned or flipped about its middle, so that four turns bring it back to where it was.
    pub fn transformed(&self, builder: &mut Builder, orientation: Orientation) -> Result<Self> {
        let plane = self.pattern.plane.transformed(builder, orientation)?;
        let image = self.with(plane, self.region.transformed(builder, orientation)?);
        let slack = &self.region.rect.size() - &image.region.rect.size();
        let corner = &self.region.rect.first() + &Point::new(slack.x / 2, slack.y / 2);
        Ok(image.moved(&(&corner - &image.region.rect.first())))
    }

    /// Returns a clip of the cells of `pattern`, whose region is this clip's, grown to hold them.
    pub fn grown_to(&self, builder: &mut Builder, pattern: &Pattern) -> Result<Self> {
        Ok(Self { region: self.region.including(builder, &pattern.plane)?, pattern: pattern.clone() })
    }

    pub fn pasted_on(&self, builder: &mut Builder, plane: &Plane, mode: PasteMode) -> Result<Plane> {
        let own = &self.pattern.plane;
        match mode {
            PasteMode::Or => plane.mixed(builder, Mix::Or, own),
            PasteMode::Xor => plane.mixed(builder, Mix::Xor, own),
            PasteMode::Copy => self.region.outside(builder, plane)?.mixed(builder, Mix::Or, own),
            PasteMode::And => {
                let both = plane.mixed(builder, Mix::And, own)?;
                self.region.outside(builder, plane)?.mixed(builder, Mix::Or, &both)
            }
        }
    }

    /// Returns copies of this clip side by side, from the corner of `area` until that is covered. Each round doubles
    /// them.
    pub fn tiled(&self, builder: &mut Builder, area: &Rect) -> Result<Plane> {
        let mut tiles = self.pattern.plane.moved(&(&area.first() - &self.region.rect.first()));
        let mut covered = self.region.rect.size();
        let wanted = area.size();
        while covered.x < wanted.x {
            tiles = tiles.mixed(builder, Mix::Or, &tiles.moved(&Point::new(covered.x.clone(), 0)))?;
            covered.x *= 2;
        }
        while covered.y < wanted.y {
            tiles = tiles.mixed(builder, Mix::Or, &tiles.moved(&Point::new(0, covered.y.clone())))?;
            covered.y *= 2;
        }
        Ok(tiles)
    }
}
