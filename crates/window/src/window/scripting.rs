//! Starting a script, and acting on what it does and asks while it runs.

use lightcone_core::error::{Error, Result, plain};
use lightcone_documents::document::Notice;
use lightcone_documents::script::{Effect, LayerView, Query, Script, Setup, Sight, Switch};

use super::app::{App, ClipboardUse};
use crate::model::action::{Action, Tool, WindowAction};
use crate::model::purpose::Purpose;
use crate::model::scene::ScriptRun;
use crate::model::view::Tracking;
use crate::scripts::dialogs::{AskChoice, AskText, ScriptKeys};
use crate::scripts::events;
use crate::scripts::menu::scripts_in;
use crate::tabs::tab::Tab;

/// Golly's names for the tools.
const CURSORS: [(Tool, &str); 4] =
    [(Tool::Draw, "Draw"), (Tool::Eyedropper, "Pick"), (Tool::Select, "Select"), (Tool::Pan, "Move")];
/// A script's message or title is cut to this many characters.
const LONGEST_LINE: usize = 300;

fn one_line(text: &str) -> String {
    plain(text.trim()).chars().take(LONGEST_LINE).collect()
}

impl App {
    pub fn run_script(&mut self, script: Script) {
        if self.script.is_some() {
            return;
        }
        if let Script::File(path) = &script {
            self.settings.add_recent_script(path.clone());
        }
        // A script expects the view to stay where it is, or where the script puts it.
        let view = &mut self.tabs.front_mut().view;
        if matches!(view.tracking, Tracking::Body { .. }) {
            view.tracking = Tracking::Off;
        }
        let front = self.tabs.front();
        front.pause();
        self.notices.drop_seen();
        self.greeting.shows_hint = false;
        self.printout.clear();
        let view = |tab: &Tab| LayerView {
            document: tab.id(),
            camera: tab.view.camera.clone(),
            step: tab.document.playback().step().clone(),
        };
        let setup = Setup {
            script: script.clone(),
            layers: self.tabs.all().iter().map(view).collect(),
            current: self.tabs.front_position(),
            viewport: front.view.size(),
            switches: vec![
                (Switch::AutoFit, (front.view.tracking == Tracking::Fit).into()),
                (Switch::DrawingState, self.choices.pen_under(&front.snapshot.pattern.rule).into()),
                (Switch::GridLines, self.settings.grid_lines.into()),
                (Switch::Icons, self.settings.icons.into()),
            ],
            cursor: CURSORS
                .iter()
                .find(|(tool, _)| *tool == self.choices.tool)
                .map_or("Select", |(_, name)| name),
        };
        self.worker.run_script(&front.document, setup);
        self.script = Some(ScriptRun {
            name: script.name(),
            message: String::new(),
            is_error: false,
            title: None,
            is_listening: false,
        });
        self.last_script = Some(script);
    }

    pub fn run_script_again(&mut self) {
        let most_recent = self.settings.recent_scripts.first().cloned().map(Script::File);
        match self.last_script.clone().or(most_recent) {
            Some(script) => self.run_script(script),
            None => self.choose_file(self.tabs.front().id(), Purpose::Script),
        }
    }

    pub fn open_script_keys(&mut self) {
        let folder = self.settings.scripts_folder_or(&self.environment.scripts_folder);
        let mut scripts = folder.map(scripts_in).unwrap_or_default();
        scripts.extend(self.settings.recent_scripts.iter().cloned());
        scripts.extend(self.settings.script_keys.values().cloned());
        self.dialogs.open(None, ScriptKeys::new(scripts));
    }

    /// Takes note that the script has ended. Its error or its last message stays on show for a while, as a notice.
    pub fn end_script(&mut self, outcome: Result<()>) {
        let Some(ScriptRun { name, message, is_error, .. }) = self.script.take() else { return };
        self.notices.add(match outcome {
            Err(Error::Cancelled) => {
                Notice::information(format!("Stopped {name}. Undo takes back what it did."))
            }
            Err(error) => Notice::error(plain(&error.to_string())),
            Ok(()) if message.is_empty() => return,
            Ok(()) if is_error => Notice::warning(message),
            Ok(()) => Notice::information(message),
        });
    }

