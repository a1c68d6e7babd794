//! The requests that read and write files and the clipboard.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use num_bigint::BigUint;

use super::simulation::Simulation;
use super::{Drive, Event, Origin, Source};
use crate::control::Control;
use crate::count::brief;
use crate::editor::{Clip, Document, random_fill, recovery};
use crate::engine::Engine;
use crate::error::{Error, Result, plain};
use crate::formats::{self, Format, Pattern, Reader};
use crate::geom::{Point, Rect};
use crate::options::Options;
use crate::state::State;
use crate::tree::Store;

/// The most text that goes to the system clipboard. X11 silently drops much more than this.
const LARGEST_COPY: u64 = 12 << 20;
const SOUP_SIDE: u16 = 256;

fn file_name(path: &Path) -> String {
    plain(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}

/// Puts what was being done in front of an error.
fn explain(doing: &str, name: &str) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::Cancelled => error,
        error => Error::Invalid(format!("Could not {doing} {name}: {error}")),
    }
}

/// A store with address space to spare, so that its cap can be raised later.
pub(super) fn new_store(cap: usize) -> Result<Arc<Store>> {
    let store = Store::new(cap.max(Options::default().memory * 2))?;
    store.lock(&Control::new()).set_limit(cap)?;
    Ok(store)
}

impl Source {
    fn name(&self) -> String {
        match self {
            Self::File(path) => file_name(path),
            Self::StandardInput => "standard input".into(),
            Self::Text(name, _) => name.clone(),
            Self::Empty => "Untitled".into(),
            Self::Soup { .. } => "Random soup".into(),
            Self::Recovery(_) => "the recovered work".into(),
        }
    }

    pub fn read(&self, reader: Reader) -> Result<Pattern> {
        let empty = State::empty(reader.store);
        match self {
            Self::File(path) | Self::Recovery(path) => reader.open(path),
            Self::StandardInput => reader.read(std::io::stdin(), None),
            Self::Text(_, text) => reader.read(text.as_bytes(), Some(text.len() as u64)),
            Self::Empty => Ok(Pattern::of(empty)),
            Self::Soup { density, seed } => {
                let corner = -i32::from(SOUP_SIDE / 2);
                let rect = Rect::new(Point::new(corner, corner), SOUP_SIDE, SOUP_SIDE);
                let plane = reader
                    .store
                    .build(reader.control, |builder| random_fill(builder, &rect, *density, *seed))?;
                Ok(Pattern::of(State { plane, ..empty }))
            }
        }
    }
}

impl Simulation {
    /// A store to read into. The open document's cache is given up first if the two might pass the cap together.
    fn second_store(&self, control: &Control) -> Result<Arc<Store>> {
        let mut builder = self.document.state().plane.store().lock(control);
        if builder.usage().bytes > self.options.memory / 2 {
            builder.shrink()?;
        }
        new_store(self.options.memory)
    }

    fn read(&self, source: &Source, control: &Control) -> Result<Pattern> {
        let pattern = source.read(Reader {
            store: &self.second_store(control)?,
            rule: None,
            threads: self.options.threads,
            control,
        })?;
        for warning in &pattern.warnings {
            self.shared.emit(Event::Warning(format!("{}: {warning}", source.name())));
        }
        Ok(pattern)
    }

    pub(super) fn open(&mut self, source: &Source, goal: Option<BigUint>, control: &Control) -> Result<()> {
        let (engine, name, rule) =
            (Engine::new(self.options.threads)?, source.name(), &self.document.state().rule);
        let path = if let Source::File(path) = source {
            Some(std::path::absolute(path).unwrap_or(path.clone()))
        } else {
            None
        };
        let (mut document, origin) = if let Source::Recovery(file) = source {
            let reader = Reader {
                store: &self.second_store(control)?,
                rule: None,
                threads: self.options.threads,
                control,
            };
            let restored = recovery::restore(file, reader, engine)
                .inspect_err(|error| super::backups::set_aside_if_damaged(file, error));
            let (header, document, comments) = restored.map_err(explain("open", &name))?;
            let dropped = Some("whatever was saved in it since this work began");
            (
                document,
                Origin {
                    name: plain(&header.name),
                    path: header.path,
                    comments: comments.into(),
                    dropped,
                    ..Origin::default()
                },
            )
        } else {
            let Pattern { mut state, comments, dropped, .. } =
                self.read(source, control).map_err(explain("open", &name))?;
            if matches!(source, Source::Empty | Source::Soup { .. }) {
                state.rule = rule.clone();
                let store = Arc::clone(state.plane.store());
                state = store.build(control, |builder| state.with_plane(builder, state.plane.clone()))?;
            }
            let origin = Origin {
                name,
                path: path.clone(),
                comments: comments.into(),
                generation: state.generation.clone(),
                dropped,
            };
            (Document::new(state, engine), origin)
        };
        // What was copied moves to the new store, so that it does not keep the old one alive.
        if let Some(clip) = &self.document.clipboard
            && document.hold(clip, control).is_ok()
        {
            self.document.clipboard = document.ghost.take();
        }
        self.adopt(document, origin, !matches!(source, Source::Recovery(_)));
        if let (Source::Recovery(file), Some(backups)) = (source, &self.backups) {
            backups.take_over(file);
        }
        let mut mailbox = self.shared.mailbox.lock();
        mailbox.drive = Drive::default();
        if goal.is_some() {
            mailbox.drive.toggle_hyper();
            mailbox.drive.goal = goal;
        }
        mailbox.events.push(Event::Opened(path));
        Ok(())
    }

