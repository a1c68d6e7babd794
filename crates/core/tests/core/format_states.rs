//! Files with more than two states, their rules, and zips.

use std::io::{Cursor, Write};

use fastrand::Rng;
use lightcone_core::control::Control;
use lightcone_core::error::Result;
use lightcone_core::formats::*;
use lightcone_core::options::Options;
use lightcone_core::tree::Store;
use lightcone_core::universe::Universe;
use naive::states::{self, Family, Model, States};
use zip::write::{SimpleFileOptions, ZipWriter};

const SHIFT: &str =
    "@RULE Shift\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n0,2,0,2\n2,0,0,0\n";

fn options() -> Options {
    Options::default().isolated().limited_to(16 << 20, 2)
}

fn with_reader<T>(read: impl FnOnce(Reader) -> T) -> T {
    read(Reader {
        store: &Store::new(16 << 20).unwrap(),
        rule: None,
        options: &options(),
        control: &Control::new(),
    })
}

fn read(bytes: impl AsRef<[u8]>) -> Result<PatternFile> {
    with_reader(|reader| reader.read(bytes.as_ref(), None))
}

fn cells(text: &str) -> States {
    states::of(&read(text).unwrap().pattern.plane)
}

fn written(format: Format, file: &PatternFile) -> (String, Vec<String>) {
    let mut bytes = Vec::new();
    let notices = write::write(&mut bytes, format, &file.pattern, &file.comments, &Control::new()).unwrap();
    (String::from_utf8(bytes).unwrap(), notices)
}

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn every_family_is_read_back_as_it_was_written() {
    let mut random = Rng::with_seed(4);
    for family in Family::ALL.repeat(3) {
        let model = Model::random(&mut random, family);
        let mut cells = model.soup(&mut random, (0..900).map(|i| (i % 45 - 50, i / 45 * 2 - 7)));
        cells.extend((0..100).map(|x| ((x, 70), (model.states - 1) as u8)));
        let file = PatternFile::of(states::pattern(&cells, &model.rule(""), 16 << 20));
        for format in [Format::Rle, Format::Macrocell] {
            let (text, notices) = written(format, &file);
            assert!(!notices.concat().contains("does not keep"), "{notices:?}");
            let again = read(&text).unwrap();
            assert!(
                states::of(&again.pattern.plane) == cells && again.pattern.rule == file.pattern.rule,
                "{text}"
            );
            assert!(again.warnings.is_empty() && again.comments.is_empty());
        }
    }
}

#[test]
fn each_format_names_high_states_in_its_own_way() {
    let expected: States = [((0, 0), 1), ((2, 0), 25), ((3, 0), 49), ((0, 1), 255), ((1, 1), 255)].into();
    assert_eq!(cells("x = 4, y = 2, rule = 23/3/256\nA.pAqA$2yO!"), expected);
    assert_eq!(cells("#MCell\n#GAME Generations\n#RULE 23/3/256\n#L A.aAbA$2jO"), expected);
    let tiny = read("[M2]\n#R WireWorld\n1 0 3 2 1\n").unwrap().pattern.plane;
    assert_eq!(states::of(&tiny), [((0, 0), 3), ((-1, 1), 2), ((0, 1), 1)].into());
    assert_eq!(cells("[M2]\n#R WireWorld\n*$\n").into_values().collect::<Vec<_>>(), [1]);
    for text in ["x = 1, y = 1, rule = WireWorld\nD!", &format!("x = 1, y = 1, rule = Shift\nC!\n{SHIFT}")] {
        assert!(read(text).err().unwrap().to_string().contains("which its rule does not have"));
    }
}

