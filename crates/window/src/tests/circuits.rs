//! Snapping, the preview, measuring and labels.

use egui::Pos2;
use lightcone_core::formats::Label;
use lightcone_core::geom::Point;
use lightcone_core::render::{Colour, colour_of_state};
use lightcone_patterns::Bundled;
use naive::picture;

use super::rig::{GLIDER, Rig};
use crate::tabs::painter::Painter;

fn with_ghost(file: &str, ghost: &str) -> Rig {
    let mut rig = Rig::with_files(&[("a.rle", file)]);
    rig.clipboard = Some(ghost.into());
    rig.keys("4 Ctrl+V");
    rig
}

fn point_at(rig: &mut Rig, x: i64, y: i64) {
    rig.hover(rig.point_of(x, y));
    rig.finish_looking_ahead();
}

fn colour_at(rig: &Rig, Pos2 { x, y }: Pos2) -> Colour {
    let size = [1200, 780];
    let mut pixels = vec![Colour::default(); size[0] * size[1]];
    Painter::default().paint(rig.app().picture(), &mut pixels, size);
    pixels[y as usize * size[0] + x as usize]
}

#[test]
fn a_part_snaps_flips_and_is_placed_as_its_preview_shows() {
    let mut rig = with_ghost(GLIDER, Bundled::named("buckaroo").text);
    point_at(&mut rig, 42, 40);
    assert!(rig.shows("all is restored. Leaving: glider to the north-east."));
    rig.keys("X");
    rig.finish_looking_ahead();
    assert!(rig.shows("all is restored. Leaving: glider to the south-west."));
    assert_eq!((rig.cells(), rig.tab_names()), (picture(naive::GLIDER), vec!["a.rle".into()]));

    rig.click_cell(42, 40);
    rig.finish_jobs();
    let part = &rig.cells() - &picture(naive::GLIDER);
    assert!(!rig.shows("generations"));
    rig.answer("G", "600");
    let glider = &rig.cells() - &part;
    assert!(glider.len() == 5 && glider.iter().all(|(x, y)| *x < 0 && *y > 100), "{glider:?}");
}

#[test]
fn snapping_and_the_preview_can_be_turned_off() {
    let mut rig = with_ghost(GLIDER, Bundled::named("eater").text);
    point_at(&mut rig, 42, 40);
    assert!(rig.shows("all is restored. No new spaceship leaves."));
    rig.keys("Shift+S Shift+P");
    rig.finish_looking_ahead();
    assert!(!rig.shows("generations"));
    rig.click_cell(42, 40);
    rig.finish_jobs();
    assert_eq!(rig.cells().len(), 5 + 7 + 5);
}

#[test]
fn a_selection_has_a_preview_while_it_is_dragged() {
    let mut rig = Rig::with_files(&[("a.rle", "bo$2bo$3o10$22b2o$22b2o!")]);
    rig.keys("F4");
    rig.click_cell(22, 12);
    rig.finish_jobs();
    rig.button(rig.point_of(22, 12), true);
    for (x, expected) in [(24, "it touches nothing"), (12, "what is red is destroyed")] {
        rig.hover(rig.point_of(x, 12));
        rig.finish_jobs();
        rig.finish_looking_ahead();
        assert!(rig.shows(expected), "{expected}");
    }
    rig.button(rig.point_of(12, 12), false);
    rig.settle();
    assert!(!rig.shows("destroyed"));
}

#[test]
fn a_ghost_shows_its_states_and_its_envelope_goes_under_live_cells() {
    let mut rig =
        with_ghost("x = 1, y = 1, rule = LifeHistory\nA!", "x = 3, y = 1, rule = LifeHistory\nBBC!");
    rig.keys("6 Shift+P");
    point_at(&mut rig, 1, 0);
    let look = rig.front().snapshot.pattern.rule.look();
    let palette = rig.app().settings.style().palette;
    for (x, state) in [(0, 1), (1, 2), (2, 3)] {
        let shown = colour_at(&rig, rig.point_of(x, 0));
        let distance = |state: &u8| {
            let own = colour_of_state(look, *state, &palette);
            (0..3).map(|channel| u32::from(own[channel].abs_diff(shown[channel]))).sum::<u32>()
        };
        assert_eq!((0..7).min_by_key(distance), Some(state), "{x}");
    }
    rig.click_cell(1, 0);
    rig.finish_jobs();
    assert_eq!(rig.states(), naive::states::picture("ABC"));
}

#[test]
fn ships_and_distances_are_measured() {
    let mut rig = Rig::with_files(&[("a.rle", "3o8b3o$2bo10bo$bo10bo!")]);
    rig.hover(rig.point_of(0, 0));
    rig.settle();
    assert!(rig.paints("Glider, flying north-east"));
    rig.keys("Shift+R");
    assert!(rig.paints("Glider: north-east, lane 2, white, timing −4   (xq4_153)"));
    rig.click_cell(0, 0);
    rig.answer("G", "8");
    rig.click_cell(13, -2);
    rig.hover(rig.point_of(0, 9));
    rig.settle();
    assert!(rig.paints("Beside the first: 11 lanes apart, other colour, 22 generations ahead"));
    rig.drag(&[rig.point_of(0, 5), rig.point_of(7, 3)]);
    assert!(rig.paints("Ruler: 7 right, 2 up   NW–SE lanes 9   NE–SW lanes 5"));
    rig.keys("Esc");
    assert!(rig.painted_texts().iter().all(|(text, ..)| !text.contains("lane")));
    assert_eq!(rig.tab_names(), ["a.rle"]);
}

#[test]
fn a_label_is_placed_moved_edited_saved_and_deleted() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
    let labels = |rig: &mut Rig| {
        rig.finish_jobs();
        let all = Label::all_in(&rig.front().snapshot.comments).into_iter();
        all.map(|label| (label.cell, label.text)).collect::<Vec<_>>()
    };
    rig.keys("Shift+L");
    rig.click_cell(8, -3);
    rig.submit("Way in");
    assert_eq!(labels(&mut rig), [(Point::new(8, -3), "Way in".into())]);
    assert!(rig.paints("Way in"));
    rig.drag(&[rig.point_of(9, -3), rig.point_of(7, 0), rig.point_of(-4, 5)]);
    assert_eq!(labels(&mut rig), [(Point::new(-5, 5), "Way in".into())]);
    rig.click_cell(-5, 5);
    rig.submit("Way\\nout");
    rig.finish_jobs();
    rig.keys("Ctrl+S Ctrl+Shift+C");
    assert!(rig.clipboard.as_ref().unwrap().contains("#C [[ LABEL -5 5 16 \"Way\\nout\" ]]\n"));
    assert_eq!(Label::all_in(&rig.read("a.rle").file.comments)[0].text, "Way\nout");
    rig.click_cell(-5, 5);
    rig.submit(" ");
    assert_eq!(labels(&mut rig), []);
    rig.keys("Ctrl+Z Ctrl+Z Ctrl+Z");
    assert_eq!(labels(&mut rig), [(Point::new(8, -3), "Way in".into())]);
    assert_eq!(rig.cells(), picture(naive::GLIDER));
}
