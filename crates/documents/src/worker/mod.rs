//! The thread that the workspace runs on. The window sends it messages and draws its snapshots, and never
//! waits for it.
//!
//! Every message names its document, and gets one reply, in the order in which they were sent. The thread
//! does one thing at a time: a message if there is one, or else a step of the front document's run if one
//! is due, or else an idle task for an open panel. A message cancels a step or an idle task at once, which costs
//! little, because the memo keeps what had been computed.

mod backups;
mod handle;
mod lead;
mod mailbox;
mod playback;
mod script_host;
mod simulation;
mod speed;
#[cfg(test)]
mod tests;

pub use handle::{DocumentHandle, OnShow, Worker};
pub use lead::LONGEST_BATCH;
pub use mailbox::{Activity, News, Reply, Waker};
pub use playback::{Playback, SLOWEST_NOTCH};
pub use simulation::Simulation;
