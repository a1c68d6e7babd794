//! Someone who has read nothing, and has only the mouse: watching, Hyperspeed and drawing, in any order.

use egui::{Event, Modifiers, MouseWheelUnit, PointerButton, Pos2, pos2, vec2};
use fastrand::Rng;
use lightcone_core::geom::Point;
use lightcone_documents::document::Source;
use lightcone_patterns::{BUNDLED, Bundled};

use super::rig::{GLIDER, Rig};
use crate::model::intent::Intent;
use crate::model::menus::{MENUS, Place};
use crate::panels::tour::STOPS;

const ACTS: usize = 6;
/// A run is cut short at this population, which keeps the patterns that explode from taking long.
const MOST_CELLS: u32 = 20_000;
/// The buttons of the toolbar and of the canvas, but for those that open a box or a panel.
const BUTTONS: [&str; 17] = [
    "Reset",
    "Play",
    "Pause",
    "Step",
    "Hyperspeed",
    "Hold this speed",
    "Draw",
    "Erase",
    "Select",
    "Move",
    "Clear",
    "Undo",
    "Zoom in",
    "Zoom out",
    "Show everything",
    "Follow the pattern",
    "Close-up",
];

fn showing(stem: &str) -> Rig {
    let mut rig = Rig::with_files(&[]);
    open(&mut rig, Bundled::named(stem));
    rig
}

fn open(rig: &mut Rig, pattern: &'static Bundled) {
    let id = rig.front().id();
    rig.app_mut().carry_out(id, Intent::Open(Source::Bundled(pattern)));
    rig.finish_jobs();
}

fn is_playing(rig: &Rig) -> bool {
    rig.front().document.playback().is_playing()
}

fn wheel(rig: &mut Rig, at: Pos2, notches: i32) {
    rig.hover(at);
    for _ in 0..notches.abs() {
        let delta = vec2(0.0, notches.signum() as f32);
        rig.send([Event::MouseWheel { unit: MouseWheelUnit::Line, delta, modifiers: Modifiers::NONE }]);
    }
}

fn let_time_pass(rig: &mut Rig, steps: usize) {
    for _ in 0..steps {
        let is_heavy = rig.front().snapshot.pattern.plane.tree_size().squares() > 2000;
        if is_playing(rig) && !(is_heavy && rig.front().snapshot.population > MOST_CELLS.into()) {
            rig.run_steps(1);
        }
    }
    rig.finish_gliding();
}

/// All that the user can see, with the pointer out of the way.
fn sight(rig: &mut Rig) -> impl PartialEq + use<> {
    rig.hover(pos2(500.0, 10.0));
    rig.frame();
    let texts: Vec<String> = rig.painted_texts().into_iter().map(|(text, ..)| text).collect();
    (rig.pixels(), texts, rig.idle_buttons())
}

fn click_any_button(rig: &mut Rig, random: &mut Rng) -> String {
    let mut buttons = rig.idle_buttons();
    let name_of = |label: &str| BUTTONS.into_iter().find(|name| label == *name);
    // Clear ends the interest of a pattern, so it comes up less often.
    buttons.retain(|(label, _)| name_of(label).is_some_and(|name| name != "Clear" || random.u8(..4) == 0));
    let (label, place) = random.choice(buttons).unwrap();
    rig.app_mut().notices.clear();
    let before = sight(rig);
    rig.drag(&[place.center()]);
    rig.finish_jobs();
    assert!(sight(rig) != before, "{label} has no effect that can be seen");
    label
}

fn act(rig: &mut Rig, random: &mut Rng) -> String {
    let point = pos2(random.u32(100..900) as f32, random.u32(140..260) as f32);
    let slider = rig.place_of("Speed");
    match random.u8(..12) {
        0 => wheel(rig, point, random.i32(-8..=8)),
        1 => rig.drag(&[point, point + vec2(60.0, 20.0)]),
        2 => (0..2).for_each(|_| rig.drag(&[point])),
        3 => rig.drag(&[slider.lerp_inside(vec2(random.f32() * 0.6, 0.5))]),
        4 | 5 if !rig.shows("Hold this speed") => rig.click("Hyperspeed"),
        _ => return click_any_button(rig, random),
    }
    rig.finish_jobs();
    "a gesture".into()
}

