//! The card that lists the conduits which fit where a Herschel comes out.

use egui::Ui;
use lightcone_core::circuits::Outlet;
use lightcone_core::count::brief;
use lightcone_core::editor::{Command, PasteMode};

use crate::model::intent::Intent;
use crate::model::scene::Scene;
use crate::model::view::View;

/// A view that is fitted to a growing circuit leaves this many cells round it, where the next conduit will go.
const ROOM_TO_GROW: u8 = 24;

pub fn offer_conduits(ui: &mut Ui, outlet: &Outlet, scene: &Scene, view: &View) -> Vec<Intent> {
    let pattern = &scene.snapshot.pattern;
    let generation = brief(&(&pattern.generation + outlet.wait.unsigned_abs()));
    let advice = if outlet.fitting.is_empty() {
        "No conduit in the library fits there."
    } else {
        "Add a conduit that fits:"
    };
    ui.label(format!("A Herschel comes out at generation {generation}. {advice}"));
    let mut intents = Vec::new();
    for (name, clip) in &outlet.fitting {
        if ui.button(*name).clicked() {
            intents.push(
                Command::PlaceSnapped {
                    clip: Box::new(clip.clone()),
                    mode: PasteMode::Or,
                    in_the_way: Vec::new(),
                }
                .into(),
            );
            let place = clip.region.rect.grown(ROOM_TO_GROW);
            let in_view = view.camera.view(view.size());
            if !in_view.holds(&place) {
                intents.push(Intent::FitTo(in_view.union(&place)));
            }
        }
    }
    intents
}
