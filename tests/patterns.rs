//! Each bundled pattern does what it is known to do.

use std::collections::BTreeSet;
use std::process::Command;

use lightcone::{BigUint, Control, Options, Universe};
use lightcone_patterns::BUNDLED;

/// Each pattern's file, and its verdict as [`identify`] writes it.
const VERDICTS: &[(&str, &str)] = &[
    // It settles only after millions of generations.
    ("row-of-2-20", "unknown"),
    ("pinwheel", "unknown"),
    ("max", "unknown"),
    ("wedge", "unknown"),
    ("block", "still-life period=1 dx=0 dy=0 since=0"),
    ("beehive", "still-life period=1 dx=0 dy=0 since=0"),
    ("loaf", "still-life period=1 dx=0 dy=0 since=0"),
    ("blinker", "oscillator period=2 dx=0 dy=0 since=0"),
    ("toad", "oscillator period=2 dx=0 dy=0 since=0"),
    ("beacon", "oscillator period=2 dx=0 dy=0 since=0"),
    ("pulsar", "oscillator period=3 dx=0 dy=0 since=0"),
    ("figure-eight", "oscillator period=8 dx=0 dy=0 since=0"),
    ("koks-galaxy", "oscillator period=8 dx=0 dy=0 since=0"),
    ("tumbler", "oscillator period=14 dx=0 dy=0 since=0"),
    ("pentadecathlon", "oscillator period=15 dx=0 dy=0 since=0"),
    ("queen-bee-shuttle", "oscillator period=30 dx=0 dy=0 since=0"),
    ("twin-bees-shuttle", "oscillator period=46 dx=0 dy=0 since=0"),
    ("snark-loop", "oscillator period=232 dx=0 dy=0 since=0"),
    ("glider", "spaceship period=4 dx=1 dy=1 since=0"),
    ("lightweight-spaceship", "spaceship period=4 dx=-2 dy=0 since=0"),
    ("middleweight-spaceship", "spaceship period=4 dx=-2 dy=0 since=0"),
    ("heavyweight-spaceship", "spaceship period=4 dx=-2 dy=0 since=0"),
    ("schick-engine", "spaceship period=12 dx=-6 dy=0 since=0"),
    ("weekender", "spaceship period=7 dx=0 dy=-2 since=0"),
    ("loafer", "spaceship period=7 dx=-1 dy=0 since=0"),
    ("copperhead", "spaceship period=10 dx=0 dy=-1 since=0"),
    ("sir-robin", "spaceship period=6 dx=-1 dy=-2 since=0"),
    ("gosper-glider-gun", "grows period=30 growth=5 since=0"),
    ("simkin-glider-gun", "grows period=120 growth=5 since=0"),
    ("r-pentomino", "settles period=1 since=1103"),
    ("b-heptomino", "settles period=1 since=148"),
    ("diehard", "dies since=130"),
    ("acorn", "settles period=1 since=5206"),
    ("rabbits", "settles period=1 since=17331"),
    // The engine's period is 140, and its debris has pulsars.
    ("puffer-train", "grows period=210 growth=660 since=5531"),
    ("blinker-puffer", "grows period=8 growth=3 since=0"),
    ("space-rake", "grows period=20 growth=5 since=0"),
    // Its debris has oscillators whose population varies, so the gain differs from phase to phase.
    ("noahs-ark", "unknown"),
    // A switch engine's period is 288, and its two halves mirror each other.
    ("ten-cell-growth", "grows period=144 growth=16 since=564"),
    ("highlife-replicator", "unknown"),
    ("glider-on-a-torus", "oscillator period=240 dx=0 dy=0 since=0"),
    ("rule-90", "unknown"),
    ("hexagonal-glider", "spaceship period=4 dx=2 dy=0 since=0"),
    ("bug", "spaceship period=12 dx=-8 dy=0 since=0"),
    ("wireworld-clock", "oscillator period=12 dx=0 dy=0 since=10"),
    ("langtons-ant", "grows period=104 growth=12 since=9977"),
    ("brians-brain", "unknown"),
    ("star-wars", "unknown"),
    ("r-pentomino-history", "settles period=1 since=1103"),
    ("two-colours", "settles period=1 since=1103"),
    ("fenced-soup", "oscillator period=2 dx=0 dy=0 since=449"),
    ("von-neumann-pulser", "grows period=14 growth=1 since=0"),
];

/// What `lightcone identify` says of a pattern: its kind, and then whichever figures it has.
fn identify(stem: &str, max_generations: &str) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_lightcone"))
        .args(["identify", &format!("patterns/{stem}.rle"), "--json", "--max-generations", max_generations])
        .output()
        .unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let mut verdict = report["kind"].as_str().unwrap().to_owned();
    for key in ["period", "dx", "dy", "growth", "since"] {
        if let Some(value) = report[key].as_str() {
            verdict += &format!(" {key}={value}");
        }
    }
    verdict
}

#[test]
fn every_pattern_gets_its_known_verdict() {
    // The parts are checked against their descriptions, in `crates/core/tests/core/kit.rs`.
    let others = BUNDLED.iter().filter(|pattern| pattern.group != "Parts");
    let bundled: BTreeSet<&str> = others.map(|pattern| pattern.stem).collect();
    let listed: BTreeSet<&str> = VERDICTS.iter().map(|(stem, _)| *stem).collect();
    assert_eq!(bundled, listed);
    let files = std::fs::read_dir("patterns").unwrap().map(|entry| entry.unwrap().file_name());
    let pattern_files = files.filter(|name| name != "Cargo.toml" && name != "lib.rs" && name != "nest");
    assert_eq!(pattern_files.count(), BUNDLED.len(), "a file is not bundled");
    for (stem, expected) in VERDICTS {
        // Finding nothing takes long, so those are not looked at as far.
        let max_generations = if *expected == "unknown" { "2^10" } else { "2^24" };
        assert_eq!(identify(stem, max_generations), *expected, "{stem}");
    }
}

fn population(stem: &str, generation: u64) -> BigUint {
    let control = Control::new();
    let mut universe = Universe::open(format!("patterns/{stem}.rle"), &Options::default(), &control).unwrap();
    universe.advance(generation, &control).unwrap();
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

#[test]
fn the_nest_command_writes_a_glider_that_flies() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("nested.mc");
    let nest = |input: &std::path::Path| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lightcone"));
        command
            .arg("nest")
            .arg(input)
            .args(["--margin", "1", "--json", "--output"])
            .arg(&path)
            .output()
            .unwrap()
    };
    let report: serde_json::Value =
        serde_json::from_slice(&nest("patterns/glider.rle".as_ref()).stdout).unwrap();
    let [side, period] = ["side", "period"].map(|key| report[key].as_str().unwrap().parse::<u64>().unwrap());
    assert!(side.is_power_of_two() && period.is_power_of_two());
    assert_eq!(nest(&path).status.code(), Some(1), "it saved over its input");

    let control = Control::new();
    let mut universe = Universe::open(&path, &Options::default(), &control).unwrap();
    let bounds = universe.bounds().unwrap();
    assert_eq!((bounds.x >> side.ilog2(), bounds.width >> side.ilog2()), ((-1).into(), 4u8.into()));
    let start = universe.population();
    universe.advance(4 * period, &control).unwrap();
    assert_eq!(universe.population(), start);
    // In the corner of the array it turns into a block.
    universe.advance(16 * period, &control).unwrap();
    assert!(universe.population() < start);
}
