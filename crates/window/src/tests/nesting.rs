//! Life inside Life, from the menu and from the first screen.

use lightcone_core::circuits::nest::{PERIOD, SIDE};
use lightcone_core::geom::{Point, Rect};
use naive::{Cells, picture};

use super::rig::Rig;

/// Returns the squares near the origin that are alive, which have over half as many cells again as a dead one.
fn live_squares(rig: &Rig) -> Cells {
    let plane = &rig.front().snapshot.pattern.plane;
    let population = |&(x, y): &(i64, i64)| {
        let mut count = 0;
        plane.each_cell_in(&Rect::new(Point::new(x * SIDE, y * SIDE), SIDE as u64, SIDE as u64), |_, _| {
            count += 1
        });
        count
    };
    let dead = population(&(-2, -2));
    (-1..3)
        .flat_map(|x| (-1..2).map(move |y| (x, y)))
        .filter(|square| 2 * population(square) > 3 * dead)
        .collect()
}

#[test]
fn a_selection_is_nested_in_a_new_tab_and_plays_the_same_game() {
    let mut rig = Rig::with_files(&[("a.rle", "x = 22, y = 2, rule = LifeHistory\n3A17.2A$20.2A!")]);
    rig.keys("F4");
    rig.click_cell(1, 0);
    rig.finish_jobs();
    rig.click("Explore");
    rig.click("Life inside Life");
    while rig.tab_names().len() < 2 {
        rig.simulation.work_once();
        rig.settle();
    }
    assert!(rig.front().document.playback().is_playing());
    rig.keys("Esc Ctrl+R");
    assert_eq!(rig.tab_names(), ["a.rle", "a.rle, nested"]);
    assert_eq!(live_squares(&rig), picture("OOO"));
    rig.answer("G", &PERIOD.to_string());
    assert_eq!(live_squares(&rig), [(1, -1), (1, 0), (1, 1)].into());
}

#[test]
fn another_rule_is_refused_by_name() {
    let mut rig = Rig::with_files(&[("a.rle", "x = 3, y = 1, rule = B36/S23\n3o!")]);
    rig.choose("Explore, Life inside Life");
    assert!(rig.shows("only Life (B3/S23) can be nested") && rig.tab_names() == ["a.rle"]);
}
