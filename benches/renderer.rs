//! The time to rasterise 1920×1080 pixels at every zoom, beside a plain fill of the same buffer.
//!
//!     cargo bench --bench renderer -- [FILE[@GENERATION]]...

mod support;

use std::hint::black_box;

use lightcone_core::editor::Command;
use lightcone_core::pattern::Pattern;
use lightcone_core::render::{
    Camera, Colours, Palette, Raster, Scenery, Shading, Style, TRAIL_FRAMES, Target,
};
use support::{Subject, median_milliseconds, milliseconds};

const SIZE: [usize; 2] = [1920, 1080];
/// The pixel that is zoomed about, which is off the centre so that tiles do not line up with the view.
const PIVOT: [f64; 2] = [1020.0, 600.0];
/// The zooms that are timed start this many doublings further out than the fitted view.
const BEYOND_FIT: i32 = 4;
/// The zooms that are timed go in quarters of a doubling up to this one, where a cell is 2 to this power pixels wide.
const CLOSEST_ZOOM: i32 = 6;
const RUNS: usize = 9;

fn median(work: impl FnMut()) -> f64 {
    median_milliseconds(RUNS, work)
}

/// Prints how much longer four views take to draw than one of the same total area, summed over every whole step of
/// zoom.
fn compare_views(pattern: &Pattern, fitted: &Camera, pixels: &mut [[u8; 4]]) {
    let mut raster = Raster::default();
    let mut seconds = [0.0; 2];
    for zoom in fitted.zoom() as i32..=CLOSEST_ZOOM {
        let mut camera = fitted.clone();
        camera.zoom_about(zoom.into(), PIVOT, SIZE);
        for (total, parts) in seconds.iter_mut().zip([1, 2]) {
            let size = SIZE.map(|side| side / parts);
            *total += median(|| {
                for (column, row) in (0..parts * parts).map(|part| (part % parts, part / parts)) {
                    let pixels = &mut pixels[row * size[1] * SIZE[0] + column * size[0]..];
                    raster.draw(
                        &mut Target { pixels, stride: SIZE[0], size },
                        Scenery::of(pattern),
                        &camera,
                        &Style::default(),
                    );
                }
            });
        }
    }
    println!("  Four views take {:.2} times as long as one", seconds[1] / seconds[0]);
}

fn main() {
    let mut pixels = vec![[0; 4]; SIZE[0] * SIZE[1]];
    let mut raster = Raster::default();
    for job in support::jobs(&["row-of-2-20.rle@524288", "max.rle@100000"]) {
        let mut subject = Subject::open(&job);
        subject.go_to_goal();
        // Each frame is of the next generation, as in a run.
        let mut planes = Vec::new();
        for _ in 0..=TRAIL_FRAMES + RUNS {
            subject.apply(Command::Advance(1u8.into()));
            planes.push(subject.pattern().plane.clone());
        }
        let pattern = subject.pattern();
        let fitted = Camera::fitting(
            &pattern.area_to_fit().expect("the pattern is not empty"),
            SIZE,
            CLOSEST_ZOOM.into(),
        );
        let fill = median(|| black_box(&mut pixels).fill(black_box([1, 2, 3, 255])));
        println!("{job}: a plain fill takes {fill:.2} ms");
        compare_views(pattern, &fitted, &mut pixels);
        for (name, style) in [
            ("Density", Style::default()),
            ("Any alive", Style { shading: Shading::AnyAlive, ..Style::default() }),
            ("Trails", Style { palette: Palette::new(Colours::Trails, false), ..Style::default() }),
        ] {
            let mut slowest_after_move = 0.0;
            let mut times_and_zooms = Vec::new();
            for quarters in 4 * (fitted.zoom() as i32 - BEYOND_FIT)..=4 * CLOSEST_ZOOM {
                let zoom = f64::from(quarters) / 4.0;
                let mut camera = fitted.clone();
                camera.zoom_about(zoom, PIVOT, SIZE);
                let target = &mut Target { pixels: &mut pixels, stride: SIZE[0], size: SIZE };
                let mut frames = planes.windows(TRAIL_FRAMES + 1);
                let mut draw_next = || {
                    let (plane, earlier) =
                        frames.next().and_then(<[_]>::split_last).expect("there is a frame for each run");
                    raster.draw(target, Scenery { plane, earlier, ..Scenery::of(pattern) }, &camera, &style);
                };
                let after_move = milliseconds(&mut draw_next);
                slowest_after_move = after_move.max(slowest_after_move);
                times_and_zooms.push((median(draw_next), zoom));
            }
            times_and_zooms.sort_by(|(a, _), (b, _)| a.total_cmp(b));
            let (typical, _) = times_and_zooms[times_and_zooms.len() / 2];
            let (worst, zoom) = times_and_zooms[times_and_zooms.len() - 1];
            println!(
                "  {name}: median {typical:.2} ms, worst {worst:.2} ms ({:.1} fills) at zoom 2^{zoom}; {slowest_after_move:.2} ms just after the view moves",
                worst / fill
            );
        }
    }
}
