//! Catagolue's soups, which come from the SHA-256 of an id, and links to its pages. Nothing here uses the network.

use sha2::{Digest, Sha256};

use super::recipe::SoupSymmetry;
use crate::error::Result;
use crate::geom::{Cell, Orientation};

const BITS: i64 = 256;
/// Of the random square.
const SIDE: i64 = 16;
/// The soups that are one long rectangle, with their widths.
const LONG: [(&str, i64); 4] = [("8x32", 32), ("4x64", 64), ("2x128", 128), ("1x256", 256)];
/// How often a symmetry's name may start with `i`.
const MOST_INFLATIONS: usize = 4;

/// The set bits of an id's hash, in rows of this width.
fn random_cells(id: &str, width: i64) -> Vec<Cell> {
    let hash = Sha256::digest(id);
    let is_set = |bit: &i64| hash[*bit as usize / 8] & (0x80 >> (bit % 8)) != 0;
    (0..BITS).filter(is_set).map(|bit| Cell::new(bit % width, bit / width)).collect()
}

/// The random square goes in the bottom right corner, and the symmetry copies it from there.
fn symmetric_cells(id: &str, symmetry: SoupSymmetry) -> Vec<Cell> {
    let [width, height] = symmetry.sides(2 * SIDE, SIDE);
    let images = symmetry.images();
    let is_transposed = symmetry.to_string() == "C2_2" && !id.starts_with("l_");
    let has_diagonal = images.contains(&Orientation::TRANSPOSE);
    let fills_two_corners = has_diagonal && images.len() == 4;
    let mut cells = Vec::new();
    for cell in random_cells(id, SIDE) {
        let Cell { x, y } = if is_transposed { Orientation::TRANSPOSE.apply(cell) } else { cell };
        let mut columns = Vec::new();
        columns.extend((!has_diagonal || x >= y).then_some(x + width - SIDE));
        columns.extend((fills_two_corners && x <= y).then_some(SIDE - 1 - x));
        for column in columns {
            // In half cells from the centre.
            let doubled = Cell::new(2 * column + 1 - width, 2 * (y + height - SIDE) + 1 - height);
            let copies = images.iter().map(|image| image.apply(doubled));
            cells.extend(copies.map(|copy| Cell::new((copy.x + width - 1) / 2, (copy.y + height - 1) / 2)));
        }
    }
    cells
}

/// In reading order. Each `i` in front of the symmetry doubles every cell both ways.
pub fn soup_with_id(id: &str, symmetry: &str) -> Result<Vec<Cell>> {
    let inflations = symmetry.bytes().take(MOST_INFLATIONS).take_while(|letter| *letter == b'i').count();
    let symmetry = &symmetry[inflations..];
    let from_the_right = match LONG.iter().find(|(name, _)| *name == symmetry) {
        Some(&(_, width)) => random_cells(id, width),
        None => symmetric_cells(id, symmetry.parse()?),
    };
    let right = from_the_right.iter().map(|cell| cell.x).max().unwrap_or_default();
    let scale = 1 << inflations;
    let inflated = |cell: Cell| {
        (0..scale * scale).map(move |part| {
            Cell::new(right - cell.x, cell.y) * scale + Cell::new(part % scale, part / scale)
        })
    };
    let mut cells: Vec<Cell> = from_the_right.into_iter().flat_map(inflated).collect();
    cells.sort_unstable();
    cells.dedup();
    Ok(cells)
}

/// A soup's id, or the address of a soup or an object. Only an address names a rule.
#[derive(Debug, PartialEq)]
pub enum Link<'a> {
    Soup { id: &'a str, symmetry: String, rule: Option<&'a str> },
    Object { apgcode: &'a str, rule: Option<&'a str> },
}

impl<'a> Link<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let text = Some(text.trim()).filter(|text| !text.contains(char::is_whitespace))?;
        if let [b'k'..=b'n', b'_', rest @ ..] = text.as_bytes()
            && !rest.is_empty()
            && rest.iter().all(u8::is_ascii_alphanumeric)
        {
            return Some(Self::Soup { id: text, symmetry: SoupSymmetry::default().to_string(), rule: None });
        }
        let (_, path) = text.split_once("catagolue.")?.1.split_once('/')?;
        match path.split(['?', '#']).next()?.trim_end_matches('/').split('/').collect::<Vec<_>>()[..] {
            ["hashsoup", symmetry, id, ref rule @ ..] => {
                Some(Self::Soup { id, symmetry: symmetry.replace("%2B", "+"), rule: rule.first().copied() })
            }
            ["object", apgcode, ref rule @ ..] => Some(Self::Object { apgcode, rule: rule.first().copied() }),
            _ => None,
        }
    }
}
