//! The one table from which the menus, the keys, the tooltips and the help sheet all come.

use super::keys;
use crate::render::Shading;
use crate::tree::Symmetry;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Draw,
    Select,
    Pan,
    Inspect,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    New,
    Open,
    OpenPath,
    OpenClipboard,
    Soup,
    Billion,
    Galaxy,
    Save,
    SaveAs,
    SavePath,
    Export,
    Info,
    MorePatterns,
    Memory,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    NextPasteMode,
    Use(Tool),
    Rule,
    SelectAll,
    Deselect,
    Shrink,
    ClearInside,
    ClearOutside,
    Fill,
    AdvancePiece,
    Transform(Symmetry),
    Nudge(i8, i8),
    Play,
    Stop,
    Generation,
    Step,
    BackOne,
    BackStep,
    GoTo,
    Reset,
    Faster,
    Slower,
    SetStep,
    Hyperspeed,
    Fit,
    FitSelection,
    AutoFit,
    Follow,
    Origin,
    ZoomIn,
    ZoomOut,
    CellSize(u8),
    Pan(i8, i8),
    GridLines,
    Shade(Shading),
    Coarseness(u32),
    LightTheme,
    Library,
    Plots,
    Inspector,
    Identify,
    Help,
}

pub struct Entry {
    pub action: Action,
    pub label: &'static str,
    /// The first is the one that menus show.
    pub keys: &'static [&'static str],
    pub tip: &'static str,
}

/// Entries between two separators. A group with a name is a submenu.
pub struct Group(pub &'static str, pub &'static [Entry]);

const fn entry(
    action: Action,
    label: &'static str,
    keys: &'static [&'static str],
    tip: &'static str,
) -> Entry {
    Entry { action, label, keys, tip }
}

use Action as A;

