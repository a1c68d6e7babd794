use lightcone_core::error::Result;
use lightcone_core::rule::*;

fn canonical(text: &str) -> String {
    text.parse::<Rule>().unwrap().to_string()
}

fn even_table(rule: &Rule) -> Table {
    let Law::TwoState(phases) = rule.law() else { panic!("{rule} has more states") };
    phases.0[0]
}

#[test]
fn every_spelling_has_one_canonical_form() {
    for (texts, expected) in [
        (&["B3/S23", "S23/B3", "b3s23", "s32b3", "23/3", " b 3 / s 2 3 ", "Life", "LIFE:T0,0"][..], "B3/S23"),
        (&["B234", "/234", "b234/s"], "B234/S"),
        (&["day and night", "Day & Night"], "B3678/S34678"),
        (&["B2ceikn/S12", "B2-a_S1ce2"], "B2-a/S12"),
        (&["B2-eikn/S"], "B2ac/S"),
        (&["B4-acei/S4aceijkn"], "B4-acei/S4aceijkn"),
        (&["34/2h"], "B2/S34H"),
        (&["w110"], "W110"),
        (&["MAPbACZpA==", "mapbACZpA"], "MAPbACZpA"),
        (&["23/3:t21"], "B3/S23:T21,21"),
        (&["B3/S23:K30,20", "B3/S23:K30,20*+20"], "B3/S23:K30,20*"),
        (&["B3/S23:K30*+7,20"], "B3/S23:K30*+1,20"),
        (&["B3/S23:T30,20-22"], "B3/S23:T30,20-2"),
        (&["B3/S23:S9,9"], "B3/S23:S9"),
        (&["23B3", "B3/S23:T", "23/3/2"], "B3/S23"),
        (&["DryLife", "dry life"], "B37/S23"),
        (&["b2o/s2m34h", "B2-mp/S2m3omp4H"], "B2o/S2m34H"),
        (
            &["B2/S345/4", "S345/B2/4", "B2/S345/C4", "B2/S345/G4", "g4b2s345", "345_2_4", "Star Wars"],
            "345/2/4",
        ),
        (&["34/2/4h", "B2/S34H/4"], "34/2/4H"),
        (&["MAPbACZpA/3"], "MAPbACZpA/3"),
        (&["History", "b3s23history", "lifehistory"], "LifeHistory"),
        (&["HighLifeSuper:t9"], "B36/S23Super:T9,9"),
        (&["DryLifeInvestigator"], "B37/S23Investigator"),
        (&["5,34,45,34,58", "r5,c2,m1,s34..58,b34..45,nm"], "R5,C0,M1,S34..58,B34..45,NM"),
        (&["R2,C3,S5,2-3,B3,4,NN"], "R2,C3,S2-3,5,B3-4,NN"),
        (&["R3,C2,S,B4,NM:T0,5"], "R3,C0,S,B4:T6,6"),
        (&["wireworld"], "WireWorld"),
        (&["JvN-32"], "Nobili32"),
    ] {
        for text in texts {
            assert_eq!(canonical(text), expected, "{text}");
        }
        assert_eq!(canonical(expected), expected);
    }
}

#[test]
fn refusals_name_the_rule_and_the_cause() {
    for (text, cause) in [
        ("B39/S23", "only 8"),
        ("B5/S2V", "only 4"),
        ("B2z/S23", "'z' after 2"),
        ("B2a/S2H", "'a' after 2"),
        ("B2-/S2", "'-' after 2"),
        ("B3/B3", "not a known"),
        ("345/03/6", "B0"),
        ("345/3/257", "2 to 256 states"),
        ("R501,C2,S3,B3", "range from 1 to 500"),
        ("R1,C2,S9,B3", "has only 8"),
        ("R2,C2,S3,B3,N@ff", "6 hexadecimal digits"),
        ("R2,C3,S3,B0", "empty space"),
        ("R2,C2,S3,B3:K9,9", "only planes"),
        ("B456/S34L", "triangular"),
        ("M0,2,8,3,1,5,6,7,4,9,10,11,12,13,14,15", "Margolus"),
        ("Codd", "not a known"),
        ("W31", "even"),
        ("MAPabc", "86, 22 or 6"),
        ("B3/S23:Q3", "unknown grid"),
        ("B3/S23:T2000000001", "sizes"),
        ("B3/S23:K0,4", "infinite"),
        ("B3/S23:T4+1,4+1", "shift too many"),
        ("B3/S23:S4,5", "not square"),
    ] {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(text) && message.contains(cause), "{message}");
    }
}

