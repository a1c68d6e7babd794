//! The whole interface, with no display. The worker has no thread here: a job runs only when a test says so,
//! which is how a test makes one finish late.

mod editing;
mod keys;
mod lost_work;
mod model;
mod rig;
mod states;
mod tabs;
