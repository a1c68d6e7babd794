mod other_sources;
mod round_trip;

use std::io::{self, Write};
use std::path::Path;

use flate2::write::GzEncoder;
use lightcone_core::control::{Control, Stage};
use lightcone_core::draft::Draft;
use lightcone_core::engine::Engine;
use lightcone_core::error::{Error, Result, plain};
use lightcone_core::formats::*;
use lightcone_core::geom::{Point, pow2};
use lightcone_core::options::Options;
use lightcone_core::pattern::Pattern;
use lightcone_core::tree::Store;
use lightcone_patterns::Bundled;
use naive::Cells;
use num_bigint::BigUint;
use proptest::prelude::*;

const MEMORY_CAP: usize = 64 << 20;
/// Enough for the random patterns.
const SMALL_MEMORY_CAP: usize = 16 << 20;

/// Its comment looks like a header, and must not be taken for one.
const RLE_GLIDER: &str = "#N Glider\n#C x = 1, y = 1, rule = B2/S\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

/// The glider at the origin, in every format.
const GLIDERS: &[&str] = &[
    RLE_GLIDER,
    "bo$2bo$3o!\n",
    "!Name: Glider\n.O\n..O\nOOO\n",
    ".*.\n..*\n***\n",
    ".#.\n..#\n###\n",
    "#Life 1.05\n#D Glider\n#N\n#P 0 2\n***\n#P 1 0\n*\n.*\n",
    "#Life 1.06\n2 2\n1 0\n2 1\n0 2\n1 2\n",
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$2\n#L .A$3A\n",
    "[M2] (test)\n#R B3/S23\n$$$.....*$......*$....***$\n",
    "x = 3, y = 3, rule = LifeHistory\n.A$2.C$AEA!\n",
    "xq4_456\n",
];

fn read(bytes: impl AsRef<[u8]>) -> Result<PatternFile> {
    let store = Store::new(MEMORY_CAP).unwrap();
    let reader = Reader {
        store: &store,
        rule: None,
        options: &Options::default().limited_to(Options::default().memory, 2),
        control: &Control::new(),
    };
    reader.read(bytes.as_ref(), None)
}

fn pattern_of(bytes: impl AsRef<[u8]>) -> Pattern {
    let shown = String::from_utf8_lossy(bytes.as_ref());
    read(&bytes).unwrap_or_else(|error| panic!("{shown:?}: {error}")).pattern
}

fn cells(bytes: impl AsRef<[u8]>) -> Cells {
    naive::cells(&pattern_of(bytes).plane)
}

struct Written {
    text: String,
    notices: Vec<String>,
}

fn written(format: Format, pattern: &Pattern, comments: &[Comment]) -> Result<Written> {
    let mut bytes = Vec::new();
    let notices = write::write(&mut bytes, format, pattern, comments, &Control::new())?;
    Ok(Written { text: String::from_utf8(bytes).unwrap(), notices })
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut out = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    out.write_all(bytes).unwrap();
    out.finish().unwrap()
}

fn glider() -> Cells {
    naive::picture(naive::GLIDER)
}

fn moved_to_origin(cells: &Cells) -> Cells {
    let left = cells.iter().map(|&(x, _)| x).min().unwrap();
    let top = cells.iter().map(|&(_, y)| y).min().unwrap();
    naive::moved(cells, -left, -top)
}

fn advanced(pattern: &Pattern, generations: impl Into<BigUint>) -> Pattern {
    Engine::new(1).unwrap().advance(pattern, &generations.into(), Stage::whole(&Control::new())).unwrap()
}

/// `text` as editors, mail programs and forums might leave it.
fn untidy_copies(text: &str) -> Vec<Vec<u8>> {
    let around_lines = |before: &str, after: &str| -> String {
        text.lines().map(|line| format!("{before}{line}{after}")).collect()
    };
    let utf16 = |byte_order: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(byte_order).collect()
    };
    let edited = [
        around_lines("", "\r\n"),
        around_lines("", "\r"),
        around_lines("", "\r\r\n"),
        around_lines("    ", " \t\n"),
        around_lines("\u{a0}\u{a0}", "\u{200b}\n"),
        around_lines("> ", "\n"),
        text.trim_end().into(),
        format!("\u{feff}\n\n{text}\n\n\x1a"),
        format!("My glider (2024)\n\n{text}"),
        format!("[code]{}[/code]\n", text.trim_end()),
        format!("Code: Select all\n```text\n{text}```\nNice, isn't it?\n"),
    ];
    let encoded = [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), gzipped(text.as_bytes())];
    edited.into_iter().map(String::into_bytes).chain(encoded).collect()
}

