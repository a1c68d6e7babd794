//! Looking things up in the table of menus.

use super::action::Action;
pub use super::menu_item::{Group, Item, Need, Place, Tick};
pub use super::menu_table::MENUS;

pub fn groups() -> impl Iterator<Item = &'static Group> {
    MENUS.iter().flat_map(|menu| menu.groups)
}

pub fn items() -> impl Iterator<Item = &'static Item> {
    groups().flat_map(|group| group.items)
}

impl Item {
    pub fn of(action: Action) -> &'static Self {
        items().find(|item| item.action == action).expect("every action is in the table")
    }

    /// A label that makes sense outside its menu.
    pub fn title(&self) -> String {
        let label = self.label.trim_end_matches('…');
        let own = groups().find(|group| group.items.iter().any(|item| item.name == self.name));
        let is_one_of_several =
            matches!(self.tick, Some(Tick::Colours(_) | Tick::Shading(_) | Tick::Coarseness(_)));
        match own.map(|group| group.place) {
            Some(Place::Family(title)) => format!("{title}: {}", label.to_lowercase()),
            Some(Place::Settings(title)) if is_one_of_several => format!("{title}: {}", label.to_lowercase()),
            _ => label.into(),
        }
    }
}
