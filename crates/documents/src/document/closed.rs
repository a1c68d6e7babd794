//! The documents that have been closed, and can be brought back as they were.

use lightcone_core::tree::TreeSize;

use super::owner::Document;
use super::request::DocumentId;

const MOST_KEPT: usize = 20;

/// The closed documents that can be reopened, in the order in which they were closed.
#[derive(Default)]
pub struct ClosedDocuments(Vec<(DocumentId, Document)>);

impl ClosedDocuments {
    pub fn keep(&mut self, id: DocumentId, document: Document) {
        if document.is_blank() {
            return;
        }
        self.0.push((id, document));
        if self.0.len() > MOST_KEPT {
            // Browsing the library closes many that were only looked at, which must not push out a long run.
            let earlier = &self.0[..MOST_KEPT];
            self.0.remove(earlier.iter().position(|(_, document)| document.is_untouched()).unwrap_or(0));
        }
    }

    pub fn take_latest(&mut self) -> Option<(DocumentId, Document)> {
        self.0.pop()
    }

    pub fn documents(&mut self) -> impl Iterator<Item = &mut Document> {
        self.0.iter_mut().map(|(_, document)| document)
    }

    /// Drops the document that was closed first. Returns false if there was none.
    pub fn forget_oldest(&mut self) -> bool {
        self.0.drain(..self.0.len().min(1)).next().is_some()
    }

    /// Keeps only the documents that fit in `bytes` of memory, preferring those that were closed last. Returns whether
    /// any were dropped.
    pub fn fit_in(&mut self, mut bytes: usize) -> bool {
        let count = self.0.len();
        for index in (0..count).rev() {
            let (_, document) = &self.0[index];
            match bytes.checked_sub(TreeSize::of_all(document.editor.history.planes()).bytes()) {
                Some(left) => bytes = left,
                None => drop(self.0.remove(index)),
            }
        }
        self.0.len() < count
    }
}
