//! The time of one kernel call, for each instruction set and kind of rule.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use lightcone_core::kernel::{Isa, Kernel, Leaf};

fn kernels(criterion: &mut Criterion) {
    let mut random = fastrand::Rng::with_seed(1);
    let leaves: [Leaf; 9] = std::array::from_fn(|_| std::array::from_fn(|_| random.u32(..)));
    let nine = leaves.each_ref();
    let four = [nine[0], nine[1], nine[2], nine[3]];
    for name in Isa::NAMES {
        let Some(isa) = Isa::named(name) else {
            println!("{name}: not run, because this processor lacks it");
            continue;
        };
        let mut group = criterion.benchmark_group(name);
        for (label, rule) in [("life", "B3/S23"), ("counting", "B36/S23"), ("general", "B3/S2-i34q")] {
            let kernel = Kernel::for_rule(isa, &rule.parse().unwrap()).unwrap();
            let mut out = [0; 32];
            // The number in each name is the generations that one call advances.
            group.bench_function(format!("{label}/16"), |b| {
                b.iter(|| kernel.quad(black_box(&four), &mut out))
            });
            group.bench_function(format!("{label}/1"), |b| {
                b.iter(|| kernel.tile(black_box(&nine), 1, false, &mut out))
            });
        }
    }
}

criterion_group!(benches, kernels);
criterion_main!(benches);
