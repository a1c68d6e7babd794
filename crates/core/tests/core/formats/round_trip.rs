//! What is saved reopens, and means what it did: in every format and code, under every family of rules, with its labels.

use fastrand::Rng;
use lightcone_core::control::{Control, Stage};
use lightcone_core::engine::Engine;
use lightcone_core::error::Result;
use lightcone_core::formats::*;
use lightcone_core::geom::{Orientation, Point};
use lightcone_core::objects::{CellList, Kind};
use lightcone_core::options::Options;
use lightcone_core::pattern::Pattern;
use lightcone_core::rule::Rule;
use lightcone_core::tree::Store;
use naive::states::{self, Family, Model, States};

const MEMORY: usize = 16 << 20;
const FORMATS: [Format; 4] = [Format::Rle, Format::Macrocell, Format::Cells, Format::Life106];
const TABLE: &str = "@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,1\n";
const GLIDER: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

fn options() -> Options {
    Options::default().isolated().limited_to(MEMORY, 1)
}

pub fn with_reader<T>(rule: Option<&str>, read: impl FnOnce(Reader) -> T) -> T {
    read(Reader { store: &Store::new(MEMORY).unwrap(), rule, options: &options(), control: &Control::new() })
}

pub fn read(bytes: impl AsRef<[u8]>) -> Result<PatternFile> {
    with_reader(None, |reader| reader.read(bytes.as_ref(), None))
}

fn with_saver<T>(file: &PatternFile, save: impl FnOnce(Saver) -> T) -> T {
    save(Saver {
        pattern: &file.pattern,
        comments: &file.comments,
        options: &options(),
        control: &Control::new(),
    })
}

fn written(format: Format, file: &PatternFile) -> (String, String) {
    let mut bytes = Vec::new();
    let notices = with_saver(file, |saver| saver.write(&mut bytes, format)).unwrap();
    (String::from_utf8(bytes).unwrap(), notices.concat())
}

fn advanced(pattern: &Pattern, generations: u32) -> Pattern {
    Engine::new(1).unwrap().advance(pattern, &generations.into(), Stage::whole(&Control::new())).unwrap()
}

fn at_origin(cells: &States) -> States {
    let left = cells.keys().map(|(x, _)| *x).min().unwrap_or(0);
    let top = cells.keys().map(|(_, y)| *y).min().unwrap_or(0);
    cells.iter().map(|((x, y), state)| ((x - left, y - top), *state)).collect()
}

#[test]
fn every_format_reopens_with_all_that_it_can_hold_under_every_family() {
    let mut random = Rng::with_seed(30);
    let families = Family::ALL.map(Some).into_iter().chain([None]);
    for (round, family) in families.cycle().take(45).enumerate() {
        let places = (0..144).map(|i| (i % 12 - 9, i / 12 - 4));
        let start = match family {
            Some(family) => {
                let model = Model::random(&mut random, family);
                states::pattern(
                    &model.soup(&mut random, places),
                    &model.rule(["", ":T40,40"][round % 2]),
                    MEMORY,
                )
            }
            None => naive::pattern(
                &naive::soup(&mut random, 12, 12),
                &naive::random_rule(&mut random).unbounded(),
                MEMORY,
            ),
        };
        let rule = start.rule.clone();
        // An odd generation matters to a rule whose background blinks.
        let pattern = advanced(&start, 3);
        let is_live = |state: u8| match family {
            Some(Family::History | Family::Super) => state % 2 == 1,
            Some(Family::Generations | Family::Range | Family::Investigator) => state == 1,
            _ => true,
        };
        let live: States = states::of(&pattern.plane)
            .into_iter()
            .filter(|(_, state)| is_live(*state))
            .map(|(cell, _)| (cell, 1))
            .collect();

        let file = PatternFile::of(pattern);
        for format in FORMATS {
            let (text, _) = written(format, &file);
            let again = read(&text).unwrap_or_else(|error| panic!("{error}: {text}"));
            assert_eq!(again.warnings, [""; 0], "{text}");
            let again = again.pattern;
            match format {
                Format::Cells => assert_eq!(states::of(&again.plane), at_origin(&live), "{rule}"),
                Format::Life106 => assert_eq!(states::of(&again.plane), live, "{rule}"),
                _ => {
                    assert_eq!((&again.rule, &again.generation), (&rule, &file.pattern.generation));
                    let [future, own_future] =
                        [&again, &file.pattern].map(|it| states::of(&advanced(it, 5).plane));
                    assert_eq!(future, own_future, "{text}");
                }
            }
        }
    }
}

