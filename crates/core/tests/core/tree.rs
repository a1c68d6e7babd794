use lightcone_core::control::Control;
use lightcone_core::error::Result;
use lightcone_core::geom::{Orientation, Point, Rect, pow2};
use lightcone_core::tree::*;
use naive::Cells;
use num_bigint::BigUint;
use proptest::prelude::*;

fn rect_of(cells: &Cells) -> Option<Rect> {
    cells.iter().map(|&(x, y)| Rect::new(Point::new(x, y), 1u8, 1u8)).reduce(|a, b| a.union(&b))
}

fn image(orientation: Orientation, (x, y): (i64, i64)) -> (i64, i64) {
    match orientation {
        Orientation::FLIP_X => (-x, y),
        Orientation::FLIP_Y => (x, -y),
        Orientation::CLOCKWISE => (-y, x),
        Orientation::ANTICLOCKWISE => (y, -x),
        Orientation::SAME => (x, y),
        Orientation::HALF_TURN => (-x, -y),
        Orientation::TRANSPOSE => (y, x),
        _ => (-y, -x),
    }
}

/// Edits two soups in `store`. With `foreign`, the soups are in two other stores.
fn check_edits(seed: u64, rect: &Rect, foreign: bool) {
    let mut random = fastrand::Rng::with_seed(seed);
    let new_store = || Store::new(4 << 20).unwrap();
    let store = new_store();
    let home = || if foreign { new_store() } else { store.clone() };
    let a = naive::soup(&mut random, 150, 40);
    let b = naive::soup(&mut random, 30, 70);
    let first = naive::plane(&home(), &a);
    let second = naive::plane(&home(), &b).moved(&rect.first());
    let b = naive::moved(&b, (&rect.x).try_into().unwrap(), (&rect.y).try_into().unwrap());
    let check = |expected: Cells, edit: &dyn Fn(&mut Builder) -> Result<Plane>| {
        let edited = store.build(&Control::new(), edit).unwrap();
        assert!(std::sync::Arc::ptr_eq(edited.store(), &store));
        assert_eq!(edited.extent(), Extent { population: expected.len().into(), bounds: rect_of(&expected) });
        assert_eq!(naive::cells(&edited), expected);
    };

    check(&a | &b, &|builder| first.mixed(builder, Mix::Or, &second));
    check(&a & &b, &|builder| first.mixed(builder, Mix::And, &second));
    check(&a ^ &b, &|builder| first.mixed(builder, Mix::Xor, &second));
    check(&a - &b, &|builder| first.mixed(builder, Mix::Minus, &second));
    check(b.clone(), &|builder| Plane::empty(first.store()).mixed(builder, Mix::Or, &second));
    check(b.clone(), &|builder| second.cut_around(builder, &rect_of(&b).unwrap()));
    let (inside, outside) = a.iter().partition(|&&(x, y)| rect.contains(&Point::new(x, y)));
    check(inside, &|builder| first.cropped(builder, rect));
    check(outside, &|builder| first.cleared(builder, rect));
    for orientation in Orientation::ALL {
        let expected = b.iter().map(|&cell| image(orientation, cell)).collect();
        check(expected, &|builder| second.transformed(builder, orientation));
    }
    for _ in 0..50 {
        let (x, y) = (random.i64(-40..200), random.i64(-40..80));
        assert_eq!(second.state_at(&Point::new(x, y)) == 1, b.contains(&(x, y)));
    }
}

#[derive(Clone, Copy, Debug)]
enum Token {
    Cells(bool, u8),
    Rows(u8),
}

fn token() -> impl Strategy<Value = Token> {
    prop_oneof![
        2 => (any::<bool>(), 0..150u8).prop_map(|(alive, count)| Token::Cells(alive, count)),
        1 => (1..=50u8).prop_map(Token::Rows),
    ]
}