/// At most one click after Play, a pattern that grows is in sight and is seen to change.
fn check_that_growth_shows(rig: &mut Rig) {
    if !is_playing(rig) {
        rig.click("Play");
    }
    if rig.shows("Follow the pattern") {
        rig.click("Follow the pattern");
    }
    rig.run_steps(2);
    rig.finish_gliding();
    let (population, first) = (rig.front().snapshot.population.clone(), rig.pixels());
    let mut has_changed = false;
    for _ in 0..8 {
        if !has_changed {
            rig.run_steps(1);
            has_changed = rig.shows("Close-up") || rig.pixels() != first;
        }
    }
    let front = rig.front();
    assert!(has_changed || front.snapshot.population <= population, "it grows, and the picture is frozen");
    let plane = &front.snapshot.pattern.plane;
    assert!(plane.is_empty() || front.view.shows_any_of(plane), "the picture is blank");
}

fn check_that_two_clicks_lead_to_drawing(rig: &mut Rig) {
    rig.choose("Draw");
    let slider = rig.place_of("Speed");
    rig.drag(&[slider.lerp_inside(vec2(0.32, 0.5))]);
    assert!(rig.paints("Normal speed") && !is_playing(rig) && rig.front().view.can_aim_at_cells());

    let view = &rig.front().view;
    let point = view.rect.center() - vec2(0.0, 60.0);
    let (cell, old) = (view.cell(point), rig.front().snapshot.pattern.clone());
    rig.drag(&[point]);
    rig.finish_jobs();
    let is_on_grid = |cell: &Point| {
        let place = lightcone_core::geom::Rect::new(cell.clone(), 1u8, 1u8);
        old.rule.grid().is_none_or(|grid| grid.margin(&place) >= 0.into())
    };
    let new = &rig.front().snapshot.pattern;
    assert_eq!(new.plane.state_at(&cell) != old.plane.state_at(&cell), is_on_grid(&cell));
}

#[test]
fn whatever_is_clicked_growth_shows_buttons_work_and_drawing_is_near() {
    let first_seed = std::env::var("JOURNEY_SEED").map_or(0, |seed| seed.parse().unwrap());
    let mut rig = Rig::with_files(&[]);
    rig.resize(1200.0, 500.0, 1.0);
    for (seed, pattern) in (first_seed..).zip(BUNDLED) {
        println!("{}, seed {seed}", pattern.stem);
        let mut random = Rng::with_seed(seed);
        open(&mut rig, pattern);
        for _ in 0..ACTS {
            println!("  {}", act(&mut rig, &mut random));
            let_time_pass(&mut rig, random.choice([0, 2, 12]).unwrap());
        }
        check_that_growth_shows(&mut rig);
        check_that_two_clicks_lead_to_drawing(&mut rig);
        rig.keys("Ctrl+W Ctrl+Enter");
    }
}

#[test]
fn the_first_screen_runs_and_hyperspeed_is_a_trip_that_ends_where_one_can_draw() {
    let mut rig = Rig::with_files(&[]);
    assert!(is_playing(&rig) && rig.shows("Take the two-minute tour"));
    rig.click("Hyperspeed");
    rig.run_steps(40);
    assert!(rig.front().view.shows(&rig.front().snapshot.pattern.plane.bounds().unwrap()));
    rig.choose("Pause");
    assert!(rig.paints("Normal speed"));

    rig.click("Play");
    rig.run_steps(3);
    assert!(rig.shows("Close-up"), "from so far out, nothing else moves");
    rig.choose("Draw");
    assert!(
        rig.front().view.cell_width() == 16.0
            && rig.front().view.shows_any_of(&rig.front().snapshot.pattern.plane)
    );
    rig.drag(&[pos2(300.0, 300.0), pos2(450.0, 300.0)]);
    let camera = rig.front().view.camera.clone();
    rig.choose("Play");
    rig.run_steps(3);
    assert!(rig.front().view.camera == camera, "the drawing stays in sight");
    rig.choose("Follow the pattern");
    assert!(rig.front().view.shows(&rig.front().snapshot.pattern.plane.bounds().unwrap()));
}

