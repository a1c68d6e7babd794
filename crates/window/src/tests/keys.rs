//! Changing keys.

use egui::Event;

use super::rig::Rig;

fn sheet_at(search: &str) -> Rig {
    let mut rig = Rig::with_files(&[]);
    rig.keys("F1");
    rig.click("Change keys…");
    rig.settle();
    rig.send([Event::Text(search.into())]);
    rig.settle();
    rig
}

#[test]
fn a_new_key_works_shows_in_every_hint_and_is_remembered() {
    let mut rig = sheet_at("hyperspeed");
    rig.click("Take H from Hyperspeed");
    rig.click("Add a key for Hyperspeed");
    rig.keys("Ctrl+J Escape");
    let mut rig = rig.restart();

    rig.click("Run");
    assert!(rig.shows("Hyperspeed Ctrl+J"));
    rig.keys("Escape F1");
    assert!(rig.shows("Ctrl+J"));
    rig.keys("Escape H");
    assert!(!rig.front().document.playback().is_hyperspeed());
    rig.press("Ctrl+J");
    assert!(rig.front().document.playback().is_hyperspeed());
}

#[test]
fn a_clash_is_shown_and_the_defaults_can_be_restored() {
    let mut rig = sheet_at("grid lines");
    rig.click("Add a key for Grid lines");
    rig.keys("Enter");
    assert!(rig.shows("Clash: Enter does Grid lines, and not Play or pause."));
    assert!(rig.shows("Take Enter from Play or pause"));
    rig.click("Restore all the defaults");
    assert!(!rig.shows("Clash"));
    assert_eq!(rig.app().settings.keys, Default::default());
}

#[test]
fn keys_do_not_fire_while_a_box_has_the_focus() {
    let mut rig = Rig::with_files(&[]);
    rig.keys("G H Ctrl+N");
    assert!(!rig.front().document.playback().is_hyperspeed());
    assert_eq!(rig.tab_names(), ["Pinwheel"]);
}
