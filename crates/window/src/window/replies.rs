//! Acting on the worker's news, and on closing or quitting that has waited for it.

use lightcone_core::error::Error;
use lightcone_core::render::Colours;
use lightcone_documents::document::{
    Answer, DocumentId, Message, Notice, Outcome, Output, Question, Request, Scope, Snapshot, Source, Study,
    TakenCensus,
};
use lightcone_documents::worker::{News, Reply};

use super::app::App;
use crate::dialogs::questions::{FinishExport, Overwrite, Replace, ReplaceRule, SaveChanges};
use crate::model::annotations::Finding;
use crate::model::intent::Intent;
use crate::model::purpose::Purpose;
use crate::tabs::leaving::Step;
use crate::tabs::row::Placement;
use crate::tabs::tab::Tab;

impl App {
    pub fn take_news(&mut self) {
        let News { mut snapshots, replies, notices, effects, query } = self.worker.take_news();
        // These come first, since they may bring the tabs that the snapshots are for.
        for effect in effects {
            self.take_effect(effect);
        }
        if self.tabs.front_mut().pointer.lookahead.take_outcomes() {
            self.context.request_repaint();
        }
        // Among the marks for births and deaths, a trail would be taken for a third kind of cell.
        let leaves_trails = self.settings.colours == Colours::Trails && !self.choices.shows_neighbour_counts;
        let front = self.tabs.front();
        match snapshots.get(&front.id()) {
            Some(new) if new.pattern.rule != front.snapshot.pattern.rule => self.notices.drop_seen(),
            Some(new) if new.selection.is_some() && self.greeting.shows_hint => {
                self.greeting.shows_hint = false
            }
            Some(new) if new.revision != front.snapshot.revision => {
                self.notices.drop_seen_information();
                self.greeting.shows_hint = false;
            }
            _ => {}
        }
        for id in snapshots.keys().copied().collect::<Vec<_>>() {
            if let Some(tab) = self.tabs.get_mut(id)
                && let Some(snapshot) = snapshots.remove(&id)
            {
                tab.update(snapshot, leaves_trails);
            }
        }
        // What is left is for documents that have just been opened.
        for reply in replies {
            let snapshot = snapshots.remove(&reply.document);
            self.take_reply(reply, snapshot);
        }
        for notice in notices {
            self.notices.add(notice);
        }
        if let Some(query) = query {
            self.take_query(query);
        }
    }

