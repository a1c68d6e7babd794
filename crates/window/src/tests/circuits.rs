//! Snapping, the preview, measuring and labels.

use egui::Pos2;
use lightcone_core::formats::Label;
use lightcone_core::geom::Point;
use lightcone_core::render::{Colour, colour_of_state};
use lightcone_patterns::Bundled;
use naive::Cells;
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
    assert!(rig.shows("All is restored. Glider leaves to the north-east."));
    rig.keys("X");
    rig.finish_looking_ahead();
    assert!(rig.shows("All is restored. Glider leaves to the south-west."));
    assert_eq!((rig.cells(), rig.tab_names()), (picture(naive::GLIDER), vec!["a.rle".into()]));

    rig.click_cell(42, 40);
    rig.finish_jobs();
    let part = &rig.cells() - &picture(naive::GLIDER);
    assert!(!rig.shows("restored"));
    rig.answer("G", "600");
    let glider = &rig.cells() - &part;
    assert!(glider.len() == 5 && glider.iter().all(|(x, y)| *x < 0 && *y > 100), "{glider:?}");
}

#[test]
fn snapping_and_the_preview_can_be_turned_off() {
    let mut rig = with_ghost(GLIDER, Bundled::named("eater").text);
    point_at(&mut rig, 42, 40);
    assert!(rig.shows("All is restored. Glider stopped."));
    rig.keys("Shift+S Shift+P");
    rig.finish_looking_ahead();
    assert!(!rig.shows("restored"));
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
    for (x, expected) in [(24, "It touches nothing"), (12, "lock removed")] {
        rig.hover(rig.point_of(x, 12));
        rig.finish_jobs();
        rig.finish_looking_ahead();
        assert!(rig.shows(expected), "{expected}");
    }
    rig.button(rig.point_of(12, 12), false);
    rig.settle();
    assert!(!rig.shows("removed"));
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

/// A glider and a Snark that it flies into.
fn with_a_snark() -> (Rig, Cells) {
    let mut rig = with_ghost(GLIDER, Bundled::named("snark").text);
    point_at(&mut rig, 40, 40);
    rig.click_cell(40, 40);
    rig.finish_jobs();
    let snark = &rig.cells() - &picture(naive::GLIDER);
    (rig, snark)
}

#[test]
fn a_click_takes_a_whole_part_which_slides_along_its_lane_and_is_deleted_alone() {
    let (mut rig, snark) = with_a_snark();
    let &(x, y) = snark.first().unwrap();
    rig.keys("Ctrl+K F4");
    rig.click_cell(x, y);
    rig.finish_jobs();
    rig.finish_looking_ahead();
    assert_eq!(naive::cells(rig.front().snapshot.selected_shape.as_ref().unwrap()), snark);
    rig.button(rig.point_of(x, y), true);
    point_at(&mut rig, x + 12, y + 8);
    assert!(rig.shows("All is restored."));
    rig.button(rig.point_of(x + 12, y + 8), false);
    rig.finish_jobs();
    assert_eq!(rig.cells(), &picture(naive::GLIDER) | &naive::moved(&snark, 10, 10));
    rig.keys("Del");
    assert_eq!(rig.cells(), picture(naive::GLIDER));
}

#[test]
fn deleting_what_was_just_pasted_spares_what_lies_in_its_rectangle() {
    let mut rig = with_ghost("2o$2o!", "o9$9bo!");
    rig.click_cell(0, 1);
    rig.keys("Del");
    assert_eq!(rig.cells(), picture("OO OO"));
}

#[test]
fn a_chain_of_conduits_is_built_at_generation_0_by_clicking_their_names() {
    let mut rig = with_ghost("x = 0, y = 0\n!", Bundled::named("syringe").text);
    rig.click_cell(0, 0);
    for name in ["Fx77", "F117", "NW31"] {
        rig.finish_jobs();
        rig.finish_looking_ahead();
        rig.click(name);
    }
    rig.keys("Ctrl+S");
    rig.finish_looking_ahead();
    assert!(!rig.shows("Herschel"));
    let saved = naive::cells(&rig.read("a.rle").file.pattern.plane);
    assert_eq!((&saved - &naive::run(&saved, &Default::default(), 0, 1000)).len(), 5);
}

#[test]
fn a_card_that_appears_under_the_pointer_does_not_trap_the_ghost() {
    let mut rig = with_ghost(GLIDER, Bundled::named("eater").text);
    point_at(&mut rig, 42, 40);
    for label in ["All is restored", "Click to place it."] {
        let place = rig.place_of(label).center();
        rig.hover(place);
        rig.keys("Esc Ctrl+V");
        rig.finish_looking_ahead();
        assert_eq!(rig.front().pointer.position, Some(place), "{label}");
        point_at(&mut rig, 42, 40);
    }
    rig.click("Cancel");
    rig.finish_jobs();
    assert!(rig.front().snapshot.ghost.is_none());
}

#[test]
fn labels_move_turn_cut_and_paste_with_their_cells() {
    let mut rig = Rig::with_files(&[("a.rle", "#C [[ LABEL 0 0 16 \"in\" LABEL 9 0 16 \"out\" ]]\n3o$o!")]);
    let labels = |rig: &Rig| {
        let all = Label::all_in(&rig.front().snapshot.comments).into_iter();
        Vec::from_iter(all.map(|label| format!("{} {} {}", label.text, label.cell.x, label.cell.y)))
    };
    rig.keys("Ctrl+A Alt+Down X");
    assert_eq!(labels(&rig), ["in 2 1", "out 9 0"]);
    rig.keys("Ctrl+X");
    assert_eq!(labels(&rig), ["out 9 0"]);
    rig.keys("Ctrl+V X");
    rig.click_cell(5, 5);
    rig.finish_jobs();
    let &(x, y) = rig.cells().first().unwrap();
    assert_eq!(labels(&rig), ["out 9 0".into(), format!("in {x} {y}")]);
    rig.keys("Ctrl+Z Ctrl+Z");
    assert_eq!(labels(&rig), ["in 2 1", "out 9 0"]);
}

#[test]
fn a_piece_is_wound_back_by_a_typed_count_as_one_undo_or_shows_why_not() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
    rig.keys("Ctrl+A");
    rig.choose("Edit, Turn and time, Advance or wind back by…");
    rig.submit("-100");
    rig.finish_jobs();
    assert_eq!(rig.cells(), naive::moved(&picture(naive::GLIDER), -25, -25));
    rig.keys("Ctrl+Z");
    assert_eq!(rig.cells(), picture(naive::GLIDER));

    let mut rig = Rig::with_files(&[("a.rle", "b2o57b2o$2o58b2o$bo!")]);
    rig.keys("Ctrl+A Shift+B");
    assert_eq!(naive::cells(rig.front().annotations.not_wound_back.as_ref().unwrap()), picture(".OO OO .O"));
}

