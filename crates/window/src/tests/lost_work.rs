//! Ways in which work could be lost, each of which must end in a question or in nothing being lost.

use egui::pos2;

use super::rig::{GLIDER, Rig};

fn glider_rig() -> Rig {
    Rig::with_files(&[("glider.rle", GLIDER)])
}

fn hidden_files(rig: &Rig) -> usize {
    let names = rig.path("").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    names.filter(|name| name.to_string_lossy().starts_with('.')).count()
}

#[test]
fn a_save_behind_a_slow_jump_and_an_edit_asks_first() {
    let mut rig = glider_rig();
    rig.press("G");
    rig.submit("1000");
    rig.click_cell(-5, -5);
    rig.keys("Ctrl+S");
    assert!(rig.shows("Overwrite glider.rle?") && rig.shows("generation 0, which the file holds"));
    assert_eq!(std::fs::read_to_string(rig.path("glider.rle")).unwrap(), GLIDER);
    rig.keys("Ctrl+Enter");
    assert_eq!(rig.read("glider.rle").generation(), &1000u16.into());
}

#[test]
fn quitting_asks_about_an_edit_made_during_a_slow_save() {
    let mut rig = glider_rig();
    rig.press("Ctrl+S");
    rig.click_cell(-5, -5);
    rig.keys("Ctrl+Q");
    assert!(rig.shows("Save your changes?") && !rig.app().has_quit);
    rig.keys("Enter");
    assert!(rig.app().has_quit && rig.read("glider.rle").is_alive(-5, -5));
}

#[test]
fn an_edit_made_while_a_tab_waits_to_close_is_asked_about() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER), ("b.rle", "o!")]);
    rig.press("Ctrl+S");
    rig.press("Ctrl+W");
    rig.click_cell(-5, -5);
    rig.finish_jobs();
    assert!(rig.shows("a.rle has edits that are not saved."));
    rig.keys("Escape");
    assert_eq!(rig.tab_names(), ["*a.rle", "b.rle"]);
}

#[test]
fn what_is_done_to_the_old_pattern_during_a_load_stays_with_it() {
    let mut rig = Rig::with_files(&[]);
    std::fs::write(rig.path("large.rle"), GLIDER).unwrap();
    rig.submit_path("Ctrl+L", "large.rle");
    rig.press("Ctrl+A");
    rig.keys("Del");
    assert_eq!(rig.tab_names(), ["*Pinwheel", "large.rle"]);
    assert_eq!(rig.cells(), naive::picture(naive::GLIDER));
    rig.keys("Ctrl+Tab");
    assert!(rig.cells().is_empty());
}

#[test]
fn a_click_at_the_moment_that_a_load_ends_lands_on_the_pattern_that_was_showing() {
    let mut rig = glider_rig();
    rig.press("Ctrl+T");
    rig.simulation.work_once();
    rig.click_cell(-5, -5);
    rig.finish_jobs();
    assert_eq!(rig.tab_names(), ["*glider.rle", "Untitled"]);
}

#[test]
fn undoing_a_scrub_from_the_end_of_the_timeline_leaves_the_stroke_before_it() {
    let mut rig = glider_rig();
    rig.press("Enter");
    while rig.front().snapshot.pattern.generation < 20u8.into() {
        rig.simulation.work_once();
        rig.frame();
    }
    rig.keys("Enter");
    rig.click_cell(-5, -5);
    rig.finish_jobs();
    let drawn = rig.front().snapshot.pattern.clone();

    let track = rig.place_of("Timeline");
    rig.button(pos2(track.right() - 1.0, track.center().y), true);
    rig.finish_jobs();
    rig.hover(track.center());
    rig.button(track.center(), false);
    rig.finish_jobs();
    assert!(rig.front().snapshot.pattern.generation < drawn.generation);
    rig.keys("Ctrl+Z");
    assert!(rig.front().snapshot.pattern.is_same(&drawn));
}

fn start_export_and_quit() -> Rig {
    let mut rig = glider_rig();
    rig.press("Ctrl+E");
    rig.click("Animation");
    rig.press("Enter");
    rig.submit(&rig.path("run.gif").to_string_lossy());
    rig.press("Ctrl+Q");
    assert!(rig.shows("Finish the export first?") && !rig.app().has_quit);
    rig
}

#[test]
fn quitting_during_an_export_can_wait_for_it() {
    let mut rig = start_export_and_quit();
    rig.click("Finish it");
    assert!(!rig.app().has_quit);
    rig.finish_jobs();
    assert!(rig.app().has_quit && rig.path("run.gif").exists() && hidden_files(&rig) == 0);
}

#[test]
fn quitting_during_an_export_can_stop_it() {
    let mut rig = start_export_and_quit();
    rig.click("Stop it");
    rig.finish_jobs();
    assert!(rig.app().has_quit && !rig.path("run.gif").exists() && hidden_files(&rig) == 0);
}

