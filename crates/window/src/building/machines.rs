//! The box that builds a gun or a loop of a typed period.

use lightcone_core::circuits::Machine;
use lightcone_core::circuits::routes::LONGEST_LOOP_PERIOD;
use lightcone_core::count::parse_count;
use lightcone_core::error::Error;
use lightcone_documents::document::Request;

use crate::dialogs::form::{Dialog, Form, Reading};
use crate::model::intent::Intent;
use crate::model::scene::Scene;

const WIDTH: f32 = 400.0;

pub struct MachineBox {
    machine: Machine,
    typed: String,
}

impl Default for MachineBox {
    fn default() -> Self {
        Self { machine: Machine::Gun, typed: "240".into() }
    }
}

impl Dialog for MachineBox {
    fn show(&mut self, form: &mut Form, scene: &Scene) {
        form.title("Build a gun or a loop", WIDTH);
        form.ui.horizontal(|ui| {
            ui.selectable_value(&mut self.machine, Machine::Gun, "A gun");
            ui.selectable_value(&mut self.machine, Machine::Loop, "A loop");
            ui.label("of this period:");
        });
        let machine = self.machine;
        let period = form.field(&mut self.typed, |text| {
            let period =
                i64::try_from(parse_count(text)?).ok().filter(|period| *period <= LONGEST_LOOP_PERIOD);
            let value = period.ok_or_else(|| Error::Limit("the period can be at most 2^32".into()))?;
            let description = match machine {
                Machine::Gun => format!("It will fire one glider in every {value} generations."),
                Machine::Loop => {
                    format!("Gliders will go round it, and it will repeat every {value} generations.")
                }
            };
            Ok(Reading { value, description })
        });
        let stamps_folder = scene.environment.stamps_folder.clone();
        form.submit(
            "Build",
            period.map(|period| Intent::Request(Request::Build { machine, period, stamps_folder })),
        );
    }
}
