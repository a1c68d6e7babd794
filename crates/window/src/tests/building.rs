//! Selecting, finding, and naming what has been built.

use egui::{Event, Modifiers, vec2};
use lightcone_core::geom::{Point, Rect};
use naive::picture;

use super::rig::{GLIDER, Rig};

fn selection(rig: &mut Rig) -> Option<[i64; 4]> {
    rig.finish_jobs();
    let Rect { x, y, width, height, .. } = rig.front().snapshot.selection.clone()?;
    Some([x, y, width.into(), height.into()].map(|number| number.try_into().unwrap()))
}

fn type_in(rig: &mut Rig, field: &str, text: &str) {
    rig.click(field);
    rig.press("End");
    for letter in text.chars() {
        rig.send([Event::Text(letter.into())]);
    }
    rig.finish_jobs();
}

#[test]
fn the_name_author_and_comments_are_edited_saved_and_undone() {
    let mut rig = Rig::with_files(&[("a.rle", "#C one\no!")]);
    rig.keys("I");
    type_in(&mut rig, "Author", "me");
    type_in(&mut rig, "Comments", " two");
    type_in(&mut rig, "Name", "Dot");
    rig.keys("Ctrl+S");
    let text = std::fs::read_to_string(rig.path("a.rle")).unwrap();
    assert!(text.contains("#N Dot\n#O me\n#C one two\n"), "{text}");
    rig.keys("Escape Ctrl+Z Ctrl+Z");
    assert!(rig.paints("one") && rig.paints("me") && !rig.paints("Dot"));
    rig.keys("Ctrl+T");
    type_in(&mut rig, "Name", "New");
    assert_eq!(rig.tab_names(), ["*a.rle", "*New"]);
}

#[test]
fn the_present_can_be_made_the_start_and_that_undone() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
    rig.answer("G", "40");
    let moved = rig.cells();
    rig.answer("G", "=7");
    rig.keys("Space Ctrl+R");
    assert_eq!((rig.generation(), rig.cells()), (7u8.into(), moved.clone()));
    rig.click("Run");
    rig.click("Make this generation 0");
    rig.finish_jobs();
    assert_eq!((rig.generation(), rig.cells()), (0u8.into(), moved));
    rig.keys("Ctrl+Z Ctrl+Z Ctrl+Z Ctrl+Z");
    assert_eq!(rig.generation(), 40u8.into());
    rig.keys("Ctrl+R");
    assert_eq!(rig.cells(), picture(naive::GLIDER));
}

#[test]
fn handles_resize_a_selection_and_shift_click_extends_it() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
    rig.keys("Ctrl+A F4");
    let outline = |rig: &Rig| rig.front().view.screen_rect(rig.front().snapshot.selection.as_ref().unwrap());
    let corner = outline(&rig).right_bottom();
    rig.drag(&[corner, corner + vec2(32.0, 16.0)]);
    assert_eq!(selection(&mut rig), Some([0, 0, 5, 4]));
    let edge = outline(&rig).left_center();
    rig.drag(&[edge, edge + vec2(-48.0, 64.0)]);
    assert_eq!(selection(&mut rig), Some([-3, 0, 8, 4]));
    rig.hold(Modifiers::SHIFT);
    rig.click_cell(9, -2);
    assert_eq!(selection(&mut rig), Some([-3, -2, 13, 6]));
    assert_eq!(rig.cells(), picture(naive::GLIDER));
}

#[test]
fn the_view_scrolls_while_a_drag_is_past_its_edge() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
    rig.keys("F4");
    let outside = rig.front().view.rect.right_center() + vec2(40.0, 0.0);
    rig.button(rig.point_of(0, 0), true);
    rig.hover(outside);
    let at_first = i64::try_from(rig.front().view.cell(outside).x).unwrap();
    for _ in 0..40 {
        rig.frame();
    }
    rig.button(outside, false);
    let [left, _, width, _] = selection(&mut rig).unwrap();
    assert!(left == 0 && width > at_first + 15, "{at_first} {width}");
}

#[test]
fn the_draw_tool_draws_in_a_selection_and_moves_it_with_ctrl() {
    let mut rig = Rig::with_files(&[("a.rle", "o2$2bo!")]);
    rig.keys("Ctrl+A");
    rig.drag(&[rig.point_of(0, 1), rig.point_of(2, 1)]);
    rig.hold(Modifiers::COMMAND);
    rig.drag(&[rig.point_of(1, 1), rig.point_of(2, 1)]);
    rig.finish_jobs();
    assert_eq!(rig.cells(), picture(".O .OOO ...O"));
}

#[test]
fn a_lasso_and_a_click_select_only_their_own_cells() {
    let mut rig = Rig::with_files(&[("a.rle", "o5bo6$o5bo$7bo!")]);
    rig.keys("Shift+F4");
    rig.drag(&[rig.point_of(-1, -1), rig.point_of(9, -1), rig.point_of(-1, 9)]);
    rig.keys("Del");
    assert_eq!(rig.cells(), [(6, 6), (7, 7)].into());
    rig.keys("Ctrl+Z F4");
    rig.click_cell(7, 7);
    assert_eq!(selection(&mut rig), Some([6, 6, 2, 2]));
    rig.click_cell(3, 3);
    assert_eq!(selection(&mut rig), None);
}

