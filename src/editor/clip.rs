//! Pieces of pattern: what is copied, pasted, drawn or filled in.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::PasteMode;
use crate::error::{Error, Result};
use crate::geom::{Point, Rect};
use crate::state::State;
use crate::tree::{Builder, Mix, Plane, Rows, Scatter, Symmetry};

/// Random cells have no structure for a tree to share, so they cost by area: 32 MiB at this limit.
const LARGEST_FILL: u32 = 1 << 28;
/// No stroke on any screen comes near this.
const LONGEST_LINE: i128 = 1 << 20;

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
        Ok(Self {
            state: State { plane: state.plane.cropped(builder, rect)?, ..state.clone() },
            rect: rect.clone(),
        })
    }

    fn with(&self, plane: Plane, rect: Rect) -> Self {
        Self { state: State { plane, ..self.state.clone() }, rect }
    }

    pub fn moved(&self, by: &Point) -> Self {
        self.with(self.state.plane.moved(by), self.rect.moved(by))
    }

    /// With its top-left cell at `corner`.
    fn at(&self, corner: &Point) -> Self {
        self.moved(&(corner - &self.rect.first()))
    }

    /// In the builder's store.
    pub fn imported(&self, builder: &mut Builder) -> Result<Self> {
        Ok(self.with(self.state.plane.square_in(builder)?.pinned(builder), self.rect.clone()))
    }

    /// Turned or flipped about its middle, so that four turns bring it back to where it was.
    pub fn transformed(&self, builder: &mut Builder, symmetry: Symmetry) -> Result<Self> {
        let image =
            self.with(self.state.plane.transformed(builder, symmetry)?, symmetry.apply_to_rect(&self.rect));
        let slack = &self.rect.size() - &image.rect.size();
        Ok(image.at(&(&self.rect.first() + &Point::new(slack.x / 2, slack.y / 2))))
    }

    /// With other cells, and a rectangle grown to hold them.
    pub fn grown_to(&self, state: State) -> Self {
        Self {
            rect: state.plane.bounds().map_or(self.rect.clone(), |bounds| bounds.union(&self.rect)),
            state,
        }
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

/// The cells nearest to a straight line, one for each step along its longer axis.
pub fn line(builder: &mut Builder, from: &Point, to: &Point) -> Result<Plane> {
    let Point { x, y } = to - from;
    let short = |length: Option<i128>| length.filter(|length| length.abs() <= LONGEST_LINE);
    let (Some(dx), Some(dy)) = (short(x.to_i128()), short(y.to_i128())) else {
        return Err(Error::Limit("a line can be at most 2^20 cells long".into()));
    };
    let (steps, mut cells) = (dx.abs().max(dy.abs()).max(1), Scatter::default());
    let along = |distance: i128, step: i128| (2 * distance * step + steps).div_euclid(2 * steps);
    (0..=steps).for_each(|step| cells.set(along(dx, step), along(dy, step)));
    cells.finish(builder, from)
}

/// A rectangle in which each cell is alive with the chance `density`, to the nearest 1/256.
pub fn random_fill(builder: &mut Builder, rect: &Rect, density: f64, seed: u64) -> Result<Plane> {
    let fits = &rect.width * &rect.height <= BigUint::from(LARGEST_FILL)
        && *rect.longer_side() <= BigUint::from(1u32 << 20);
    let (true, Some(width), Some(height)) = (fits, rect.width.to_u32(), rect.height.to_u32()) else {
        let limit =
            "a random fill is limited to 2^28 cells (16,384 by 16,384), and 2^20 on a side; select less";
        return Err(Error::Limit(limit.into()));
    };
    let (chance, mut random) =
        ((density.clamp(0.0, 1.0) * 256.0).round() as u32, fastrand::Rng::with_seed(seed));
    let mut rows = Rows::new(builder);
    for _ in 0..height {
        for left in (0..width).step_by(32) {
            // Each binary digit of the chance, from the lowest, halves the way to always or to never.
            let digit = |cells: u32, bit: u32| {
                if chance >> bit & 1 == 1 { cells | random.u32(..) } else { cells & random.u32(..) }
            };
            let cells = if chance == 256 { u32::MAX } else { (0..8).fold(0, digit) };
            let count = (width - left).min(32);
            rows.bits(cells >> (32 - count), count)?;
        }
        rows.next_row(1)?;
    }
    rows.finish(rect.first())
}
