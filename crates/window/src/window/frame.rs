//! The three ways in which a shell drives the window: a key, a frame, and news with no frame.

use egui::Event;
use lightcone_documents::document::Request;

use super::app::App;
use crate::model::menus::Item;

/// Whether a key is a function key, such as F1. Such a key types nothing, so a text field never needs it.
fn is_function_key(key: &str) -> bool {
    key.rsplit_once('F').is_some_and(|(_, number)| number.parse::<u8>().is_ok())
}

impl App {
    /// Does all that needs no drawing. A hidden window gets no frames, and must still be able to quit.
    pub fn catch_up(&mut self) {
        self.take_news();
        self.take_chosen_file();
        self.go_on_leaving();
    }

    /// Takes a key, named as in the table of menus. Returns false if it is for a box, and so for egui.
    pub fn press_key(&mut self, key: Option<&str>, is_repeat: bool) -> bool {
        if let Some(key) = key.filter(|_| self.file_browser().is_some()) {
            return self.take_key_in_browser(key);
        }
        if self.is_covered() {
            return key.is_some_and(|key| self.dialogs.take_key(key));
        }
        if self.awaits_focus() {
            return false;
        }
        let is_in_text = self.is_in_text();
        if key.is_some_and(|key| self.panels.library.take_key(key, is_in_text)) {
            self.context.request_repaint();
            return true;
        }
        let action = key.and_then(|key| self.settings.keys.action_for(key));
        if !is_in_text
            && let Some(key) = key
            && self.take_key_for_script(key, action, is_repeat)
        {
            return true;
        }
        let is_chord = key.is_some_and(|key| key.starts_with("Ctrl+"));
        let leaves_text = is_chord && action.is_some_and(|action| Item::of(action).works_while_typing);
        if is_in_text && !leaves_text && !key.is_some_and(is_function_key) {
            return false;
        }
        if let Some(action) = action.filter(|action| !is_repeat || Item::of(*action).repeats) {
            self.take_news();
            self.perform(action);
            self.go_on_leaving();
        }
        true
    }

    /// One pass of the interface. `buffer_scale` is the buffer's pixels for each of the screen's.
    pub fn update(&mut self, buffer_scale: f32) {
        // A click was aimed at the last frame's picture, so nothing that has happened since may change that yet.
        let is_press = |event: &Event| matches!(event, Event::PointerButton { pressed: true, .. });
        if self.context.input(|input| input.events.iter().any(is_press)) {
            self.context.request_repaint();
        } else {
            self.take_news();
            self.take_chosen_file();
            self.choose_front_tab();
        }
        if self.context.input(|input| input.events.contains(&Event::WindowFocused(true))) {
            self.tabs.look_for_changed_files();
            for tab in self.tabs.all().iter().filter(|tab| tab.snapshot.pattern.rule.file().is_some()) {
                tab.document.request(Request::RereadRule);
            }
        }
        if self.tabs.front_mut().fly(self.context.input(|input| input.stable_dt)) {
            self.context.request_repaint();
        }

        let intents = self.lay_out(buffer_scale);
        let shown = self.tabs.front().id();
        for intent in intents {
            self.carry_out(shown, intent);
        }
        // This comes last, so that an edit made in this very frame is waited for.
        self.go_on_leaving();
        self.go_on_solving();
        self.end_frame();
    }

    fn choose_front_tab(&mut self) {
        if let Some(document) = self.dialogs.document() {
            self.tabs.show(document);
        } else if !self.is_asking() {
            self.tabs.settle();
        }
    }
}
