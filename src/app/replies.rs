//! Acting on the worker's news, and on closing or quitting that has waited for it.

use super::dialogs::questions::{FinishExport, Overwrite, Replace, SaveChanges};
use super::files::Purpose;
use super::leaving::Step;
use super::remarks::Finding;
use super::tabs::Placement;
use super::window::App;
use crate::document::{
    DocumentId, Inventory, Message, Notice, Outcome, Question, Request, Scope, Snapshot, Source, file_name,
};
use crate::error::Error;
use crate::render::Colours;
use crate::worker::{News, Reply};

impl App {
    pub(super) fn take_news(&mut self) {
        let News { mut snapshots, replies, notices, effects, query } = self.worker.take_news();
        // These come first, since they may bring the tabs that the snapshots are for.
        for effect in effects {
            self.take_effect(effect);
        }
        let leaves_trails = self.settings.colours == Colours::Trails;
        let front = self.tabs.front();
        match snapshots.get(&front.id()) {
            Some(new) if new.state.rule != front.snapshot.state.rule => self.notices.drop_seen(),
            Some(new) if new.revision != front.snapshot.revision => self.notices.drop_seen_information(),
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
            (Message::Errand(_), _) => return self.end_script(outcome.map(drop)),
            (Message::Request(Request::Pursue), Some(tab)) => {
                tab.document.steer(|drive| drive.is_held = false)
            }
            (Message::Request(Request::KeepStamp(..)), _) => self.panels.library.read_again(),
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
                self.tabs.add(opening, snapshot);
                if let (Message::Open { source: Source::Ash(ash), .. }, Some(tab)) =
                    (message, self.tabs.get_mut(id))
                {
                    tab.take_inventory(Inventory { scope: Scope::Whole, ash, is_apart: false });
                }
            }
            Ok(Outcome::Copied(text)) => self.context.copy_text(text),
            Ok(Outcome::Saved(path)) => self.settings.add_recent(path),
            Ok(Outcome::Asks(question)) => self.ask(id, question, message),
            Ok(Outcome::Identified(identity)) => {
                if let Some(tab) = self.tabs.get_mut(id) {
                    tab.remarks.identity = Some(*identity);
                }
            }
            Ok(Outcome::Counted(inventory)) if inventory.is_apart => {
                self.open(Source::Ash(inventory.ash), Placement::NewTab)
            }
            Ok(Outcome::Counted(inventory)) => {
                if let Some(tab) = self.tabs.get_mut(id) {
                    tab.take_inventory(inventory);
                }
            }
            Ok(Outcome::Found(found, among)) => {
                if let Some(tab) = self.tabs.get_mut(id) {
                    tab.remarks.finding = Some(Finding::new(found, among));
                    tab.remarks.drop_stale_finding(&tab.snapshot);
                }
            }
            Ok(Outcome::Pursued(pursuit)) => {
                if let Some(tab) = self.tabs.get_mut(id) {
                    tab.pursue(pursuit);
                }
            }
            Ok(Outcome::Explained(walk)) => self.panels.inspector.show_walk(id, *walk),
            // A tab goes only once its document has said that it may, so none is ever kept open.
            Ok(Outcome::Done | Outcome::Closed | Outcome::KeptOpen) => {}
            Err(error) => self.report(id, &message, &error),
        }
    }

    fn ask(&mut self, id: DocumentId, question: Question, message: Message) {
        match (question, message) {
            (Question::Where, _) => self.choose_file(id, Purpose::Save),
            (Question::Overwrite { path, losses }, _) => {
                self.dialogs.open(Some(id), Overwrite { path, losses })
            }
            (Question::Replace(path), Message::Request(request)) => {
                self.dialogs.open(Some(id), Replace { path, request })
            }
            (Question::Replace(_), _) => {}
        }
    }

    fn report(&mut self, id: DocumentId, message: &Message, error: &Error) {
        let is_save = matches!(message, Message::Request(Request::Save { .. } | Request::SaveAs(_)));
        let is_cancelled = matches!(error, Error::Cancelled);
        // Whoever was leaving should see what went wrong first.
        if is_save || !is_cancelled {
            self.leaving.cancel();
        }
        // A cancel is no news, except that a save which did not happen must never look as if it had.
        if is_cancelled && !is_save {
            return;
        }
        let own_name = self.tabs.get(id).map(|tab| tab.snapshot.name.clone()).unwrap_or_default();
        let attempt = match message {
            Message::Open { source, .. } => format!("open {}", source.name()),
            Message::Request(Request::Paste(_)) => "paste the clipboard".into(),
            Message::Request(Request::Tile(_)) => "tile with the clipboard".into(),
            Message::Request(Request::Find(_)) => "look for the selection or the clipboard".into(),
            Message::Request(Request::Census) => "take a census".into(),
            Message::Request(Request::KeepStamp(_, name)) => format!("keep {name}"),
            Message::Request(Request::Stamp(source)) => format!("paste {}", source.name()),
            Message::Request(Request::Save { .. }) => format!("save {own_name}"),
            Message::Request(Request::SaveAs(to)) => format!("save {}", file_name(&to.path)),
            Message::Request(
                Request::ExportPicture(to, _) | Request::ExportPopulations(to) | Request::ExportText(to, _),
            ) => {
                format!("export {}", file_name(&to.path))
            }
            _ => return self.notices.add(Notice::error(error.to_string())),
        };
        self.notices.add(Notice::error(format!("Could not {attempt}: {error}")));
    }

    /// Takes closing or quitting as far as it can go without an answer from the user or the worker.
    pub(super) fn go_on_leaving(&mut self) {
        while !self.is_asking()
            && !self.has_quit
            && let Some(step) = self.leaving.next_step(&self.tabs)
        {
            match step {
                Step::AskAboutExport(id) => self.dialogs.open(Some(id), FinishExport),
                Step::AskAboutEdits(id, consent) => self.dialogs.open(Some(id), SaveChanges(consent)),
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
