//! Running a list of cells under a two-state rule of any range or a Generations rule, and among walls.

use std::sync::Arc;

use ahash::AHashMap;

use super::list::{ALIVE, CellList};
use super::walls::Walls;
use crate::error::{Error, Result};
use crate::geom::Cell;
use crate::rule::{Law, RangeLaw, Rule, Table, bit};

#[derive(Clone)]
enum ListLaw {
    Table(Table),
    /// Under a Generations rule, a cell that does not live on goes through every state up to the last.
    Decay {
        table: Table,
        last_state: u8,
    },
    Range {
        law: Arc<RangeLaw>,
        weights: Arc<[(Cell, i32)]>,
    },
}

/// Takes a list of cells to its next generation.
#[derive(Clone)]
pub struct ListStepper {
    law: ListLaw,
    walls: Option<Walls>,
}

/// Returns the table of a law that has two states and a range of 1, and is the same in every generation.
pub fn table_of(law: &Law) -> Option<Table> {
    match law {
        _ if law.states() != 2 || law.alternates() => None,
        Law::TwoState(phases) => Some(phases.0[0]),
        Law::Generations { table, .. } => Some(*table),
        Law::Cellwise(law) => Some(Table::from_fn(|cells| {
            law.next(&std::array::from_fn(|place| u8::from(cells & bit::NW >> place != 0))) != 0
        })),
        Law::Range(_) | Law::History { .. } => None,
    }
}

/// Returns each neighbour that counts, with its weight, in reading order.
pub fn weights_of(law: &RangeLaw) -> Vec<(Cell, i32)> {
    let radius = law.radius as i64;
    let places = (-radius..=radius).flat_map(|y| (-radius..=radius).map(move |x| Cell::new(x, y)));
    places
        .zip(law.weights.values.iter().map(|&weight| weight.into()))
        .filter(|&(_, weight)| weight != 0)
        .collect()
}

impl ListStepper {
    pub fn check_rule(rule: &Rule) -> Result<()> {
        Self::of(rule).map(drop)
    }

    /// Fails, saying why, under a rule whose patterns cannot be separated into objects.
    pub fn of(rule: &Rule) -> Result<Self> {
        let refuse = |why: &str| {
            Err(Error::Invalid(format!("objects can be told apart only under {why}, which {rule} is not")))
        };
        let law = rule.law();
        if rule.grid().is_some() {
            return refuse("a rule on the unbounded plane");
        }
        if law.alternates() {
            return refuse("a rule without B0");
        }
        let law = match (law, table_of(law)) {
            (_, Some(table)) => ListLaw::Table(table),
            (&Law::Generations { table, states }, _) => {
                ListLaw::Decay { table, last_state: (states - 1) as u8 }
            }
            _ if law.is_triangular() => return refuse("a rule of squares or hexagons"),
            (Law::Range(law), _) if law.states == 2 => {
                ListLaw::Range { law: law.clone(), weights: weights_of(law).into() }
            }
            _ => return refuse("a two-state or a Generations rule"),
        };
        Ok(Self { law, walls: None })
    }

    pub fn of_table(table: Table) -> Self {
        Self { law: ListLaw::Table(table), walls: None }
    }

    /// Returns a stepper for the same rule, under which some walls act too.
    pub fn among(&self, walls: &Walls) -> Self {
        Self { law: self.law.clone(), walls: (!walls.is_empty()).then(|| walls.clone()) }
    }

    /// Returns the rule's table, if it has two states and a range of 1.
    pub fn table(&self) -> Option<&Table> {
        if let ListLaw::Table(table) = &self.law { Some(table) } else { None }
    }

    /// Returns the highest state that a cell can have.
    pub fn last_state(&self) -> u8 {
        if let ListLaw::Decay { last_state, .. } = self.law { last_state } else { ALIVE }
    }

    pub fn has_dying_cells(&self) -> bool {
        self.last_state() != ALIVE
    }

    /// Returns how far a cell has an effect in one generation.
    pub fn radius(&self) -> i64 {
        if let ListLaw::Range { law, .. } = &self.law { law.radius as i64 } else { 1 }
    }

    /// Returns how far apart two moving envelopes must stay for neither to affect the other. An envelope moves by whole
    /// cells, and so is up to one behind its true place.
    pub fn safe_distance(&self) -> i64 {
        2 * self.radius() + 1
    }

    /// Returns where the cells are that a cell's next state depends on, and the cell itself.
    pub fn neighbours(&self) -> CellList {
        let mut places = vec![Cell::default()];
        match &self.law {
            ListLaw::Table(table) | ListLaw::Decay { table, .. } => {
                let matters = |place: &usize| {
                    (0..=bit::ALL).any(|cells| table.lives(cells) != table.lives(cells ^ bit::NW >> place))
                };
                places.extend((0..9).filter(matters).map(Cell::neighbour));
            }
            ListLaw::Range { weights, .. } => places.extend(weights.iter().map(|(place, _)| *place)),
        }
        places.into()
    }

