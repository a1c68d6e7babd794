//! A second tab, which shows beside the front one.

use lightcone_core::editor::{Command, UndoGroup};
use lightcone_documents::document::{DocumentId, Request};
use num_bigint::BigInt;

use super::tab::Tab;

pub struct Pair {
    /// The tab of the pair that is not in front.
    pub partner: DocumentId,
    pub lock: Option<Lock>,
}

/// A lock between two tabs, under which the partner has the front tab's view and keeps pace with its generations.
pub struct Lock {
    /// How many generations the partner is ahead.
    lead: BigInt,
    /// The front tab's generation when the partner was last told to catch up.
    followed: BigInt,
    group: UndoGroup,
}

fn generation_of(tab: &Tab) -> BigInt {
    tab.snapshot.pattern.generation.clone().into()
}

impl Lock {
    pub fn new(front: &Tab, partner: &Tab) -> Self {
        let followed = generation_of(front);
        Self { lead: generation_of(partner) - &followed, followed, group: UndoGroup::unique() }
    }

    pub fn hold(&mut self, front: &Tab, partner: &mut Tab) {
        partner.view.set_camera(front.view.camera.clone());
        let generation = generation_of(front);
        if generation != self.followed && partner.document.is_idle() {
            let goal = (&generation + &self.lead).to_biguint().unwrap_or_default();
            partner.document.request(Request::Do(
                Command::GoTo(goal.max(partner.snapshot.span.first.clone())),
                self.group,
            ));
            self.followed = generation;
        }
    }
}
