//! One list of moments, which both undo and the timeline walk.
//!
//! Moments are listed in the order in which the user reached them. Undo moves a cursor back along
//! the list. The timeline is what the list up to the cursor says about each generation: an edit
//! *overrules* every earlier moment at or after its own generation, and any generation is reached
//! by running on from the nearest moment before it that still stands.

use num_bigint::BigUint;

use crate::geom::{Rect, log2};
use crate::state::State;

/// Beyond this many, checkpoints are thinned.
const MOST_CHECKPOINTS: usize = 64;

#[derive(Clone)]
pub struct Moment {
    pub state: State,
    pub selection: Option<Rect>,
    /// The number of the latest edit that it includes.
    pub revision: u64,
    /// It is the start or an edit, and cannot be had again by running.
    pub edit: bool,
    /// Undo and redo stop here. Other moments are only checkpoints.
    stop: bool,
}

pub struct History {
    moments: Vec<Moment>,
    cursor: usize,
    revisions: u64,
    /// The memory cap has pushed the first generation out.
    pub shortened: bool,
    /// How often the cap has pushed out more than checkpoints.
    pub losses: u32,
}

impl History {
    pub fn new(state: State) -> Self {
        let start = Moment { state, selection: None, revision: 0, edit: true, stop: true };
        Self { moments: vec![start], cursor: 0, revisions: 0, shortened: false, losses: 0 }
    }

    pub fn now(&self) -> &Moment {
        &self.moments[self.cursor]
    }

    pub fn select(&mut self, selection: Option<Rect>) {
        self.moments[self.cursor].selection = selection;
    }

    /// Adds an edit, or with `amend`, replaces the edit just made.
    pub fn edit(&mut self, state: State, selection: Option<Rect>, amend: bool) {
        self.cursor -= usize::from(amend && self.cursor > 0 && self.now().edit);
        self.revisions += 1;
        self.push(Moment { state, selection, revision: self.revisions, edit: true, stop: true });
    }

    /// Adds a move in time. If it `continues` what came before, one undo takes back both.
    pub fn travel(&mut self, state: State, continues: bool) {
        if continues && self.can_undo() {
            self.moments[self.cursor].stop = false;
        }
        self.push(Moment { state, edit: false, stop: true, ..self.now().clone() });
        self.thin();
    }

    fn push(&mut self, moment: Moment) {
        self.moments.truncate(self.cursor + 1);
        self.moments.push(moment);
        self.cursor += 1;
    }

    fn previous_stop(&self) -> Option<usize> {
        (0..self.cursor).rfind(|&i| self.moments[i].stop)
    }

    fn next_stop(&self) -> Option<usize> {
        (self.cursor + 1..self.moments.len()).find(|&i| self.moments[i].stop)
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
        &self.moments[index].state.generation
    }

    /// The moments that still stand as seen from one of them, by generation and then by age.
    fn standing(&self, from: usize) -> Vec<usize> {
        let (mut standing, mut earliest_edit) = (Vec::new(), None);
        for i in (0..=from).rev() {
            if earliest_edit.is_none_or(|edit| self.generation(i) < edit) {
                standing.push(i);
                earliest_edit = if self.moments[i].edit { Some(self.generation(i)) } else { earliest_edit };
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

    fn retain(&mut self, keep: impl Fn(usize, &Moment) -> bool) {
        let kept: Vec<bool> =
            self.moments.iter().enumerate().map(|(i, moment)| i == self.cursor || keep(i, moment)).collect();
        self.cursor = kept[..self.cursor].iter().filter(|kept| **kept).count();
        let mut kept = kept.into_iter();
        self.moments.retain(|_| kept.next() == Some(true));
    }

    /// Drops the checkpoint that is missed least: an overruled one, or else the one that leaves
    /// the smallest gap for its distance from the present or the start.
    fn thin(&mut self) {
        let spare = |&i: &usize| !self.moments[i].stop && !self.moments[i].edit;
        if (0..self.moments.len()).filter(spare).count() <= MOST_CHECKPOINTS {
            return;
        }
        let standing = self.standing(self.cursor);
        let distance = |a: usize, b: usize| {
            let (a, b) = (self.generation(a), self.generation(b));
            log2(&(a.max(b) - a.min(b) + 1u8))
        };
        let loss = |around: &[usize]| {
            distance(around[0], around[2])
                - distance(around[1], self.cursor).min(distance(around[1], standing[0]))
        };
        let least_missed = || {
            standing.windows(3).filter(|around| spare(&around[1])).min_by(|a, b| loss(a).total_cmp(&loss(b)))
        };
        let overruled = (0..self.moments.len()).filter(spare).find(|i| !standing.contains(i));
        let victim = overruled.or_else(|| least_missed().map(|around| around[1]));
        self.retain(|i, _| Some(i) != victim);
    }

    /// Lets go of some roots, the least valuable first. Returns false if only the present is left.
    pub fn shed(&mut self) -> bool {
        let before = self.moments.len();
        self.retain(|_, moment| moment.stop || moment.edit);
        if self.moments.len() < before {
            return true;
        }
        let stops: Vec<usize> = (0..=self.cursor).filter(|&i| self.moments[i].stop).collect();
        if let Some(&oldest_kept) = stops.get(stops.len() / 2).filter(|_| stops.len() > 1) {
            self.losses += 1;
            // The older half of undo. What the timeline needs of it stays.
            let standing = self.standing(oldest_kept);
            self.moments[..oldest_kept].iter_mut().for_each(|moment| moment.stop = false);
            self.retain(|i, moment| i >= oldest_kept || moment.edit && standing.contains(&i));
            return true;
        }
        self.moments.truncate(self.cursor + 1);
        let standing = self.standing(self.cursor);
        let present = standing.partition_point(|&i| self.generation(i) < self.generation(self.cursor));
        if self.moments.len() == before && present > 0 {
            self.retain(|i, _| standing[present.div_ceil(2)..].contains(&i));
            // The new start must outlast any checkpoint. It goes first, where it overrules nothing.
            let start = self.standing(self.cursor)[0];
            self.moments.insert(0, Moment { edit: true, stop: false, ..self.moments[start].clone() });
            self.cursor += 1;
            self.retain(|i, moment| i != start + 1 || moment.stop);
            (self.shortened, self.losses) = (true, self.losses + 1);
            return true;
        }
        self.moments.len() < before
    }
}