    /// Returns about how many times as long as under a table it takes to step a cell.
    pub fn cost(&self) -> usize {
        if let ListLaw::Range { weights, .. } = &self.law { weights.len().div_ceil(8) } else { 1 }
    }

    pub fn step(&self, cells: &CellList) -> CellList {
        let next = match &self.law {
            ListLaw::Table(table) => step_table(table, cells),
            ListLaw::Decay { table, last_state } => step_decay(table, *last_state, cells),
            ListLaw::Range { law, weights } => step_range(law, weights, cells),
        };
        match &self.walls {
            Some(walls) => walls.act_on(cells, &next),
            None => next,
        }
    }

    pub fn advance(&self, cells: &CellList, generations: usize) -> CellList {
        (0..generations).fold(cells.clone(), |cells, _| self.step(&cells))
    }

    /// Returns some cells and then each of their later generations, without end.
    pub fn phases(&self, cells: &CellList) -> impl Iterator<Item = CellList> + use<'_> {
        std::iter::successors(Some(cells.clone()), |phase| Some(self.step(phase)))
    }
}

fn step_table(table: &Table, cells: &CellList) -> CellList {
    let mut next = Vec::with_capacity(cells.len() * 2);
    each_neighbourhood(cells, |cell, around| {
        if table.lives(around) {
            next.push(cell);
        }
    });
    CellList::already_sorted(next)
}

fn step_decay(table: &Table, last_state: u8, cells: &CellList) -> CellList {
    let live = cells.with_states().filter(|(_, state)| *state == ALIVE).map(|(cell, _)| cell);
    let next_live = step_table(table, &CellList::already_sorted(live.collect()));
    let not_blocked = next_live.with_states().filter(|(cell, _)| cells.state_at(*cell) <= ALIVE);
    let aged =
        cells.with_states().filter(|(_, state)| *state < last_state).map(|(cell, state)| (cell, state + 1));
    // A cell that lives on is in both, and keeps the lower state.
    not_blocked.chain(aged).collect()
}

/// Visits, in reading order, each cell that is alive or has a live neighbour, with the [`bit`]s of its 3×3.
///
/// A window slides along each row. The list is read three times over, for the window's three rows.
pub fn each_neighbourhood(cells: &CellList, mut visit: impl FnMut(Cell, usize)) {
    const WEST_COLUMN: usize = bit::NW | bit::W | bit::SW;
    const END: Cell = Cell::new(i64::MAX, i64::MAX);
    // Where the window's centre is when a cell enters one of its rows.
    let entry =
        |row: usize, index: usize| cells.get(index).map_or(END, |&cell| cell + Cell::new(-1, 1 - row as i64));
    let mut unread = [0; 3];
    let mut entries = [0, 1, 2].map(|row| entry(row, 0));
    let mut centre = Cell::default();
    let mut window = 0;
    loop {
        window = (window & !WEST_COLUMN) << 1;
        centre.x += 1;
        if window == 0 {
            centre = entries[0].min(entries[1]).min(entries[2]);
            if centre == END {
                return;
            }
        }
        for row in 0..3 {
            if entries[row] == centre {
                window |= bit::NE >> (3 * row);
                unread[row] += 1;
                entries[row] = entry(row, unread[row]);
            }
        }
        visit(centre, window);
    }
}

fn step_range(law: &RangeLaw, weights: &[(Cell, i32)], cells: &CellList) -> CellList {
    let [dead, alive] =
        law.state_weights.as_ref().map_or([0, 1], |by_state| [by_state[0], by_state[1]]).map(i32::from);
    let when_empty = dead * weights.iter().map(|(_, weight)| weight).sum::<i32>();
    let mut totals: AHashMap<Cell, (bool, i32)> =
        cells.iter().map(|&cell| (cell, (true, when_empty))).collect();
    for &cell in cells.iter() {
        for &(place, weight) in weights {
            totals.entry(cell - place).or_insert((false, when_empty)).1 += weight * (alive - dead);
        }
    }
    let outcomes = &law.phases[0];
    let lives = |&(_, (is_alive, total)): &(Cell, (bool, i32))| {
        let wanted = if is_alive { &outcomes.survival } else { &outcomes.birth };
        u32::try_from(total).is_ok_and(|total| wanted.iter().any(|totals| totals.contains(&total)))
    };
    totals.into_iter().filter(lives).map(|(cell, _)| cell).collect()
}
