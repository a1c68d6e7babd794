//! The box that lists the patterns of a text that has many.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{Button, Context, Image, ScrollArea, TextureHandle, Vec2, vec2};
use lightcone_core::control::Control;
use lightcone_core::count::brief;
use lightcone_core::error::Result;
use lightcone_core::formats::{Collection, Reader};
use lightcone_core::render::{Camera, picture};
use lightcone_core::tree::Store;
use lightcone_documents::document::Source;

use super::form::{Dialog, Ending, Form};
use crate::model::intent::Intent;
use crate::model::look;
use crate::model::scene::Scene;

const WIDTH: f32 = 470.0;
const THUMBNAIL_SIZE: Vec2 = vec2(64.0, 44.0);
const ROW_HEIGHT: f32 = THUMBNAIL_SIZE.y + 8.0;
/// A cell in a thumbnail is at most 2 to this power pixels wide.
const THUMBNAIL_ZOOM: f64 = 3.0;
const THUMBNAIL_MEMORY: usize = 32 << 20;
/// A longer text gets no thumbnail, since those are made between two frames.
const LONGEST_PICTURED: usize = 64 << 10;
/// All the patterns can be opened at once only if there are no more than this.
const MOST_TABS: usize = 30;

/// A rule's name is cut to this many characters.
const LONGEST_RULE: usize = 36;

struct Row {
    text: String,
    thumbnail: Option<TextureHandle>,
}

pub struct PatternList {
    name: String,
    collection: Arc<Collection>,
    path: Option<PathBuf>,
    /// The rows that were in sight in the last frame.
    rows: HashMap<usize, Row>,
}

impl PatternList {
    pub fn new(name: String, collection: Arc<Collection>, path: Option<PathBuf>) -> Self {
        Self { name, collection, path, rows: HashMap::new() }
    }

    fn source(&self, number: usize) -> Source {
        Source::OneOf { collection: Arc::clone(&self.collection), number, path: self.path.clone() }
    }

    fn row(&self, number: usize, context: &Context, scene: &Scene) -> Row {
        let name = self.source(number).name();
        if self.collection.text_of(number).len() > LONGEST_PICTURED {
            return Row { text: name, thumbnail: None };
        }
        match self.picture_and_facts(number, context, scene) {
            Ok((thumbnail, facts)) => Row { text: format!("{name}\n{facts}"), thumbnail: Some(thumbnail) },
            Err(error) => Row { text: format!("{name}: {error}"), thumbnail: None },
        }
    }

    fn picture_and_facts(
        &self,
        number: usize,
        context: &Context,
        scene: &Scene,
    ) -> Result<(TextureHandle, String)> {
        let store = &Store::new(THUMBNAIL_MEMORY)?;
        let reader =
            Reader { store, rule: None, options: &scene.environment.options, control: &Control::new() };
        let pattern = self.source(number).read(reader)?.pattern;
        let size =
            [THUMBNAIL_SIZE.x, THUMBNAIL_SIZE.y].map(|side| (side * context.pixels_per_point()) as usize);
        let camera = pattern.area_to_fit().map(|area| Camera::fitting(&area, size, THUMBNAIL_ZOOM));
        let image = picture(&pattern, size, camera.as_ref(), &scene.settings.thumbnail_style());
        Ok((
            look::texture(context, &image),
            format!(
                "Population {}, {:.LONGEST_RULE$}",
                brief(&pattern.plane.population()),
                pattern.rule.to_string()
            ),
        ))
    }
}

impl Dialog for PatternList {
    fn show(&mut self, form: &mut Form, scene: &Scene) {
        let count = self.collection.count();
        form.title(&format!("{} has {count} patterns", self.name), WIDTH);
        form.ui.label("The first is open. Click another to open that.");
        let mut chosen = None;
        let list = ScrollArea::vertical().max_height(form.room() - ROW_HEIGHT);
        list.show_rows(form.ui, ROW_HEIGHT, count, |ui, numbers| {
            self.rows.retain(|number, _| numbers.contains(number));
            for number in numbers {
                let row = self.rows.remove(&number).unwrap_or_else(|| self.row(number, ui.ctx(), scene));
                let image = row
                    .thumbnail
                    .as_ref()
                    .map(|texture| Image::new(texture).fit_to_exact_size(THUMBNAIL_SIZE));
                let button = match image {
                    Some(image) => Button::new((image, &row.text)).wrap_mode(egui::TextWrapMode::Extend),
                    None => Button::new(&row.text).truncate(),
                };
                if ui.add(button.min_size(vec2(ui.available_width(), ROW_HEIGHT))).clicked() {
                    chosen = Some(number);
                }
                self.rows.insert(number, row);
            }
        });
        if let Some(number) = chosen {
            form.intents.extend((number > 0).then(|| Intent::OpenInNewTab(self.source(number))));
            form.ending = Some(Ending::Answered);
        }
        let mut answers = vec![("Close", false)];
        answers.extend((count <= MOST_TABS).then_some(("Open all", true)));
        if form.choose_or_escape(answers) == Some(true) {
            form.intents.extend((1..count).map(|number| Intent::OpenInNewTab(self.source(number))));
        }
    }
}
