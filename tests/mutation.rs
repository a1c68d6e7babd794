//! Damaged files and rules must be read or refused: never a panic, and never more than the cap.
//!
//! The cases are seeded. `MUTATION_SECONDS=600 cargo test --release --test mutation` goes on
//! through further cases for that long.

use std::time::{Duration, Instant};

use fastrand::Rng;
use lightcone::{Control, Format, Options, Rule, Universe};

const FILES: &[&str] = &[
    "#CXRLE Pos=-3,4 Gen=7\n#N Glider\nx = 3, y = 3, rule = B3/S23:T30+2,20\nbo$2bo$3o!\ntext",
    "[code]x = 6, y = 2, rule = B36/S23Super\n2.AIK$pA2LFQ![/code]",
    "[M2] (x)\n#R B03/S23\n#G 12\n.....*$.......*$....**$\n$$***$\n4 0 0 1 2\n5 3 0 0 3\n6 4 4 0 4\n",
    "[M2]\n#R LifeHistory\n1 0 1 3 2\n2 0 1 1 0\n3 2 0 0 2\n4 3 3 3 0\n",
    "!Name: R\n!\n.OO\nOO\n\n.3O\n",
    "#Life 1.05\n#D x\n#R 23/36\n#P -2 -2\n..***\n.*..*\n#P\n*\n",
    "#Life 1.06\n3 1\n-2 1\n0 -70\n",
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#BOARD 30x20\n#WRAP 1\n#L .A$3.A$AA..3A\n",
    "A title\nxp46_330279cx1aad3y833zx4e93x855bc\n",
];
const RULES: &[&str] = &[
    "B3/S23",
    "23/36:K30*+1,20",
    "B2-a3ce/S12n:T0,9",
    "b2s34h:S8",
    "W110:C4,5",
    "MAPbACZpA==:P9",
    "LifeHistory:T3,4-1",
    "MAPeYaDSrNCnmFQhCJTXjDcWA",
];
const PIECES: &[&str] = &[
    "\n",
    "\r",
    " ",
    "$",
    "!",
    "#",
    "-",
    "*",
    ",",
    ":",
    "0",
    "é",
    "\u{feff}",
    "\0",
    "x = ",
    "[/",
    "`",
    "#P ",
    "2000000000",
    "4294967296",
    "9223372036854775808",
    "999999999999999999999999999999",
    "170141183460469231731687303715884105727",
];

fn mutated(random: &mut Rng, seeds: &[&str]) -> Vec<u8> {
    let mut bytes = seeds[random.usize(..seeds.len())].as_bytes().to_vec();
    for _ in 0..random.usize(1..5) {
        let start = random.usize(..=bytes.len());
        let end = bytes.len().min(start + random.usize(..8));
        let other = [seeds, RULES][random.usize(..2)];
        let other = other[random.usize(..other.len())].as_bytes();
        let piece = match random.u8(..6) {
            0 => vec![random.u8(..)],
            1 => vec![random.alphanumeric() as u8],
            2 => bytes[start..end].repeat(random.usize(..40)),
            3 => other[random.usize(..other.len())..].to_vec(),
            _ => PIECES[random.usize(..PIECES.len())].into(),
        };
        bytes.splice(start..if random.bool() { start } else { end }, piece);
    }
    bytes
}

/// Runs `case`, which says whether its input was accepted, and checks that both outcomes are common.
fn explore(least: u64, mut case: impl FnMut(&mut Rng) -> bool) {
    let seconds = std::env::var("MUTATION_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let (start, mut cases, mut accepted) = (Instant::now(), 0, 0);
    while cases < least || start.elapsed() < Duration::from_secs(seconds) {
        accepted += u64::from(case(&mut Rng::with_seed(cases)));
        cases += 1;
    }
    println!("{accepted} of {cases} cases were accepted");
    assert!(accepted > cases / 50 && accepted < cases * 9 / 10);
}

#[test]
fn readers() {
    let (mut options, control) = (Options::default(), Control::new());
    (options.memory, options.threads) = (16 << 20, 1);
    explore(20_000, |random| {
        let bytes = mutated(random, FILES);
        let Ok(universe) = Universe::read(&bytes[..], &options, &control) else { return false };
        let mut saved = Vec::new();
        universe.write(&mut saved, Format::Macrocell, &control).unwrap();
        let again = Universe::read(&saved[..], &options, &control).unwrap();
        let facts = |universe: &Universe| (universe.population(), universe.bounds(), universe.rule().clone());
        assert_eq!(facts(&again), facts(&universe), "{:?}", String::from_utf8_lossy(&bytes));
        true
    });
}

#[test]
fn rules() {
    explore(50_000, |random| {
        let Ok(rule) = String::from_utf8_lossy(&mutated(random, RULES)).parse::<Rule>() else { return false };
        assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
        true
    });
}
