//! The inspector's panel: facts about nodes, a walk through the recursion, and the memo's latest entries.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use egui::{
    Button, Color32, Context, Grid, Image, Response, RichText, ScrollArea, Sense, SidePanel, Stroke,
    StrokeKind, TextureHandle, Ui, vec2,
};

use crate::analysis::{Entry, Recursion, Walk};
use crate::app::{App, look};
use crate::count::{brief, brief_size};
use crate::geom::{Point, pow2};
use crate::render::{Style, square_picture};
use crate::tree::{Key, LEAF_LEVEL, Plane, UNIT};
use crate::worker::Request;

const STAGES: [&str; 6] = [
    "The node. Its cells decide the future of its central half.",
    "Nine overlapping sub-squares, each half as wide. Click one to go into it.",
    "The result of each: its own centre, further on in time.",
    "Those results, regrouped into four overlapping squares.",
    "The result of each of the four.",
    "Joined, they are the node's result, which the memo now keeps.",
];
const STAGE_TIME: Duration = Duration::from_millis(1600);
const WIDTH: f32 = 300.0;

#[derive(Default)]
pub struct Inspector {
    pub open: bool,
    /// Levels above the natural one at which the overlay stops.
    pub coarser: i32,
    /// The node under the pointer, and how often it is in view.
    hovered: Option<(Plane, usize)>,
    /// The node on the canvas that the walk began from.
    pub(super) picked: Option<Plane>,
    recursion: Recursion,
    walk: Option<Walk>,
    /// The nodes that the user has come down through.
    path: Vec<Plane>,
    stage: usize,
    /// While playing, when the stage began.
    playing: Option<Instant>,
    /// Each is pinned for as long as its id is a key here, and has a flag for whether it is still drawn.
    pictures: HashMap<Key, (Plane, TextureHandle, bool)>,
    style: Style,
}

impl Inspector {
    pub fn forget(&mut self) {
        *self = Self { open: self.open, coarser: self.coarser, recursion: self.recursion, ..Self::default() };
    }

    pub fn show_walk(&mut self, walk: Walk) {
        (self.recursion, self.stage, self.playing) = (walk.recursion, 0, Some(Instant::now()));
        self.walk = Some(walk);
    }

    pub(super) fn hover(&mut self, hovered: Option<(Plane, usize)>, context: &Context) {
        let key =
            |hovered: &Option<(Plane, usize)>| hovered.as_ref().map(|(plane, uses)| (plane.key(), *uses));
        if key(&hovered) != key(&self.hovered) {
            context.request_repaint();
        }
        self.hovered = hovered;
    }

    fn picture(&mut self, ui: &mut Ui, plane: &Plane, side: f32, border: Option<Color32>) -> Response {
        let (_, texture, drawn) = self.pictures.entry(plane.key()).or_insert_with(|| {
            (plane.clone(), look::texture(ui.ctx(), &square_picture(plane, 256, &self.style)), true)
        });
        *drawn = true;
        let response = ui.add(Image::new(&*texture).fit_to_exact_size(vec2(side, side)).sense(Sense::CLICK));
        let stroke = border.map_or(ui.visuals().window_stroke, |colour| Stroke::new(2.0, colour));
        ui.painter().rect_stroke(response.rect, 0, stroke, StrokeKind::Outside);
        response
    }

    /// Shows one stage, and returns the square that was clicked, if it can be gone into.
    fn stage_pictures(&mut self, ui: &mut Ui, walk: &Walk) -> Option<Plane> {
        let whole = std::slice::from_ref(&walk.whole);
        let (entries, results) = [
            (whole, false),
            (&walk.nine, false),
            (&walk.nine, true),
            (&walk.four, false),
            (&walk.four, true),
            (whole, true),
        ][self.stage];
        let across = entries.len().isqrt();
        let (side, mut chosen) = ((WIDTH - 30.0) / across as f32 - 7.0, None);
        Grid::new(("stage", across)).spacing([7.0, 7.0]).min_col_width(0.0).show(ui, |ui| {
            for (i, entry) in entries.iter().enumerate() {
                let (colour, how) = match entry.step_log2 {
                    None => (None, "only its centre is taken"),
                    Some(_) if entry.square.is_empty() => (None, "empty, so there is nothing to do"),
                    Some(_) if entry.found => (Some(look::GREEN), "found in the memo"),
                    Some(_) => (Some(look::AMBER), "computed"),
                };
                let response =
                    self.picture(ui, if results { &entry.result } else { &entry.square }, side, colour);
                if response.on_hover_text(format!("Level {}: {how}", entry.square.level())).clicked()
                    && across > 1
                    && colour.is_some()
                {
                    chosen = Some(entry.square.clone());
                }
                if (i + 1) % across == 0 {
                    ui.end_row();
                }
            }
        });
        chosen
    }

