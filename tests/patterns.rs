//! Each bundled pattern does what it is known to do.

use std::process::Command;

use lightcone::internal::BUNDLED;
use lightcone::{BigUint, Control, Options, Universe};

/// Each pattern's verdict: its kind, and then whichever it has of period, dx, dy, growth and since.
const VERDICTS: &[(&str, &str)] = &[
    // It settles only after millions of generations.
    ("row-of-2-20", "unknown"),
    ("max", "unknown"),
    ("wedge", "unknown"),
    ("block", "still-life 1 0 0 0"),
    ("beehive", "still-life 1 0 0 0"),
    ("loaf", "still-life 1 0 0 0"),
    ("eater", "still-life 1 0 0 0"),
    ("blinker", "oscillator 2 0 0 0"),
    ("toad", "oscillator 2 0 0 0"),
    ("beacon", "oscillator 2 0 0 0"),
    ("pulsar", "oscillator 3 0 0 0"),
    ("figure-eight", "oscillator 8 0 0 0"),
    ("koks-galaxy", "oscillator 8 0 0 0"),
    ("tumbler", "oscillator 14 0 0 0"),
    ("pentadecathlon", "oscillator 15 0 0 0"),
    ("queen-bee-shuttle", "oscillator 30 0 0 0"),
    ("twin-bees-shuttle", "oscillator 46 0 0 0"),
    ("snark-loop", "oscillator 232 0 0 0"),
    ("glider", "spaceship 4 1 1 0"),
    ("lightweight-spaceship", "spaceship 4 -2 0 0"),
    ("middleweight-spaceship", "spaceship 4 -2 0 0"),
    ("heavyweight-spaceship", "spaceship 4 -2 0 0"),
    ("schick-engine", "spaceship 12 -6 0 0"),
    ("weekender", "spaceship 7 0 -2 0"),
    ("loafer", "spaceship 7 -1 0 0"),
    ("copperhead", "spaceship 10 0 -1 0"),
    ("sir-robin", "spaceship 6 -1 -2 0"),
    ("gosper-glider-gun", "grows 30 5 0"),
    ("simkin-glider-gun", "grows 120 5 0"),
    ("r-pentomino", "settles 1 1103"),
    ("b-heptomino", "settles 1 148"),
    ("diehard", "dies 130"),
    ("acorn", "settles 1 5206"),
    ("rabbits", "settles 1 17331"),
    // The engine's period is 140, and its debris has pulsars.
    ("puffer-train", "grows 210 660 5531"),
    ("blinker-puffer", "grows 8 3 0"),
    ("space-rake", "grows 20 5 0"),
    // Its debris has oscillators whose population varies, so the gain differs from phase to phase.
    ("noahs-ark", "unknown"),
    // A switch engine's period is 288, and its two halves mirror each other.
    ("ten-cell-growth", "grows 144 16 564"),
    ("highlife-replicator", "unknown"),
    ("glider-on-a-torus", "oscillator 240 0 0 0"),
    ("rule-90", "unknown"),
];

#[test]
fn every_pattern_gets_its_known_verdict() {
    assert!(BUNDLED.iter().map(|pattern| pattern.stem).eq(VERDICTS.iter().map(|(stem, _)| *stem)));
    assert_eq!(std::fs::read_dir("patterns").unwrap().count(), BUNDLED.len());
    for (stem, expected) in VERDICTS {
        // Finding nothing takes long, so those are not looked at as far.
        let reach = if *expected == "unknown" { "2^12" } else { "2^24" };
        let arguments = ["identify", &format!("patterns/{stem}.rle"), "--json", "--max-generations", reach];
        let output = Command::new(env!("CARGO_BIN_EXE_lightcone")).args(arguments).output().unwrap();
        let verdict: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        let values = ["kind", "period", "dx", "dy", "growth", "since"].map(|key| verdict[key].as_str());
        assert_eq!(values.into_iter().flatten().collect::<Vec<_>>().join(" "), *expected, "{stem}");
    }
}

fn population(stem: &str, generation: u64) -> BigUint {
    let mut universe =
        Universe::open(format!("patterns/{stem}.rle"), &Options::default(), &Control::new()).unwrap();
    universe.advance(generation, &Control::new()).unwrap();
    universe.population()
}

#[test]
fn known_populations() {
    for (stem, generation, expected) in [
        ("acorn", 5000, 804u64),
        ("acorn", 5206, 633),
        ("r-pentomino", 1102, 118),
        ("r-pentomino", 1103, 116),
        ("r-pentomino", 1_000_000_000_001, 116),
        ("gosper-glider-gun", 32_212_254_720, 5_368_709_156),
        ("row-of-2-20", 1 << 19, 1_045_001_612),
        ("highlife-replicator", 12, 24),
        ("rule-90", (1 << 20) - 1, 3u64.pow(20)),
    ] {
        assert_eq!(population(stem, generation), expected.into(), "{stem} at {generation}");
    }
}

#[test]
fn the_quadratic_patterns_quadruple_in_twice_the_time() {
    for (stem, generation) in [("max", 1 << 20), ("wedge", 1 << 25)] {
        let percent = population(stem, 2 * generation) * 100u8 / population(stem, generation);
        assert!(percent > 370u16.into() && percent < 430u16.into(), "{stem}: {percent}");
    }
}
