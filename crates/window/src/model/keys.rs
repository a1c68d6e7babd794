//! Naming a key press as the table of menus does. Keys go by the character that they type.

use winit::event::KeyEvent;
use winit::keyboard::{Key, ModifiersState, NamedKey, PhysicalKey};

const IS_MAC: bool = cfg!(target_os = "macos");

/// Returns the name of a key without its modifiers, or `None` if the key is itself a modifier.
fn bare_name(logical: &Key, physical: PhysicalKey) -> Option<String> {
    use NamedKey::{Alt, AltGraph, CapsLock, Control, Delete, Escape, Meta, Shift, Super};
    Some(match (logical, physical) {
        (Key::Named(Alt | AltGraph | CapsLock | Control | Meta | Shift | Super), _) => return None,
        (Key::Named(Escape), _) => "Esc".into(),
        (Key::Named(Delete), _) => "Del".into(),
        (Key::Named(named), _) => format!("{named:?}").replace("Arrow", ""),
        (Key::Character(text), _) if text.is_ascii() => text.to_ascii_uppercase(),
        // A layout with no Latin letters falls back on where they would be. So does Option with a letter on a Mac.
        (Key::Character(_) | Key::Dead(_), PhysicalKey::Code(code)) => {
            format!("{code:?}").strip_prefix("Key")?.into()
        }
        _ => return None,
    })
}

/// Returns the name of a key press, such as `Ctrl+Shift+Z`, `Space` or `]`.
pub fn name(event: &KeyEvent, modifiers: ModifiersState) -> Option<String> {
    name_on(IS_MAC, &event.logical_key, event.physical_key, modifiers)
}

fn name_on(is_mac: bool, logical: &Key, physical: PhysicalKey, modifiers: ModifiersState) -> Option<String> {
    let key = bare_name(logical, physical)?;
    let mut ctrl = modifiers.control_key();
    let mut alt = modifiers.alt_key();
    if is_mac {
        // Cmd is our Ctrl, but macOS keeps Cmd+Space and Cmd+Tab for itself.
        let is_option_space = alt && key == "Space";
        ctrl = modifiers.super_key() || is_option_space || (ctrl && key == "Tab");
        // Where Option types a plain sign, such as a bracket, it is only how the layout reaches that sign.
        let is_sign = key.len() == 1 && !key.starts_with(|c: char| c.is_ascii_alphabetic());
        alt = alt && !is_option_space && !is_sign;
    }
    // With a digit or a sign, Shift too is only how the layout reaches it.
    let shift = modifiers.shift_key() && key.starts_with(|c: char| c.is_ascii_alphabetic());
    let prefixes = [(ctrl, "Ctrl+"), (alt, "Alt+"), (shift, "Shift+")];
    let held: String =
        prefixes.into_iter().filter_map(|(is_held, prefix)| is_held.then_some(prefix)).collect();
    Some(held + &key)
}

/// A key's name as this platform writes it.
pub fn label(name: &str) -> String {
    if !IS_MAC || name.ends_with("+Tab") {
        return name.into();
    }
    name.replace("Ctrl+Space", "Option+Space").replace("Ctrl+", "Cmd+").replace("Alt+", "Option+")
}

#[test]
fn on_a_mac_option_with_a_letter_is_alt_and_with_a_sign_is_nothing() {
    use winit::keyboard::KeyCode;
    for (typed, code, expected) in [
        (Key::Character("˙".into()), KeyCode::KeyH, "Alt+H"),
        (Key::Character("µ".into()), KeyCode::KeyM, "Alt+M"),
        (Key::Dead(Some('´')), KeyCode::KeyE, "Alt+E"),
        (Key::Character("[".into()), KeyCode::Digit5, "["),
    ] {
        assert_eq!(name_on(true, &typed, PhysicalKey::Code(code), ModifiersState::ALT).unwrap(), expected);
    }
}
