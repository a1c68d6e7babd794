//! What a panel may read, and the buttons that are drawn from it.

use std::path::Path;

use egui::{Button, Pos2, Ui, WidgetText, vec2};

use super::action::{Action, TabAction, Tool, WindowAction};
use super::intent::Intent;
use super::scripting::ScriptRun;
use super::settings::Settings;
use super::sides::{Side, Sides};
use super::view::Tracking;
use crate::document::Snapshot;
use crate::editor::PasteMode;
use crate::rule::Rule;
use crate::tree::Usage;
use crate::worker::Drive;

const NARROWEST_BUTTON: f32 = 30.0;

/// What is chosen for the whole window, and is not kept in the settings.
#[derive(Clone, Copy, Default)]
pub struct Choices {
    pub tool: Tool,
    /// The state to draw in, if one has been chosen.
    pub pen: Option<u8>,
    pub paste_mode: PasteMode,
    pub sides: Sides,
    pub shows_plots: bool,
}

impl Choices {
    pub fn shows_inspector(&self) -> bool {
        self.sides.is_open(Side::Inspector)
    }

    /// The state that drawing gives under a rule.
    pub fn pen_under(&self, rule: &Rule) -> u8 {
        self.pen.filter(|state| rule.states() > 2 && usize::from(*state) < rule.states()).unwrap_or(1)
    }
}

/// The front tab and the window, as they are in this frame.
pub struct Scene<'a> {
    pub snapshot: &'a Snapshot,
    pub drive: Drive,
    pub tracking: Tracking,
    pub settings: &'a Settings,
    pub choices: Choices,
    pub usage: Usage,
    pub tab_count: usize,
    /// How many of the tabs from the last time could be reopened.
    pub last_tab_count: usize,
    /// A menu or a box was open when this frame's input was made.
    pub is_covered: bool,
    pub script: Option<&'a ScriptRun>,
    pub scripts_folder: Option<&'a Path>,
}

impl Scene<'_> {
    /// Whether a click at a point is meant for `ui`, for a panel that reads the pointer's events itself.
    pub fn is_exposed(&self, ui: &Ui, point: Pos2) -> bool {
        !self.is_covered && ui.ctx().layer_id_at(point).is_none_or(|layer| layer == ui.layer_id())
    }

    /// For greying out. A key is not held to this, since the snapshot may lag behind the last key.
    pub fn is_available(&self, action: Action) -> bool {
        use TabAction::*;
        let snapshot = self.snapshot;
        let has_selection = snapshot.selection.is_some();
        match action {
            _ if self.script.is_some() && !action.works_during_a_script() => false,
            Action::Tab(Undo) => snapshot.can_undo,
            Action::Tab(Redo) => snapshot.can_redo,
            Action::Tab(
                Cut | Deselect | Shrink | ClearInside | ClearOutside | FitSelection | Invert | AdvanceOutside,
            ) => has_selection,
            Action::Tab(AdvancePiece | Transform(_) | Nudge(..)) => has_selection || snapshot.ghost.is_some(),
            Action::Tab(BackOne | BackStep) => snapshot.state.generation > snapshot.span.first,
            Action::Tab(ClearEnvelope) => snapshot.state.rule.base().is_some(),
            Action::Window(WindowAction::NextPen(_) | WindowAction::Use(Tool::Eyedropper)) => {
                snapshot.state.rule.states() > 2
            }
            Action::Window(WindowAction::Fill | WindowAction::Tile) => has_selection,
            Action::Window(WindowAction::SwitchTab(_) | WindowAction::MoveTab(_)) => self.tab_count > 1,
            Action::Window(WindowAction::ReopenTabs) => self.last_tab_count > 0,
            _ => true,
        }
    }

    /// Whether an action is a choice or a switch that is on.
    pub fn is_on(&self, action: Action) -> bool {
        use WindowAction::*;
        match action {
            Action::Tab(TabAction::AutoFit) => self.tracking == Tracking::Fit,
            Action::Tab(TabAction::Follow) => matches!(self.tracking, Tracking::Follow(_)),
            Action::Tab(TabAction::ToggleHistory) => self.snapshot.state.rule.base().is_some(),
            Action::Window(Icons) => self.settings.icons,
            Action::Window(Hexagons) => self.settings.hexagons,
            Action::Window(Use(tool)) => self.choices.tool == tool,
            Action::Window(GridLines) => self.settings.grid_lines,
            Action::Window(Shade(shading)) => self.settings.shading == shading,
            Action::Window(Coarseness(coarseness)) => self.settings.coarseness == coarseness,
            Action::Window(LightTheme) => self.settings.light,
            Action::Window(WheelPans) => self.settings.wheel_pans,
            Action::Window(Library) => self.choices.sides.is_open(Side::Library),
            Action::Window(Lab) => self.choices.sides.is_open(Side::Lab),
            Action::Window(Info) => self.choices.sides.is_open(Side::Info),
            Action::Window(Colour(colours)) => self.settings.colours == colours,
            Action::Window(Plots) => self.choices.shows_plots,
            Action::Window(Inspector) => self.choices.shows_inspector(),
            _ => false,
        }
    }

    /// A button for an action, which shows whether that is on.
    pub fn button(
        &self,
        ui: &mut Ui,
        action: impl Into<Action>,
        text: impl Into<WidgetText>,
    ) -> Option<Intent> {
        let action = action.into();
        let button = Button::new(text).selected(self.is_on(action)).min_size(vec2(NARROWEST_BUTTON, 0.0));
        self.styled_button(ui, action, button)
    }

    pub fn styled_button(&self, ui: &mut Ui, action: impl Into<Action>, button: Button) -> Option<Intent> {
        let action = action.into();
        let tooltip = |ui: &mut Ui| {
            ui.label(self.settings.keys.tooltip(action));
        };
        let response = ui.add_enabled(self.is_available(action), button);
        response
            .on_hover_ui(tooltip)
            .on_disabled_hover_ui(tooltip)
            .clicked()
            .then_some(Intent::Perform(action))
    }
}
