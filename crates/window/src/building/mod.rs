//! The boxes and cards for building circuits.

mod advancing;
mod conduits;
mod machines;
mod routing;
mod verdict;

pub use advancing::AdvancePieceBox;
pub use conduits::offer_conduits;
pub use machines::MachineBox;
pub use routing::{DelayBox, show_route};
pub use verdict::{mark_of, summary_of};
