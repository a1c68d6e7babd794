//! Finding a small circuit for a rule.
//!
//! A *goal* is the neighbourhoods in which a signal must be on, and those in which it must be off. The rest are
//! free. Each move takes the signal, or the gate of two signals, that settles most of the goal for its cost,
//! and leaves a smaller goal. Signals come from a *stock* of the adders that count neighbours, which cost
//! nothing once they are used, and from the latest gates. Several tries are made, with the scores shaken.

use fastrand::Rng;

use super::circuit::{Circuit, Gate, Signal};
use super::truth::Truth;
use crate::rule::{Table, bit};

/// No new try begins after this many moves, each of which takes about a fifth of a millisecond.
const MOST_MOVES: usize = 40;
/// A move may use this many of the latest gates, as well as the stock. More give each move a wider choice, but make it
/// slower to find.
const LATEST_GATES: usize = 16;
/// After the first two tries, each score is multiplied by a random factor from 1 to 1 plus this. A larger value makes
/// the tries differ more, but follow the scores less.
const SHAKE: f32 = 0.5;
/// A split is worth at least this, so that there is a move even in a goal such as parity.
const LEAST_GAIN: f32 = 0.001;

#[derive(Clone, Copy)]
struct Goal {
    on: Truth,
    off: Truth,
}

impl Goal {
    fn of(truth: Truth) -> Self {
        Self { on: truth, off: !truth }
    }

    fn within(self, part: Truth) -> Self {
        Self { on: self.on & part, off: self.off & part }
    }

    /// Returns the goal that a signal must meet for its exclusive or with `other` to meet this goal.
    fn beside(self, other: Truth) -> Self {
        Self { on: (self.on & !other) | (self.off & other), off: (self.off & !other) | (self.on & other) }
    }
}

#[derive(Clone, Copy)]
enum Term {
    One(Signal),
    And(Signal, Signal),
    Xor(Signal, Signal),
}

#[derive(Clone, Copy)]
enum Move {
    /// Wherever the term is on, the answer is the given value, so only the rest of the goal is left.
    Settle(Term, bool),
    /// The answer is nearly the signal, so only the differences are left.
    Correct(Signal),
    /// Meet the goal where the signal is off, and then correct it where the signal is on.
    Split(Signal),
}

/// A signal that a move may use.
struct Candidate {
    signal: Signal,
    truth: Truth,
    /// A bit for each gate of the stock that using the signal would add to the circuit.
    unbuilt: u64,
}

/// The ready-made gates that a search starts with: the adders, and some facts about opposite cells that
/// isotropic rules need.
#[derive(Clone)]
struct Stock {
    circuit: Circuit,
    /// For each gate, a bit for itself and for each gate that it needs.
    needs: Vec<u64>,
    /// The gates that add up a row, which every row has for its neighbours' sake.
    row_sums: u64,
}

impl Stock {
    fn new() -> Self {
        let mut circuit = Circuit::new();
        let cell = Signal::cell;
        let [above, below] = [0, 2].map(|row| circuit.add3(cell(0, row), cell(2, row), cell(1, row)));
        let beside = [circuit.xor(cell(0, 1), cell(2, 1)), circuit.and(cell(0, 1), cell(2, 1))];
        let row_sums = (1 << circuit.gates.len()) - 1;
        let [_, carry] = circuit.add3(above[0], below[0], beside[0]);
        // The count is one for an odd number of ones, and two for each of these four.
        let [first, second] = [(above[1], below[1]), (beside[1], carry)]
            .map(|(a, b)| [circuit.xor(a, b), circuit.or(a, b), circuit.and(a, b)]);
        let [one_or_three, in_one_pair, whole_pair] = [0, 1, 2].map(|i| circuit.xor(first[i], second[i]));
        circuit.and(one_or_three, in_one_pair);
        circuit.and(one_or_three, !in_one_pair);
        circuit.and(first[2], second[2]);
        circuit.or(first[1], second[1]);
        let one_in_each = circuit.and(first[0], second[0]);
        circuit.or(whole_pair, one_in_each);
        for column in 0..3 {
            circuit.xor(cell(column, 0), cell(2 - column, 2));
            circuit.and(cell(column, 0), cell(2 - column, 2));
        }
        let mut needs: Vec<u64> = Vec::new();
        for (number, gate) in circuit.gates.iter().enumerate() {
            let inputs = if let Gate::Logic(_, a, b) = *gate { needs[a] | needs[b] } else { 0 };
            needs.push(inputs | 1 << number);
        }
        Self { circuit, needs, row_sums }
    }
}

