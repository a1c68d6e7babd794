//! The window under `egui_kittest`, with folders of its own, and a user's ways of acting on it.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Color32, Event, Key, Modifiers, OutputCommand, PointerButton, Pos2, Shape, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use lightcone_core::control::Control;
use lightcone_core::geom::{Point, Rect};
use lightcone_core::options::Options;
use lightcone_core::universe::Universe;
use lightcone_documents::document::Source;
use lightcone_documents::worker::Simulation;
use naive::Cells;
use num_bigint::BigUint;
use tempfile::TempDir;

use crate::model::environment::Environment;
use crate::model::look;
use crate::model::view::View;
use crate::tabs::painter::Painter;
use crate::tabs::tab::Tab;
use crate::window::app::App;

/// Enough frames for a box to open and take the focus.
const FRAMES_TO_SETTLE: usize = 4;

pub const GLIDER: &str = "bo$2bo$3o!";

/// A pattern with the table of its rule, under which no cell ever changes.
pub const CARRIED_RULE: &str = "x = 1, y = 1, rule = Frozen\nA!\n@RULE Frozen\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n";

pub struct Rig {
    harness: Harness<'static, Option<App>>,
    pub simulation: Simulation,
    /// The system's clipboard.
    pub clipboard: Option<String>,
    home: Rc<TempDir>,
}

impl Rig {
    /// Starts the program on files with these names and texts.
    pub fn with_files(files: &[(&str, &str)]) -> Self {
        let home = Rc::new(tempfile::tempdir().unwrap());
        for (name, text) in files {
            std::fs::write(home.path().join(name), text).unwrap();
        }
        let sources = files.iter().map(|(name, _)| Source::File(home.path().join(name))).collect();
        Self::start(home, sources)
    }

    fn start(home: Rc<TempDir>, sources: Vec<Source>) -> Self {
        let update = |_: &egui::Context, app: &mut Option<App>| {
            if let Some(app) = app {
                app.update(1.0);
            }
        };
        let mut harness =
            Harness::builder().with_size(vec2(1200.0, 780.0)).with_step_dt(0.01).build_state(update, None);
        let mut options = Options::default().isolated().limited_to(64 << 20, 2);
        options.user_rules = Some(home.path().join("rules"));
        let environment = Environment {
            settings_file: Some(home.path().join("settings.json")),
            recovery_folder: Some(home.path().join("recovery")),
            stamps_folder: Some(home.path().join("stamps")),
            tallies_folder: Some(home.path().join("tallies")),
            scripts_folder: Some(home.path().join("scripts")),
            options,
            example_scripts: &[],
            has_file_dialog: false,
            wake: Arc::new(|| ()),
        };
        let (mut app, mut simulation) = App::new(harness.ctx.clone(), environment).unwrap();
        // On a busy machine the worker would otherwise take its steps in batches.
        simulation.time_since = |_| Duration::ZERO;
        app.start(sources);
        *harness.state_mut() = Some(app);
        let mut rig = Self { harness, simulation, clipboard: None, home };
        rig.finish_jobs();
        rig
    }

    /// Ends the program as a signal would, unless it has quit, and starts it again with no files.
    pub fn restart(mut self) -> Self {
        self.app_mut().save_settings();
        let home = Rc::clone(&self.home);
        drop(self);
        Self::start(home, Vec::new())
    }

    pub fn app(&self) -> &App {
        self.harness.state().as_ref().unwrap()
    }

    pub fn app_mut(&mut self) -> &mut App {
        self.harness.state_mut().as_mut().unwrap()
    }

    pub fn front(&self) -> &Tab {
        self.app().tabs.front()
    }

    pub fn cells(&self) -> Cells {
        naive::cells(&self.front().snapshot.pattern.plane)
    }

    pub fn states(&self) -> naive::states::States {
        naive::states::of(&self.front().snapshot.pattern.plane)
    }

