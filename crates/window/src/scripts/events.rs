//! Keys and clicks in the words that Golly's scripts use for them.

use egui::{Key, Modifiers, PointerButton};
use lightcone_core::geom::Point;

/// Our name and then Golly's for each key whose names differ by more than case.
const KEY_NAMES: [(&str, &str); 3] = [("Enter", "return"), ("Del", "delete"), ("Backspace", "delete")];
/// Our prefix and Golly's name for each modifier, in the order in which Golly writes them.
const MODIFIERS: [(&str, &str); 3] =
    [("Alt+", "alt"), ("Ctrl+", if cfg!(target_os = "macos") { "cmd" } else { "ctrl" }), ("Shift+", "shift")];

fn gollys_key(bare: &str) -> String {
    KEY_NAMES.iter().find(|(own, _)| *own == bare).map_or(bare.to_lowercase(), |(_, gollys)| (*gollys).into())
}

fn gollys_modifiers(held: [bool; 3]) -> String {
    let names: String =
        MODIFIERS.iter().zip(held).filter(|(_, is_held)| *is_held).map(|((_, name), _)| *name).collect();
    if names.is_empty() { "none".into() } else { names }
}

/// Returns Golly's event for a key press, given the key's name as in the table of menus.
pub fn key_pressed(name: &str) -> String {
    let bare = MODIFIERS.iter().fold(name.to_owned(), |name, (prefix, _)| name.replace(prefix, ""));
    format!(
        "key {} {}",
        gollys_key(&bare),
        gollys_modifiers(MODIFIERS.map(|(prefix, _)| name.contains(prefix)))
    )
}

pub fn key_released(key: Key) -> String {
    let is_arrow = matches!(key, Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown);
    let name = if is_arrow || !key.symbol_or_name().is_ascii() { key.name() } else { key.symbol_or_name() };
    format!("kup {}", gollys_key(name))
}

/// Returns our name for the key in one of Golly's key events. This is the reverse of [`key_pressed`].
pub fn key_name(event: &str) -> Option<String> {
    let ["key", key, held] = event.split(' ').collect::<Vec<_>>()[..] else { return None };
    let bare = match key {
        "pageup" => "PageUp".into(),
        "pagedown" => "PageDown".into(),
        _ => KEY_NAMES
            .iter()
            .find(|(_, gollys)| *gollys == key)
            .map_or(crate::model::look::capitalised(key), |(own, _)| (*own).into()),
    };
    let prefixes = [("ctrl", "Ctrl+"), ("cmd", "Ctrl+"), ("alt", "Alt+"), ("shift", "Shift+")];
    Some(
        prefixes
            .iter()
            .filter(|(name, _)| held.contains(name))
            .map(|(_, prefix)| *prefix)
            .collect::<String>()
            + &bare,
    )
}

fn button_name(button: PointerButton) -> &'static str {
    if button == PointerButton::Primary { "left" } else { "right" }
}

pub fn button_pressed(Point { x, y }: &Point, button: PointerButton, held: Modifiers) -> String {
    format!(
        "click {x} {y} {} {}",
        button_name(button),
        gollys_modifiers([held.alt, held.command, held.shift])
    )
}

pub fn button_released(button: PointerButton) -> String {
    format!("mup {}", button_name(button))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_goes_to_a_script_and_back() {
        for (name, event) in [
            ("Alt+Shift+X", "key x altshift"),
            ("+", "key + none"),
            ("Enter", "key return none"),
            ("PageUp", "key pageup none"),
        ] {
            assert_eq!(key_pressed(name), event);
            assert_eq!(key_name(event).unwrap(), name);
        }
    }
}
