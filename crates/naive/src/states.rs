//! The tests' own model of rules with more states or a longer range. Each is a plain function of a cell's surroundings.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use lightcone_core::control::Control;
use lightcone_core::pattern::Pattern;
use lightcone_core::rule::{Rule, RulePlaces, RuleText};
use lightcone_core::tree::{Layout, Plane, Store};

use super::base_rule::{BaseRule, bit_at};
use super::cells::{Cell, Cells};
use super::edges::Edges;

/// The cells that are not in state 0.
pub type States = BTreeMap<Cell, u8>;

/// What a cell can see.
struct Surroundings<'a> {
    state_at: &'a dyn Fn(Cell) -> u8,
    generation: u64,
    /// Whether the cell is upside down, if it is a triangle.
    is_flipped: bool,
}

impl Surroundings<'_> {
    fn own(&self) -> u8 {
        (self.state_at)((0, 0))
    }

    fn beside(&self, base: &BaseRule) -> Vec<u8> {
        base.ring.iter().map(|offset| (self.state_at)(*offset)).collect()
    }

    fn lives(&self, base: &BaseRule, counts: impl Fn(u8) -> bool) -> bool {
        let offsets = (0..9).map(|i| (i % 3 - 1, i / 3 - 1));
        base.differs_next(
            offsets.filter(|offset| counts((self.state_at)(*offset))).map(bit_at).sum(),
            self.generation,
        )
    }
}

/// A rule as users would give it, and what it should do.
pub struct Model {
    name: String,
    file: Option<String>,
    pub states: usize,
    pub radius: i64,
    next: Box<dyn Fn(&Surroundings) -> u8>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    Generations,
    History,
    Super,
    Investigator,
    WireWorld,
    Table,
    Tree,
    Range,
}

impl Family {
    pub const ALL: [Self; 8] = {
        use Family::*;
        [Generations, History, Super, Investigator, WireWorld, Table, Tree, Range]
    };
}

fn decayed(state: u8, lives: bool, states: usize) -> u8 {
    match state {
        0 | 1 if lives => 1,
        0 => 0,
        _ => ((usize::from(state) + 1) % states) as u8,
    }
}

fn next_in_super(cell: &Surroundings, base: &BaseRule) -> u8 {
    let (state, beside) = (cell.own(), cell.beside(base));
    let lives = cell.lives(base, |state| state % 2 == 1);
    let is_walled = beside.contains(&6);
    let mut parents: Vec<u8> = beside.iter().copied().filter(|state| state % 2 == 1).collect();
    parents.sort_unstable();
    parents.dedup();
    match state {
        6 => 6,
        7 | 8 | 13.. if is_walled => 0,
        _ if state % 2 == 1 && lives && !is_walled => state,
        1 => 2,
        3 | 5 => 4,
        7 | 9 | 11 => state + 1,
        _ if state % 2 == 1 => 0,
        4 if lives => 3,
        8 if lives => 7,
        _ if lives => match parents[..] {
            [only @ (9..)] | [3, only @ (13..)] | [7, only @ (9 | 11)] => only,
            [_, ..] if parents.iter().all(|state| *state == 7 || *state >= 13) => 13,
            _ => 1,
        },
        14 => 0,
        16 if !parents.is_empty() || beside.contains(&14) => 14,
        18 if beside.contains(&22) => 22,
        20 if beside.contains(&18) => 18,
        22 if beside.contains(&20) => 20,
        24 if !parents.is_empty() || beside.contains(&14) || beside.contains(&18) => 18,
        _ => state,
    }
}

fn next_in_investigator(cell: &Surroundings, base: &BaseRule) -> u8 {
    let beside = cell.beside(base);
    let sees = |states: &[u8]| beside.iter().any(|state| states.contains(state));
    let lives = |more: [u8; 2]| {
        cell.lives(base, |state| [1, 2, 4, 6, 8, 10, 12, 15, 16, more[0], more[1]].contains(&state))
    };
    let swaps = [(6, 7), (7, 6), (10, 11), (11, 10), (12, 13), (13, 12), (19, 20), (20, 19)];
    match cell.own() {
        0 => (sees(&[8, 9, 12, 13, 14]) || ((sees(&[1]) || !sees(&[15, 16])) && lives([17, 19]))).into(),
        1 => (!sees(&[2, 3, 6, 7, 14, 16]) && lives([18, 20])).into(),
        state => swaps.iter().find(|(from, _)| *from == state).map_or(state, |(_, to)| *to),
    }
}

