//! The inspector: a lesson on HashLife, with the open pattern's own nodes, recursion and memo as its examples.

mod node_pictures;
mod quadtree;
mod walk_player;

use egui::{Button, Label, Painter, Pos2, RichText, ScrollArea, Stroke, StrokeKind, Ui};
use lightcone_core::analysis::{Recursion, Walk};
use lightcone_core::count::{brief, brief_size};
use lightcone_core::engine::Scale;
use lightcone_core::geom::{Level, Point, pow2};
use lightcone_core::kernel::{ByteLeaf, Leaf};
use lightcone_core::tree::{Layout, Plane, UNIT};
use lightcone_documents::document::{DocumentId, Request};
use node_pictures::NodePictures;
use walk_player::WalkPlayer;

use super::model::intent::Intent;
use super::model::look;
use super::model::scene::Scene;
use super::model::view::View;
use crate::model::action::{Tool, WindowAction};
use crate::model::look::icon;

/// The lowest value of `coarser`, which counts levels from the one that suits the zoom. Any lower, and the overlay's
/// lines would hide the cells.
const FINEST: i32 = -2;
const GALLERY_SIDE: f32 = 76.0;

struct Hovered {
    node: Plane,
    copies_in_view: usize,
}

/// What is being looked at in one document.
#[derive(Default)]
struct Subject {
    document: Option<DocumentId>,
    hovered: Option<Hovered>,
    /// The node on the canvas that the walk began from.
    picked: Option<Plane>,
    player: Option<WalkPlayer>,
    /// A walk has just come, and the panel is to scroll to it.
    has_new_walk: bool,
    /// The nodes that the user has come down through.
    path: Vec<Plane>,
}

#[derive(Default)]
pub struct Inspector {
    /// The overlay stops this many levels above the one that suits the zoom.
    coarser: i32,
    recursion: Recursion,
    subject: Subject,
    pictures: NodePictures,
}

fn generations(step_log2: Option<u32>) -> String {
    match step_log2 {
        None => String::new(),
        Some(0) => "1 generation".into(),
        Some(log2) => format!("{} generations", brief(&pow2(log2))),
    }
}

/// The side of a node of some level, as in `64 × 64`.
fn sides(level: Level) -> String {
    let side = brief(&pow2(level));
    format!("{side} × {side}")
}

fn step_heading(ui: &mut Ui, title: &str, text: &str) {
    ui.add_space(look::GAP);
    ui.label(RichText::new(title).font(look::bold(look::BODY)).strong());
    ui.label(RichText::new(text).size(look::COMPACT));
}

impl Hovered {
    /// Returns two lines of text about the node. `opened` is the level of the node that a click opens.
    fn facts(&self, opened: Level) -> [String; 2] {
        let level = self.node.level();
        let copies = match self.copies_in_view {
            1 => "1 copy".into(),
            count => format!("{count} copies"),
        };
        [
            format!("{} cells, {} alive; {copies} in view", sides(level), brief(&self.node.population())),
            if opened == level {
                "A click opens it.".into()
            } else {
                format!("A click opens the {} node round it.", sides(opened))
            },
        ]
    }
}

impl Inspector {
    /// Starts playing a walk. One that comes after its tab has been left is dropped.
    pub fn show_walk(&mut self, document: DocumentId, walk: Walk) {
        if self.subject.document == Some(document) {
            self.recursion = walk.recursion;
            self.subject.player = Some(WalkPlayer::new(walk));
            self.subject.has_new_walk = true;
        }
    }

    /// The lowest level that the chosen recursion has results for under the scene's rule.
    fn lowest(&self, scene: &Scene) -> Level {
        Scale::of(scene.snapshot.pattern.rule.law()).map_or(0, |scale| self.recursion.lowest(scale))
    }

    fn explain(&self, node: Plane, scene: &Scene) -> Intent {
        let level = node.level();
        let recursion = if level < self.lowest(scene) { Recursion::Doubling } else { self.recursion };
        Intent::Request(Request::Explain(node, level, recursion))
    }