#[test]
fn what_is_assumed_or_changed_gets_a_warning() {
    for (text, expected, warning) in [
        (".C$2.A$3A!", ".C ..A AAA", "taken as LifeHistory"),
        ("x = 2, y = 1, rule = LifeHistory\nIJ!", "AB", "no states above 6"),
        ("#MCell 4.00\n#GAME Life\n#RULE 23/3\n#L BB$BB", "AA AA", "taken as alive"),
        ("xs4_33\nxq4_153\n", "AA AA", "more patterns follow"),
    ] {
        let file = read(text).unwrap();
        assert_eq!(states::of(&file.pattern.plane), states::picture(expected), "{text}");
        assert!(file.warnings.concat().contains(warning), "{text}: {:?}", file.warnings);
    }
    let blinking = read("x = 1, y = 1, rule = B03/S23\no!").unwrap();
    assert!(written(Format::Macrocell, &blinking).1.concat().contains("Golly cannot open"));
    assert!(written(Format::Cells, &read("B.C$A!").unwrap()).1.concat().contains("the cells' states"));
}

#[test]
fn files_from_older_programs_are_read() {
    let glider = naive::picture(naive::GLIDER);
    for text in [
        "! a glider\n2k3h@!\n.O\n2.O\n3O\n",
        "x=3, y=3, h=-4, v=0\nbo$2bo$3o!",
        "x = 3, y = 3, gen = 0, rule = 23B3:T, skip = 10\nbo$2bo$3o!",
    ] {
        let file = read(text).unwrap();
        assert_eq!(
            (naive::cells(&file.pattern.plane), file.warnings),
            (glider.clone(), Vec::new()),
            "{text}"
        );
    }
    assert_eq!(cells("#Life 1.05\n#P-30,-20\n*\n#P−2 1\n*"), [((-30, -20), 1), ((-2, 1), 1)].into());
    assert_eq!(read("#Life 1.05\n#R23/36\n*").unwrap().pattern.rule.to_string(), "B36/S23");
    let message = read("#MCell\n#GAME Cyclic CA\n#RULE R1/T3/C3/NM\n#L A").err().unwrap().to_string();
    assert!(message.contains("line 3") && message.contains("Cyclic CA"), "{message}");
}

#[test]
fn a_rule_inside_a_post_is_picked_by_name_and_its_faults_get_the_files_line() {
    let other = SHIFT.replace("Shift", "Other");
    let pattern_file =
        read(format!("[code]x = 1, y = 1, rule = Shift\nB!\n{other}{}[/code]\nThanks", SHIFT.trim_end()))
            .unwrap();
    assert_eq!(pattern_file.pattern.rule.file().unwrap().text.as_ref(), SHIFT);
    assert!(
        ["Thanks", "@RULE Other"]
            .iter()
            .all(|text| pattern_file.comments.iter().any(|comment| comment.text == *text))
    );
    let message = read(format!("x = 1, y = 1, rule = Shift\nB!\n{SHIFT}0,7,0,0")).err().unwrap().to_string();
    assert!(message.contains("line 10 of the pattern's file"), "{message}");
}

