//! Live cells as a plain set, and as a tree.

use std::collections::BTreeSet;
use std::sync::Arc;

use lightcone_core::control::Control;
use lightcone_core::geom::Point;
use lightcone_core::tree::{Plane, Scatter, Store};

/// A column and a row.
pub type Cell = (i64, i64);
pub type Cells = BTreeSet<Cell>;

pub fn plane(store: &Arc<Store>, cells: &Cells) -> Plane {
    let control = Control::new();
    let built = store.build(&control, |builder| {
        let mut scatter = Scatter::default();
        for &(x, y) in cells {
            scatter.set(x.into(), y.into());
        }
        scatter.finish(builder, &Point::default())
    });
    built.unwrap()
}