    /// The level that a click opens. The lowest levels go straight to the kernel, which leaves nothing to walk through.
    fn opened_level(&self, scene: &Scene, view: &View) -> Level {
        quadtree::lowest_level(&scene.snapshot.pattern.plane, view, self.coarser).max(self.lowest(scene) + 1)
    }

    /// Starts a walk from the node that holds a cell.
    pub fn pick(&mut self, cell: &Point, scene: &Scene, view: &View) -> Option<Intent> {
        let plane = &scene.snapshot.pattern.plane;
        let level = self.opened_level(scene, view);
        let node = Some(plane.part_at(cell, level)).filter(|node| !node.is_empty())?;
        self.subject.path.clear();
        self.subject.picked = Some(node.clone());
        Some(Intent::Request(Request::Explain(node, level, self.recursion)))
    }

    pub fn draw_overlay(&mut self, painter: &Painter, scene: &Scene, view: &View, pointer: Option<Pos2>) {
        let plane = &scene.snapshot.pattern.plane;
        let lowest = quadtree::lowest_level(plane, view, self.coarser);
        let node =
            pointer.map(|pointer| plane.part_at(&view.cell(pointer), lowest)).filter(|node| !node.is_empty());
        let copies_in_view = quadtree::draw(painter, plane, view, lowest, node.as_ref());
        if let Some(picked) = &self.subject.picked
            && plane.part_at(picked.origin(), picked.level()).is_same_tree(picked)
        {
            let line = Stroke::new(2.0, look::ink(painter.ctx(), look::GREEN));
            painter.rect_stroke(view.screen_rect(&picked.rect()), 0, line, StrokeKind::Outside);
        }

        // The panel has been laid out already, so it needs another frame to show a change.
        let hovered = node.map(|node| Hovered { node, copies_in_view });
        let identity = |hovered: &Hovered| (hovered.node.key(), hovered.copies_in_view);
        if hovered.as_ref().map(identity) != self.subject.hovered.as_ref().map(identity) {
            painter.ctx().request_repaint();
        }
        self.subject.hovered = hovered;
    }

