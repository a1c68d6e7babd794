//! The inspector's panel: facts about nodes, a walk through the recursion, and the memo's latest entries.

mod node_pictures;
mod quadtree;
mod walk_player;

use egui::{Button, Label, Painter, Pos2, RichText, ScrollArea, Stroke, StrokeKind, Ui};
use lightcone_core::analysis::{Recursion, Walk};
use lightcone_core::count::{brief, brief_size};
use lightcone_core::engine::Scale;
use lightcone_core::geom::{Level, Point, pow2};
use lightcone_core::kernel::{ByteLeaf, Leaf};
use lightcone_core::render::Style;
use lightcone_core::tree::{Layout, Plane, UNIT};
use lightcone_documents::document::{DocumentId, Request};
use node_pictures::NodePictures;
use walk_player::WalkPlayer;

use super::model::intent::Intent;
use super::model::look;
use super::model::scene::Scene;
use super::model::view::View;
use crate::model::look::icon;

/// How far the overlay's lowest level can be moved from the one that suits the zoom.
const COARSER: std::ops::RangeInclusive<i32> = -2..=5;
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
    /// The nodes that the user has come down through.
    path: Vec<Plane>,
}

#[derive(Default)]
pub struct Inspector {
    /// Levels above the natural one at which the overlay stops.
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

impl Hovered {
    fn facts(&self) -> [String; 2] {
        let level = self.node.level();
        let memo = if level == self.node.layout().leaf_level() {
            "a leaf has no result"
        } else {
            match self.node.read(|arena, root| arena.has_results(root.id)) {
                [true, _] => "its result is memoised",
                [false, true] => "a short step is memoised",
                [false, false] => "no result is memoised",
            }
        };
        [
            format!("Level {level}, population {}", brief(&self.node.population())),
            format!("{} in view; {memo}", self.copies_in_view),
        ]
    }
}

impl Inspector {
    /// A walk that comes after its tab has been left is dropped.
    pub fn show_walk(&mut self, document: DocumentId, walk: Walk) {
        if self.subject.document == Some(document) {
            self.recursion = walk.recursion;
            self.subject.player = Some(WalkPlayer::new(walk));
        }
    }

    /// The lowest level that the chosen recursion has results for under the scene's rule.
    fn lowest(&self, scene: &Scene) -> Level {
        Scale::of(scene.snapshot.pattern.rule.law()).map_or(0, |scale| self.recursion.lowest(scale))
    }

    fn explain(&self, node: Plane, scene: &Scene) -> Intent {
        let recursion = if node.level() < self.lowest(scene) { Recursion::Doubling } else { self.recursion };
        Intent::Request(Request::Explain(node, recursion))
    }

    /// Starts a walk from the node that holds a cell.
    pub fn pick(&mut self, cell: &Point, scene: &Scene, view: &View) -> Option<Intent> {
        let plane = &scene.snapshot.pattern.plane;
        // The lowest levels go straight to the kernel, which leaves nothing to walk through.
        let level = quadtree::lowest_level(plane, view, self.coarser).max(self.lowest(scene) + 1);
        let node = Some(plane.part_at(cell, level)).filter(|node| !node.is_empty())?;
        self.subject.path.clear();
        self.subject.picked = Some(node.clone());
        Some(self.explain(node, scene))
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
        self.pictures.begin_frame(
            Style { coarseness: 0, grid_lines: false, ..scene.settings.style() },
            &scene.snapshot.pattern.rule,
        );
        let document = scene.choices.shows_inspector().then_some(document);
        if self.subject.document != document {
            self.subject = Subject { document, ..Subject::default() };
        }
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, view: &View) -> Option<Intent> {
        let mut next = None;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.horizontal(|ui| self.level_controls(ui, scene, view));
            self.tree_facts(ui, scene);
            ui.separator();
            let from_walk = self.walk_through(ui);
            ui.separator();
            next = self.gallery(ui, scene).or(from_walk);
        });
        next.map(|node| self.explain(node, scene))
    }

    fn level_controls(&mut self, ui: &mut Ui, scene: &Scene, view: &View) {
        let level = quadtree::lowest_level(&scene.snapshot.pattern.plane, view, self.coarser);
        ui.strong(format!("Quadtree, down to level {level}"));
        let can_be_finer =
            self.coarser > *COARSER.start() && level > scene.snapshot.pattern.plane.layout().leaf_level();
        if ui.add_enabled(can_be_finer, Button::new(icon::MINUS)).on_hover_text("Smaller nodes").clicked() {
            self.coarser -= 1;
        }
        if ui
            .add_enabled(self.coarser < *COARSER.end(), Button::new(icon::PLUS))
            .on_hover_text("Larger nodes")
            .clicked()
        {
            self.coarser += 1;
        }
    }

    fn tree_facts(&self, ui: &mut Ui, scene: &Scene) {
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
        let unhovered = || ["Point at a node, or click one.".into(), String::new()];
        let [node, memo] = self.subject.hovered.as_ref().map_or_else(unhovered, Hovered::facts);
        for line in [whole, node, memo] {
            ui.add(Label::new(RichText::new(line).size(look::COMPACT)).truncate());
        }
    }

    /// Returns the node to walk through next, if the user has chosen one.
    fn walk_through(&mut self, ui: &mut Ui) -> Option<Plane> {
        let recursion = self.recursion;
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.recursion, Recursion::Doubling, "Doubling");
            ui.selectable_value(&mut self.recursion, Recursion::OneGeneration, "One generation");
        });
        let Subject { player: Some(player), path, .. } = &mut self.subject else {
            ui.weak("Click a node on the canvas to walk through the recursion that gives its future.");
            return None;
        };
        let node = player.walk.whole.square.clone();
        let mut next = (self.recursion != recursion).then(|| node.clone());
        ui.strong(format!(
            "Level {}, advanced by {}",
            node.level(),
            generations(player.walk.whole.step_log2)
        ));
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

    /// Returns the node that was clicked.
    fn gallery(&mut self, ui: &mut Ui, scene: &Scene) -> Option<Plane> {
        ui.strong("Recent memo entries");
        let entries = &scene.snapshot.recent;
        if entries.is_empty() {
            ui.weak("Take a step to see some.");
        } else {
            ui.weak("Each is a node, and in green its centre some generations on.");
        }
        let mut chosen = None;
        for pair in entries.chunks(2) {
            ui.horizontal(|ui| {
                for entry in pair {
                    let tip = format!(
                        "Level {}, and its centre {} on",
                        entry.square.level(),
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
