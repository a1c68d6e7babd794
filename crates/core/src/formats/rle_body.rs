//! Reading the runs of an RLE, such as `bo$2bo$3o`. MCell has the same runs.

use std::ops::RangeInclusive;

use arrayvec::ArrayVec;

use super::file_rule::CellRange;
use super::limits::append_digit;
use crate::error::{Error, Result};
use crate::tree::{Builder, Layout, Rows};

const DEAD: u8 = 0;
const ALIVE: u8 = 1;
/// The letters that name a state, alone or after a prefix.
pub const CAPITALS: RangeInclusive<u8> = b'A'..=b'X';
const STATES_PER_PREFIX: u8 = 24;
const FORM_FEED: u8 = 0x0c;

/// Marks a cell in [`BYTE_CODES`]. It is a bit above every digit's value.
const CELL_FLAG: u8 = 16;
/// The fast path's code for each byte. A digit from 1 to 9 has its value, `b` and `o` have [`CELL_FLAG`] plus their
/// state, and any other byte has 0.
const BYTE_CODES: [u8; 256] = {
    let mut codes = [0; 256];
    let mut digit = 1;
    while digit <= 9 {
        codes[(b'0' + digit) as usize] = digit;
        digit += 1;
    }
    codes[b'b' as usize] = CELL_FLAG | DEAD;
    codes[b'o' as usize] = CELL_FLAG | ALIVE;
    codes
};

/// What a file means by capital letters. The first capital settles it for the rest.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Capitals {
    NotSeen,
    /// `B` and `O` are `b` and `o`, typed in upper case.
    DeadAndAlive,
    /// `A` to `X` name states.
    States,
}

/// The format that some runs are in. The formats differ in how they name high states, and in what they do with states
/// that the rule lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Rle,
    MCell,
}

impl Dialect {
    /// The letters that can begin the name of a state above 24.
    pub fn prefixes(self) -> RangeInclusive<u8> {
        if self == Self::Rle { b'p'..=b'y' } else { b'a'..=b'j' }
    }

    /// Returns the state that a capital names after an optional prefix. In RLE, `A` to `X` are states 1 to 24, `pA` to
    /// `pX` are 25 to 48, `qA` is 49, and so on.
    #[inline]
    pub fn state_named(self, prefix: Option<u8>, capital: u8) -> u32 {
        let group = prefix.map_or(0, |prefix| prefix - self.prefixes().start() + 1);
        u32::from(group) * u32::from(STATES_PER_PREFIX) + u32::from(capital - CAPITALS.start() + 1)
    }
}

/// Reads runs, across any number of pieces of text.
pub struct Body<'a, 's> {
    pub rows: Rows<'a, 's>,
    range: CellRange,
    dialect: Dialect,
    /// Whether any cells in states that the rule lacks have been made alive, which is done only for MCell files.
    pub has_excess_states: bool,
    /// The one letter from `a` to `n` that has been taken as a live cell, if any. Old files mark some live cells with
    /// `x`, `y` and `z`, and a few with one letter more. A second such letter suggests prose, and is refused.
    pub other_letter: Option<u8>,
    /// The digits that are waiting for their run.
    count: Option<u128>,
    /// A letter that begins a state's name if a capital follows, and is a cell by itself if not.
    prefix: Option<u8>,
    capitals: Capitals,
}

impl<'a, 's> Body<'a, 's> {
    pub fn new(builder: &'a mut Builder<'s>, range: CellRange, dialect: Dialect) -> Self {
        let is_about_states = range.highest > ALIVE || dialect == Dialect::MCell;
        let capitals = if is_about_states { Capitals::States } else { Capitals::NotSeen };
        let rows = Rows::new(builder, range.layout);
        Self {
            rows,
            range,
            dialect,
            has_excess_states: false,
            other_letter: None,
            count: None,
            prefix: None,
            capitals,
        }
    }

