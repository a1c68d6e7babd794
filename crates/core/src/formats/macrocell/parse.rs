//! Parsing one line of cells or of children. A large file has millions, so this avoids branches
//! that the processor could not predict.

use super::layout::Square8;
use crate::error::{Error, Result};
use crate::formats::syntax::starts_with_closing_tag;
use crate::formats::text::stray_character;
use crate::geom::Level;

#[derive(Clone, Copy)]
pub struct Branch {
    pub level: Level,
    /// The numbers of earlier nodes. At level 1, they are the states of four cells.
    pub children: [u32; 4],
}

/// Parses a line such as `.*$..*$***$`.
#[inline]
pub fn parse_leaf(line: &[u8]) -> Result<Square8> {
    let mut cells = 0;
    let mut x = 0u32;
    let mut y = 0u32;
    let mut is_too_large = false;
    // `|` and `&` stand for `||` and `&&` here, which would branch.
    for (at, &byte) in line.iter().enumerate() {
        let is_alive = byte == b'*';
        let is_dead = byte == b'.';
        let is_row_end = byte == b'$';
        if !(is_alive | is_row_end | is_dead) {
            let rest = &line[at..];
            if starts_with_closing_tag(rest) {
                break;
            }
            return Err(stray_character(rest, "a macrocell leaf"));
        }
        let is_outside = (x | y) > 7;
        is_too_large |= !is_row_end & is_outside;
        cells |= u64::from(is_alive).wrapping_shl(y * 8 + x);
        // A row end takes x back to 0, and y down by one.
        x = (x + 1) * u32::from(!is_row_end);
        y += u32::from(is_row_end);
    }
    if is_too_large {
        return Err(Error::Invalid("this leaf is larger than 8 by 8 cells".into()));
    }
    Ok(cells)
}

/// Parses a line such as `4 0 0 0 1`.
#[inline]
pub fn parse_branch(line: &[u8]) -> Result<Branch> {
    let mut numbers = [0; 5];
    let mut rest = line;
    for number in &mut numbers {
        let Number { value, digits } = leading_number(rest);
        if rest.is_empty() {
            return Err(Error::Invalid(
                "a node needs a level and four children; the file may be cut off".into(),
            ));
        }
        if digits == 0 {
            return Err(stray_character(rest, "a macrocell node"));
        }
        *number = value as u32;
        rest = rest[digits..].trim_ascii_start();
    }
    if !rest.is_empty() && !starts_with_closing_tag(rest) {
        return Err(Error::Invalid("a node has more than a level and four children".into()));
    }
    let [level, children @ ..] = numbers;
    Ok(Branch { level, children })
}

struct Number {
    /// The number's value. It saturates at `u32::MAX`, which no level or node has.
    value: u64,
    digits: usize,
}

/// The number that `text` starts with.
#[inline]
fn leading_number(text: &[u8]) -> Number {
    if let Some(bytes) = text.first_chunk()
        && let Some(number) = short_number(*bytes)
    {
        return number;
    }
    let mut number = Number { value: 0, digits: 0 };
    for digit in text.iter().take_while(|byte| byte.is_ascii_digit()) {
        number.value = (number.value * 10 + u64::from(digit - b'0')).min(u32::MAX.into());
        number.digits += 1;
    }
    number
}

/// Reads one to seven digits at once, since a loop over them would mispredict its end at every number.
#[inline]
fn short_number(bytes: [u8; 8]) -> Option<Number> {
    const ASCII_ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);
    const HIGH_BITS: u64 = u64::from_le_bytes([0x80; 8]);
    /// Added to a byte of 10 or more, this reaches the high bit.
    const TEN_TO_HIGH_BIT: u64 = u64::from_le_bytes([0x80 - 10; 8]);
    const LOW_BYTE_OF_EACH_16: u64 = 0x00ff_00ff_00ff_00ff;
    const LOW_HALF_OF_EACH_32: u64 = 0x0000_ffff_0000_ffff;

    // Each digit becomes its value, and any other byte becomes 10 or more. The first is the lowest byte.
    let values = u64::from_le_bytes(bytes) ^ ASCII_ZEROS;
    let non_digits = (values.wrapping_add(TEN_TO_HIGH_BIT) | values) & HIGH_BITS;
    let digits = non_digits.trailing_zeros() / 8;
    if !(1..8).contains(&digits) {
        return None;
    }
    // Push out what follows the number, which pads it to eight digits with leading zeros.
    let padded = values << (64 - 8 * digits);
    // Join neighbours three times: into numbers of two digits, of four and of eight.
    let twos = (padded.wrapping_mul(10) + (padded >> 8)) & LOW_BYTE_OF_EACH_16;
    let fours = (twos.wrapping_mul(100) + (twos >> 16)) & LOW_HALF_OF_EACH_32;
    let first_four = fours & 0xffff;
    let last_four = fours >> 32;
    Some(Number { value: first_four * 10_000 + last_four, digits: digits as usize })
}
