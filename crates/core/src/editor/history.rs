//! One list of moments, which both undo and the timeline walk.
//!
//! Moments are listed in the order in which the user reached them. Undo moves a cursor back along the
//! list. The timeline is what the list up to the cursor says about each generation: an edit *overrules*
//! every earlier moment at or after its own generation, and any generation is reached by running on from
//! the nearest moment before it that still *stands*.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use num_bigint::BigUint;

use super::region::Region;
use crate::formats::Comment;
use crate::geom::log2;
use crate::pattern::Pattern;
use crate::tree::Plane;

/// Checkpoints are thinned when there are more than this many. More would make going back quicker, but keep more trees
/// in memory.
const MOST_CHECKPOINTS: usize = 64;

/// Commands that follow one another under the same group are one step for undo: a stroke, a drag, a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UndoGroup(u64);

impl UndoGroup {
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

/// The number of an edit within one history. The default is the start, before any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Revision(u64);

#[derive(Clone)]
pub struct Moment {
    pub pattern: Pattern,
    pub selection: Option<Region>,
    pub comments: Arc<[Comment]>,
    /// The latest edit that this moment includes.
    pub revision: Revision,
    /// Whether this moment is the start or an edit, and so cannot be had again by running.
    pub is_edit: bool,
    /// Whether the timeline begins at this moment, whatever came before.
    is_start: bool,
    /// Whether undo and redo stop at this moment.
    is_stop: bool,
    pub(super) group: Option<UndoGroup>,
}

impl Moment {
    /// Whether this moment is kept only to make going back quicker.
    fn is_checkpoint(&self) -> bool {
        !self.is_stop && !self.is_edit
    }
}

#[derive(Clone)]
pub struct History {
    moments: Vec<Moment>,
    cursor: usize,
    latest_revision: Revision,
    is_shortened: bool,
}

impl History {
    pub fn new(pattern: Pattern, comments: Arc<[Comment]>) -> Self {
        let revision = Revision::default();
        let start = Moment {
            pattern,
            selection: None,
            comments,
            revision,
            is_edit: true,
            is_start: true,
            is_stop: true,
            group: None,
        };
        Self { moments: vec![start], cursor: 0, latest_revision: revision, is_shortened: false }
    }

    pub fn now(&self) -> &Moment {
        &self.moments[self.cursor]
    }

    /// Whether any edit has been made, even one that is now undone.
    pub fn was_edited(&self) -> bool {
        self.latest_revision != Revision::default()
    }

    /// Whether the memory cap has pushed the first generation out.
    pub fn is_shortened(&self) -> bool {
        self.is_shortened
    }

    pub fn planes(&self) -> impl Iterator<Item = &Plane> {
        self.moments.iter().map(|moment| &moment.pattern.plane)
    }

    pub fn select(&mut self, selection: Option<Region>) {
        self.moments[self.cursor].selection = selection;
    }

    /// A copy of the present that counts as a change.
    fn revised(&mut self, group: UndoGroup) -> Moment {
        self.latest_revision.0 += 1;
        let revision = self.latest_revision;
        Moment {
            revision,
            is_edit: false,
            is_start: false,
            is_stop: true,
            group: Some(group),
            ..self.now().clone()
        }
    }

    /// Adds a change to the comments, which leaves the timeline as it is.
    pub fn describe(&mut self, comments: Arc<[Comment]>, group: UndoGroup) {
        let moment = Moment { comments, ..self.revised(group) };
        self.push(moment);
        self.thin_checkpoints();
    }

    /// Gives the edit that has just been made other comments, as when its labels have moved with its cells.
    pub(super) fn amend_comments(&mut self, comments: Arc<[Comment]>) {
        self.moments[self.cursor].comments = comments;
    }

    /// Restores an earlier copy of this history, but keeps the count of revisions, so that none is given out twice.
    pub fn return_to(&mut self, earlier: &Self) {
        *self = Self { latest_revision: self.latest_revision, ..earlier.clone() };
    }