    fn take_reply(
        &mut self,
        Reply { document: id, message, outcome }: Reply,
        first_snapshot: Option<Snapshot>,
    ) {
        let opening = self.tabs.take_opening(id);
        match (&message, self.tabs.get(id)) {
            (Message::Script(_), _) => return self.end_script(outcome.map(drop)),
            (Message::Request(Request::Study(Study::Pursue)), Some(tab)) => {
                tab.document.steer(|playback| playback.is_held = false)
            }
            (Message::Request(Request::Build { .. }), Some(_)) => {
                self.tabs.get_mut(id).into_iter().for_each(Tab::make_room_for_ghost)
            }
            (Message::Request(Request::Write(Output::Stamp(_), _)), _) => self.panels.library.read_again(),
            _ => {}
        }
        match outcome {
            Ok(Outcome::Opened) => {
                let (Some(opening), Some(snapshot)) = (opening, first_snapshot) else { return };
                if let (Message::Open { source, .. }, Some(path)) = (&message, &snapshot.path)
                    && source.path().is_some()
                {
                    self.settings.add_recent(path.clone());
                }
                if let Placement::ReloadOf(old) = opening.placement
                    && self.tabs.get(old).is_some_and(|old| old.snapshot.unsaved.is_none())
                {
                    self.leaving.close(old);
                }
                self.tabs.add(opening, snapshot);
                if let (Message::Open { source: Source::Ash(census), .. }, Some(tab)) =
                    (message, self.tabs.get_mut(id))
                {
                    tab.show_census(TakenCensus { scope: Scope::Whole, census, is_apart: false });
                }
            }
            Ok(Outcome::Reopened(old_id)) => {
                if let (Some(opening), Some(snapshot)) = (opening, first_snapshot) {
                    self.tabs.reopen(opening.document, snapshot, old_id);
                }
            }
            Ok(Outcome::NothingToReopen) if self.greeting.last_tabs.is_empty() => {
                let text = "There is no closed tab to bring back. A large one is kept only if the memory cap allows.";
                self.notices.add(Notice::information(text));
            }
            Ok(Outcome::NothingToReopen) => self.reopen_last_tabs(),
            Ok(Outcome::Copied(text)) => self.context.copy_text(text),
            Ok(Outcome::Saved(path)) => self.settings.add_recent(path),
            Ok(Outcome::Asks(question)) => self.ask(id, question),
            Ok(Outcome::Answered(Answer::Census(taken))) if taken.is_apart => {
                self.open(Source::Ash(taken.census), Placement::NewTab)
            }
            Ok(Outcome::Answered(answer)) => {
                if let Some(notice) = self.tabs.get_mut(id).and_then(|tab| tab.take_answer(answer)) {
                    self.notices.add(notice);
                }
            }

            Ok(Outcome::Found(found, among)) => {
                if let Some(tab) = self.tabs.get_mut(id) {
                    tab.annotations.finding = Some(Finding::new(found, among));
                    tab.annotations.drop_stale_finding(&tab.snapshot);
                }
            }
            Ok(Outcome::NotWoundBack(cells)) => {
                if let Some(tab) = self.tabs.get_mut(id) {
                    tab.annotations.not_wound_back = Some(cells);
                }
            }
            Ok(Outcome::Explained(walk)) => self.panels.inspector.show_walk(id, *walk),
            // A tab goes only once its document has said that it may, so none is ever kept open.
            Ok(Outcome::Done | Outcome::Closed | Outcome::KeptOpen) => {}
            Err(error) => self.report(&message, &error),
        }
    }

    fn ask(&mut self, id: DocumentId, question: Question) {
        match question {
            Question::Where => self.choose_file(id, Purpose::Write(Output::Pattern)),
            Question::Overwrite { path, losses } => self.dialogs.open(Some(id), Overwrite { path, losses }),
            Question::ReplaceRule(path, text) => self.dialogs.open(Some(id), ReplaceRule { path, text }),
            Question::Replace(path, output) => self.dialogs.open(Some(id), Replace { path, output }),
        }
    }

    fn report(&mut self, message: &Message, error: &Error) {
        let is_save = matches!(message, Message::Request(request) if request.is_save());
        let is_cancelled = matches!(error, Error::Cancelled);
        // Whoever was leaving should see what went wrong first.
        if is_save || !is_cancelled {
            self.leaving.cancel();
        }
        // A cancel is no news, except that a save which did not happen must never look as if it had.
        if is_cancelled && !is_save {
            return;
        }
        self.notices.add(Notice::error(match message.describe().attempt {
            Some(attempt) => format!("Could not {attempt}: {error}"),
            None => error.to_string(),
        }));
    }

    /// Takes closing or quitting as far as it can go without an answer from the user or the worker.
    pub fn go_on_leaving(&mut self) {
        while !self.is_asking()
            && !self.has_quit
            && let Some(step) = self.leaving.next_step(&self.tabs)
        {
            match step {
                Step::AskAboutExport(id) => self.dialogs.open(Some(id), FinishExport),
                Step::AskAboutEdits(consents) => {
                    let id = consents[0].0;
                    let view = &self.tabs.get(id).unwrap_or(self.tabs.front()).view;
                    let in_view = view.camera.view(view.size());
                    self.dialogs.open(Some(id), SaveChanges::new(consents, in_view));
                }
                Step::SaveDrawings(id) => self.carry_out(id, Intent::Request(Request::SaveDrawings)),
                Step::OpenEmptyTab => self.open(Source::Empty, Placement::NewTab),
                Step::Close(id, consent) => self.tabs.close(id, consent),
                Step::Quit => {
                    self.worker.finish();
                    self.has_quit = true;
                }
            }
            self.context.request_repaint();
        }
    }
}
