//! What becomes of a cell's state when its rule changes.

use super::law::{Cellwise, Law};
use super::whole::Rule;

/// What a rule means by its states from 2 on.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    NoneOfThem,
    /// The states from 2 on are dead, and on their way to state 0.
    Dying,
    /// The states are marks: odd ones are alive and even ones are dead.
    Marks,
    /// The states have meanings that only the rule knows.
    Its,
}

impl Rule {
    fn meaning(&self) -> Meaning {
        match self.law() {
            _ if self.states() == 2 => Meaning::NoneOfThem,
            _ if self.has_marks() => Meaning::Marks,
            Law::Generations { .. } | Law::Range(_) => Meaning::Dying,
            _ => Meaning::Its,
        }
    }

    /// The state under `other` that is most like `state` under this rule. What was alive stays alive.
    #[doc(hidden)]
    pub fn convert(&self, state: u8, other: &Self) -> u8 {
        let other_has_it = usize::from(state) < other.states();
        let is_investigator =
            matches!(self.law(), Law::Cellwise(law) if matches!(**law, Cellwise::Investigator { .. }));
        match (self.meaning(), other.meaning()) {
            _ if state < 2 => state,
            (Meaning::Marks, Meaning::Marks) if !other_has_it => 2 - state % 2,
            (Meaning::Marks | Meaning::Dying | Meaning::Its, Meaning::Its) if other_has_it => state,
            (from, to) if from == to && other_has_it => state,
            (Meaning::Marks, _) => self.is_alive(state).into(),
            (Meaning::Dying, _) => 0,
            _ if is_investigator => 0,
            _ => 1,
        }
    }
}