proptest! {
    #![proptest_config(naive::seeded(60))]

    #[test]
    fn edits_agree_with_sets_whichever_store_the_patterns_are_in(
        seed: u64, foreign: bool, x in -200..200i64, y in -70..70i64, width in 1..90u32, height in 1..90u32,
    ) {
        check_edits(seed, &Rect::new(Point::new(x, y), width, height), foreign);
    }

    #[test]
    fn runs_build_the_cells_that_they_name(tokens in prop::collection::vec(token(), 0..120)) {
        let (left, top) = (5, -9);
        let mut expected = Cells::new();
        let built = Store::new(4 << 20).unwrap().build(&Control::new(), |builder| {
            let mut rows = Rows::new(builder, Layout::Bits);
            let (mut x, mut y) = (left, top);
            for &token in &tokens {
                match token {
                    Token::Rows(count) => {
                        rows.next_row(count.into())?;
                        x = left;
                        y += i64::from(count);
                    }
                    Token::Cells(alive, count) => {
                        rows.run(alive.into(), count.into())?;
                        let end = x + i64::from(count);
                        expected.extend((x..end).filter(|_| alive).map(|x| (x, y)));
                        x = end;
                    }
                }
            }
            rows.finish(Point::new(left, top))
        });
        prop_assert_eq!(naive::cells(&built.unwrap()), expected);
    }
}

#[test]
fn a_rectangle_of_any_size_is_counted_exactly() {
    let rect = Rect::new(Point::new(-7, 3), pow2::<BigUint>(9_999) - 5u8, pow2::<BigUint>(4_000) + 1u8);
    let store = Store::new(64 << 20).unwrap();
    let solid = store.build(&Control::new(), |builder| Plane::solid(builder, &rect)).unwrap();
    assert_eq!(solid.extent(), Extent { population: &rect.width * &rect.height, bounds: Some(rect) });
}

#[test]
fn collection_keeps_roots_and_frees_the_rest() {
    let store = Store::new(8 << 20).unwrap();
    let mut random = fastrand::Rng::with_seed(3);
    let cells = naive::soup(&mut random, 200, 200);
    let kept = naive::plane(&store, &cells);
    drop(naive::plane(&store, &naive::soup(&mut random, 600, 600)));
    let before = store.usage();
    store.lock(&Control::new()).shrink().unwrap();
    assert_eq!(store.usage().squares, kept.tree_size().squares());
    assert!(store.usage().bytes < before.bytes);
    assert_eq!(naive::cells(&kept), cells);
    assert_eq!(naive::plane(&store, &cells).key(), kept.key());
}

#[test]
fn a_part_outlives_the_tree_that_it_was_taken_from() {
    let store = Store::new(8 << 20).unwrap();
    let mut random = fastrand::Rng::with_seed(4);
    let cells = naive::soup(&mut random, 200, 200);
    let part = naive::plane(&store, &cells).part_at(&Point::new(70, 130), 6);
    store.lock(&Control::new()).shrink().unwrap();
    let _overwriting = naive::plane(&store, &naive::soup(&mut random, 300, 300));
    let expected = cells.into_iter().filter(|(x, y)| (64..128).contains(x) && (128..192).contains(y));
    assert_eq!(naive::cells(&part), expected.collect());
}

#[test]
fn a_bookmark_is_void_in_another_store_and_after_a_collection() {
    let control = Control::new();
    let [store, other] = [(); 2].map(|()| Store::new(1 << 20).unwrap());
    let bookmark = store.lock(&control).build_once(|builder| {
        let leaf = builder.leaf(&[1; LEAF_SIDE]).unwrap();
        Ok(builder.bookmark(leaf))
    });
    let bookmark = bookmark.unwrap();
    let is_found_in = |store: &std::sync::Arc<Store>| {
        store.lock(&control).build_once(|builder| Ok(builder.find(bookmark).is_some())).unwrap()
    };
    assert!(is_found_in(&store) && !is_found_in(&other));
    store.lock(&control).collect(1.0, None).unwrap();
    assert!(!is_found_in(&store));
}

#[test]
#[should_panic(expected = "a leaf was taken for a node")]
fn a_leaf_cannot_be_read_as_a_node() {
    let built = Store::new(1 << 20).unwrap().build(&Control::new(), |builder| {
        let leaf = builder.leaf(&[u32::MAX; LEAF_SIDE]).unwrap();
        builder.arena().children(leaf);
        Ok(())
    });
    built.unwrap();
}

