//! Every way in which a still life, an oscillator or a spaceship can first meet some other cells.
//!
//! Two groups of cells *meet* in the first generation whose successor is not just what each would become alone. That can
//! be read off their neighbourhoods: some place must have one neighbourhood from each that the rule treats differently
//! when they are laid together. So each such pair of neighbourhoods gives one placement, and no other placement is tried.

use std::ops::Range;

use ahash::AHashSet;

use super::site::Site;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geom::{Cell, Orientation};
use crate::objects::{CellList, Cycle, Heading, LONGEST_PERIOD, Trajectory, each_neighbourhood};

/// What is hit has at most this many cells.
const LARGEST_TARGET: usize = 2048;
/// It is at most this many cells across.
const WIDEST_TARGET: i64 = 256;
/// What repeats is first met after this many generations, so that the two are seen apart at the start.
const LEAD_IN: i64 = 16;
/// What does not repeat is met within this many generations.
const LONGEST_WAIT: i64 = 128;
/// A glider takes this many generations to move by a cell.
const GENERATIONS_FOR_A_CELL: i64 = 4;
/// Pieces that might still meet after being wound back this far are taken to do so.
const LONGEST_REWIND: i64 = 1 << 12;

/// One phase of a piece, in one orientation, in its place at generation 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlacedPiece {
    /// The index of its orientation and phase among the collider's.
    form: usize,
    offset: Cell,
}

/// Some pieces on their way to the target, or to each other.
#[derive(Clone, Default)]
pub struct Collision {
    pub pieces: Vec<PlacedPiece>,
    /// The generation at which the last piece meets the rest.
    pub time: i64,
    /// All the cells at that generation.
    pub cells: CellList,
}

/// A cycle, with the longer side of its envelope.
struct Motion {
    cycle: Cycle,
    side: i64,
}

impl Motion {
    fn of(cycle: Cycle) -> Self {
        Self { side: cycle.envelope().bounds().longer_side(), cycle }
    }

    /// Returns the path by which one of its phases has come, as a trajectory that leads into the past.
    fn past_of(&self, now: &CellList) -> Trajectory {
        let bounds = now.bounds();
        let shorter_side = bounds.size().x.min(bounds.size().y);
        Trajectory::new(
            bounds.grown(self.side - shorter_side),
            Heading::new(-self.cycle.shift, self.cycle.period()),
        )
    }
}

/// Makes collisions of copies of one piece with the cells of a site, which are the *target*.
pub struct Collider<'a> {
    pub site: &'a Site,
    /// The target's period, if it repeats as a whole.
    period: Option<i64>,
    /// The parts of the target. One that does not repeat has no past, and is taken to have always been as it is.
    target: Vec<Motion>,
    /// The piece in each orientation in which it repeats.
    motions: Vec<Motion>,
    /// The index of a motion and of a phase, for each shape that the piece can have.
    forms: Vec<(usize, i64)>,
}

fn neighbourhoods_of(cells: &CellList) -> Vec<(Cell, usize)> {
    let mut all = Vec::new();
    each_neighbourhood(cells, |cell, around| all.push((cell, around)));
    all
}

impl<'a> Collider<'a> {
    /// Returns `None` if the piece does not repeat within `longest_period` in any orientation.
    pub fn new(site: &'a Site, piece: &CellList, longest_period: usize) -> Result<Option<Self>> {
        let Site { cells, stepper, .. } = site;
        if cells.len() > LARGEST_TARGET || cells.bounds().longer_side() > WIDEST_TARGET {
            return Err(Error::Limit(format!(
                "collisions are limited to {LARGEST_TARGET} cells, at most {WIDEST_TARGET} across; use a smaller part"
            )));
        }
        let mut motions = Vec::new();
        let mut forms = Vec::new();
        let mut shapes = AHashSet::new();
        for orientation in Orientation::ALL {
            let Some(cycle) = Cycle::find(stepper, &piece.turned(orientation), longest_period) else {
                continue;
            };
            for (phase, cells) in (0..).zip(&cycle.phases) {
                if shapes.insert(cells.at_origin()) {
                    forms.push((motions.len(), phase));
                }
            }
            motions.push(Motion::of(cycle));
        }
        let whole = Cycle::find(stepper, cells, LONGEST_PERIOD).filter(|_| !cells.is_empty());
        let period = whole.as_ref().map(|cycle| cycle.period() as i64);
        let past_of = |part: CellList| {
            Cycle::find(stepper, &part, longest_period)
                .unwrap_or(Cycle { phases: vec![part], shift: Cell::default() })
        };
        let parts =
            whole.map_or_else(|| cells.groups(2).into_iter().map(past_of).collect(), |whole| vec![whole]);
        let target = parts.into_iter().map(Motion::of).collect();
        Ok((!motions.is_empty()).then_some(Self { site, period, target, motions, forms }))
    }

    /// Whether [`first_collisions`](Self::first_collisions) has every way of meeting the target, however late.
    pub fn is_exhaustive(&self) -> bool {
        self.period.is_some() || self.site.cells.is_empty()
    }

    pub fn moves_of_the_piece(&self) -> impl Iterator<Item = (usize, Cell)> {
        self.motions.iter().map(|Motion { cycle, .. }| (cycle.period(), cycle.shift))
    }

    fn motion_of(&self, piece: PlacedPiece) -> &Motion {
        &self.motions[self.forms[piece.form].0]
    }

    fn piece_at(&self, piece: PlacedPiece, time: i64) -> CellList {
        self.motion_of(piece).cycle.at(time + self.forms[piece.form].1).moved(piece.offset)
    }