#[test]
fn a_held_speed_outlasts_a_pause_but_not_drawing() {
    let mut rig = showing("gosper-glider-gun");
    rig.click("Hyperspeed");
    rig.run_steps(30);
    rig.choose("Hold this speed, Pause");
    assert!(rig.front().document.playback().step().bits() > 20);
    rig.choose("Draw");
    assert!(rig.paints("Normal speed"));
}

#[test]
fn a_run_stops_with_a_word_when_everything_has_died() {
    for rule in ["B3/S23", "LifeHistory", "B3/S23:T60,60"] {
        for button in ["Play", "Hyperspeed"] {
            let mut rig = showing("diehard");
            rig.answer("R", rule);
            rig.click(button);
            rig.run_steps(140);
            rig.settle();
            assert!(
                rig.shows("Every cell has died") && !is_playing(&rig) && rig.paints("Normal speed"),
                "{rule}"
            );
        }
    }
}

#[test]
fn reset_says_where_a_later_drawing_has_gone() {
    let mut rig = Rig::with_files(&[("a.rle", "o!")]);
    rig.keys("Space Space");
    rig.click_cell(1, 1);
    rig.click("Reset");
    rig.finish_jobs();
    assert!(rig.shows("What you drew at generation 2 comes back"));
}

#[test]
fn from_very_far_out_the_cells_are_a_few_turns_of_the_wheel_or_a_double_click_away() {
    let mut rig = showing("gosper-glider-gun");
    rig.answer("G", "2^62");
    assert!(rig.front().view.camera.zoom() < -50.0);
    let middle = rig.front().view.rect.center();
    let can_draw = |rig: &Rig| {
        rig.front().view.can_aim_at_cells()
            && rig.front().view.shows_any_of(&rig.front().snapshot.pattern.plane)
    };
    wheel(&mut rig, middle, 40);
    assert!(can_draw(&rig));
    wheel(&mut rig, middle, -40);
    assert!(rig.front().view.shows(&rig.front().snapshot.pattern.plane.bounds().unwrap()));
    for _ in 0..2 {
        rig.drag(&[middle + vec2(40.0, 0.0)]);
    }
    assert!(can_draw(&rig));
}

#[test]
fn the_eraser_erases_and_the_right_button_opens_a_menu() {
    let mut rig = Rig::with_files(&[("a.rle", "5o!")]);
    rig.choose("Erase");
    rig.drag(&[rig.point_of(-2, 0), rig.point_of(1, 0)]);
    rig.finish_jobs();
    assert_eq!(rig.cells(), [(2, 0), (3, 0), (4, 0)].into());
    let pos = rig.point_of(8, 3);
    for item in ["Select all", "Clear inside"] {
        rig.hover(pos);
        for pressed in [true, false] {
            rig.send([Event::PointerButton {
                pos,
                button: PointerButton::Secondary,
                pressed,
                modifiers: Modifiers::NONE,
            }]);
        }
        rig.settle();
        rig.choose(item);
    }
    assert!(rig.cells().is_empty());
}

