//! Addresses that stand for a pattern: Catagolue's soups and objects, and any that holds an RLE. Each is turned into the
//! text of its pattern. Nothing here uses the network.

use std::fmt::Write;
use std::path::Path;

use percent_encoding::percent_decode_str;

use super::apgcode::{is_apgcode, is_layered_apgcode};
use super::syntax::{before_closing_tag, without_opening_markup};
use crate::error::{Error, Result, plain, quoted};
use crate::geom::Cell;
use crate::rule::Rule;
use crate::soups::{Link, soup_with_id};

/// A line without the tags, brackets or quotes that people put round an address.
fn bare(line: &str) -> &str {
    let line = before_closing_tag(without_opening_markup(line)).trim();
    line.trim_start_matches("[url]").trim_matches(['<', '>', '"', '\'', '`'])
}

/// The value that an address gives for a key, still encoded.
fn parameter<'a>(address: &'a str, key: &str) -> Option<&'a str> {
    let (page, parameters) = address.split_once(['?', '#'])?;
    if page.contains(char::is_whitespace) || !page.contains(['.', '/', '…']) {
        return None;
    }
    let mut pairs = parameters.split('&').filter_map(|pair| pair.trim_start_matches("amp;").split_once('='));
    pairs.find(|(own, _)| own.eq_ignore_ascii_case(key)).map(|(_, value)| value)
}

/// Decodes a parameter. A `+` is a space, except between two digits, where it is the shift of a torus.
fn decoded(value: &str) -> String {
    let is_digit = |at: usize| value.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let is_space = |at: usize, c: char| {
        c == '+' && !(at >= 3 && is_digit(at - 1) && value.as_bytes()[at - 3] != b'%' && is_digit(at + 1))
    };
    let spaced: String = value.char_indices().map(|(at, c)| if is_space(at, c) { ' ' } else { c }).collect();
    percent_decode_str(&spaced).decode_utf8_lossy().into()
}

pub fn is_link(line: &str) -> bool {
    Link::parse(bare(line)).is_some() || parameter(bare(line), "rle").is_some()
}

/// Returns the link or the apgcode that was given in place of a file's path, if that is what it is.
pub fn text_in_path(path: &Path) -> Option<&str> {
    path.to_str().filter(|text| (is_link(text) || is_apgcode(text)) && !path.exists())
}

/// Whether pasted text is a code or a soup that names no rule, and can be read under this one.
pub fn takes_rule(text: &str, rule: &Rule) -> bool {
    let has_two_states = rule.without_marks().states() == 2;
    let is_for_rule = |apgcode: &str| is_apgcode(apgcode) && is_layered_apgcode(apgcode) != has_two_states;
    match Link::parse(bare(text)) {
        Some(Link::Soup { rule: None, .. }) => has_two_states,
        Some(Link::Object { apgcode, rule: None }) => is_for_rule(&apgcode),
        Some(_) => false,
        None => is_for_rule(text),
    }
}

/// Returns the text of the pattern that a line links to. The line must be one that [`is_link`] accepts.
pub fn text_behind(line: &str) -> Result<String> {
    let address = bare(line);
    let (name, rule, cells) = match Link::parse(address) {
        Some(Link::Object { apgcode, rule }) if is_apgcode(&apgcode) => (None, rule, apgcode),
        Some(Link::Object { apgcode, .. }) => {
            let advice = "open one of the soups on its page";
            return Err(Error::Invalid(format!(
                "the code {} does not spell out any cells; {advice}",
                quoted(&apgcode)
            )));
        }
        Some(Link::Soup { id, symmetry, rule }) => {
            // A census of what was piped into a search keeps each pattern in its id, after a hyphen.
            let cells = match id.split_once('-').filter(|_| symmetry.contains("stdin")) {
                Some((_, runs)) => runs.into(),
                None => as_rle(&soup_with_id(&id, &symmetry)?),
            };
            (Some(format!("Soup {id}, {symmetry}")), rule, cells)
        }
        None => {
            let [name, rule, cells] = ["name", "rule", "rle"].map(|key| parameter(address, key).map(decoded));
            (name, rule, cells.unwrap_or_default())
        }
    };
    let lines =
        [("#N", name), ("#r", rule)].map(|(tag, text)| text.map(|text| format!("{tag} {}\n", plain(&text))));
    Ok(lines.into_iter().flatten().chain([cells]).collect())
}

/// Spells cells that are in reading order, and have no negative coordinate.
fn as_rle(cells: &[Cell]) -> String {
    let mut text = String::from("x = 0, y = 0\n");
    let mut next = Cell::default();
    for cell in cells {
        let dead = if cell.y == next.y { cell.x - next.x } else { cell.x };
        for (count, tag) in [(cell.y - next.y, '$'), (dead, 'b')] {
            if count > 0 {
                write!(text, "{count}{tag}").expect("a string takes any text");
            }
        }
        text.push('o');
        next = Cell::new(cell.x + 1, cell.y);
    }
    text + "!"
}
