//! Golly's cell lists.
//!
//! A list of even length is `x, y` for each cell, all in state 1. One of odd length is `x, y, state` for each,
//! with a 0 at the end if that is needed to make it odd.

use lightcone_core::error::{Error, Result};
use lightcone_core::formats::{CAPITALS, Dialect};
use lightcone_core::geom::{Cell, Rect};
use lightcone_core::rule::Rule;
use lightcone_core::tree::Plane;
use num_traits::ToPrimitive;

use super::value::{Arguments, Value, checked_coordinate, invalid};

const MOST_SCRIPT_CELLS: usize = 1 << 26;

#[derive(Default)]
pub struct GollyList {
    /// The cells, each with its state.
    pub cells: Vec<(Cell, u8)>,
    pub has_states: bool,
}

fn too_many() -> Error {
    Error::Limit("a cell list holds at most 67,108,864 cells".into())
}

fn corner_of(area: &Rect) -> Result<Cell> {
    Ok(Cell::new(checked_coordinate(&area.x)?, checked_coordinate(&area.y)?))
}

impl GollyList {
    pub fn take(arguments: &mut Arguments) -> Result<Self> {
        let numbers: Vec<i64> = arguments.required()?;
        let has_states = numbers.len() % 2 == 1;
        let mut cells = Vec::with_capacity(numbers.len() / 2);
        for cell in numbers.chunks_exact(if has_states { 3 } else { 2 }) {
            let Ok(state) = cell.get(2).map_or(Ok(1), |state| u8::try_from(*state)) else {
                return invalid(format!("no rule has the state {}", cell[2]));
            };
            cells.push((Cell::new(checked_coordinate(cell[0])?, checked_coordinate(cell[1])?), state));
        }
        Ok(Self { cells, has_states })
    }

    /// Lists all the cells of a plane, in reading order.
    pub fn of(plane: &Plane, rule: &Rule) -> Result<Self> {
        let has_states = rule.states() > 2;
        if plane.population().to_usize().is_none_or(|population| population > MOST_SCRIPT_CELLS) {
            return Err(too_many());
        }
        plane.bounds().map_or(Ok(Self::default()), |bounds| Self::within(plane, &bounds, has_states))
    }

    /// Lists the cells in `area`. The caller must know that there are not too many of them.
    pub fn within(plane: &Plane, area: &Rect, has_states: bool) -> Result<Self> {
        let corner = corner_of(area)?;
        checked_coordinate(area.longer_side())?;
        let cells = plane.states_in(area).into_iter().map(|(cell, state)| (corner + cell, state)).collect();
        Ok(Self { cells, has_states })
    }

    /// Moves and transforms the cells by the next arguments, `x0, y0, axx, axy, ayx, ayy`, each of which may be left
    /// out.
    pub fn transformed(mut self, arguments: &mut Arguments) -> Result<Self> {
        let mut numbers = [0, 0, 1, 0, 0, 1];
        for number in &mut numbers {
            *number = arguments.optional::<i64>()?.map_or(*number, i128::from);
        }
        let [x0, y0, axx, axy, ayx, ayy] = numbers;
        for (cell, _) in &mut self.cells {
            let [x, y] = [cell.x, cell.y].map(i128::from);
            cell.x = checked_coordinate(x0 + x * axx + y * axy)?;
            cell.y = checked_coordinate(y0 + x * ayx + y * ayy)?;
        }
        Ok(self)
    }

    /// Makes the coordinates relative to the top-left corner of `area`, in place of the origin.
    pub fn counted_from(mut self, area: &Rect) -> Result<Self> {
        let corner = corner_of(area)?;
        for (cell, _) in &mut self.cells {
            *cell = *cell - corner;
        }
        Ok(self)
    }

    /// Reads the body of an RLE, or a picture of dots and stars. As in Golly, other characters are passed over.
    pub fn parse(text: &str) -> Result<Self> {
        if text.contains('*') {
            let rows =
                text.lines().map(|row| row.chars().filter(|c| matches!(c, '.' | '*')).collect::<String>());
            let mut cells = Vec::new();
            for (y, row) in (0..).zip(rows.filter(|row| !row.is_empty())) {
                cells.extend(row.match_indices('*').map(|(x, _)| (Cell::new(x as i64, y), 1)));
            }
            return Ok(Self { cells, has_states: false });
        }
        let body = text.split('!').next().unwrap_or_default();
        let mut list = Self {
            cells: Vec::new(),
            has_states: body.contains(|c| matches!(c, '.' | 'A'..='X' | 'p'..='y')),
        };
        let named = |prefix, capital| {
            let state = Dialect::Rle.state_named(prefix, capital);
            u8::try_from(state).or_else(|_| invalid(format!("no rule has the state {state}")))
        };
        let [mut x, mut y, mut count] = [0i64; 3];
        let mut bytes = body.bytes().filter(|byte| !byte.is_ascii_whitespace()).peekable();
        while let Some(byte) = bytes.next() {
            if byte.is_ascii_digit() {
                count = checked_coordinate(i128::from(count) * 10 + i128::from(byte - b'0'))?;
                continue;
            }
            let run = std::mem::take(&mut count).max(1);
            let state = match byte {
                b'$' => {
                    (x, y) = (0, checked_coordinate(y + run)?);
                    continue;
                }
                b'b' | b'.' => 0,
                b'o' => 1,
                _ if CAPITALS.contains(&byte) => named(None, byte)?,
                _ if Dialect::Rle.prefixes().contains(&byte) => bytes
                    .next_if(|next| CAPITALS.contains(next))
                    .map_or(Ok(1), |capital| named(Some(byte), capital))?,
                _ => continue,
            };
            if state != 0 {
                if list.cells.len() + run as usize > MOST_SCRIPT_CELLS {
                    return Err(too_many());
                }
                list.cells.extend((x..x + run).map(|x| (Cell::new(x, y), state)));
            }
            x = checked_coordinate(x + run)?;
        }
        Ok(list)
    }
}

impl From<GollyList> for Value {
    fn from(GollyList { cells, has_states }: GollyList) -> Self {
        let mut numbers = Vec::with_capacity(cells.len() * 3 + 1);
        for (Cell { x, y }, state) in &cells {
            numbers.extend([x, y]);
            if has_states {
                numbers.push((*state).into());
            }
        }
        if has_states && !cells.is_empty() && cells.len() % 2 == 0 {
            numbers.push(0);
        }
        Self::Integers(numbers)
    }
}