#[test]
fn every_format_reads_the_same_however_it_was_saved_or_pasted() {
    for text in GLIDERS {
        assert_eq!(cells(text), glider(), "{text}");
        for copy in untidy_copies(text) {
            assert_eq!(moved_to_origin(&cells(&copy)), glider(), "{:?}", String::from_utf8_lossy(&copy));
        }
    }
}

#[test]
fn rle_is_read_as_people_type_it() {
    for text in [
        "X=3,Y=3,RULE=b36/s23\nBO$2BO$3O!",
        "x = 99, y = 1, rule = B36 / S23\nb o $ 2\nbo$ 3o ! and 2o$ more",
        "x = 3, y = 3\n#r 23/36\nbo$2bo$3o!",
        "Try this: x = 3, y = 3, rule = 23/36 bo$2bo$3o!",
        "#P -1 -1\n#r 23/36\nx = 3, y = 3\nbo$\n#C midway\n2bo$3o",
        "#C \u{fffd}\n2024\n***\nx = 0, y = 0, rule = HighLife\n.A$2.x$3o!",
    ] {
        let file = read(text).unwrap();
        assert_eq!(naive::cells(&file.pattern.plane), glider(), "{text}");
        assert_eq!(file.pattern.rule.to_string(), "B36/S23", "{text}");
        assert!(file.warnings.is_empty(), "{text}: {:?}", file.warnings);
    }
    assert_eq!(cells("4o!").len(), 4);
}

#[test]
fn a_damaged_header_still_gives_its_rule() {
    assert_eq!(pattern_of("= 3, y = 3, rule = B36/S23\nbo$2bo$3o!").rule.to_string(), "B36/S23");
}

#[test]
fn a_banner_of_hashes_is_no_part_of_a_picture() {
    assert_eq!(cells("#########\n.O.\n..O\nOOO"), glider());
}

#[test]
fn a_signature_outranks_a_header_on_the_same_line() {
    assert_eq!(cells("[M2] x = 1, y = 1\n**$\n").len(), 2);
}

#[test]
fn the_longest_run_is_read_and_written() {
    let body = format!("{}o!", "9".repeat(30));
    let pattern = pattern_of(&body);
    assert_eq!(pattern.plane.population(), (10u128.pow(30) - 1).into());
    assert!(written(Format::Rle, &pattern, &[]).unwrap().text.contains(&body));
}

#[test]
fn a_picture_too_wide_for_golly_gets_a_notice() {
    let notices = written(Format::Cells, &pattern_of("o20000bo!"), &[]).unwrap().notices;
    assert!(notices[0].contains("Golly misreads"));
}

#[test]
fn file_names_are_matched_against_the_table() {
    assert_eq!(readable_extensions(), ["rle", "mc", "cells", "lif", "life", "mcl"]);
    assert_eq!(writable_extensions(), ".rle, .mc, .cells or .lif");
    for name in ["a.rle", "folder/A.MC.GZ", "a.b.life", "a.mcl.gz"] {
        assert!(has_pattern_extension(Path::new(name)), "{name}");
    }
    for name in ["rle", "a.gz", "a.tar.gz", "a.rle.txt", "a.rle/b", ""] {
        assert!(!has_pattern_extension(Path::new(name)), "{name}");
    }
    assert_eq!(Format::of_path(Path::new("a.LIFE.gz")).unwrap(), (Format::Life106, true));
    assert_eq!(Format::of_path(Path::new("a.cells")).unwrap(), (Format::Cells, false));
    assert!(Format::of_path(Path::new("a.mcl")).is_err(), "MCell is only read");
}

#[test]
fn patterns_land_where_golly_puts_them() {
    for (text, x, y) in [
        ("#CXRLE Pos=-5,7 Gen=3\nx = 1, y = 1\no!", -5, 7),
        ("x = 5, y = 3, rule = B3/S23:T30,20\no!", -2, -1),
        ("x = 31, y = 3, rule = B3/S23:T30,20\no!", -15, -10),
        ("[M2]\n*$\n4 0 0 0 1\n", 0, 1),
        ("[M2]\n#R LifeHistory\n1 3 0 0 0\n2 0 0 0 1\n", 0, 1),
        ("!\n\n..O\n", 2, 1),
        ("#MCell\n#BOARD 30x20\n#L A\n", 0, 0),
    ] {
        assert_eq!(cells(text), [(x, y)].into(), "{text}");
    }
}

