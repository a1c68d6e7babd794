//! What a panel may read, and the buttons that are drawn from it.

use egui::{Button, Pos2, Response, RichText, Ui, WidgetInfo, WidgetText, WidgetType, vec2};
use lightcone_core::analysis::Forecast;
use lightcone_core::editor::PasteMode;
use lightcone_core::formats::Bookmark;
use lightcone_core::rule::Rule;
use lightcone_core::tree::Usage;
use lightcone_documents::document::Snapshot;
use lightcone_documents::worker::Playback;
use num_traits::Zero;

use super::action::{Action, Tool};
use super::environment::Environment;
use super::intent::Intent;
use super::look::{self, icon};
use super::menus::{Group, Item, Need, Place, Tick};
use super::purpose::Purpose;
use super::settings::Settings;
use super::sides::{Side, Sides};
use super::view::Tracking;

const NARROWEST_BUTTON: f32 = 30.0;

/// What is chosen for the whole window, and is not kept in the settings.
#[derive(Clone, Copy, Default)]
pub struct Choices {
    pub tool: Tool,
    /// Whether the Pan tool was chosen automatically for a large pattern, and not by the user.
    pub is_tool_lent: bool,
    /// The state to draw in, if one has been chosen.
    pub pen: Option<u8>,
    pub paste_mode: PasteMode,
    pub sides: Sides,
    pub shows_plots: bool,
    pub shows_neighbour_counts: bool,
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

/// Whether another tab shows beside the front one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pairing {
    Alone,
    SideBySide,
    /// The other tab shows beside the front one, has the same view, and runs with it.
    Locked,
}

/// The script that is running.
pub struct ScriptRun {
    pub name: String,
    pub message: String,
    pub is_error: bool,
    pub title: Option<String>,
    /// Whether keys and clicks go to the script.
    pub is_listening: bool,
}

/// The front tab and the window, as they are in this frame.
pub struct Scene<'a> {
    pub snapshot: &'a Snapshot,
    pub playback: Playback,
    pub tracking: Tracking,
    pub settings: &'a Settings,
    pub choices: Choices,
    pub usage: Usage,
    pub tab_count: usize,
    /// How many views the front tab has.
    pub view_count: usize,
    /// Whether there is a place to go back to, and one to go forward to.
    pub has_visits: [bool; 2],
    /// Whether a cell is at least a pixel wide, so that a drag can draw.
    pub shows_single_cells: bool,
    pub can_zoom_in: bool,
    /// Whether Fit would leave the view as it is.
    pub is_fitted: bool,
    pub is_soup: bool,
    pub is_full_screen: bool,
    pub pairing: Pairing,
    /// How many of the tabs from the last time could be reopened.
    pub last_tab_count: usize,
    /// Whether a menu or a dialog was open when this frame's input was made.
    pub is_covered: bool,
    pub script: Option<&'a ScriptRun>,
    pub environment: &'a Environment,
}

/// The buttons that add a folder or a zip to the library.
pub fn offer_to_add_to_library(ui: &mut Ui) -> Option<Intent> {
    let mut intent = None;
    for (label, purpose) in [("Add a folder…", Purpose::Folder), ("Add a zip…", Purpose::Zip)] {
        if ui.button(label).clicked() {
            intent = Some(Intent::ChooseFile(purpose));
        }
    }
    intent
}

