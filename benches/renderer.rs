//! The time to rasterise 1920×1080 pixels at every zoom, beside a plain fill of the same buffer.
//!
//!     cargo bench --bench renderer -- [FILE[@GENERATION]]...

mod support;

use std::hint::black_box;

use lightcone::internal::{Camera, Raster, Shading, Style, Target};
use support::milliseconds;

const SIZE: [usize; 2] = [1920, 1080];

fn median(mut work: impl FnMut()) -> f64 {
    let mut times: Vec<f64> = (0..9).map(|_| milliseconds(&mut work)).collect();
    times.sort_by(f64::total_cmp);
    times[4]
}

fn main() {
    let (mut pixels, mut raster) = (vec![[0; 4]; SIZE[0] * SIZE[1]], Raster::default());
    for file in support::files(&["row-of-2-20.rle@524288", "max.rle@100000"]) {
        let (mut document, generation) = support::open(&file);
        support::go_to(&mut document, generation);
        let state = document.state();
        let fitted = Camera::fitting(&state.extent().expect("the pattern is not empty"), SIZE, 6.0);
        let fill = median(|| black_box(&mut pixels).fill(black_box([1, 2, 3, 255])));
        println!("{}: a plain fill takes {fill:.2} ms", file.display());
        for shading in [Shading::Density, Shading::AnyAlive] {
            let style = Style { shading, ..Style::default() };
            let zooms = (4 * (fitted.zoom() as i32 - 4)..=24).map(|quarters| f64::from(quarters) / 4.0);
            let mut times: Vec<(f64, f64)> = zooms
                .map(|zoom| {
                    let mut camera = fitted.clone();
                    camera.zoom_about(zoom, [1020.0, 600.0], SIZE);
                    let target = &mut Target { pixels: &mut pixels, stride: SIZE[0], size: SIZE };
                    (median(|| raster.draw(target, &state.plane, None, &camera, &style)), zoom)
                })
                .collect();
            times.sort_by(|a, b| a.0.total_cmp(&b.0));
            let (typical, (worst, zoom)) = (times[times.len() / 2].0, times[times.len() - 1]);
            println!(
                "  {shading:?}: median {typical:.2} ms, worst {worst:.2} ms ({:.1} fills) at zoom 2^{zoom}",
                worst / fill
            );
        }
    }
}