struct Search<'a> {
    circuit: Circuit,
    needs: &'a [u64],
    built: u64,
    /// `n log n`, for each count of neighbourhoods.
    logs: &'a [f32],
    shake: f32,
    random: &'a mut Rng,
    moves: usize,
    most_gates: usize,
}

impl Search<'_> {
    /// The information that it takes to tell `on` neighbourhoods that are on from `off` that are off.
    fn disorder(&self, on: usize, off: usize) -> f32 {
        self.logs[on + off] - self.logs[on] - self.logs[off]
    }

    fn candidates(&self, goal: Goal) -> Vec<Candidate> {
        let count = self.circuit.gates.len();
        let latest = count.saturating_sub(LATEST_GATES).max(self.needs.len())..count;
        let care = goal.on | goal.off;
        let candidate = |gate: usize| Candidate {
            signal: Signal::of(gate),
            truth: self.circuit.truth(Signal::of(gate)) & care,
            unbuilt: self.needs.get(gate).map_or(0, |needs| needs & !self.built),
        };
        let all = (0..self.needs.len()).chain(latest).map(candidate);
        all.filter(|candidate| !candidate.truth.is_empty() && candidate.truth != care).collect()
    }

    /// Returns the move that gains most for its cost. The goal must have something on and something off; some cell then
    /// differs, so there is always a split.
    fn best_move(&mut self, goal: Goal) -> Option<Move> {
        let (on, off) = (goal.on.count(), goal.off.count());
        let whole = self.disorder(on, off);
        let mut best = (0.0, None);
        let mut offer = |search: &mut Self, gain: f32, gates: u32, offered: Move| {
            let score = gain / (gates as f32 + 0.5) * (1.0 + search.shake * search.random.f32());
            if score > best.0 {
                best = (score, Some(offered));
            }
        };
        // What is left, and the answer, if a term is on only where the goal has one answer.
        let settled = |term: Truth| match ((term & goal.on).is_empty(), (term & goal.off).is_empty()) {
            (false, true) => Some((on - (term & goal.on).count(), off, true)),
            (true, false) => Some((on, off - (term & goal.off).count(), false)),
            _ => None,
        };
        let candidates = self.candidates(goal);
        for (i, a) in candidates.iter().enumerate() {
            let gates = a.unbuilt.count_ones();
            let (on_in, off_in) = ((a.truth & goal.on).count(), (a.truth & goal.off).count());
            let parts = self.disorder(on_in, off_in) + self.disorder(on - on_in, off - off_in);
            for signal in [a.signal, !a.signal] {
                offer(self, (whole - parts).max(LEAST_GAIN), gates + 3, Move::Split(signal));
            }
            let differences = self.disorder(on - on_in + off_in, off - off_in + on_in);
            if whole - differences > LEAST_GAIN {
                offer(self, whole - differences, gates + 1, Move::Correct(a.signal));
            }
            let mut try_term = |search: &mut Self, term: Term, truth: Truth, gates: u32| {
                if let Some((on, off, answer)) = settled(truth) {
                    let joins = u32::from(on > 0 && off > 0);
                    offer(
                        search,
                        whole - search.disorder(on, off),
                        gates + joins,
                        Move::Settle(term, answer),
                    );
                }
            };
            try_term(self, Term::One(a.signal), a.truth, gates);
            try_term(self, Term::One(!a.signal), !a.truth, gates);
            for b in &candidates[..i] {
                let gates = (a.unbuilt | b.unbuilt).count_ones() + 1;
                try_term(self, Term::And(a.signal, b.signal), a.truth & b.truth, gates);
                try_term(self, Term::And(!a.signal, b.signal), !a.truth & b.truth, gates);
                try_term(self, Term::And(a.signal, !b.signal), a.truth & !b.truth, gates);
                try_term(self, Term::And(!a.signal, !b.signal), !(a.truth | b.truth), gates);
                try_term(self, Term::Xor(a.signal, b.signal), a.truth ^ b.truth, gates);
                try_term(self, Term::Xor(!a.signal, b.signal), !(a.truth ^ b.truth), gates);
            }
        }
        best.1
    }

    fn take(&mut self, signal: Signal) -> Signal {
        self.built |= self.needs.get(signal.gate).copied().unwrap_or(0);
        signal
    }

    fn build(&mut self, term: Term) -> Signal {
        let signal = match term {
            Term::One(signal) => signal,
            Term::And(a, b) | Term::Xor(a, b) => {
                let (a, b) = (self.take(a), self.take(b));
                if matches!(term, Term::And(..)) { self.circuit.and(a, b) } else { self.circuit.xor(a, b) }
            }
        };
        self.take(signal)
    }

    /// A signal that meets the goal, or `None` once there are too many gates.
    fn meet(&mut self, goal: Goal) -> Option<Signal> {
        if goal.on.is_empty() || goal.off.is_empty() {
            return Some(Signal::OFF.inverted_if(!goal.on.is_empty()));
        }
        self.moves += 1;
        // A move adds a gate or two, and often only once those after it are made.
        if self.moves > self.most_gates / 2 {
            return None;
        }
        Some(match self.best_move(goal)? {
            Move::Settle(term, answer) => {
                let term = self.build(term);
                let rest = self.meet(goal.within(self.circuit.truth(!term)))?;
                if answer { self.circuit.or(term, rest) } else { self.circuit.and(!term, rest) }
            }
            Move::Correct(signal) => {
                self.take(signal);
                let differences = self.meet(goal.beside(self.circuit.truth(signal)))?;
                self.circuit.xor(signal, differences)
            }
            Move::Split(signal) => {
                self.take(signal);
                let outside = self.meet(goal.within(self.circuit.truth(!signal)))?;
                self.corrected_within(signal, outside, goal)?
            }
        })
    }

    /// Returns `guess`, corrected so that it meets the goal wherever `part` is on.
    fn corrected_within(&mut self, part: Signal, guess: Signal, goal: Goal) -> Option<Signal> {
        let wrong = self.meet(goal.beside(self.circuit.truth(guess)).within(self.circuit.truth(part)))?;
        let correction = self.circuit.and(part, wrong);
        Some(self.circuit.xor(guess, correction))
    }

    /// Starts from the nearest rule that only counts, and corrects it for one count at a time.
    fn meet_by_counts(&mut self, rule: Truth) -> Option<Signal> {
        let alive = self.circuit.truth(Signal::cell(1, 1));
        let counts: [Truth; 9] = std::array::from_fn(|count| {
            Truth::from_fn(|cells| (cells & bit::NEIGHBOURS).count_ones() as usize == count)
        });
        let cases = counts.iter().flat_map(|&count| [count & alive, count & !alive]);
        let mostly_live = cases.filter(|&case| (case & rule).count() * 2 > case.count());
        let mut output = self.meet(Goal::of(mostly_live.fold(Truth::NONE, |all, case| all | case)))?;
        for count in counts {
            let wrong = (self.circuit.truth(output) ^ rule) & count;
            if !wrong.is_empty() {
                let has_count = self.meet(Goal { on: wrong, off: !count })?;
                output = self.corrected_within(has_count, output, Goal::of(rule))?;
            }
        }
        Some(output)
    }
}

