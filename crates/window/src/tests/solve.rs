//! The Solve panel, with the mouse.

use lightcone_core::rule::Rule;
use naive::Cells;

use super::rig::{GLIDER, Rig};

const BLOCK: &str = "2o$2o!";

fn solving(pattern: &str) -> Rig {
    let mut rig = Rig::with_files(&[("a.rle", pattern)]);
    rig.keys("8");
    rig.choose("Explore, Solve");
    rig
}

fn run(cells: &Cells, generations: u64) -> Cells {
    naive::run(cells, &Rule::default(), 0, generations)
}

fn select(rig: &mut Rig, [left, top]: [i64; 2], [right, bottom]: [i64; 2]) {
    rig.choose("Select");
    rig.drag(&[rig.point_of(left, top), rig.point_of(right, bottom)]);
    rig.finish_jobs();
}

/// Clicks a button that starts a search, and waits for some words.
fn search(rig: &mut Rig, button: &str, awaited: &str) {
    rig.choose(button);
    rig.wait_for(awaited);
    rig.settle();
}

fn has_ghost(rig: &Rig) -> bool {
    rig.front().annotations.solved_ghost.is_some()
}

fn is_searching(rig: &Rig) -> bool {
    rig.app().panels.solve.run.as_ref().is_some_and(|run| run.is_searching())
}

#[test]
fn a_grandparent_is_a_ghost_until_it_is_placed_and_is_one_undo() {
    let mut rig = solving("obob3o$obo2bo$3o2bo$obo2bo$obob3o!");
    let word = rig.cells();
    let before = rig.pixels();
    rig.click("Generations back: more");
    search(&mut rig, "Find it", "2 generations back");
    assert!(has_ghost(&rig) && rig.pixels() != before && rig.cells() == word);
    rig.choose("Place it");
    assert_eq!(run(&rig.cells(), 2), word);
    assert!(!has_ghost(&rig) && !is_searching(&rig) && rig.shows("It has been placed"));
    rig.choose("Undo");
    assert!(rig.cells() == word && has_ghost(&rig) && rig.front().snapshot.unsaved.is_none());
}

#[test]
fn a_typed_word_gets_a_parent() {
    let mut rig = solving("x = 0, y = 0\n!");
    assert!(rig.shows("Draw something first"));
    rig.app_mut().panels.solve.form.word = "hi".into();
    rig.settle();
    search(&mut rig, "Find it", "1 generation back");
    rig.choose("Place it");
    let word = run(&rig.cells(), 1);
    let (x, y) = *word.first().unwrap();
    assert_eq!(naive::moved(&word, -x, -y), naive::picture("O.O.OOO O.O..O. OOO..O. O.O..O. O.O.OOO"));
}

#[test]
fn a_still_life_is_mended_among_marks_and_beside_a_glider() {
    let mut rig = solving("x = 1, y = 1, rule = LifeHistory\n.CA3.D$AB.A$.2A9$11.A$12.A$10.3A!");
    let before = rig.states();
    rig.choose("Make it repeat");
    select(&mut rig, [-1, -1], [4, 3]);
    search(&mut rig, "Find it", "It is a still life already");

    rig.choose("Draw");
    rig.click_cell(3, 1);
    rig.finish_jobs();
    assert!(rig.shows("The pattern has changed"));
    search(&mut rig, "Find it", "None within this area is smaller");
    assert!(rig.shows("Found 1 cell to add"));
    rig.choose("Place it");
    assert_eq!(rig.states(), before);
}

#[test]
fn a_glider_that_removes_a_block_is_chosen_from_the_list() {
    let mut rig = solving(BLOCK);
    rig.choose("Try collisions");
    search(&mut rig, "Try every placement", "Tried all");
    rig.click("Target survives");
    assert!(rig.shows("No placement does that"));
    rig.choose("Target survives, Target removed, Nothing, Another");
    assert!(rig.shows("Placement 2 of"));
    rig.choose("Place it");
    assert_eq!(rig.cells().len(), 9);
    assert!(run(&rig.cells(), 100).is_empty());
}

