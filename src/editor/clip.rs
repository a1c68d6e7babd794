//! Pieces of pattern: what is copied, moved or pasted.

use crate::error::Result;
use crate::geom::{Point, Rect};
use crate::state::State;
use crate::tree::{Builder, Mix, Plane, Symmetry};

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

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }
}

/// A rectangle of cells, dead ones included.
#[derive(Clone)]
pub struct Clip {
    /// Has no cells outside `rect`.
    pub state: State,
    pub rect: Rect,
}

impl Clip {
    /// All of a pattern, unless it is empty.
    pub fn whole(state: State) -> Option<Self> {
        Some(Self { rect: state.plane.bounds()?, state })
    }

    pub fn cut_from(builder: &mut Builder, state: &State, rect: &Rect) -> Result<Self> {
        let plane = state.plane.cropped(builder, rect)?;
        Ok(Self { state: State { plane, ..state.clone() }, rect: rect.clone() })
    }

    fn with(&self, plane: Plane, rect: Rect) -> Self {
        Self { state: State { plane, ..self.state.clone() }, rect }
    }

    pub fn moved(&self, by: &Point) -> Self {
        self.with(self.state.plane.moved(by), self.rect.moved(by))
    }

    pub fn centred_on(&self, cell: &Point) -> Self {
        self.moved(&(cell - &self.rect.centre()))
    }

    /// Turned or flipped about its middle, so that four turns bring it back to where it was.
    pub fn transformed(&self, builder: &mut Builder, symmetry: Symmetry) -> Result<Self> {
        let plane = self.state.plane.transformed(builder, symmetry)?;
        let image = self.with(plane, symmetry.apply_to_rect(&self.rect));
        let slack = &self.rect.size() - &image.rect.size();
        let corner = &self.rect.first() + &Point::new(slack.x / 2, slack.y / 2);
        Ok(image.moved(&(&corner - &image.rect.first())))
    }

    /// With other cells, and a rectangle grown to hold them.
    pub fn grown_to(&self, state: State) -> Self {
        let rect = state.plane.bounds().map_or(self.rect.clone(), |bounds| bounds.union(&self.rect));
        Self { state, rect }
    }

    pub fn pasted_on(&self, builder: &mut Builder, plane: &Plane, mode: PasteMode) -> Result<Plane> {
        let own = &self.state.plane;
        match mode {
            PasteMode::Or => plane.mixed(builder, Mix::Or, own),
            PasteMode::Xor => plane.mixed(builder, Mix::Xor, own),
            PasteMode::Copy => plane.cleared(builder, &self.rect)?.mixed(builder, Mix::Or, own),
            PasteMode::And => {
                let both = plane.mixed(builder, Mix::And, own)?;
                plane.cleared(builder, &self.rect)?.mixed(builder, Mix::Or, &both)
            }
        }
    }
}
