//! What people bring that is no pattern file: arrays, pictures, links, and texts of many patterns.

use std::io::Cursor;

use image::{ImageFormat, Rgba, RgbaImage};
use lightcone_core::control::Control;
use lightcone_core::formats::{Bitmap, Collection};
use lightcone_core::soups::soup_with_id;
use naive::Cells;

use super::round_trip::{read, with_reader};

const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];

fn glider() -> Cells {
    naive::picture(naive::GLIDER)
}

/// The cells of an input that opens with no warning.
fn cells(bytes: impl AsRef<[u8]>) -> Cells {
    let shown = String::from_utf8_lossy(bytes.as_ref());
    let file = read(&bytes).unwrap_or_else(|error| panic!("{shown:?}: {error}"));
    assert_eq!(file.warnings, [""; 0], "{shown:?}");
    naive::cells(&file.pattern.plane)
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read(&bytes)
        .err()
        .unwrap_or_else(|| panic!("{:?} opened", String::from_utf8_lossy(bytes.as_ref())))
        .to_string()
}

#[test]
fn an_array_is_read_however_it_is_spelt() {
    for text in [
        "[[0, 1, 0],\n [0, 0, 1],\n [1, 1, 1]]",
        "[\n [\n 0,\n 1,\n 0\n ],\n [0,0,1],\n [1,1,1]\n]\n",
        "[[false,true,false],[false,false,true],[true,true,true]]",
        "grid = np.array([[0., 1., 0.], # top\n[0., 0., 1.],\n[1., 1., 1.]], dtype=int)",
        "int grid[3][3] = {{0,1,0}, // top\n{0,0,1},{1,1,1}};",
        "[[0 1 0]\n [0 0 1]\n [1 1 1]]",
        "[0 1 0; 0 0 1; 1 1 1]",
        "[0,1,0]\n[0,0,1]\n[1,1,1]",
        r#"["010", "001", "111"]"#,
        r#"{"size": [3, 3], "cells": [[0,1,0],[0,0,1],[1,1,1]]}"#,
        "0,1,0\r\n0,0,1\r\n,,\r\n1,1,1\r\n",
        "\"0\";\"1,0\";\"0\"\n0;0;1\n1;1;1",
        "\t1\t\n\t\t1\n1\t1\t1",
        "0.0e+00 1.0e+00 0.0e+00\n0 0 1\n1 1 1",
        "[code]010\n001\n111[/code]",
        "[[1,0],[2,1],[0,2],[1,2],[2,2]]",
        "1;0\n2;1\n0;2\n1;2\n2;2",
        "1 0\n2 1\n0 2\n1 2\n2 2",
    ] {
        assert_eq!(cells(text), glider(), "{text}");
    }
    assert_eq!(cells("1,1\n1,1"), naive::picture("OO OO"));
    assert_eq!(cells("1,1,1"), naive::picture("OOO"));
    assert_eq!(cells("01\n10"), naive::picture(".O O."));
    assert_eq!(naive::cells(&read("x,y\n0,0\n1,1").unwrap().pattern.plane), naive::picture("O. .O"));
    let ruled = read(r#"{"rule": "B36/S23", "cells": [[1,1,1]]}"#).unwrap();
    assert_eq!(ruled.pattern.rule.to_string(), "B36/S23");
    assert!(read("0,1,0\n0,0,1\n1,1").unwrap().warnings[0].contains("differ in length"));
}

#[test]
fn a_doubtful_array_is_refused_with_the_cause() {
    for (text, cause) in [
        ("0,1\n1,1", "an array or coordinates"),
        ("[[0,0],[1,0],[0,1],[1,1]]", "an array or coordinates"),
        ("0,1,0\n0,2,1", "line 2: 2 is neither 0 nor 1"),
        ("0,1,0\n0,0.5,1", "\"0.5\" is neither"),
        ("n/a,1,0\n0,0,1", "line 1: \"n/a,1,0\" has a field"),
        ("0,1,0\n0,#N/A,1", "has a field"),
        ("0,1,0\n#DIV/0!,0,1", "has a field"),
        ("[[null,1,0],[0,0,1]]", "\"null\" is neither"),
        ("[[0,1,0],[0,0", "cut off"),
        ("[[[0,1,0]],[[1,1,1]]]", "two dimensions"),
        ("[[0,1,0],1]", "both numbers and rows"),
    ] {
        assert!(refusal(text).contains(cause), "{text}: {}", refusal(text));
    }
}

/// A picture with a square of `side` pixels for each live cell, at every `pitch` pixels, within a margin.
fn drawing(cells: &Cells, [side, pitch, margin]: [u32; 3], ink: [u8; 4], paper: [u8; 4]) -> RgbaImage {
    let extent = |along: fn(&(i64, i64)) -> i64| {
        (cells.iter().map(along).max().unwrap() as u32 + 1) * pitch + 2 * margin
    };
    RgbaImage::from_fn(extent(|cell| cell.0), extent(|cell| cell.1), |x, y| {
        let [x, y] = [x, y].map(|at| i64::from(at) - i64::from(margin));
        let pitch = i64::from(pitch);
        let is_in_square = x.rem_euclid(pitch).max(y.rem_euclid(pitch)) < side.into();
        Rgba(if is_in_square && cells.contains(&(x.div_euclid(pitch), y.div_euclid(pitch))) {
            ink
        } else {
            paper
        })
    })
}

fn encoded(image: RgbaImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let image = image::DynamicImage::from(image);
    let image = if format == ImageFormat::Jpeg { image.into_rgb8().into() } else { image };
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn a_drawing_gives_its_cells_back_at_any_size_and_in_any_colours() {
    let soup = naive::soup(&mut fastrand::Rng::with_seed(2), 20, 12);
    for pattern in
        [glider(), naive::picture("OO OO"), naive::picture("OOO"), naive::picture("OO.OO OO.OO"), soup]
    {
        for (geometry, ink, paper, format) in [
            ([1, 1, 0], BLACK, WHITE, ImageFormat::Png),
            ([1, 1, 3], WHITE, BLACK, ImageFormat::Png),
            ([7, 7, 5], BLACK, WHITE, ImageFormat::Gif),
            ([8, 8, 11], [255, 255, 0, 255], [0, 0, 60, 255], ImageFormat::Png),
            ([5, 5, 2], WHITE, [255, 255, 255, 0], ImageFormat::Png),
            ([15, 16, 1], BLACK, WHITE, ImageFormat::Png),
            ([8, 8, 8], BLACK, WHITE, ImageFormat::Jpeg),
        ] {
            let found = cells(encoded(drawing(&pattern, geometry, ink, paper), format));
            let [left, top] = [found.iter().map(|cell| cell.0).min(), found.iter().map(|cell| cell.1).min()];
            let found = naive::moved(&found, -left.unwrap(), -top.unwrap());
            assert_eq!(found, pattern, "{geometry:?} ");
        }
    }
    let column = naive::picture("O O O");
    for text in
        ["P1\n2 3\n1 0\n1 0\n1 0", "\u{feff}P1\r\n# a line\r\n2 3\r\n101010\r\n", "P2 2 3 9 0 9 0 9 0 9"]
    {
        assert_eq!(cells(text), column, "{text}");
    }
    assert_eq!(cells(b"P4\n2 3\n\x80\x80\x80"), column);
    assert_eq!(cells("P2\nx = 3, y = 3\nbo$2bo$3o!"), glider());
    let misnamed = tempfile::Builder::new().suffix(".rle").tempfile().unwrap();
    std::fs::write(&misnamed, "P1 1 1 1").unwrap();
    let error = with_reader(None, |reader| reader.open(misnamed.path())).err().unwrap();
    assert!(error.to_string().contains("under a pattern's name"));
    assert!(refusal("P1\n2 3\n1 0\n").contains("cut off"));
    assert!(refusal("P4\n100000 100000\n").contains("2^27 pixels"));
}

#[test]
fn a_photograph_is_cut_between_its_two_tones_and_says_so() {
    let mut random = fastrand::Rng::with_seed(3);
    let photograph = RgbaImage::from_fn(40, 30, |x, y| {
        let grey = if 2 * x < y { 150 } else { 220 } + random.u8(..20);
        Rgba([grey, grey, grey, 255])
    });
    assert!(!Bitmap::of_rgba(40, 30, &photograph).unwrap().is_plain());
    let file = read(encoded(photograph, ImageFormat::Png)).unwrap();
    assert_eq!(
        naive::cells(&file.pattern.plane),
        (0..1200).map(|i| (i % 40, i / 40)).filter(|(x, y)| 2 * x < *y).collect()
    );
    assert!(file.warnings[0].contains("it has shades"));
}

#[test]
fn a_link_opens_as_what_it_holds_unless_it_is_only_a_title() {
    for text in [
        "https://example.org/viewer/?rle=bo$2bo$3o!",
        "\n[code]<https://example.org/?name=A+ship&rle=bo%242bo%243o%21&zoom=4>[/code]\n",
        "example.org/#rle=x+%3D+3,+y+%3D+3%0Abo$2bo$3o!",
        "https://catagolue.hatsya.com/object/xq4_456/b3s23",
        "https://catagolue.hatsya.com/hashsoup/my_stdin/k_abc-bo$2bo$3o!/b3s23",
        "https://catagolue.hatsya.com/object/xs4_33/b3s23\nx = 3, y = 3\nbo$2bo$3o!",
    ] {
        assert_eq!(cells(text), glider(), "{text}");
    }
    let rule = read("https://example.org/?rle=o!&rule=B36/S23:T30+5,20").unwrap().pattern.rule;
    assert_eq!(rule.to_string(), "B36/S23:T30+5,20");
    let soup = soup_with_id("k_abc123", "D2_+1").unwrap().iter().map(|cell| (cell.x, cell.y)).collect();
    assert_eq!(cells("https://catagolue.hatsya.com/hashsoup/H2_%2B1/k_abc123/b3s23"), soup);
    assert!(
        refusal("https://catagolue.hatsya.com/hashsoup/Mateon1_1k_Test/k_a").contains("\"Mateon1_1k_Test\"")
    );
    assert!(refusal("https://catagolue.hatsya.com/object/ov_q270/b3s23").contains("does not spell out"));
}

#[test]
fn soups_of_every_symmetry_are_lifelibs() {
    // These are the population and the sum of (x² + 1)(3y + 1) that lifelib 2.5.6 gives, with the corner at (0, 0).
    for (symmetry, population, sum) in [
        ("G1", 104, 180049),
        ("G2_2", 208, 1935091),
        ("H2_+1", 203, 721740),
        ("H4_+1", 394, 5552568),
        ("H8_4", 416, 6471780),
        ("iG1", 416, 6061160),
        ("D2_xo", 104, 176458),
        ("D2_+1_gO1s0", 208, 785078),
        ("D2_+1_gO1s1", 208, 825031),
        ("D2_+1_gO1s2", 208, 870022),
        ("iD2_+1_gO1s1", 832, 27593272),
        ("C3_1", 312, 21530032),
        ("C6", 618, 55751122),
        ("D6_1", 312, 21718578),
        ("D6_1o", 297, 4938812),
        ("D12", 624, 61040304),
    ] {
        let cells = soup_with_id("k_abc123", symmetry).unwrap();
        let own_sum: i64 = cells.iter().map(|cell| (cell.x * cell.x + 1) * (3 * cell.y + 1)).sum();
        assert_eq!((cells.len(), own_sum), (population, sum), "{symmetry}");
    }
}

#[test]
fn a_text_of_many_patterns_is_cut_where_each_begins() {
    let table = "@RULE T\nx = 1, y = 1\no!\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n";
    let with_table =
        format!("x = 1, y = 1, rule = T\nB!\nx = 2, y = 1, rule = T\n2B!\n{table}#N C\nx = 0, y = 0\n3o!");
    for (text, expected) in [
        ("x = 2, y = 2\n2o$\n2o!\nx = 3, y = 1\n3o!\n", "Pattern 1: 4, Pattern 2: 3"),
        ("#N A\nx = 1, y = 1\no!\n#C About A\n\n#N B\n#CXRLE Gen=2\n\nx = 2, y = 1\n2o! text", "A: 1, B: 2"),
        (
            "First\n[code]x = 1, y = 1\no![/code]\n\nSecond\n[code]\nx = 2, y = 1\n2o!\n[/code]",
            "First: 1, Second: 2",
        ),
        ("2o$2o!\nbo$2bo$\n3o!\n3o!", "Pattern 1: 4, Pattern 2: 5, Pattern 3: 3"),
        ("xs4_33\nx = 2, y = 2\n2o$2o!\nxp2_7\nx = 3, y = 1\n3o!", "xs4_33: 4, xp2_7: 3"),
        ("xs4_33 12\n\nxq4_153 7\n", "xs4_33 12: 4, xq4_153 7: 5"),
        ("!Name: A\nOO\n\n!Name: B\n!\nO.O\nO", "A: 2, B: 3"),
        ("#Life 1.06\n0 0\n#Life 1.06\n0 0\n5 5\n[M2]\n***$\n", "Pattern 1: 1, Pattern 2: 2, Pattern 3: 3"),
        (&with_table, "Pattern 1: 1, Pattern 2: 2, C: 3"),
    ] {
        let collection = Collection::read(text.as_bytes(), &Control::new()).unwrap();
        let describe = |number| {
            let file = with_reader(None, |reader| reader.read_one_of(&collection, number, None)).unwrap();
            assert_eq!(file.warnings, [""; 0], "{text}");
            format!("{}: {}", collection.name(number), file.pattern.plane.population())
        };
        assert_eq!((0..collection.count()).map(describe).collect::<Vec<_>>().join(", "), expected);
        assert!(read(text).unwrap().warnings.concat().contains("more patterns follow"), "{text}");
    }
    let collection = Collection::read("o$o!\n\n#N B\nx = 1, y = 1\no%!".as_bytes(), &Control::new()).unwrap();
    let error = with_reader(None, |reader| reader.read_one_of(&collection, 1, None)).err().unwrap();
    assert!(error.to_string().starts_with("line 5:"), "{error}");
}