#[test]
fn a_zip_opens_with_its_rules_and_lists_its_patterns() {
    let dot = "x = 1, y = 1, rule = Shift\nB!";
    let bytes = zipped(&[
        ("b/c.rle", "2o!"),
        ("../up.rle", "o!"),
        ("run.lua", ""),
        ("z.rle", dot),
        ("b/Shift.rule", SHIFT),
    ]);
    let file = read(&bytes).unwrap();
    assert!(file.warnings.concat().contains("\"z.rle\", the first of its 2 patterns"));
    assert!(read(written(Format::Rle, &file).0).unwrap().pattern.rule == file.pattern.rule);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("some.zip");
    std::fs::write(&path, &bytes).unwrap();
    let mut members = Vec::new();
    each_pattern_in(&path, |member, _| {
        members.push(member);
        true
    })
    .unwrap();
    assert_eq!(members, [path.join("z.rle"), path.join("b/c.rle")]);
    assert_eq!(
        with_reader(|reader| reader.open(&members[1])).unwrap().pattern.plane.population(),
        2u8.into()
    );
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);

    for (bytes, cause) in
        [(zipped(&[("run.lua", "")]), "only scripts"), (bytes[..60].to_vec(), "the zip cannot be read")]
    {
        assert!(read(bytes).err().unwrap().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn the_library_keeps_every_state_of_a_marked_pattern_and_knows_which_are_alive() {
    let mut random = Rng::with_seed(6);
    let control = Control::new();
    for family in [Family::History, Family::Super].repeat(4) {
        let model = Model::random(&mut random, family);
        let rule = model.rule("");
        let mut cells = model.soup(&mut random, (0..900).map(|i| (i % 30, i / 30)));
        cells.extend((0..30).map(|y| ((15, y), 6)));
        let (text, _) = written(Format::Rle, &PatternFile::of(states::pattern(&cells, &rule, 16 << 20)));
        let mut universe = Universe::read(text.as_bytes(), &options(), &control).unwrap();
        assert_eq!(*universe.rule(), rule);
        for generation in 0..12 {
            cells = model.step(&cells, &rule, generation);
            universe.advance(1u8, &control).unwrap();
            assert_eq!(universe.population(), cells.len().into(), "{rule}");
            for (&(x, y), &state) in &cells {
                assert_eq!((universe.state(x, y), universe.is_alive(x, y)), (state, state % 2 == 1));
            }
        }
    }
}

#[test]
fn a_table_in_the_file_comes_before_a_common_name() {
    let text = format!("x = 1, y = 1, rule = Coral\nB!\n{}", SHIFT.replace("Shift", "Coral"));
    assert_eq!(cells(&text), cells("x = 1, y = 1, rule = /2/3\nB!"));
    assert_eq!(read("x = 1, y = 1, rule = Coral\no!").unwrap().pattern.rule.to_string(), "B3/S45678");
    assert!(read("x = 1, y = 1, rule = Conway--\no!").is_err());
}

#[test]
fn old_tables_are_found_with_their_colours() {
    let folder = tempfile::tempdir().unwrap();
    let table = "n_states:3\nneighborhood:oneDimensional\nsymmetries:none\nvar a = {1,2]\n0,a,0,a\n";
    std::fs::write(folder.path().join("Old.table"), table).unwrap();
    std::fs::write(folder.path().join("Old.colors"), "color = 2 1 2 3\n").unwrap();
    let mut options = options();
    options.rules.push(folder.path().into());
    let rule = lightcone_core::rule::Rule::find("Old", &options).unwrap();
    assert_eq!((rule.states(), rule.look().colours[1]), (3, [1, 2, 3]));
}

#[test]
fn a_zip_with_a_stale_directory_is_read_by_its_headers() {
    const DIRECTORY: &[u8] = b"PK\x01\x02";
    const CHECKSUM_AND_SIZE: [usize; 2] = [16, 24];
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("a.rle", SimpleFileOptions::default()).unwrap();
    zip.write_all(b"3o!").unwrap();
    let mut bytes = zip.finish().unwrap().into_inner();
    let directory = memchr::memmem::find(&bytes, DIRECTORY).unwrap();
    for field in CHECKSUM_AND_SIZE {
        bytes[directory + field] ^= 2;
    }
    assert_eq!(states::of(&read(bytes).unwrap().pattern.plane), cells("3o!"));
}

#[test]
fn other_spellings_give_the_same_cells_and_rules() {
    assert_eq!(cells("x = 4, y = 1\noz2k!"), cells("4o!"));
    assert_eq!(cells("#MCell 4\n#D folded\nonto this line\n#L 2A"), cells("2o!"));
    let rule = |text: &str| text.parse::<lightcone_core::rule::Rule>().unwrap();
    assert!(rule("r5b34t45s34t58").law() == rule("Bosco").law());
    assert_eq!(rule("g4r2b5t6s3t7").states(), 4);
}

#[test]
fn commands_that_change_cells_in_lifeviewer_are_named() {
    let file = read("#C [[ ZOOM 4 PASTE 3o! 5 5 KILLGLIDERS ]]\no!").unwrap();
    assert!(file.warnings[0].ends_with("PASTE, KILLGLIDERS"), "{:?}", file.warnings);
    let script = ViewerScript::of(&read("#C [[ GPS 120 ]]\no!").unwrap().comments);
    assert_eq!((script.steps_a_second, script.step), (Some(60), Some(2)));
}