#[test]
fn a_click_that_closes_a_menu_does_nothing_else() {
    let mut rig = Rig::with_files(&[]);
    rig.keys("Ctrl+Shift+N 8 F3");
    let soup = rig.front().id();
    let targets = [
        rig.place_of("Glider").center(),
        rig.place_of("Clear").center(),
        rig.place_of("Timeline").center(),
        pos2(1000.0, 500.0),
    ];
    for target in targets {
        rig.click("Explore");
        assert!(rig.shows("How HashLife works"));
        rig.hover(target);
        rig.drag(&[target]);
        assert!(
            !rig.shows("How HashLife works")
                && rig.app().worker.is_idle()
                && !rig.front().document.playback().is_playing()
        );
    }
    assert_eq!(rig.front().id(), soup);
    rig.click("Glider");
    rig.finish_jobs();
    assert_eq!(rig.tab_names(), ["Glider"]);
}

#[test]
fn a_panic_in_the_worker_is_reported_and_the_pattern_can_still_be_saved() {
    let mut rig = glider_rig();
    rig.click_cell(-5, -5);
    rig.finish_jobs();
    rig.simulation.fault = Some(|| panic!("a test's fault"));
    rig.keys("Space");
    assert!(rig.shows("fault of its own (a test's fault)"));
    rig.simulation.fault = None;
    rig.keys("Ctrl+Q Enter");
    // What the file holds is no longer known, so that is asked about too.
    rig.keys("Ctrl+Enter");
    assert!(rig.app().has_quit && rig.read("glider.rle").is_alive(-5, -5));
}

#[test]
fn a_save_that_fails_calls_off_the_quitting() {
    let mut rig = Rig::with_files(&[]);
    rig.click_cell(-5, -5);
    rig.keys("Ctrl+Q Enter");
    rig.submit(&rig.path("no-such-folder/a.rle").to_string_lossy());
    rig.finish_jobs();
    assert!(rig.shows("Could not save a.rle") && !rig.app().has_quit && !rig.app().dialogs.is_open());
}

#[test]
fn discarding_one_tab_and_cancelling_the_next_loses_neither() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER), ("b.rle", GLIDER)]);
    for _ in 0..2 {
        rig.click_cell(-5, -5);
        rig.keys("Ctrl+Tab");
    }
    rig.keys("Ctrl+Q Ctrl+Enter");
    assert!(rig.shows("b.rle has edits"));
    rig.keys("Escape Ctrl+Q");
    assert!(rig.shows("a.rle has edits"));
}

#[test]
fn a_bad_file_leaves_the_open_pattern_and_names_its_line() {
    let mut rig = Rig::with_files(&[]);
    std::fs::write(rig.path("bad.rle"), "x = 3, y = 3\nbo$2b?").unwrap();
    rig.submit_path("Ctrl+L", "bad.rle");
    rig.finish_jobs();
    assert!(rig.shows("Could not open bad.rle: line 2"));
    assert_eq!(rig.tab_names(), ["Pinwheel"]);
}

/// Tabs of a.rle and b.rle, each with an edit at generation 1.
fn two_edited_tabs() -> Rig {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER), ("b.rle", GLIDER)]);
    for _ in 0..2 {
        rig.keys("Space");
        rig.click_cell(-5, -5);
        rig.keys("Ctrl+Tab");
    }
    rig
}

#[test]
fn quitting_finishes_with_one_tab_before_it_asks_about_the_next() {
    let mut rig = two_edited_tabs();
    rig.keys("Ctrl+Q");
    for name in ["a.rle", "b.rle"] {
        assert!(rig.shows(&format!("{name} has edits")));
        rig.press("Enter");
        assert!(!rig.app().dialogs.is_open());
        rig.finish_jobs();
        assert!(rig.shows(&format!("Overwrite {name}?")));
        rig.keys("Ctrl+Enter");
    }
    assert!(rig.app().has_quit && rig.read("b.rle").is_alive(-5, -5));
}

#[test]
fn quitting_can_discard_every_tab_at_once() {
    let mut rig = two_edited_tabs();
    rig.keys("Ctrl+Q");
    rig.click("Discard all");
    rig.finish_jobs();
    assert!(rig.app().has_quit && !rig.read("a.rle").is_alive(-5, -5));
}

/// Draws a row of ten cells, plays, adds one cell at generation 74, and goes back to the row.
fn drawn_at_two_generations() -> Rig {
    let mut rig = Rig::with_files(&[]);
    rig.keys("Ctrl+N");
    rig.drag(&[rig.point_of(-5, 0), rig.point_of(4, 0)]);
    rig.answer("G", "74");
    rig.click_cell(-15, -10);
    rig.keys("Ctrl+R");
    rig
}

