//! The pointer on the canvas, and the panels.

use egui::{Event, Modifiers, MouseWheelUnit, Vec2, vec2};

use super::rig::{GLIDER, Rig};
use crate::model::action::{Action, WindowAction};
use crate::model::menus;

#[test]
fn a_stroke_and_a_dragged_selection_are_each_one_undo() {
    let mut rig = Rig::with_files(&[("a.rle", "o!")]);
    rig.drag(&[rig.point_of(0, 2), rig.point_of(2, 2), rig.point_of(4, 2)]);
    rig.keys("Ctrl+A F4");
    rig.drag(&[rig.point_of(1, 1), rig.point_of(2, 1), rig.point_of(4, -1)]);
    rig.finish_jobs();
    let drawn = naive::picture("O . OOOOO");
    assert_eq!(rig.cells(), naive::moved(&drawn, 3, -2));
    rig.keys("Ctrl+Z");
    assert_eq!(rig.cells(), drawn);
    rig.keys("Ctrl+Z");
    assert_eq!(rig.cells(), naive::picture("O"));
}

/// How far one scroll zooms, and how far it moves the cell under the pointer.
fn scroll(rig: &mut Rig, unit: MouseWheelUnit, delta: Vec2, modifiers: Modifiers) -> (f64, Vec2) {
    rig.keys("F");
    let (zoom, point) = (rig.front().view.camera.zoom(), rig.point_of(0, 0));
    rig.send([Event::PointerMoved(point), Event::MouseWheel { unit, delta, modifiers }]);
    (rig.front().view.camera.zoom() - zoom, ((rig.point_of(0, 0) - point) / 10.0).round() * 10.0)
}

#[test]
fn the_wheel_zooms_or_pans_as_set_and_sideways_always_pans() {
    use MouseWheelUnit::{Line, Point};
    let mut rig = Rig::with_files(&[("a.rle", "o!")]);
    assert_eq!(scroll(&mut rig, Line, vec2(0.0, 1.0), Modifiers::NONE), (0.25, Vec2::ZERO));
    assert_eq!(scroll(&mut rig, Line, vec2(1.0, 0.0), Modifiers::NONE), (0.0, vec2(40.0, 0.0)));
    assert_eq!(scroll(&mut rig, Point, vec2(20.0, 30.0), Modifiers::NONE), (0.0, vec2(20.0, 30.0)));
    assert_eq!(scroll(&mut rig, Point, vec2(0.0, 50.0), Modifiers::COMMAND), (0.5, Vec2::ZERO));
    rig.choose("File, Settings…, The wheel pans, Close");
    assert_eq!(scroll(&mut rig, Line, vec2(0.0, 1.0), Modifiers::NONE), (0.0, vec2(0.0, 40.0)));
    assert_eq!(scroll(&mut rig, Line, vec2(0.0, 1.0), Modifiers::COMMAND), (0.25, Vec2::ZERO));
}

#[test]
fn a_path_is_suggested_in_a_folder_that_still_exists() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
    std::fs::create_dir(rig.path("gone")).unwrap();
    rig.submit_path("Ctrl+Shift+L", "gone/b.rle");
    rig.finish_jobs();
    std::fs::remove_dir_all(rig.path("gone")).unwrap();
    rig.keys("Ctrl+Shift+S Enter");
    assert!(rig.path("b.rle").exists());
}

#[test]
fn the_inspector_walks_through_a_node_and_identify_gives_a_verdict() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
    rig.keys("F7 F8");
    rig.click_cell(1, 0);
    rig.finish_jobs();
    assert!(rig.shows("128 × 128 cells, 32 generations on"));
    rig.keys("F6");
    assert!(rig.shows("c/4 diagonal"));
}

#[test]
fn no_action_can_lose_an_edit_by_itself() {
    for item in menus::items() {
        let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
        rig.click_cell(-5, -5);
        rig.keys("Ctrl+A");
        let id = rig.front().id();
        rig.app_mut().perform(item.action);
        rig.finish_jobs();
        let snapshot = &rig.app().tabs.get(id).unwrap_or_else(|| panic!("{}", item.name)).snapshot;
        assert!(!rig.app().has_quit && (snapshot.can_undo || snapshot.can_redo), "{}", item.name);
        let asks = matches!(item.action, Action::Window(WindowAction::Quit | WindowAction::CloseTab));
        assert_eq!(rig.shows("Save your changes?"), asks, "{}", item.name);
    }
}
