//! The places that a view has been in, for Back and Forward.

use std::time::{Duration, Instant};

use lightcone_core::render::Camera;

use super::action::Direction;

const MOST_VISITS: usize = 100;
/// Moves that follow each other more closely than this, as in a drag, are one move.
const PAUSE: Duration = Duration::from_millis(800);

#[derive(Clone, Default)]
pub struct Visits {
    /// By direction. The nearest is the last.
    cameras: [Vec<Camera>; 2],
    last_nudge: Option<Instant>,
}

impl Visits {
    /// The view is about to jump away from a place.
    pub fn leave(&mut self, camera: &Camera) {
        let [earlier, later] = &mut self.cameras;
        if earlier.last() != Some(camera) {
            earlier.push(camera.clone());
            earlier.drain(..earlier.len().saturating_sub(MOST_VISITS));
        }
        later.clear();
        self.last_nudge = None;
    }

    /// The view is about to be panned or zoomed a little.
    pub fn nudge(&mut self, camera: &Camera) {
        if self.last_nudge.is_none_or(|time| time.elapsed() > PAUSE) {
            self.leave(camera);
        }
        self.last_nudge = Some(Instant::now());
    }

    /// By direction.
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
