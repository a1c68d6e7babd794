//! Several views, and finding the way: places, bookmarks, the map, and the action.

use egui::{Event, Modifiers, MouseWheelUnit, vec2};
use lightcone_core::geom::{Point, Rect};
use lightcone_patterns::Bundled;

use super::rig::{GLIDER, Rig};
use crate::model::action::Tool;
use crate::model::view::View;

fn middle(view: &View) -> Point {
    view.cell(view.rect.center())
}

fn block_at(x: i64, y: i64) -> Rect {
    Rect::new(Point::new(x, y), 2u8, 2u8)
}

/// Two blocks, a million cells apart.
const FAR_BLOCKS: &str = "#CXRLE Pos=0,0\nx = 0, y = 0\n2o$2o999999$1000000b2o$1000000b2o!";

#[test]
fn each_view_has_its_own_place_and_keys_go_to_the_one_under_the_pointer() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
    rig.keys("\\ \\ \\ \\");
    let places: Vec<egui::Rect> = rig.front().views().map(|view| view.rect).collect();
    assert_eq!(places.len(), 4);
    rig.hover(places[2].center());
    rig.answer("Shift+G", "500, 700");
    let middles = |rig: &Rig| rig.front().views().map(middle).collect::<Vec<_>>();
    let home = Point::new(1, 1);
    assert_eq!(middles(&rig), [home.clone(), home.clone(), Point::new(500, 700), home.clone()]);
    rig.click_cell(502, 700);
    rig.finish_jobs();
    assert!(rig.cells().contains(&(502, 700)));

    rig.hover(places[0].center());
    rig.keys("Ctrl+\\");
    assert_eq!(middles(&rig), [home.clone(), Point::new(500, 700), home]);
    let point = rig.front().views().nth(1).unwrap().rect.center();
    rig.hover(point);
    rig.keys("Shift+A");
    assert_eq!(middles(&rig), [Point::new(500, 700)]);
}

#[test]
fn locked_tabs_share_a_view_and_run_together() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER), ("b.rle", "3o!")]);
    rig.keys("|");
    let partner = |rig: &Rig| {
        rig.app().tabs.partner().map(|tab| (middle(&tab.view), tab.snapshot.pattern.generation.clone()))
    };
    assert!(rig.front().view.rect.right() < rig.app().tabs.partner().unwrap().view.rect.left());
    rig.keys("Ctrl+P");
    rig.submit("lock them");
    rig.answer("Shift+G", "40, 40");
    rig.answer("G", "100");
    assert_eq!(partner(&rig), Some((Point::new(40, 40), 100u8.into())));
    rig.drag(&[rig.app().tabs.partner().unwrap().view.rect.center()]);
    rig.keys("B");
    assert_eq!((rig.front().snapshot.name.as_str(), partner(&rig).unwrap().1), ("b.rle", 99u8.into()));
    assert_eq!(rig.tab_names(), ["a.rle", "b.rle"]);
    rig.keys("Ctrl+W");
    assert_eq!(partner(&rig), None);
}

#[test]
fn the_action_is_a_view_on_each_busy_place_and_none_on_a_stream() {
    // A gun with a long stream, and an oscillator far from both.
    let mut rig = Rig::with_files(&[("a.rle", Bundled::named("gosper-glider-gun").text)]);
    rig.answer("G", "100000");
    rig.keys("8");
    rig.answer("Shift+G", "30000, -100");
    rig.clipboard = Some(Bundled::named("pentadecathlon").text.into());
    rig.keys("Ctrl+V");
    rig.click_cell(30_000, -100);
    rig.keys("A");
    for _ in 0..3 {
        let views: Vec<&View> = rig.front().views().collect();
        let shows = |x, y| views.iter().map(|view| view.shows(&block_at(x, y))).collect::<Vec<_>>();
        assert_eq!(
            [shows(18, 4), shows(30_000, -100)],
            [[true, false, true], [true, true, false]],
            "the higher place is in the higher view"
        );
        assert!(views[1..].iter().all(|view| view.shows_single_cells()));
        rig.answer("G", "+3001");
    }
    let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
    rig.keys("A");
    assert!(rig.shows("nothing here but spaceships") && rig.front().split.count() == 1);
}

#[test]
fn back_and_forward_and_a_bookmark_that_is_saved() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
    rig.answer("Shift+G", "-300, 2^70");
    let far = middle(&rig.front().view);
    rig.answer("Ctrl+Shift+B", "Far: out");
    rig.keys("M Ctrl+[");
    assert_eq!(middle(&rig.front().view), far);
    rig.keys("Ctrl+[ Ctrl+] Ctrl+]");
    assert_eq!(middle(&rig.front().view), Point::default());
    rig.keys("Ctrl+S Ctrl+N");

    rig.click("File");
    rig.click("Open recent");
    rig.click("a.rle");
    rig.finish_jobs();
    rig.choose("View, Go to");
    rig.click("Far: out");
    assert_eq!(middle(&rig.front().view), far);
}

#[test]
fn zooming_in_beside_a_far_speck_ends_on_it_with_the_pan_tool() {
    let mut rig = Rig::with_files(&[("a.rle", FAR_BLOCKS)]);
    assert_eq!(rig.app().choices.tool, Tool::Pan);
    rig.hover(rig.point_of(1_000_000, 1_000_000) + vec2(25.0, -14.0));
    for _ in 0..32 {
        rig.send([Event::MouseWheel {
            unit: MouseWheelUnit::Line,
            delta: vec2(0.0, 1.0),
            modifiers: Modifiers::NONE,
        }]);
    }
    rig.settle();
    let view = &rig.front().view;
    assert!(view.cell_width() > 4.0 && view.shows(&block_at(1_000_000, 1_000_000)));

    let map = rig.place_of("Minimap");
    rig.drag(&[map.left_top() + vec2(20.0, 10.0)]);
    assert!(rig.front().view.shows(&block_at(0, 0)));
    rig.answer("Shift+G", "900000, 990000");
    rig.click("Nearest cells");
    assert!(rig.front().view.shows(&block_at(1_000_000, 1_000_000)) && !rig.shows("Nearest cells"));
    rig.keys("Ctrl+N");
    assert!(rig.app().choices.tool == Tool::Draw && rig.paints("Drag to draw some cells, then press Play"));
}

#[test]
fn the_command_palette_finds_actions_patterns_and_rules() {
    let mut rig = Rig::with_files(&[]);
    rig.answer("Ctrl+P", "acorn");
    assert_eq!(rig.tab_names(), ["Acorn"]);
    rig.answer("Ctrl+P", "highlife");
    assert_eq!(rig.front().snapshot.pattern.rule.to_string(), "B36/S23");
    rig.answer("Ctrl+P", "light the");
    assert!(rig.app().settings.light);
}

#[test]
fn hyperspeed_says_when_a_pattern_has_settled_and_not_of_one_that_grows() {
    for (stem, settles) in [("r-pentomino", true), ("pentadecathlon", true), ("gosper-glider-gun", false)] {
        let mut rig = Rig::with_files(&[("a.rle", Bundled::named(stem).text)]);
        rig.press("H");
        rig.run_steps(30);
        rig.settle();
        assert_eq!(rig.shows("seems to have settled"), settles, "{stem}");
    }
}
