//! What a panel or a box wants done. It concerns the tab that the panel was showing.

use std::path::PathBuf;
use std::sync::Arc;

use lightcone_core::editor::{Command, PasteMode, UndoGroup};
use lightcone_core::formats::{Bookmark, Label};
use lightcone_core::geom::{Point, Rect};
use lightcone_core::objects::PlacedFlight;
use lightcone_core::velocity::Velocity;
use lightcone_documents::document::{
    Consent, Destination, DocumentId, Notice, RecoveryFile, Request, Source,
};
use lightcone_documents::script::Script;
use num_bigint::BigUint;

use super::action::{Action, TabAction, WindowAction};
use super::keymap::Keymap;
use super::menus::Item;
use super::purpose::Purpose;
use super::sides::Side;

pub enum Intent {
    Perform(Action),
    /// Applies a command. A move in time pauses the run first.
    Do(Command, UndoGroup),
    /// Pauses, and sends a request.
    Request(Request),
    /// Makes the run wait for a gesture, or lets it go on.
    Hold(bool),
    SetStep(BigUint),
    /// Sets the speed that is this many notches faster than the normal one.
    SetSpeed(i32),
    /// Zooms about the middle of the view by one doubling, in or out, or by more if the user keeps at it.
    Zoom(f64),
    /// Glides down to a cell.
    FlyTo(Point),
    /// Fills the selection, and remembers what was typed for the next time.
    Fill {
        density: f64,
        typed: String,
    },
    /// Moves the view at this velocity from where it is.
    Follow(Velocity),
    /// Moves the view at this velocity, taking its present place to be right for this generation, and starts playing.
    FollowFrom(Velocity, BigUint),
    CentreOn(Point),
    FitTo(Rect),
    /// Moves the view to a bookmark.
    Visit(Bookmark),
    /// Closes the view of this number.
    CloseView(usize),
    /// Lays the ruler from one cell to another.
    Measure([Point; 2]),
    /// Picks a spaceship to measure. With none, it ends the measuring.
    PickShip(Option<PlacedFlight>),
    /// Takes a cell as the next end of a route. A lane or a part may be this many cells from it.
    AddRouteEnd(Point, i64),
    /// Asks for the route's delay, and suggests one.
    AskForDelay(Option<i64>),
    SetDelay(Option<i64>),
    /// Asks for the text of the label of this number, or of a new one.
    WriteLabel(Option<usize>, Label),
    /// Keeps the selection in the library, under this name.
    KeepStamp(String),
    /// Brings a side panel in front of those that it shares a column with.
    ShowSide(Side),
    CloseSide(Side),
    /// Goes to the stop of the tour that has this number.
    Tour(usize),
    /// Opens a pattern, and plays it.
    Show(Source),
    Dismiss(Card),
    Notify(Notice),
    /// Tells the user something that needs saying only once in a run of the program.
    Hint(&'static str),

    Open(Source),
    OpenInNewTab(Source),
    Recover(Vec<Arc<RecoveryFile>>),
    ChooseFile(Purpose),
    FileChosen(Purpose, Destination),
    RemoveFolder(PathBuf),

    ShowTab(DocumentId),
    MoveTab {
        tab: DocumentId,
        position: usize,
    },
    DuplicateTab(DocumentId),
    CloseTab(DocumentId),
    /// Saves what is on the screen, if it needs saving, and then saves or discards the drawings at other generations.
    SaveWith(OtherDrawings),
    /// Goes to the generation of a drawing, and saves that.
    SaveAt(BigUint),
    Discard(Vec<(DocumentId, Consent)>),
    FinishExport,
    StopExport,
    /// A box was cancelled, and with it whatever was waiting for its answer.
    Cancel,

    RunScript(Script),
    /// Answers a script's question. `None` means that the user cancelled it.
    Answer(Option<String>),
    /// A key or a click, for the script that is listening.
    ScriptEvent(String),
    /// Binds a key to a script. With no path, it unbinds the key.
    BindScript(String, Option<PathBuf>),

    /// Takes up the draw tool, with this state.
    SetPen(u8),
    SetPasteMode(PasteMode),
    /// Sets the memory cap, in bytes. `None` restores the default.
    SetMemory(Option<usize>),
    SetKeymap(Keymap),
}

/// What becomes of the drawings at other generations when a tab is saved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OtherDrawings {
    Save,
    Discard,
}

/// Something that floats on the canvas until it is dismissed.
pub enum Card {
    Notice(String),
    Verdict,
    Found,
    RuleOffer,
    ChangedFile,
    Settled,
    Welcome,
    Tour,
    Caption,
    Drawings,
    LastTabs,
}

impl Intent {
    pub fn works_during_a_script(&self) -> bool {
        match self {
            Self::Perform(action) => Item::of(*action).works_during_a_script,
            Self::FileChosen(purpose, _) => matches!(purpose, Purpose::ForScript { .. }),
            Self::Answer(_)
            | Self::ScriptEvent(_)
            | Self::Cancel
            | Self::Dismiss(_)
            | Self::Notify(_)
            | Self::Hint(_)
            | Self::Zoom(_)
            | Self::CloseSide(_)
            | Self::ShowSide(_) => true,
            Self::Do(..)
            | Self::Request(_)
            | Self::Hold(_)
            | Self::SetStep(_)
            | Self::SetSpeed(_)
            | Self::FlyTo(_)
            | Self::Tour(_)
            | Self::Show(_)
            | Self::Fill { .. }
            | Self::Follow(_)
            | Self::FollowFrom(..)
            | Self::CentreOn(_)
            | Self::FitTo(_)
            | Self::Visit(_)
            | Self::CloseView(_)
            | Self::Measure(_)
            | Self::PickShip(_)
            | Self::AddRouteEnd(..)
            | Self::AskForDelay(_)
            | Self::SetDelay(_)
            | Self::WriteLabel(..)
            | Self::KeepStamp(_)
            | Self::Open(_)
            | Self::OpenInNewTab(_)
            | Self::Recover(_)
            | Self::ChooseFile(_)
            | Self::RemoveFolder(_)
            | Self::ShowTab(_)
            | Self::MoveTab { .. }
            | Self::DuplicateTab(_)
            | Self::CloseTab(_)
            | Self::SaveWith(_)
            | Self::SaveAt(_)
            | Self::Discard(_)
            | Self::FinishExport
            | Self::StopExport
            | Self::RunScript(_)
            | Self::BindScript(..)
            | Self::SetPen(_)
            | Self::SetPasteMode(_)
            | Self::SetMemory(_)
            | Self::SetKeymap(_) => false,
        }
    }
}

impl From<Command> for Intent {
    /// A command that is an undo step of its own.
    fn from(command: Command) -> Self {
        Self::Do(command, UndoGroup::unique())
    }
}

impl From<TabAction> for Intent {
    fn from(action: TabAction) -> Self {
        Self::Perform(action.into())
    }
}

impl From<WindowAction> for Intent {
    fn from(action: WindowAction) -> Self {
        Self::Perform(action.into())
    }
}
