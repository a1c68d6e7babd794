//! The whole interface, with no display. The worker has no thread here: a job runs only when a test says so,
//! which is how a test makes one finish late.

mod arrivals;
mod building;
mod circuits;
mod editing;
mod finish;
mod flights;
mod journey;
mod keys;
mod lab;
mod library;
mod lost_work;
mod model;
mod nesting;
mod objects;
mod rig;
mod rule_files;
mod saving;
#[cfg(feature = "lua")]
mod scripts;
mod solve;
mod states;
mod tabs;
mod views;
mod watching;
