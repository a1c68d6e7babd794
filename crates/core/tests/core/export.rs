//! Pictures and animations.

use std::io::Cursor;

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, Frame};
use lightcone_core::analysis::{FLIGHT_RATE, Itinerary, Planner};
use lightcone_core::control::{Control, Stage};
use lightcone_core::engine::Engine;
use lightcone_core::error::Result;
use lightcone_core::export::*;
use lightcone_core::export::{FlightFilm, Medium, numbered_path};
use lightcone_core::formats::Bookmark;
use lightcone_core::formats::Label;
use lightcone_core::geom::Point;
use lightcone_core::options::Options;
use lightcone_core::pattern::Pattern;
use lightcone_core::render::{Colours, Palette, Style, TRAIL_FRAMES};
use lightcone_core::rule::Rule;
use lightcone_core::universe::Universe;
use lightcone_patterns::Bundled;

fn plain(length: Length) -> Export {
    Export {
        size: [90, 90],
        style: Style { grid_lines: false, ..Style::default() },
        camera: None,
        area: None,
        follow: None,
        length,
        step: 1u8.into(),
        frames_a_second: 10,
        earlier: Vec::new(),
        labels: Vec::new(),
        medium: Medium::Gif,
    }
}

fn bundled(stem: &str) -> Pattern {
    Universe::read(Bundled::named(stem).text.as_bytes(), &Options::default(), &Control::new())
        .unwrap()
        .file
        .pattern
}

fn frames(export: &Export, pattern: &Pattern) -> Result<Vec<Frame>> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.gif");
    export.save(&path, &mut Engine::new(1).unwrap(), pattern, Stage::whole(&Control::new()))?;
    let file = Cursor::new(std::fs::read(path).unwrap());
    Ok(GifDecoder::new(file).unwrap().into_frames().collect_frames().unwrap())
}

#[test]
fn an_animation_keeps_a_still_life_in_one_place() {
    let block = naive::moved(&naive::picture("OO OO"), -8, -8);
    let pattern = naive::pattern(&(&block | &naive::picture(naive::GLIDER)), &Rule::default(), 4 << 20);
    let frames = frames(&Export { step: 4u8.into(), ..plain(Length::Frames(10)) }, &pattern).unwrap();
    assert_eq!(frames.len(), 10);
    // The block is above the glider, so it has the first lit pixel.
    let first_lit =
        |frame: &Frame| frame.buffer().pixels().position(|pixel| pixel.0 == Palette::DARK.ramp[2]);
    let block_corner = first_lit(&frames[0]).unwrap();
    for frame in &frames {
        assert_eq!(first_lit(frame), Some(block_corner));
    }
    assert_ne!(frames[0].buffer(), frames[9].buffer());
}

#[test]
fn a_label_is_drawn_in_its_place_in_every_frame() {
    let label = Label { cell: Point::new(0, -6), fraction: [0.0; 2], zoom: 8.0, text: "Block".into() };
    let export = Export { labels: vec![label], ..plain(Length::Frames(2)) };
    for frame in frames(&export, &bundled("block")).unwrap() {
        let is_lit = |pixel: &image::Rgba<u8>| pixel.0[0] > 128;
        let lit_in = |rows: std::ops::Range<usize>| {
            frame
                .buffer()
                .rows()
                .take(rows.end)
                .skip(rows.start)
                .flatten()
                .filter(|pixel| is_lit(pixel))
                .count()
        };
        // From the top: the text, a gap, and the block.
        assert!(lit_in(0..42) > 100 && lit_in(42..55) == 0 && lit_in(55..90) > 100);
    }
}

#[test]
fn a_followed_ship_stays_in_one_place() {
    let export = Export { step: 4u8.into(), follow: "c/4 SE".parse().ok(), ..plain(Length::Frames(5)) };
    let frames = frames(&export, &bundled("glider")).unwrap();
    assert!(frames.iter().all(|frame| frame.buffer() == frames[0].buffer()));
}

#[test]
fn a_loop_has_one_period_of_the_pattern_or_of_the_area() {
    let gun = bundled("gosper-glider-gun");
    let count = |export: &Export, pattern: &Pattern| frames(export, pattern).map(|frames| frames.len());
    assert_eq!(count(&plain(Length::Loop), &bundled("glider")).unwrap(), 4);
    assert_eq!(
        count(&Export { step: 6u8.into(), ..plain(Length::Loop) }, &bundled("pentadecathlon")).unwrap(),
        5
    );
    assert!(count(&plain(Length::Loop), &gun).unwrap_err().to_string().contains("does not repeat"));
    assert_eq!(count(&Export { area: gun.plane.bounds(), ..plain(Length::Loop) }, &gun).unwrap(), 30);
}