#[test]
fn only_the_threads_of_a_pool_get_its_writers() {
    let [own, other] = [(); 2].map(|()| rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap());
    let built = Store::new(1 << 20).unwrap().build(&Control::new(), |builder| {
        let writers = builder.writers(&own);
        let number = || writers.for_this_thread().map(|(number, _)| number);
        assert_eq!(own.broadcast(|_| number()), [Some(0), Some(1)]);
        assert_eq!(other.broadcast(|_| number()), [None, None]);
        assert_eq!(number(), None);
        Ok(())
    });
    built.unwrap();
}

#[test]
fn edits_keep_the_states_of_bytes() {
    use naive::states::{self, States};
    let mut random = fastrand::Rng::with_seed(12);
    let store = Store::new(16 << 20).unwrap();
    let mut soup = |left: i64| -> States {
        (0..900).map(|_| ((left + random.i64(0..70), random.i64(-9..30)), random.u8(1..4))).collect()
    };
    let (a, b) = (soup(0), soup(-13));
    let first = states::plane(&store, &a);
    let second = states::plane(
        &Store::new(16 << 20).unwrap(),
        &b.iter().map(|(&(x, y), &state)| ((x - 3, y + 5), state)).collect(),
    );
    let second = second.moved(&Point::new(3, -5));
    let check = |expected: States, edit: &dyn Fn(&mut Builder) -> Result<Plane>| {
        let edited = store.build(&Control::new(), edit).unwrap();
        let bounds = rect_of(&expected.keys().copied().collect());
        assert_eq!(edited.extent(), Extent { population: expected.len().into(), bounds });
        assert!(states::of(&edited) == expected);
    };
    let both: States = a.clone().into_iter().chain(b.clone()).collect();
    let only = |cells: &States, keep: &dyn Fn(&(i64, i64)) -> bool| {
        cells.clone().into_iter().filter(|(cell, _)| keep(cell)).collect()
    };
    check(both.clone(), &|builder| first.mixed(builder, Mix::Or, &second));
    check(only(&both, &|cell| a.get(cell) != b.get(cell)), &|builder| {
        first.mixed(builder, Mix::Xor, &second)
    });
    check(only(&a, &|cell| b.contains_key(cell)), &|builder| first.mixed(builder, Mix::And, &second));
    check(only(&a, &|cell| !b.contains_key(cell)), &|builder| first.mixed(builder, Mix::Minus, &second));
    let rect = Rect::new(Point::new(3, 1), 41u8, 10u8);
    check(only(&a, &|&(x, y)| rect.contains(&Point::new(x, y))), &|builder| first.cropped(builder, &rect));
    check(a.keys().map(|cell| (*cell, 1)).collect(), &|builder| first.in_layout(builder, Layout::Bits));
    for orientation in Orientation::ALL {
        check(b.iter().map(|(&cell, &state)| (image(orientation, cell), state)).collect(), &|builder| {
            second.transformed(builder, orientation)
        });
    }
}

#[test]
fn a_job_finishes_the_chores_that_a_cancelled_one_left() {
    let store = Store::new(64 << 20).unwrap();
    let cells = naive::soup(&mut fastrand::Rng::with_seed(8), 300, 300);
    let plane = naive::plane(&store, &cells);
    let control = Control::new();
    let mut lock = store.lock(&control);
    lock.collect(0.0, None).unwrap();
    control.cancel();
    assert!(lock.rehash(None).is_err());
    drop(lock);
    assert!(naive::plane(&store, &cells).is_same_tree(&plane));
}

#[test]
fn runs_are_counted_across_leaves() {
    let cells = naive::soup(&mut fastrand::Rng::with_seed(8), 200, 150);
    let starts = cells.iter().filter(|(x, y)| !cells.contains(&(x - 1, *y))).count();
    let store = Store::new(8 << 20).unwrap();
    let bits = naive::plane(&store, &cells);
    let bytes = store.build(&Control::new(), |builder| bits.in_layout(builder, Layout::Bytes)).unwrap();
    assert_eq!([bits.run_count(), bytes.run_count()], [starts.into(), starts.into()]);
}