    pub fn begin_frame(&mut self, scene: &Scene, document: DocumentId) {
        self.pictures.begin_frame(scene.settings.thumbnail_style(), &scene.snapshot.pattern.rule);
        let document = scene.choices.shows_inspector().then_some(document);
        if self.subject.document != document {
            self.subject = Subject { document, ..Subject::default() };
        }
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, view: &View) -> Option<Intent> {
        let mut next = None;
        let mut intent = None;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.label("HashLife is how lightcone jumps billions of generations. It never works out the same thing twice.");
        step_heading(ui, "1. Cut the plane into squares", "Each square, called a node, is made of four smaller ones. Together they are a quadtree, which the blue lines show.");
        ui.horizontal(|ui| self.level_controls(ui, scene, view));
        step_heading(ui, "2. Keep each node only once", "Point at a node. Its copies light up, and all of them share one place in memory.");
        self.tree_facts(ui, scene, view);
        step_heading(ui, "3. Work out a node's future", "A node's cells decide what its middle will be later on. That result is put together from the results of smaller nodes.");
        if scene.choices.tool != Tool::Inspect {
            intent = scene.button(ui, WindowAction::Use(Tool::Inspect), "Pick a node");
        }
        let from_walk = self.walk_through(ui, scene);
if std::mem::take(&mut self.subject.has_new_walk) {
    ui.scroll_to_cursor(Some(egui::Align::BOTTOM));
}
        step_heading(ui, "4. Remember every result", "The store of results is called the memo. When a node comes up again, its result is looked up at once, however far ahead that is.");
        next = self.gallery(ui, scene).or(from_walk);
    });
        next.map(|node| self.explain(node, scene)).or(intent)
    }

    fn level_controls(&mut self, ui: &mut Ui, scene: &Scene, view: &View) {
        let plane = &scene.snapshot.pattern.plane;
        let level = quadtree::lowest_level(plane, view, self.coarser);
        // Counting from the level on show makes every click change it, even where it has been held to the tree's own levels.
        let present = level as i32 - quadtree::natural_level(view);
        let can_be_finer = present > FINEST && level > plane.layout().leaf_level();
        if ui.add_enabled(can_be_finer, Button::new("Smaller nodes")).clicked() {
            self.coarser = present - 1;
        }
        if ui.add_enabled(level < plane.level(), Button::new("Larger nodes")).clicked() {
            self.coarser = present + 1;
        }
    }

    fn tree_facts(&self, ui: &mut Ui, scene: &Scene, view: &View) {
        let side = brief(&pow2(scene.snapshot.pattern.plane.level()));
        let whole = match scene.snapshot.tree_size {
            Some(size) => {
                let leaf_bytes = match scene.snapshot.pattern.plane.layout() {
                    Layout::Bits => size_of::<Leaf>(),
                    Layout::Bytes => size_of::<ByteLeaf>(),
                };
                let bytes = size.nodes * UNIT + size.leaves * leaf_bytes;
                format!(
                    "{side} cells wide, in {} nodes, {}",
                    brief(&size.squares().into()),
                    brief_size(bytes)
                )
            }
            None => format!("{side} cells wide; pause to count the nodes"),
        };
        let opened = self.opened_level(scene, view);
        let [node, memo] =
            self.subject.hovered.as_ref().map(|hovered| hovered.facts(opened)).unwrap_or_default();
        for line in [whole, node, memo] {
            ui.add(Label::new(RichText::new(line).size(look::COMPACT)).truncate());
        }
    }

    /// Shows the walk with its controls. Returns the node to walk through next, if the user has chosen one.
    fn walk_through(&mut self, ui: &mut Ui, scene: &Scene) -> Option<Plane> {
        let Subject { player: Some(player), path, .. } = &mut self.subject else {
            if scene.choices.tool == Tool::Inspect {
                ui.weak("Click a node on the canvas to see how.");
            }
            return None;
        };
        let recursion = self.recursion;
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.recursion, Recursion::Doubling, "As far as it can");
            ui.selectable_value(&mut self.recursion, Recursion::OneGeneration, "One generation");
        });
        let node = player.walk.whole.square.clone();
        let mut next = (self.recursion != recursion).then(|| node.clone());
        ui.strong(format!("{} cells, {} on", sides(node.level()), generations(player.walk.whole.step_log2)));
        ui.horizontal(|ui| {
            player.controls(ui);
            if ui
                .add_enabled(!path.is_empty(), Button::new("Up"))
                .on_hover_text("Back to the larger node")
                .clicked()
            {
                next = path.pop();
            }
        });
        if let Some(square) = player.pictures(ui, &mut self.pictures) {
            path.push(node);
            next = Some(square);
        }
        ui.horizontal(|ui| {
            ui.colored_label(look::ink(ui.ctx(), look::GREEN), format!("{} found in the memo", icon::SQUARE));
            ui.colored_label(look::ink(ui.ctx(), look::AMBER), format!("{} computed", icon::SQUARE));
        });
        ui.label(player.caption());
        next
    }

    /// Shows the memo's latest entries. Returns the node that was clicked, if one was.
    fn gallery(&mut self, ui: &mut Ui, scene: &Scene) -> Option<Plane> {
        let entries = &scene.snapshot.recent;
        if entries.is_empty() {
            ui.weak("Press Step to see the latest.");
        } else {
            ui.weak("Each is a node, and in green its centre some generations on.");
        }
        let mut chosen = None;
        for pair in entries.chunks(2) {
            ui.horizontal(|ui| {
                for entry in pair {
                    let tip = format!(
                        "A node of {}, and its middle {} on",
                        sides(entry.square.level()),
                        generations(entry.step_log2)
                    );
                    if self.pictures.show(ui, &entry.square, GALLERY_SIDE, None).on_hover_text(&tip).clicked()
                    {
                        chosen = Some(entry.square.clone());
                        self.subject.path.clear();
                        self.subject.picked = None;
                    }
                    self.pictures
                        .show(ui, &entry.result, GALLERY_SIDE / 2.0, Some(look::GREEN))
                        .on_hover_text(tip);
                    ui.add_space(10.0);
                }
            });
        }
        chosen
    }
}
