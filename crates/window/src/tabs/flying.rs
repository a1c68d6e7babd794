//! Taking a tab's view and its speed through a flight's plan.

use lightcone_core::analysis::{FLIGHT_RATE, FlightPlan, Itinerary};
use lightcone_documents::document::{Request, Study};

use super::flight_under_way::FlightUnderWay;
use super::tab::Tab;

/// The camera may be this many frames ahead of the cells or behind them, which keeps it smooth while steps come unevenly.
const SLACK_FRAMES: f64 = 3.0;

impl Tab {
    pub(super) fn ask_for_flight(&mut self, itinerary: Itinerary) {
        self.flight = None;
        self.note_start();
        let study = Study::PlanFlight { itinerary, size: self.view.size(), scale: self.view.scale.into() };
        self.pause_and_request(Request::Study(study));
    }

    pub(super) fn start_flight(&mut self, plan: FlightPlan) {
        let frames = plan.frames_at(FLIGHT_RATE);
        let start = &self.snapshot.pattern.generation;
        let generations = plan.generations(frames).into_iter().map(|passed| start + passed).collect();
        let mut shot = plan.shot(0.0, frames);
        shot.camera.is_slanted = self.view.camera.is_slanted;
        self.stop_following();
        self.view.jump(|camera, _| camera.clone_from(&shot.camera));
        self.document.steer(|playback| {
            playback.set_step(shot.step.clone());
            playback.set_rate(FLIGHT_RATE.into());
            playback.play();
        });
        self.flight =
            Some(FlightUnderWay { plan, generations, frame: 0.0, camera: shot.camera, step: shot.step });
    }

    /// Carries any flight on by some seconds, and returns whether it goes on. It keeps to the generation on show, so a
    /// pattern that is slow to run gets a slower flight.
    pub fn fly(&mut self, seconds: f32) -> bool {
        let Some(mut flight) = self.flight.take() else { return false };
        let playback = self.document.playback();
        if !playback.is_playing() || playback.is_hyperspeed() || self.view.camera != flight.camera {
            return false;
        }
        let frames = flight.generations.len();
        let reached = flight
            .generations
            .partition_point(|at| *at <= self.snapshot.generation_on_show)
            .saturating_sub(1);
        let by_the_clock = flight.frame + f64::from(seconds) * f64::from(FLIGHT_RATE);
        flight.frame = by_the_clock
            .clamp(reached as f64 - SLACK_FRAMES, reached as f64 + SLACK_FRAMES)
            .max(flight.frame);

        flight.camera = flight.plan.shot(flight.frame, frames).camera;
        flight.camera.is_slanted = self.view.camera.is_slanted;
        self.view.set_camera(flight.camera.clone());
        let step = flight.plan.shot(reached as f64, frames).step;
        if step != flight.step {
            self.document.steer(|playback| playback.set_step(step.clone()));
            flight.step = step;
        }
        // The run goes on after the last frame, at the speed that suits the last view.
        self.flight = (reached + 1 < frames).then_some(flight);
        self.flight.is_some()
    }
}
