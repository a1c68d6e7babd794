//! Flights, on the canvas and in a film.

use lightcone_core::geom::{Point, Rect};

use super::rig::Rig;

/// A glider, and a block that is far from its path.
const FAR_APART: &str =
    "#C Bookmark at (1, 1), zoom 3: Glider\n#C Bookmark at (300, 1), zoom 0: Both\nbo600b2o$2bo599b2o$3o!";

/// Returns the zoom and the step after each step of a flight.
fn fly_to_the_end(rig: &mut Rig) -> Vec<(f64, u64)> {
    let mut seen = Vec::new();
    while rig.front().flight.is_some() {
        seen.push((
            rig.front().view.camera.zoom(),
            rig.front().document.playback().step().try_into().unwrap(),
        ));
        rig.run_steps(1);
        assert!(seen.len() < 2000, "the flight never ends");
    }
    seen
}

#[test]
fn one_click_flies_from_a_glider_to_the_whole_and_reset_comes_back() {
    let mut rig = Rig::with_files(&[("a.rle", FAR_APART)]);
    let before = rig.front().view.camera.clone();
    rig.choose("Fly out from a glider");
    let in_view = rig.front().view.camera.view(rig.front().view.size());
    assert!(in_view.contains(&Point::new(1, 1)) && in_view.width < 100u8.into());

    let seen = fly_to_the_end(&mut rig);
    assert!(seen.windows(2).all(|pair| pair[1].0 <= pair[0].0 && pair[1].1 >= pair[0].1), "{seen:?}");
    assert!(seen[0].1 == 1 && seen[seen.len() - 1].1 > 1, "{seen:?}");
    let front = rig.front();
    assert!(
        front.view.shows(&front.snapshot.pattern.plane.bounds().unwrap())
            && front.document.playback().is_playing()
    );
    rig.keys("Ctrl+R");
    assert!(rig.front().view.camera == before && rig.front().document.playback().step() == &1u8.into());
}

#[test]
fn moving_the_view_or_pausing_ends_a_flight() {
    let mut rig = Rig::with_files(&[("a.rle", FAR_APART)]);
    for key in ["Left", "Esc"] {
        rig.choose("Fly out from a glider");
        rig.run_steps(3);
        assert!(rig.front().flight.is_some());
        rig.press(key);
        assert!(rig.front().flight.is_none(), "{key}");
    }
}

#[test]
fn a_flight_between_bookmarks_ends_at_the_last() {
    let mut rig = Rig::with_files(&[("a.rle", FAR_APART)]);
    rig.choose("View, Go to, Fly between the bookmarks");
    let seen = fly_to_the_end(&mut rig);
    assert_eq!((seen[0].0, seen[seen.len() - 1].0), (3.0, 0.0));
    assert!(rig.front().view.shows(&Rect::new(Point::new(0, 0), 603u32, 3u8)));
}

#[test]
fn a_flight_is_exported_as_numbered_pictures() {
    let mut rig = Rig::with_files(&[("a.rle", "3o!")]);
    rig.resize(640.0, 520.0, 0.5);
    rig.press("Ctrl+E");
    rig.choose("Flight, Numbered PNGs");
    rig.press("Enter");
    rig.submit(&rig.path("out").to_string_lossy());
    rig.finish_jobs();
    assert!(rig.shows("Exported out-00001.png and the frames after it."));
    assert!(rig.path("out-00140.png").exists() && !rig.path("out-00141.png").exists());
}
