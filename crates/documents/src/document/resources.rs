//! What all the documents of a workspace work with.

use std::sync::Arc;

use lightcone_core::control::Control;
use lightcone_core::engine::Engine;
use lightcone_core::error::Result;
use lightcone_core::formats::Label;
use lightcone_core::formats::{PatternFile, Reader};
use lightcone_core::geom::Rect;
use lightcone_core::options::Options;
use lightcone_core::tree::Store;

use super::clipboard::Clipboard;
use super::source::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Information,
    Warning,
    Error,
}

/// Something to tell the user, which needs no answer.
#[derive(Clone, Debug)]
pub struct Notice {
    pub severity: Severity,
    pub text: String,
}

impl Notice {
    pub fn information(text: impl Into<String>) -> Self {
        Self { severity: Severity::Information, text: text.into() }
    }

    pub fn warning(text: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, text: text.into() }
    }

    pub fn error(text: impl Into<String>) -> Self {
        Self { severity: Severity::Error, text: text.into() }
    }
}

pub struct Resources {
    pub store: Arc<Store>,
    pub engine: Engine,
    pub options: Options,
    pub clipboard: Clipboard,
    /// The place that the user last copied from, and the labels that lay there.
    pub copied_labels: Option<(Rect, Vec<Label>)>,
    /// The notices that have not been passed on to the user yet.
    pub notices: Vec<Notice>,
}

impl Resources {
    /// Returns a reader for pattern files. A reader cannot stop halfway for a collection, so a store that is more than
    /// half full is shrunk first.
    pub fn reader<'a>(&'a mut self, control: &'a Control) -> Result<Reader<'a>> {
        self.engine.forget();
        let mut store = self.store.lock(control);
        store.reserve(0)?;
        if store.usage().bytes > store.usage().limit / 2 {
            store.shrink()?;
        }
        Ok(Reader { store: &self.store, rule: None, options: &self.options, control })
    }

    pub fn read(&mut self, source: &Source, control: &Control) -> Result<PatternFile> {
        let file = source.read(self.reader(control)?)?;
        for warning in &file.warnings {
            self.notices.push(Notice::warning(format!("{}: {warning}", source.name())));
        }
        Ok(file)
    }
}