#[test]
fn what_is_being_pasted_is_tried_as_a_catalyst() {
    let mut rig = solving(GLIDER);
    rig.clipboard = Some("2o$obo$2bo$2b2o!".into());
    rig.keys("Ctrl+V");
    rig.choose("Try collisions");
    search(&mut rig, "Try every placement", "Tried all");
    assert!(rig.front().snapshot.ghost.is_none());
    let glider = rig.cells();
    rig.choose("Piece survives, Target removed, Eater 1, Place it");
    assert_eq!(run(&rig.cells(), 100), &rig.cells() - &glider);
}

#[test]
fn a_spaceship_comes_from_an_empty_box() {
    let mut rig = solving("x = 0, y = 0\n!");
    rig.choose("Make it repeat, Spaceship");
    assert!(rig.shows("Select a box") && rig.shows("c/3 orthogonal"));
    select(&mut rig, [-3, -3], [3, 3]);
    search(&mut rig, "Find it", "Proved impossible");
    select(&mut rig, [-12, -9], [12, 9]);
    search(&mut rig, "Find it", "a spaceship of period 3");
    rig.choose("Place it");
    assert_eq!(run(&rig.cells(), 3), naive::moved(&rig.cells(), 0, -1));
}

#[test]
fn gliders_make_the_object_in_its_place_in_more_than_one_way() {
    let mut rig = solving(BLOCK);
    let block = rig.cells();
    rig.choose("How do I make it?");
    let mut starts = Vec::new();
    for button in ["Find it", "Another"] {
        search(&mut rig, button, "They take its place");
        rig.choose("Place it");
        assert_eq!(run(&rig.cells(), 200), block);
        starts.push(rig.cells());
        rig.choose("Undo");
    }
    assert_ne!(starts[0], starts[1]);
    rig.choose("Open in a tab");
    assert!(rig.tab_names() == ["a.rle", "Solution"] && rig.cells().len() == 10 && !has_ghost(&rig));
}

#[test]
fn a_search_goes_on_behind_another_tab_until_esc_or_its_tab_closes() {
    let start = |rig: &mut Rig| {
        rig.choose("Find it");
        assert!(is_searching(rig));
    };
    // No search could find an oscillator of period 19 in this box, or rule one out, in the time.
    let mut rig = solving("o10$10bo!");
    rig.choose("Make it repeat, Oscillator");
    (3..19).for_each(|_| rig.click("Period: more"));
    start(&mut rig);
    rig.keys("Ctrl+T");
    rig.click_cell(0, 0);
    rig.finish_jobs();
    assert!(rig.cells().len() == 1 && is_searching(&rig));
    rig.choose("Go to the last search's tab");
    rig.keys("Esc");
    assert!(!is_searching(&rig) && rig.shows("Stopped"));
    start(&mut rig);
    rig.keys("Ctrl+W");
    assert!(rig.app().panels.solve.run.is_none());
}

#[test]
fn a_run_is_paused_for_a_search_and_a_result_is_placed_in_the_generation_that_it_is_for() {
    let mut rig = solving(GLIDER);
    rig.press("Enter");
    rig.run_steps(3);
    search(&mut rig, "Find it", "None within this area is smaller");
    assert!(has_ghost(&rig) && !rig.front().document.playback().is_playing());
    let glider = rig.cells();
    rig.press("Space");
    rig.choose("Place it");
    assert_eq!(run(&rig.cells(), 1), glider);
}

#[test]
fn another_kind_of_rule_is_refused_by_name() {
    let rig = solving("x = 1, y = 1, rule = WireWorld\nA!");
    assert!(rig.shows("which WireWorld is not"));
    assert!(rig.idle_buttons().iter().all(|(label, _)| label != "Find it"));
}
