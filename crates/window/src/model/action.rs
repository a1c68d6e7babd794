//! Everything that a menu, a button or a key can ask for. Each has one row in `menus`, which describes it.

use lightcone_core::analysis::Itinerary;
use lightcone_core::geom::Orientation;
use lightcone_core::render::{Colours, Shading};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Draw,
    Erase,
    Select,
    Lasso,
    Pan,
    Measure,
    Route,
    Label,
    Eyedropper,
    Inspect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Tab(TabAction),
    Window(WindowAction),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Back,
    Forward,
}

/// An action that a tab carries out by itself, in `Tab::perform`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TabAction {
    Save,
    Undo,
    Redo,
    Cut,
    Copy,
    CopyForForum,
    SelectAll,
    Deselect,
    Shrink,
    Clear,
    ClearInside,
    ClearOutside,
    Invert,
    AdvancePiece,
    WindBack,
    AdvanceOutside,
    Transform(Orientation),
    Nudge(i8, i8),
    ToggleHistory,
    ClearEnvelope,
    ToggleMarks,
    Play,
    Hyperspeed,
    Generation,
    Step,
    BackOne,
    BackStep,
    Reset,
    MakeStart,
    MoveEditsToStart,
    Faster,
    Slower,
    NormalSpeed,
    Fit,
    FitSelection,
    FollowBody,
    AutoFit,
    Follow,
    Origin,
    ZoomIn,
    ZoomOut,
    /// Zooms so that a cell is 2 to this power pixels wide.
    CellSize(u8),
    Pan(i8, i8),
    /// Moves the view back to the place before, or forward to the one after.
    Revisit(Direction),
    SplitView,
    CloseView,
    OneView,
    ShowAction,
    Fly(Itinerary),
    Identify,
}

/// An action that needs a box, a setting, the clipboard or another tab. `App::perform` carries it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WindowAction {
    New,
    Open,
    OpenPath,
    OpenClipboard,
    Reload,
    Soup,
    NextSoup,
    Lab,
    Census,
    Solve,
    Search,
    Billion,
    Galaxy,
    Nest,
    MorePatterns,
    SaveAs,
    SavePath,
    Export,
    Info,
    Settings,
    Memory,
    Quit,
    Paste,
    NextPasteMode,
    Preview,
    Snap,
    Tile,
    Find,
    KeepStamp,
    AdvancePieceBy,
    BuildMachine,
    Use(Tool),
    /// Changes the drawing state to the one this many places on.
    NextPen(i8),
    Rule,
    Fill,
    Stop,
    GoTo,
    SetStep,
    GoToCell,
    FollowAt,
    AddBookmark,
    Colour(Colours),
    NeighbourCounts,
    FullScreen,
    GridLines,
    Icons,
    Hexagons,
    Shade(Shading),
    Coarseness(u32),
    LightTheme,
    WheelPans,
    NewTab,
    DuplicateTab,
    CloseTab,
    /// Switches to the tab this many places to the right.
    SwitchTab(i8),
    MoveTab(i8),
    ReopenClosedTab,
    ReopenTabs,
    SideBySide,
    LockTabs,
    Library,
    Plots,
    Inspector,
    RunScript,
    RunClipboard,
    RunAgain,
    ChooseScriptsFolder,
    ChooseGollyFolder,
    ScriptKeys,
    Tour,
    Welcome,
    CommandPalette,
    Help,
    ChangeKeys,
    About,
}

impl From<TabAction> for Action {
    fn from(action: TabAction) -> Self {
        Self::Tab(action)
    }
}

impl From<WindowAction> for Action {
    fn from(action: WindowAction) -> Self {
        Self::Window(action)
    }
}
