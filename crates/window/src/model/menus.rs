//! The one table from which the menus, the keys, the tooltips and the help sheet all come.
//!
//! A row is the whole description of an action. An action that has none is never constructed, which is a warning.

use lightcone_core::geom::Orientation;
use lightcone_core::render::{Colours, Shading};

use super::action::{Action, Direction, TabAction as T, Tool, WindowAction as W};
use super::sides::Side;

pub struct Menu {
    pub title: &'static str,
    pub groups: &'static [Group],
}

/// The items between two separators, or in a submenu.
pub struct Group {
    pub submenu: Option<&'static str>,
    pub items: &'static [Item],
}

pub struct Item {
    /// What the settings call it. It never changes once it has been released.
    pub name: &'static str,
    pub action: Action,
    pub label: &'static str,
    /// Spelled as `keys::name` spells them. Ask the `Keymap` for those that are really bound.
    pub default_keys: Keys,
    pub tip: &'static str,
    /// Without this, its menu item and its button are greyed out.
    pub need: Option<Need>,
    /// While this holds, they show as switched on.
    pub tick: Option<Tick>,
    /// Holding its key down does it again and again.
    pub repeats: bool,
    /// While a script runs, the patterns and the tabs are its own, and the user can only look.
    pub works_during_a_script: bool,
    /// Its Ctrl key is taken from a panel's text field, which has no use for it.
    pub works_while_typing: bool,
}

/// Something that an action cannot do without.
#[derive(Clone, Copy)]
pub enum Need {
    Selection,
    SelectionOrGhost,
    Undo,
    Redo,
    EarlierGeneration,
    File,
    Marks,
    MoreStates,
    OtherTab,
    LastTabs,
    OtherView,
    EarlierPlace,
    LaterPlace,
}

/// Something that is on or off.
#[derive(Clone, Copy)]
pub enum Tick {
    Tool(Tool),
    Side(Side),
    Plots,
    Marks,
    Fitting,
    Following,
    SideBySide,
    Locked,
    Colours(Colours),
    Shading(Shading),
    Coarseness(u32),
    GridLines,
    Icons,
    Hexagons,
    LightTheme,
    WheelPans,
    Previews,
    Snaps,
}

type Keys = &'static [&'static str];

const fn group(items: &'static [Item]) -> Group {
    Group { submenu: None, items }
}

const fn submenu(title: &'static str, items: &'static [Item]) -> Group {
    Group { submenu: Some(title), items }
}

const fn tab(
    name: &'static str,
    action: T,
    label: &'static str,
    default_keys: Keys,
    tip: &'static str,
) -> Item {
    Item::new(name, Action::Tab(action), label, default_keys, tip)
}

const fn window(
    name: &'static str,
    action: W,
    label: &'static str,
    default_keys: Keys,
    tip: &'static str,
) -> Item {
    Item::new(name, Action::Window(action), label, default_keys, tip)
}