#[test]
fn closing_pictures_both_drawings_and_enter_keeps_both() {
    let mut rig = drawn_at_two_generations();
    rig.keys("Ctrl+W");
    assert!(rig.shows("On the screen,\ngeneration 0") && rig.shows("Your drawing,\ngeneration 74"));
    rig.keys("Enter");
    rig.submit(&rig.path("row").to_string_lossy());
    rig.finish_jobs();
    assert!(rig.tab_names() == ["Untitled"] && !rig.app().dialogs.is_open());
    let [row, later] = ["row.rle", "row-generation-74.rle"].map(|name| rig.read(name));
    assert_eq!((row.population(), row.generation()), (10u8.into(), &0u8.into()));
    assert!(later.is_alive(-15, -10) && *later.generation() == 74u8.into());
}

#[test]
fn a_drawing_that_a_save_left_out_is_asked_about_on_closing_and_replaces_no_file() {
    let mut rig = drawn_at_two_generations();
    std::fs::write(rig.path("row-generation-74.rle"), GLIDER).unwrap();
    rig.submit_path("Ctrl+Shift+L", "row.rle");
    rig.keys("Ctrl+Q");
    assert!(rig.shows("Save it too") && !rig.shows("On the screen"));
    rig.keys("Enter");
    assert!(rig.app().has_quit && rig.read("row-generation-74-2.rle").is_alive(-15, -10));
    assert_eq!(std::fs::read_to_string(rig.path("row-generation-74.rle")).unwrap(), GLIDER);
}

#[test]
fn saving_offers_the_drawing_too_and_a_very_wide_pattern_gets_a_format_that_holds_it() {
    let mut rig = glider_rig();
    rig.drag(&[rig.point_of(10, -8), rig.point_of(12, -8)]);
    rig.answer("G", "2^120");
    rig.submit_path("Ctrl+Shift+L", "far");
    rig.finish_jobs();
    rig.choose("Save that too");
    assert_eq!(
        [rig.read("far.mc").population(), rig.read("far-generation-0.rle").population()],
        [8u8.into(), 8u8.into()]
    );
    rig.keys("Ctrl+Q");
    assert!(rig.app().has_quit);
}

#[test]
fn save_asks_which_generation_is_meant_and_does_as_it_is_told() {
    for (answer, generation, has_second_file) in
        [("Save both", 9u8, true), ("Only the screen", 9, false), ("Only the drawing", 0, false)]
    {
        let mut rig = Rig::with_files(&[]);
        rig.keys("Ctrl+N");
        rig.drag(&[rig.point_of(-5, 0), rig.point_of(4, 0)]);
        rig.answer("G", "9");
        rig.choose("Save");
        rig.choose(answer);
        rig.submit(&rig.path("row").to_string_lossy());
        rig.finish_jobs();
        assert_eq!(*rig.read("row.rle").generation(), generation.into(), "{answer}");
        assert_eq!(rig.path("row-generation-0.rle").exists(), has_second_file, "{answer}");
    }
}

#[test]
fn clear_leaves_the_file_alone_and_undo_brings_it_back() {
    let mut rig = glider_rig();
    rig.keys("Space");
    rig.choose("Clear");
    assert!(rig.cells().is_empty() && rig.generation() == 0u8.into() && rig.front().snapshot.path.is_none());
    rig.keys("Ctrl+Z");
    assert!(rig.tab_names() == ["glider.rle"] && rig.cells().len() == 5);
}

#[test]
fn after_a_crash_an_unedited_tab_with_no_file_is_offered() {
    let mut rig = glider_rig();
    rig.clipboard = Some("10o!".into());
    rig.keys("Ctrl+Shift+O");
    let mut rig = rig.restart();
    rig.keys("Enter");
    assert_eq!(rig.cells().len(), 10);
}

#[test]
fn enter_never_replaces_a_file_in_the_browser() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER), ("b.rle", "o!")]);
    rig.keys("Ctrl+Shift+S");
    rig.send([egui::Event::Text("b.rle".into())]);
    rig.keys("Enter Enter Enter");
    assert!(rig.shows("Overwrite") && rig.read("b.rle").population() == 1u8.into());
}

#[test]
fn closed_and_replaced_tabs_come_back_as_they_were() {
    let mut rig = Rig::with_files(&[]);
    rig.answer("G", "1e9");
    rig.keys("+ + Ctrl+A 4 F3");
    let gun = rig.front().snapshot.clone();
    let step = rig.front().document.playback().step().clone();
    rig.click("Glider");
    rig.finish_jobs();
    rig.click_cell(-5, -5);
    rig.keys("F3 Ctrl+W Ctrl+Enter");
    assert_eq!(rig.tab_names(), ["Untitled"]);

    rig.keys("Ctrl+Shift+T");
    assert!(rig.tab_names() == ["*Glider"] && rig.cells().contains(&(-5, -5)));
    rig.keys("Ctrl+Shift+T");
    let front = rig.front();
    assert!(front.snapshot.pattern.is_same(&gun.pattern) && front.snapshot.selection == gun.selection);
    assert_eq!((front.document.playback().step(), front.view.camera.zoom()), (&step, 2.0));
    rig.keys("Ctrl+Z Ctrl+Shift+T");
    assert!(rig.generation() == 0u8.into() && rig.shows("no closed tab"));
}