#[test]
fn the_tour_goes_from_the_rules_to_an_empty_grid_and_leaves_one_tab() {
    let mut rig = Rig::with_files(&[]);
    rig.choose("Take the two-minute tour, Next");
    let digits = |rig: &Rig, digit: &str| {
        let canvas = rig.front().view.rect;
        rig.painted_texts()
            .iter()
            .filter(|(text, place, _)| text == digit && canvas.contains_rect(*place))
            .count()
    };
    assert_eq!(["1", "2", "3"].map(|digit| digits(&rig, digit)), [8, 5, 2]);
    rig.choose("Show the next generation");
    assert_eq!(rig.generation(), 1u8.into());
    for _ in 2..STOPS.len() {
        rig.choose("Next");
    }
    rig.choose("Done");
    assert!(rig.tab_names() == ["Untitled"] && !rig.app().choices.shows_neighbour_counts);
    rig.choose("Help, Welcome, A glider gun");
    assert!(is_playing(&rig) && rig.shows("Gosper glider gun."));
}

#[test]
fn the_inspector_still_picks_nodes_after_a_large_pattern_has_been_opened() {
    let mut rig = showing("wedge");
    rig.choose("Explore, How HashLife works");
    open(&mut rig, Bundled::named("gosper-glider-gun"));
    rig.click_cell(0, 4);
    rig.finish_jobs();
    assert!(rig.shows("generations on") && !rig.front().snapshot.is_changed);
}

#[test]
fn the_palette_finds_common_words() {
    type Effect = fn(&Rig) -> bool;
    let cases: [(&str, Effect); 3] = [
        ("help", |rig| rig.shows("Change keys…")),
        ("gif", |rig| rig.shows("One period")),
        ("clear", |rig| rig.cells().is_empty()),
    ];
    for (typed, has_happened) in cases {
        let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
        std::fs::create_dir(rig.path("scripts")).unwrap();
        std::fs::write(rig.path("scripts/gif.lua"), "").unwrap();
        rig.answer("Ctrl+P", typed);
        assert!(has_happened(&rig), "{typed}");
    }
}

fn assert_within_window(rig: &Rig, case: &str) {
    let context = &rig.app().context;
    let window = context.content_rect().expand(1.0);
    let layers = context.memory(|memory| memory.areas().visible_layer_ids());
    for rect in layers.into_iter().filter_map(|layer| context.memory(|memory| memory.area_rect(layer.id))) {
        assert!(window.contains_rect(rect), "{case}: {rect:?} is not within {window:?}");
    }
}

#[test]
fn no_menu_box_or_card_leaves_a_small_window() {
    // The second is the window that a screen of 1600 by 1000 gets at a scale of 2.
    for (width, height, scale) in [(800.0, 600.0, 1.0), (768.0, 430.0, 2.0)] {
        let mut rig = Rig::with_files(&[]);
        rig.resize(width, height, scale);
        assert_within_window(&rig, "the welcome");
        rig.choose("Take the two-minute tour");
        for _ in 1..STOPS.len() {
            assert_within_window(&rig, "the tour");
            rig.choose("Next");
        }
        // This brings out nearly every item that shows only when it applies.
        open(&mut rig, Bundled::named("r-pentomino-history"));
        rig.keys("Space Ctrl+A Ctrl+C Ctrl+D F6 Ctrl+V");
        assert_within_window(&rig, "the cards");
        for menu in MENUS {
            rig.click(menu.title);
            assert_within_window(&rig, menu.title);
            for group in menu.groups {
                if let Place::Submenu(title) | Place::Family(title) = group.place {
                    rig.hover(rig.place_of(title).center());
                    rig.settle();
                    assert_within_window(&rig, title);
                }
            }
            rig.keys("Escape");
        }
        rig.keys("Esc");
        rig.click_cell(-8, -4);
        rig.keys("Space");
        rig.click_cell(-9, -4);
        for key in [
            "G", "E", "V", "Shift+G", "Ctrl+5", "Ctrl+B", "Ctrl+E", "Ctrl+,", "Ctrl+P", "F1", "Ctrl+O",
            "Ctrl+S", "Ctrl+L", "Ctrl+Q",
        ] {
            rig.keys(key);
            assert!(rig.app().is_covered(), "{key}");
            assert_within_window(&rig, key);
            rig.keys("Escape Escape");
        }
    }
}