#[rustfmt::skip]
pub const MENUS: &[Menu] = &[
    Menu { title: "File", groups: &[
        group(&[
            window("new", W::New, "New", &["Ctrl+N"], "Start on an empty grid"),
            window("open", W::Open, "Open…", &["Ctrl+O"], "Choose a pattern file; you can also drop one on the window"),
            window("open-path", W::OpenPath, "Open by path…", &["Ctrl+L"], "Type the path of a pattern file"),
            window("open-clipboard", W::OpenClipboard, "Open the clipboard", &["Ctrl+Shift+O"], "Open text copied from a forum, a wiki or Golly"),
            window("reload", W::Reload, "Reload", &[], "Read the file again; a tab with unsaved edits stays open beside it")
                .needs(Need::File),
        ]),
        group(&[
            window("soup", W::Soup, "Random soup", &["Ctrl+Shift+N"], "Start on random cells; the lab sets their size, density and symmetry"),
            window("next-soup", W::NextSoup, "Next soup", &["N"], "Go on to the soup with the next seed, at the same speed"),
            window("billion", W::Billion, "Grow a billion cells", &[], "Run one row of 2^20 cells for 2^19 generations"),
            window("galaxy", W::Galaxy, "Metapixel galaxy", &[], "Life running inside Life, from Golly's collection if that is installed"),
            window("more-patterns", W::MorePatterns, "Get more patterns…", &[], "Where to find thousands more"),
        ]),
        group(&[
            tab("save", T::Save, "Save", &["Ctrl+S"], "Write this generation to the open file")
                .also_while_typing(),
            window("save-as", W::SaveAs, "Save as…", &["Ctrl+Shift+S"], "Write this generation to a file that you choose")
                .also_while_typing(),
            window("save-path", W::SavePath, "Save by path…", &["Ctrl+Shift+L"], "Type the path to save to"),
            window("export", W::Export, "Export a picture…", &["Ctrl+E"], "Write a PNG or an animated GIF")
                .also_while_typing(),
        ]),
        group(&[
            window("info", W::Info, "Pattern info", &["I"], "The pattern's size; edit its name, author and comments")
                .ticked_by(Tick::Side(Side::Info)),
            window("memory", W::Memory, "Memory cap…", &[], "How much memory the engine may take"),
            window("quit", W::Quit, "Quit", &["Ctrl+Q"], "Close lightcone")
                .also_during_a_script().also_while_typing(),
        ]),
    ]},
    Menu { title: "Edit", groups: &[
        group(&[
            tab("undo", T::Undo, "Undo", &["Ctrl+Z"], "Take back the last edit, rule change or run")
                .needs(Need::Undo).repeating(),
            tab("redo", T::Redo, "Redo", &["Ctrl+Shift+Z", "Ctrl+Y"], "Do again what was undone")
                .needs(Need::Redo).repeating(),
        ]),
        group(&[
            tab("cut", T::Cut, "Cut", &["Ctrl+X"], "Copy the selection, and clear it")
                .needs(Need::Selection),
            tab("copy", T::Copy, "Copy", &["Ctrl+C"], "Put the selection, or else everything, on the clipboard as RLE"),
            tab("copy-for-forum", T::CopyForForum, "Copy for a forum", &["Ctrl+Shift+C"], "Copy it with its name, comments and labels, in code tags"),
            window("paste", W::Paste, "Paste", &["Ctrl+V"], "Take up the clipboard's pattern, and click to place it"),
            window("next-paste-mode", W::NextPasteMode, "Next paste mode", &["Shift+M"], "Or, Copy, Xor or And"),
            window("preview", W::Preview, "Preview pastes", &["Shift+P"], "Show what would come of a paste, or of a selection that is being dragged")
                .ticked_by(Tick::Previews),
            window("snap", W::Snap, "Snap to lanes", &["Shift+S"], "A part that has an input glider goes to a lane nearby, turned and timed to suit")
                .ticked_by(Tick::Snaps),
            window("find", W::Find, "Find", &["Ctrl+F"], "Light up every copy of the selection, or else of the clipboard, however it is turned"),
        ]),
        group(&[
            window("draw-tool", W::Use(Tool::Draw), "Draw", &["F2"], "Drag to draw, or from a live cell to erase; then hold Shift for a straight line")
                .ticked_by(Tick::Tool(Tool::Draw)),
            window("select-tool", W::Use(Tool::Select), "Select", &["F4"], "Drag to select, or click an object; Shift-drag selects with any tool")
                .ticked_by(Tick::Tool(Tool::Select)),
            window("lasso-tool", W::Use(Tool::Lasso), "Lasso", &["Shift+F4"], "Drag round the cells to select, or click an object")
                .ticked_by(Tick::Tool(Tool::Lasso)),
            window("pan-tool", W::Use(Tool::Pan), "Pan", &["F5"], "Drag to move the view; the middle and right buttons always do")
                .ticked_by(Tick::Tool(Tool::Pan)),
            window("measure-tool", W::Use(Tool::Measure), "Measure", &["Shift+R"], "Drag for a ruler, or click one spaceship and then another to compare them")
                .ticked_by(Tick::Tool(Tool::Measure)),
            window("label-tool", W::Use(Tool::Label), "Label", &["Shift+L"], "Click to add a label or to edit one, and drag one to move it")
                .ticked_by(Tick::Tool(Tool::Label)),
            window("pick-tool", W::Use(Tool::Inspect), "Pick a node", &[], "Click a node to see how HashLife computes its future")
                .ticked_by(Tick::Tool(Tool::Inspect)),
        ]),
        submenu("State to draw", &[
            window("next-state", W::NextPen(1), "Next", &["."], "For a rule with more than two states")
                .needs(Need::MoreStates),
            window("previous-state", W::NextPen(-1), "Previous", &[","], "For a rule with more than two states")
                .needs(Need::MoreStates),
            window("eyedropper", W::Use(Tool::Eyedropper), "Pick from a cell", &["K"], "Click a cell to draw in its state; Alt+click does so too")
                .needs(Need::MoreStates).ticked_by(Tick::Tool(Tool::Eyedropper)),
        ]),
        group(&[
            window("rule", W::Rule, "Rule…", &["R"], "Change the rule or the grid"),
            tab("toggle-history", T::ToggleHistory, "History", &["Alt+H"], "Turn a two-state pattern into its History form, or back")
                .ticked_by(Tick::Marks),
            tab("clear-envelope", T::ClearEnvelope, "Clear the envelope", &["Alt+E"], "Forget where cells have lived, in the selection or else everywhere")
                .needs(Need::Marks),
            tab("mark-cells", T::ToggleMarks, "Mark or unmark", &["Alt+M"], "Mark the selected live cells, or unmark them if all are marked")
                .needs(Need::Marks),
        ]),
    ]},
    Menu { title: "Selection", groups: &[
        group(&[
            tab("select-all", T::SelectAll, "Select all", &["Ctrl+A"], "Select every live cell"),
            tab("deselect", T::Deselect, "Select nothing", &["Ctrl+K"], "Drop the selection")
                .needs(Need::Selection),
            tab("shrink-selection", T::Shrink, "Shrink to fit", &["S"], "Shrink the selection to its live cells")
                .needs(Need::Selection),
        ]),
        group(&[
            tab("clear-inside", T::ClearInside, "Clear inside", &["Del", "Backspace"], "Remove the selected cells")
                .needs(Need::Selection),
            tab("clear-outside", T::ClearOutside, "Clear outside", &["Shift+Del", "Shift+Backspace"], "Remove all but the selected cells")
                .needs(Need::Selection),
            window("random-fill", W::Fill, "Random fill…", &["Ctrl+5"], "Fill the selection at a density that you choose")
                .needs(Need::Selection),
            tab("invert", T::Invert, "Invert", &["Ctrl+I"], "Swap the live and dead cells of the selection")
                .needs(Need::Selection),
            window("tile", W::Tile, "Tile with the clipboard", &["Ctrl+Shift+V"], "Fill the selection with copies of the clipboard's pattern")
                .needs(Need::Selection),
            window("keep-stamp", W::KeepStamp, "Keep as a stamp…", &["Ctrl+B"], "Put the selection, or else everything, in the library"),
        ]),
        group(&[
            tab("advance-selection", T::AdvancePiece, "Advance", &["Ctrl+Space"], "Advance only the selection, or what is being pasted, by one generation")
                .needs(Need::SelectionOrGhost).repeating(),
            tab("wind-back", T::WindBack, "Wind back", &["Shift+B"], "Take the selection, or what is being pasted, back a generation, if all of it repeats")
                .needs(Need::SelectionOrGhost).repeating(),
            tab("advance-outside", T::AdvanceOutside, "Advance outside", &["Shift+Space"], "Advance all but the selection by one generation")
                .needs(Need::Selection).repeating(),
        ]),
        group(&[
            tab("rotate-clockwise", T::Transform(Orientation::CLOCKWISE), "Rotate clockwise", &[">"], "Turn the selection, or what is being pasted")
                .needs(Need::SelectionOrGhost),
            tab("rotate-anticlockwise", T::Transform(Orientation::ANTICLOCKWISE), "Rotate anticlockwise", &["<"], "Turn the selection, or what is being pasted")
                .needs(Need::SelectionOrGhost),
            tab("flip-x", T::Transform(Orientation::FLIP_X), "Flip left to right", &["X"], "Mirror the selection, or what is being pasted")
                .needs(Need::SelectionOrGhost),
            tab("flip-y", T::Transform(Orientation::FLIP_Y), "Flip top to bottom", &["Y"], "Mirror the selection, or what is being pasted")
                .needs(Need::SelectionOrGhost),
        ]),
        submenu("Nudge", &[
            tab("nudge-left", T::Nudge(-1, 0), "Left", &["Alt+Left"], "Move the selection, or what is being pasted, by one cell")
                .needs(Need::SelectionOrGhost).repeating(),
            tab("nudge-right", T::Nudge(1, 0), "Right", &["Alt+Right"], "Move the selection, or what is being pasted, by one cell")
                .needs(Need::SelectionOrGhost).repeating(),
            tab("nudge-up", T::Nudge(0, -1), "Up", &["Alt+Up"], "Move the selection, or what is being pasted, by one cell")
                .needs(Need::SelectionOrGhost).repeating(),
            tab("nudge-down", T::Nudge(0, 1), "Down", &["Alt+Down"], "Move the selection, or what is being pasted, by one cell")
                .needs(Need::SelectionOrGhost).repeating(),
        ]),
    ]},
    Menu { title: "Time", groups: &[
        group(&[
            tab("play", T::Play, "Play or pause", &["Enter"], "Run the pattern, a step at a time"),
            tab("hyperspeed", T::Hyperspeed, "Hyperspeed", &["H"], "Run and keep doubling the step; again to hold the step reached"),
            window("stop", W::Stop, "Stop or cancel", &["Esc"], "Stop the run, or cancel a long job or a paste")
                .also_during_a_script(),
        ]),
        group(&[
            tab("next-generation", T::Generation, "Next generation", &["Space"], "Advance by one generation; a run is paused first")
                .repeating(),
            tab("next-step", T::Step, "Next step", &["Tab"], "Advance by one step")
                .repeating(),
            tab("back-one", T::BackOne, "Back one generation", &["B"], "Go back by one generation")
                .needs(Need::EarlierGeneration).repeating(),
            tab("back-step", T::BackStep, "Back one step", &["Shift+Tab"], "Go back by one step")
                .needs(Need::EarlierGeneration).repeating(),
            window("go-to", W::GoTo, "Go to generation…", &["G"], "Jump to 1e12 or 2^64, or by +100 or -1"),
            tab("reset", T::Reset, "Reset", &["Ctrl+R"], "Return to the first generation, with its step and view"),
            tab("make-start", T::MakeStart, "Make this generation 0", &[], "Start the timeline here; =N in the Go to box gives another number"),
        ]),
        group(&[
            tab("faster", T::Faster, "Faster", &["+", "="], "Speed up, and then double the step")
                .repeating(),
            tab("slower", T::Slower, "Slower", &["-"], "Halve the step, and then slow down")
                .repeating(),
            window("set-step", W::SetStep, "Set the step…", &["E"], "Type any step: 30 strobes a gun, 35328 suits metapixels"),
        ]),
    ]},
    Menu { title: "View", groups: &[
        group(&[
            tab("fit", T::Fit, "Fit", &["F"], "Show the whole pattern")
                .also_during_a_script(),
            tab("fit-selection", T::FitSelection, "Fit the selection", &["Shift+F"], "Show the whole selection")
                .needs(Need::Selection).also_during_a_script(),
            tab("auto-fit", T::AutoFit, "Keep fitting", &["T"], "Keep the whole pattern in view as it changes")
                .ticked_by(Tick::Fitting).also_during_a_script(),
            tab("follow", T::Follow, "Follow", &["Shift+T"], "Hold a spaceship or a puffer's engine still on the screen: the selected one, if there is a selection")
                .ticked_by(Tick::Following),
            window("follow-at", W::FollowAt, "Follow at a velocity…", &["V"], "Type a velocity, such as c/4 SE or (2,-1)c/6"),
            ]),
        group(&[
            tab("show-action", T::ShowAction, "Show the action", &["A"], "Open a view on each place where more is happening than free flight, and stay with it"),
            tab("split-view", T::SplitView, "Split the view", &["\\"], "Add a view of the same run, with its own place and zoom; keys go to the one under the pointer")
                .also_during_a_script(),
            tab("close-view", T::CloseView, "Close this view", &["Ctrl+\\"], "Close the view that the pointer was last over")
                .needs(Need::OtherView).also_during_a_script(),
            tab("one-view", T::OneView, "Only this view", &["Shift+A"], "Close the other views")
                .needs(Need::OtherView).also_during_a_script(),
        ]),
        submenu("Zoom", &[
            tab("zoom-in", T::ZoomIn, "In", &["]", "PageUp"], "To the next power of two")
                .repeating().also_during_a_script(),
            tab("zoom-out", T::ZoomOut, "Out", &["[", "PageDown"], "To the next power of two")
                .repeating().also_during_a_script(),
        ]),
        submenu("Cell size", &[
            tab("cell-size-1", T::CellSize(0), "1 pixel", &["1"], "Set the zoom")
                .also_during_a_script(),
            tab("cell-size-2", T::CellSize(1), "2 pixels", &["2"], "Set the zoom")
                .also_during_a_script(),
            tab("cell-size-4", T::CellSize(2), "4 pixels", &["4"], "Set the zoom")
                .also_during_a_script(),
            tab("cell-size-8", T::CellSize(3), "8 pixels", &["8"], "Set the zoom")
                .also_during_a_script(),
            tab("cell-size-16", T::CellSize(4), "16 pixels", &["6"], "Set the zoom")
                .also_during_a_script(),
            tab("cell-size-32", T::CellSize(5), "32 pixels", &["3"], "Set the zoom")
                .also_during_a_script(),
        ]),
        submenu("Pan", &[
            tab("pan-left", T::Pan(-1, 0), "Left", &["Left"], "Move the view")
                .repeating().also_during_a_script(),
            tab("pan-right", T::Pan(1, 0), "Right", &["Right"], "Move the view")
                .repeating().also_during_a_script(),
            tab("pan-up", T::Pan(0, -1), "Up", &["Up"], "Move the view")
                .repeating().also_during_a_script(),
            tab("pan-down", T::Pan(0, 1), "Down", &["Down"], "Move the view")
                .repeating().also_during_a_script(),
        ]),
        submenu("Colours", &[
            window("colours-ice", W::Colour(Colours::Ice), "Ice", &[], "Blue to white")
                .ticked_by(Tick::Colours(Colours::Ice)).also_during_a_script(),
            window("colours-ember", W::Colour(Colours::Ember), "Ember", &[], "Red to yellow")
                .ticked_by(Tick::Colours(Colours::Ember)).also_during_a_script(),
            window("colours-moss", W::Colour(Colours::Moss), "Moss", &[], "Greens")
                .ticked_by(Tick::Colours(Colours::Moss)).also_during_a_script(),
            window("colours-ink", W::Colour(Colours::Ink), "Ink", &[], "Greys, for print")
                .ticked_by(Tick::Colours(Colours::Ink)).also_during_a_script(),
            window("colours-trails", W::Colour(Colours::Trails), "Age and trails", &[], "New cells are warm and old ones cool, and those that die leave a fading trail")
                .ticked_by(Tick::Colours(Colours::Trails)).also_during_a_script(),
        ]),
        submenu("Shading", &[
            window("shade-density", W::Shade(Shading::Density), "By density", &[], "From far out, denser nodes are brighter")
                .ticked_by(Tick::Shading(Shading::Density)).also_during_a_script(),
            window("shade-any-alive", W::Shade(Shading::AnyAlive), "Any cell alive", &[], "From far out, every node with a live cell is fully lit")
                .ticked_by(Tick::Shading(Shading::AnyAlive)).also_during_a_script(),
        ]),
        submenu("Node size", &[
            window("node-size-1", W::Coarseness(0), "1 pixel", &[], "From far out, shade the smallest nodes that can be seen")
                .ticked_by(Tick::Coarseness(0)).also_during_a_script(),
            window("node-size-2", W::Coarseness(1), "2 pixels", &[], "Shade larger nodes")
                .ticked_by(Tick::Coarseness(1)).also_during_a_script(),
            window("node-size-4", W::Coarseness(2), "4 pixels", &[], "Shade larger nodes")
                .ticked_by(Tick::Coarseness(2)).also_during_a_script(),
            window("node-size-8", W::Coarseness(3), "8 pixels", &[], "Shade larger nodes")
                .ticked_by(Tick::Coarseness(3)).also_during_a_script(),
        ]),
        group(&[
            window("grid-lines", W::GridLines, "Grid lines", &["L"], "Draw lines between cells when they are large enough")
                .ticked_by(Tick::GridLines).also_during_a_script(),
            window("icons", W::Icons, "Icons", &[], "Close up, draw each state as its icon, if the rule has icons")
                .ticked_by(Tick::Icons).also_during_a_script(),
            window("hexagons", W::Hexagons, "Hexagons", &[], "Draw the cells of a hexagonal rule as hexagons")
                .ticked_by(Tick::Hexagons).also_during_a_script(),
            window("light-theme", W::LightTheme, "Light theme", &[], "Dark cells on a light ground")
                .ticked_by(Tick::LightTheme).also_during_a_script(),
            window("wheel-pans", W::WheelPans, "The wheel pans", &[], "For a trackpad that acts as a wheel; Ctrl and the wheel then zoom")
                .ticked_by(Tick::WheelPans),
        ]),
    ]},
    Menu { title: "Places", groups: &[
        group(&[
            tab("place-back", T::Revisit(Direction::Back), "Back to the last place", &["Ctrl+["], "Return the view to where it was; so does the mouse's back button")
                .needs(Need::EarlierPlace).also_during_a_script(),
            tab("place-forward", T::Revisit(Direction::Forward), "Forward to the next place", &["Ctrl+]"], "Undo going back")
                .needs(Need::LaterPlace).also_during_a_script(),
        ]),
        group(&[
            window("go-to-cell", W::GoToCell, "Go to x, y…", &["Shift+G"], "Centre the view on a cell"),
            tab("origin", T::Origin, "Go to the origin", &["M"], "Centre the view on the cell (0, 0)")
                .also_during_a_script(),
            window("add-bookmark", W::AddBookmark, "Bookmark this view…", &["Ctrl+Shift+B"], "Name this place and zoom; it is saved with the pattern"),
        ]),
    ]},
    Menu { title: "Tabs", groups: &[
        group(&[
            window("new-tab", W::NewTab, "New tab", &["Ctrl+T"], "Open an empty grid beside the others"),
            window("duplicate-tab", W::DuplicateTab, "Duplicate tab", &["Ctrl+D"], "Open a copy of this pattern, with its history"),
            window("close-tab", W::CloseTab, "Close tab", &["Ctrl+W"], "Close this pattern"),
            window("reopen-closed-tab", W::ReopenClosedTab, "Reopen the last closed tab", &["Ctrl+Shift+T"], "Bring back a tab that was closed or replaced, just as it was"),
            window("reopen-tabs", W::ReopenTabs, "Reopen the tabs from last time", &[], "Open the patterns that were open when lightcone last ended")
                .needs(Need::LastTabs),
        ]),
        group(&[
            window("side-by-side", W::SideBySide, "Side by side", &["|"], "Show the next tab beside this one")
                .needs(Need::OtherTab).ticked_by(Tick::SideBySide),
            window("lock-tabs", W::LockTabs, "Lock them together", &[], "Two tabs side by side share one view, and run together")
                .needs(Need::OtherTab).ticked_by(Tick::Locked),
        ]),
        group(&[
            window("next-tab", W::SwitchTab(1), "Next tab", &["Ctrl+Tab"], "Show the tab to the right")
                .needs(Need::OtherTab),
            window("previous-tab", W::SwitchTab(-1), "Previous tab", &["Ctrl+Shift+Tab"], "Show the tab to the left")
                .needs(Need::OtherTab),
            window("move-tab-left", W::MoveTab(-1), "Move tab left", &["Ctrl+Shift+PageUp"], "You can also drag a tab")
                .needs(Need::OtherTab),
            window("move-tab-right", W::MoveTab(1), "Move tab right", &["Ctrl+Shift+PageDown"], "You can also drag a tab")
                .needs(Need::OtherTab),
        ]),
    ]},
    Menu { title: "Explore", groups: &[
        group(&[
            window("library", W::Library, "Library", &["F3"], "Bundled patterns, recent files and your folders")
                .ticked_by(Tick::Side(Side::Library)),
            window("lab", W::Lab, "Soup lab", &["F9"], "Soups, their census, and the search for rare objects")
                .ticked_by(Tick::Side(Side::Lab)),
            window("plots", W::Plots, "Plots", &["F7"], "Population over time, and the engine's work")
                .ticked_by(Tick::Plots).also_during_a_script(),
            window("inspector", W::Inspector, "HashLife inspector", &["F8"], "See the quadtree, the memo and the recursion")
                .ticked_by(Tick::Side(Side::Inspector)),
        ]),
        group(&[
            tab("identify", T::Identify, "Identify", &["F6"], "Say whether the pattern or the selection dies, repeats, travels or grows"),
            window("census", W::Census, "Census", &["C"], "Run the pattern or the selection until it settles, and list its objects"),
            window("search", W::Search, "Start or stop a search", &["Shift+F9"], "Run soup after soup under this rule, and keep a tally of what they leave"),
        ]),
    ]},
    Menu { title: "Scripts", groups: &[
        group(&[
            window("run-script", W::RunScript, "Run a script…", &["F10"], "Choose a .lua or a .py that was written for Golly; it can do anything that you can"),
            window("run-clipboard", W::RunClipboard, "Run the clipboard", &[], "Run copied text as a script; it can do anything that you can"),
            window("run-script-again", W::RunAgain, "Run again", &["Shift+F10"], "Run the last script once more"),
        ]),
        group(&[
            window("scripts-folder", W::ChooseScriptsFolder, "Choose my scripts' folder…", &[], "The folder that My scripts lists"),
            window("golly-folder", W::ChooseGollyFolder, "Choose Golly's folder…", &[], "If you have Golly, use its patterns, rules and scripts too"),
            window("script-keys", W::ScriptKeys, "Keys for scripts…", &[], "Run a script with one key"),
        ]),
    ]},
    Menu { title: "Help", groups: &[
        group(&[
            window("command-palette", W::CommandPalette, "Command palette…", &["Ctrl+P"], "Type a few letters of any action, pattern, rule or script")
                .also_while_typing(),
            window("help", W::Help, "Keys and mouse", &["F1", "?"], "Every key, on one sheet")
                .also_during_a_script(),
            window("change-keys", W::ChangeKeys, "Change keys…", &[], "Choose the keys for any action"),
        ]),
    ]},
];

