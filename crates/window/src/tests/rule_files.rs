//! Pasting, opening and editing a rule's file, with no Golly.

use egui::Event;

use super::rig::{GLIDER, Rig};

/// A lone cell in state 1 goes to this state.
fn table(next: u8) -> String {
    format!("@RULE Lone\n@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,{next}\n")
}

fn paste(rig: &mut Rig, text: &str) {
    rig.clipboard = Some(text.into());
    rig.keys("Ctrl+V");
}

fn state_after_a_generation(rig: &mut Rig) -> u8 {
    rig.keys("Ctrl+R Space");
    *rig.states().values().next().unwrap()
}

#[test]
fn a_pasted_table_becomes_the_rule_and_an_edit_to_it_outlasts_reset() {
    let mut rig = Rig::with_files(&[("a.rle", "o!")]);
    paste(&mut rig, &format!("[code]{}[/code]\nAnd here is a ship.", table(2)));
    assert_eq!(std::fs::read_to_string(rig.path("rules/Lone.rule")).unwrap().trim(), table(2).trim());
    assert_eq!(state_after_a_generation(&mut rig), 2);

    std::fs::write(rig.path("rules/Lone.rule"), table(3)).unwrap();
    rig.send([Event::WindowFocused(true)]);
    rig.finish_jobs();
    assert!(rig.shows("has been edited"));
    assert_eq!(state_after_a_generation(&mut rig), 3);
}

#[test]
fn another_table_of_the_same_name_replaces_one_only_when_told_to() {
    let mut rig = Rig::with_files(&[("a.rle", "o!")]);
    paste(&mut rig, &table(2));
    paste(&mut rig, &table(9));
    assert!(rig.shows("has a fault on line 6"));
    for (key, state) in [("Enter", 2), ("Ctrl+Enter", 3)] {
        paste(&mut rig, &table(3));
        assert!(rig.shows("Replace Lone.rule?"));
        rig.keys(key);
        assert_eq!(state_after_a_generation(&mut rig), state);
    }
}

#[test]
fn a_folder_in_the_library_supplies_its_rules() {
    let mut rig = Rig::with_files(&[("a.rle", "x = 1, y = 1, rule = Lone\nA!")]);
    rig.click("Add a folder…");
    std::fs::create_dir_all(rig.path("found/deep")).unwrap();
    std::fs::write(rig.path("found/deep/Lone.rule"), table(2)).unwrap();
    rig.submit(&rig.path("found").to_string_lossy());
    rig.settle();
    rig.submit_path("Ctrl+L", "a.rle");
    assert_eq!(state_after_a_generation(&mut rig), 2);
}

#[test]
fn a_copy_keeps_its_blank_margins_and_an_apgcode_takes_the_open_rule() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
    paste(&mut rig, "x = 6, y = 5, rule = B3/S23\n2$3bo!");
    rig.click_cell(20, 0);
    rig.keys("Ctrl+C");
    assert_eq!(rig.clipboard.as_deref().unwrap().trim(), "x = 6, y = 5, rule = B3/S23\n2$3bo!");

    rig.answer("R", "HighLife");
    rig.clipboard = Some("xq4_153".into());
    rig.keys("Ctrl+Shift+O");
    assert_eq!((rig.cells().len(), rig.front().snapshot.pattern.rule.to_string()), (5, "B36/S23".into()));
}
