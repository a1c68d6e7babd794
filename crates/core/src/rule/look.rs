//! How a rule's states are shown.

use super::icons::{Icon, Rgb};
use super::law::table::bit;

pub const RED: Rgb = [255, 0, 0];
pub const YELLOW: Rgb = [255, 255, 0];

#[derive(Clone, Default)]
pub struct Look {
    /// The colours of the states, starting from state 1. If there are none, the one live state takes
    /// the theme's colours.
    pub colours: Vec<Rgb>,
    /// The names of the states, starting from state 0. The list may stop early, and any name may be empty.
    pub names: Vec<String>,
    /// The icons of the states, starting from state 1. The last icon serves all later states too.
    pub icons: Vec<Icon>,
    pub is_hexagonal: bool,
}

/// The colours of the states from 1, spread evenly between two.
pub fn gradient(states: usize, first: Rgb, last: Rgb) -> Vec<Rgb> {
    let steps = (states - 2).max(1);
    let channel = |step: usize, i: usize| {
        (usize::from(first[i]) * (steps - step) + usize::from(last[i]) * step) / steps
    };
    (0..states - 1).map(|step| std::array::from_fn(|i| channel(step, i) as u8)).collect()
}

impl Look {
    /// Makes a look from the colours of the states from 1 on, written as 0xRRGGBB.
    pub(super) fn of(colours: &[u32]) -> Self {
        let rgb = |colour: &u32| {
            let [_, rgb @ ..] = colour.to_be_bytes();
            rgb
        };
        Self { colours: colours.iter().map(rgb).collect(), ..Self::default() }
    }

    pub(super) fn fading(states: usize, first: Rgb, last: Rgb) -> Self {
        let colours = if states == 2 { Vec::new() } else { gradient(states, first, last) };
        Self { colours, ..Self::default() }
    }

    /// Makes the look of a rule whose states from 2 on are the stages of dying.
    pub(super) fn of_decay(states: usize, first: Rgb, last: Rgb) -> Self {
        let mut look = Self::fading(states, first, last).named(["empty", "alive"]);
        look.names.resize(states, "dying".into());
        look
    }

    pub(super) fn named<'a>(self, names: impl IntoIterator<Item = &'a str>) -> Self {
        Self { names: names.into_iter().map(String::from).collect(), ..self }
    }

    /// Marks this look as hexagonal if `neighbours` has the [`bit`]s of the hexagonal neighbourhood,
    /// and otherwise as square.
    pub(super) fn on(self, neighbours: usize) -> Self {
        Self { is_hexagonal: neighbours == bit::HEXAGONAL, ..self }
    }

    /// Returns a state's number with its name, such as "3: wire", or "state 3" if it has no name.
    pub fn label(&self, state: u8) -> String {
        match self.names.get(usize::from(state)) {
            Some(name) if !name.is_empty() => format!("{state}: {name}"),
            _ => format!("state {state}"),
        }
    }

    pub fn icon(&self, state: u8) -> Option<&Icon> {
        self.icons.get(usize::from(state.checked_sub(1)?)).or(self.icons.last())
    }
}
