//! All of a rule but its grid.

use super::law::Law;
use super::law::table::{Parsed, Phases};
use super::look::Look;
use super::text::RuleText;

#[derive(Clone)]
pub struct Definition {
    /// The rule's name, in canonical form.
    pub name: String,
    pub law: Law,
    pub look: Look,
    /// For a History or Super rule, the two-state rule that its odd states follow.
    pub base: Option<Parsed>,
    pub file: Option<RuleText>,
}

impl Definition {
    pub fn new(name: impl Into<String>, law: Law, look: Look) -> Self {
        Self { name: name.into(), law, look, base: None, file: None }
    }

    pub fn two_state(parsed: Parsed) -> Self {
        let look = Look::default().on(parsed.neighbours);
        Self::new(parsed.canonical, Law::TwoState(Phases::of(&parsed.table)), look)
    }
}

/// A rule is the same wherever it was found, and however it is coloured.
impl PartialEq for Definition {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.law == other.law
    }
}

impl Eq for Definition {}
