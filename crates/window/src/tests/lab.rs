//! Soups, the census and the search.

use super::rig::{GLIDER, Rig};
use crate::model::view::Tracking;

/// A glider that flies away from two blocks.
const THREE_OBJECTS: &str = "2o3b2o$2o3b2o9$11bo$12bo$10b3o!";

#[test]
fn the_next_soup_keeps_the_rule_the_speed_and_the_tab() {
    let mut rig = Rig::with_files(&[("a.rle", "x = 0, y = 0, rule = B36/S23\n!")]);
    rig.keys("Ctrl+Shift+N + +");
    let seed = rig.app().panels.lab.soup.recipe().unwrap().seed;
    let step = rig.front().document.playback().step().clone();
    rig.press("Enter");
    rig.run_steps(2);
    rig.keys("N N");
    assert_eq!(rig.tab_names(), [format!("Soup {}", seed + 2)]);
    let playback = rig.front().document.playback();
    assert!(playback.is_playing() && *playback.step() == step);
    let snapshot = &rig.front().snapshot;
    assert_eq!(snapshot.pattern.rule.to_string(), "B36/S23");
    assert!(
        snapshot.comments[1].text.contains(&format!("size 256, density 37%, symmetry C1, seed {}", seed + 2))
    );
}

#[test]
fn an_object_of_a_census_is_lit_selected_copied_opened_and_followed() {
    let mut rig = Rig::with_files(&[("a.rle", THREE_OBJECTS)]);
    rig.keys("C");
    let click = |rig: &mut Rig, label| {
        rig.click(label);
        rig.finish_jobs();
    };
    click(&mut rig, "block");
    assert!(rig.shows("Found 2 copies"));
    click(&mut rig, "block");
    click(&mut rig, "Select it");
    assert_eq!(rig.front().snapshot.selection.as_ref().unwrap().x, 5.into());

    // The census still leads to its own generation after the pattern has moved on.
    rig.answer("G", "100");
    click(&mut rig, "glider");
    click(&mut rig, "Copy it");
    assert!(rig.clipboard.as_ref().unwrap().contains(GLIDER));
    click(&mut rig, "Copy its apgcode");
    assert_eq!(rig.clipboard.as_deref(), Some("xq4_153"));
    click(&mut rig, "Follow it");
    rig.run_steps(8);
    assert!(matches!(rig.front().view.tracking, Tracking::Follow(_)));
    assert_eq!(rig.front().snapshot.selection.as_ref().unwrap().x, 12.into());
    click(&mut rig, "Open in a tab");
    assert_eq!(rig.tab_names(), ["a.rle", "glider"]);
    assert_eq!(rig.cells(), naive::moved(&naive::picture(naive::GLIDER), -1, 0));
}

#[test]
fn a_selection_that_has_to_be_run_leaves_its_ash_in_a_new_tab() {
    let mut rig = Rig::with_files(&[("a.rle", "4o!")]);
    rig.keys("Ctrl+A C");
    assert_eq!(rig.tab_names(), ["a.rle", "Ash of the selection"]);
    assert!(rig.shows("beehive"));
    assert_eq!(rig.app().tabs.all()[0].snapshot.pattern.generation, 0u8.into());
}

#[test]
fn an_edit_drops_the_census() {
    let mut rig = Rig::with_files(&[("a.rle", THREE_OBJECTS)]);
    rig.keys("C");
    assert!(rig.shows("block"));
    rig.keys("Ctrl+A Del");
    assert!(!rig.shows("block"));
}

#[test]
fn pointing_at_an_object_names_it() {
    let mut rig = Rig::with_files(&[("a.rle", THREE_OBJECTS)]);
    rig.hover(rig.point_of(11, 12));
    assert!(rig.paints("Glider, flying south-east"));
    rig.hover(rig.point_of(5, 0));
    assert!(rig.paints("Block, which never changes"));
    rig.hover(rig.point_of(5, 6));
    assert!(!rig.paints("Block, which never changes"));
}

