//! The panel itself: the form, how the search stands, and what can be done with its result.

use std::time::Duration;

use egui::{Button, ProgressBar, Ui};
use lightcone_core::editor::{Command, PasteMode};
use lightcone_core::solve::{Site, TriedPlacements};
use lightcone_documents::document::{DocumentId, Object, Source};

use super::aftermaths::AftermathList;
use super::form::{Filling, SolveForm, Wish};
use super::problem::{Problem, SolveEnding, counted};
use super::run::{ShownResult, SolveRun, Standing};
use crate::model::action::WindowAction;
use crate::model::intent::Intent;
use crate::model::look;
use crate::model::scene::Scene;

/// The progress bar is drawn again this often.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);
/// A search that has run out of time can be given this many times as long.
const MORE_TIME: u32 = 10;
/// An ancestor that is proved not to exist can be given this many more cells of margin.
const MORE_MARGIN: usize = 2;

/// A search that is waiting for the window to start it.
pub enum NextSearch {
    /// It is of what the form says, and of the pattern as it is once its tab has come to rest.
    Afresh,
    Of(Box<Problem>),
}

/// There is one search at a time for the whole window, since each takes every core.
#[derive(Default)]
pub struct SolvePanel {
    pub form: SolveForm,
    pub next_search: Option<(DocumentId, NextSearch)>,
    pub run: Option<SolveRun>,
    list: AftermathList,
}

fn time_in_words(time: Duration) -> String {
    counted(time.as_secs().div_ceil(60) as usize, "minute")
}

/// Says what has been proved, when a search has ended with no result.
fn proof_in_words(problem: &Problem) -> String {
    let none = if problem.seen.is_empty() { "none" } else { "no other" };
    let place = match (problem.form.wish, problem.form.filling) {
        (Wish::Ancestor, _) => format!("within {} of it", counted(problem.margin, "cell")),
        (_, Filling::StillLife) => "within this area".into(),
        _ => "that stays within this area".into(),
    };
    format!("Proved impossible: there is {none} {place}.")
}

fn tried_in_words(tried: &TriedPlacements) -> String {
    let count = tried.aftermaths.iter().map(|aftermath| aftermath.placements.len()).sum();
    match (count, tried.is_complete) {
        (0, true) => "The two can never meet, since neither comes near the other.".into(),
        (_, true) => format!("Tried all {}. Choose an outcome.", counted(count, "placement")),
        (_, false) => {
            format!("Time ran out after {}.", counted(count, "placement"))
        }
    }
}

impl SolvePanel {
    pub fn begin(&mut self, run: SolveRun) {
        self.run = Some(run);
        self.list.choice = None;
    }

    /// Stops the search, and returns whether there was one.
    pub fn stop(&mut self) -> bool {
        let was_waiting = self.next_search.take().is_some();
        self.run.as_mut().is_some_and(SolveRun::stop) || was_waiting
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, document: DocumentId) -> Vec<Intent> {
        let is_submitted = self.form.show(ui, scene);
        // An answer would be taken for that of the question above it.
        self.run.take_if(|run| !run.is_searching() && run.problem.form.wish != self.form.wish);
        ui.add_space(look::GAP);
        let refusal = Site::check_rule(&scene.snapshot.pattern.rule).err();
        let refusal = refusal.map(|error| look::sentence(&error.to_string()));
        let obstacle = refusal.or_else(|| self.form.what_is_missing(scene).map(String::from));
        ui.horizontal(|ui| {
            let label = if self.form.wish == Wish::Placements { "Try every placement" } else { "Find it" };
            let can_start = obstacle.is_none() && scene.script.is_none();
            if ui.add_enabled(can_start, Button::new(label)).clicked() || (can_start && is_submitted) {
                self.next_search = Some((document, NextSearch::Afresh));
            }
            // These share the row, so that nothing moves from under the pointer when the search ends.
            if let Some(SolveRun { standing: Standing::Searching(job), .. }) = &self.run {
                let progress = job.control.progress();
                if ui.button(scene.settings.keys.with_hint("Stop", WindowAction::Stop)).clicked() {
                    self.stop();
                }
                ui.add(ProgressBar::new(progress).desired_height(look::GAP));
                ui.ctx().request_repaint_after(PROGRESS_INTERVAL);
            }
        });
        if let Some(obstacle) = obstacle {
            ui.label(obstacle);
        }
        let Some(run) = &self.run else { return Vec::new() };
        ui.separator();
        if run.document == document {
            return self.show_run(ui, scene);
        }
        let is_clicked = ui.button("Go to the last search's tab").clicked();
        Vec::from_iter(is_clicked.then_some(Intent::ShowTab(run.document)))
    }