    pub(super) fn stamp(&mut self, source: &Source, control: &Control) -> Result<()> {
        let name = source.name();
        let pattern = self.read(source, control).map_err(explain("paste", &name))?;
        // Text that names no rule is for whichever rule it is pasted under.
        let rule = if pattern.names_rule { pattern.state.rule } else { self.document.state().rule.clone() };
        let clip = Clip::whole(State { rule, ..pattern.state });
        self.document.hold(
            &clip.ok_or_else(|| Error::Invalid(format!("There are no live cells in {name}.")))?,
            control,
        )
    }

    pub(super) fn paste(&mut self, text: Option<String>, control: &Control) -> Result<()> {
        let own = |text: &String| self.copied.as_ref().is_some_and(|copied| copied.lines().eq(text.lines()));
        match (text.filter(|text| !own(text)), self.document.clipboard.clone()) {
            (Some(text), _) => self.stamp(&Source::Text("the clipboard".into(), text.into()), control),
            (None, Some(clip)) => self.document.hold(&clip, control),
            (None, None) => Err(Error::Invalid("The clipboard holds no text.".into())),
        }
    }

    /// Puts what was just copied on the system clipboard, as RLE.
    pub(super) fn publish_clipboard(&mut self, control: &Control) -> Result<()> {
        let Some(clip) = &self.document.clipboard else { return Ok(()) };
        let mut bytes = Vec::new();
        let text =
            match formats::write_within(&mut bytes, LARGEST_COPY, Format::Rle, (&clip.state, &[]), control) {
                // A piece has no place or time of its own, so the `#CXRLE` line goes.
                Ok(_) => String::from_utf8_lossy(&bytes).split_inclusive('\n').skip(1).collect(),
                Err(Error::Limit(_) | Error::OutOfMemory) => {
                    let notice =
                        "Copied. It is too large for the system clipboard, so it pastes only in this window.";
                    self.shared.emit(Event::Notice(notice.into()));
                    "(cells copied in lightcone, too many for the clipboard)".to_owned()
                }
                Err(error) => return Err(error),
            };
        self.copied = Some(text.clone());
        self.shared.emit(Event::Copied(text));
        Ok(())
    }

    pub(super) fn save(&mut self, path: PathBuf, document: u64, control: &Control) -> Result<()> {
        let (state, name) = (self.document.state(), file_name(&path));
        let outcome = match () {
            _ if document != self.documents => Err(Error::Invalid("another pattern has been opened".into())),
            _ => formats::save(&path, (state, &self.origin.comments), control),
        };
        let notices = outcome.map_err(|error| {
            self.shared.emit(Event::Saved(None));
            Error::Invalid(format!("Could not save {name}: {error}"))
        })?;
        notices.iter().for_each(|notice| self.shared.emit(Event::Warning(format!("{name}: {notice}"))));
        let timeline = self.document.history.timeline();
        let later_edit =
            timeline.iter().find(|moment| moment.edit && moment.state.generation > state.generation);
        self.shared.emit(match later_edit.map(|moment| brief(&moment.state.generation)) {
            Some(generation) => Event::Warning(format!(
                "Saved {name}, but without the edits from generation {generation} on."
            )),
            None => Event::Notice(format!("Saved {name}.")),
        });
        self.shared.emit(Event::Saved(later_edit.is_none().then(|| path.clone())));
        self.saved = later_edit.is_none().then_some(self.document.history.now().revision);
        self.origin = Origin {
            name,
            path: Some(path),
            generation: state.generation.clone(),
            dropped: None,
            ..self.origin.clone()
        };
        self.back_up();
        Ok(())
    }

    pub(super) fn report_export(&self, path: &Path, outcome: Result<()>) -> Result<()> {
        let name = file_name(path);
        outcome.map_err(explain("export", &name))?;
        self.shared.emit(Event::Notice(format!("Exported {name}.")));
        Ok(())
    }
}
