//! How cells change, in the few forms that the kernels run.

pub mod classics;
pub mod marked;
pub mod neighbourhood;
pub mod range;
pub mod rule_table;
pub mod rule_tree;
pub mod table;
pub mod von_neumann;

use std::sync::Arc;

use classics::Classic;
use neighbourhood::Neighbourhood;
use range::RangeLaw;
use rule_table::RuleTable;
use rule_tree::RuleTree;
use table::{Phases, Table};

/// How a rule's cells change. Every law leaves empty space empty.
#[derive(Clone, PartialEq, Eq)]
pub enum Law {
    TwoState(Phases),
    /// State 1 is alive. A cell that fails to survive passes through each later state, and then returns to 0.
    Generations {
        table: Table,
        states: usize,
    },
    /// Odd states are alive, and die beside a wall. `neighbours` has the [`bit`]s that "beside" means.
    History {
        phases: Phases,
        neighbours: usize,
    },
    Cellwise(Arc<Cellwise>),
    Range(Arc<RangeLaw>),
}

impl Law {
    pub fn states(&self) -> usize {
        match self {
            Self::TwoState(_) => 2,
            Self::Generations { states, .. } => *states,
            Self::History { .. } => marked::HISTORY_STATES,
            Self::Cellwise(law) => law.states(),
            Self::Range(law) => law.states,
        }
    }

    /// How many cells away a cell can have an effect in one generation.
    pub fn radius(&self) -> usize {
        match self {
            Self::Range(law) => law.radius,
            _ => 1,
        }
    }

    /// Whether a step depends on the parity of the generation.
    pub fn alternates(&self) -> bool {
        match self {
            Self::TwoState(phases) | Self::History { phases, .. } => phases.alternate(),
            Self::Range(law) => law.phases[0] != law.phases[1],
            Self::Generations { .. } | Self::Cellwise(_) => false,
        }
    }

    /// Whether a step depends on the parity of x + y, which says which way up a triangular cell is.
    pub fn is_triangular(&self) -> bool {
        matches!(self, Self::Range(law) if law.is_triangular)
    }
}

/// A law of range 1 that is worked out a cell at a time.
#[derive(PartialEq, Eq)]
pub enum Cellwise {
    Super { table: Table, neighbours: usize },
    Investigator { table: Table, neighbours: usize },
    Classic(Classic),
    Table(RuleTable),
    Tree(RuleTree),
}

impl Cellwise {
    pub fn states(&self) -> usize {
        match self {
            Self::Super { .. } => marked::SUPER_STATES,
            Self::Investigator { .. } => marked::INVESTIGATOR_STATES,
            Self::Classic(classic) => classic.states(),
            Self::Table(table) => table.states,
            Self::Tree(tree) => tree.states,
        }
    }

    /// The [`bit`]s of the neighbours that the law looks at.
    pub fn neighbours(&self) -> usize {
        match self {
            Self::Super { neighbours, .. } | Self::Investigator { neighbours, .. } => *neighbours,
            Self::Classic(classic) => classic.neighbours(),
            Self::Table(table) => table.neighbours(),
            Self::Tree(tree) => tree.neighbours(),
        }
    }

    /// Roughly how long the law takes over one cell, as a multiple of the time that the quickest laws take.
    pub fn cost(&self) -> usize {
        match self {
            Self::Table(table) => table.groups().max(1),
            _ => 1,
        }
    }

    /// The centre's next state. Every state given must be one of the law's.
    pub fn next(&self, cells: &Neighbourhood) -> u8 {
        match self {
            Self::Super { table, neighbours } => marked::next_super(table, *neighbours, cells),
            Self::Investigator { table, neighbours } => marked::next_investigator(table, *neighbours, cells),
            Self::Classic(classic) => classic.next(cells),
            Self::Table(table) => table.next(cells),
            Self::Tree(tree) => tree.next(cells),
        }
    }
}

impl From<Cellwise> for Law {
    fn from(law: Cellwise) -> Self {
        Self::Cellwise(Arc::new(law))
    }
}
