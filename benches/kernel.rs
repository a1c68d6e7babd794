//! The time of one kernel call, for each instruction set and kind of rule.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use lightcone::internal::{Isa, Leaf, kernel};

fn kernels(criterion: &mut Criterion) {
    let mut random = fastrand::Rng::with_seed(1);
    let leaves: [Leaf; 9] = std::array::from_fn(|_| std::array::from_fn(|_| random.u32(..)));
    let (around, quad) = (leaves.each_ref(), [0, 1, 2, 3].map(|i| &leaves[i]));
    for name in Isa::NAMES {
        let Some(isa) = Isa::named(name) else {
            println!("{name}: not run, because this processor lacks it");
            continue;
        };
        let mut group = criterion.benchmark_group(name);
        for (label, rule) in [("life", "B3/S23"), ("counting", "B36/S23"), ("general", "B3/S2-i34q")] {
            let (kernel, mut out) = (kernel(isa, &rule.parse().unwrap()), [0; 32]);
            group.bench_function(format!("{label}/16"), |b| {
                b.iter(|| kernel.quad(black_box(&quad), &mut out))
            });
            group.bench_function(format!("{label}/1"), |b| {
                b.iter(|| kernel.tile(black_box(&around), 1, false, &mut out))
            });
        }
    }
}

criterion_group!(benches, kernels);
criterion_main!(benches);