/// Searches for a small circuit for a rule, and returns `None` if the smallest found has more than `most_gates`. A rule
/// always gets the same circuit.
pub fn smallest_circuit(table: &Table, most_gates: usize) -> Option<Circuit> {
    let rule = Truth::from_fn(|cells| table.lives(cells));
    let stock = Stock::new();
    let logs: Vec<f32> = (0..=bit::ALL + 1).map(|n| n as f32 * (n.max(1) as f32).log2()).collect();
    let mut random = Rng::with_seed(1);
    let mut circuits = Vec::new();
    let mut moves = 0;
    for attempt in 0.. {
        let mut search = Search {
            circuit: stock.circuit.clone(),
            needs: &stock.needs,
            built: stock.row_sums,
            logs: &logs,
            shake: if attempt < 2 { 0.0 } else { SHAKE },
            random: &mut random,
            moves: 0,
            most_gates,
        };
        let output = if attempt % 2 == 0 { search.meet_by_counts(rule) } else { search.meet(Goal::of(rule)) };
        moves += search.moves.max(1);
        if let Some(output) = output {
            assert!(search.circuit.truth(output) == rule && !output.is_inverted);
            search.circuit.output = output.gate;
            circuits.push(search.circuit);
        }
        if attempt > 0 && moves >= MOST_MOVES {
            break;
        }
    }
    circuits.into_iter().min_by_key(Circuit::size).filter(|circuit| circuit.size() <= most_gates)
}