#[rustfmt::skip]
pub const MENUS: &[(&str, &[Group])] = &[
    ("File", &[
        Group("", &[
            entry(A::New, "New", &["Ctrl+N"], "Start on an empty grid"),
            entry(A::Open, "Open…", &["Ctrl+O"], "Choose a pattern file; you can also drop one on the window"),
            entry(A::OpenPath, "Open by path…", &["Ctrl+L"], "Type the path of a pattern file"),
            entry(A::OpenClipboard, "Open the clipboard", &["Ctrl+Shift+O"], "Open text copied from a forum, a wiki or Golly"),
        ]),
        Group("", &[
            entry(A::Soup, "Random soup", &["Ctrl+Shift+N"], "Start on 256 by 256 random cells"),
            entry(A::Billion, "Grow a billion cells", &[], "Run one row of 2^20 cells for 2^19 generations"),
            entry(A::Galaxy, "Metapixel galaxy", &[], "Life running inside Life, from Golly's collection if that is installed"),
            entry(A::MorePatterns, "Get more patterns…", &[], "Where to find thousands more"),
        ]),
        Group("", &[
            entry(A::Save, "Save", &["Ctrl+S"], "Write this generation to the open file"),
            entry(A::SaveAs, "Save as…", &["Ctrl+Shift+S"], "Write this generation as .rle, .mc, .cells or .lif"),
            entry(A::SavePath, "Save by path…", &["Ctrl+Shift+L"], "Type the path to save to"),
            entry(A::Export, "Export a picture…", &["Ctrl+E"], "Write a PNG or an animated GIF"),
        ]),
        Group("", &[
            entry(A::Info, "Pattern info", &["I"], "The pattern's size and its file's comments"),
            entry(A::Memory, "Memory cap…", &[], "How much memory the engine may take"),
            entry(A::Quit, "Quit", &["Ctrl+Q"], "Close lightcone"),
        ]),
    ]),
    ("Edit", &[
        Group("", &[
            entry(A::Undo, "Undo", &["Ctrl+Z"], "Take back the last edit, rule change or run"),
            entry(A::Redo, "Redo", &["Ctrl+Shift+Z", "Ctrl+Y"], "Do again what was undone"),
        ]),
        Group("", &[
            entry(A::Cut, "Cut", &["Ctrl+X"], "Copy the selection, and clear it"),
            entry(A::Copy, "Copy", &["Ctrl+C"], "Put the selection on the clipboard as RLE"),
            entry(A::Paste, "Paste", &["Ctrl+V"], "Take up the clipboard's pattern, and click to place it"),
            entry(A::NextPasteMode, "Next paste mode", &["Shift+M"], "Or, Copy, Xor or And"),
        ]),
        Group("", &[
            entry(A::Use(Tool::Draw), "Draw", &["F2"], "Drag to draw, or from a live cell to erase; then hold Shift for a straight line"),
            entry(A::Use(Tool::Select), "Select", &["F4"], "Drag to select; Shift-drag does so with any tool"),
            entry(A::Use(Tool::Pan), "Pan", &["F5"], "Drag to move the view; the middle and right buttons always do"),
            entry(A::Use(Tool::Inspect), "Pick a node", &[], "Click a node to see how HashLife computes its future"),
        ]),
        Group("", &[entry(A::Rule, "Rule…", &["R"], "Change the rule or the grid")]),
    ]),
    ("Selection", &[
        Group("", &[
            entry(A::SelectAll, "Select all", &["Ctrl+A"], "Select every live cell"),
            entry(A::Deselect, "Select nothing", &["Ctrl+K"], "Drop the selection"),
            entry(A::Shrink, "Shrink to fit", &["S"], "Shrink the selection to its live cells"),
        ]),
        Group("", &[
            entry(A::ClearInside, "Clear inside", &["Del", "Backspace"], "Remove the selected cells"),
            entry(A::ClearOutside, "Clear outside", &["Shift+Del", "Shift+Backspace"], "Remove all but the selected cells"),
            entry(A::Fill, "Random fill…", &["Ctrl+5"], "Fill the selection at a density that you choose"),
            entry(A::AdvancePiece, "Advance", &["Ctrl+Space"], "Advance only the selection, or what is being pasted, by one generation"),
        ]),
        Group("", &[
            entry(A::Transform(Symmetry::Clockwise), "Rotate clockwise", &[">"], "Turn the selection, or what is being pasted"),
            entry(A::Transform(Symmetry::Anticlockwise), "Rotate anticlockwise", &["<"], "Turn the selection, or what is being pasted"),
            entry(A::Transform(Symmetry::FlipX), "Flip left to right", &["X"], "Mirror the selection, or what is being pasted"),
            entry(A::Transform(Symmetry::FlipY), "Flip top to bottom", &["Y"], "Mirror the selection, or what is being pasted"),
        ]),
        Group("Nudge", &[
            entry(A::Nudge(-1, 0), "Left", &["Alt+Left"], "Move the selection, or what is being pasted, by one cell"),
            entry(A::Nudge(1, 0), "Right", &["Alt+Right"], "Move the selection, or what is being pasted, by one cell"),
            entry(A::Nudge(0, -1), "Up", &["Alt+Up"], "Move the selection, or what is being pasted, by one cell"),
            entry(A::Nudge(0, 1), "Down", &["Alt+Down"], "Move the selection, or what is being pasted, by one cell"),
        ]),
    ]),
    ("Time", &[
        Group("", &[
            entry(A::Play, "Play or pause", &["Enter"], "Run the pattern, a step at a time"),
            entry(A::Hyperspeed, "Hyperspeed", &["H"], "Run and keep doubling the step; again to hold the step reached"),
            entry(A::Stop, "Stop or cancel", &["Esc"], "Stop the run, or cancel a long job or a paste"),
        ]),
        Group("", &[
            entry(A::Generation, "Next generation", &["Space"], "Advance by one generation; a run is paused first"),
            entry(A::Step, "Next step", &["Tab"], "Advance by one step"),
            entry(A::BackOne, "Back one generation", &["B"], "Go back by one generation"),
            entry(A::BackStep, "Back one step", &["Shift+Tab"], "Go back by one step"),
            entry(A::GoTo, "Go to generation…", &["G"], "Jump to 1e12 or 2^64, or by +100 or -1"),
            entry(A::Reset, "Reset", &["Ctrl+R"], "Return to the first generation, with its step and view"),
        ]),
        Group("", &[
            entry(A::Faster, "Faster", &["+", "="], "Speed up, and then double the step"),
            entry(A::Slower, "Slower", &["-"], "Halve the step, and then slow down"),
            entry(A::SetStep, "Set the step…", &["E"], "Type any step: 30 strobes a gun, 35328 suits metapixels"),
        ]),
    ]),
    ("View", &[
        Group("", &[
            entry(A::Fit, "Fit", &["F"], "Show the whole pattern"),
            entry(A::FitSelection, "Fit the selection", &["Shift+F"], "Show the whole selection"),
            entry(A::AutoFit, "Keep fitting", &["T"], "Keep the whole pattern in view as it changes"),
            entry(A::Follow, "Follow", &["Shift+T"], "Hold a spaceship still on the screen; identify a selected one first"),
            entry(A::Origin, "Go to the origin", &["M"], "Centre the view on the cell (0, 0)"),
        ]),
        Group("", &[
            entry(A::ZoomIn, "Zoom in", &["]", "PageUp"], "To the next power of two"),
            entry(A::ZoomOut, "Zoom out", &["[", "PageDown"], "To the next power of two"),
        ]),
        Group("Cell size", &[
            entry(A::CellSize(0), "1 pixel", &["1"], "Set the zoom"),
            entry(A::CellSize(1), "2 pixels", &["2"], "Set the zoom"),
            entry(A::CellSize(2), "4 pixels", &["4"], "Set the zoom"),
            entry(A::CellSize(3), "8 pixels", &["8"], "Set the zoom"),
            entry(A::CellSize(4), "16 pixels", &["6"], "Set the zoom"),
            entry(A::CellSize(5), "32 pixels", &["3"], "Set the zoom"),
        ]),
        Group("Pan", &[
            entry(A::Pan(-1, 0), "Left", &["Left"], "Move the view"),
            entry(A::Pan(1, 0), "Right", &["Right"], "Move the view"),
            entry(A::Pan(0, -1), "Up", &["Up"], "Move the view"),
            entry(A::Pan(0, 1), "Down", &["Down"], "Move the view"),
        ]),
        Group("Shading", &[
            entry(A::Shade(Shading::Density), "By density", &[], "From far out, denser nodes are brighter"),
            entry(A::Shade(Shading::AnyAlive), "Any cell alive", &[], "From far out, every node with a live cell is fully lit"),
        ]),
        Group("Node size", &[
            entry(A::Coarseness(0), "1 pixel", &[], "From far out, shade the smallest nodes that can be seen"),
            entry(A::Coarseness(1), "2 pixels", &[], "Shade larger nodes"),
            entry(A::Coarseness(2), "4 pixels", &[], "Shade larger nodes"),
            entry(A::Coarseness(3), "8 pixels", &[], "Shade larger nodes"),
        ]),
        Group("", &[
            entry(A::GridLines, "Grid lines", &["L"], "Draw lines between cells when they are large enough"),
            entry(A::LightTheme, "Light theme", &[], "Dark cells on a light ground"),
        ]),
    ]),
    ("Explore", &[
        Group("", &[
            entry(A::Library, "Library", &["F3"], "Bundled patterns, recent files and your folders"),
            entry(A::Plots, "Plots", &["F7"], "Population over time, and the engine's work"),
            entry(A::Inspector, "HashLife inspector", &["F8"], "See the quadtree, the memo and the recursion"),
        ]),
        Group("", &[
            entry(A::Identify, "Identify", &["F6"], "Say whether the pattern or the selection dies, repeats, travels or grows"),
            entry(A::Help, "Keys and mouse", &["F1", "?"], "Every key, on one sheet"),
        ]),
    ]),
];

