//! What Life's common objects are called.
//!
//! `names.txt` has an apgcode and a name on each line. It covers the two hundred objects that soups leave most often, by
//! Catagolue's census, under the names that LifeWiki gives them. A few of those have no name.

use super::list::CellList;
use super::stepper::ListStepper;
use crate::rule::Table;

/// Returns every apgcode that has a name, with that name.
pub fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("names.txt").lines().filter_map(|line| line.split_once(' '))
}

/// Returns the name itself, if it is one that an object can have.
pub fn known_name(name: &str) -> Option<&'static str> {
    names().chain(super::growth::NAMES).map(|(_, known)| known).find(|known| *known == name)
}

/// Returns an object's name. Under another rule, it keeps its name only if it goes through the same phases as in Life.
pub fn name_of(apgcode: &str, phases: &[CellList]) -> Option<&'static str> {
    let (_, name) = names().find(|(code, _)| *code == apgcode)?;
    let life = ListStepper::of_table(Table::life());
    let mut steps = phases.iter().zip(phases.iter().cycle().skip(1));
    steps.all(|(cells, next)| life.step(cells).shift_to(next).is_some()).then_some(name)
}
