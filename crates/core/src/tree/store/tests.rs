//! Tests of the store's guards that act at run time. Those that the compiler enforces are tested in the store's module
//! documentation.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::Store;
use super::rehash::FAILS;
use crate::control::Control;
use crate::geom::Point;
use crate::tree::Scatter;

#[test]
#[should_panic = "already holds the store's lock"]
fn taking_the_lock_twice_panics() {
    let store = Store::new(1 << 20).unwrap();
    let control = Control::new();
    let _first = store.lock(&control);
    store.lock(&control);
}

#[test]
fn after_a_panic_in_a_rehash_trees_can_be_read_and_nothing_can_be_built() {
    let store = Store::new(1 << 20).unwrap();
    let control = Control::new();
    let one_cell = store.build(&control, |builder| {
        let mut scatter = Scatter::default();
        scatter.set(3, 5);
        scatter.finish(builder, &Point::default())
    });
    let plane = one_cell.unwrap();
    store.lock(&control).collect(0.0, None).unwrap();
    FAILS.set(true);
    assert!(catch_unwind(AssertUnwindSafe(|| store.build(&control, |_| Ok(())))).is_err());
    FAILS.set(false);

    assert!(store.build(&control, |_| Ok(())).is_err());
    assert!(store.lock(&control).shrink().is_err());
    store.lock(&control).grow_index();
    assert!(store.build(&control, |_| Ok(())).is_err());
    assert_eq!((plane.state_at(&Point::new(3, 5)), plane.population()), (1, 1u8.into()));
}
