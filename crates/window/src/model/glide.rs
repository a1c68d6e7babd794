//! A smooth move of a view from one camera to another.

use lightcone_core::render::Camera;

/// A glide that does not change the zoom takes this many seconds.
const SHORTEST: f32 = 0.35;
/// A glide takes this many seconds longer for each doubling of the zoom.
const PER_DOUBLING: f32 = 0.04;
/// No glide takes more than this many seconds.
const LONGEST: f32 = 1.1;

#[derive(Clone)]
pub struct Glide {
    from: Camera,
    pub to: Camera,
    /// How much of the glide's time has passed, from 0 to 1.
    progress: f32,
}

impl Glide {
    pub fn new(from: Camera, to: Camera) -> Self {
        Self { from, to, progress: 0.0 }
    }

    /// Lets some seconds pass. Returns the camera to show then, or `None` once the glide has arrived.
    pub fn advance(&mut self, seconds: f32) -> Option<Camera> {
        let doublings = (self.to.zoom() - self.from.zoom()).abs() as f32;
        self.progress += seconds / (SHORTEST + doublings * PER_DOUBLING).min(LONGEST);
        // It slows down as it arrives, so that the eye can take in where it has come to.
        let share = 1.0 - (1.0 - self.progress).powi(2);
        (self.progress < 1.0).then(|| self.from.toward(&self.to, share.into()))
    }
}