#[test]
fn later_edits_are_moved_to_the_start_only_if_that_gives_the_same_future() {
    for (place, can_move) in [(30, true), (4, false)] {
        let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
        rig.answer("G", "41");
        rig.clipboard = Some("3o!".into());
        rig.keys("4 Ctrl+V");
        rig.click_cell(place, 4);
        rig.finish_jobs();
        let edited = rig.cells();
        rig.choose("Run, Move later edits to the start");
        assert_eq!(rig.front().snapshot.span.edits.is_empty(), can_move);
        assert_eq!(rig.shows("another future"), !can_move);
        rig.answer("G", "41");
        assert_eq!(rig.cells(), edited);
    }
}

#[test]
fn a_gun_of_a_typed_period_is_one_box() {
    let mut rig = Rig::with_files(&[("a.rle", "x = 0, y = 0, rule = LifeHistory\n!")]);
    rig.choose("Edit, Build a gun or a loop…");
    rig.submit("720");
    rig.finish_jobs();
    let view = &rig.front().view;
    assert!(
        view.camera.view(view.size()).height
            > rig.front().snapshot.ghost.as_ref().unwrap().region.rect.height
    );
    rig.click_cell(0, 0);
    rig.keys("Ctrl+K F6");
    assert!(rig.shows("720"));
    rig.choose("Edit, Build a gun or a loop…");
    rig.submit("30");
    rig.finish_jobs();
    assert!(rig.shows("not that quick"));
}

#[test]
fn a_route_takes_a_glider_from_a_clicked_lane_to_a_clicked_part_as_one_undo() {
    // The eater has the glider that the library gives it.
    let own_glider = naive::moved(&picture(naive::GLIDER), 152, -8);
    let eater = naive::moved(&picture("OO O.O ..O ..OO"), 160, 0);
    let gliders = &picture(naive::GLIDER) | &own_glider;
    let cells = &gliders | &eater;
    let list: String = cells.iter().map(|(x, y)| format!("{x} {y}\n")).collect();
    for delay in [None, Some(2003)] {
        let mut rig = Rig::with_files(&[("a.lif", &format!("#Life 1.06\n{list}"))]);
        rig.choose("Edit, Tool, Route a glider");
        rig.click_cell(12, 12);
        rig.click_cell(160, 0);
        rig.finish_looking_ahead();
        if let Some(delay) = delay {
            rig.click("Exact delay…");
            rig.submit(&delay.to_string());
            rig.finish_looking_ahead();
            assert!(rig.shows("in 2,003 generations"));
        }
        rig.click("Place it");
        rig.finish_jobs();
        let still_lifes = &rig.cells() - &gliders;
        rig.answer("G", "4000");
        assert_eq!(rig.cells(), still_lifes);
        rig.keys("Ctrl+Z Ctrl+Z");
        assert_eq!(rig.cells(), cells);
    }
}

#[test]
fn a_part_is_taken_by_a_click_beside_it_or_by_a_box_round_it() {
    let (mut rig, snark) = with_a_snark();
    let &(x, y) = snark.first().unwrap();
    rig.keys("Ctrl+K F4");
    rig.click_cell(x, y - 1);
    rig.finish_jobs();
    assert_eq!(naive::cells(rig.front().snapshot.selected_shape.as_ref().unwrap()), snark);
    rig.keys("Ctrl+K");
    rig.drag(&[rig.point_of(12, 12), rig.point_of(70, 62)]);
    rig.finish_jobs();
    rig.finish_looking_ahead();
    rig.drag(&[rig.point_of(x, y), rig.point_of(x + 12, y + 8)]);
    rig.finish_jobs();
    assert_eq!(rig.cells(), &picture(naive::GLIDER) | &naive::moved(&snark, 10, 10));
}