    /// Returns the cells of a collision's pieces at generation 0.
    pub fn pieces_of(&self, collision: &Collision) -> CellList {
        CellList::union(collision.pieces.iter().map(|&piece| self.piece_at(piece, 0)))
    }

    /// Returns the target and then each piece, at a generation that is not after 0.
    fn parts_at(&self, collision: &Collision, time: i64) -> Vec<CellList> {
        let target = CellList::union(self.target.iter().map(|part| part.cycle.at(time)));
        [target].into_iter().chain(collision.pieces.iter().map(|&piece| self.piece_at(piece, time))).collect()
    }

    /// Returns each form of the piece by itself.
    pub fn lone_pieces(&self) -> impl Iterator<Item = Collision> {
        (0..self.forms.len()).map(|form| {
            let piece = PlacedPiece { form, offset: Cell::default() };
            Collision { pieces: vec![piece], time: 0, cells: self.piece_at(piece, 0) }
        })
    }

    /// Returns the collisions of one piece with the target, or of two pieces if there is no target.
    pub fn first_collisions(&self, control: &Control) -> Result<Vec<Collision>> {
        let mut collisions = Vec::new();
        if self.site.cells.is_empty() {
            for lone in self.lone_pieces() {
                // Each phase is among the lone pieces, so meeting in one generation covers them all.
                collisions.extend(self.with_another(&lone, LEAD_IN..LEAD_IN + 1, control)?);
            }
        } else {
            let times = self.period.map_or(1..LONGEST_WAIT, |period| LEAD_IN..LEAD_IN + period);
            collisions = self.with_another(&Collision::default(), times, control)?;
        }
        Ok(collisions)
    }

    /// Returns each collision in which one more piece first meets the rest within some generations. A few of them may not
    /// be able to [come from far away](Self::can_come_from_far_away).
    pub fn with_another(
        &self,
        earlier: &Collision,
        times: Range<i64>,
        control: &Control,
    ) -> Result<Vec<Collision>> {
        /// One call lists no more collisions than have this many cells together.
        const MOST_LISTED_CELLS: usize = 1 << 23;
        let start = CellList::union(self.parts_at(earlier, 0));
        // A piece that has already passed through the rest is ruled out by following them from far enough back.
        let look_back = GENERATIONS_FOR_A_CELL * start.bounds().grown(2).longer_side();
        let past = (-look_back..0).map(|time| CellList::union(self.parts_at(earlier, time)));
        let history = (-look_back..times.end).zip(past.chain(self.site.stepper.phases(&start)));

        let mut have_met = AHashSet::new();
        let mut collisions = Vec::new();
        let mut listed_cells = 0;
        for (time, cells) in history {
            let around_the_rest = neighbourhoods_of(&cells);
            for form in 0..self.forms.len() {
                control.check()?;
                let own = self.piece_at(PlacedPiece { form, offset: Cell::default() }, time);
                for offset in self.offsets_that_meet(&around_the_rest, &own) {
                    let piece = PlacedPiece { form, offset };
                    if have_met.insert(piece) && time >= times.start {
                        let cells = CellList::union([&cells, &own.moved(offset)]);
                        listed_cells += cells.len();
                        collisions.push(Collision {
                            pieces: [&earlier.pieces[..], &[piece]].concat(),
                            time,
                            cells,
                        });
                    }
                }
                if listed_cells + have_met.len() > MOST_LISTED_CELLS {
                    return Err(Error::Limit(
                        "there are too many collisions to list; use a smaller part".into(),
                    ));
                }
            }
        }
        Ok(collisions)
    }

    /// Returns the moves that make some cells overlap others, or change what becomes of them. A move may come many times.
    fn offsets_that_meet(&self, around_the_rest: &[(Cell, usize)], cells: &CellList) -> Vec<Cell> {
        let table = &self.site.table;
        let mut offsets = Vec::new();
        each_neighbourhood(cells, |place, own| {
            for &(other_place, other) in around_the_rest {
                if own & other != 0 || table.lives(own | other) != (table.lives(own) || table.lives(other)) {
                    offsets.push(other_place - place);
                }
            }
        });
        offsets
    }

    /// Whether the pieces can be wound back for ever, without meeting each other or the target.
    pub fn can_come_from_far_away(&self, collision: &Collision, control: &Control) -> Result<bool> {
        let stepper = &self.site.stepper;
        let periods = self.target.iter().chain(&self.motions).map(|motion| motion.cycle.period() as i64);
        let longest_period = periods.max().unwrap_or(1);
        for age in 0..LONGEST_REWIND + longest_period {
            control.check()?;
            let parts = self.parts_at(collision, -age);
            let together = CellList::union(&parts);
            let overlap = together.len() < parts.iter().map(|part| part.len()).sum();
            if overlap
                || stepper.step(&together) != CellList::union(parts.iter().map(|part| stepper.step(part)))
            {
                return Ok(false);
            }
            // Things that keep their distance have now been seen in every phase.
            if age >= longest_period && self.have_always_been_apart(collision, -age) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether no piece was ever near anything that moves differently, at a generation or before it.
    fn have_always_been_apart(&self, collision: &Collision, time: i64) -> bool {
        let pieces =
            collision.pieces.iter().map(|&piece| self.motion_of(piece).past_of(&self.piece_at(piece, time)));
        let target = self.target.iter().map(|part| part.past_of(&part.cycle.at(time)));
        let paths: Vec<Trajectory> = pieces.chain(target).collect();
        let distance = self.site.stepper.safe_distance();
        let may_meet = |a: &Trajectory, b: &Trajectory| a.heading != b.heading && a.may_meet(b, distance);
        let is_clear = |index: usize| !paths[index + 1..].iter().any(|other| may_meet(&paths[index], other));
        (0..collision.pieces.len()).all(is_clear)
    }
}
