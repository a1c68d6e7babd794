//! Which keys do what: the defaults of the menus' table, less those that the user has changed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::keys;
use super::menus::{self, Item};

/// The keys of each action whose keys are not the default, by the action's name. A name that this release
/// does not know is kept, and does nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Keymap(BTreeMap<String, Vec<String>>);

impl Keymap {
    /// Returns the keys that are bound to an item. The first is the one that menus show.
    pub fn keys(&self, item: &Item) -> Vec<&str> {
        match self.0.get(item.name) {
            Some(keys) => keys.iter().map(String::as_str).collect(),
            None => item.default_keys.to_vec(),
        }
    }

    pub fn is_changed(&self, item: &Item) -> bool {
        self.0.contains_key(item.name)
    }

    pub fn set(&mut self, item: &Item, keys: Vec<String>) {
        if keys == item.default_keys {
            self.restore(item);
        } else {
            self.0.insert(item.name.into(), keys);
        }
    }

    pub fn restore(&mut self, item: &Item) {
        self.0.remove(item.name);
    }

    /// Returns the items that `key` is bound to. If there are several, that is a clash and the first one wins: what the
    /// user has bound comes before a default.
    pub fn items_with(&self, key: &str) -> Vec<&'static Item> {
        let mut items: Vec<_> = menus::items().filter(|item| self.keys(item).contains(&key)).collect();
        items.sort_by_key(|item| item.default_keys.contains(&key));
        items
    }

    pub fn action_for(&self, key: &str) -> Option<Action> {
        self.items_with(key).first().map(|item| item.action)
    }

    /// The keys that really perform an item's action, as this platform writes them.
    pub fn working_keys(&self, item: &Item) -> Vec<String> {
        let keys = self.keys(item).into_iter();
        keys.filter(|key| self.action_for(key) == Some(item.action)).map(keys::label).collect()
    }

    /// The key to show for an action, if any performs it.
    pub fn hint(&self, action: impl Into<Action>) -> Option<String> {
        self.working_keys(Item::of(action.into())).into_iter().next()
    }

    /// `text`, with the action's key after it in brackets.
    pub fn with_hint(&self, text: &str, action: impl Into<Action>) -> String {
        self.hint(action).map_or(text.into(), |key| format!("{text} ({key})"))
    }

    pub fn tooltip(&self, action: Action) -> String {
        let item = Item::of(action);
        format!("{}\n{}", self.with_hint(&item.title(), action), item.tip)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::action::TabAction;

    #[test]
    fn no_default_key_name_or_action_is_in_the_table_twice() {
        for item in menus::items() {
            assert!(
                item.default_keys.iter().all(|key| Keymap::default().items_with(key).len() == 1),
                "{}",
                item.name
            );
            let twins = menus::items().filter(|other| other.name == item.name || other.action == item.action);
            assert_eq!(twins.count(), 1, "{}", item.name);
        }
    }

    #[test]
    fn every_released_name_is_still_an_action() {
        for name in include_str!("../../tests/data/action-names.txt").lines() {
            assert!(menus::items().any(|item| item.name == name), "{name}");
        }
    }

    #[test]
    fn in_a_clash_the_users_choice_wins_and_the_loser_shows_no_key() {
        let mut keymap = Keymap::default();
        keymap.set(Item::of(TabAction::Fit.into()), vec!["H".into()]);
        assert_eq!(keymap.action_for("H"), Some(TabAction::Fit.into()));
        assert_eq!(keymap.action_for("F"), None);
        assert_eq!(keymap.hint(TabAction::Hyperspeed), None);
        keymap.set(Item::of(TabAction::Fit.into()), vec!["F".into()]);
        assert_eq!(keymap, Keymap::default());
    }
}
