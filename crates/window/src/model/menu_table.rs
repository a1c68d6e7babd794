//! The one table from which the menus, the keys, the tooltips and the help sheet all come.
//!
//! A row is the whole description of an action. An action with no row is never constructed, so the compiler warns of
//! it.

use lightcone_core::analysis::Itinerary;
use lightcone_core::geom::Orientation;
use lightcone_core::render::{Colours, Shading};

use super::action::{Direction, TabAction as T, Tool, WindowAction as W};
use super::menu_item::{Menu, Need, Tick, elsewhere, family, group, settings, submenu, tab, window};
use super::sides::Side;

#[rustfmt::skip]
pub const MENUS: &[Menu] = &[
    Menu { title: "File", groups: &[
        group(&[
            window("new", W::New, "New", &["Ctrl+N"], "Start on an empty grid"),
            window("soup", W::Soup, "New random soup", &["Ctrl+Shift+N"], "Start on a patch of random cells, which Life's people call a soup"),
            window("open", W::Open, "Open…", &["Ctrl+O"], "Choose a pattern file; you can also drop one on the window"),
            window("library", W::Library, "Library", &["F3"], "Browse well-known patterns, your stamps and your folders")
                .ticked_by(Tick::Side(Side::Library)),
        ]),
        submenu("Open from", &[
            window("open-clipboard", W::OpenClipboard, "Open the clipboard", &["Ctrl+Shift+O"], "Open text copied from a forum, a wiki or Golly"),
            window("open-path", W::OpenPath, "Open a typed path…", &["Ctrl+L"], "Type the path of a pattern file"),
            window("reload", W::Reload, "Reload the file", &[], "Read the file again; a tab with unsaved edits stays open beside it")
                .only_with(Need::File),
        ]),
        group(&[
            tab("save", T::Save, "Save", &["Ctrl+S"], "Write what is on the screen to the open file")
                .also_while_typing(),
            window("save-as", W::SaveAs, "Save as…", &["Ctrl+Shift+S"], "Write what is on the screen to a file that you choose")
                .also_while_typing(),
            window("save-path", W::SavePath, "Save to a typed path…", &["Ctrl+Shift+L"], "Type the path to save to"),
            window("export", W::Export, "Export a picture or a film…", &["Ctrl+E"], "Write a PNG, or a run or a flight as a GIF, a video or numbered PNGs")
                .also_while_typing(),
        ]),
        submenu("Tabs", &[
            window("new-tab", W::NewTab, "New tab", &["Ctrl+T"], "Open an empty grid beside the others"),
            window("duplicate-tab", W::DuplicateTab, "Duplicate tab", &["Ctrl+D"], "Open a copy of this pattern, with its history"),
            window("close-tab", W::CloseTab, "Close tab", &["Ctrl+W"], "Close this pattern"),
            window("reopen-closed-tab", W::ReopenClosedTab, "Reopen the last closed tab", &["Ctrl+Shift+T"], "Bring back a tab that was closed or replaced, just as it was"),
            window("reopen-tabs", W::ReopenTabs, "Reopen the tabs from last time", &[], "Open the patterns that were open when lightcone last ended")
                .only_with(Need::LastTabs),
            window("side-by-side", W::SideBySide, "Side by side", &["|"], "Show the next tab beside this one")
                .only_with(Need::OtherTab).ticked_by(Tick::SideBySide),
            window("lock-tabs", W::LockTabs, "Lock them together", &[], "Two tabs side by side share one view, and run together")
                .only_with(Need::OtherTab).ticked_by(Tick::Locked),
            window("next-tab", W::SwitchTab(1), "Next tab", &["Ctrl+Tab"], "Show the tab to the right")
                .only_with(Need::OtherTab),
            window("previous-tab", W::SwitchTab(-1), "Previous tab", &["Ctrl+Shift+Tab"], "Show the tab to the left")
                .only_with(Need::OtherTab),
            window("move-tab-left", W::MoveTab(-1), "Move tab left", &["Ctrl+Shift+PageUp"], "You can also drag a tab")
                .only_with(Need::OtherTab),
            window("move-tab-right", W::MoveTab(1), "Move tab right", &["Ctrl+Shift+PageDown"], "You can also drag a tab")
                .only_with(Need::OtherTab),
        ]),
        group(&[
            window("settings", W::Settings, "Settings…", &["Ctrl+,"], "Colours, the wheel, keys, memory and folders"),
            window("quit", W::Quit, "Quit", &["Ctrl+Q"], "Close lightcone")
                .also_during_a_script().also_while_typing(),
        ]),
        settings("Colours", &[
            window("colours-trails", W::Colour(Colours::Trails), "Age and trails", &[], "New cells are warm and old ones cool, and those that die leave a fading trail")
                .ticked_by(Tick::Colours(Colours::Trails)).also_during_a_script(),
            window("colours-ice", W::Colour(Colours::Ice), "Ice", &[], "Blue to white")
                .ticked_by(Tick::Colours(Colours::Ice)).also_during_a_script(),
            window("colours-ember", W::Colour(Colours::Ember), "Ember", &[], "Red to yellow")
                .ticked_by(Tick::Colours(Colours::Ember)).also_during_a_script(),
            window("colours-moss", W::Colour(Colours::Moss), "Moss", &[], "Greens")
                .ticked_by(Tick::Colours(Colours::Moss)).also_during_a_script(),
            window("colours-ink", W::Colour(Colours::Ink), "Ink", &[], "Greys, for print")
                .ticked_by(Tick::Colours(Colours::Ink)).also_during_a_script(),
        ]),
        settings("Shading from far out", &[
            window("shade-density", W::Shade(Shading::Density), "By density", &[], "From far out, denser nodes are brighter")
                .ticked_by(Tick::Shading(Shading::Density)).also_during_a_script(),
            window("shade-any-alive", W::Shade(Shading::AnyAlive), "Any cell alive", &[], "From far out, every node with a live cell is fully lit")
                .ticked_by(Tick::Shading(Shading::AnyAlive)).also_during_a_script(),
        ]),
        settings("Dots from far out", &[
            window("node-size-1", W::Coarseness(0), "1 pixel", &[], "From far out, each dot of this size stands for one node of the quadtree")
                .ticked_by(Tick::Coarseness(0)).also_during_a_script(),
            window("node-size-2", W::Coarseness(1), "2 pixels", &[], "From far out, each dot of this size stands for one node of the quadtree")
                .ticked_by(Tick::Coarseness(1)).also_during_a_script(),
            window("node-size-4", W::Coarseness(2), "4 pixels", &[], "From far out, each dot of this size stands for one node of the quadtree")
                .ticked_by(Tick::Coarseness(2)).also_during_a_script(),
            window("node-size-8", W::Coarseness(3), "8 pixels", &[], "From far out, each dot of this size stands for one node of the quadtree")
                .ticked_by(Tick::Coarseness(3)).also_during_a_script(),
        ]),
        settings("Window", &[
            window("light-theme", W::LightTheme, "Light theme", &[], "Dark cells on a light ground")
                .ticked_by(Tick::LightTheme).also_during_a_script(),
            window("wheel-pans", W::WheelPans, "The wheel pans", &[], "For a trackpad that acts as a wheel; Ctrl and the wheel then zoom")
                .ticked_by(Tick::WheelPans),
        ]),
        settings("Keys", &[
            window("change-keys", W::ChangeKeys, "Change keys…", &[], "Choose the keys for any action"),
            window("script-keys", W::ScriptKeys, "Keys for scripts…", &[], "Run a script with one key"),
        ]),
        settings("Computer", &[
            window("memory", W::Memory, "Memory cap…", &[], "How much memory the engine may take"),
            window("scripts-folder", W::ChooseScriptsFolder, "My scripts' folder…", &[], "The folder that My scripts lists"),
            window("golly-folder", W::ChooseGollyFolder, "Golly's folder…", &[], "If you have Golly, use its patterns, rules and scripts too"),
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
            tab("copy", T::Copy, "Copy", &["Ctrl+C"], "Put the selection, or else everything, on the clipboard as RLE")
                .needs(Need::Cells),
            window("paste", W::Paste, "Paste", &["Ctrl+V"], "Take up the clipboard's pattern, and click to place it"),
            tab("select-all", T::SelectAll, "Select all", &["Ctrl+A"], "Select every live cell")
                .needs(Need::Cells),
            tab("clear", T::Clear, "Clear everything", &[], "Remove every cell, and start again at generation 0; Undo brings them back")
                .needs(Need::Cells),
        ]),
        submenu("Tool", &[
            window("draw-tool", W::Use(Tool::Draw), "Draw", &["F2"], "Drag to draw, or from a live cell to erase; then hold Shift for a straight line")
                .ticked_by(Tick::Tool(Tool::Draw)),
            window("erase-tool", W::Use(Tool::Erase), "Erase", &["Shift+F2"], "Drag over cells to remove them")
                .ticked_by(Tick::Tool(Tool::Erase)),
            window("select-tool", W::Use(Tool::Select), "Select", &["F4"], "Drag to select, or click an object or a part; Shift-drag selects with any tool")
                .ticked_by(Tick::Tool(Tool::Select)),
            window("lasso-tool", W::Use(Tool::Lasso), "Lasso", &["Shift+F4"], "Drag round the cells to select, or click an object")
                .ticked_by(Tick::Tool(Tool::Lasso)),
            window("pan-tool", W::Use(Tool::Pan), "Move the view", &["F5"], "Drag to move the view; the middle and right buttons always do")
                .ticked_by(Tick::Tool(Tool::Pan)),
            window("measure-tool", W::Use(Tool::Measure), "Measure", &["Shift+R"], "Drag for a ruler, or click one spaceship and then another to compare them")
                .ticked_by(Tick::Tool(Tool::Measure)),
            window("route-tool", W::Use(Tool::Route), "Route a glider", &[], "Click a lane, and then another or a part, and reflectors are laid between them")
                .ticked_by(Tick::Tool(Tool::Route)),
            window("label-tool", W::Use(Tool::Label), "Label", &["Shift+L"], "Click to add a label or to edit one, and drag one to move it")
                .ticked_by(Tick::Tool(Tool::Label)),
            window("pick-tool", W::Use(Tool::Inspect), "Pick a node", &[], "Click a node to see how HashLife computes its future")
                .only_with(Need::Inspector).ticked_by(Tick::Tool(Tool::Inspect)),
        ]),
        submenu("Selection", &[
            tab("deselect", T::Deselect, "Select nothing", &["Ctrl+K"], "Drop the selection")
                .only_with(Need::Selection),
            tab("shrink-selection", T::Shrink, "Shrink to fit", &["S"], "Shrink the selection to its live cells")
                .only_with(Need::Selection),
            tab("fit-selection", T::FitSelection, "Zoom to the selection", &["Shift+F"], "Show the whole selection")
                .only_with(Need::Selection).also_during_a_script(),
            tab("clear-inside", T::ClearInside, "Clear inside", &["Del", "Backspace"], "Remove the selected cells")
                .only_with(Need::Selection),
            tab("clear-outside", T::ClearOutside, "Clear outside", &["Shift+Del", "Shift+Backspace"], "Remove all but the selected cells")
                .only_with(Need::Selection),
            window("random-fill", W::Fill, "Random fill…", &["Ctrl+5"], "Fill the selection at a density that you choose")
                .only_with(Need::Selection),
            tab("invert", T::Invert, "Invert", &["Ctrl+I"], "Swap the live and dead cells of the selection")
                .only_with(Need::Selection),
            window("tile", W::Tile, "Tile with the clipboard", &["Ctrl+Shift+V"], "Fill the selection with copies of the clipboard's pattern")
                .only_with(Need::Selection),
            tab("advance-outside", T::AdvanceOutside, "Advance all but the selection", &["Shift+Space"], "Advance all but the selection by one generation")
                .only_with(Need::Selection).repeating(),
        ]),
        submenu("Turn and time", &[
            tab("rotate-clockwise", T::Transform(Orientation::CLOCKWISE), "Rotate clockwise", &[">"], "Turn the selection, or what is being pasted")
                .only_with(Need::SelectionOrGhost),
            tab("rotate-anticlockwise", T::Transform(Orientation::ANTICLOCKWISE), "Rotate anticlockwise", &["<"], "Turn the selection, or what is being pasted")
                .only_with(Need::SelectionOrGhost),
            tab("flip-x", T::Transform(Orientation::FLIP_X), "Flip left to right", &["X"], "Mirror the selection, or what is being pasted")
                .only_with(Need::SelectionOrGhost),
            tab("flip-y", T::Transform(Orientation::FLIP_Y), "Flip top to bottom", &["Y"], "Mirror the selection, or what is being pasted")
                .only_with(Need::SelectionOrGhost),
            tab("advance-selection", T::AdvancePiece, "Advance one generation", &["Ctrl+Space"], "Advance only the selection, or what is being pasted, by one generation")
                .only_with(Need::SelectionOrGhost).repeating(),
            tab("wind-back", T::WindBack, "Wind back one generation", &["Shift+B"], "Take the selection, or what is being pasted, back a generation, if all of it repeats")
                .only_with(Need::SelectionOrGhost).repeating(),
            window("advance-selection-by", W::AdvancePieceBy, "Advance or wind back by…", &[], "Type how many generations to take the selection, or what is being pasted, on or back")
                .only_with(Need::SelectionOrGhost),
        ]),
        family("Nudge", &[
            tab("nudge-left", T::Nudge(-1, 0), "Left", &["Alt+Left"], "Move the selection, or what is being pasted, by one cell")
                .only_with(Need::SelectionOrGhost).repeating(),
            tab("nudge-right", T::Nudge(1, 0), "Right", &["Alt+Right"], "Move the selection, or what is being pasted, by one cell")
                .only_with(Need::SelectionOrGhost).repeating(),
            tab("nudge-up", T::Nudge(0, -1), "Up", &["Alt+Up"], "Move the selection, or what is being pasted, by one cell")
                .only_with(Need::SelectionOrGhost).repeating(),
            tab("nudge-down", T::Nudge(0, 1), "Down", &["Alt+Down"], "Move the selection, or what is being pasted, by one cell")
                .only_with(Need::SelectionOrGhost).repeating(),
        ]),
        submenu("Pasting", &[
            window("next-paste-mode", W::NextPasteMode, "Next paste mode", &["Shift+M"], "Or, Copy, Xor or And")
                .only_with(Need::Ghost),
            window("preview", W::Preview, "Preview pastes", &["Shift+P"], "Show what would come of a paste, or of a selection that is being dragged")
                .only_with(Need::Ghost).ticked_by(Tick::Previews),
            window("snap", W::Snap, "Snap to lanes", &["Shift+S"], "A part goes to a lane nearby, turned and timed to suit, and a conduit to its Herschel")
                .only_with(Need::Ghost).ticked_by(Tick::Snaps),
        ]),
        family("State to draw", &[
            window("next-state", W::NextPen(1), "Next", &["."], "For a rule with more than two states")
                .only_with(Need::MoreStates),
            window("previous-state", W::NextPen(-1), "Previous", &[","], "For a rule with more than two states")
                .only_with(Need::MoreStates),
            window("eyedropper", W::Use(Tool::Eyedropper), "Pick from a cell", &["K"], "Click a cell to draw in its state; Alt+click does so too")
                .only_with(Need::MoreStates).ticked_by(Tick::Tool(Tool::Eyedropper)),
        ]),
        submenu("Marks", &[
            tab("clear-envelope", T::ClearEnvelope, "Clear the envelope", &["Alt+E"], "Forget where cells have lived, in the selection or else everywhere")
                .only_with(Need::Marks),
            tab("mark-cells", T::ToggleMarks, "Mark or unmark", &["Alt+M"], "Mark the selected live cells, or unmark them if all are marked")
                .only_with(Need::Marks),
        ]),
        group(&[
            window("find", W::Find, "Find copies", &["Ctrl+F"], "Light up every copy of the selection, or else of the clipboard, however it is turned")
                .needs(Need::Cells),
            tab("copy-for-forum", T::CopyForForum, "Copy for a forum", &["Ctrl+Shift+C"], "Copy it with its name, comments and labels, in code tags")
                .needs(Need::Cells),
            window("build-machine", W::BuildMachine, "Build a gun or a loop…", &[], "Type a period, and get a glider gun or a loop of reflectors that has exactly that"),
            window("keep-stamp", W::KeepStamp, "Keep as a stamp…", &["Ctrl+B"], "Put the selection, or else everything, in the library")
                .needs(Need::Cells),
        ]),
    ]},
    Menu { title: "Run", groups: &[
        group(&[
            tab("play", T::Play, "Play or pause", &["Enter"], "Run the pattern, a step at a time"),
            tab("hyperspeed", T::Hyperspeed, "Hyperspeed", &["H"], "Run faster and faster, into billions of generations; pausing brings back the earlier speed"),
            tab("next-generation", T::Generation, "Next generation", &["Space"], "Advance by one generation; a run is paused first")
                .needs(Need::Cells).repeating(),
            tab("back-one", T::BackOne, "Back one generation", &["B"], "Go back by one generation")
                .needs(Need::EarlierGeneration).repeating(),
            tab("reset", T::Reset, "Reset", &["Ctrl+R"], "Go back to the start, with the speed and the view that it had")
                .needs(Need::EarlierGeneration),
            window("go-to", W::GoTo, "Go to generation…", &["G"], "Jump to 1e12 or 2^64, or by +100 or -1"),
            window("stop", W::Stop, "Stop or cancel", &["Esc"], "Stop the run, or cancel a long job or a paste")
                .also_during_a_script(),
        ]),
        submenu("Speed", &[
            tab("faster", T::Faster, "Faster", &["+", "="], "Speed up, and then double the step")
                .repeating(),
            tab("slower", T::Slower, "Slower", &["-"], "Halve the step, and then slow down")
                .repeating(),
            tab("normal-speed", T::NormalSpeed, "Normal speed", &[], "Show every generation, 30 in a second")
                .needs(Need::OtherSpeed),
            window("set-step", W::SetStep, "Set the step…", &["E"], "Type any step: 30 strobes a gun, 35328 suits metapixels"),
            tab("next-step", T::Step, "Next step", &["Tab"], "Advance by one step")
                .needs(Need::Cells).repeating(),
            tab("back-step", T::BackStep, "Back one step", &["Shift+Tab"], "Go back by one step")
                .needs(Need::EarlierGeneration).repeating(),
        ]),
        group(&[
            window("next-soup", W::NextSoup, "Next soup", &["N"], "Go on to the soup with the next seed, at the same speed")
                .only_with(Need::Soup),
            tab("make-start", T::MakeStart, "Make this generation 0", &[], "Start the timeline here; =N in the Go to box gives another number")
                .only_with(Need::OtherNumber),
            tab("move-edits-to-start", T::MoveEditsToStart, "Move later edits to the start", &[], "Make the edits of later generations at the start, if that gives the same future")
                .only_with(Need::LaterEdits),
            window("rule", W::Rule, "Rule…", &["R"], "Change how cells are born and die, or the shape of the grid")
                .ticked_by(Tick::Side(Side::Rule)),
        ]),
        elsewhere(&[
            tab("toggle-history", T::ToggleHistory, "Mark where cells have lived", &["Alt+H"], "Change to the History form of the rule, in which cells leave marks, or back")
                .ticked_by(Tick::Marks),
        ]),
    ]},
    Menu { title: "View", groups: &[
        group(&[
            tab("zoom-in", T::ZoomIn, "Zoom in", &["]", "PageUp"], "Make the cells twice as large")
                .needs(Need::CloserZoom).repeating().also_during_a_script(),
            tab("zoom-out", T::ZoomOut, "Zoom out", &["[", "PageDown"], "Make the cells half as large")
                .repeating().also_during_a_script(),
            tab("fit", T::Fit, "Show everything", &["F"], "Fit the whole pattern in the view")
                .needs(Need::OtherFit).also_during_a_script(),
            tab("follow-pattern", T::FollowBody, "Follow the pattern", &[], "Keep the main part of the pattern in view as it grows and moves")
                .needs(Need::StillView).also_during_a_script(),
            tab("fly-out", T::Fly(Itinerary::Out), "Fly out from a glider", &[], "Zoom out from one moving thing to the whole pattern, with time going faster as the view widens")
                .needs(Need::Cells),
        ]),
        submenu("Other ways to follow", &[
            tab("auto-fit", T::AutoFit, "Keep everything in view", &["T"], "Keep the whole pattern in view as it changes")
                .ticked_by(Tick::Fitting).also_during_a_script(),
            tab("follow", T::Follow, "Follow a spaceship", &["Shift+T"], "Hold a spaceship or a puffer's engine still on the screen: the selected one, if there is a selection")
                .ticked_by(Tick::Following),
            window("follow-at", W::FollowAt, "Follow at a velocity…", &["V"], "Type a velocity, such as c/4 SE or (2,-1)c/6"),
        ]),
        submenu("Go to", &[
            tab("place-back", T::Revisit(Direction::Back), "Back to the last place", &["Ctrl+["], "Return the view to where it was; so does the mouse's back button")
                .needs(Need::EarlierPlace).also_during_a_script(),
            tab("place-forward", T::Revisit(Direction::Forward), "Forward to the next place", &["Ctrl+]"], "Undo going back")
                .needs(Need::LaterPlace).also_during_a_script(),
            window("go-to-cell", W::GoToCell, "Go to x, y…", &["Shift+G"], "Centre the view on a cell"),
            tab("origin", T::Origin, "Go to the origin", &["M"], "Centre the view on the cell (0, 0)")
                .also_during_a_script(),
            tab("fly-bookmarks", T::Fly(Itinerary::Bookmarks), "Fly between the bookmarks", &[], "Run the pattern, and go from each bookmark to the next at a speed that suits the view")
                .only_with(Need::Bookmarks),
            window("add-bookmark", W::AddBookmark, "Bookmark this view…", &["Ctrl+Shift+B"], "Name this place and zoom; it is saved with the pattern"),
        ]),
        submenu("Split", &[
            tab("split-view", T::SplitView, "Split the view", &["\\"], "Add a view of the same run, with its own place and zoom; keys go to the one under the pointer")
                .also_during_a_script(),
            tab("close-view", T::CloseView, "Close this view", &["Ctrl+\\"], "Close the view that the pointer was last over")
                .only_with(Need::OtherView).also_during_a_script(),
            tab("one-view", T::OneView, "Only this view", &["Shift+A"], "Close the other views")
                .only_with(Need::OtherView).also_during_a_script(),
            tab("show-action", T::ShowAction, "Show the action", &["A"], "Open a view on each place where more is happening than free flight, and stay with it"),
        ]),
        family("Cell size", &[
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
        family("Move", &[
            tab("pan-left", T::Pan(-1, 0), "Left", &["Left"], "Move the view")
                .repeating().also_during_a_script(),
            tab("pan-right", T::Pan(1, 0), "Right", &["Right"], "Move the view")
                .repeating().also_during_a_script(),
            tab("pan-up", T::Pan(0, -1), "Up", &["Up"], "Move the view")
                .repeating().also_during_a_script(),
            tab("pan-down", T::Pan(0, 1), "Down", &["Down"], "Move the view")
                .repeating().also_during_a_script(),
        ]),
        group(&[
            window("neighbour-counts", W::NeighbourCounts, "Neighbour counts", &["Shift+N"], "Count the live neighbours of each cell, and show which are about to be born or to die")
                .only_with(Need::NeighbourRule).ticked_by(Tick::NeighbourCounts),
            window("grid-lines", W::GridLines, "Grid lines", &["L"], "Draw lines between cells when they are large enough")
                .ticked_by(Tick::GridLines).also_during_a_script(),
            window("icons", W::Icons, "Icons", &[], "Close up, draw each state as its icon, if the rule has icons")
                .only_with(Need::Icons).ticked_by(Tick::Icons).also_during_a_script(),
            window("hexagons", W::Hexagons, "Hexagons", &[], "Draw the cells of a hexagonal rule as hexagons")
                .only_with(Need::Hexagons).ticked_by(Tick::Hexagons).also_during_a_script(),
            window("full-screen", W::FullScreen, "Full screen", &["F11"], "Fill the screen with the window, or stop doing so")
                .ticked_by(Tick::FullScreen).also_during_a_script(),
        ]),
    ]},
    Menu { title: "Explore", groups: &[
        group(&[
            tab("identify", T::Identify, "Identify", &["F6"], "Say whether the pattern or the selection dies, repeats, travels or grows")
                .needs(Need::Cells),
            window("census", W::Census, "List its objects", &["C"], "Take a census: run the pattern or the selection until it settles, and list what is left")
                .needs(Need::Cells),
            window("info", W::Info, "Pattern info", &["I"], "The pattern's size; edit its name, author and comments")
                .ticked_by(Tick::Side(Side::Info)),
            window("plots", W::Plots, "Plots", &["F7"], "Population over time, and the engine's work")
                .ticked_by(Tick::Plots).also_during_a_script(),
        ]),
        group(&[
            window("solve", W::Solve, "Solve", &[], "Say what you want, and find the cells: run it backwards, make it repeat, or try collisions").ticked_by(Tick::Side(Side::Solve)),
            window("lab", W::Lab, "Soup lab", &["F9"], "Make soups, and search them for rare objects")
                .ticked_by(Tick::Side(Side::Lab)),
            window("nest", W::Nest, "Life inside Life", &[], "Open the pattern or the selection in a new tab, with each cell made a machine that plays it")
                .needs(Need::Cells),
            window("inspector", W::Inspector, "How HashLife works", &["F8"], "A lesson on the inspector's quadtree, memo and recursion, with this pattern as the example")
                .ticked_by(Tick::Side(Side::Inspector)),
        ]),
        submenu("Scripts", &[
            window("run-script", W::RunScript, "Run a script…", &["F10"], "Choose a .lua or a .py that was written for Golly; it can do anything that you can"),
            window("run-clipboard", W::RunClipboard, "Run the clipboard", &[], "Run copied text as a script; it can do anything that you can"),
            window("run-script-again", W::RunAgain, "Run again", &["Shift+F10"], "Run the last script once more"),
        ]),
        elsewhere(&[
            window("search", W::Search, "Start or stop a search", &["Shift+F9"], "Run soup after soup under this rule, and keep a tally of what they leave"),
            window("billion", W::Billion, "Grow a billion cells", &[], "Run one row of 2^20 cells for 2^19 generations"),
            window("galaxy", W::Galaxy, "A galaxy of Life inside Life", &[], "Kok's galaxy, in which each cell is a machine that is built in Life"),
            window("more-patterns", W::MorePatterns, "Get more patterns…", &[], "Where to find thousands more"),
        ]),
    ]},
    Menu { title: "Help", groups: &[
        group(&[
            window("tour", W::Tour, "Tour: what is Life?", &[], "Learn the rules of Life in two minutes"),
            window("welcome", W::Welcome, "Welcome", &[], "Bring back the first screen's showpieces"),
            window("help", W::Help, "Keys and mouse", &["F1", "?"], "Help with every key and gesture, on one sheet")
                .also_during_a_script(),
            window("command-palette", W::CommandPalette, "Find a command…", &["Ctrl+P"], "Type a few letters of any action, pattern, rule or script")
                .also_while_typing(),
            window("about", W::About, "About", &[], "The version, and the licences of what lightcone is built from"),
        ]),
    ]},
];
