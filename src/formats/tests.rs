use std::io::Write;

use proptest::prelude::*;

use super::*;
use crate::control::Stage;
use crate::engine::Engine;
use crate::geom::{Point, pow2};
use crate::naive::{self, Cells};

fn read(bytes: impl AsRef<[u8]>) -> Result<Pattern> {
    Reader { store: &Store::new(64 << 20).unwrap(), rule: None, threads: 2, control: &Control::new() }
        .read(bytes.as_ref(), None)
}

fn cells(bytes: impl AsRef<[u8]>) -> Cells {
    let shown = String::from_utf8_lossy(bytes.as_ref());
    naive::cells(&read(&bytes).unwrap_or_else(|error| panic!("{shown:?}: {error}")).state.plane)
}

fn written(format: Format, state: &State, comments: &[Comment]) -> Result<(String, Vec<String>)> {
    let mut bytes = Vec::new();
    let notices = write(&mut bytes, format, (state, comments), &Control::new())?;
    Ok((String::from_utf8(bytes).unwrap(), notices))
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut out = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    out.write_all(bytes).unwrap();
    out.finish().unwrap()
}

/// The glider at the origin, in every format.
const GLIDERS: &[&str] = &[
    "#N Glider\n#C x = 1, y = 1, rule = B2/S\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
    "bo$2bo$3o!\n",
    "!Name: Glider\n.O\n..O\nOOO\n",
    ".*.\n..*\n***\n",
    ".#.\n..#\n###\n",
    "#Life 1.05\n#D Glider\n#N\n#P 0 2\n***\n#P 1 0\n*\n.*\n",
    "#Life 1.06\n2 2\n1 0\n2 1\n0 2\n1 2\n",
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$2\n#L .A$3A\n",
    "[M2] (test)\n#R B3/S23\n$$$.....*$......*$....***$\n",
    "x = 3, y = 3, rule = LifeHistory\nBAB$2DC$AEA!\n",
    "xq4_456\n",
];

fn shape(cells: Cells) -> Cells {
    let (left, top) = (cells.iter().map(|c| c.0).min().unwrap(), cells.iter().map(|c| c.1).min().unwrap());
    naive::moved(&cells, -left, -top)
}

#[test]
fn every_format_reads_the_same_however_it_was_saved_or_pasted() {
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(order).collect::<Vec<_>>()
    };
    for text in GLIDERS {
        assert_eq!(cells(text), naive::picture(naive::GLIDER), "{text}");
        let each_line = |before: &str, after: &str| {
            text.lines().map(|line| format!("{before}{line}{after}")).collect::<String>()
        };
        let variants = [
            each_line("", "\r\n"),
            each_line("", "\r"),
            each_line("", "\r\r\n"),
            each_line("    ", " \t\n"),
            each_line("\u{a0}\u{a0}", "\u{200b}\n"),
            each_line("> ", "\n"),
            text.trim_end().into(),
            format!("\u{feff}\n\n{text}\n\n\x1a"),
            format!("My glider (2024)\n\n{text}"),
            format!("[code]{}[/code]\n", text.trim_end()),
            format!("Code: Select all\n```text\n{text}```\nNice, isn't it?\n"),
        ];
        let encoded =
            [utf16(text, u16::to_le_bytes), utf16(text, u16::to_be_bytes), gzipped(text.as_bytes())];
        for variant in variants.into_iter().map(String::into_bytes).chain(encoded) {
            assert_eq!(
                shape(cells(&variant)),
                naive::picture(naive::GLIDER),
                "{:?}",
                String::from_utf8_lossy(&variant)
            );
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
        let pattern = read(text).unwrap();
        assert_eq!(
            (cells(text), pattern.state.rule.to_string()),
            (naive::picture(naive::GLIDER), "B36/S23".into()),
            "{text}"
        );
        assert_eq!(pattern.warnings, [""; 0]);
    }
    assert_eq!(cells("4o!").len(), 4);
    assert_eq!(read("= 3, y = 3, rule = B36/S23\nbo$2bo$3o!").unwrap().state.rule.to_string(), "B36/S23");
    assert_eq!(cells("#########\n.O.\n..O\nOOO"), naive::picture(naive::GLIDER));
    assert!(
        written(Format::Cells, &read("o20000bo!").unwrap().state, &[]).unwrap().1[0]
            .contains("Golly misreads")
    );
    assert_eq!(
        read(format!("{}o!", "9".repeat(30))).unwrap().state.plane.population(),
        (10u128.pow(30) - 1).into()
    );
}

