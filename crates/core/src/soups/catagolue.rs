//! Catagolue's soups, which come from the SHA-256 of an id, and links to its pages. Nothing here uses the network.

use percent_encoding::percent_decode_str;
use sha2::{Digest, Sha256};

use super::recipe::SoupSymmetry;
use crate::error::{Error, Result, quoted};
use crate::geom::{Bounds, Cell, Orientation};

const BITS: i64 = 256;
/// The hash's bits fill a square with this side, the *random square*.
const SIDE: i64 = 16;
/// The soups that are one long rectangle, with their widths.
const LONG: [(&str, i64); 4] = [("8x32", 32), ("4x64", 64), ("2x128", 128), ("1x256", 256)];
/// A symmetry's name may start with at most this many letters `i`, each of which doubles the soup's size.
const MOST_INFLATIONS: usize = 4;

/// The set bits of an id's hash, in rows of this width.
fn random_cells(id: &str, width: i64) -> Vec<Cell> {
    let hash = Sha256::digest(id);
    let is_set = |bit: &i64| hash[*bit as usize / 8] & (0x80 >> (bit % 8)) != 0;
    (0..BITS).filter(is_set).map(|bit| Cell::new(bit % width, bit / width)).collect()
}

/// Returns the cells of a symmetric soup. The random square goes in the bottom right corner, and the symmetry copies it
/// from there.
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

/// The cells of a soup with one of the square grid's symmetries, within a square or a rectangle whose corner is (0, 0).
/// Catagolue draws each row from the right.
fn drawn(id: &str, symmetry: &str) -> Result<Vec<Cell>> {
    let (width, from_the_right) = match LONG.iter().find(|(name, _)| *name == symmetry) {
        Some(&(_, width)) => (width, random_cells(id, width)),
        None => {
            let unknown = || {
                Error::Invalid(format!(
                    "Catagolue's soups of the symmetry {} cannot be made here",
                    quoted(symmetry)
                ))
            };
            let symmetry: SoupSymmetry = symmetry.parse().map_err(|_| unknown())?;
            (symmetry.sides(2 * SIDE, SIDE)[0], symmetric_cells(id, symmetry))
        }
    };
    Ok(from_the_right.into_iter().map(|cell| Cell::new(width - 1 - cell.x, cell.y)).collect())
}

/// Two mirrored copies of the random square with an empty row between them, and the upper moved right by `skew`.
fn with_gutter(id: &str, skew: i64) -> Result<Vec<Cell>> {
    Ok(drawn(id, "C1")?.into_iter().flat_map(|cell| [cell, Cell::new(cell.x + skew, -2 - cell.y)]).collect())
}

/// A soup of the symmetry `D2_x`, mirrored so that its axis is the other diagonal.
fn with_other_diagonal(id: &str) -> Result<Vec<Cell>> {
    Ok(drawn(id, "D2_x")?.into_iter().map(|cell| Cell::new(cell.x, -cell.y)).collect())
}

/// The cells of a soup with one of the hexagonal grid's symmetries, or `None` if it has another. Each is a square soup,
/// put at some distance from a cell and turned round that by thirds of a circle.
fn hexagonal(id: &str, symmetry: &str) -> Result<Option<Vec<Cell>>> {
    let (square, corner) = match symmetry {
        "C3_1" => (drawn(id, "C1")?, Cell::new(-7, 8)),
        "D6_1" | "D12" => (drawn(id, "D2_x")?, Cell::new(-7, 8)),
        "D6_1o" => (with_other_diagonal(id)?, Cell::new(-15, 0)),
        "C6" => (drawn(id, "C2_1")?, Cell::new(-15, -15)),
        _ => return Ok(None),
    };
    let thirds = |Cell { x, y }: Cell| [Cell::new(x, y), Cell::new(-y, x - y), Cell::new(y - x, -x)];
    let mut cells: Vec<Cell> = square.into_iter().flat_map(|cell| thirds(cell + corner)).collect();
    if symmetry == "D12" {
        cells = cells.into_iter().flat_map(|cell| [cell, cell * -1]).collect();
    }
    Ok(Some(cells))
}

/// Returns a soup's cells in reading order, with the corner of their bounds at (0, 0). Each `i` in front of the symmetry
/// doubles every cell both ways.
pub fn soup_with_id(id: &str, symmetry: &str) -> Result<Vec<Cell>> {
    let inflations = symmetry.bytes().take(MOST_INFLATIONS).take_while(|letter| *letter == b'i').count();
    let soup = match (hexagonal(id, symmetry)?, &symmetry[inflations..]) {
        (Some(cells), _) => cells,
        (_, "D2_xo" | "H2_xo") => with_other_diagonal(id)?,
        (_, "D2_+1_gO1s0" | "H2_+1_gO1s0") => with_gutter(id, 0)?,
        (_, "D2_+1_gO1s1" | "H2_+1_gO1s1") => with_gutter(id, 1)?,
        (_, "D2_+1_gO1s2" | "H2_+1_gO1s2") => with_gutter(id, 2)?,
        (_, square) => drawn(id, square)?,
    };
    let corner = Bounds::of(&soup).first;
    let scale = 1 << inflations;
    let inflated = |cell: Cell| {
        (0..scale * scale).map(move |part| (cell - corner) * scale + Cell::new(part % scale, part / scale))
    };
    let mut cells: Vec<Cell> = soup.into_iter().flat_map(inflated).collect();
    cells.sort_unstable();
    cells.dedup();
    Ok(cells)
}

/// A soup's id, or the address of a soup or an object. Only an address names a rule.
#[derive(Debug, PartialEq)]
pub enum Link {
    Soup { id: String, symmetry: String, rule: Option<String> },
    Object { apgcode: String, rule: Option<String> },
}

impl Link {
    pub fn parse(text: &str) -> Option<Self> {
        let text = Some(text.trim()).filter(|text| !text.contains(char::is_whitespace))?;
        if let [b'k'..=b'n', b'_', rest @ ..] = text.as_bytes()
            && !rest.is_empty()
            && rest.iter().all(u8::is_ascii_alphanumeric)
        {
            return Some(Self::Soup {
                id: text.into(),
                symmetry: SoupSymmetry::default().to_string(),
                rule: None,
            });
        }
        let (_, path) = text.split_once("catagolue")?.1.split_once('/')?;
        let parts = path.split(['?', '#']).next()?.trim_end_matches('/').split('/');
        let mut parts = parts.map(|part| percent_decode_str(part).decode_utf8_lossy().into_owned());
        match parts.next()?.as_str() {
            "hashsoup" => Some(Self::Soup { symmetry: parts.next()?, id: parts.next()?, rule: parts.next() }),
            "object" => Some(Self::Object { apgcode: parts.next()?, rule: parts.next() }),
            _ => None,
        }
    }
}