fn entries() -> impl Iterator<Item = &'static Entry> {
    MENUS.iter().flat_map(|(_, groups)| *groups).flat_map(|group| group.1)
}

impl Action {
    /// What a key does. One that is being held down repeats only if that makes sense.
    pub fn for_key(name: &str, held: bool) -> Option<Self> {
        let action = entries().find(|entry| entry.keys.contains(&name))?.action;
        let moves = matches!(
            action,
            A::Pan(..) | A::Nudge(..) | A::ZoomIn | A::ZoomOut | A::Faster | A::Slower | A::Undo | A::Redo
        );
        let steps = matches!(action, A::Generation | A::Step | A::BackOne | A::BackStep | A::AdvancePiece);
        (!held || moves || steps).then_some(action)
    }

    /// Its label, key and description, for a button.
    pub fn tooltip(self) -> String {
        let entry = entries().find(|entry| entry.action == self).expect("every action is in the table");
        let key = entry.keys.first().map(|key| format!("  ({})", keys::label(key))).unwrap_or_default();
        format!("{}{key}\n{}", entry.label.trim_end_matches('…'), entry.tip)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_does_two_things() {
        for entry in entries() {
            assert!(
                entry.keys.iter().all(|key| Action::for_key(key, false) == Some(entry.action)),
                "{}",
                entry.label
            );
        }
    }
}
