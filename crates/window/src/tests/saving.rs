//! Saving over a file drops nothing that it held without a question, and what is saved can be opened again.

use egui::Event;
use lightcone_core::geom::Point;

use super::rig::{CARRIED_RULE, GLIDER, Rig};

const MARKED: &str = "x = 5, y = 5, rule = LifeHistory\n.C2B$2.AD$3AE$5.F$3B!";

#[test]
fn each_kind_of_loss_is_asked_about_and_only_ctrl_enter_accepts_it() {
    type Change = fn(&mut Rig);
    let cases: [(&str, Change, &str); 5] = [
        (CARRIED_RULE, |rig| rig.answer("R", "B3/S23"), "its rule table"),
        (MARKED, |rig| rig.keys("Alt+H"), "its extra cell states"),
        (MARKED, |rig| rig.keys("Alt+H Alt+H"), "its extra cell states"),
        (MARKED, |rig| rig.keys("Alt+H Alt+H Space"), "its extra cell states"),
        (GLIDER, |rig| rig.answer("R", "B3/S23:P2,2"), "its cells outside the grid"),
    ];
    for (text, change, loss) in cases {
        let mut rig = Rig::with_files(&[("a.rle", text)]);
        let is_unchanged = |rig: &Rig| std::fs::read_to_string(rig.path("a.rle")).unwrap() == text;
        let save = |rig: &mut Rig| {
            rig.keys("Ctrl+S");
            if rig.shows("Save your drawing too?") {
                rig.choose("Only the screen");
            }
        };
        change(&mut rig);
        save(&mut rig);
        assert!(rig.shows("Overwrite a.rle?") && rig.shows(&format!("•  {loss}")), "{loss}");
        // Someone who takes Enter for Play goes round the questions, and loses nothing.
        rig.keys("Enter Enter Enter Enter Esc");
        assert!(is_unchanged(&rig), "{loss}");
        save(&mut rig);
        rig.keys("Ctrl+Enter");
        assert!(!is_unchanged(&rig), "{loss}");
    }
}

#[test]
fn an_edit_of_a_marked_file_or_one_that_carries_its_rule_is_saved_with_no_question() {
    for text in [MARKED, CARRIED_RULE] {
        let mut rig = Rig::with_files(&[("a.rle", text)]);
        rig.click_cell(-2, -2);
        rig.keys("Ctrl+S");
        assert!(rig.read("a.rle").is_alive(-2, -2));
    }
}

#[test]
fn a_change_by_another_program_is_noticed_on_focus_and_can_be_reloaded() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
    let change_and_return = |rig: &mut Rig, text| {
        std::fs::write(rig.path("a.rle"), text).unwrap();
        rig.send([Event::WindowFocused(true)]);
        rig.settle();
        assert!(rig.shows("Another program has changed a.rle"));
    };
    change_and_return(&mut rig, "3o!");
    rig.click("Reload");
    rig.finish_jobs();
    assert!(rig.tab_names() == ["a.rle"] && rig.cells().len() == 3 && !rig.shows("Another program"));

    rig.click_cell(-5, -5);
    rig.finish_jobs();
    change_and_return(&mut rig, "10o!");
    rig.keys("Ctrl+S");
    assert!(rig.shows("the changes that another program has made"));
    rig.click("Reload");
    rig.finish_jobs();
    assert!(rig.tab_names() == ["*a.rle", "a.rle"] && rig.cells().len() == 10);
}

#[test]
fn a_label_stays_on_its_cell_through_edits_saves_and_a_crash() {
    let text = "#CXRLE Pos=-3,4\n#C [[ LABEL 7 14 16 \"block\" ]]\nx = 12, y = 12\n10$10b2o$10b2o!";
    let mut rig = Rig::with_files(&[("a.rle", text)]);
    let check = |rig: &Rig| assert_eq!(rig.front().annotations.labels[0].cell, Point::new(7, 14));
    check(&rig);
    for (name, x) in [("b.rle", 5), ("c.mc", 4)] {
        rig.click_cell(x, 12);
        rig.submit_path("Ctrl+Shift+L", name);
        rig.keys("Ctrl+W");
        rig.submit_path("Ctrl+L", name);
        rig.finish_jobs();
        assert_eq!(rig.tab_names(), [name]);
        check(&rig);
    }
    rig.click_cell(3, 11);
    rig.finish_jobs();
    let mut rig = rig.restart();
    rig.keys("Enter");
    check(&rig);
}