#[test]
fn hensel_letters_share_out_every_arrangement() {
    for count in 1..8 {
        let mut letters_claiming = [0; 512];
        for letter in "aceijknqrtwyz".chars() {
            // Only the count 4 has all of these letters.
            let Ok(rule) = format!("B{count}{letter}/S").parse::<Rule>() else { continue };
            let arrangements: Vec<usize> = (0..512).filter(|&cells| even_table(&rule).lives(cells)).collect();
            // The square's eight symmetries can turn one arrangement into only this many.
            assert!([1, 2, 4, 8].contains(&arrangements.len()), "{rule:?}");
            for cells in arrangements {
                letters_claiming[cells] += 1;
            }
        }
        for (cells, letters) in letters_claiming.into_iter().enumerate() {
            let is_birth_with_count = cells & bit::C == 0 && cells.count_ones() == count;
            assert_eq!(letters, if is_birth_with_count { 1 } else { 0 });
        }
    }
    let opposite_sides = even_table(&"B2i/S".parse().unwrap());
    assert!(opposite_sides.lives(bit::N | bit::S) && !opposite_sides.lives(bit::NW | bit::SE));
}

#[test]
fn the_negative_of_life_steps_like_life() {
    assert_eq!(even_table(&"B0123478/S01234678".parse().unwrap()), Table::life());
}

#[test]
fn history_and_super_rules_reduce_to_their_base() {
    for (text, base) in [("LifeHistory:T31,20", "B3/S23:T31,20"), ("B36/S23super", "B36/S23")] {
        assert_eq!(text.parse::<Rule>().unwrap().without_marks(), base.parse().unwrap());
    }
}

const HEADING: &str = "@RULE T\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n";

fn from_file(text: &str) -> Result<Rule> {
    let carried = vec![RuleText::read("T", "T.rule", text.as_bytes()).unwrap()];
    Rule::look_up("T", &RulePlaces { carried, ..RulePlaces::default() })
}

/// The next state of a centre with these neighbours to the north, east, south and west.
fn next(rule: &Rule, [c, n, e, s, w]: [u8; 5]) -> u8 {
    let Law::Cellwise(law) = rule.law() else { panic!("{rule} is no table") };
    law.next(&[0, n, 0, w, c, e, 0, s, 0])
}

#[test]
fn a_table_binds_repeated_variables_and_takes_the_first_match() {
    let text = format!(
        "{HEADING}010002 # digits\nvar a={{2,1}}\nvar b = {{0, a}}\n0,a,a,0,0,a\n0 a b 0 0 0\n1,1,0,0,0,0,surplus"
    );
    for text in [text.clone(), format!("\u{feff}{}", text.replace('\n', "\r\n")), text.replace('\n', "\r")] {
        let rule = from_file(&text).unwrap();
        let inputs = [
            [0, 0, 0, 1, 0],
            [0, 0, 1, 1, 0],
            [0, 2, 0, 0, 2],
            [0, 1, 2, 0, 0],
            [1, 0, 0, 0, 1],
            [2, 1, 1, 1, 1],
        ];
        assert_eq!(inputs.map(|cells| next(&rule, cells)), [2, 1, 2, 0, 0, 2]);
    }
}

