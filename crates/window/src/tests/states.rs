//! Rules with more than two states, in the window.

use egui::vec2;
use naive::states::picture;

use super::rig::{GLIDER, Rig};

#[test]
fn the_palette_the_keys_and_the_eyedropper_choose_the_state_to_draw() {
    let mut rig = Rig::with_files(&[("a.rle", "x = 1, y = 1, rule = WireWorld\nB!")]);
    rig.click("3: wire");
    rig.drag(&[rig.point_of(1, 0), rig.point_of(3, 0)]);
    rig.keys(", ,");
    rig.click_cell(1, 0);
    rig.keys("K");
    rig.click_cell(0, 0);
    assert!(rig.shows("Drawing 2: electron tail"));
    rig.click_cell(4, 0);
    rig.finish_jobs();
    assert_eq!(rig.states(), picture("BACCB"));
    rig.click_cell(4, 0);
    rig.keys("Space");
    assert_eq!(rig.states(), picture("CBAC"));
}

#[test]
fn one_key_turns_history_on_and_off_and_another_clears_the_envelope() {
    let mut rig = Rig::with_files(&[("a.rle", "$3o!")]);
    rig.keys("Alt+H Space");
    assert_eq!(rig.states(), picture(".A BAB .A"));
    rig.keys("Alt+E");
    assert_eq!(rig.states(), picture(".A .A .A"));
    rig.keys("Space Alt+H");
    assert!(rig.shows("cells in state 2 are left out"));
    assert_eq!(
        (rig.states(), rig.front().snapshot.pattern.rule.to_string()),
        (picture(". AAA"), "B3/S23".into())
    );
    rig.keys("Ctrl+Z Ctrl+S Ctrl+Enter");
    assert_eq!(rig.read("a.rle").state(1, 0), 2);
}

#[test]
fn a_paste_converts_states_and_says_what_was_lost() {
    for (rule, pasted, expected, notice) in [
        ("Life", "x = 3, y = 1, rule = LifeHistory\nCDE!", [1, 1].as_slice(), true),
        ("WireWorld", "CBA$!", &[3, 2, 1], false),
        ("LifeHistory", GLIDER, &[1; 5], false),
    ] {
        let mut rig = Rig::with_files(&[("a.rle", &format!("x = 0, y = 0, rule = {rule}\n!"))]);
        rig.clipboard = Some(pasted.into());
        rig.keys("Ctrl+V");
        rig.click_cell(0, 0);
        rig.finish_jobs();
        assert_eq!(rig.states().into_values().collect::<Vec<_>>(), expected, "{rule}");
        assert_eq!(
            rig.shows("cells in state 4 are left out, and cells in states 3, 5 become state 1"),
            notice
        );
    }
}

#[test]
fn work_under_a_rule_from_a_file_is_recovered_after_that_file_has_gone() {
    let mut rig = Rig::with_files(&[("a.rle", "o!")]);
    let table = "@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,2\n";
    std::fs::create_dir(rig.path("rules")).unwrap();
    std::fs::write(rig.path("rules/Ripen.rule"), table).unwrap();
    rig.press("R");
    rig.submit("Ripen:T9,9");
    rig.keys("Space");
    rig.click_cell(2, 0);
    rig.finish_jobs();
    std::fs::remove_dir_all(rig.path("rules")).unwrap();
    let mut rig = rig.restart();
    rig.keys("Enter Space");
    assert_eq!(rig.states(), picture("B.B"));
}

#[test]
fn a_click_lands_on_the_hexagon_under_it() {
    let mut rig = Rig::with_files(&[("a.rle", "x = 1, y = 1, rule = B2/S34H\no!")]);
    let middle = rig.front().view.rect.center();
    // Cells are 16 points wide, and each row lies half a cell to the left of the one above.
    for offset in [vec2(8.0, -16.0), vec2(-8.0, 16.0), vec2(8.0, 16.0)] {
        rig.drag(&[middle + offset]);
    }
    rig.finish_jobs();
    assert_eq!(rig.cells(), [(0, 0), (0, -1), (0, 1), (1, 1)].into());
}

#[test]
fn an_envelope_is_pasted_round_live_cells_and_life_needs_no_change_of_rule() {
    let mut rig = Rig::with_files(&[("a.rle", "x = 1, y = 1, rule = LifeHistory\nA!")]);
    for text in ["x = 3, y = 1, rule = LifeHistory\n3B!", "x = 1, y = 1, rule = B3/S23\no!"] {
        rig.clipboard = Some(text.into());
        rig.keys("Ctrl+V");
        assert!(!rig.shows("Switch the rule"));
        rig.click_cell(0, 0);
        rig.finish_jobs();
        assert_eq!(rig.states().values().filter(|state| **state == 1).count(), 1);
    }
    for expected in [3, 1] {
        rig.keys("Ctrl+A Alt+M");
        assert_eq!((rig.states().len(), rig.states()[&(0, 0)]), (3, expected));
    }
}
