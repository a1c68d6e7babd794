//! The places that a view has been in, for Back and Forward.

use std::time::{Duration, Instant};

use lightcone_core::render::Camera;

use super::action::Direction;

const MOST_VISITS: usize = 100;
/// Moves that follow each other more closely than this, as in a drag, are one move.
const PAUSE: Duration = Duration::from_millis(800);

#[derive(Clone, Default)]
pub struct Visits {
    /// The cameras to go back to, and those to go forward to. The nearest is the last in each list.
    cameras: [Vec<Camera>; 2],
    last_nudge: Option<Instant>,
}

impl Visits {
    /// Records the place that the view is about to jump away from.
    pub fn leave(&mut self, camera: &Camera) {
        let [earlier, later] = &mut self.cameras;
        if earlier.last() != Some(camera) {
            earlier.push(camera.clone());
            earlier.drain(..earlier.len().saturating_sub(MOST_VISITS));
        }
        later.clear();
        self.last_nudge = None;
    }

    /// Records the place that the view is about to be panned or zoomed from, unless this move continues the last one.
    pub fn nudge(&mut self, camera: &Camera) {
        if self.last_nudge.is_none_or(|time| time.elapsed() > PAUSE) {
            self.leave(camera);
        }
        self.last_nudge = Some(Instant::now());
    }

    /// Whether there is a place to go back to, and whether there is one to go forward to.
    pub fn has_any(&self) -> [bool; 2] {
        self.cameras.each_ref().map(|cameras| !cameras.is_empty())
    }

    pub fn go(&mut self, direction: Direction, from: &Camera) -> Option<Camera> {
        let camera = self.cameras[direction as usize].pop()?;
        self.cameras[1 - direction as usize].push(from.clone());
        self.last_nudge = None;
        Some(camera)
    }
}
