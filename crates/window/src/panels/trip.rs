//! What Hyperspeed's card says about how far the run has come.

use lightcone_core::count::brief;
use lightcone_core::geom::log2;
use num_bigint::BigUint;

/// The names of the powers of a thousand, from a million up.
const LARGE_NUMBERS: [&str; 5] = ["million", "billion", "trillion", "quadrillion", "quintillion"];
/// Lengths that people know, in millimetres, from the shortest up.
const LENGTHS: [(f64, &str); 9] = [
    (2e3, "a bed"),
    (1.1e5, "a football pitch"),
    (4.2e7, "a marathon"),
    (1.3e10, "the Earth"),
    (3.9e11, "the way to the Moon"),
    (1.5e14, "the way to the Sun"),
    (4.1e19, "the way to the next star"),
    (1e24, "the Milky Way"),
    (8.9e29, "the observable universe"),
];

/// Writes a count in words, rounded down, such as `36 quadrillion`.
fn in_words(count: &BigUint) -> String {
    let digits = count.to_string();
    let groups = (digits.len() - 1) / 3;
    match groups.checked_sub(2).and_then(|index| LARGE_NUMBERS.get(index)) {
        Some(name) => format!("{} {name}", &digits[..digits.len() - 3 * groups]),
        None => brief(count),
    }
}

/// Returns the card's text, which names the generation and compares the view with a well-known length. `width` is the
/// view's width in cells.
pub fn summary(generation: &BigUint, width: &BigUint) -> String {
    let passed = LENGTHS.iter().rfind(|(millimetres, _)| log2(width) > millimetres.log2());
    let scale =
        passed.map(|(_, name)| format!(" At a millimetre to a cell, this view is longer than {name}."));
    format!("Generation {}.{}", in_words(generation), scale.unwrap_or_default())
}

#[test]
fn large_numbers_are_named_and_lengths_are_not_overstated() {
    let text = |generation: u64, width: u64| summary(&generation.into(), &width.into());
    assert_eq!(text(999_999, 75), "Generation 999,999.");
    assert_eq!(
        text(36_999_999_999_999_999, 389_000_000_000),
        "Generation 36 quadrillion. At a millimetre to a cell, this view is longer than the Earth."
    );
}
