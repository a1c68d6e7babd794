//! Damaged files and rules must be read or refused: never a panic, and never more than the cap.
//!
//! The cases are seeded. `MUTATION_SECONDS=600 cargo test --release --test mutation` goes on
//! through further cases for that long.

use std::io::{Cursor, Write};
use std::time::{Duration, Instant};

use fastrand::Rng;
use lightcone::{Control, Error, Format, Options, Rule, Universe};
use zip::CompressionMethod;
use zip::write::{SimpleFileOptions, ZipWriter};

/// A sound file in each format, to be damaged.
const FILES: &[&str] = &[
    "#CXRLE Pos=-3,4 Gen=7\n#N Glider\nx = 3, y = 3, rule = B3/S23:T30+2,20\nbo$2bo$3o!\ntext",
    "[code]x = 6, y = 2, rule = B36/S23Super\n2.AIK$pA2LFQ![/code]",
    "[M2] (x)\n#R B03/S23\n#G 12\n.....*$.......*$....**$\n$$***$\n4 0 0 1 2\n5 3 0 0 3\n6 4 4 0 4\n",
    "[M2]\n#R LifeHistory\n1 0 1 3 2\n2 0 1 1 0\n3 2 0 0 2\n4 3 3 3 0\n",
    "!Name: R\n!\n.OO\nOO\n\n.3O\n",
    "#Life 1.05\n#D x\n#R 23/36\n#P -2 -2\n..***\n.*..*\n#P\n*\n",
    "#Life 1.06\n3 1\n-2 1\n0 -70\n",
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#BOARD 30x20\n#WRAP 1\n#L .A$3.A$AA..3A\n",
    "x = 4, y = 2, rule = 23/3/256\nA.pAqA$2yO!",
    "#MCell\n#GAME Generations\n#RULE 23/3/40\n#L A.aAB$2C\n",
    "A title\nxp46_330279cx1aad3y833zx4e93x855bc\n",
    "#r 345/2/4\nxq1_11_66_22\n",
    "grid = [[0, 1, 0], # top\n [true, 0.0, 1]]",
    "x;y\n\"1\";0\n-2;1\n",
    "P2\n# c\n3 2 9\n0 9 0\n9 0 4\n",
    "https://example.org/?rle=x+%3D+3,y=3%0Abo$2bo$3o!&rule=B3/S23:T30+5,20",
    "https://catagolue.hatsya.com/hashsoup/iD2_%2B1_gO1s1/k_abc/b3s23",
    "#CXRLE Pos=5,5\n#C [[ LABEL 1 1 -32 \"a\" ]]\n#C Label 1 is for the zoom -99\nx = 1, y = 1, rule = Life\no!",
];
/// A sound rule in each notation and on each grid.
const RULES: &[&str] = &[
    "B3/S23",
    "23/36:K30*+1,20",
    "B2-a3ce/S12n:T0,9",
    "b2s34h:S8",
    "W110:C4,5",
    "MAPbACZpA==:P9",
    "LifeHistory:T3,4-1",
    "MAPeYaDSrNCnmFQhCJTXjDcWA",
    "g4b2os34mh",
    "345/2-a/6:P9",
    "B36/S23Investigator",
    "R2,C3,S2-3,5,B3,N@ca5c79L:T9",
    "R1,C3,M1,S2..3,B1..4,NW12f456781,012",
    "2,3,4,5,6",
];
/// A sound rule file of each kind, after a pattern that uses it.
const RULE_FILES: &[&str] = &[
    "x = 3, y = 1, rule = T\nA.B!\n@RULE T\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:permute\n\
     var a={0,1,2}\nvar b={a}\n1,a,a,b,0,0,0,0,0,a # note\n2,0,0,0,0,0,0,0,0,1\n@COLORS\n1 9 9 9\n1 2 3 4 5 6\n",
    "x = 3, y = 1, rule = T:T5\nA.B!\n@RULE T\n@TABLE\nn_states:3\nneighborhood:hexagonal\nsymmetries:rotate6reflect\n\
     01000002\n@NAMES\n1 one\n@ICONS\nXPM\n\"2 4 2 1\"\n\". c #000000\"\n\"A c #FFFFFF\"\n\"A.\"\n\"..\"\n\"AA\"\n\".A\"\n",
    "x = 1, y = 1, rule = T\nA!\n@RULE T\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=6\n\
     1 0 1\n1 1 0\n2 0 1\n3 2 2\n4 3 3\n5 4 4\n@ICONS\ncircles\n",
];
/// Text that means something to a reader, and numbers at the edges of the integer types.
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

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

/// One of `originals`, with a few pieces inserted or written over it.
fn mutated(random: &mut Rng, originals: &[&str]) -> Vec<u8> {
    let original = pick(random, originals);
    damaged(random, original.as_bytes().to_vec(), originals)
}

fn damaged(random: &mut Rng, mut bytes: Vec<u8>, originals: &[&str]) -> Vec<u8> {
    for _ in 0..random.usize(1..5) {
        let start = random.usize(..=bytes.len());
        let end = bytes.len().min(start + random.usize(..8));
        let donors = pick(random, &[originals, RULES]);
        let donor = pick(random, donors).as_bytes();
        let piece = match random.u8(..6) {
            0 => vec![random.u8(..)],
            1 => vec![random.alphanumeric() as u8],
            2 => bytes[start..end].repeat(random.usize(..40)),
            3 => donor[random.usize(..donor.len())..].to_vec(),
            _ => pick(random, PIECES).into(),
        };
        let only_insert = random.bool();
        let replaced = if only_insert { start..start } else { start..end };
        bytes.splice(replaced, piece);
    }
    bytes
}

