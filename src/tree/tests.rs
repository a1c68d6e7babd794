use num_bigint::BigUint;
use proptest::prelude::*;

use super::*;
use crate::control::Control;
use crate::geom::{Point, Rect, pow2};
use crate::naive::{self, Cells};

fn rect_of(cells: &Cells) -> Option<Rect> {
    cells.iter().map(|&(x, y)| Rect::new(Point::new(x, y), 1u8, 1u8)).reduce(|a, b| a.union(&b))
}

proptest! {
    #![proptest_config(naive::seeded(60))]

    #[test]
    fn edits_agree_with_sets(seed: u64, dx in -200..200i64, dy in -70..70i64, width in 1..90u32, height in 1..90u32) {
        let mut random = fastrand::Rng::with_seed(seed);
        let (store, control) = (Store::new(4 << 20).unwrap(), Control::new());
        let (a, b) = (naive::soup(&mut random, 150, 40), naive::soup(&mut random, 30, 70));
        let (first, second) = (naive::plane(&store, &a), naive::plane(&store, &b).moved(&Point::new(dx, dy)));
        let b = naive::moved(&b, dx, dy);
        let builder = &mut store.builder(&control);
        for (how, expected) in [(Mix::Or, &a | &b), (Mix::And, &a & &b), (Mix::Xor, &a ^ &b), (Mix::Minus, &a - &b)] {
            let mixed = first.mixed(builder, how, &second).unwrap();
            prop_assert_eq!(mixed.census(), Census { population: expected.len().into(), bounds: rect_of(&expected) });
            prop_assert_eq!(naive::cells(&mixed), expected);
        }
        let rect = Rect::new(Point::new(dx, dy), width, height);
        let (inside, outside): (Cells, Cells) = a.iter().partition(|&&(x, y)| rect.contains(&Point::new(x, y)));
        prop_assert_eq!(naive::cells(&first.cropped(builder, &rect).unwrap()), inside);
        prop_assert_eq!(naive::cells(&first.cleared(builder, &rect).unwrap()), outside);
        type Cell = (i64, i64);
        let images: [fn(&Cell) -> Cell; 4] = [|&(x, y)| (-x, y), |&(x, y)| (x, -y), |&(x, y)| (-y, x), |&(x, y)| (y, -x)];
        for (symmetry, image) in [Symmetry::FlipX, Symmetry::FlipY, Symmetry::Clockwise, Symmetry::Anticlockwise].into_iter().zip(images) {
            prop_assert_eq!(naive::cells(&second.copied(builder, Some(symmetry)).unwrap()), b.iter().map(image).collect());
        }
        for (x, y) in (0..50).map(|_| (random.i64(-40..200), random.i64(-40..80))) {
            prop_assert_eq!(second.is_alive(&Point::new(x, y)), b.contains(&(x, y)));
        }
    }

    #[test]
    fn runs_build_the_cells_that_they_name(runs in prop::collection::vec((0..3u8, 0..150u8), 0..120)) {
        let (store, control) = (Store::new(4 << 20).unwrap(), Control::new());
        let mut builder = store.builder(&control);
        let (mut rows, mut expected, mut x, mut y) = (Rows::new(&mut builder), Cells::new(), 5, -9);
        for (tag, count) in runs {
            if tag == 2 {
                rows.next_row(u128::from(count % 50 + 1)).unwrap();
                (x, y) = (5, y + i64::from(count % 50 + 1));
            } else {
                rows.run(tag == 1, count.into()).unwrap();
                expected.extend((x..x + i64::from(count)).filter(|_| tag == 1).map(|x| (x, y)));
                x += i64::from(count);
            }
        }
        prop_assert_eq!(naive::cells(&rows.finish(Point::new(5, -9)).unwrap()), expected);
    }
}

#[test]
fn a_rectangle_of_any_size_is_counted_exactly() {
    let (store, control) = (Store::new(64 << 20).unwrap(), Control::new());
    let rect = Rect::new(Point::new(-7, 3), pow2::<BigUint>(9_999) - 5u8, pow2::<BigUint>(4_000) + 1u8);
    let solid = Plane::solid(&mut store.builder(&control), &rect).unwrap();
    assert_eq!(solid.census(), Census { population: &rect.width * &rect.height, bounds: Some(rect) });
}

#[test]
fn collection_keeps_roots_and_frees_the_rest() {
    let (store, control) = (Store::new(8 << 20).unwrap(), Control::new());
    let mut random = fastrand::Rng::with_seed(3);
    let cells = naive::soup(&mut random, 200, 200);
    let kept = naive::plane(&store, &cells);
    drop(naive::plane(&store, &naive::soup(&mut random, 600, 600)));
    let mut builder = store.builder(&control);
    let before = builder.usage();
    builder.shrink().unwrap();
    let (nodes, leaves) = kept.count_distinct();
    assert_eq!(builder.usage().squares, nodes + leaves);
    assert!(builder.usage().bytes < before.bytes);
    drop(builder);
    assert_eq!(naive::cells(&kept), cells);
    assert_eq!(naive::plane(&store, &cells).id(), kept.id());
}
