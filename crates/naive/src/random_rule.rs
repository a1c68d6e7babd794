//! Two-state rules, drawn at random.

use fastrand::Rng;
use lightcone_core::rule::Rule;

/// A rule of any family, B0 included, on the unbounded plane.
pub fn random_rule(random: &mut Rng) -> Rule {
    /// The number of base-64 digits in a MAP rule, for the Moore, hexagonal and von Neumann neighbourhoods.
    const MAP_LENGTHS: [usize; 3] = [86, 22, 6];

    let counts = |random: &mut Rng, most: u32| -> String {
        (0..=most).filter(|_| random.u8(..3) == 0).map(|count| count.to_string()).collect()
    };
    let lettered = |random: &mut Rng| -> String {
        (2..=6).map(|count| format!("{count}{}", ["a", "-c", "en", "-ik", "ce"][random.usize(..5)])).collect()
    };
    let text = match random.u8(..9) {
        0..=2 => format!("B{}/S{}", counts(random, 8), counts(random, 8)),
        3 => format!("B{}/S{}H", counts(random, 6), counts(random, 6)),
        4 => format!("B{}/S{}V", counts(random, 4), counts(random, 4)),
        5 => format!("B{}/S{}", lettered(random), lettered(random)),
        7 => format!("B2{}3-p/S2m4{}H", ["o", "-m"][random.usize(..2)], ["p", "om"][random.usize(..2)]),
        6 => {
            // An odd Wolfram rule would bring all of empty space to life.
            let even = random.u8(..) / 2 * 2;
            format!("W{even}")
        }
        _ => {
            let length = MAP_LENGTHS[random.usize(..MAP_LENGTHS.len())];
            let digits: String = (0..length).map(|_| random.alphanumeric()).collect();
            format!("MAP{digits}")
        }
    };
    text.parse().unwrap()
}
