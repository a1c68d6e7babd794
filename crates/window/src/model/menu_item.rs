//! What the table of menus says about an action, and about a group of them.

use lightcone_core::render::{Colours, Shading};

use super::action::{Action, TabAction as T, Tool, WindowAction as W};
use super::sides::Side;

pub struct Menu {
    pub title: &'static str,
    pub groups: &'static [Group],
}

pub struct Group {
    pub place: Place,
    pub items: &'static [Item],
}

/// Where the items of a group are offered. All of them can also be given keys, and be found by name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// The items are in the menu itself, between separators.
    Menu,
    /// The items are in a submenu with this title.
    Submenu(&'static str),
    /// The items are in a submenu with this title. They differ in one word, and need the title to make sense.
    Family(&'static str),
    /// The items are in the row of the Settings box that has this title.
    Settings(&'static str),
    /// The items are in no menu, but in the panel that they belong to.
    Elsewhere,
}

pub struct Item {
    /// The action's name in the settings file. It never changes once it has been released.
    pub name: &'static str,
    pub action: Action,
    pub label: &'static str,
    /// The default keys, spelt as `keys::name` spells them. Ask the `Keymap` for those that are really bound.
    pub default_keys: Keys,
    pub tip: &'static str,
    /// What the action needs. While that is missing, its menu item and its button are greyed out.
    pub need: Option<Need>,
    /// Whether the item is left out of its menu, and not merely greyed out, while what it needs is missing.
    pub hides: bool,
    /// The condition under which the menu item and the button show as switched on.
    pub tick: Option<Tick>,
    /// Whether holding the key down repeats the action.
    pub repeats: bool,
    /// Whether the action works while a script runs. The patterns and the tabs are then the script's, and the user can
    /// only look.
    pub works_during_a_script: bool,
    /// Whether the action's Ctrl shortcut works while a panel's text field has the focus. The field must have no use
    /// for that key.
    pub works_while_typing: bool,
}

/// Something that an action cannot do without.
#[derive(Clone, Copy)]
pub enum Need {
    Cells,
    Selection,
    Ghost,
    SelectionOrGhost,
    Undo,
    Redo,
    EarlierGeneration,
    /// The timeline has edits after its start.
    LaterEdits,
    File,
    Marks,
    MoreStates,
    OtherTab,
    LastTabs,
    OtherView,
    /// The pattern has two bookmarks or more.
    Bookmarks,
    EarlierPlace,
    LaterPlace,
    /// The present is not generation 0.
    OtherNumber,
    Soup,
    Icons,
    Hexagons,
    Inspector,
    /// A rule under which the count of a cell's neighbours says much about its fate.
    NeighbourRule,
    OtherSpeed,
    CloserZoom,
    /// Fitting the pattern would move the view.
    OtherFit,
    /// The view does not keep up with the pattern by itself.
    StillView,
}

/// Something that is on or off.
#[derive(Clone, Copy)]
pub enum Tick {
    Tool(Tool),
    Side(Side),
    Plots,
    Marks,
    Fitting,
    Following,
    SideBySide,
    Locked,
    Colours(Colours),
    Shading(Shading),
    Coarseness(u32),
    GridLines,
    Icons,
    Hexagons,
    LightTheme,
    WheelPans,
    Previews,
    Snaps,
    NeighbourCounts,
    FullScreen,
}

type Keys = &'static [&'static str];

pub(super) const fn group(items: &'static [Item]) -> Group {
    Group { place: Place::Menu, items }
}

pub(super) const fn submenu(title: &'static str, items: &'static [Item]) -> Group {
    Group { place: Place::Submenu(title), items }
}

pub(super) const fn family(title: &'static str, items: &'static [Item]) -> Group {
    Group { place: Place::Family(title), items }
}

pub(super) const fn settings(title: &'static str, items: &'static [Item]) -> Group {
    Group { place: Place::Settings(title), items }
}

pub(super) const fn elsewhere(items: &'static [Item]) -> Group {
    Group { place: Place::Elsewhere, items }
}

pub(super) const fn tab(
    name: &'static str,
    action: T,
    label: &'static str,
    default_keys: Keys,
    tip: &'static str,
) -> Item {
    Item::new(name, Action::Tab(action), label, default_keys, tip)
}

pub(super) const fn window(
    name: &'static str,
    action: W,
    label: &'static str,
    default_keys: Keys,
    tip: &'static str,
) -> Item {
    Item::new(name, Action::Window(action), label, default_keys, tip)
}

impl Item {
    pub(super) const fn new(
        name: &'static str,
        action: Action,
        label: &'static str,
        default_keys: Keys,
        tip: &'static str,
    ) -> Self {
        Self {
            name,
            action,
            label,
            default_keys,
            tip,
            need: None,
            hides: false,
            tick: None,
            repeats: false,
            works_during_a_script: false,
            works_while_typing: false,
        }
    }

    pub(super) const fn needs(self, need: Need) -> Self {
        Self { need: Some(need), ..self }
    }

    pub(super) const fn only_with(self, need: Need) -> Self {
        Self { hides: true, ..self.needs(need) }
    }

    pub(super) const fn ticked_by(self, tick: Tick) -> Self {
        Self { tick: Some(tick), ..self }
    }

    pub(super) const fn repeating(self) -> Self {
        Self { repeats: true, ..self }
    }

    pub(super) const fn also_during_a_script(self) -> Self {
        Self { works_during_a_script: true, ..self }
    }

    pub(super) const fn also_while_typing(self) -> Self {
        Self { works_while_typing: true, ..self }
    }
}