#[test]
fn a_fault_in_a_rule_file_gets_its_line() {
    let variables: String = "abcd".chars().map(|name| format!("var {name}={{all}}\n")).collect();
    let states: Vec<String> = (0..256).map(|state| state.to_string()).collect();
    let endless = format!(
        "@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:permute\nvar all={{{}}}\n{variables}1,a,a,b,b,c,c,d,d,0",
        states.join(",")
    );
    for (text, cause) in [
        (format!("{HEADING}0,1,0,0,3,1"), "line 6 of T.rule: \"3\" is neither"),
        (format!("{HEADING}\n0,1,0,1"), "line 7 of T.rule: a transition needs 5 inputs"),
        (format!("{HEADING}var a={{1,2}}\n0,1,0,0,0,a"), "no input binds"),
        (format!("{HEADING}0,0,0,0,0,1"), "fill all of empty space"),
        (HEADING.replace("rotate4", "rotate8"), "line 5 of T.rule: this neighborhood has no symmetry"),
        (endless, "line 10 of T.rule: here the table expands past its limit"),
        (
            "@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n1 0 1\n2 0 1".into(),
            "line 6 of T.rule: this node names",
        ),
        ("@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1".into(), "cut off"),
        ("@RULE T\n@COLORS".into(), "no @TABLE or @TREE"),
    ] {
        let message = from_file(&text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_rule_file_gives_colours_names_and_icons() {
    let icons = "XPM\n\"2 4 2 1\"\n\". c #000000\"\n\"A c #FFFF80800000\"\n\"A.\"\n\"..\"\n\"..\"\n\".A\"";
    let text =
        format!("{HEADING}@COLORS\n0 0 0 9 9 9\n2 1 2 3 green\n7 1 1 1\n@NAMES\n2 a wire\n@ICONS\n{icons}");
    let rule = from_file(&text).unwrap();
    let look = rule.look();
    assert_eq!(
        (&look.colours[..], look.label(1), look.label(2)),
        (&[[0; 3], [1, 2, 3]][..], "state 1".into(), "2: a wire".into())
    );
    assert_eq!(look.icon(2).unwrap().pixels, [[0; 3], [0; 3], [0; 3], [255, 128, 0]]);
}

#[test]
fn rules_are_found_in_order_and_a_missing_one_says_where_it_was_sought() {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let write = |folder: usize, name: &str, text: &str| {
        std::fs::write(folders[folder].path().join(name), text).unwrap()
    };
    let places = RulePlaces {
        folders: folders.iter().map(|folder| folder.path().into()).collect(),
        ..RulePlaces::default()
    };
    let find = |name: &str| Rule::look_up(name, &places);
    write(1, "WireWorld.rule", HEADING);
    write(1, "T-1.rule", HEADING);
    write(0, "T-1.rule", &HEADING.replace(":3", ":5"));
    write(1, "T-shared.rule", "@NAMES\n1 shared");
    write(0, "345_2_4.rule", "@NAMES\n1 restyled");
    assert_eq!(find("WireWorld").unwrap().states(), 3);
    assert_eq!(
        (find("T-1").unwrap().states(), find("T-1").unwrap().look().label(1)),
        (5, "1: shared".into())
    );
    assert_eq!(find("B2/S345/4").unwrap().look().label(1), "1: restyled");
    let message = find("../Absent").unwrap_err().to_string();
    assert!(
        message.contains(".._Absent.rule") && message.contains(&*folders[1].path().to_string_lossy()),
        "{message}"
    );
}

#[test]
fn states_keep_their_meaning_under_another_rule() {
    for (from, to, expected) in [
        ("LifeSuper", "Life", [1, 0, 1, 0, 1, 0, 1, 0]),
        ("LifeSuper", "LifeHistory", [1, 2, 3, 4, 5, 6, 1, 2]),
        ("23/3/9", "23/3/4", [1, 2, 3, 0, 0, 0, 0, 0]),
        ("23/3/9", "LifeHistory", [1, 0, 0, 0, 0, 0, 0, 0]),
        ("JvN29", "WireWorld", [1, 2, 3, 1, 1, 1, 1, 1]),
    ] {
        let [from, to] = [from, to].map(|text| text.parse::<Rule>().unwrap());
        assert_eq!(
            [1, 2, 3, 4, 5, 6, 7, 8].map(|state| from.convert(state, &to)),
            expected,
            "{from} to {to}"
        );
    }
}
