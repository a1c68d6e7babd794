//! What can be sent to a workspace, together with the id of the document that it is for.

use std::path::PathBuf;
use std::sync::Arc;

use lightcone_core::control::Control;
use lightcone_core::error::Result;

use super::description::{CancelPolicy, Description};
use super::request::{Consent, DocumentId, Outcome, Request};
use super::source::Source;
use super::workspace::Workspace;

pub type WorkspaceJob = dyn Fn(&mut Workspace, &Control) -> Result<()> + Send + Sync;

#[derive(Clone)]
pub enum Message {
    /// Creates the document from a source. An empty document, or a soup with no rule, takes the rule of the document
    /// `like`.
    Open {
        source: Source,
        like: Option<DocumentId>,
    },
    /// Makes the document as a copy of another, with its history and without its file.
    Duplicate(DocumentId),
    /// Makes the document from the one that was closed last.
    Reopen,
    Request(Request),
    Close(Consent),
    /// Sets the memory cap for all documents, in bytes.
    SetMemory(usize),
    /// Says where Golly is, and which folders and zips the library has. Rules are looked for in those.
    SetFolders {
        golly: Option<PathBuf>,
        collections: Vec<PathBuf>,
    },
    /// A script, which may work on any of the documents.
    Script(Arc<WorkspaceJob>),
}

impl Message {
    pub fn describe(&self) -> Description {
        use CancelPolicy::{Freely, Never};
        match self {
            Self::Open { source, .. } => {
                Description::new("Reading", Freely).to(format!("open {}", source.name()))
            }
            Self::Request(request) => request.describe(),
            // A script is there to be stopped, and what it has done by then is kept.
            Self::Script(_) => Description::new("Working", Freely),
            Self::Duplicate(_)
            | Self::Reopen
            | Self::Close(_)
            | Self::SetMemory(_)
            | Self::SetFolders { .. } => Description::new("Working", Never),
        }
    }
}

impl Workspace {
    /// Carries out a message for the document `id`. If it fails or is cancelled, every pattern is left as it was.
    pub fn handle(&mut self, id: DocumentId, message: &Message, control: &Control) -> Result<Outcome> {
        match message {
            Message::Open { source, like } => self.open(id, source, *like, control),
            Message::Duplicate(original) => self.duplicate(id, *original),
            Message::Reopen => Ok(self.reopen(id)),
            Message::Request(request) => self.apply(id, request, control),
            Message::Close(consent) => Ok(self.close(id, *consent, control)),
            Message::SetMemory(bytes) => self.set_memory(*bytes, control),
            Message::SetFolders { golly, collections } => {
                let options = self.options_mut();
                options.golly.clone_from(golly);
                options.collections.clone_from(collections);
                Ok(Outcome::Done)
            }
            Message::Script(job) => job(self, control).map(|()| Outcome::Done),
        }
    }
}