impl Model {
    fn near(name: String, states: usize, next: impl Fn(&Surroundings) -> u8 + 'static) -> Self {
        Self { name, file: None, states, radius: 1, next: Box::new(next) }
    }

    pub fn random(random: &mut Rng, family: Family) -> Self {
        let (name, base) = loop {
            let name = super::random_rule::random_rule(random).to_string();
            let base = BaseRule::read(&name);
            // Only History can follow a background that is alive.
            if family == Family::History || !name.starts_with("B0") && !name.starts_with("MAP") {
                break (name, base);
            }
        };
        match family {
            Family::Generations => {
                let states = random.choice([3, 4, 9, 256]).unwrap();
                let name = if name.starts_with('W') {
                    format!("g{states}{name}")
                } else {
                    format!("{name}/{states}")
                };
                Self::near(name, states, move |cell| {
                    decayed(cell.own(), cell.lives(&base, |state| state == 1), states)
                })
            }
            // The first seven states of Super are History's.
            Family::History => Self::near(name + "History", 7, move |cell| next_in_super(cell, &base)),
            Family::Super => Self::near(name + "Super", 26, move |cell| next_in_super(cell, &base)),
            Family::Investigator => {
                Self::near(name + "Investigator", 21, move |cell| next_in_investigator(cell, &base))
            }
            Family::WireWorld => Self::near("WireWorld".into(), 4, |cell| {
                let heads = (0..9).filter(|i| (cell.state_at)((i % 3 - 1, i / 3 - 1)) == 1).count();
                [0, 2, 3, if heads == 1 || heads == 2 { 1 } else { 3 }][usize::from(cell.own())]
            }),
            Family::Table => Self::table(random),
            Family::Tree => Self::tree(random),
            Family::Range => {
                let range = random.i64(1..6);
                Self::range(random, range)
            }
        }
    }

    /// Makes a random rule table. Each entry of a line is one state or any, and a line matches in any of its symmetric
    /// images.
    fn table(random: &mut Rng) -> Self {
        const STATES: u8 = 4;
        let (neighbourhood, base, symmetry, turns) = random
            .choice([
                ("Moore", "B/S", "rotate4", 4),
                ("Moore", "B/S", "rotate8reflect", 8),
                ("hexagonal", "B/SH", "rotate3", 3),
                ("vonNeumann", "B/SV", "none", 1),
                ("vonNeumann", "B/SV", "rotate4reflect", 4),
            ])
            .unwrap();
        let base = BaseRule::read(base);
        let size = base.ring.len();
        let mut text =
            format!("@TABLE\nn_states:{STATES}\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n");
        text.extend((0..=size).map(|input| format!("var any{input}={{0,1,2,3}}\n")));
        let mut lines = Vec::new();
        for _ in 0..20 {
            let mut inputs: Vec<Option<u8>> =
                (0..=size).map(|_| random.bool().then(|| random.u8(..STATES))).collect();
            inputs[random.usize(..=size)] = Some(random.u8(1..STATES));
            let output = random.u8(..STATES);
            let entry = |(i, input): (usize, &Option<u8>)| {
                input.map_or(format!("any{i},"), |state| format!("{state},"))
            };
            text += &format!("{}{output}\n", inputs.iter().enumerate().map(entry).collect::<String>());
            lines.push((inputs, output));
        }
        let ways = if symmetry.ends_with("reflect") { vec![1, size - 1] } else { vec![1] };
        let next = move |cell: &Surroundings| {
            let beside = cell.beside(&base);
            let allows = |input: Option<u8>, state: u8| input.is_none_or(|wanted| wanted == state);
            let matches = |inputs: &[Option<u8>]| {
                let fits = |turn: usize, way: usize| {
                    (0..size).all(|i| allows(inputs[i + 1], beside[(turn + way * i) % size]))
                };
                allows(inputs[0], cell.own())
                    && (0..turns).any(|turn| ways.iter().any(|way| fits(turn * size / turns, *way)))
            };
            lines.iter().find(|(inputs, _)| matches(inputs)).map_or(cell.own(), |(_, output)| *output)
        };
        Self { file: Some(text), ..Self::near("Sample".into(), STATES.into(), next) }
    }

