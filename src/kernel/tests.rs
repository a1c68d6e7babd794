use super::*;
use crate::naive::{self, Cells};
use crate::rule::Rule;

fn leaf_at(cells: &Cells, left: i64, top: i64) -> Leaf {
    std::array::from_fn(|y| {
        (0..32).fold(0, |row, x| row | u32::from(cells.contains(&(left + x, top + y as i64))) << x)
    })
}

#[test]
fn every_kernel_agrees_with_the_naive_grid() {
    let mut random = fastrand::Rng::with_seed(1);
    let isas = naive::isas();
    for case in 0..48 {
        let rule = if case < 4 { Rule::default() } else { naive::random_rule(&mut random) };
        let start = naive::soup(&mut random, 96, 96);
        let around: Vec<Leaf> = (0..9).map(|i| leaf_at(&start, i % 3 * 32, i / 3 * 32)).collect();
        let quad = [(16, 16), (48, 16), (16, 48), (48, 48)].map(|(x, y)| leaf_at(&start, x, y));
        let odd = case % 2 == 1;
        let mut cells = start;
        for generations in 1..=MOST_GENERATIONS {
            cells = naive::run(&cells, &rule, u64::from(odd) + generations as u64 - 1, 1);
            let expected = leaf_at(&cells, 32, 32);
            for isa in &isas {
                let kernel = Kernel::new(*isa, rule.phases());
                let mut leaf = around[4];
                let change = kernel.tile(&std::array::from_fn(|i| &around[i]), generations, odd, &mut leaf);
                assert_eq!(leaf, expected, "{} {rule} {generations}", isa.name());
                assert_eq!(change.population, leaf.iter().map(|row| row.count_ones()).sum::<u32>());
                assert_eq!(change.rows == 0, leaf == around[4]);
                if generations == MOST_GENERATIONS && !odd {
                    kernel.quad(&quad.each_ref(), &mut leaf);
                    assert_eq!(leaf, expected, "{} {rule}", isa.name());
                }
            }
        }
    }
}
