//! Builds the square that plays one cell of Life inside Life, and writes it over the bundled files.
//!
//!     cargo run --example build_cell

use std::path::Path;

use lightcone_core::circuits::nest::{PERIOD, SIDE, build_cell, landmarks};
use lightcone_core::control::Control;
use lightcone_core::error::Result;
use lightcone_core::formats::{Comment, Label, Saver, Topic};
use lightcone_core::geom::Point;
use lightcone_core::objects::plane_of;
use lightcone_core::options::Options;
use lightcone_core::pattern::Pattern;
use lightcone_core::tree::Store;

/// The labels have their usual size when a cell is this many pixels wide.
const LABEL_ZOOM: f64 = 0.5;

fn main() -> Result<()> {
    let control = &Control::new();
    let options = &Options::default();
    let store = Store::new(options.memory)?;
    for (state, cells) in ["dead", "live"].into_iter().zip(build_cell(control)?) {
        let plane =
            store.build(control, |builder| plane_of(builder, cells.iter().copied(), &Point::default()))?;
        let pattern = &Pattern { plane, ..Pattern::empty(&store) };
        let name = format!("A {state} square of Life inside Life, of side {SIDE} and period {PERIOD}");
        let mut comments = vec![Comment { topic: Topic::Name, text: name }];
        for (text, cell) in landmarks() {
            let label = Label { cell: cell.point(), fraction: [0.0; 2], zoom: LABEL_ZOOM, text: text.into() };
            comments = label.added_to(&comments)?;
        }
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../patterns/nest/{state}.rle"));
        Saver { pattern, comments: &comments, options, control }.save(&path)?;
        println!("{state}: {} cells", cells.len());
    }
    Ok(())
}