    /// Makes a random rule tree, whose next state is a weighted sum of the neighbourhood, modulo the number of states.
    fn tree(random: &mut Rng) -> Self {
        let all: [Cell; 9] = [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)];
        let order = all[random.choice([0, 4]).unwrap()..].to_vec();
        let states = random.choice([2, 5, 256]).unwrap();
        let weights: Vec<usize> = order.iter().map(|_| random.usize(..states)).collect();
        let (depth, nodes) = (order.len(), (order.len() - 1) * states + 1);
        let mut text =
            format!("@TREE\nnum_states={states}\nnum_neighbors={}\nnum_nodes={nodes}\n", depth - 1);
        // Each level has a node for each sum so far, and the root comes last.
        for node in 0..nodes {
            let (level, sum) = (node / states + 1, node % states);
            let first_below = level.saturating_sub(2) * states;
            let entry =
                |state: usize| format!(" {}", first_below + (sum + weights[depth - level] * state) % states);
            text += &format!("{level}{}\n", (0..states).map(entry).collect::<String>());
        }
        let next = move |cell: &Surroundings| {
            let terms = order
                .iter()
                .zip(&weights)
                .map(|(offset, weight)| usize::from((cell.state_at)(*offset)) * weight);
            (terms.sum::<usize>() % states) as u8
        };
        Self { file: Some(text), ..Self::near("Sample".into(), states, next) }
    }

    /// A rule in HROT's notation, with any neighbourhood.
    pub fn range(random: &mut Rng, r: i64) -> Self {
        let letter =
            char::from(random.choice(if r > 5 { "MN+H" } else { "MNC2+X*#BDHA3LGW" }.bytes()).unwrap());
        Self::range_of(random, r, letter)
    }

    /// Makes a random rule of range `r` in HROT's notation, with the neighbourhood that `letter` names.
    pub fn range_of(random: &mut Rng, r: i64, letter: char) -> Self {
        let radius = if letter == 'L' { 2 * r } else { r };
        let mut digits = String::new();
        let mut weights = Vec::new();
        for (x, y) in (-r..=r).flat_map(|y| (-radius..=radius).map(move |x| (x, y))) {
            let (on_axis, on_diagonal) = (x * y == 0, x * x == y * y);
            let is_in = match letter {
                'N' => x.abs() + y.abs() <= r,
                'C' => x * x + y * y <= r * r + r,
                '2' => x * x + y * y <= r * r,
                '+' => on_axis,
                'X' => on_diagonal,
                '*' => on_axis || on_diagonal,
                '#' => x * x == 1 || y * y == 1,
                'B' => (x + y) % 2 != 0,
                'D' => (x + y) % 2 == 0,
                'H' => (x - y).abs() <= r,
                'A' => on_axis || x == y,
                '3' => (on_axis && x + y < 0) || (x == y && x > 0),
                'L' => x.abs() <= if y >= 0 { 2 * r - y } else { 2 * r + 1 + y },
                _ => true,
            };
            let weight = match letter {
                'G' => (r + 1 - x.abs()) * (r + 1 - y.abs()),
                'W' => random.i64(-2..8),
                _ => i64::from(is_in && (x, y) != (0, 0)),
            };
            if letter == 'W' {
                digits += &format!("{:x}", if weight < 0 { 8 - weight } else { weight });
            }
            weights.extend((weight != 0).then_some(((x, y), weight)));
        }
        let full: i64 = weights.iter().map(|(_, weight)| weight.max(&0)).sum();
        let states = random.choice([2, 2, 3, 256]).unwrap();
        let has_b0 = states == 2 && letter != 'W' && random.u8(..3) == 0;
        let birth = if has_b0 { 0..=full / 4 } else { (full / 5).max(1)..=(full / 2).max(1) };
        let survival = full / 6..=if has_b0 && random.bool() { full } else { full / 3 };
        let spell = |counts: &std::ops::RangeInclusive<i64>| format!("{}-{}", counts.start(), counts.end());
        let name = format!("R{r},C{states},S{},B{},N{letter}{digits}", spell(&survival), spell(&birth));
        let next = move |cell: &Surroundings| {
            let background = |generation: u64| has_b0 && (survival.contains(&full) || generation % 2 == 1);
            let actual = |offset: Cell| (cell.state_at)(offset) ^ u8::from(background(cell.generation));
            let down = if letter == 'L' && cell.is_flipped { -1 } else { 1 };
            let total: i64 = weights
                .iter()
                .filter(|((x, y), _)| actual((*x, y * down)) == 1)
                .map(|(_, weight)| weight)
                .sum();
            let lives = if actual((0, 0)) == 0 { &birth } else { &survival }.contains(&total);
            decayed(actual((0, 0)), lives, states) ^ u8::from(background(cell.generation + 1))
        };
        Self { radius, ..Self::near(name, states, next) }
    }

    /// Returns the `Rule` that the product reads from this model's text. `grid` is empty, or a suffix such as
    /// `:T30,20`.
    pub fn rule(&self, grid: &str) -> Rule {
        let text = |text: &String| RuleText::read(&self.name, "a test", text.as_bytes()).unwrap();
        let carried = self.file.iter().map(|file| RuleText { is_carried: true, ..text(file) }).collect();
        Rule::look_up(&format!("{}{grid}", self.name), &RulePlaces { carried, ..RulePlaces::default() })
            .unwrap()
    }

    /// Returns random cells at the given places. Half of them are empty, and most of the others are in state 1.
    pub fn soup(&self, random: &mut Rng, places: impl Iterator<Item = Cell>) -> States {
        let state =
            |random: &mut Rng| if random.u8(..4) == 0 { random.usize(1..self.states) as u8 } else { 1 };
        let mut cells = States::new();
        for cell in places {
            if random.bool() {
                cells.insert(cell, state(random));
            }
        }
        cells
    }

    /// Advances cells that are at `generation` by one more. Only the grid is taken from `rule`, as text.
    pub fn step(&self, cells: &States, rule: &Rule, generation: u64) -> States {
        let (_, edges) = Edges::split_off(&rule.to_string());
        let span = |size: i64, along: fn(&Cell) -> i64| match size {
            0 => {
                let places = || cells.keys().map(along);
                places().min().unwrap_or(0) - self.radius..places().max().unwrap_or(0) + self.radius + 1
            }
            _ => -(size / 2)..size - size / 2,
        };
        let (columns, rows) = (span(edges.size[0], |cell| cell.0), span(edges.size[1], |cell| cell.1));
        // All that these cells can see, by rows.
        let (left, top) = (columns.start - self.radius, rows.start - self.radius);
        let state_seen =
            |cell: Cell| edges.seen_at(cell).and_then(|seen| cells.get(&seen).copied()).unwrap_or(0);
        let row_seen = |y: i64| (left..columns.end + self.radius).map(|x| state_seen((x, y))).collect();
        let seen: Vec<Vec<u8>> = (top..rows.end + self.radius).map(row_seen).collect();
        let next = |(x, y): Cell| {
            let state_at = |(dx, dy): Cell| seen[(y + dy - top) as usize][(x + dx - left) as usize];
            let (i, j) = edges.place_of((x, y));
            (self.next)(&Surroundings { state_at: &state_at, generation, is_flipped: (i + j) % 2 != 0 })
        };
        let places = columns.clone().flat_map(|x| rows.clone().map(move |y| (x, y)));
        places.map(|cell| (cell, next(cell))).filter(|(_, state)| *state != 0).collect()
    }
}

