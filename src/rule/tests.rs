use super::*;

fn canonical(text: &str) -> String {
    text.parse::<Rule>().unwrap().to_string()
}

fn even_table(rule: &Rule) -> Table {
    rule.phases.0[0]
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
        ("345/3/6", "Generations"),
        ("R5,C2,S33-57,B34-45", "Larger than Life"),
        ("WireWorld", "not a known"),
        ("LifeInvestigator", "not a known"),
        ("LifeHistory", "two-state form is B3/S23"),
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
    assert_eq!("B0123478/S01234678".parse::<Rule>().unwrap().phases, Rule::default().phases);
}

#[test]
fn history_and_super_rules_reduce_to_their_base() {
    for (text, base) in [("LifeHistory:T31,20", "B3/S23:T31,20"), ("B36/S23super", "B36/S23")] {
        assert_eq!(Rule::parse_annotated(text).unwrap(), (base.parse().unwrap(), true));
    }
}