impl Scene<'_> {
    /// Whether a click at a point is meant for `ui`, for a panel that reads the pointer's events itself.
    pub fn is_exposed(&self, ui: &Ui, point: Pos2) -> bool {
        !self.is_covered && ui.ctx().layer_id_at(point).is_none_or(|layer| layer == ui.layer_id())
    }

    /// Whether an action can be used now, or should be greyed out. Keys skip this check, since the snapshot may lag
    /// behind the last key.
    pub fn is_available(&self, action: Action) -> bool {
        let item = Item::of(action);
        (self.script.is_none() || item.works_during_a_script) && item.need.is_none_or(|need| self.has(need))
    }

    /// Whether an item belongs in its menu just now.
    pub fn offers(&self, item: &Item) -> bool {
        !item.hides || item.need.is_none_or(|need| self.has(need))
    }

    fn has(&self, need: Need) -> bool {
        let snapshot = self.snapshot;
        match need {
            Need::Cells => !snapshot.pattern.plane.is_empty(),
            Need::Selection => snapshot.selection.is_some(),
            Need::Ghost => snapshot.ghost.is_some(),
            Need::SelectionOrGhost => snapshot.selection.is_some() || snapshot.ghost.is_some(),
            Need::Undo => snapshot.can_undo,
            Need::Redo => snapshot.can_redo,
            Need::EarlierGeneration => snapshot.pattern.generation > snapshot.span.first,
            Need::LaterEdits => !snapshot.span.edits.is_empty(),
            Need::File => snapshot.path.is_some(),
            Need::Marks => snapshot.pattern.rule.has_marks(),
            Need::MoreStates => snapshot.pattern.rule.states() > 2,
            Need::OtherTab => self.tab_count > 1,
            Need::LastTabs => self.last_tab_count > 0,
            Need::Bookmarks => Bookmark::all_in(&snapshot.comments).len() > 1,
            Need::OtherView => self.view_count > 1,
            Need::EarlierPlace => self.has_visits[0],
            Need::LaterPlace => self.has_visits[1],
            Need::OtherNumber => !snapshot.pattern.generation.is_zero(),
            Need::Soup => self.is_soup,
            Need::Icons => !snapshot.pattern.rule.look().icons.is_empty(),
            Need::Hexagons => snapshot.pattern.rule.look().is_hexagonal,
            Need::Inspector => self.choices.shows_inspector(),
            Need::NeighbourRule => Forecast::suits(&snapshot.pattern.rule),
            Need::OtherSpeed => !self.playback.is_normal(),
            Need::CloserZoom => self.can_zoom_in,
            Need::OtherFit => !self.is_fitted,
            Need::StillView => !self.tracking.is_on() && !snapshot.pattern.plane.is_empty(),
        }
    }

    /// Returns the tool that a drag uses. Draw and Erase give way to Pan where single cells cannot be seen.
    pub fn tool(&self) -> Tool {
        if matches!(self.choices.tool, Tool::Draw | Tool::Erase) && !self.shows_single_cells {
            Tool::Pan
        } else {
            self.choices.tool
        }
    }

    /// Whether an action is a choice or a switch that is on.
    pub fn is_on(&self, action: Action) -> bool {
        let Some(tick) = Item::of(action).tick else { return false };
        match tick {
            Tick::Tool(tool) => self.tool() == tool,
            Tick::SideBySide => self.pairing != Pairing::Alone,
            Tick::Locked => self.pairing == Pairing::Locked,
            Tick::Side(side) => self.choices.sides.is_open(side),
            Tick::Plots => self.choices.shows_plots,
            Tick::Marks => self.snapshot.pattern.rule.has_marks(),
            Tick::Fitting => self.tracking == Tracking::Fit,
            Tick::Following => matches!(self.tracking, Tracking::Follow(_)),
            Tick::Colours(colours) => self.settings.colours == colours,
            Tick::Shading(shading) => self.settings.shading == shading,
            Tick::Coarseness(coarseness) => self.settings.coarseness == coarseness,
            Tick::GridLines => self.settings.grid_lines,
            Tick::Icons => self.settings.icons,
            Tick::Hexagons => self.settings.hexagons,
            Tick::LightTheme => self.settings.light,
            Tick::WheelPans => self.settings.wheel_pans,
            Tick::Previews => self.settings.previews,
            Tick::Snaps => self.settings.snaps,
            Tick::NeighbourCounts => self.choices.shows_neighbour_counts,
            Tick::FullScreen => self.is_full_screen,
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

    /// A flat button that has only an icon.
    pub fn icon_button(&self, ui: &mut Ui, action: impl Into<Action>, icon: &str) -> Option<Intent> {
        self.flat_button(ui, action, icon, None)
    }

    /// A flat button that has an icon, and a label beside it if one is given.
    pub fn flat_button(
        &self,
        ui: &mut Ui,
        action: impl Into<Action>,
        icon: &str,
        label: Option<&str>,
    ) -> Option<Intent> {
        let action = action.into();
        let is_on = self.is_on(action);
        let icon = RichText::new(icon).size(look::ICON);
        let button = match label {
            Some(label) => Button::new((icon, label)),
            None => Button::new(icon),
        };
        let button = button.selected(is_on).frame_when_inactive(is_on);
        let response = ui.add_enabled(self.is_available(action), button);
        let name = || label.map_or_else(|| Item::of(action).title(), String::from);
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, response.enabled(), is_on, name()));
        self.intent_of(response, action)
    }

    /// A button that screen readers call `name`. Use it when the button's text has an icon in it, which they should not
    /// read out.
    pub fn named_button(
        &self,
        ui: &mut Ui,
        action: impl Into<Action>,
        button: Button,
        name: &str,
    ) -> Option<Intent> {
        let action = action.into();
        let response = ui.add_enabled(self.is_available(action), button);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, response.enabled(), name));
        self.intent_of(response, action)
    }

    pub fn styled_button(&self, ui: &mut Ui, action: impl Into<Action>, button: Button) -> Option<Intent> {
        let action = action.into();
        self.intent_of(ui.add_enabled(self.is_available(action), button), action)
    }

    pub fn menu_item(&self, ui: &mut Ui, item: &Item) -> Option<Intent> {
        let label = if self.is_on(item.action) {
            format!("{}  {}", item.label, icon::CHECK)
        } else {
            item.label.into()
        };
        let is_available = self.is_available(item.action);
        // A weak colour that is also greyed out could not be read.
        let colour = if is_available { ui.visuals().weak_text_color() } else { ui.visuals().text_color() };
        let key = RichText::new(self.settings.keys.hint(item.action).unwrap_or_default()).color(colour);
        let response = ui.add_enabled(is_available, Button::new(label).right_text(key));
        let response = response.on_hover_text(item.tip).on_disabled_hover_text(item.tip);
        response.clicked().then_some(Intent::Perform(item.action))
    }

    /// Whether a group has anything to show in a menu just now.
    pub fn offers_any(&self, group: &Group) -> bool {
        let is_in_a_menu = matches!(group.place, Place::Menu | Place::Submenu(_) | Place::Family(_));
        is_in_a_menu && group.items.iter().any(|item| self.offers(item))
    }

    /// Shows a group in a menu. `after` may add rows of its own under any item.
    pub fn menu_group(
        &self,
        ui: &mut Ui,
        group: &Group,
        after: impl Fn(&mut Ui, Action) -> Option<Intent>,
    ) -> Vec<Intent> {
        let mut intents = Vec::new();
        let mut rows = |ui: &mut Ui| {
            for item in group.items.iter().filter(|item| self.offers(item)) {
                intents.extend(self.menu_item(ui, item));
                intents.extend(after(ui, item.action));
            }
        };
        match group.place {
            _ if !self.offers_any(group) => {}
            Place::Submenu(title) | Place::Family(title) => {
                ui.menu_button(title, |ui| {
                    look::lay_out_as_menu(ui);
                    rows(ui);
                });
            }
            _ => rows(ui),
        }
        intents
    }

    fn intent_of(&self, response: Response, action: Action) -> Option<Intent> {
        let tooltip = |ui: &mut Ui| {
            ui.label(self.settings.keys.tooltip(action));
        };
        response
            .on_hover_ui(tooltip)
            .on_disabled_hover_ui(tooltip)
            .clicked()
            .then_some(Intent::Perform(action))
    }
}
