//! All the open documents, under one memory cap.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use lightcone_core::control::Control;
use lightcone_core::editor::Clip;
use lightcone_core::engine::Engine;
use lightcone_core::error::{Error, Result};
use lightcone_core::formats::Reader;
use lightcone_core::options::Options;
use lightcone_core::tree::{Store, TreeSize, Usage};

use super::clipboard::{Clipboard, Copied};
use super::closed::ClosedDocuments;
use super::open;
use super::owner::Document;
use super::request::{Consent, DocumentId, Outcome, Request};
use super::resources::{Notice, Resources};
use super::snapshot::{Snapshot, Watch};
use super::source::Source;

/// A document's history is forgotten to make room only if it takes more than this share of the memory cap. A smaller
/// share would give up undo steps for less memory.
const HISTORY_IN_THE_WAY: f32 = 0.2;
/// When a document is closed, a store of more than this many bytes gives its memory back, and so loses its results.
const KEPT_AFTER_CLOSING: usize = 64 << 20;
/// Closed documents may take the memory cap divided by this.
const CLOSED_SHARE: usize = 4;

pub struct Workspace {
    documents: BTreeMap<DocumentId, Document>,
    closed: ClosedDocuments,
    resources: Resources,
}

fn closed() -> Error {
    Error::Invalid("its tab has been closed".into())
}

impl Workspace {
    pub fn new(options: &Options) -> Result<Self> {
        // The store reserves address space for all of the machine's memory, so that the cap can be raised later.
        let store = Store::new(options.memory.max(Options::default().memory.saturating_mul(2)))?;
        store.lock(&Control::new()).set_limit(options.memory)?;
        let resources = Resources {
            store,
            engine: Engine::new(options.threads)?,
            options: options.clone(),
            clipboard: Clipboard::default(),
            copied_labels: None,
            notices: Vec::new(),
        };
        Ok(Self { documents: BTreeMap::new(), closed: ClosedDocuments::default(), resources })
    }

    pub fn document(&self, id: DocumentId) -> Option<&Document> {
        self.documents.get(&id)
    }

    pub fn snapshot(&self, id: DocumentId, watch: Watch) -> Option<Snapshot> {
        Some(self.document(id)?.snapshot(watch, &self.resources.engine))
    }

    pub fn usage(&self) -> Usage {
        self.resources.store.usage()
    }

    pub fn engine(&mut self) -> &mut Engine {
        &mut self.resources.engine
    }

    /// Returns the document `id`, which `make` creates if there is none.
    pub fn document_or(&mut self, id: DocumentId, make: impl FnOnce() -> Document) -> &mut Document {
        self.documents.entry(id).or_insert_with(make)
    }

    pub fn store(&self) -> &Arc<Store> {
        &self.resources.store
    }

    pub fn options(&self) -> &Options {
        &self.resources.options
    }

    pub(super) fn options_mut(&mut self) -> &mut Options {
        &mut self.resources.options
    }

    pub fn reader<'a>(&'a mut self, control: &'a Control) -> Result<Reader<'a>> {
        self.resources.reader(control)
    }

    /// Puts a clip on the workspace's clipboard, and returns the text for the system clipboard.
    pub fn copy(&mut self, clip: Clip, control: &Control) -> Result<String> {
        Ok(self.resources.clipboard.0.insert(Copied::new(clip, control)?).text().into())
    }

