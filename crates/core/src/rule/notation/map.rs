//! MAP notation: a rule's table, spelled out in base64.

use base64::Engine;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::NO_PAD;

use crate::rule::law::table::bit::*;
use crate::rule::law::table::{Parsed, Table};

/// The base64 of MAP rules. No table is a whole number of characters long, so the last character's
/// spare bits may be anything.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

/// The order of the cells in a hexagonal MAP rule. Golly builds such a table upside down, except under Generations, and
/// files follow it.
#[derive(Clone, Copy, PartialEq)]
pub enum HexagonalOrder {
    UpsideDown,
    Reading,
}

/// Parses what follows `MAP`.
pub fn parse(text: &str, hexagonal: HexagonalOrder) -> Result<Parsed, String> {
    let text = text.trim_end_matches('=');
    // The length tells the neighbourhood: 512 bits for Moore, 128 for hexagonal and 32 for von
    // Neumann. Its cells, in this order, are the binary digits of a position in the table.
    let order: &[usize] = match text.len() {
        86 => &[NW, N, NE, W, C, E, SW, S, SE],
        22 if hexagonal == HexagonalOrder::Reading => &[NW, N, W, C, E, S, SE],
        22 => &[S, SE, W, C, E, NW, N],
        6 => &[N, W, C, E, S],
        length => return Err(format!("has {length} characters after MAP, and needs 86, 22 or 6")),
    };
    let bytes = BASE64.decode(text).map_err(|_| "has a character that is not base64")?;
    let table = Table::from_fn(|cells| {
        let mut position = 0;
        for cell in order {
            position = 2 * position + usize::from(cells & cell != 0);
        }
        // Each byte has its highest bit first.
        bytes[position / 8] & (0x80 >> (position % 8)) != 0
    });
    let neighbours = order.iter().sum::<usize>() - C;
    Ok(Parsed { table, neighbours, canonical: format!("MAP{}", BASE64.encode(bytes)) })
}