    pub fn take_effect(&mut self, effect: Effect) {
        let Some(run) = &mut self.script else { return };
        match effect {
            Effect::NewLayer(id, snapshot) => self.tabs.push(Tab::new(self.worker.handle_of(id), *snapshot)),
            Effect::CloseLayer(id, consent) => self.tabs.close(id, consent),
            Effect::Layers { order, current } => {
                for (position, id) in order.into_iter().enumerate() {
                    self.tabs.move_to(id, position);
                }
                self.tabs.show(current);
            }
            Effect::View(id, camera) => {
                if let Some(tab) = self.tabs.get_mut(id) {
                    tab.view.set_camera(camera);
                }
            }
            Effect::Step(id, step, rate) => {
                let Some(tab) = self.tabs.get(id) else { return };
                tab.document.steer(|playback| {
                    playback.set_step(step);
                    playback.set_rate(rate.unwrap_or(u64::MAX));
                });
            }
            Effect::Message { text, is_error } => {
                run.message = one_line(&text);
                run.is_error = is_error;
            }
            Effect::Printed(text) => self.printout.add(&text),
            Effect::Notice(notice) => self.notices.add(notice),
            Effect::Title(title) => run.title = Some(one_line(&title)),
            Effect::Clipboard(text) => self.context.copy_text(text),
            Effect::Switch(Switch::AutoFit, 0) => self.tabs.front_mut().view.tracking = Tracking::Off,
            Effect::Switch(Switch::AutoFit, _) => self.tabs.front_mut().view.tracking = Tracking::Fit,
            Effect::Switch(Switch::DrawingState, state) => self.choices.pen = u8::try_from(state).ok(),
            Effect::Switch(Switch::GridLines, value) => self.settings.grid_lines = value != 0,
            Effect::Switch(Switch::Icons, value) => self.settings.icons = value != 0,
            Effect::Cursor(cursor) => {
                self.choices.tool =
                    CURSORS.iter().find(|(_, name)| *name == cursor).map_or(Tool::Pan, |(tool, _)| *tool);
            }
            Effect::Listen(is_listening) => run.is_listening = is_listening,
            Effect::Event(event) => {
                if let Some(action) =
                    events::key_name(&event).and_then(|key| self.settings.keys.action_for(&key))
                {
                    self.perform(action);
                }
            }
        }
    }

    pub fn take_query(&mut self, query: Query) {
        // A script that has been stopped may have asked just before.
        let is_waiting = self.worker.activity().is_some_and(|job| !job.control.is_cancelled());
        let (Some(run), true) = (&self.script, is_waiting) else { return };
        let or_name =
            |title: String| if title.trim().is_empty() { run.name.clone() } else { one_line(&title) };
        match query {
            Query::Text { title, prompt, initial } => {
                self.dialogs.open(None, AskText { title: or_name(title), prompt, text: initial })
            }
            Query::Choice { title, message, answers, way_out } => {
                self.dialogs.open(None, AskChoice { title: or_name(title), message, answers, way_out })
            }
            Query::Path { title, folder, name, is_new, is_folder } => {
                let purpose = Purpose::ForScript { title: or_name(title), folder, name, is_new, is_folder };
                self.choose_file(self.tabs.front().id(), purpose);
            }
            Query::Clipboard => self.wanted_clipboard = Some(ClipboardUse::Answer),
        }
    }

    /// Gives a key to the script that is running, or starts the one that it is bound to. Returns whether it did.
    pub fn take_key_for_script(&mut self, key: &str, action: Option<Action>, is_repeat: bool) -> bool {
        match (&self.script, self.settings.script_keys.get(key)) {
            (Some(_), _) if key == "Esc" => self.perform(WindowAction::Stop.into()),
            (Some(_), _)
                if matches!(action, Some(Action::Window(WindowAction::Stop | WindowAction::Quit))) =>
            {
                return false;
            }
            (Some(run), _) if run.is_listening => self.worker.send_event(events::key_pressed(key)),
            (None, Some(_)) if is_repeat => {}
            (None, Some(path)) => self.run_script(Script::File(path.clone())),
            _ => return false,
        }
        true
    }

    pub fn show_script(&self) {
        let Tab { view, pointer, document, .. } = self.tabs.front();
        let pointer = pointer.position.map(|point| view.cell(point));
        self.worker.show_script(Sight {
            document: document.id(),
            camera: view.camera.clone(),
            viewport: view.size(),
            pointer,
        });
    }
}