#[test]
fn a_loop_with_trails_has_no_seam() {
    let style = Style { palette: Palette::new(Colours::Trails, false), ..Style::default() };
    let pattern = bundled("pentadecathlon");
    let looped = frames(&Export { style, ..plain(Length::Loop) }, &pattern).unwrap();
    let long = frames(&Export { style, ..plain(Length::Frames(TRAIL_FRAMES + 16)) }, &pattern).unwrap();
    assert!(looped[0].buffer() == long[TRAIL_FRAMES + 15].buffer() && looped[0].buffer() != long[0].buffer());
}

#[test]
fn every_frame_rate_takes_a_second_over_that_many_frames() {
    for rate in [1, 7, 30, 34, 49, 50] {
        let export = Export { frames_a_second: rate, size: [4, 4], ..plain(Length::Frames(rate as usize)) };
        let delays = frames(&export, &bundled("block"))
            .unwrap()
            .into_iter()
            .map(|frame| std::time::Duration::from(frame.delay()));
        assert_eq!(delays.sum::<std::time::Duration>().as_millis(), 1000, "{rate}");
    }
}

fn flight(itinerary: Itinerary, bookmarks: Vec<Bookmark>) -> Export {
    plain(Length::Flight(FlightFilm { itinerary, bookmarks, scale: 1.0, frames: None }))
}

fn assert_none_blank_or_frozen(frames: &[Frame], name: &str) {
    assert!(frames.len() > 50, "{name}");
    for (number, pair) in frames.windows(2).enumerate() {
        assert!(
            pair[0].buffer().pixels().any(|pixel| pixel.0 != Palette::DARK.background),
            "{name} is blank at {number}"
        );
        assert!(pair[0].buffer() != pair[1].buffer(), "{name} is frozen at {number}");
    }
}

#[test]
fn no_frame_of_a_flight_out_is_blank_or_frozen() {
    for stem in ["gosper-glider-gun", "snark-loop", "puffer-train", "pulsar", "row-of-2-20"] {
        let export = Export { size: [160, 120], ..flight(Itinerary::Out, Vec::new()) };
        assert_none_blank_or_frozen(&frames(&export, &bundled(stem)).unwrap(), stem);
    }
}

#[test]
fn a_flight_out_goes_from_the_one_glider_to_the_whole_in_steps_that_double() {
    let blinkers = (0..400).flat_map(|i| naive::moved(&naive::picture("OOO"), i % 20 * 500, i / 20 * 500));
    let glider = naive::moved(&naive::picture(naive::GLIDER), 7200, 1100);
    let pattern = &naive::pattern(&blinkers.chain(glider).collect(), &Rule::default(), 16 << 20);
    let size = [800, 600];
    let planner = Planner { engine: &mut Engine::new(1).unwrap(), pattern, size, control: &Control::new() };
    let plan = planner.plan(Itinerary::Out, &[], 1.0).unwrap();
    let count = plan.frames_at(FLIGHT_RATE);
    let shots: Vec<_> = (0..count).map(|frame| plan.shot(frame as f64, count)).collect();

    assert_eq!(
        (pattern.plane.states_in(&shots[0].camera.view(size)).len(), &shots[0].step),
        (5, &1u8.into())
    );
    let last = &shots[count - 1];
    assert!(last.camera.view(size).holds(&pattern.plane.bounds().unwrap()) && last.step >= 64u8.into());
    for pair in shots.windows(2) {
        assert!(
            pair[1].step.count_ones() == 1
                && pair[0].step <= pair[1].step
                && pair[1].step <= &pair[0].step * 2u8
        );
        assert!(pair[1].camera.zoom() <= pair[0].camera.zoom());
    }
}

#[test]
fn a_flight_between_far_bookmarks_rises_so_that_it_never_loses_sight_of_the_cells() {
    let one = naive::cells(&bundled("pentadecathlon").plane);
    let pattern = naive::pattern(&(&one | &naive::moved(&one, 300, 0)), &Rule::default(), 4 << 20);
    let at = |x: i32| Bookmark { name: "a".into(), cell: Point::new(x, 1), zoom: 2.0 };
    assert_none_blank_or_frozen(
        &frames(&flight(Itinerary::Bookmarks, vec![at(5), at(305)]), &pattern).unwrap(),
        "bookmarks",
    );
    let error = frames(&flight(Itinerary::Bookmarks, vec![at(5)]), &pattern).err().unwrap();
    assert!(error.to_string().contains("needs two"));
}

#[test]
fn numbered_pictures_are_the_frames_and_replace_no_others() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.png");
    let (export, glider) = (plain(Length::Frames(3)), bundled("glider"));
    let save = || export.save(&path, &mut Engine::new(1).unwrap(), &glider, Stage::whole(&Control::new()));
    save().unwrap();
    for (number, frame) in (1..).zip(frames(&export, &glider).unwrap()) {
        assert!(image::open(numbered_path(&path, number)).unwrap().into_rgba8() == *frame.buffer());
    }
    std::fs::remove_file(folder.path().join("run-00001.png")).unwrap();
    assert!(save().unwrap_err().to_string().contains("run-00002.png already exists"));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}
