//! A part of the plane: a rectangle, or some of the cells in one.

use crate::error::Result;
use crate::geom::{Orientation, Point, Rect};
use crate::tree::{Builder, Layout, Mix, Plane};

#[derive(Clone)]
pub struct Region {
    pub rect: Rect,
    /// A plane with a live cell for each cell of the region, or `None` if the region is the whole rectangle.
    pub shape: Option<Plane>,
}

impl From<Rect> for Region {
    fn from(rect: Rect) -> Self {
        Self { rect, shape: None }
    }
}

impl Region {
    /// Returns the region of a shape's live cells, or `None` if the shape is empty.
    pub fn shaped(shape: Plane) -> Option<Self> {
        Some(Self { rect: shape.bounds()?, shape: Some(shape) })
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let has_same_shape = match (&self.shape, &other.shape) {
            (Some(own), Some(other)) => own.is_same_tree(other),
            (own, other) => own.is_none() && other.is_none(),
        };
        has_same_shape && self.rect == other.rect
    }

    /// Returns a plane with a live cell for each cell of the region.
    pub fn mask(&self, builder: &mut Builder) -> Result<Plane> {
        self.shape.clone().map_or_else(|| Plane::solid(builder, &self.rect), Ok)
    }

    pub fn inside(&self, builder: &mut Builder, plane: &Plane) -> Result<Plane> {
        let mask = self.mask(builder)?;
        plane.mixed(builder, Mix::And, &mask)
    }

    pub fn outside(&self, builder: &mut Builder, plane: &Plane) -> Result<Plane> {
        let mask = self.mask(builder)?;
        plane.mixed(builder, Mix::Minus, &mask)
    }

    pub fn moved(&self, by: &Point) -> Self {
        Self { rect: self.rect.moved(by), shape: self.shape.as_ref().map(|shape| shape.moved(by)) }
    }

    /// Returns this region turned or flipped about the cell (0, 0).
    pub fn transformed(&self, builder: &mut Builder, orientation: Orientation) -> Result<Self> {
        let shape = self.shape.as_ref().map(|shape| shape.transformed(builder, orientation)).transpose()?;
        Ok(Self { rect: orientation.apply_to_rect(&self.rect), shape })
    }

    /// Returns this region grown to hold `cells`.
    pub fn including(&self, builder: &mut Builder, cells: &Plane) -> Result<Self> {
        let rect = cells.bounds().map_or(self.rect.clone(), |bounds| bounds.union(&self.rect));
        let Some(shape) = &self.shape else { return Ok(rect.into()) };
        let cells = cells.in_layout(builder, Layout::Bits)?;
        Ok(Self { rect, shape: Some(shape.mixed(builder, Mix::Or, &cells)?) })
    }
}
