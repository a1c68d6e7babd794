//! Golly's algorithms. There is only one engine here, but scripts see the choice in the step's base and in the rule.

use lightcone_core::rule::{Law, Rule};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Algorithm {
    QuickLife,
    HashLife,
    Generations,
    LargerThanLife,
    Jvn,
    Super,
    RuleLoader,
}

use Algorithm::*;

impl Algorithm {
    /// Every algorithm, in the order in which Golly tries them.
    pub const ALL: [Self; 7] = [QuickLife, HashLife, Generations, LargerThanLife, Jvn, Super, RuleLoader];

    pub fn name(self) -> &'static str {
        match self {
            QuickLife => "QuickLife",
            HashLife => "HashLife",
            Generations => "Generations",
            LargerThanLife => "Larger than Life",
            Jvn => "JvN",
            Super => "Super",
            RuleLoader => "RuleLoader",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        let has_become_rule_loader = ["RuleTable", "RuleTree"].contains(&name);
        let known = Self::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(name));
        known.or(has_become_rule_loader.then_some(RuleLoader))
    }

    /// Returns the first algorithm that can run `rule`.
    pub fn of(rule: &Rule) -> Self {
        let name = rule.unbounded().to_string();
        match rule.law() {
            Law::TwoState(_) => QuickLife,
            Law::Generations { .. } => Generations,
            Law::Range(_) => LargerThanLife,
            _ if rule.file().is_some() => RuleLoader,
            _ if rule.has_marks() || name.ends_with("Investigator") => Super,
            _ if ["JvN29", "Nobili32", "Hutton32"].contains(&name.as_str()) => Jvn,
            _ => RuleLoader,
        }
    }

    pub fn runs(self, rule: &Rule) -> bool {
        match (self, Self::of(rule)) {
            (HashLife, QuickLife) | (RuleLoader, Super) => true,
            (RuleLoader, QuickLife) => rule.unbounded() == Rule::default(),
            (own, first) => own == first,
        }
    }

    /// The rule that a pattern is given when this algorithm is chosen and cannot run the present rule.
    pub fn usual_rule(self) -> &'static str {
        match self {
            QuickLife | HashLife | RuleLoader => "B3/S23",
            Generations => "12/34/3",
            LargerThanLife => "R1,C0,M0,S2..3,B3..3,NM",
            Jvn => "JvN29",
            Super => "LifeSuper",
        }
    }

    pub fn usual_base(self) -> u32 {
        if matches!(self, QuickLife | LargerThanLife) { 10 } else { 8 }
    }
}
