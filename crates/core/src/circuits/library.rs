//! The parts that are built into the program, as lists of cells.

use std::sync::LazyLock;

use lightcone_patterns::BUNDLED;

use crate::control::Control;
use crate::objects::CellList;
use crate::options::Options;
use crate::universe::Universe;

const MEMORY: usize = 8 << 20;

pub struct LibraryPart {
    /// The last word of its title, such as "Fx77".
    pub name: &'static str,
    /// Its cells, with those of its input.
    pub cells: CellList,
}

static PARTS: LazyLock<Vec<LibraryPart>> = LazyLock::new(|| {
    let options = Options::default().isolated().limited_to(MEMORY, 1);
    let mut parts = Vec::new();
    for bundled in BUNDLED.iter().filter(|bundled| bundled.group == "Parts") {
        let universe = Universe::read(bundled.text.as_bytes(), &options, &Control::new())
            .expect("a bundled part can be read");
        let pattern = &universe.file.pattern;
        let bounds = pattern.plane.bounds().expect("a part has cells");
        let name = bundled.name().rsplit(' ').next().unwrap_or(bundled.stem);
        parts.push(LibraryPart { name, cells: CellList::live_in(pattern, &bounds) });
    }
    parts
});

pub fn parts() -> &'static [LibraryPart] {
    &PARTS
}
