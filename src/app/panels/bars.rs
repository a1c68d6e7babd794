//! The menus and the toolbar.

use egui::{
    Button, Color32, Context, Frame, MenuBar, Response, RichText, TopBottomPanel, Ui, WidgetText, vec2,
};

use crate::app::actions::{Action, Entry, Group, MENUS, Tool};
use crate::app::{App, keys, look};
use crate::count::brief_step;

impl App {
    pub(in crate::app) fn bars(&mut self, context: &Context) {
        let frame = Frame::side_top_panel(&context.style()).inner_margin(egui::Margin {
            left: 8,
            right: 8,
            top: 3,
            bottom: 7,
        });
        TopBottomPanel::top("bars").frame(frame).show(context, |ui| {
            MenuBar::new().ui(ui, |ui| {
                ui.spacing_mut().button_padding = vec2(7.0, 2.0);
                for (title, groups) in MENUS {
                    ui.menu_button(*title, |ui| self.menu(ui, groups));
                }
            });
            ui.spacing_mut().interact_size.y = 28.0;
            ui.horizontal_wrapped(|ui| self.toolbar(ui));
        });
    }

    fn menu(&mut self, ui: &mut Ui, groups: &[Group]) {
        ui.set_min_width(230.0);
        for (i, Group(name, entries)) in groups.iter().enumerate() {
            if i > 0 && (name.is_empty() || groups[i - 1].0.is_empty()) {
                ui.separator();
            }
            let mut items = |ui: &mut Ui| entries.iter().for_each(|entry| self.menu_item(ui, entry));
            if name.is_empty() { items(ui) } else { drop(ui.menu_button(*name, items)) }
        }
    }

    fn menu_item(&mut self, ui: &mut Ui, entry: &Entry) {
        let tick = if self.is_on(entry.action) == Some(true) { "  ✔" } else { "" };
        let button = Button::new(format!("{}{tick}", entry.label))
            .shortcut_text(entry.keys.first().map(|key| keys::label(key)).unwrap_or_default());
        if ui
            .add_enabled(self.is_available(entry.action), button)
            .on_hover_text(entry.tip)
            .on_disabled_hover_text(entry.tip)
            .clicked()
        {
            self.perform(entry.action);
        }
    }

    /// A button that performs an action, and shows whether that is on.
    pub(in crate::app) fn action_button(
        &mut self,
        ui: &mut Ui,
        action: Action,
        text: impl Into<WidgetText>,
    ) -> Response {
        self.custom_button(
            ui,
            action,
            Button::new(text).selected(self.is_on(action) == Some(true)).min_size(vec2(30.0, 0.0)),
        )
    }

    fn custom_button(&mut self, ui: &mut Ui, action: Action, button: Button) -> Response {
        let tooltip = |ui: &mut Ui| drop(ui.label(action.tooltip()));
        let response = ui
            .add_enabled(self.is_available(action), button)
            .on_hover_ui(tooltip)
            .on_disabled_hover_ui(tooltip);
        if response.clicked() {
            self.perform(action);
        }
        response
    }

    fn toolbar(&mut self, ui: &mut Ui) {
        let drive = self.worker.drive();
        ui.spacing_mut().item_spacing.x = 3.0;
        let group = |this: &mut Self, ui: &mut Ui, buttons: &[(Action, &str)], gap: f32| {
            buttons.iter().for_each(|(action, text)| drop(this.action_button(ui, *action, *text)));
            ui.add_space(gap);
        };
        group(
            self,
            ui,
            &[(Action::Open, "🗁 Open"), (Action::Library, "📚 Library"), (Action::Soup, "🎲 Soup")],
            12.0,
        );
        group(self, ui, &[(Action::Reset, "⏮"), (Action::BackOne, "−1")], 0.0);
        self.custom_button(
            ui,
            Action::Play,
            Button::new(if drive.playing { "⏸ Pause" } else { "▶ Play" }).min_size(vec2(76.0, 0.0)),
        );
        group(self, ui, &[(Action::Generation, "+1"), (Action::Step, "⏭")], 12.0);

        group(self, ui, &[(Action::Slower, "➖")], 0.0);
        let speed = if drive.step == 1u8.into() {
            format!("{} gen/s", drive.rate())
        } else {
            format!("Step {}", brief_step(&drive.step))
        };
        self.custom_button(ui, Action::SetStep, Button::new(speed).min_size(vec2(104.0, 0.0)));
        group(self, ui, &[(Action::Faster, "➕")], 12.0);

        let (fill, text) = if drive.is_hyper() {
            (Color32::from_rgb(255, 226, 130), "⚡ Hold this step")
        } else {
            (look::AMBER, "⚡ Hyperspeed")
        };
        let text = RichText::new(text).size(15.0).color(Color32::from_rgb(36, 24, 0));
        self.custom_button(ui, Action::Hyperspeed, Button::new(text).fill(fill).min_size(vec2(138.0, 0.0)));
        ui.add_space(12.0);
        let tools = [(Tool::Draw, "✏ Draw"), (Tool::Select, "◻ Select"), (Tool::Pan, "✋ Pan")];
        group(self, ui, &tools.map(|(tool, text)| (Action::Use(tool), text)), 12.0);
        group(self, ui, &[(Action::Fit, "⛶ Fit"), (Action::Plots, "📈"), (Action::Inspector, "🔍")], 0.0);
    }
}