#[test]
fn every_apgcode_reopens_as_its_cells_whatever_the_number_of_states() {
    let mut random = Rng::with_seed(31);
    for count in [2, 3, 4, 5, 6, 7, 10, 18, 34, 130, 256].repeat(3) {
        let rule = format!("345/2/{count}");
        let last_state = (count - 1) as u8;
        let cell = |random: &mut Rng| ((random.i64(0..60), random.i64(0..14)), random.u8(1..=last_state));
        let cells: States = (0..20).map(|_| cell(&mut random)).collect();
        let pattern = states::pattern(&cells, &rule.parse().unwrap(), MEMORY);
        let list = CellList::live_in(&pattern, &pattern.plane.bounds().unwrap());
        let code = Kind::Oscillator { period: 2 }.code(&[list], last_state, &[Orientation::SAME]);
        let again = with_reader(Some(&rule), |reader| reader.read(code.as_bytes(), None)).unwrap();
        assert_eq!(states::of(&again.pattern.plane), at_origin(&cells), "{code}");
    }
    let ship = read("https://catagolue.hatsya.com/object/xq1_11_66_22/g4b2s345").unwrap().pattern;
    assert_eq!(states::of(&ship.plane), states::picture("AA BB CC"));
    assert!(read("xq1_11_66_22").err().unwrap().to_string().contains("give --rule"));
    assert!(read("#r /2/3\nxq1_11_66_22").err().unwrap().to_string().contains("does not have"));
}

#[test]
fn a_history_glider_is_a_glider_in_a_format_of_two_states() {
    let pattern = advanced(&read("x = 0, y = 0, rule = LifeHistory\nA$.2A$2A!").unwrap().pattern, 40);
    for format in [Format::Cells, Format::Life106] {
        let again = read(written(format, &PatternFile::of(pattern.clone())).0).unwrap().pattern;
        assert_eq!(at_origin(&states::of(&again.plane)), states::picture("A.. .AA AA."));
    }
}

#[test]
fn a_carried_table_reopens_whatever_its_name() {
    // The long run of rows puts the first high state, and the table, beyond what a reader looks ahead.
    let long = format!("{}B", "A.A$".repeat(20_000));
    for (name, runs) in
        [("Coral", "A.B"), ("Coral", &long), ("Life", "B"), ("Odd\x01Name", "A.B"), ("a\x7f\u{202e}b", "AB")]
    {
        let file = read(format!("x = 3, y = 1, rule = {name}\n{runs}!\n@RULE {name}\n{TABLE}")).unwrap();
        for format in [Format::Rle, Format::Macrocell] {
            let again = read(written(format, &file).0).unwrap().pattern;
            assert!(again.rule == file.pattern.rule && again.rule.states() == 3, "{name}");
            assert!(states::of(&again.plane) == states::of(&file.pattern.plane), "{name}");
        }
    }
    let posing = format!("x = 1, y = 1, rule = B3\x01/S23\nB!\n@RULE B3\x01_S23\n{TABLE}");
    assert!(read(posing).err().unwrap().to_string().contains("rename it"));
}

