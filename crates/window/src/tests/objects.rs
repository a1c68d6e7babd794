//! Every tool that asks about objects gives the same answers for a pattern and for its History form.

use lightcone_core::geom::{Point, Rect};

use super::rig::Rig;
use crate::model::view::Tracking;

/// Two eaters, and a glider that flies away from them.
const PLAIN: &str = "x = 0, y = 0, rule = B3/S23\n2o8b2o$obo7bobo$2bo9bo$2b2o8b2o7$17bo$18bo$16b3o!";
/// The same, with marks on it and an envelope that joins it all up.
const MARKED: &str = "x = 0, y = 0, rule = LifeHistory
2A8B2C$ABA7BCDC$2BA9BE$2B2A8B2A$18B$18B$18B$18B$18B$18B$17BA$18BA$16B3A!";

fn answers(text: &str) -> Vec<String> {
    let mut rig = Rig::with_files(&[("a.rle", text)]);
    let mut answers = Vec::new();
    let identity = |rig: &Rig| {
        let identity = rig.front().annotations.identity.as_ref().unwrap();
        format!("{} {:?}", identity.verdict, identity.details)
    };
    let painted = |rig: &Rig, part: &str| {
        rig.painted_texts().into_iter().map(|(text, ..)| text).find(|text| text.contains(part)).unwrap()
    };

    rig.keys("F6");
    answers.push(identity(&rig));

    rig.hover(rig.point_of(10, 0));
    answers.push(painted(&rig, "which never changes"));

    rig.keys("F4");
    rig.click_cell(0, 0);
    rig.keys("Ctrl+F");
    let found = &rig.front().annotations.finding.as_ref().unwrap().found;
    answers.push(format!("found {} in {:?}", found.count, naive::cells(&found.cells)));

    rig.click_cell(17, 10);
    rig.keys("F6");
    assert_eq!(rig.front().snapshot.selection, Some(Rect::new(Point::new(16, 10), 3u8, 3u8)));
    answers.push(identity(&rig));

    rig.keys("Ctrl+K");
    rig.hold(egui::Modifiers::SHIFT);
    rig.drag(&[rig.point_of(-1, -1), rig.point_of(19, 13)]);
    rig.hold(egui::Modifiers::NONE);
    rig.finish_jobs();
    while rig.simulation.work_once().is_some() {}
    rig.settle();
    answers.push(painted(&rig, "Selection: "));

    rig.keys("Ctrl+K Shift+T");
    let Tracking::Follow(velocity) = &rig.front().view.tracking else { panic!("nothing is followed") };
    answers.push(velocity.to_string());

    rig.keys("C");
    let census = &rig.front().annotations.taken_census.as_ref().unwrap().census;
    answers.push(lightcone_core::analysis::CensusReport::of(census).text());
    answers
}

#[test]
fn a_pattern_and_its_history_form_have_the_same_objects() {
    let plain = answers(PLAIN);
    let expected = ["It settles", "Eater 1", "found 2", "c/4 diagonal", "19 alive", "c/4", "2  eater 1"];
    for (answer, part) in plain.iter().zip(expected) {
        assert!(answer.contains(part), "{answer}");
    }
    assert_eq!(answers(MARKED), plain);
    let with_distant_wall = MARKED.replace('!', "40$F!");
    assert_eq!(answers(&with_distant_wall), plain);
}
