//! What would come of placing a piece. It compares three runs: the pattern alone, the piece alone, and both together.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::record::Record;
use super::sandbox::Sandbox;
use super::tracks::{Path, Track, by_lane, cache_for};
use crate::control::Control;
use crate::editor::{Clip, PasteMode, edits};
use crate::error::{Error, Result};
use crate::geom::{Bounds, Cell, Rect};
use crate::objects::{ObjectCache, ShipKey, Species, plane_of};
use crate::pattern::Pattern;
use crate::tree::Plane;

/// It looks this far ahead, besides a wait of at most so long.
const GENERATIONS: i64 = 1024;
const LONGEST_WAIT: i64 = 4096;
/// It looks this far from the piece, which is as far as a glider flies in that time.
const MARGIN: u16 = 256;
const LONGEST_SIDE: u16 = 2048;

/// A piece in the place where it may go.
#[derive(Clone)]
pub struct Proposal {
    pub under: Pattern,
    pub piece: Clip,
    pub mode: PasteMode,
    /// The generations until anything is expected to reach it.
    pub wait: i64,
}

impl PartialEq for Proposal {
    fn eq(&self, other: &Self) -> bool {
        self.under.is_same(&other.under)
            && self.piece == other.piece
            && (self.mode, self.wait) == (other.mode, other.wait)
    }
}

/// Of the piece and the pattern on each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Each goes on as it would alone.
    None,
    /// They meet, and every still life and oscillator of both comes back.
    Restores,
    Destroys,
    /// They meet, under a rule whose objects are not recognised.
    Changes,
}

/// A lane that spaceships would leave by, which do not without the piece.
pub struct Departure {
    pub species: Arc<Species>,
    pub path: Path,
}

/// All of it is exact within `area`, and says nothing of what is outside.
pub struct Preview {
    pub area: Rect,
    pub generations: i64,
    pub effect: Effect,
    /// The cells that would live at some time, and would not without the piece.
    pub envelope: Plane,
    /// The still lifes and oscillators that would go, and the new ones that would be left.
    pub destroyed: Plane,
    pub left: Plane,
    pub departures: Vec<Departure>,
}

/// For each lane, the foremost ship that flies on in one run and not in the other.
fn new_leaders<'a>(with: &'a Record, without: &Record) -> impl Iterator<Item = &'a Track> {
    let flying_anyway = without.tracks.iter().filter(|track| track.flies_on);
    let flying_anyway: BTreeSet<ShipKey> = flying_anyway.map(|track| track.ship_key()).collect();
    by_lane(&with.tracks).filter_map(move |lane| {
        let new = lane.iter().filter(|track| track.flies_on && !flying_anyway.contains(&track.ship_key()));
        new.min_by_key(|track| track.time_beside(Cell::default()))
    })
}

impl Proposal {
    pub fn preview(&self, control: &Control) -> Result<Preview> {
        if *self.piece.region.rect.longer_side() > LONGEST_SIDE.into() {
            return Err(Error::Limit(format!("it is more than {LONGEST_SIDE} cells wide")));
        }
        let mut cache = cache_for(&self.under.rule);
        let generations = GENERATIONS + self.wait.min(LONGEST_WAIT);
        Sandbox::new(control)?.as_far_as_it_can(generations, |sandbox, generations| {
            self.try_for(generations, sandbox, &mut cache)
        })
    }

    fn try_for(
        &self,
        generations: i64,
        sandbox: &mut Sandbox,
        cache: &mut Option<ObjectCache>,
    ) -> Result<Preview> {
        let area = self.piece.region.rect.grown(MARGIN);
        let under = sandbox.surroundings(&self.under, &area, generations)?;
        let (piece, both) = sandbox.build(|builder| {
            let piece = self.piece.copied_to(builder)?.under_rule_of(builder, &under)?;
            let both = edits::placed(builder, &piece, &under.plane, self.mode)?;
            Ok((under.with_plane(builder, piece.pattern.plane)?, under.with_plane(builder, both)?))
        })?;
        let mut record = |pattern| Record::of(pattern, &area, generations, sandbox, cache.as_mut());
        let (under, piece, both) = (record(&under)?, record(&piece)?, record(&both)?);

        let mut destroyed = Vec::new();
        for alone in [&under, &piece] {
            let is_lost = |object: &&[Cell]| alone.has_kept(object) && both.times_of(object) == 0;
            destroyed.extend(alone.lasting_objects().filter(is_lost).flatten().copied());
        }
        let is_new = |object: &&[Cell]| under.times_of(object) == 0 && !piece.has_kept(object);
        let left: Vec<Cell> = both.lasting_objects().filter(is_new).flatten().copied().collect();
        let envelope: Vec<Cell> = both.envelope().filter(|cell| !under.ever_has(*cell)).collect();
        let is_as_if_apart = |cell: Cell| {
            both.ever_has(cell) == (under.ever_has(cell) || piece.ever_has(cell))
                && both.times_of(&[cell]) == under.times_of(&[cell]) | piece.times_of(&[cell])
        };
        let effect = if [&under, &piece, &both].into_iter().flat_map(Record::envelope).all(is_as_if_apart) {
            Effect::None
        } else if cache.is_none() {
            Effect::Changes
        } else if destroyed.is_empty() {
            Effect::Restores
        } else {
            Effect::Destroys
        };

        let corner = area.first();
        let bounds = Bounds::of_rect(&area, &corner).unwrap_or_default();
        let departure = |track: &Track| Departure {
            species: Arc::clone(&track.species),
            path: Path::between(track.ends_within(bounds), &corner),
        };
        let plane =
            |cells: &[Cell]| sandbox.build(|builder| plane_of(builder, cells.iter().copied(), &corner));
        Ok(Preview {
            generations,
            effect,
            envelope: plane(&envelope)?,
            destroyed: plane(&destroyed)?,
            left: plane(&left)?,
            departures: new_leaders(&both, &under).map(departure).collect(),
            area,
        })
    }
}
