//! How far a tab has got in a flight.

use lightcone_core::analysis::FlightPlan;
use lightcone_core::render::Camera;
use num_bigint::BigUint;

pub struct FlightUnderWay {
    pub plan: FlightPlan,
    /// The generation of each of the plan's frames.
    pub generations: Vec<BigUint>,
    /// The frame that the camera is at.
    pub frame: f64,
    /// The camera and the step that the flight last set. Any other camera is the user's, and ends the flight.
    pub camera: Camera,
    pub step: BigUint,
}
