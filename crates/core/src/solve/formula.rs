//! The SAT solver `batsat`, with a memory cap, a way to stop it, and a limit on how many of some variables are true.

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};

use crate::control::Control;
use crate::error::{Error, Result};

/// A clause takes about this many bytes, with its two watchers and room for the solver's lists to grow.
const BYTES_FOR_A_CLAUSE: usize = 48;
/// Each of its literals takes about this many more.
const BYTES_FOR_A_LITERAL: usize = 8;

/// What the solver asks, between its decisions, whether to go on.
struct Supervisor {
    stop: Control,
    bytes: usize,
    most_bytes: usize,
    /// The number of clauses that may still be learnt, each from one dead end.
    dead_ends_left: u64,
}

fn bytes_for(clause: &[Lit]) -> usize {
    BYTES_FOR_A_CLAUSE + BYTES_FOR_A_LITERAL * clause.len()
}

impl Supervisor {
    fn check(&self) -> Result<()> {
        self.stop.check()?;
        if self.bytes > self.most_bytes { Err(Error::OutOfMemory) } else { Ok(()) }
    }
}

impl Callbacks for Supervisor {
    fn on_new_clause(&mut self, clause: &[Lit], _: ClauseKind) {
        self.bytes += bytes_for(clause);
        self.dead_ends_left = self.dead_ends_left.saturating_sub(1);
    }

    fn on_delete_clause(&mut self, clause: &[Lit]) {
        self.bytes = self.bytes.saturating_sub(bytes_for(clause));
    }

    fn stop(&self) -> bool {
        self.dead_ends_left == 0 || self.check().is_err()
    }
}

/// Clauses over variables. A *literal* is a variable or its negation, and a *clause* says that one of its literals is true.
pub struct Formula {
    solver: Solver<Supervisor>,
    /// A literal that is always true.
    pub truth: Lit,
    clause: Vec<Lit>,
}

impl Formula {
    /// Formulas with different seeds are searched in different orders.
    pub fn new(seed: usize, most_bytes: usize, stop: &Control) -> Self {
        let mut options = SolverOpts::default();
        options.random_seed += seed as f64;
        options.rnd_init_act = seed > 0;
        let supervisor = Supervisor { stop: stop.clone(), bytes: 0, most_bytes, dead_ends_left: u64::MAX };
        let mut solver = Solver::new(options, supervisor);
        let truth = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![truth]);
        Self { solver, truth, clause: Vec::new() }
    }

    /// Fails if the search has been stopped, or the formula has outgrown its memory.
    pub fn check(&self) -> Result<()> {
        self.solver.cb().check()
    }

    /// Counts memory that is held elsewhere while the formula is being made.
    pub fn count_against_memory(&mut self, bytes: usize) {
        self.solver.cb_mut().bytes += bytes;
    }

    pub fn constant(&self, value: bool) -> Lit {
        if value { self.truth } else { !self.truth }
    }

    /// Makes a variable. The solver first tries it as false.
    pub fn variable(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    pub fn require_any(&mut self, literals: impl IntoIterator<Item = Lit>) {
        self.clause.clear();
        for literal in literals {
            if literal == self.truth {
                return;
            }
            if literal != !self.truth {
                self.clause.push(literal);
            }
        }
        self.solver.cb_mut().bytes += bytes_for(&self.clause);
        self.solver.add_clause_reuse(&mut self.clause);
    }

    pub fn require_equal(&mut self, a: Lit, b: Lit) {
        self.require_any([a, !b]);
        self.require_any([!a, b]);
    }

    /// Requires that the two literals of some pair differ.
    pub fn require_a_difference(&mut self, pairs: impl IntoIterator<Item = (Lit, Lit)>) {
        let mut differences = Vec::new();
        for (a, b) in pairs {
            let differs = self.variable();
            self.require_any([!differs, a, b]);
            self.require_any([!differs, !a, !b]);
            differences.push(differs);
        }
        self.require_any(differences);
    }

    /// Counts the true literals, up to `most`, by Bailleux and Boufkhad's totalizer. The literal at index *n* of the
    /// result is true if more than *n* of these are.
    pub fn count(&mut self, literals: &[Lit], most: usize) -> Result<Vec<Lit>> {
        if literals.len() <= 1 {
            return Ok(literals.to_vec());
        }
        let (left, right) = literals.split_at(literals.len() / 2);
        let (left, right) = (self.count(left, most)?, self.count(right, most)?);
        let sum: Vec<Lit> = (0..most.min(literals.len())).map(|_| self.variable()).collect();
        let at_least = |count: &[Lit]| Vec::from_iter([self.truth].into_iter().chain(count.iter().copied()));
        let (left, right) = (at_least(&left), at_least(&right));
        for (on_left, &left) in left.iter().enumerate() {
            self.check()?;
            for (on_right, &right) in right.iter().enumerate() {
                if let Some(&total) = (on_left + on_right).checked_sub(1).and_then(|index| sum.get(index)) {
                    self.require_any([!left, !right, total]);
                }
            }
        }
        Ok(sum)
    }

    /// Calls `job` with a [count](Self::count) that is then dropped, so that it slows no later search.
    pub fn with_count<T>(
        &mut self,
        literals: &[Lit],
        most: usize,
        job: impl FnOnce(&mut Self, &[Lit]) -> Result<T>,
    ) -> Result<T> {
        let first = self.solver.num_vars();
        let count = self.count(literals, most)?;
        let own_variables = first..self.solver.num_vars();
        let outcome = job(self, &count);
        // Each of the count's clauses holds if its own variables are true, and the solver deletes clauses that always hold.
        for number in own_variables {
            let variable = self.solver.var_of_int(number);
            self.require_any([Lit::new(variable, true)]);
        }
        outcome
    }

    /// Says whether all the clauses can be true together with some assumptions, or returns `None` if that is not known
    /// after so many dead ends.
    pub fn solve(&mut self, assumptions: &[Lit], most_dead_ends: u64) -> Result<Option<bool>> {
        self.solver.cb_mut().dead_ends_left = most_dead_ends;
        let answer = self.solver.solve_limited(assumptions);
        if answer == lbool::UNDEF {
            self.check()?;
            return Ok(None);
        }
        Ok(Some(answer == lbool::TRUE))
    }

    /// Returns a literal's value in the solution that was last found.
    pub fn is_true(&self, literal: Lit) -> bool {
        self.solver.value_lit(literal) == lbool::TRUE
    }
}