#[test]
fn catagolues_names_for_larger_than_life_count_the_centre() {
    assert_eq!("r5b34t45s34t58".parse::<Rule>().unwrap(), "Bosco".parse().unwrap());
    assert_eq!("g3r2b4t6s5t9".parse::<Rule>().unwrap().to_string(), "R2,C3,M1,S5..9,B4..6,NM");
    let file = read("x = 3, y = 3, rule = r2b4t6s5t9\n2o$3o$bo!").unwrap();
    assert_eq!(advanced(&file.pattern, 4).plane.population(), 15u8.into());
    assert!(written(Format::Macrocell, &file).1.contains("Golly cannot open"));
    assert_eq!(written(Format::Rle, &file).1, "");
}

fn label_of(file: &PatternFile) -> (Point, f64) {
    let labels = Label::all_in(&file.comments);
    assert_eq!(labels.len(), 1);
    (labels[0].cell.clone(), labels[0].zoom)
}

#[test]
fn labels_are_where_lifeviewer_has_them_or_where_an_earlier_release_had() {
    let on_torus = GLIDER.replace("S23", "S23:T40,40");
    for (text, x, warnings) in [
        (format!("#CXRLE Pos=100,100\n#C [[ LABEL 101 101 8 \"a\" ]]\n{GLIDER}"), 101, 0),
        (format!("#CXRLE Pos=-2,-2\n{GLIDER}#C [[ LABEL 1 1 8 \"a\" ]]"), 1, 0),
        (format!("#C [[ LABEL 1 1 8 \"a\" ]]\n{on_torus}"), 1, 0),
        (format!("#CXRLE Pos=100,100 Gen=400\n#C [[ LABEL -99 -99 8 \"a\" ZOOM 8 ]]\n{GLIDER}"), 1, 0),
        (format!("#CXRLE Pos=100,100\n#C [[ LABEL 1 1 8 \"a\" ]]\n{GLIDER}"), 101, 0),
        (format!("#CXRLE Pos=-2,-2\n#C [[ LABEL 1 1 8 \"a\" ]]\n{GLIDER}"), -1, 1),
    ] {
        let file = read(&text).unwrap();
        assert_eq!((label_of(&file).0, file.warnings.len()), (Point::new(x, x), warnings), "{text}");
    }
}

#[test]
fn a_label_keeps_its_place_and_its_zoom_and_suits_lifeviewer() {
    for (corner, zoom, in_viewer) in [(100, 8.0, "8"), (-2, 1.0 / 2048.0, "-32"), (0, 128.0, "64")] {
        let mut file = read(format!("#CXRLE Pos={corner},{corner}\n{GLIDER}")).unwrap();
        let label = Label { cell: Point::new(1, 1), fraction: [0.0; 2], zoom, text: "a".into() };
        file.comments = label.added_to(&[]).unwrap();
        assert!(written(Format::Rle, &file).0.contains(&format!("LABEL 1 1 {in_viewer} \"a\"")));
        for format in [Format::Rle, Format::Macrocell] {
            let again = read(written(format, &file).0).unwrap();
            assert_eq!((&again.comments, again.warnings.len()), (&file.comments, 0));
        }
        let from_corner = (Point::new(1 - corner, 1 - corner), zoom);
        assert_eq!(label_of(&read(written(Format::Cells, &file).0).unwrap()), from_corner);
        assert_eq!(
            label_of(&read(with_saver(&file, |saver| saver.rle_without_place()).unwrap()).unwrap()),
            from_corner
        );
    }
    // A bounded grid centres a post's cells, and its labels go with them.
    let text = format!("#CXRLE Pos=7,7\n{}#C [[ LABEL 7 7 8 \"a\" ]]", GLIDER.replace("S23", "S23:T40,40"));
    let post = read(with_saver(&read(text).unwrap(), |saver| saver.rle_without_place()).unwrap()).unwrap();
    assert_eq!(label_of(&post).0, post.pattern.plane.bounds().unwrap().first());
}
