//! The parts that are built into the program, as lists of cells.

use std::sync::LazyLock;

use lightcone_patterns::BUNDLED;

use super::routes::bundled_cells;
use crate::objects::CellList;

pub struct LibraryPart {
    /// The last word of its title, such as "Fx77".
    pub name: &'static str,
    /// Its cells, with those of its input.
    pub cells: CellList,
}

static PARTS: LazyLock<Vec<LibraryPart>> = LazyLock::new(|| {
    let mut parts = Vec::new();
    for bundled in BUNDLED.iter().filter(|bundled| bundled.group == "Parts") {
        let name = bundled.name().rsplit(' ').next().unwrap_or(bundled.stem);
        parts.push(LibraryPart { name, cells: bundled_cells(bundled.stem) });
    }
    parts
});

pub fn parts() -> &'static [LibraryPart] {
    &PARTS
}
