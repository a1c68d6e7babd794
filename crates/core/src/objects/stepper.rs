//! A two-state rule, as it applies to lists of cells. Of a Generations rule, it has only what makes a cell live.

use std::sync::Arc;

use ahash::AHashMap;

use crate::error::{Error, Result};
use crate::geom::Cell;
use crate::rule::{Law, RangeLaw, Rule, Table, bit};

#[derive(Clone)]
pub enum ListStepper {
    Table(Table),
    Range { law: Arc<RangeLaw>, weights: Arc<[(Cell, i32)]> },
}

/// Of a law that has two states and a range of 1, and is the same in every generation.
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

/// Each neighbour that counts, in reading order.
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

    /// Fails, saying why, where patterns cannot be separated into objects.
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
        match (law, table_of(law)) {
            (Law::Generations { table, .. }, _) => Ok(Self::Table(*table)),
            (_, Some(table)) => Ok(Self::Table(table)),
            _ if law.is_triangular() => refuse("a rule of squares or hexagons"),
            (Law::Range(law), _) if law.states == 2 => {
                Ok(Self::Range { law: law.clone(), weights: weights_of(law).into() })
            }
            _ => refuse("a two-state or a Generations rule"),
        }
    }

    /// How far a cell has an effect in one generation.
    pub fn radius(&self) -> i64 {
        match self {
            Self::Table(_) => 1,
            Self::Range { law, .. } => law.radius as i64,
        }
    }

    /// Where the cells are that a cell's next state depends on, and the cell itself.
    pub fn neighbours(&self) -> Vec<Cell> {
        let mut places = vec![Cell::default()];
        match self {
            Self::Table(table) => {
                let matters = |place: &usize| {
                    (0..=bit::ALL).any(|cells| table.lives(cells) != table.lives(cells ^ bit::NW >> place))
                };
                places.extend((0..9).filter(matters).map(Cell::neighbour));
            }
            Self::Range { weights, .. } => places.extend(weights.iter().map(|(place, _)| *place)),
        }
        places
    }

    /// About how many times as long as under a table it takes to step a cell.
    pub fn cost(&self) -> usize {
        match self {
            Self::Table(_) => 1,
            Self::Range { weights, .. } => weights.len().div_ceil(8),
        }
    }

    pub fn step(&self, cells: &[Cell]) -> Vec<Cell> {
        match self {
            Self::Table(table) => {
                let mut next = Vec::with_capacity(cells.len() * 2);
                each_neighbourhood(cells, |cell, around| {
                    if table.lives(around) {
                        next.push(cell);
                    }
                });
                next
            }
            Self::Range { law, weights } => step_range(law, weights, cells),
        }
    }
}

/// Visits, in reading order, each cell that is alive or has a live neighbour, with the [`bit`]s of its 3×3.
///
/// A window slides along each row. The list is read three times over, for the window's three rows.
pub fn each_neighbourhood(cells: &[Cell], mut visit: impl FnMut(Cell, usize)) {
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

fn step_range(law: &RangeLaw, weights: &[(Cell, i32)], cells: &[Cell]) -> Vec<Cell> {
    let [dead, alive] =
        law.state_weights.as_ref().map_or([0, 1], |by_state| [by_state[0], by_state[1]]).map(i32::from);
    let when_empty = dead * weights.iter().map(|(_, weight)| weight).sum::<i32>();
    let mut totals: AHashMap<Cell, (bool, i32)> =
        cells.iter().map(|&cell| (cell, (true, when_empty))).collect();
    for &cell in cells {
        for &(place, weight) in weights {
            totals.entry(cell - place).or_insert((false, when_empty)).1 += weight * (alive - dead);
        }
    }
    let outcomes = &law.phases[0];
    let lives = |&(_, (is_alive, total)): &(Cell, (bool, i32))| {
        let wanted = if is_alive { &outcomes.survival } else { &outcomes.birth };
        u32::try_from(total).is_ok_and(|total| wanted.iter().any(|totals| totals.contains(&total)))
    };
    let mut next: Vec<Cell> = totals.into_iter().filter(lives).map(|(cell, _)| cell).collect();
    next.sort_unstable();
    next
}
