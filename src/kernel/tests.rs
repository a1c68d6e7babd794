use super::{Leaf, MOST_GENERATIONS};
use crate::naive::{self, Cells};
use crate::rule::Rule;

fn leaf_at(cells: &Cells, left: i64, top: i64) -> Leaf {
    let mut leaf = [0; 32];
    for (row, y) in leaf.iter_mut().zip(top..) {
        for x in 0..32 {
            *row |= u32::from(cells.contains(&(left + x, y))) << x;
        }
    }
    leaf
}

#[test]
fn every_kernel_agrees_with_the_naive_grid() {
    let mut random = fastrand::Rng::with_seed(1);
    let isas = naive::isas();
    for case in 0..48 {
        // Life has logic of its own, which a random rule would hardly ever reach.
        let rule = if case < 4 { Rule::default() } else { naive::random_rule(&mut random) };
        let odd = case % 2 == 1;
        let mut cells = naive::soup(&mut random, 96, 96);
        // Both of these are centred on the leaf at (32, 32).
        let nine: [Leaf; 9] = std::array::from_fn(|i| leaf_at(&cells, i as i64 % 3 * 32, i as i64 / 3 * 32));
        let four = [(16, 16), (48, 16), (16, 48), (48, 48)].map(|(x, y)| leaf_at(&cells, x, y));
        let middle = nine[4];

        for generations in 1..=MOST_GENERATIONS {
            let previous_generation = u64::from(odd) + generations as u64 - 1;
            cells = naive::run(&cells, &rule, previous_generation, 1);
            let expected = leaf_at(&cells, 32, 32);
            for isa in &isas {
                let kernel = crate::internal::kernel(*isa, &rule).unwrap();
                let mut leaf = middle;
                let change = kernel.tile(&nine.each_ref(), generations, odd, &mut leaf);
                assert_eq!(leaf, expected, "{} {rule} {generations}", isa.name());
                assert_eq!(change.population, leaf.iter().map(|row| row.count_ones()).sum::<u32>());
                assert_eq!(change.rows == 0, leaf == middle);
                if generations == MOST_GENERATIONS && !odd {
                    kernel.quad(&four.each_ref(), &mut leaf);
                    assert_eq!(leaf, expected, "{} {rule}", isa.name());
                }
            }
        }
    }
}