    fn show_run(&mut self, ui: &mut Ui, scene: &Scene) -> Vec<Intent> {
        let Some(run) = &mut self.run else { return Vec::new() };
        let has_list = matches!(run.standing, Standing::Ended(SolveEnding::Tried(..)));
        if let Some(ShownResult { solved, .. }) = &run.shown {
            ui.strong(&solved.description);
        }
        // A list keeps still when a row is chosen, because there is as much above it as before.
        if !(has_list && run.shown.is_some()) {
            ui.label(standing_in_words(run));
        }
        let mut next = offer_more(ui, run);
        let mut intents = Vec::new();
        let mut wants_another = false;
        if run.shown.is_some() || has_list {
            ui.horizontal(|ui| {
                intents = show_placing(ui, scene, run);
                let is_a_change = run.shown.as_ref().is_some_and(|shown| shown.clip.is_some());
                wants_another = ui.add_enabled(is_a_change, Button::new("Another")).clicked();
            });
            show_caveat(ui, scene, run);
        }
        if let Standing::Ended(SolveEnding::Tried(subject, tried)) = &run.standing {
            let mut chosen =
                if tried.aftermaths.is_empty() { None } else { self.list.show(ui, subject, tried) };
            if let Some((index, _)) = self.list.choice.filter(|_| wants_another) {
                chosen = self.list.choose(index, subject, tried);
            }
            if let Some(solved) = chosen {
                run.show(solved);
                run.wants_view = true;
            }
        } else if let Some(ShownResult { solved, .. }) = run.shown.as_ref().filter(|_| wants_another) {
            next.insert(run.problem.clone()).seen.push(solved.chosen.clone());
        }
        if let Some(problem) = next {
            self.next_search = Some((run.document, NextSearch::Of(Box::new(problem))));
        }
        intents
    }
}

fn standing_in_words(run: &SolveRun) -> String {
    let problem = &run.problem;
    let time = time_in_words(problem.time);
    match &run.standing {
        Standing::Searching(_) if run.shown.is_some() => "Looking for a smaller one…".into(),
        Standing::Searching(_) => format!("Searching, for up to {time}…"),
        Standing::Stopped if run.shown.is_some() => "There may be a smaller one.".into(),
        Standing::Stopped => "Stopped. There may still be one.".into(),
        Standing::Failed(error) => look::sentence(&format!("Could not solve this: {error}")),
        Standing::Ended(SolveEnding::Smallest) => "None within this area is smaller.".into(),
        Standing::Ended(SolveEnding::Found) if problem.form.wish == Wish::Synthesis => {
            "They take its place.".into()
        }
        Standing::Ended(SolveEnding::Found) => "There may be a smaller one.".into(),
        Standing::Ended(SolveEnding::Impossible) => proof_in_words(problem),
        Standing::Ended(SolveEnding::GaveUp) => "Not found in the time. There may still be one.".into(),
        Standing::Ended(SolveEnding::Tried(_, tried)) => tried_in_words(tried),
    }
}

/// Offers more time or more room to a search that lacked it. Returns the problem to search next, if that is taken up.
fn offer_more(ui: &mut Ui, run: &SolveRun) -> Option<Problem> {
    let problem = &run.problem;
    let is_out_of_time = match &run.standing {
        Standing::Ended(SolveEnding::Tried(_, tried)) => !tried.is_complete,
        standing => matches!(standing, Standing::Ended(SolveEnding::GaveUp)),
    };
    if is_out_of_time {
        let time = problem.time.saturating_mul(MORE_TIME);
        let is_clicked = ui.button(format!("Search for {}", time_in_words(time))).clicked();
        return is_clicked.then(|| Problem { time, ..problem.clone() });
    }
    let lacks_room = problem.form.wish == Wish::Ancestor
        && matches!(run.standing, Standing::Ended(SolveEnding::Impossible));
    let is_clicked = lacks_room && ui.button("Allow more room").clicked();
    is_clicked.then(|| Problem { margin: problem.margin + MORE_MARGIN, ..problem.clone() })
}

/// The buttons that put the result in the pattern, or in a tab of its own.
fn show_placing(ui: &mut Ui, scene: &Scene, run: &mut SolveRun) -> Vec<Intent> {
    let shown = run.shown.as_ref().filter(|shown| shown.clip.is_some());
    let can_place = shown.is_some() && run.is_about(&scene.snapshot.pattern) && scene.script.is_none();
    let places = ui.add_enabled(can_place, Button::new("Place it").selected(can_place)).clicked();
    let opens = ui.add_enabled(shown.is_some(), Button::new("Open in a tab")).clicked();
    let Some(ShownResult { solved, clip, .. }) = shown else { return Vec::new() };
    let Problem { pattern, selection, .. } = &run.problem;
    if opens {
        let object = Object {
            name: "Solution".into(),
            cells: solved.whole.clone(),
            rule: pattern.rule.unbounded(),
            origin: None,
        };
        return vec![Intent::OpenInNewTab(Source::Object(object.into()))];
    }
    if !places {
        return Vec::new();
    }
    let placing = clip.clone().map(|clip| Command::PlaceSnapped {
        clip: Box::new(clip),
        in_the_way: Vec::new(),
        mode: PasteMode::Copy,
    });
    let selection = selection.as_ref().map(|rect| rect.union(&solved.rect()));
    run.stop();
    run.is_placed = true;
    // The result is right only for the generation on show, which may be behind a step that was just asked for.
    let going_back = Command::GoTo(scene.snapshot.pattern.generation.clone());
    [going_back].into_iter().chain(placing).chain([Command::Select(selection)]).map(Intent::from).collect()
}

/// Says why the result cannot be placed, or may not do in the pattern what it does alone.
fn show_caveat(ui: &mut Ui, scene: &Scene, run: &SolveRun) {
    let ignores_neighbours = match &run.standing {
        Standing::Ended(SolveEnding::Tried(subject, _)) => subject.has_neighbours(),
        _ => run.shown.as_ref().is_some_and(|shown| shown.solved.ignores_neighbours),
    };
    let caveat = match run.is_about(&scene.snapshot.pattern) {
        false if run.is_placed => "It has been placed. Undo takes it back.",
        false => "The pattern has changed since this search.",
        true if ignores_neighbours => "It was run by itself. Other cells nearby may disturb it.",
        true => return,
    };
    ui.weak(caveat);
}