#[test]
fn go_to_x_y_takes_any_spelling() {
    let mut rig = Rig::with_files(&[("a.rle", GLIDER)]);
    for (text, x, y) in [("100,-200", 100, -200), ("(−1,000, 2^62)", -1000, 1i64 << 62), ("7 1e3", 7, 1000)]
    {
        rig.answer("Shift+G", text);
        let view = &rig.front().view;
        assert_eq!(view.cell(view.rect.center()), Point::new(x, y));
    }
    rig.answer("Shift+G", "1,000,200");
    assert!(rig.shows("a comma and a space"));
}

#[test]
fn copy_all_tile_invert_and_advance_outside() {
    let mut rig = Rig::with_files(&[("a.rle", "obo!")]);
    rig.keys("Ctrl+C F4");
    assert!(rig.clipboard.as_ref().unwrap().ends_with("obo!\n"));
    rig.drag(&[rig.point_of(0, 3), rig.point_of(6, 3)]);
    rig.keys("Ctrl+Shift+V");
    assert_eq!(rig.cells(), picture("O.O . . O.OO.OO"));
    rig.keys("Ctrl+I Shift+Space");
    assert_eq!(rig.cells(), picture(". . . .O..O"));
}

#[test]
fn find_lights_up_copies_of_the_selection_or_the_clipboard_until_they_change() {
    let mut rig = Rig::with_files(&[("a.rle", "bo6b3o5b2o$2bo5bo7b2o$3o6bo!")]);
    rig.keys("F4");
    rig.click_cell(1, 0);
    rig.keys("Ctrl+F");
    assert!(rig.shows("Found 2 copies"));
    assert_eq!(rig.front().annotations.finding.as_ref().unwrap().found.cells.population(), 10u8.into());
    rig.clipboard = Some("2o$2o!".into());
    rig.keys("Ctrl+K Ctrl+F");
    assert!(rig.shows("Found 1 copy"));
    rig.keys("Space");
    assert!(!rig.shows("Found"));
}

#[test]
fn the_offer_of_a_pasted_rule_outlasts_the_paste_and_loses_no_state() {
    let mut rig = Rig::with_files(&[("a.rle", "o!")]);
    rig.clipboard = Some("x = 3, y = 1, rule = LifeHistory\nCDE!".into());
    rig.keys("Ctrl+V Esc");
    assert!(!rig.shows("Switch the rule"));
    rig.keys("Ctrl+V");
    rig.click_cell(2, 0);
    rig.finish_jobs();
    rig.click("Switch the rule");
    rig.finish_jobs();
    assert_eq!(rig.states(), naive::states::picture("ACDE"));
    assert!(!rig.shows("Switch the rule") && !rig.shows("left out"));
}

#[test]
fn what_is_wound_back_runs_forward_to_the_same_cells() {
    let mut random = fastrand::Rng::with_seed(1);
    let objects = [naive::GLIDER, "OOO", ".O..O O.... O...O OOOO.", "OO OO"].map(naive::picture);
    for _ in 0..4 {
        let placed =
            (0..6).flat_map(|i| naive::moved(&objects[random.usize(..4)], 30 * i, random.i64(0..40)));
        let list: String = placed.map(|(x, y)| format!("{x} {y}\n")).collect();
        let mut rig = Rig::with_files(&[("a.lif", &list)]);
        let cells = rig.cells();
        rig.keys("Ctrl+A Shift+B Shift+B Shift+B");
        assert_ne!(rig.cells(), cells);
        rig.answer("G", "3");
        assert_eq!(rig.cells(), cells);
    }
    let mut rig = Rig::with_files(&[("a.rle", "b2o$2o$bo!")]);
    rig.keys("Ctrl+A Shift+B");
    assert!(rig.shows("does not repeat when left alone"));
}

#[test]
fn nothing_is_wound_back_off_the_grid_or_into_what_is_not_selected() {
    let at_an_edge = "#CXRLE Pos=-10,-10\nx = 3, y = 3, rule = B3/S23:T20,20\nbo$2bo$3o!";
    let past_a_block = "2o$2o3$5bo$6bo$4b3o!";
    let past_a_wall = "x = 7, y = 7, rule = LifeHistory\n$.F3$5.A$6.A$4.3A!";
    for (text, corner) in [(at_an_edge, -10), (past_a_block, 4), (past_a_wall, 4)] {
        let mut rig = Rig::with_files(&[("a.rle", text)]);
        rig.keys("F4");
        rig.click_cell(corner + 1, corner);
        let mut earlier_cells = vec![rig.cells()];
        for _ in 0..20 {
            rig.keys("Shift+B");
            earlier_cells.push(rig.cells());
        }
        assert!(rig.shows("it would leave the grid, or touch"), "{text}");
        earlier_cells.dedup();
        rig.answer("G", &(earlier_cells.len() - 1).to_string());
        assert!(earlier_cells[0].is_subset(&rig.cells()), "{text}");
    }
}

#[test]
fn a_copy_for_a_forum_has_the_comments_in_code_tags() {
    let mut rig = Rig::with_files(&[("a.rle", "#N Row\n#C a [/code] b\nx = 3, y = 1\n3o!")]);
    rig.keys("Ctrl+Shift+C");
    let expected = "[code]\n#N Row\n#C a (/code] b\nx = 3, y = 1, rule = B3/S23\n3o!\n[/code]\n";
    assert_eq!(rig.clipboard.as_deref(), Some(expected));
    assert!(!rig.shows("only the selection"));
    rig.keys("Ctrl+A Ctrl+Shift+C");
    assert!(rig.shows("only the selection"));
}