    /// The tabs' names, with `*` before those that are unsaved.
    pub fn tab_names(&self) -> Vec<String> {
        let name =
            |tab: &Tab| format!("{}{}", if tab.snapshot.is_changed { "*" } else { "" }, tab.snapshot.name);
        self.app().tabs.all().iter().map(name).collect()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    /// What a file holds now.
    pub fn read(&self, name: &str) -> Universe {
        Universe::open(self.path(name), &Options::default().limited_to(8 << 20, 1), &Control::new()).unwrap()
    }

    /// In points, at so many pixels to a point.
    pub fn resize(&mut self, width: f32, height: f32, scale: f32) {
        self.harness.set_pixels_per_point(scale);
        // On the frame after a change of scale, egui works the size out for itself.
        self.settle();
        self.harness.set_size(vec2(width, height));
        self.settle();
    }

    /// Each text that the last frame painted, where each of its lines is, and what it was clipped to.
    pub fn painted_texts(&self) -> Vec<(String, egui::Rect, egui::Rect)> {
        fn gather(shape: &Shape, clip: egui::Rect, texts: &mut Vec<(String, egui::Rect, egui::Rect)>) {
            match shape {
                Shape::Vec(shapes) => {
                    for shape in shapes {
                        gather(shape, clip, texts);
                    }
                }
                Shape::Text(text) => {
                    for row in &text.galley.rows {
                        let place = row.visuals.mesh_bounds.translate(text.pos.to_vec2() + row.pos.to_vec2());
                        texts.push((text.galley.text().into(), place, clip));
                    }
                }
                _ => {}
            }
        }
        let mut texts = Vec::new();
        for clipped in &self.harness.output().shapes {
            gather(&clipped.shape, clipped.clip_rect, &mut texts);
        }
        texts
    }

    /// Each piece of text that the last frame painted, with its colour and that of what is under it.
    pub fn text_colours(&self) -> Vec<(String, Color32, Color32)> {
        fn flatten<'a>(shape: &'a Shape, shapes: &mut Vec<&'a Shape>) {
            match shape {
                Shape::Vec(parts) => parts.iter().for_each(|part| flatten(part, shapes)),
                _ => shapes.push(shape),
            }
        }
        let mut shapes = Vec::new();
        self.harness.output().shapes.iter().for_each(|clipped| flatten(&clipped.shape, &mut shapes));
        let mut colours = Vec::new();
        for (number, shape) in shapes.iter().enumerate() {
            let Shape::Text(text) = shape else { continue };
            let middle = text.visual_bounding_rect().center();
            let ground = match self.front().views().any(|view| view.rect.contains(middle)) {
                true => look::colour32(self.app().settings.style().palette.background),
                false => look::backdrop(&self.app().context),
            };
            let under = shapes[..number].iter().fold(ground, |ground, shape| match shape {
                Shape::Rect(rect) if rect.rect.contains(middle) && rect.brush.is_none() => {
                    ground.blend(rect.fill)
                }
                _ => ground,
            });
            let meshes = text.galley.rows.iter().map(|row| &row.visuals);
            for vertex in meshes.filter_map(|row| row.mesh.vertices[row.glyph_vertex_range.clone()].last()) {
                let own =
                    if vertex.color == Color32::PLACEHOLDER { text.fallback_color } else { vertex.color };
                let colour = text.override_text_color.unwrap_or(own).gamma_multiply(text.opacity_factor);
                colours.push((text.galley.text().into(), under.blend(colour), under));
            }
        }
        colours
    }

    pub fn paints(&self, text: &str) -> bool {
        self.painted_texts().iter().any(|(painted, ..)| painted == text)
    }

    /// Draws frames until a text shows that a background thread is to bring.
    pub fn wait_for(&mut self, text: &str) {
        let began = Instant::now();
        while !self.shows(text) {
            assert!(began.elapsed() < Duration::from_secs(60), "{text} never showed");
            std::thread::sleep(Duration::from_millis(5));
            self.frame();
        }
    }

    /// Draws frames until the lanes and the preview are those of the pointer's place.
    pub fn finish_looking_ahead(&mut self) {
        let began = Instant::now();
        self.settle();
        while self.front().pointer.lookahead.is_waiting() {
            assert!(began.elapsed() < Duration::from_secs(60), "there was never a preview");
            std::thread::sleep(Duration::from_millis(5));
            self.settle();
        }
        self.settle();
    }

    /// Lets a run take some steps, or go on until it pauses.
    pub fn run_steps(&mut self, count: usize) {
        for _ in 0..count {
            let generation = self.generation();
            while self.generation() == generation && self.front().document.playback().is_playing() {
                self.simulation.work_once();
                self.frame();
            }
        }
    }

    pub fn generation(&self) -> BigUint {
        self.front().snapshot.pattern.generation.clone()
    }

    /// Opens the box of a key, submits a text in it, and waits for what that does.
    pub fn answer(&mut self, key: &str, text: &str) {
        self.press(key);
        self.submit(text);
        self.finish_jobs();
    }

    pub fn hold(&mut self, modifiers: Modifiers) {
        self.harness.input_mut().modifiers = modifiers;
    }

    pub fn frame(&mut self) {
        self.harness.step();
        for command in &self.harness.output().platform_output.commands {
            if let OutputCommand::CopyText(text) = command {
                self.clipboard = Some(text.clone());
            }
        }
        self.serve_clipboard();
    }

    fn serve_clipboard(&mut self) {
        let text = self.clipboard.clone();
        self.app_mut().take_clipboard(text);
    }

    pub fn settle(&mut self) {
        for _ in 0..FRAMES_TO_SETTLE {
            self.frame();
        }
        self.finish_gliding();
    }

    pub fn finish_gliding(&mut self) {
        while self.front().views().any(View::is_gliding) {
            self.frame_after(0.1);
        }
    }