#[test]
fn refusals_name_the_line_and_the_cause() {
    let gzip = gzipped(RLE_GLIDER.as_bytes());
    for (bytes, line, cause) in [
        (&b""[..], 1, "empty"),
        (b"#C only this\n", 2, "cut off"),
        (b"\nDear Sam,\nI forgot the pattern...\n...\nxoxo\n", 2, "\"Dear Sam,\" is not a pattern"),
        (b"<!DOCTYPE html>\n<p>404</p>\n", 1, "web page"),
        (b"%PDF-1.7", 1, "PDF"),
        (b"x\0 \0=\0", 1, "UTF-16"),
        (&gzip[..gzip.len() - 9], 1, "gzip"),
        (b"x = 1, y = 1\no$\n2c2k!", 3, "'k'"),
        (b"x = 1, y = 1\no\x1b!", 2, "'\\u{1b}'"),
        (b"x = 1, y = 1, rule = B3/S23\n2C!", 2, "state 3"),
        (b"x = 1, y = 1\n1000000000000000000000000000000o!", 2, "30 digits"),
        (b"#C\nx = 1, y = 1, rule = Unheard\nC!", 2, "Unheard.rule"),
        (b".A$2.pB$3A!", 1, "state 26"),
        (b"#r B3/S23\nB$A!", 2, "several states"),
        (b".0.\n.0.\n", 1, "letter O"),
        (b"#Life 1.05\n#P 0 0\n* *\n", 3, "not a row"),
        (b"#CXRLE Gen=-4\no!", 1, "negative"),
        (b"!\n.O\nO?\n", 3, "'?'"),
        (b" O\n  O\nOOO\n", 2, "spaces"),
        (b"[M2]\n*$\n4 1 0 0 2\n", 3, "before it is defined"),
        (b"[M2]\n*$\n5 1 0 0 0\n", 3, "level 3"),
        (b"[M2]\n........*$\n", 2, "8 by 8"),
        (b"[M2]\n*$\n4 1 0", 3, "cut off"),
        (b"#Life 1.06\n1 2\n3\n", 3, "two whole numbers"),
        (b"#MCell\n#GAME Margolus\n#RULE MS,D0;8\n", 3, "Margolus"),
    ] {
        let error = read(bytes).err().unwrap_or_else(|| panic!("not refused: {cause}"));
        let Error::Format { line: found_line, cause: found_cause, .. } = &error else {
            panic!("{cause}: {error}");
        };
        assert_eq!(*found_line, line, "{cause}: {error}");
        assert!(found_cause.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn doubtful_files_open_with_a_warning() {
    for (text, warning) in [
        ("x = 3, y = 3\nbo$2bo", "only 2 of its 3 rows"),
        ("Gun: 24bo$22bobo$\n2o$2o!", "line 1, \"Gun: 24bo"),
        (".O.   <- top\n..O\nOOO", "taken as a title"),
        ("[M2]\n*$\n4 1 0 0 0\n.*$\n", "cut off"),
        ("x = 9, y = 1, rule = B3/S23:P4,4\n9o!", "5 of its cells lie outside"),
        ("x = 1, y = 1\no!\nx = 2, y = 1\n2o!", "more patterns"),
    ] {
        assert!(read(text).unwrap().warnings.concat().contains(warning), "{text}");
    }
}

/// A soup and a solid line apart from it, so that there are short runs, long ones and empty rows.
fn soup_and_line(random: &mut fastrand::Rng) -> Cells {
    let width = random.i64(0..90);
    let gap = random.i64(0..300);
    let mut cells = naive::soup(random, width, 40);
    cells.extend((0..width).map(|x| (x + gap, 2 * gap)));
    cells
}

/// Writes a pattern, reads it back, and checks all that the format should keep.
fn check_round_trip(format: Format, cells: &Cells, pattern: &Pattern, comments: &[Comment]) {
    let Written { text, notices } = written(format, pattern, comments).unwrap();
    let back = read(&text).unwrap();
    assert!(back.warnings.is_empty(), "{format:?}: {:?}", back.warnings);

    let lost_position = match pattern.plane.bounds() {
        Some(bounds) if format == Format::Cells => bounds.first(),
        _ => Point::default(),
    };
    assert_eq!(&naive::cells(&back.pattern.plane.moved(&lost_position)), cells, "{format:?}");

    if format != Format::Life106 {
        let made_plain = |comment: &Comment| Comment { topic: comment.topic, text: plain(&comment.text) };
        assert_eq!(back.comments, comments.iter().map(made_plain).collect::<Vec<_>>(), "{format:?}");
    }
    if matches!(format, Format::Rle | Format::Macrocell) {
        assert_eq!(back.pattern.rule, pattern.rule);
        assert_eq!(back.pattern.generation, pattern.generation);
        let golly_refuses_it = format == Format::Macrocell && pattern.rule.law().alternates();
        assert_eq!(notices.len(), usize::from(golly_refuses_it), "{notices:?}");
    } else {
        assert!(notices[0].contains("the rule"));
        assert!(notices[0].contains("the generation"));
    }
    if format == Format::Rle {
        let mut body = text.lines().filter(|line| !line.starts_with(['#', 'x']));
        assert!(body.all(|line| line.len() <= 70));
    }
}

/// Under the B0 rules among these, a step depends on whether the generation is odd, so a save must keep it.
const RULES_TO_RESUME: &[&str] = &["B03/S23", "B013/S124V", "B03/S23:K20*,16", "B2-a/S12"];

proptest! {
    #![proptest_config(naive::seeded(40))]

    #[test]
    fn every_format_survives_writing_and_reading(
        seed: u64,
        x in -500..500i64,
        y in -500..500i64,
        generation: u64,
        awkward_text in "[a-z#!\\[\n\r\u{1b} =é]{0,20}",
    ) {
        let mut random = fastrand::Rng::with_seed(seed);
        let cells = naive::moved(&soup_and_line(&mut random), x, y);
        let mut pattern = naive::pattern(&cells, &naive::random_rule(&mut random), SMALL_MEMORY_CAP);
        pattern.generation = generation.into();
        let comments = [Topic::Name, Topic::Author, Topic::Remark]
            .map(|topic| Comment { topic, text: format!("a{awkward_text}z") });
        for format in [Format::Rle, Format::Macrocell, Format::Cells, Format::Life106] {
            check_round_trip(format, &cells, &pattern, &comments);
        }
    }

    #[test]
    fn a_run_split_by_a_save_equals_the_whole_run(
        seed: u64,
        before_save in 0..40u32,
        rule in prop::sample::select(RULES_TO_RESUME),
    ) {
        const AFTER_SAVE: u32 = 150;
        let cells = naive::soup(&mut fastrand::Rng::with_seed(seed), 8, 8);
        let start = naive::pattern(&cells, &rule.parse().unwrap(), SMALL_MEMORY_CAP);
        let whole_run = advanced(&start, before_save + AFTER_SAVE);
        for format in [Format::Rle, Format::Macrocell] {
            let saved = written(format, &advanced(&start, before_save), &[]).unwrap().text;
            let resumed = advanced(&pattern_of(saved), AFTER_SAVE);
            prop_assert_eq!(naive::cells(&resumed.plane), naive::cells(&whole_run.plane));
        }
    }
}

#[test]
fn a_far_pattern_keeps_its_position() {
    let glider = pattern_of(RLE_GLIDER);
    let far = Pattern { plane: glider.plane.moved(&Point::diagonal(9_999)), ..glider };
    // Other programs misplace it in RLE.
    for (format, notice_count) in [(Format::Rle, 1), (Format::Macrocell, 0)] {
        let Written { text, notices } = written(format, &far, &[]).unwrap();
        assert_eq!(pattern_of(text).plane.extent(), far.plane.extent());
        assert_eq!(notices.len(), notice_count);
    }
}

#[test]
fn a_huge_pattern_is_refused_at_once_by_the_row_formats() {
    let gun = pattern_of(Bundled::named("gosper-glider-gun").text);
    let huge = advanced(&gun, pow2::<BigUint>(60));
    for format in [Format::Rle, Format::Cells, Format::Life106] {
        assert!(matches!(written(format, &huge, &[]), Err(Error::Limit(message)) if message.contains(".mc")));
    }
}

#[test]
fn a_gzip_bomb_is_refused() {
    // Gzip streams may be joined end to end, and 128 of these inflate to the limit.
    let sixteen_mib = gzipped(&b"ob".repeat(8 << 20));
    let bomb = [gzipped(b"x = 1, y = 1\n"), sixteen_mib.repeat(129)].concat();
    assert!(matches!(read(bomb), Err(Error::Limit(message)) if message.contains("2 GiB")));
}

#[test]
fn a_failed_save_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rle.gz");
    let pattern = &pattern_of(RLE_GLIDER);
    Saver { pattern, comments: &[], options: &Options::default(), control: &Control::new() }
        .save(&path)
        .unwrap();
    let outcome: Result<()> = Draft::new(&path).unwrap().finish(|out| {
        out.write_all(&[0; 1 << 20])?;
        Err(Error::Io(io::ErrorKind::StorageFull.into()))
    });
    assert!(outcome.is_err());
    assert_eq!(cells(std::fs::read(&path).unwrap()), glider());
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