    fn player(&mut self, ui: &mut Ui, by_kernel: bool) {
        let (last, stride) = (STAGES.len() - 1, if by_kernel { STAGES.len() - 1 } else { 1 });
        if self.playing.take_if(|since| since.elapsed() >= STAGE_TIME).is_some() {
            self.stage = (self.stage + stride).min(last);
            self.playing = (self.stage < last).then(Instant::now);
        }
        if ui.add_enabled(self.stage > 0, Button::new("Back")).clicked() {
            (self.stage, self.playing) = (self.stage - stride, None);
        }
        if ui
            .button(if self.playing.is_some() { "⏸" } else { "▶" })
            .on_hover_text("Play the stages")
            .clicked()
        {
            (self.stage, self.playing) = (self.stage % last, self.playing.xor(Some(Instant::now())));
        }
        if ui.add_enabled(self.stage < last, Button::new("Forward")).clicked() {
            (self.stage, self.playing) = (self.stage + stride, None);
        }
        self.playing
            .iter()
            .for_each(|since| ui.ctx().request_repaint_after(STAGE_TIME.saturating_sub(since.elapsed())));
    }
}

fn generations(step_log2: Option<u32>) -> String {
    step_log2
        .map(|log2| format!("{} generation{}", brief(&pow2(log2)), if log2 == 0 { "" } else { "s" }))
        .unwrap_or_default()
}

impl App {
    pub(in crate::app) fn pick_node(&mut self, cell: &Point) {
        // The lowest levels go straight to the kernel, which leaves nothing to walk through.
        if let Some(square) =
            self.node_at(cell, self.overlay_level().max(self.inspector.recursion.lowest() + 1))
        {
            self.inspector.path.clear();
            self.inspector.picked = Some(square.clone());
            self.explain(square);
        }
    }

    fn explain(&mut self, node: Plane) {
        let recursion = if node.level() < self.inspector.recursion.lowest() {
            Recursion::Doubling
        } else {
            self.inspector.recursion
        };
        self.pause();
        self.worker.send(Request::Explain(node, recursion));
    }

