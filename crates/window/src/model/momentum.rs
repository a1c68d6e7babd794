//! Zooming that gathers speed while the user keeps at it, so that any scale is a few turns of the wheel away.

/// A longer pause than this many seconds ends a run of zooms. It leaves time to put the finger back on the wheel.
const PAUSE: f64 = 0.7;
/// A run of zooms is not sped up until it has covered this many doublings, so that fine control is kept.
const UNHURRIED_DOUBLINGS: f64 = 1.0;
/// No notch covers more than this share of the way that is left, so a run slows down as it arrives.
const LARGEST_SHARE: f64 = 0.3;

#[derive(Clone, Copy, Default)]
pub struct Momentum {
    /// The doublings that this run of zooms has covered. They are negative if it is zooming out.
    covered: f64,
    last_time: f64,
}

impl Momentum {
    /// Returns the doublings to zoom by when some are `asked` for at a time, which is in seconds.
    /// `way_left` is how many doublings there are to the scale that the user is probably making for.
    pub fn boost(&mut self, asked: f64, time: f64, way_left: f64) -> f64 {
        if time - self.last_time > PAUSE || self.covered * asked < 0.0 {
            self.covered = 0.0;
        }
        self.last_time = time;
        let hurried = asked.abs() * (self.covered.abs() / UNHURRIED_DOUBLINGS);
        let doublings = hurried.min(way_left * LARGEST_SHARE).max(asked.abs()).copysign(asked);
        self.covered += doublings;
        doublings
    }
}
