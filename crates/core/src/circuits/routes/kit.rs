//! The reflectors that routes are made of.

use std::sync::{Arc, LazyLock};

use lightcone_patterns::Bundled;

use super::chains::{bundled_cells, chain};
use super::component::{Component, Placed};
use super::footprint::{FAR, Octagon};
use super::glider::Glider;
use crate::control::Control;
use crate::error::Result;
use crate::objects::CellList;

/// The bundled parts that are used as they are.
const PARTS: [&str; 4] = ["snark", "rectifier", "splitter", "colour-changer"];
/// The conduits that go between a syringe and NW31. With the parts above, they turn a glider by a right angle to either
/// colour, with every delay modulo 8.
const CHAINS: &[&[&str]] = &[
    &["fx77"],
    &["l112"],
    &["fx77", "f117"],
    &["l112", "f117"],
    &["fx77", "fx77", "fx77"],
    &["fx77", "r64", "l112"],
    &["fx77", "l112", "f117"],
    &["l112", "fx77", "fx77"],
];
/// The most that a stamp can have.
const MOST_CELLS: usize = 4096;
const LONGEST_SIDE: i64 = 512;
/// An eater is put at most this many cells along an output's lane.
const FURTHEST_EATER: i64 = 256;

static EATERS: LazyLock<Vec<Component>> =
    LazyLock::new(|| bundled_component("eater").orientations().collect());

static BUNDLED: LazyLock<Kit> = LazyLock::new(|| {
    let parts = PARTS.map(|stem| (Bundled::named(stem).name().to_owned(), bundled_cells(stem)));
    let chains = CHAINS.iter().map(|conduits| {
        let stems = [&["syringe"], *conduits, &["nw31"]].concat();
        // The last word of a conduit's name is its usual one.
        let names: Vec<&str> =
            stems.iter().filter_map(|stem| Bundled::named(stem).name().rsplit(' ').next()).collect();
        (names.join(" + "), chain(&stems))
    });
    Kit::default().with(parts.into_iter().chain(chains), &Control::new()).expect("nothing cancels it")
});

/// Measures a bundled part that takes a glider.
pub fn bundled_component(stem: &str) -> Component {
    let measured = Component::measure(Bundled::named(stem).name(), &bundled_cells(stem), &Control::new());
    measured.ok().flatten().expect("the part takes a glider")
}

/// Returns the ways in which an eater can take a glider at its place.
pub fn eaters_for<'a>(glider: Glider) -> impl Iterator<Item = Placed<'a>> {
    EATERS
        .iter()
        .filter(move |eater| eater.input.heading == glider.heading)
        .map(move |eater| eater.taking(glider))
}

/// Returns a component with eaters on all its outputs but some, if there is room for them.
pub fn keeping_outputs(
    component: &Component,
    kept: &[usize],
    control: &Control,
) -> Result<Option<Component>> {
    let mut parts = vec![component.taking(component.input)];
    let approach = Octagon::of_flight(component.input.forward(-FAR), FAR);
    for (index, output) in component.outputs.iter().enumerate().filter(|(index, _)| !kept.contains(index)) {
        let others = component.outputs.iter().enumerate().filter(|(other, _)| *other != index);
        let lanes: Vec<Octagon> =
            others.map(|(_, other)| Octagon::of_flight(*other, FAR)).chain([approach]).collect();
        let has_room = |eater: &Placed| {
            !parts.iter().any(|part| part.touches_part(eater))
                && !lanes.iter().any(|lane| eater.touches(*lane))
        };
        let mut places = (0..FURTHEST_EATER).flat_map(|cells| eaters_for(output.forward(cells)));
        let Some(eater) = places.find(has_room) else { return Ok(None) };
        parts.push(eater);
    }
    // The input is drawn where it is clear of the rest, in a generation at which that is in its first phase.
    let now = (component.input.time - 1).div_euclid(component.period()) * component.period();
    let cells = parts.iter().map(|part| part.cells_at(now)).chain([component.input.cells_at(now)]);
    let measured = Component::measure(&component.name, &CellList::union(cells), control)?;
    Ok(measured.filter(|measured| measured.outputs.len() == kept.len()))
}

/// The parts that a route may use.
#[derive(Clone, Default)]
pub struct Kit {
    /// Each has one output, and is here in all its orientations.
    reflectors: Vec<Arc<[Component]>>,
}

impl Kit {
    /// Returns the bundled still lifes, and chains of them. The first call measures them.
    pub fn bundled() -> &'static Self {
        &BUNDLED
    }

    /// Adds named parts, each drawn with its input glider. Each way in which one can turn a glider is measured by
    /// running it, with eaters on its other outputs. Whatever turns no glider is left out.
    pub fn with(
        &self,
        parts: impl IntoIterator<Item = (String, CellList)>,
        control: &Control,
    ) -> Result<Self> {
        let mut kit = self.clone();
        for (name, cells) in parts {
            if cells.len() > MOST_CELLS || cells.bounds().longer_side() > LONGEST_SIDE {
                continue;
            }
            let Some(part) = Component::measure(&name, &cells, control)? else { continue };
            for index in
                (0..part.outputs.len()).filter(|&index| part.outputs[index].heading != part.input.heading)
            {
                if let Some(reflector) = keeping_outputs(&part, &[index], control)? {
                    kit.reflectors.push(reflector.orientations().collect());
                }
            }
        }
        Ok(kit)
    }

    /// Returns the reflectors, in every orientation, that can take gliders with these gaps between them. An oscillator
    /// is not offered for a lone glider, since it would wreck the next one that the user sends.
    pub(in crate::circuits) fn reflectors_for(
        &self,
        gaps: &[i64],
        control: &Control,
    ) -> Result<Vec<&Component>> {
        let mut suitable = Vec::new();
        for orientations in &self.reflectors {
            control.check()?;
            let reflector = &orientations[0];
            let is_in_step = reflector.period() == 1 || !gaps.is_empty();
            if is_in_step && gaps.iter().all(|gap| reflector.takes_gap(*gap)) {
                suitable.extend(orientations.iter());
            }
        }
        Ok(suitable)
    }
}
