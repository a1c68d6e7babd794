//! Playing a large pattern at 60 generations a second, as the window does, beside stepping all of it for each frame.
//!
//!     cargo bench --bench play -- FILE...

#[expect(dead_code, reason = "this benchmark opens its patterns through the worker")]
mod support;

use std::sync::Arc;
use std::time::{Duration, Instant};

use lightcone::Options;
use lightcone_core::geom::Rect;
use lightcone_core::light_cone::LightCone;
use lightcone_core::render::{CLOSEST_ZOOM, Camera, Raster, Scenery, Style, Target};
use lightcone_documents::document::{Message, Snapshot, Source, Watch};
use lightcone_documents::worker::{DocumentHandle, LONGEST_BATCH, OnShow, Playback, Worker};
use support::milliseconds;

const SIZE: [usize; 2] = [1920, 1080];
const RATE: u32 = 60;
const GENERATIONS: u32 = 600;
/// Stepping the whole for each frame is too slow to wait for, so it is stopped here and its memory is scaled up.
const GENERATIONS_OF_THE_WHOLE: u32 = 100;
const BYTES_PER_MIB: f64 = 1024.0 * 1024.0;

struct Player {
    worker: Worker,
    document: DocumentHandle,
    snapshot: Option<Snapshot>,
}

impl Player {
    fn open(file: &str) -> Self {
        let (worker, simulation) = Worker::new(&Options::default(), None, Arc::new(|| ())).unwrap();
        simulation.spawn().unwrap();
        let document = worker.new_document();
        document.send(Message::Open { source: Source::File(file.into()), like: None });
        worker.show(document.id(), Watch::default());
        let mut player = Self { worker, document, snapshot: None };
        player.wait_for_worker();
        player
    }

    fn take_news(&mut self) -> &Snapshot {
        self.snapshot =
            self.worker.take_news().snapshots.remove(&self.document.id()).or(self.snapshot.take());
        self.snapshot.as_ref().expect("the pattern opens")
    }

    fn wait_for_worker(&mut self) {
        while !self.worker.is_idle() {
            std::thread::sleep(Duration::from_millis(1));
            let mut news = self.worker.take_news();
            self.snapshot = news.snapshots.remove(&self.document.id()).or(self.snapshot.take());
        }
    }
}

/// Plays a file, and prints what that was like. The view is fitted, or has one cell to a pixel.
fn play(file: &str, is_fitted: bool, most_lag: u32, generations: u32) {
    let mut player = Player::open(file);
    let start = player.take_news().pattern.clone();
    let first_bytes = start.plane.store().bytes();
    let bounds = start.plane.bounds().expect("the pattern has cells");
    let mut camera = Camera::fitting(&bounds, SIZE, CLOSEST_ZOOM);
    if !is_fitted {
        camera.zoom_about(0.0, [0.0; 2], SIZE);
        camera.centre_on(&Rect::new(start.plane.cell_near(&bounds.centre()).unwrap(), 1u8, 1u8));
    }
    let areas = [camera.view(SIZE)];
    let mut light_cone = LightCone::new().unwrap();
    let mut raster = Raster::default();
    let mut pixels = vec![[0; 4]; SIZE[0] * SIZE[1]];
    let mut frame_times = Vec::new();
    let mut new_pictures = 0;
    let mut shown = start.generation.clone();

    player.document.steer(|playback| {
        playback.set_rate(RATE.into());
        playback.play();
    });
    let began = Instant::now();
    let mut last_frame = began;
    while shown < &start.generation + generations {
        let due = began + Duration::from_secs(frame_times.len() as u64) / RATE;
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        let seconds = std::mem::replace(&mut last_frame, Instant::now()).elapsed().as_secs_f64();
        frame_times.push(milliseconds(|| {
            let mut pattern = player.take_news().pattern.clone();
            let suits = LightCone::suits(&pattern, &areas[0]);
            let generation =
                match player.document.next_frame(seconds, if suits || is_fitted { most_lag } else { 1 }) {
                    OnShow::Snapshot => pattern.generation.clone(),
                    OnShow::Ahead(generation) => generation,
                    OnShow::Unchanged => return,
                };
            if generation > pattern.generation && suits {
                pattern = light_cone.at(&pattern, &areas, &generation).unwrap();
            }
            new_pictures += usize::from(generation != shown);
            shown = generation;
            let target = &mut Target { pixels: &mut pixels, stride: SIZE[0], size: SIZE };
            raster.draw(target, Scenery::of(&pattern), &camera, &Style::default());
        }));
    }
    let seconds = began.elapsed().as_secs_f64();
    let grown =
        (start.plane.store().bytes() - first_bytes) as f64 * f64::from(GENERATIONS) / f64::from(generations);
    let pause = milliseconds(|| {
        player.document.steer(Playback::pause);
        player.wait_for_worker();
    });
    assert!(player.take_news().pattern.generation >= shown);
    frame_times.sort_by(f64::total_cmp);
    println!(
        "{:.0} generations a second, {:.0}% of frames new, 99 in 100 within {:.1} ms, {:.0} MiB, paused in {pause:.0} ms",
        f64::from(generations) / seconds,
        100.0 * new_pictures as f64 / frame_times.len() as f64,
        frame_times[frame_times.len() * 99 / 100],
        (first_bytes as f64 + grown) / BYTES_PER_MIB,
    );
}

fn main() {
    for file in support::jobs(&[]) {
        println!("{file}");
        print!("  The whole for each frame: ");
        play(&file, false, 1, GENERATIONS_OF_THE_WHOLE);
        print!("  Cell by cell: ");
        play(&file, false, LONGEST_BATCH, GENERATIONS);
        print!("  Fitted: ");
        play(&file, true, LONGEST_BATCH, GENERATIONS);
    }
}
