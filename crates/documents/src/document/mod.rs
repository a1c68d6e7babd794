//! Open documents, with no window and no thread in them.
//!
//! A [`Document`] owns a pattern with its history, its file, what is saved and its plots. It applies a
//! [`Request`] and returns an [`Outcome`], and it alone knows whether saving or closing would lose
//! anything. A [`Workspace`] holds all the documents, and what they share: the store with its one memory
//! cap, the engine's threads and the clipboard.

mod clipboard;
mod closed;
mod description;
mod dispatch;
mod drawings;
mod file;
mod message;
mod open;
mod owner;
mod pieces;
mod plots;
mod recovery;
mod request;
mod resources;
mod rules;
mod saving;
mod scripted;
mod snapshot;
mod source;
mod study;
#[cfg(test)]
mod tests;
mod workspace;

pub use description::{CancelPolicy, Description};
pub use file::{Destination, FileVersion, Loss, Output, Question, file_name};
pub use message::Message;
pub use owner::Document;
pub use recovery::{Backup, RecoveryFile};
pub use request::{Consent, DocumentId, Outcome, Request};
pub use resources::{Notice, Severity};
pub use scripted::Rewrite;
pub use snapshot::{Snapshot, Span, Watch};
pub use source::{Object, Source};
pub use study::{Answer, Identity, Scope, Study, TakenCensus};
pub use workspace::Workspace;
