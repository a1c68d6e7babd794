//! Recognising a *replicator*: a pattern that turns into several copies of itself, again and again.

use std::sync::Arc;

use ahash::AHashSet;

use super::cache::Cluster;
use super::list::CellList;
use super::species::Species;
use super::stepper::ListStepper;
use crate::geom::Cell;

/// The code that Catagolue gives to every replicator.
const APGCODE: &str = "zz_REPLICATOR";
/// The longest period that is looked for. HighLife's replicator has 12.
const LONGEST_PERIOD: usize = 64;
/// One copy may have this many cells, and a group of copies this many times more. Larger ones take too long to rule out.
const MOST_COPY_CELLS: usize = 128;
const MOST_COPIES: usize = 32;
/// A replicator must be nothing but copies of itself after each of this many periods. Those include copies that collide.
const PERIODS_CHECKED: usize = 4;

/// Returns the moves that take one shape to each of its copies, if some cells are nothing but separate copies of it.
fn copies_in(cells: &CellList, shape: &CellList) -> Option<Vec<Cell>> {
    if !cells.len().is_multiple_of(shape.len()) {
        return None;
    }
    let mut left = cells.clone();
    let mut moves = Vec::new();
    // The first cell that is left can only be the first cell of a copy.
    while let Some(&first) = left.first() {
        let shift = first - shape[0];
        if !left.has_all(shape, shift) {
            return None;
        }
        left = left.without(&shape.moved(shift));
        moves.push(shift);
    }
    Some(moves)
}

/// Returns the replicator that some cells are, if they are one.
fn replicator_of(stepper: &ListStepper, cells: &CellList, longest_period: usize) -> Option<Species> {
    let is_small = |phase: &CellList| phase.len() <= cells.len() * MOST_COPIES;
    let phases = || stepper.phases(cells).take_while(is_small).enumerate().skip(1);
    let copies_at = |(time, phase): (usize, CellList)| Some((time, copies_in(&phase, cells)?));
    let (period, offspring) = phases().take(longest_period).find_map(copies_at)?;
    let later = phases().filter(|(time, _)| time.is_multiple_of(period)).take(PERIODS_CHECKED);
    let keeps_copying =
        later.filter_map(copies_at).filter(|(_, copies)| copies.len() > 1).count() == PERIODS_CHECKED;
    keeps_copying.then(|| Species {
        apgcode: APGCODE.into(),
        name: Some("replicator"),
        period,
        cells: cells.at_origin(),
        offspring,
        ..Species::default()
    })
}

/// Returns the copies of one replicator that some changing cells are, or will soon be if they are left alone.
///
/// The copies in a row often touch. But within two periods the one at its end stands apart, and shows what they are.
pub fn replicators_in(stepper: &ListStepper, cells: &CellList) -> Option<(Arc<Species>, Vec<Cell>)> {
    let mut best: Option<(Species, Vec<Cell>)> = None;
    let is_small = |phase: &CellList| (1..=MOST_COPY_CELLS * MOST_COPIES).contains(&phase.len());
    let mut tried = AHashSet::new();
    for (time, phase) in stepper.phases(cells).take_while(is_small).enumerate() {
        // A row of copies replicates too, but more slowly than one copy does.
        let longest_period = best.as_ref().map_or(LONGEST_PERIOD, |(species, _)| species.period - 1);
        if time > 2 * (longest_period + 1) {
            break;
        }
        let first = phase.groups(2 * stepper.radius()).swap_remove(0);
        if first.len() <= MOST_COPY_CELLS
            && let Some(moves) = copies_in(&phase, &first)
            && tried.insert(first.at_origin())
            && let Some(species) = replicator_of(stepper, &first, longest_period)
        {
            best = Some((species, moves.into_iter().map(|shift| first[0] + shift).collect()));
        }
    }
    best.map(|(species, places)| (Arc::new(species), places))
}

/// Returns some changing cells as one object for each replicator among them, with the cells that are nearest to that.
pub fn as_replicators(stepper: &ListStepper, cells: &CellList) -> Option<Vec<Cluster>> {
    let (species, places) = replicators_in(stepper, cells)?;
    let distance = |cell: Cell, place: Cell| (cell - place).dot(cell - place);
    let nearest =
        |&cell: &Cell| (0..places.len()).min_by_key(|&copy| distance(cell, places[copy])).unwrap_or(0);
    let shares = cells.divided(places.len(), cells.iter().map(nearest));
    let as_object = |share: CellList| {
        Cluster::of_species(
            &Arc::new(Species { cells: share.at_origin(), ..Species::clone(&species) }),
            share[0],
        )
    };
    Some(shares.into_iter().filter(|share| !share.is_empty()).map(as_object).collect())
}
