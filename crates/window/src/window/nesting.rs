//! Opening a pattern as Life inside Life, at a speed at which the outer game can be watched.

use lightcone_core::circuits::nest::PERIOD;

use lightcone_documents::document::Source;
use lightcone_documents::worker::Playback;
use lightcone_patterns::Bundled;

use super::app::App;
use crate::panels::welcome::GALAXY;
use crate::tabs::row::Placement;
use crate::tabs::tab::Launch;

/// A generation of the outer game is shown in this many steps, so that its squares are seen to fill and to empty.
const STEPS_TO_A_GENERATION: u64 = 8;
const STEPS_A_SECOND: u64 = 16;

fn playing() -> Launch {
    let mut playback = Playback::default();
    playback.set_step((PERIOD.unsigned_abs() / STEPS_TO_A_GENERATION).into());
    playback.set_rate(STEPS_A_SECOND);
    playback.play();
    Launch::As(playback)
}

impl App {
    pub fn show_galaxy(&mut self) {
        self.show(Source::Nested(Box::new(Source::Bundled(Bundled::named(GALAXY)))), playing(), "");
    }

    /// Opens the front tab's selection, or else its whole pattern, nested in a new tab.
    pub fn nest_front(&mut self) {
        let snapshot = &self.tabs.front().snapshot;
        let region = snapshot.region().map(Box::new);
        let piece =
            Source::Piece { name: snapshot.name.clone(), pattern: snapshot.pattern.clone().into(), region };
        self.ask_to_open(Source::Nested(Box::new(piece)), Placement::NewTab, playing(), "");
    }
}