#[test]
fn patterns_land_where_golly_puts_them() {
    for (text, x, y) in [
        ("#CXRLE Pos=-5,7 Gen=3\nx = 1, y = 1\no!", -5, 7),
        ("x = 5, y = 3, rule = B3/S23:T30,20\no!", -2, -1),
        ("x = 31, y = 3, rule = B3/S23:T30,20\no!", -15, -10),
        ("[M2]\n*$\n4 0 0 0 1\n", 0, 1),
        ("[M2]\n#R LifeHistory\n1 3 2 0 0\n2 0 0 0 1\n", 0, 1),
        ("!\n\n..O\n", 2, 1),
        ("#MCell\n#BOARD 30x20\n#L A\n", 0, 0),
    ] {
        assert_eq!(cells(text), [(x, y)].into(), "{text}");
    }
}

#[test]
fn refusals_name_the_line_and_the_cause() {
    let truncated = gzipped(GLIDERS[0].as_bytes());
    for (bytes, line, cause) in [
        (&b""[..], 1, "empty"),
        (b"#C only this\n", 2, "cut off"),
        (b"\nDear Sam,\nI forgot the pattern...\n...\nxoxo\n", 2, "\"Dear Sam,\" is not a pattern"),
        (b"<!DOCTYPE html>\n<p>404</p>\n", 1, "web page"),
        (b"PK\x03\x04....", 1, "unpack"),
        (b"\x89PNG\r\n", 1, "image"),
        (b"x\0 \0=\0", 1, "UTF-16"),
        (&truncated[..truncated.len() - 9], 1, "gzip"),
        (b"x = 1, y = 1\no$\n2k!", 3, "'k'"),
        (b"x = 1, y = 1\no\x1b!", 2, "'\\u{1b}'"),
        (b"x = 1, y = 1\n2C!", 2, "state 3"),
        (b"x = 1, y = 1\n1000000000000000000000000000000o!", 2, "30 digits"),
        (b"#C\nx = 1, y = 1, rule = WireWorld\nC!", 2, "WireWorld"),
        (b".A$2.B$3A!", 1, "state 2"),
        (b"B$A!", 1, "several states"),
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
        (b"#MCell\n#GAME Generations\n#RULE 345/2/4\n", 3, "345/2/4"),
    ] {
        let error = read(bytes).err().unwrap_or_else(|| panic!("{cause}"));
        assert!(
            matches!(&error, Error::Format { line: at, cause: text } if *at == line && text.contains(cause)),
            "{cause}: {error}"
        );
    }
}

#[test]
fn doubtful_files_open_with_a_warning() {
    for (text, warning) in [
        ("x = 3, y = 3\nbo$2bo", "only 2 of its 3 rows"),
        ("Gun: 24bo$22bobo$\n2o$2o!", "line 1, \"Gun: 24bo"),
        (".O.   <- top\n..O\nOOO", "taken as a title"),
        ("[M2]\n*$\n4 1 0 0 0\n.*$\n", "cut off"),
        ("x = 1, y = 1, rule = LifeHistory\nA!", "two-state B3/S23"),
        ("x = 1, y = 1, rule = LifeSuper\nAF!", "state-6 walls"),
        ("x = 9, y = 1, rule = B3/S23:P4,4\n9o!", "5 of its cells lie outside"),
        ("x = 1, y = 1\no!\nx = 2, y = 1\n2o!", "more patterns"),
    ] {
        assert!(read(text).unwrap().warnings.concat().contains(warning), "{text}");
    }
}

