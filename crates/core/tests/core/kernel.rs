use lightcone_core::kernel::{Block, Kernel, Leaf, MOST_GENERATIONS};
use lightcone_core::rule::Rule;
use naive::Cells;

fn leaf_at(cells: &Cells, left: i64, top: i64) -> Leaf {
    let mut leaf = [0; 32];
    for (row, y) in leaf.iter_mut().zip(top..) {
        for x in 0..32 {
            *row |= u32::from(cells.contains(&(left + x, y))) << x;
        }
    }
    leaf
}

/// Checks the trail of the block whose corner is at (`corner`, `corner`), unless the rule alternates.
fn check_trail(kernel: &Kernel, rule: &Rule, cells: &Cells, corner: i64) {
    if rule.law().alternates() {
        return;
    }
    let four = [(0, 0), (32, 0), (0, 32), (32, 32)].map(|(x, y)| leaf_at(cells, corner + x, corner + y));
    let mut block = Block::EMPTY;
    block.fill_from_four(four.each_ref());
    let mut trail = Cells::new();
    let mut cells = cells.clone();
    for _ in 0..MOST_GENERATIONS {
        trail.extend(&cells);
        cells = naive::run(&cells, rule, 0, 1);
    }
    let traced = kernel.trace(&block);
    let expected = [cells, trail].map(|cells| leaf_at(&cells, corner + 16, corner + 16));
    assert_eq!([traced.leaf, traced.trail], expected, "{rule}");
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
        for isa in isas.iter().filter(|_| case % 3 == 0) {
            check_trail(&Kernel::for_rule(*isa, &rule).unwrap(), &rule, &cells, 16);
        }

        for generations in 1..=MOST_GENERATIONS {
            let previous_generation = u64::from(odd) + generations as u64 - 1;
            cells = naive::run(&cells, &rule, previous_generation, 1);
            let expected = leaf_at(&cells, 32, 32);
            for isa in &isas {
                let kernel = Kernel::for_rule(*isa, &rule).unwrap();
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

#[test]
fn a_block_that_is_active_in_a_few_rows_agrees_with_the_naive_grid() {
    let mut random = fastrand::Rng::with_seed(2);
    let isas = naive::isas();
    for rule in ["B3/S23", "B36/S23", "B3/S2-i34q", "B2/S", "B0123478/S01234678", "B013/S2"] {
        let rule: Rule = rule.parse().unwrap();
        let kernels: Vec<_> = isas.iter().map(|isa| Kernel::for_rule(*isa, &rule).unwrap()).collect();
        let ash = naive::run(&naive::soup(&mut random, 64, 64), &Rule::default(), 0, 1500);
        for case in 0..200 {
            let (width, height) = (random.i64(1..30), random.i64(1..20));
            let patch = naive::soup(&mut random, width, height);
            let mut cells = naive::moved(&patch, random.i64(-5..60), random.i64(-5..64));
            if case % 2 == 0 {
                cells.extend(naive::moved(&ash, random.i64(-30..30), random.i64(-30..30)));
            }
            let four = [(0, 0), (32, 0), (0, 32), (32, 32)].map(|(x, y)| leaf_at(&cells, x, y));
            let expected = leaf_at(&naive::run(&cells, &rule, 0, MOST_GENERATIONS as u64), 16, 16);
            for kernel in &kernels {
                let mut leaf = [0; 32];
                kernel.quad(&four.each_ref(), &mut leaf);
                assert_eq!(leaf, expected, "{rule} {case}");
                if case % 4 < 2 {
                    check_trail(kernel, &rule, &cells, 0);
                }
            }
        }
    }
}

#[test]
fn common_rules_run_as_compiled_code_wherever_there_is_a_compiler() {
    let cells = naive::soup(&mut fastrand::Rng::with_seed(3), 96, 96);
    let nine: [Leaf; 9] = std::array::from_fn(|i| leaf_at(&cells, i as i64 % 3 * 32, i as i64 / 3 * 32));
    let four = [(16, 16), (48, 16), (16, 48), (48, 48)].map(|(x, y)| leaf_at(&cells, x, y));
    for isa in naive::isas().into_iter().filter(|isa| isa.has_compiler()) {
        for rule in ["B36/S23", "B3678/S34678", "B3/S2-i34q", "B2/S34H"] {
            let rule: Rule = rule.parse().unwrap();
            let mut kernel = Kernel::for_rule(isa, &rule).unwrap();
            assert!(kernel.spoil_the_circuit(), "{rule} is not compiled for {}", isa.name());
            let expected = leaf_at(&naive::run(&cells, &rule, 0, MOST_GENERATIONS as u64), 32, 32);
            let [mut from_four, mut from_nine] = [[0; 32]; 2];
            kernel.quad(&four.each_ref(), &mut from_four);
            kernel.tile(&nine.each_ref(), MOST_GENERATIONS, false, &mut from_nine);
            assert_eq!([from_four, from_nine], [expected; 2], "{} {rule}", isa.name());
            assert_ne!(expected, [0; 32]);
        }
    }
}