#[test]
fn identify_says_what_it_describes_and_passes_over_an_empty_selection() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
    rig.keys("Ctrl+A F6");
    assert!(rig.shows("The selection:"));
    rig.answer("G", "400");
    rig.keys("F6");
    assert!(rig.shows("The whole pattern:") && rig.shows("c/4 diagonal"));
    rig.click("Apgcode: xq4_153");
    assert_eq!(rig.clipboard.as_deref(), Some("xq4_153"));
}

#[test]
fn a_search_is_stopped_exported_and_leads_to_a_soup() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
    rig.keys("Shift+F9");
    rig.wait_for("Longest-lived");
    while !rig.painted_texts().iter().any(|(text, ..)| text.contains(", xq4_")) {
        rig.frame();
    }
    rig.click("Stop searching");
    rig.wait_for("Search on");
    rig.settle();
    rig.click("Export…");
    rig.submit(&rig.path("tally.json").to_string_lossy());
    rig.finish_jobs();
    let tally: serde_json::Value =
        serde_json::from_slice(&std::fs::read(rig.path("tally.json")).unwrap()).unwrap();
    let texts = rig.painted_texts();
    let (code, place, _) = texts.iter().find(|(text, ..)| text.contains(", xq4_")).unwrap();
    let is_shown = |object: &&serde_json::Value| code.ends_with(object["apgcode"].as_str().unwrap());
    let rarest = tally["objects"].as_array().unwrap().iter().find(is_shown).unwrap();
    rig.hover(place.center());
    rig.drag(&[place.center()]);
    rig.finish_jobs();
    let seed = rarest["seed"].as_str().unwrap();
    rig.keys("Ctrl+Shift+C");
    let post = rig.clipboard.clone().unwrap();
    for fact in ["c/", rarest["apgcode"].as_str().unwrap(), "B3/S23", seed] {
        assert!(post.contains(fact), "{fact} is not in {post}");
    }
    assert!(rig.cells().len() < 20, "it is the ship and not its soup");
    rig.choose("Open its soup");
    assert_eq!(rig.front().snapshot.name, format!("Soup {}", seed));
    rig.keys("C");
    let entries = &rig.front().annotations.taken_census.as_ref().unwrap().census.entries;
    assert!(entries.iter().any(|entry| *entry.species.as_ref().unwrap().apgcode == rarest["apgcode"]));

    let mut rig = rig.restart();
    rig.keys("Escape F9");
    rig.click("Search");
    assert!(rig.shows("Search on") && rig.shows("Longest-lived"), "the kept tally shows at once");
    rig.answer("R", "B36/S23");
    assert!(rig.shows("Start a search"));
    rig.choose("Saved, 16 cells wide");
    assert!(rig.shows("under B3/S23"));
}

#[test]
fn rules_are_tried_on_a_soup_with_a_click_and_leave_no_unsaved_tab() {
    let mut rig = Rig::with_files(&[]);
    rig.keys("Ctrl+Shift+N R");
    for (case, rule) in [("Case B3c", "B3-c/S23"), ("B6", "B3-c6/S23")] {
        rig.click(case);
        rig.finish_jobs();
        rig.keys("N");
        assert_eq!(rig.front().snapshot.pattern.rule.to_string(), rule);
    }
    assert!(matches!(&rig.tab_names()[..], [only] if only.starts_with("Soup")), "{:?}", rig.tab_names());
}

#[test]
fn a_rule_that_keeps_what_was_identified_does_keep_it() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
    rig.keys("R");
    for _ in 0..8 {
        rig.keys("F6");
        assert!(rig.shows("c/4 diagonal"));
        rig.click("Keep it");
        rig.finish_jobs();
        assert!(rig.front().snapshot.unsaved.is_some());
    }
}

#[test]
fn a_census_after_hyperspeed_is_of_the_same_run() {
    let mut rig = Rig::with_files(&[("a.rle", THREE_OBJECTS)]);
    rig.answer("G", "2^900");
    rig.keys("C");
    assert!(rig.shows("glider") && rig.shows("block"));
}

#[test]
fn a_rule_with_no_census_says_why() {
    let mut rig = Rig::with_files(&[("a.rle", "x = 1, y = 1, rule = WireWorld\nA!")]);
    rig.keys("C Shift+F9");
    assert!(rig.shows("Could not take a census: objects can be told apart only under a two-state or"));
    assert!(rig.shows("Could not search"));
}
