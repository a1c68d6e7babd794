//! Playing through one level of the recursion, a stage at a time.

use std::time::{Duration, Instant};

use egui::{Button, Grid, Ui};
use lightcone_core::analysis::{MemoEntry, Recursion, Walk};
use lightcone_core::tree::Plane;

use super::node_pictures::NodePictures;
use crate::model::look::{self, icon};

const STAGE_TIME: Duration = Duration::from_millis(1600);
const PICTURES_WIDTH: f32 = 270.0;
const GAP: f32 = 7.0;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Node,
    Nine,
    NineResults,
    Four,
    FourResults,
    Joined,
}

pub struct WalkPlayer {
    pub walk: Walk,
    /// Which of the walk's stages is on show.
    position: usize,
    /// When the stage on show began, or `None` if the walk is paused.
    playing_since: Option<Instant>,
}

impl WalkPlayer {
    pub fn new(walk: Walk) -> Self {
        Self { walk, position: 0, playing_since: Some(Instant::now()) }
    }

    fn is_by_kernel(&self) -> bool {
        self.walk.nine.is_empty()
    }

    fn stages(&self) -> &'static [Stage] {
        use Stage::*;
        if self.is_by_kernel() {
            &[Node, Joined]
        } else {
            &[Node, Nine, NineResults, Four, FourResults, Joined]
        }
    }

    pub fn controls(&mut self, ui: &mut Ui) {
        let last = self.stages().len() - 1;
        if self.playing_since.is_some_and(|since| since.elapsed() >= STAGE_TIME) {
            self.position = (self.position + 1).min(last);
            self.playing_since = (self.position < last).then(Instant::now);
        }
        if ui.add_enabled(self.position > 0, Button::new("Back")).clicked() {
            self.position -= 1;
            self.playing_since = None;
        }
        let is_playing = self.playing_since.is_some();
        if ui
            .button(if is_playing { icon::PAUSE } else { icon::PLAY })
            .on_hover_text("Play the stages")
            .clicked()
        {
            self.playing_since = (!is_playing).then(Instant::now);
            if self.position == last {
                self.position = 0;
            }
        }
        if ui.add_enabled(self.position < last, Button::new("Forward")).clicked() {
            self.position += 1;
            self.playing_since = None;
        }
        if let Some(since) = self.playing_since {
            ui.ctx().request_repaint_after(STAGE_TIME.saturating_sub(since.elapsed()));
        }
    }

    /// Shows the stage's squares, and returns the one that was clicked, if it can be gone into.
    pub fn pictures(&self, ui: &mut Ui, pictures: &mut NodePictures) -> Option<Plane> {
        let stage = self.stages()[self.position];
        let entries: &[MemoEntry] = match stage {
            Stage::Node | Stage::Joined => std::slice::from_ref(&self.walk.whole),
            Stage::Nine | Stage::NineResults => &self.walk.nine,
            Stage::Four | Stage::FourResults => &self.walk.four,
        };
        let shows_results = matches!(stage, Stage::NineResults | Stage::FourResults | Stage::Joined);
        let across = entries.len().isqrt();
        let side = PICTURES_WIDTH / across as f32 - GAP;
        let mut chosen = None;
        Grid::new(("stage", across)).spacing([GAP, GAP]).min_col_width(0.0).show(ui, |ui| {
            for row in entries.chunks(across) {
                for entry in row {
                    let (border, how) = match entry.step_log2 {
                        None => (None, "only its centre is taken"),
                        Some(_) if entry.square.is_empty() => (None, "empty, so there is nothing to do"),
                        Some(_) if entry.found => (Some(look::GREEN), "found in the memo"),
                        Some(_) => (Some(look::AMBER), "computed"),
                    };
                    let node = if shows_results { &entry.result } else { &entry.square };
                    let response = pictures.show(ui, node, side, border);
                    let can_be_entered = across > 1 && border.is_some();
                    if response.on_hover_text(look::capitalised(how)).clicked() && can_be_entered {
                        chosen = Some(entry.square.clone());
                    }
                }
                ui.end_row();
            }
        });
        chosen
    }

    pub fn caption(&self) -> &'static str {
        match self.stages()[self.position] {
            Stage::Node => "The node. Its cells decide the future of its central half.",
            Stage::Nine => "Nine overlapping sub-squares, each half as wide. Click one to go into it.",
            Stage::NineResults => "The result of each: its own centre, further on in time.",
            Stage::Four => "Those results, regrouped into four overlapping squares.",
            Stage::FourResults if self.walk.recursion == Recursion::OneGeneration => {
                "Time has moved enough, so only the centre of each is taken."
            }
            Stage::FourResults => "The result of each of the four.",
            Stage::Joined if self.is_by_kernel() => {
                "A node this small goes to the vector kernel, which works out its centre cell by cell."
            }
            Stage::Joined => "Joined, they are the node's result, which the memo now keeps.",
        }
    }
}