    /// Begins a new timeline.
    pub fn restart(&mut self, pattern: Pattern, group: UndoGroup) {
        let moment = Moment { pattern, is_edit: true, is_start: true, ..self.revised(group) };
        self.push(moment);
    }

    /// Adds an edit of the present generation.
    pub fn edit(&mut self, pattern: Pattern, selection: Option<Region>, group: UndoGroup) {
        let moment = Moment { pattern, selection, is_edit: true, ..self.revised(group) };
        // Neither undo nor the timeline could reach an earlier edit of the same group and generation.
        let now = self.now();
        if now.is_edit && now.group == Some(group) && now.pattern.generation == moment.pattern.generation {
            self.moments.truncate(self.cursor + 1);
            self.moments[self.cursor] = moment;
        } else {
            self.push(moment);
        }
    }

    /// Adds a move in time.
    pub fn travel(&mut self, pattern: Pattern, group: UndoGroup) {
        self.push(Moment {
            pattern,
            is_edit: false,
            is_start: false,
            is_stop: true,
            group: Some(group),
            ..self.now().clone()
        });
        self.thin_checkpoints();
    }

    fn push(&mut self, moment: Moment) {
        if self.now().group == moment.group && self.can_undo() {
            self.moments[self.cursor].is_stop = false;
        }
        self.moments.truncate(self.cursor + 1);
        self.moments.push(moment);
        self.cursor += 1;
    }

    fn previous_stop(&self) -> Option<usize> {
        (0..self.cursor).rfind(|&i| self.moments[i].is_stop)
    }

    fn next_stop(&self) -> Option<usize> {
        (self.cursor + 1..self.moments.len()).find(|&i| self.moments[i].is_stop)
    }

    pub fn can_undo(&self) -> bool {
        self.previous_stop().is_some()
    }

    pub fn can_redo(&self) -> bool {
        self.next_stop().is_some()
    }

    pub fn undo(&mut self) {
        self.cursor = self.previous_stop().unwrap_or(self.cursor);
    }

    pub fn redo(&mut self) {
        self.cursor = self.next_stop().unwrap_or(self.cursor);
    }

    fn generation(&self, index: usize) -> &BigUint {
        &self.moments[index].pattern.generation
    }

    /// Returns the indices of the moments that no edit up to the moment `from` overrules, in order of generation and
    /// then of age.
    fn standing(&self, from: usize) -> Vec<usize> {
        let mut standing = Vec::new();
        let mut earliest_edit = None;
        for i in (0..=from).rev() {
            let is_overruled = earliest_edit.is_some_and(|edit| self.generation(i) >= edit);
            if !is_overruled {
                standing.push(i);
                if self.moments[i].is_edit {
                    earliest_edit = Some(self.generation(i));
                }
            }
            if self.moments[i].is_start {
                break;
            }
        }
        standing.reverse();
        standing.sort_by_key(|&i| self.generation(i));
        standing
    }

    /// The timeline's moments, in order of generation. There is always one.
    pub fn timeline(&self) -> Vec<&Moment> {
        self.standing(self.cursor).into_iter().map(|i| &self.moments[i]).collect()
    }

    pub fn first_generation(&self) -> BigUint {
        self.timeline()[0].pattern.generation.clone()
    }

    /// The generations on the timeline that have edits, from the start on.
    pub fn edited_generations(&self) -> Vec<BigUint> {
        let edits = self.timeline().into_iter().filter(|moment| moment.is_edit);
        edits.map(|moment| moment.pattern.generation.clone()).collect()
    }

    /// Keeps the present, and the moments that pass `keep`. Returns whether any went.
    fn retain(&mut self, keep: impl Fn(usize, &Moment) -> bool) -> bool {
        let old_cursor = self.cursor;
        let old_moments = std::mem::take(&mut self.moments);
        let old_count = old_moments.len();
        for (i, moment) in old_moments.into_iter().enumerate() {
            if i == old_cursor {
                self.cursor = self.moments.len();
            }
            if i == old_cursor || keep(i, &moment) {
                self.moments.push(moment);
            }
        }
        self.moments.len() < old_count
    }

