//! Naming a key press as the table of actions does. Keys go by the character that they type.

use winit::event::KeyEvent;
use winit::keyboard::{Key, ModifiersState, NamedKey, PhysicalKey};

const MAC: bool = cfg!(target_os = "macos");

/// Such as `Ctrl+Shift+Z`, `Space` or `]`.
pub fn name(event: &KeyEvent, modifiers: ModifiersState) -> Option<String> {
    let key = match (&event.logical_key, event.physical_key) {
        (Key::Named(NamedKey::Escape), _) => "Esc".into(),
        (Key::Named(NamedKey::Delete), _) => "Del".into(),
        (Key::Named(named), _) => format!("{named:?}").replace("Arrow", ""),
        (Key::Character(text), _) if text.is_ascii() => text.to_ascii_uppercase(),
        // A layout with no Latin letters falls back on where they would be.
        (Key::Character(_), PhysicalKey::Code(code)) => format!("{code:?}").strip_prefix("Key")?.into(),
        _ => return None,
    };
    // macOS keeps Cmd+Space for itself.
    let option_space = MAC && key == "Space" && modifiers.alt_key();
    let ctrl = if MAC { modifiers.super_key() || option_space } else { modifiers.control_key() };
    // For a digit or a sign, Shift is only how the layout reaches it.
    let shift = modifiers.shift_key() && key.starts_with(|c: char| c.is_ascii_alphabetic());
    let alt = modifiers.alt_key() && !option_space && (!MAC || key.len() > 1);
    let held = [(ctrl, "Ctrl+"), (alt, "Alt+"), (shift, "Shift+")];
    Some(held.into_iter().filter_map(|(held, name)| held.then_some(name)).collect::<String>() + &key)
}

/// A key's name as this platform writes it.
pub fn label(name: &str) -> String {
    if MAC {
        name.replace("Ctrl+Space", "Option+Space").replace("Ctrl+", "Cmd+").replace("Alt+", "Option+")
    } else {
        name.into()
    }
}