proptest! {
    #![proptest_config(naive::seeded(40))]

    #[test]
    fn every_format_survives_writing_and_reading(seed: u64, x in -500..500i64, y in -500..500i64, generation: u64, text in "[a-z#!\\[\n\r\u{1b} =é]{0,20}") {
        let mut random = fastrand::Rng::with_seed(seed);
        let (width, gap) = (random.i64(0..90), random.i64(0..300));
        let cells = naive::moved(&(&naive::soup(&mut random, width, 40) | &(0..width).map(|i| (i + gap, 2 * gap)).collect()), x, y);
        let state = State { generation: generation.into(), ..naive::state(&cells, &naive::random_rule(&mut random), 16 << 20) };
        let comments = [Topic::Name, Topic::Author, Topic::Remark].map(|topic| Comment { topic, text: format!("a{text}z") });
        let kept = comments.clone().map(|comment| Comment { text: crate::error::plain(&comment.text), ..comment });
        for format in [Format::Rle, Format::Macrocell, Format::Cells, Format::Life106] {
            let (text, notices) = written(format, &state, &comments).unwrap();
            let back = read(&text).unwrap();
            let corner = state.plane.bounds().filter(|_| format == Format::Cells).map(|bounds| bounds.first()).unwrap_or_default();
            prop_assert_eq!(&naive::cells(&back.state.plane.moved(&corner)), &cells);
            prop_assert!(back.warnings.is_empty() && (format == Format::Life106 || back.comments == kept));
            if matches!(format, Format::Rle | Format::Macrocell) {
                prop_assert_eq!((&back.state.rule, &back.state.generation, notices.len()), (&state.rule, &state.generation, 0));
            } else {
                prop_assert!(notices[0].contains("the rule") && notices[0].contains("the generation"));
            }
            prop_assert!(format != Format::Rle || text.lines().all(|line| line.len() <= 70 || line.starts_with(['#', 'x'])));
        }
    }

    #[test]
    fn a_run_split_by_a_save_equals_the_whole_run(seed: u64, first in 0..40u32, rule in prop::sample::select(&["B03/S23", "B013/S124V", "B03/S23:K20*,16", "B2-a/S12"][..])) {
        let cells = naive::soup(&mut fastrand::Rng::with_seed(seed), 8, 8);
        let start = naive::state(&cells, &rule.parse().unwrap(), 16 << 20);
        let advance = |state: &State, count: u32| Engine::new(1).unwrap().advance(state, &count.into(), Stage::whole(&Control::new())).unwrap();
        for format in [Format::Rle, Format::Macrocell] {
            let reopened = read(written(format, &advance(&start, first), &[]).unwrap().0).unwrap().state;
            prop_assert_eq!(naive::cells(&advance(&reopened, 150).plane), naive::cells(&advance(&start, first + 150).plane));
        }
    }
}

#[test]
fn far_and_huge_patterns_are_written_or_refused_at_once() {
    let glider = read(GLIDERS[0]).unwrap().state;
    let far = State { plane: glider.plane.moved(&Point::diagonal(9_999)), ..glider };
    for format in [Format::Rle, Format::Macrocell] {
        let (text, notices) = written(format, &far, &[]).unwrap();
        assert_eq!(read(text).unwrap().state.plane.census(), far.plane.census());
        assert_eq!(notices.len(), usize::from(format == Format::Rle));
    }
    let line = format!("{}o!", "9".repeat(30));
    assert!(written(Format::Rle, &read(&line).unwrap().state, &[]).unwrap().0.contains(&line));
    let gun = read(crate::library::Bundled::named("gosper-glider-gun").text).unwrap().state;
    let huge = Engine::new(1).unwrap().advance(&gun, &pow2(60), Stage::whole(&Control::new())).unwrap();
    for format in [Format::Rle, Format::Cells, Format::Life106] {
        assert!(matches!(written(format, &huge, &[]), Err(Error::Limit(message)) if message.contains(".mc")));
    }
}

#[test]
fn a_gzip_bomb_is_refused() {
    let bomb = [gzipped(b"x = 1, y = 1\n"), gzipped(&b"ob".repeat(8 << 20)).repeat(129)].concat();
    assert!(matches!(read(bomb), Err(Error::Limit(message)) if message.contains("2 GiB")));
}

#[test]
fn a_failed_save_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let (path, state) = (folder.path().join("a.rle.gz"), read(GLIDERS[0]).unwrap().state);
    save(&path, (&state, &[]), &Control::new()).unwrap();
    let outcome = Draft::new(&path).unwrap().finish(|out| {
        out.write_all(&[0; 1 << 20]).and(Err::<(), _>(io::ErrorKind::StorageFull.into())).map_err(Error::Io)
    });
    assert!(outcome.is_err());
    assert_eq!(cells(std::fs::read(&path).unwrap()), naive::picture(naive::GLIDER));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
