//! Starting the Solve panel's search, and keeping its ghost and the view up with it.

use lightcone_core::editor::Command;

use super::app::App;
use crate::model::sides::Side;
use crate::solve::panel::NextSearch;
use crate::solve::problem::Problem;
use crate::solve::run::SolveRun;

/// A search may use the memory that the patterns leave of the cap, and always one part in this many.
const LEAST_MEMORY_SHARE: usize = 4;
/// The view shows this many cells round a result that it has moved to.
const SURROUNDINGS: u8 = 4;

impl App {
    /// Does what the panel has asked for, and takes in the search's results. Call this in every frame.
    pub fn go_on_solving(&mut self) {
        let panel = &mut self.panels.solve;
        if !self.choices.sides.is_open(Side::Solve) {
            panel.stop();
        }
        panel.run.take_if(|run| self.tabs.get(run.document).is_none());
        self.start_solving();
        if self.panels.solve.run.as_mut().is_some_and(SolveRun::take_news) {
            self.context.request_repaint();
        }
        self.show_solved_ghost();
    }

    fn start_solving(&mut self) {
        let panel = &mut self.panels.solve;
        let Some((id, next_search)) = panel.next_search.take() else { return };
        let Some(tab) = self.tabs.get(id) else { return };
        self.context.request_repaint();
        let problem = match next_search {
            NextSearch::Of(problem) => *problem,
            NextSearch::Afresh => {
                // A run may have taken a step that is not on show yet.
                if tab.document.playback().is_playing() {
                    tab.pause_and_request(Command::GoTo(tab.snapshot.pattern.generation.clone()));
                }
                if !tab.document.is_idle() {
                    panel.next_search = Some((id, NextSearch::Afresh));
                    return;
                }
                if tab.snapshot.ghost.is_some() {
                    tab.document.request(Command::DropGhost);
                }
                Problem::new(&panel.form, &tab.snapshot, tab.view.cell(tab.view.rect.center()))
            }
        };
        let cap = self.worker.usage().limit;
        let memory = cap.saturating_sub(problem.pattern.plane.store().bytes()).max(cap / LEAST_MEMORY_SHARE);
        let options = self.environment.options.clone().limited_to(memory, self.environment.options.threads);
        panel.begin(SolveRun::start(id, problem, options, &self.environment.wake));
    }

    /// Puts the result's ghost on the front tab, if it is for the pattern that is there.
    fn show_solved_ghost(&mut self) {
        let tab = self.tabs.front_mut();
        let is_open = self.choices.sides.is_open(Side::Solve);
        let run = self.panels.solve.run.as_mut();
        let mut run =
            run.filter(|run| is_open && run.document == tab.id() && run.is_about(&tab.snapshot.pattern));
        if let Some(run) = &mut run
            && let Some(shown) = &run.shown
            && std::mem::take(&mut run.wants_view)
            && !tab.view.shows(&shown.solved.rect())
        {
            tab.stop_following();
            tab.fit_to(Some(shown.solved.rect().grown(SURROUNDINGS)));
            self.context.request_repaint();
        }
        tab.annotations.solved_ghost = run.and_then(|run| Some(run.shown.as_ref()?.ghost.clone()));
    }
}
