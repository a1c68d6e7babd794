//! The box that takes the ghost or the selection on, or back, by a typed count.

use lightcone_core::count::{brief, parse_signed};
use lightcone_core::editor::Command;
use lightcone_core::error::Error;
use num_bigint::Sign;

use crate::dialogs::form::{Dialog, Form, Reading};
use crate::model::intent::Intent;
use crate::model::scene::Scene;

const WIDTH: f32 = 380.0;
/// An edit cannot be cancelled, so a piece is advanced by no more generations than these.
const MOST_GENERATIONS: u32 = 1 << 20;

pub struct AdvancePieceBox(String);

impl Default for AdvancePieceBox {
    fn default() -> Self {
        Self("-100".into())
    }
}

impl Dialog for AdvancePieceBox {
    fn show(&mut self, form: &mut Form, _: &Scene) {
        form.title("Advance or wind back by", WIDTH);
        let command = form.field(&mut self.0, |text| {
            let (sign, count) = parse_signed(text)?.into_parts();
            let words = brief(&count);
            match sign {
                Sign::NoSign => Err(Error::Invalid("type 100 to advance it, or -100 to wind it back".into())),
                Sign::Plus if count > MOST_GENERATIONS.into() => {
                    Err(Error::Limit("a piece can be advanced by at most 2^20 generations at a time".into()))
                }
                Sign::Plus => Ok(Reading {
                    value: Command::AdvancePiece(count),
                    description: format!("It goes on by {words}. A minus sign winds it back."),
                }),
                Sign::Minus => Ok(Reading {
                    value: Command::WindBack(count),
                    description: format!("It goes back by {words}, if all of it repeats."),
                }),
            }
        });
        form.submit("Go", command.map(Intent::from));
    }
}
