//! What a script needs of the window, or of the command line.

use std::path::PathBuf;

use lightcone_core::control::Control;
use lightcone_core::error::Result;
use lightcone_core::geom::Point;
use lightcone_core::render::{Camera, Size};
use num_bigint::BigUint;

use super::source::Script;
use crate::document::{Consent, DocumentId, Notice, Snapshot, Workspace};

/// The options of Golly's that mean something here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    AutoFit,
    DrawingState,
    GridLines,
    Icons,
}

/// How a layer is looked at and run.
#[derive(Clone)]
pub struct LayerView {
    pub document: DocumentId,
    pub camera: Camera,
    pub step: BigUint,
}

/// How things are when a script starts.
pub struct Setup {
    pub script: Script,
    pub layers: Vec<LayerView>,
    pub current: usize,
    /// The size of the canvas, in pixels.
    pub viewport: Size,
    pub switches: Vec<(Switch, i64)>,
    /// Golly's name for the tool.
    pub cursor: &'static str,
}

/// What the user is looking at now.
#[derive(Clone)]
pub struct Sight {
    pub document: DocumentId,
    pub camera: Camera,
    pub viewport: Size,
    pub pointer: Option<Point>,
}

/// Something that a script does outside its patterns.
pub enum Effect {
    NewLayer(DocumentId, Box<Snapshot>),
    CloseLayer(DocumentId, Consent),
    Layers {
        order: Vec<DocumentId>,
        current: DocumentId,
    },
    View(DocumentId, Camera),
    /// Sets a document's step. The last field is the number of steps a second, if the script has asked for a delay.
    Step(DocumentId, BigUint, Option<u64>),
    /// A message for the status line.
    Message {
        text: String,
        is_error: bool,
    },
    Notice(Notice),
    /// What has gone to standard output, and a traceback. Only the window has a use for it.
    Printed(String),
    Title(String),
    Clipboard(String),
    Switch(Switch, i64),
    Cursor(&'static str),
    /// Whether keys and clicks go to the script.
    Listen(bool),
    /// An event that the script hands back.
    Event(String),
}

/// Something that a script waits for an answer to.
#[derive(Clone)]
pub enum Query {
    Text {
        title: String,
        prompt: String,
        initial: String,
    },
    /// A question with a button for each answer, of which the first is the default. With only one answer it is a note
    /// or a warning.
    Choice {
        title: String,
        message: String,
        answers: Vec<String>,
        way_out: Option<String>,
    },
    Path {
        title: String,
        folder: PathBuf,
        name: String,
        is_new: bool,
        is_folder: bool,
    },
    Clipboard,
}

pub trait Host {
    /// Shows a document as it is now.
    fn publish(&mut self, workspace: &Workspace, document: DocumentId);

    fn tell(&mut self, effect: Effect) -> Result<()>;

    /// Asks the user a question, and waits for the answer. Returns `None` if the user cancels.
    fn ask(&mut self, query: Query, control: &Control) -> Result<Option<String>>;

    /// Returns the next key or click, if there is one. `is_idle` says that no pattern has changed since the script last
    /// asked.
    fn next_event(&mut self, is_idle: bool) -> Result<Option<String>>;

    /// Returns what the user is looking at, or `None` if there is no window or it has yet to act on what it was told.
    fn sight(&self) -> Option<Sight>;
}