pub fn items() -> impl Iterator<Item = &'static Item> {
    MENUS.iter().flat_map(|menu| menu.groups).flat_map(|group| group.items)
}

impl Item {
    const fn new(
        name: &'static str,
        action: Action,
        label: &'static str,
        default_keys: Keys,
        tip: &'static str,
    ) -> Self {
        Self {
            name,
            action,
            label,
            default_keys,
            tip,
            need: None,
            tick: None,
            repeats: false,
            works_during_a_script: false,
            works_while_typing: false,
        }
    }

    const fn needs(self, need: Need) -> Self {
        Self { need: Some(need), ..self }
    }

    const fn ticked_by(self, tick: Tick) -> Self {
        Self { tick: Some(tick), ..self }
    }

    const fn repeating(self) -> Self {
        Self { repeats: true, ..self }
    }

    const fn also_during_a_script(self) -> Self {
        Self { works_during_a_script: true, ..self }
    }

    const fn also_while_typing(self) -> Self {
        Self { works_while_typing: true, ..self }
    }

    pub fn of(action: Action) -> &'static Self {
        items().find(|item| item.action == action).expect("every action is in the table")
    }

    /// A label that makes sense outside its menu.
    pub fn title(&self) -> String {
        let label = self.label.trim_end_matches('…');
        let mut groups = MENUS.iter().flat_map(|menu| menu.groups);
        let own = groups.find(|group| group.items.iter().any(|item| item.name == self.name));
        match own.and_then(|group| group.submenu) {
            Some(submenu) => format!("{submenu}: {}", label.to_lowercase()),
            None => label.into(),
        }
    }
}