pub fn plane(store: &Arc<Store>, cells: &States) -> Plane {
    let mut by_state = BTreeMap::<u8, Cells>::new();
    for (cell, state) in cells {
        by_state.entry(*state).or_default().insert(*cell);
    }
    let control = Control::new();
    let empty =
        store.build(&control, |builder| Plane::empty(store).in_layout(builder, Layout::Bytes)).unwrap();
    by_state.into_iter().fold(empty, |plane, (state, cells)| {
        let shape = super::cells::plane(store, &cells);
        store.build(&control, |builder| plane.painted(builder, &shape, state)).unwrap()
    })
}

pub fn pattern(cells: &States, rule: &Rule, memory: usize) -> Pattern {
    Pattern { plane: plane(&Store::new(memory).unwrap(), cells), generation: 0u8.into(), rule: rule.clone() }
}

pub fn of(plane: &Plane) -> States {
    plane.read(|arena, root| {
        let mut cells = Vec::new();
        let mut unvisited = vec![root];
        while let Some(square) = unvisited.pop() {
            if square.id.is_empty() {
                continue;
            }
            if square.level > square.layout.leaf_level() {
                unvisited.extend((0..4).map(|quadrant| square.child(arena, quadrant)));
                continue;
            }
            let [left, top] = [&square.origin.x, &square.origin.y].map(|at| i64::try_from(at).unwrap());
            let side = 1 << square.level;
            for (x, y) in (0..side * side).map(|i| (i % side, i / side)) {
                let state = square.layout.state(arena, square.id, x, y);
                cells.extend((state != 0).then_some(((left + x as i64, top + y as i64), state)));
            }
        }
        cells.into_iter().collect()
    })
}

/// Reads cells from rows of `.` and capitals, separated by spaces. `A` is state 1.
pub fn picture(rows: &str) -> States {
    let cells = (0..)
        .zip(rows.split(' '))
        .flat_map(|(y, row)| (0..).zip(row.bytes()).map(move |(x, mark)| ((x, y), mark)));
    cells.filter(|(_, mark)| *mark != b'.').map(|(cell, mark)| (cell, mark - b'A' + 1)).collect()
}
