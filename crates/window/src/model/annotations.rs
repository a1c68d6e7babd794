//! What a tab shows about its pattern for as long as that holds: a verdict, a census, copies found, and the like.

use lightcone_core::analysis::{Found, SettlingWatch};
use lightcone_core::editor::Command;
use lightcone_core::formats::Label;
use lightcone_core::geom::{Point, Rect};
use lightcone_core::rule::Rule;
use lightcone_core::tree::Plane;
use lightcone_documents::document::{FileVersion, Identity, Snapshot, TakenCensus};

use super::measurement::Measurement;

pub struct Finding {
    pub found: Found,
    pub bounds: Option<Rect>,
    /// The pattern that was searched.
    among: Plane,
}

impl Finding {
    pub fn new(found: Found, among: Plane) -> Self {
        Self { bounds: found.cells.bounds(), found, among }
    }
}

/// What the Route tool has been given.
#[derive(Clone, Default)]
pub struct RouteEnds {
    /// The cells that have been clicked, of which there are at most two.
    pub places: Vec<Point>,
    /// How many cells from a lane those may be, at the zoom of the last click.
    pub reach: i64,
    pub delay: Option<i64>,
}

impl RouteEnds {
    /// Takes a click. A third one starts afresh.
    pub fn add(&mut self, place: Point, reach: i64) {
        if self.places.len() == 2 {
            *self = Self::default();
        }
        self.places.push(place);
        self.reach = self.reach.max(reach);
    }
}

/// A result of the Solve panel that has not been placed.
#[derive(Clone)]
pub struct SolvedGhost {
    pub chosen: Plane,
    /// The live cells that placing it would remove.
    pub removed: Plane,
}

#[derive(Default)]
pub struct Annotations {
    pub settling: SettlingWatch,
    pub seems_settled: bool,
    /// The user has dismissed the offer to save the drawings that the last save left out.
    pub hides_drawings_offer: bool,
    /// What to look for in a bundled pattern.
    pub caption: Option<String>,
    pub identity: Option<Identity>,
    pub taken_census: Option<TakenCensus>,
    pub finding: Option<Finding>,
    pub solved_ghost: Option<SolvedGhost>,
    /// The rule of what is being pasted, or has just been, if that is not the pattern's.
    pub offered_rule: Option<Rule>,
    pub labels: Vec<Label>,
    /// The cells that kept the ghost or the selection from being wound back, counted from its corner.
    pub not_wound_back: Option<Plane>,
    pub measurement: Measurement,
    pub route_ends: RouteEnds,
    /// Another program has changed the pattern's file.
    pub is_file_changed: bool,
    /// The last version of the file that the user has been told of.
    noticed_version: Option<FileVersion>,
}

impl Annotations {
    /// Drops what no longer holds.
    pub fn update(&mut self, old: &Snapshot, new: &Snapshot) {
        let is_edited = old.revision != new.revision;
        if is_edited {
            self.identity = None;
            self.taken_census = None;
            self.route_ends = RouteEnds::default();
            self.caption = None;
            self.hides_drawings_offer = false;
        }
        if is_edited || new.pattern.generation < old.pattern.generation {
            self.settling = SettlingWatch::default();
            self.seems_settled = false;
        }
        if old.pattern.rule.without_marks() != new.pattern.rule.without_marks()
            || old.span.first != new.span.first
        {
            self.measurement = Measurement::default();
        }
        self.is_file_changed &= old.file_version == new.file_version;
        self.drop_stale_finding(new);
        let is_same_piece =
            old.ghost == new.ghost && old.selection == new.selection && old.pattern.is_same(&new.pattern);
        self.not_wound_back.take_if(|_| !is_same_piece);
        let is_dropped = old.ghost.is_some() && !is_edited;
        match &new.ghost {
            Some(ghost) => self.offered_rule = Some(ghost.pattern.rule.clone()),
            None if is_dropped || old.pattern.rule != new.pattern.rule => self.offered_rule = None,
            None => {}
        }
        // Pasting Life into LifeHistory is the usual way to build.
        let own = &new.pattern.rule;
        self.offered_rule.take_if(|rule| rule.law() == own.law() || rule.law() == own.without_marks().law());
    }

    /// Drops what a command makes out of date before its snapshot has come.
    pub fn note_command(&mut self, command: &Command) {
        if command.selects() {
            self.identity = None;
        }
    }

    pub fn look_for_changed_file(&mut self, snapshot: &Snapshot) {
        let (Some(path), Some(known)) = (&snapshot.path, snapshot.file_version) else { return };
        let Some(version) = FileVersion::of(path) else { return };
        if version != known && self.noticed_version != Some(version) {
            self.noticed_version = Some(version);
            self.is_file_changed = true;
        }
    }

    pub fn drop_stale_finding(&mut self, snapshot: &Snapshot) {
        self.finding.take_if(|finding| !finding.among.is_same_tree(&snapshot.pattern.plane));
    }

    pub fn dismiss(&mut self) {
        self.measurement = Measurement::default();
        self.identity = None;
        self.finding = None;
        self.route_ends = RouteEnds::default();
        self.not_wound_back = None;
        self.is_file_changed = false;
        self.seems_settled = false;
        self.caption = None;
        self.hides_drawings_offer = true;
        self.offered_rule = None;
    }
}