/// Runs `case` with one seed after another. It says whether its input was accepted.
fn run_cases(fewest_cases: u64, mut case: impl FnMut(&mut Rng) -> bool) {
    let seconds = std::env::var("MUTATION_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let start = Instant::now();
    let mut cases = 0;
    let mut accepted = 0;
    while cases < fewest_cases || start.elapsed() < Duration::from_secs(seconds) {
        if case(&mut Rng::with_seed(cases)) {
            accepted += 1;
        }
        cases += 1;
    }
    println!("{accepted} of {cases} cases were accepted");
    assert!(accepted > cases / 50, "the damage is too heavy to test what follows parsing");
    assert!(accepted < cases * 9 / 10, "the damage is too light to test refusals");
}

fn small_options() -> Options {
    let mut options = Options::default();
    options.memory = 16 << 20;
    options.threads = 1;
    options
}

/// Whether it was accepted, in which case it must also run, be drawn, and keep its rule when it is saved.
fn runs_with_its_rule(bytes: &[u8], options: &Options) -> bool {
    let control = Control::new();
    let Ok(mut universe) = Universe::read(bytes, options, &control) else { return false };
    let mut saved = Vec::new();
    if universe.population() >= 1000u16.into() {
        return true;
    }
    let text = String::from_utf8_lossy(bytes);
    match universe.write(&mut saved, Format::Rle, &control) {
        Err(Error::Limit(_)) => return true,
        written => written.expect(&text),
    };
    let again = Universe::read(&saved[..], options, &control).expect(&text);
    assert_eq!(again.rule(), universe.rule(), "{text:?}");
    universe.render(40, 40).unwrap();
    let generation = universe.generation() + 3u8;
    match universe.advance(3u8, &control) {
        Ok(()) => assert_eq!(*universe.generation(), generation),
        // Only a huge grid or a long range can need more than the cap.
        Err(Error::OutOfMemory | Error::Limit(_)) if universe.rule().to_string().contains([':', ',']) => {}
        Err(error) => panic!("{error}, for {text:?}"),
    }
    true
}

#[test]
fn rule_files() {
    let options = small_options();
    run_cases(5_000, |random| runs_with_its_rule(&mutated(random, RULE_FILES), &options));
}

#[test]
fn a_rule_is_saved_as_it_was_understood() {
    let options = small_options();
    let (pattern, rule) = RULE_FILES[0].split_once('!').unwrap();
    assert!(runs_with_its_rule(RULE_FILES[0].replace("@TABLE", "@TABLE\0").as_bytes(), &options));
    for line in ["```\n@TABLE", "See [url]x[/url]\n@TABLE", "notes\n\0@RULE U\n@TABLE", "> @TREE\n@TABLE"] {
        let rule = rule.replace("@TABLE", line).replace("@COLORS", " @RULE V\nnotes\n@COLORS");
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in [("T.rule", rule.as_str()), ("c.rle", pattern)] {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        assert!(runs_with_its_rule(&zip.finish().unwrap().into_inner(), &options), "{line}");
    }
}

#[test]
fn zips() {
    let options = small_options();
    let sound_zips = [CompressionMethod::Stored, CompressionMethod::Deflated].map(|method| {
        let (pattern, rule) = RULE_FILES[0].split_once('!').unwrap();
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in [("a/b.mc", FILES[2]), ("T.rule", rule), ("c.rle", pattern)] {
            zip.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        zip.finish().unwrap().into_inner()
    });
    run_cases(5_000, |random| {
        let mut bytes = sound_zips[random.usize(..sound_zips.len())].clone();
        if random.bool() {
            bytes = damaged(random, bytes, FILES);
        }
        // Writing over bytes keeps a zip's offsets true, and so reaches further into it.
        for _ in 0..random.usize(..4) {
            let (at, any) = (random.usize(..bytes.len()), random.u8(..));
            bytes[at] = pick(random, &[0, u8::MAX, any]);
        }
        runs_with_its_rule(&bytes, &options)
    });
}

/// A file that is accepted must also survive being saved and read again.
#[test]
fn readers() {
    let (control, options) = (Control::new(), small_options());
    run_cases(20_000, |random| {
        let bytes = mutated(random, FILES);
        let Ok(universe) = Universe::read(&bytes[..], &options, &control) else { return false };
        let mut saved = Vec::new();
        universe.write(&mut saved, Format::Macrocell, &control).unwrap();
        let again = Universe::read(&saved[..], &options, &control).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        assert_eq!(again.population(), universe.population(), "{text:?}");
        assert_eq!(again.bounds(), universe.bounds(), "{text:?}");
        assert_eq!(again.rule(), universe.rule(), "{text:?}");
        true
    });
}

/// A rule that is accepted must also parse from its canonical form.
#[test]
fn rules() {
    run_cases(50_000, |random| {
        let bytes = mutated(random, RULES);
        let Ok(rule) = String::from_utf8_lossy(&bytes).parse::<Rule>() else { return false };
        assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
        true
    });
}