    pub(in crate::app) fn inspector_panel(&mut self, context: &Context) {
        let style = Style { coarseness: 0, grid_lines: false, ..self.settings.now.style() };
        let same_style = std::mem::replace(&mut self.inspector.style, style) == style;
        self.inspector.pictures.retain(|_, (.., drawn)| std::mem::take(drawn) && same_style);
        if !self.inspector.open {
            return self.inspector.forget();
        }
        SidePanel::right("inspector").exact_width(WIDTH).resizable(false).show(context, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.add_space(6.0);
                self.tree_facts(ui);
                ui.separator();
                self.walk_through(ui);
                ui.separator();
                self.gallery(ui);
            });
        });
    }

    fn tree_facts(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let level = self.overlay_level();
            ui.strong(format!("Quadtree, down to level {level}"));
            let inspector = &mut self.inspector;
            inspector.coarser -= i32::from(
                ui.add_enabled(inspector.coarser > -2 && level > LEAF_LEVEL, Button::new("−"))
                    .on_hover_text("Smaller nodes")
                    .clicked(),
            );
            inspector.coarser += i32::from(
                ui.add_enabled(inspector.coarser < 5, Button::new("+"))
                    .on_hover_text("Larger nodes")
                    .clicked(),
            );
        });
        let covered = brief(&pow2(2 * self.snapshot.state.plane.level()));
        let lines = [
            match self.snapshot.distinct {
                Some((nodes, leaves)) => format!(
                    "{covered} cells in {} nodes, {}",
                    brief(&(nodes + leaves).into()),
                    brief_size((nodes + 4 * leaves) * UNIT)
                ),
                None => format!("{covered} cells; pause to count the nodes"),
            },
            self.inspector.hovered.as_ref().map_or("Point at a node, or click one.".into(), |(node, _)| {
                format!("Level {}, population {}", node.level(), brief(&node.population()))
            }),
            self.inspector.hovered.as_ref().map_or(String::new(), |(node, uses)| {
                let known = |which: usize| node.read(|arena, root| arena.has_results(root.id))[which];
                let memo = match () {
                    _ if node.level() == LEAF_LEVEL => "a leaf has no result",
                    _ if known(0) => "its result is memoised",
                    _ if known(1) => "a short step is memoised",
                    _ => "no result is memoised",
                };
                format!("{uses} in view; {memo}")
            }),
        ];
        lines
            .into_iter()
            .for_each(|line| drop(ui.add(egui::Label::new(RichText::new(line).size(12.5)).truncate())));
    }

    fn walk_through(&mut self, ui: &mut Ui) {
        let mut next = None;
        ui.horizontal(|ui| {
            for (recursion, name) in
                [(Recursion::Doubling, "Doubling"), (Recursion::OneGeneration, "One generation")]
            {
                if ui.selectable_value(&mut self.inspector.recursion, recursion, name).changed() {
                    next = self.inspector.walk.as_ref().map(|walk| walk.whole.square.clone());
                }
            }
        });
        if let Some(walk) = self.inspector.walk.clone() {
            let (inspector, by_kernel) = (&mut self.inspector, walk.nine.is_empty());
            ui.strong(format!(
                "Level {}, advanced by {}",
                walk.whole.square.level(),
                generations(walk.whole.step_log2)
            ));
            ui.horizontal(|ui| {
                inspector.player(ui, by_kernel);
                if ui
                    .add_enabled(!inspector.path.is_empty(), Button::new("Up"))
                    .on_hover_text("Back to the larger node")
                    .clicked()
                {
                    next = inspector.path.pop();
                }
            });
            if let Some(square) = inspector.stage_pictures(ui, &walk) {
                inspector.path.push(walk.whole.square.clone());
                next = Some(square);
            }
            ui.horizontal(|ui| {
                drop((
                    ui.colored_label(look::ink(ui.ctx(), look::GREEN), "■ found in the memo"),
                    ui.colored_label(look::ink(ui.ctx(), look::AMBER), "■ computed"),
                ))
            });
            ui.label(match (inspector.stage, walk.recursion) {
                (5, _) if by_kernel => {
                    "A node this small goes to the vector kernel, which works out its centre cell by cell."
                }
                (4, Recursion::OneGeneration) => {
                    "Time has moved enough, so only the centre of each is taken."
                }
                (stage, _) => STAGES[stage],
            });
        } else {
            ui.weak("Click a node on the canvas to walk through the recursion that gives its future.");
        }
        next.into_iter().for_each(|node| self.explain(node));
    }

    fn gallery(&mut self, ui: &mut Ui) {
        ui.strong("Recent memo entries");
        let (mut chosen, entries): (_, &[Entry]) = (None, &self.snapshot.recent);
        if entries.is_empty() {
            ui.weak("Take a step to see some.");
        }
        for pair in entries.chunks(2) {
            ui.horizontal(|ui| {
                for entry in pair {
                    let about = format!(
                        "Level {}, and its centre {} on",
                        entry.square.level(),
                        generations(entry.step_log2)
                    );
                    if self.inspector.picture(ui, &entry.square, 76.0, None).on_hover_text(&about).clicked() {
                        chosen = Some(entry.square.clone());
                    }
                    self.inspector.picture(ui, &entry.result, 38.0, Some(look::GREEN)).on_hover_text(about);
                    ui.add_space(10.0);
                }
            });
        }
        if let Some(node) = chosen {
            (self.inspector.path, self.inspector.picked) = Default::default();
            self.explain(node);
        }
    }
}