    /// Returns the clip that was last copied, or `None` if the system clipboard has since been given other text.
    pub fn copied(&self, system_text: Option<&str>) -> Option<Clip> {
        self.resources.clipboard.clip_for(system_text)
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.resources.notices)
    }

    pub(super) fn duplicate(&mut self, id: DocumentId, original: DocumentId) -> Result<Outcome> {
        let copy = open::duplicate(self.document(original).ok_or_else(closed)?);
        self.documents.insert(id, copy);
        Ok(Outcome::Opened)
    }

    pub(super) fn reopen(&mut self, id: DocumentId) -> Outcome {
        let Some((old_id, document)) = self.closed.take_latest() else { return Outcome::NothingToReopen };
        self.documents.insert(id, document);
        Outcome::Reopened(old_id)
    }

    pub(super) fn set_memory(&mut self, bytes: usize, control: &Control) -> Result<Outcome> {
        if self.usage().bytes > bytes / CLOSED_SHARE {
            self.closed.fit_in(bytes / CLOSED_SHARE);
        }
        self.resources.store.lock(control).set_limit(bytes)?;
        if self.usage().limit < bytes {
            let text = "So large a cap applies in full from the next start.";
            self.resources.notices.push(Notice::information(text));
        }
        Ok(Outcome::Done)
    }

    pub(super) fn open(
        &mut self,
        id: DocumentId,
        source: &Source,
        like: Option<DocumentId>,
        control: &Control,
    ) -> Result<Outcome> {
        let model = like.and_then(|like| self.document(like));
        let rule = model.map(|model| model.pattern().rule.clone()).unwrap_or_default();
        let mut opened = open::open(source, &rule, &mut self.resources, control);
        let mut has_freed = false;
        while matches!(opened, Err(Error::OutOfMemory))
            && source.can_be_read_again()
            && (!has_freed || self.closed.forget_oldest())
        {
            self.free_what_costs_only_time(control)?;
            has_freed = true;
            opened = open::open(source, &rule, &mut self.resources, control);
        }
        self.documents.insert(id, opened?);
        Ok(Outcome::Opened)
    }

    /// Applies a request, making room for as long as it runs out of memory and there is room to be made.
    pub(super) fn apply(&mut self, id: DocumentId, request: &Request, control: &Control) -> Result<Outcome> {
        loop {
            let document = self.documents.get_mut(&id).ok_or_else(closed)?;
            match document.apply(request, &mut self.resources, control) {
                Err(Error::OutOfMemory) if self.make_room_for(id, control)? => {}
                Ok(Outcome::Saved(path)) => {
                    self.note_written(&path, id);
                    return Ok(Outcome::Saved(path));
                }
                outcome => return outcome,
            }
        }
    }

    /// Tells the other documents with the same file that it has been written. The file's size and time alone could miss
    /// a quick second save.
    fn note_written(&mut self, path: &Path, writer: DocumentId) {
        let others = self.documents.iter_mut().filter(|(id, _)| **id != writer);
        let others = others.map(|(_, document)| document).chain(self.closed.documents());
        for file in others.filter_map(|document| document.file.as_mut()) {
            if file.is_at(path) {
                file.version = None;
            }
        }
    }

    /// Drops the memo and every document's checkpoints. Returns whether there were any checkpoints.
    fn free_what_costs_only_time(&mut self, control: &Control) -> Result<bool> {
        let mut had_checkpoints = false;
        for document in self.documents.values_mut().chain(self.closed.documents()) {
            had_checkpoints |= document.editor.history.drop_checkpoints();
        }
        self.resources.engine.forget();
        let mut store = self.resources.store.lock(control);
        store.reserve(0)?;
        store.shrink()?;
        Ok(had_checkpoints)
    }

    /// Frees memory for the document `id`, and returns whether anything was freed. It never drops the undo history of
    /// another open document.
    fn make_room_for(&mut self, id: DocumentId, control: &Control) -> Result<bool> {
        if self.free_what_costs_only_time(control)? || self.closed.forget_oldest() {
            return Ok(true);
        }
        let document = self.documents.get_mut(&id).ok_or_else(closed)?;
        let store = self.resources.store.lock(control);
        let history = &mut document.editor.history;
        let past =
            TreeSize::of_all(history.planes()).squares() - history.now().pattern.plane.tree_size().squares();
        let share_of_cap = past as f32 / store.usage().squares.max(1) as f32 * (1.0 - store.headroom());
        if share_of_cap <= HISTORY_IN_THE_WAY || !history.forget_some() {
            return Ok(false);
        }
        let result = if history.is_shortened() {
            "the timeline now starts later"
        } else {
            "undo now goes back less far"
        };
        let text = format!("The memory cap has pushed out the oldest history: {result}.");
        self.resources.notices.push(Notice::warning(text));
        Ok(true)
    }

    pub(super) fn close(&mut self, id: DocumentId, consent: Consent, control: &Control) -> Outcome {
        if self.document(id).is_some_and(|document| !consent.covers(document.unsaved())) {
            return Outcome::KeptOpen;
        }
        if let Some(document) = self.documents.remove(&id) {
            self.closed.keep(id, document);
        }
        self.resources.engine.forget();
        // If this is cancelled, the memory is only freed later.
        let _ = self.give_memory_back(control);
        Outcome::Closed
    }

    fn give_memory_back(&mut self, control: &Control) -> Result<()> {
        let mut store = self.resources.store.lock(control);
        let room_for_closed = store.usage().limit / CLOSED_SHARE;
        if store.usage().bytes <= KEPT_AFTER_CLOSING.min(room_for_closed) {
            return Ok(());
        }
        for document in self.closed.documents() {
            document.editor.history.drop_checkpoints();
        }
        store.shrink()?;
        if store.usage().bytes > room_for_closed && self.closed.fit_in(room_for_closed) {
            store.shrink()?;
        }
        Ok(())
    }

    pub fn do_idle_task(&mut self, id: DocumentId, watch: Watch, control: &Control) {
        if let Some(document) = self.documents.get_mut(&id) {
            document.do_idle_task(watch, &mut self.resources.engine, control);
        }
    }

    /// Replaces a document by what a snapshot of it shows.
    pub fn reset_to(&mut self, id: DocumentId, snapshot: &Snapshot) {
        self.documents.insert(id, open::from_snapshot(snapshot));
    }
}
