//! Opening, switching, ordering, closing and bringing back tabs.

use egui::vec2;

use super::rig::{GLIDER, Rig};

fn three_files() -> Rig {
    Rig::with_files(&[("a.rle", GLIDER), ("b.rle", "x = 3, y = 1, rule = B36/S23\n3o!"), ("c.rle", "2o$2o!")])
}

#[test]
fn each_file_gets_a_tab_with_the_first_in_front() {
    let rig = three_files();
    assert_eq!(rig.tab_names(), ["a.rle", "b.rle", "c.rle"]);
    assert_eq!(rig.app().title(), "a.rle – lightcone");
}

#[test]
fn a_first_file_that_is_broken_leaves_no_empty_tab() {
    let rig = Rig::with_files(&[("a.rle", "?"), ("b.rle", GLIDER)]);
    assert_eq!(rig.tab_names(), ["b.rle"]);
}

#[test]
fn opening_takes_over_only_a_tab_with_nothing_to_lose() {
    let mut rig = Rig::with_files(&[]);
    rig.keys("Space Ctrl+Shift+N Ctrl+Shift+N Ctrl+N");
    assert_eq!(rig.tab_names(), ["Untitled"]);
    rig.keys("Ctrl+T");
    std::fs::write(rig.path("a.rle"), GLIDER).unwrap();
    rig.submit_path("Ctrl+L", "a.rle");
    rig.finish_jobs();
    rig.keys("Ctrl+Shift+N 8");
    rig.click_cell(0, 0);
    rig.keys("Ctrl+N");
    let soup = format!("*Soup {}", rig.app().panels.lab.soup.recipe().unwrap().seed);
    assert_eq!(rig.tab_names(), ["Untitled", "a.rle", &soup, "Untitled"]);
}

#[test]
fn a_tab_keeps_its_own_view_speed_selection_and_history_and_pauses_when_hidden() {
    let mut rig = three_files();
    rig.keys("Ctrl+A 2 + + + Enter");
    rig.simulation.work_once();
    rig.keys("Ctrl+Tab");
    let front = rig.front();
    assert!(
        front.snapshot.selection.is_none() && !front.snapshot.can_undo && front.view.camera.zoom() == 4.0
    );
    assert_eq!(front.document.playback().step(), &1u8.into());
    while rig.simulation.work_once().is_some() {}
    rig.keys("Ctrl+Shift+Tab");
    let front = rig.front();
    assert!(front.snapshot.selection.is_some() && front.snapshot.can_undo && front.view.camera.zoom() == 1.0);
    assert!(!front.document.playback().is_playing());
    assert_eq!(front.snapshot.pattern.generation, 4u8.into());
}

#[test]
fn the_clipboard_is_shared_and_undo_is_not() {
    let mut rig = three_files();
    rig.keys("Ctrl+A Ctrl+X Ctrl+Tab Ctrl+V");
    assert!(rig.shows("The pasted pattern is for B3/S23, and the rule here is B36/S23."));
    rig.click_cell(1, -9);
    rig.finish_jobs();
    assert_eq!(rig.cells(), &naive::picture("OOO") | &naive::moved(&naive::picture(naive::GLIDER), 0, -10));
    rig.keys("Ctrl+Z");
    assert_eq!(rig.tab_names(), ["*a.rle", "b.rle", "c.rle"]);
}

#[test]
fn the_strip_shows_switches_reorders_and_closes() {
    let mut rig = three_files();
    rig.click("Tab b.rle");
    rig.click_cell(-5, -5);
    rig.finish_jobs();
    let tab = rig.place_of("Tab b.rle, not saved");
    rig.drag(&[tab.center(), tab.center() + vec2(20.0, 0.0), tab.center() + vec2(tab.width(), 0.0)]);
    assert_eq!(rig.tab_names(), ["a.rle", "c.rle", "*b.rle"]);
    rig.keys("Ctrl+Shift+PageUp Ctrl+Shift+PageUp Ctrl+Shift+PageUp");
    rig.click("Close c.rle");
    rig.finish_jobs();
    assert_eq!(rig.tab_names(), ["*b.rle", "a.rle"]);
    assert_eq!(rig.app().title(), "*b.rle – lightcone");
}

#[test]
fn a_duplicate_has_the_history_and_the_view_but_not_the_file() {
    let mut rig = three_files();
    rig.click_cell(-5, -5);
    rig.keys("4 Ctrl+D");
    assert_eq!(rig.tab_names(), ["*a.rle", "*Copy of a.rle", "b.rle", "c.rle"]);
    assert_eq!(rig.front().view.camera.zoom(), 2.0);
    rig.keys("Ctrl+Z");
    assert!(!rig.cells().contains(&(-5, -5)));
    assert_eq!(rig.tab_names()[..2], ["*a.rle", "*Copy of a.rle"]);
    rig.keys("Ctrl+S");
    assert!(rig.shows("Save the pattern"));
}

#[test]
fn closing_the_last_tab_leaves_an_empty_one() {
    let mut rig = three_files();
    rig.keys("Ctrl+W Ctrl+W Ctrl+W");
    assert_eq!(rig.tab_names(), ["Untitled"]);
    assert!(!rig.app().has_quit);
}

#[test]
fn the_next_start_offers_the_last_tabs_until_they_are_taken_up() {
    let mut rig = three_files();
    rig.keys("Ctrl+T F3");
    rig.click("Glider");
    rig.finish_jobs();
    rig.keys("Ctrl+Q");
    std::fs::remove_file(rig.path("b.rle")).unwrap();
    let mut rig = rig.restart().restart();
    assert!(rig.shows("3 tabs were open last time."));
    rig.click("Reopen");
    rig.finish_jobs();
    assert_eq!(rig.tab_names(), ["a.rle", "c.rle", "Glider"]);
}

#[test]
fn after_a_crash_every_tabs_work_comes_back_until_it_is_saved_or_discarded() {
    let mut rig = three_files();
    for _ in 0..2 {
        rig.click_cell(-5, -5);
        rig.keys("Ctrl+Tab");
    }
    // Putting it off, and a second crash, both leave it on offer.
    let mut rig = rig.restart();
    rig.click("Later");
    for _ in 0..2 {
        rig = rig.restart();
        rig.keys("Enter");
        let mut names = rig.tab_names();
        names.sort();
        assert_eq!(names, ["*a.rle", "*b.rle"]);
        assert!(
            rig.app()
                .tabs
                .all()
                .iter()
                .all(|tab| naive::cells(&tab.snapshot.pattern.plane).contains(&(-5, -5)))
        );
    }
    rig.click("Reopen");
    rig.finish_jobs();
    assert_eq!(rig.tab_names()[2..], ["c.rle"]);
    rig.keys("Ctrl+Q Ctrl+Enter Ctrl+Enter");
    assert!(rig.app().has_quit);
    assert_eq!(rig.path("recovery").read_dir().unwrap().count(), 0);
}
