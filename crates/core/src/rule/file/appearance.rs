//! The `@COLORS`, `@NAMES` and `@ICONS` sections. As in Golly, a colour or a name that makes no sense is passed over.

use ahash::AHashMap;

use super::sections::{Fault, Line, Section};
use crate::error::plain;
use crate::rule::icons::{Icon, Rgb};
use crate::rule::look::{Look, RED, YELLOW, gradient};

const LONGEST_NAME: usize = 80;
const LARGEST_ICON: usize = 31;
const MOST_ICONS: usize = 255;

pub fn read_colours(section: &Section, states: usize, look: &mut Look) {
    if look.colours.is_empty() {
        look.colours = gradient(states, RED, YELLOW);
    }
    for line in &section.lines {
        let words = line.text.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let numbers: Vec<u8> = words.map_while(|word| word.parse::<u8>().ok()).take(6).collect();
        match numbers[..] {
            [r, g, b, last_r, last_g, last_b] => {
                look.colours = gradient(states, [r, g, b], [last_r, last_g, last_b])
            }
            // State 0 keeps the theme's background.
            [state @ (1..), r, g, b, ..] if usize::from(state) < states => {
                look.colours[usize::from(state) - 1] = [r, g, b]
            }
            _ => {}
        }
    }
}

pub fn read_names(section: &Section, states: usize, look: &mut Look) {
    look.names.resize(states, String::new());
    for (state, name) in section.lines.iter().filter_map(|line| line.text.split_once([' ', '\t'])) {
        if let Some(own) = state.parse().ok().and_then(|state: usize| look.names.get_mut(state)) {
            *own = plain(name.trim()).chars().take(LONGEST_NAME).collect();
        }
    }
}

/// Reads an `@ICONS` section, and returns the set that it names or else its largest icons.
pub fn read_icons(section: &Section) -> Result<Vec<Icon>, Fault> {
    if let Some(icons) = section.lines.iter().find_map(|line| Icon::set_named(line.text)) {
        return Ok(icons);
    }
    let mut largest: Vec<Icon> = Vec::new();
    for block in section.lines.split(|line| line.text == "XPM").skip(1) {
        let icons = read_xpm(block)?;
        if icons.first().map(|icon| icon.side) > largest.first().map(|icon| icon.side) {
            largest = icons;
        }
    }
    Ok(largest)
}

/// Reads one XPM picture, in which the icons are stacked from the top.
fn read_xpm(lines: &[Line]) -> Result<Vec<Icon>, Fault> {
    let mut strings = lines.iter().filter_map(|line| {
        let (text, _) = line.text.strip_prefix('"')?.rsplit_once('"')?;
        Some((*line, text))
    });
    let Some((first, header)) = strings.next() else { return Ok(Vec::new()) };
    let numbers: Vec<usize> = header.split_whitespace().map_while(|word| word.parse().ok()).collect();
    let [side @ (1..), height, colour_count, key_length @ 1..=2, ..] = numbers[..] else {
        return Err(
            first.fault("icons start with their width, height, colours, and 1 or 2 characters a pixel")
        );
    };
    if side > LARGEST_ICON {
        return Ok(Vec::new());
    }
    let mut colours = AHashMap::new();
    for (line, text) in strings.by_ref().take(colour_count) {
        let colour = text
            .split_at_checked(key_length)
            .and_then(|(key, rest)| Some((key.as_bytes(), xpm_colour(rest)?)));
        colours.extend([colour.ok_or_else(|| line.fault("an icon's colour is written as \"A c #FFFFFF\""))?]);
    }
    let mut pixels = Vec::new();
    for (line, row) in strings.take(height.min(MOST_ICONS * side)) {
        if row.len() != side * key_length {
            return Err(line.fault(format!("a row of these icons needs {side} pixels")));
        }
        pixels.extend(
            row.as_bytes().chunks(key_length).map(|key| colours.get(key).copied().unwrap_or(Icon::CLEAR)),
        );
    }
    let is_tinted = colours.values().all(|[r, g, b]| r == g && g == b);
    Ok(pixels
        .chunks_exact(side * side)
        .map(|pixels| Icon { side, pixels: pixels.to_vec(), is_tinted })
        .collect())
}

/// Parses an XPM colour such as ` c #FF8000`. Each channel may also have four digits.
fn xpm_colour(text: &str) -> Option<Rgb> {
    let value = text.split_whitespace().nth(1)?;
    let Some(hex) = value.strip_prefix('#') else { return Some(Icon::CLEAR) };
    let channel = |i: usize| u8::from_str_radix(hex.get(i * hex.len() / 3..)?.get(..2)?, 16).ok();
    Some([channel(0)?, channel(1)?, channel(2)?])
}