    /// If there are too many checkpoints, drops an overruled one, or else the one that is missed least.
    fn thin_checkpoints(&mut self) {
        let checkpoints: Vec<usize> =
            (0..self.moments.len()).filter(|&i| self.moments[i].is_checkpoint()).collect();
        if checkpoints.len() <= MOST_CHECKPOINTS {
            return;
        }
        let standing = self.standing(self.cursor);
        let overruled = checkpoints.into_iter().find(|i| !standing.contains(i));
        let dropped = overruled.or_else(|| self.least_missed(&standing));
        self.retain(|i, _| Some(i) != dropped);
    }

    /// Returns the checkpoint whose loss would leave the smallest gap, relative to its distance from the present or the
    /// start, whichever is nearer.
    fn least_missed(&self, standing: &[usize]) -> Option<usize> {
        let log_distance = |a: usize, b: usize| {
            let (a, b) = (self.generation(a), self.generation(b));
            log2(&(a.max(b) - a.min(b) + 1u8))
        };
        let loss = |&[before, moment, after]: &[usize; 3]| {
            let nearest_end = log_distance(moment, self.cursor).min(log_distance(moment, standing[0]));
            log_distance(before, after) - nearest_end
        };
        let triples = standing.windows(3).map(|triple| [triple[0], triple[1], triple[2]]);
        let candidates = triples.filter(|[_, moment, _]| self.moments[*moment].is_checkpoint());
        candidates.min_by(|a, b| loss(a).total_cmp(&loss(b))).map(|[_, moment, _]| moment)
    }

    /// Drops the checkpoints, which frees memory at no cost but time. Returns whether there were any.
    pub fn drop_checkpoints(&mut self) -> bool {
        self.retain(|_, moment| !moment.is_checkpoint())
    }

    /// Frees memory by forgetting some of the past, the least valuable first. Returns false if only the
    /// present is left.
    pub fn forget_some(&mut self) -> bool {
        self.forget_older_undo() || self.forget_redo() || self.forget_older_timeline()
    }

    /// Forgets the older half of undo. What the timeline needs of it stays.
    fn forget_older_undo(&mut self) -> bool {
        let stops: Vec<usize> = (0..=self.cursor).filter(|&i| self.moments[i].is_stop).collect();
        if stops.len() < 2 {
            return false;
        }
        let oldest_kept = stops[stops.len() / 2];
        let standing = self.standing(oldest_kept);
        for moment in &mut self.moments[..oldest_kept] {
            moment.is_stop = false;
        }
        self.retain(|i, moment| i >= oldest_kept || moment.is_edit && standing.contains(&i));
        true
    }

    fn forget_redo(&mut self) -> bool {
        let cursor = self.cursor;
        self.retain(|i, _| i <= cursor)
    }

    /// Forgets the older half of the timeline before the present.
    fn forget_older_timeline(&mut self) -> bool {
        let standing = self.standing(self.cursor);
        let earlier = standing.partition_point(|&i| self.generation(i) < self.generation(self.cursor));
        if earlier == 0 {
            return false;
        }
        let kept = &standing[earlier.div_ceil(2)..];
        self.retain(|i, _| kept.contains(&i));
        // The new start must outlast any checkpoint, so a copy of it becomes an edit. That goes first in the
        // list, where it overrules nothing.
        let start = self.standing(self.cursor)[0];
        self.moments.insert(0, Moment { is_edit: true, is_stop: false, ..self.moments[start].clone() });
        self.cursor += 1;
        let original = start + 1;
        self.retain(|i, moment| i != original || moment.is_stop);
        self.is_shortened = true;
        true
    }
}