    /// One frame, some seconds after the last.
    pub fn frame_after(&mut self, seconds: f64) {
        self.harness.input_mut().time = Some(self.app().context.input(|input| input.time) + seconds);
        self.frame();
        self.harness.input_mut().time = None;
    }

    /// Lets the worker answer everything, and the window act on the answers.
    pub fn finish_jobs(&mut self) {
        loop {
            while !self.app().worker.is_idle() {
                self.simulation.work_once();
                self.frame();
            }
            self.settle();
            if self.app().worker.is_idle() {
                return;
            }
        }
    }

    /// One frame with these events.
    pub fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        self.harness.input_mut().events.extend(events);
        self.frame();
    }

    /// Presses a key as the shell does, without letting the worker run.
    pub fn press(&mut self, name: &str) {
        if self.app_mut().press_key(Some(name), false) {
            self.serve_clipboard();
        } else if let Some(key) = Key::from_name(name.trim_start_matches("Ctrl+")) {
            let modifiers = if name.starts_with("Ctrl+") { Modifiers::COMMAND } else { Modifiers::NONE };
            let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
            self.send([event(true), event(false)]);
        }
        self.settle();
    }

    /// Presses keys, and waits for what each does.
    pub fn keys(&mut self, names: &str) {
        for name in names.split(' ') {
            self.press(name);
            self.finish_jobs();
        }
    }

    /// Types in the box that is open, and submits it. A file browser is first changed for a box.
    pub fn submit(&mut self, text: &str) {
        if self.app().file_browser().is_some() {
            self.press("Ctrl+L");
        }
        self.send([Event::Text(text.into())]);
        self.press("Enter");
    }

    /// Opens the box of a key, and submits a file's path in it.
    pub fn submit_path(&mut self, key: &str, name: &str) {
        self.press(key);
        self.submit(&self.path(name).to_string_lossy());
    }

    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// Where the widget with this label is. Of several, it takes the last drawn.
    pub fn place_of(&self, label: &str) -> egui::Rect {
        let exact = self.harness.query_all_by_label(label).last();
        let starts = |node: &Node| {
            node.accesskit_node().label().is_some_and(|own| own.starts_with(&format!("{label} ")))
        };
        let item = || self.harness.query_all_by_label_contains(label).rfind(starts);
        let any = || self.harness.query_all_by_label_contains(label).last();
        let node = exact.or_else(item).or_else(any).unwrap_or_else(|| panic!("nothing is labelled {label}"));
        node.rect() / self.app().context.pixels_per_point()
    }

    /// The label and the place of each button that can be clicked and is not switched on.
    pub fn idle_buttons(&self) -> Vec<(String, egui::Rect)> {
        let is_idle = |node: &Node| {
            let node = node.accesskit_node();
            !node.is_disabled() && node.toggled() != Some(egui::accesskit::Toggled::True)
        };
        let buttons = self.harness.query_all_by_role(egui::accesskit::Role::Button).filter(is_idle);
        buttons.map(|node| (node.accesskit_node().label().unwrap_or_default(), node.rect())).collect()
    }

    /// The colours of the buffer that the cells are drawn in.
    pub fn pixels(&self) -> Vec<[u8; 4]> {
        let size = self.app().context.content_rect().size() * self.app().context.pixels_per_point();
        let size = [size.x as usize, size.y as usize];
        let mut pixels = vec![[0; 4]; size[0] * size[1]];
        Painter::default().paint(self.app().picture(), &mut pixels, size);
        pixels
    }

    pub fn hover(&mut self, point: Pos2) {
        self.send([Event::PointerMoved(point)]);
    }

    pub fn button(&mut self, pos: Pos2, pressed: bool) {
        let modifiers = self.harness.input().modifiers;
        let event = Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
        self.send([Event::PointerMoved(pos), event]);
    }

    pub fn drag(&mut self, points: &[Pos2]) {
        self.button(points[0], true);
        for &point in &points[1..] {
            self.hover(point);
        }
        self.button(points[points.len() - 1], false);
        self.settle();
    }

    /// Clicks a menu's title and then its items, which are separated by commas, and waits for what that does.
    pub fn choose(&mut self, labels: &str) {
        for label in labels.split(", ") {
            self.click(label);
        }
        self.finish_jobs();
    }

    pub fn click(&mut self, label: &str) {
        let point = self.place_of(label).center();
        self.hover(point);
        self.drag(&[point]);
    }

    /// The middle of a cell of the front tab.
    pub fn point_of(&self, x: i64, y: i64) -> Pos2 {
        self.front().view.screen_rect(&Rect::new(Point::new(x, y), 1u8, 1u8)).center()
    }

    pub fn click_cell(&mut self, x: i64, y: i64) {
        self.drag(&[self.point_of(x, y)]);
    }
}