    /// Takes runs up to the first byte that is no part of one. `at` is left on that byte, or on
    /// the one that caused the error.
    pub fn feed(&mut self, bytes: &[u8], at: &mut usize) -> Result<()> {
        let has_fast_path = self.range.layout == Layout::Bits && self.dialect == Dialect::Rle;
        loop {
            if has_fast_path && self.count.is_none() && self.prefix.is_none() {
                *at += self.add_short_runs(&bytes[*at..])?;
            }
            let Some(&byte) = bytes.get(*at) else { return Ok(()) };
            if !byte.is_ascii_uppercase() {
                self.end()?;
            }
            match byte {
                _ if self.dialect.prefixes().contains(&byte) => self.prefix = Some(byte),
                b'0'..=b'9' => self.count = Some(append_digit(self.count.unwrap_or(0), byte)?),
                b'b' | b'.' => self.add_run(DEAD)?,
                b'o' | b'*' | b'z' => self.add_run(ALIVE)?,
                b'a'..=b'n'
                    if self.dialect == Dialect::Rle
                        && self.other_letter.is_none_or(|other| other == byte) =>
                {
                    self.other_letter = Some(byte);
                    self.add_run(ALIVE)?;
                }
                b'A'..=b'X' => {
                    let state = self.state_of_capital(byte)?;
                    self.add_run(state)?;
                }
                b'$' => {
                    let count = self.take_count()?;
                    self.rows.next_row(count)?;
                }
                b' ' | b'\t' | b'\n' | FORM_FEED => {}
                _ => return Ok(()),
            }
            *at += 1;
        }
    }

    /// Adds the last run, if it was waiting to see whether a capital would follow.
    pub fn end(&mut self) -> Result<()> {
        match self.prefix.take() {
            None => Ok(()),
            Some(b'b') => self.add_run(DEAD),
            Some(_) => self.add_run(ALIVE),
        }
    }

    pub fn has_count_without_run(&self) -> bool {
        self.count.is_some()
    }

    fn take_count(&mut self) -> Result<u128> {
        match self.count.take() {
            Some(0) => Err(Error::Invalid("a run has a count of 0".into())),
            count => Ok(count.unwrap_or(1)),
        }
    }

    /// Adds as many cells as the count says. All runs but those of the fast path come through here.
    fn add_run(&mut self, state: u8) -> Result<()> {
        let count = self.take_count()?;
        self.rows.run(state, count)
    }

    #[inline]
    fn state_of_capital(&mut self, capital: u8) -> Result<u8> {
        let prefix = self.prefix.take();
        let may_be_b_or_o = matches!(capital, b'B' | b'O') && prefix.is_none();
        if self.capitals == Capitals::NotSeen {
            self.capitals = if may_be_b_or_o { Capitals::DeadAndAlive } else { Capitals::States };
        }
        if self.capitals == Capitals::States {
            match self.range.check(self.dialect.state_named(prefix, capital)) {
                Err(_) if self.dialect == Dialect::MCell => {
                    self.has_excess_states = true;
                    Ok(ALIVE)
                }
                state => state,
            }
        } else if may_be_b_or_o {
            Ok((capital == b'O').into())
        } else {
            Err(Error::Invalid("it has cells in several states, which its rule does not have".into()))
        }
    }

    /// The fast path, for the usual runs: `b` or `o`, with a count of at most one digit. Returns how
    /// many bytes it took. The processor cannot predict whether a digit, `b` or `o` comes next, so
    /// all three go through the same arithmetic, in which a digit adds no cells.
    #[inline]
    fn add_short_runs(&mut self, bytes: &[u8]) -> Result<usize> {
        let mut taken = 0;
        // The digit just seen, or 0.
        let mut digit = 0u32;
        for &byte in bytes {
            let code = u32::from(BYTE_CODES[usize::from(byte)]);
            // Any byte with a code will do, but after a digit only a cell will.
            let highest_refused = digit.min(1) * (u32::from(CELL_FLAG) - 1);
            if code <= highest_refused {
                break;
            }
            // These two are 0 or 1.
            let is_cell = code / u32::from(CELL_FLAG);
            let is_alive = code & is_cell;
            let length = digit.max(1);
            let ones_if_alive = (is_alive << length) - is_alive;
            self.rows.bits(ones_if_alive, length * is_cell)?;
            digit = code * (1 - is_cell);
            taken += 1;
        }
        // A last digit is left for the slow path to read again.
        Ok(taken - usize::from(digit > 0))
    }
}

/// The one or two letters that name a state in a pattern of more than two.
pub fn name_of_state(state: u8) -> ArrayVec<u8, 2> {
    let Some(number) = state.checked_sub(1) else { return [b'.'].into_iter().collect() };
    let prefix = (number / STATES_PER_PREFIX).checked_sub(1).map(|group| b'p' + group);
    prefix.into_iter().chain([b'A' + number % STATES_PER_PREFIX]).collect()
}
