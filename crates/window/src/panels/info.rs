//! The panel about a pattern: its size, and its name, author and comments, which can be edited.

use std::sync::Arc;

use egui::{Id, Label, RichText, ScrollArea, TextEdit, TextStyle, Ui, WidgetInfo, WidgetType};
use lightcone_core::count::brief_signed;
use lightcone_core::editor::{Command, UndoGroup};
use lightcone_core::error::plain;
use lightcone_core::formats::{Comment, Topic};
use lightcone_documents::document::{DocumentId, Snapshot};

use crate::model::intent::Intent;
use crate::model::look;
use crate::model::scene::Scene;

const FIELDS: [(Topic, &str); 3] =
    [(Topic::Name, "Name"), (Topic::Author, "Author"), (Topic::Remark, "Comments")];
/// A field of more than this many bytes cannot be edited, since laying it out would take a noticeable time at each key.
const LONGEST_EDITED: usize = 100_000;
/// A comment that is only shown, and cannot be edited, is cut to this many characters.
const LONGEST_LINE_SHOWN: usize = 2000;

#[derive(Default)]
pub struct Info {
    document: Option<DocumentId>,
    /// What the fields were filled from, with the changes that have been sent since.
    comments: Arc<[Comment]>,
    texts: [String; FIELDS.len()],
    /// The field that is being typed in. All that is typed there is one step for undo.
    typing: Option<(Topic, UndoGroup)>,
}

/// The comments with those of one topic replaced by the lines of a text. The others stay as they were.
fn with_text(comments: &[Comment], topic: Topic, text: &str) -> Arc<[Comment]> {
    let mut changed: Vec<Comment> =
        comments.iter().filter(|comment| comment.topic != topic).cloned().collect();
    let place = changed.iter().position(|comment| comment.topic as u8 > topic as u8).unwrap_or(changed.len());
    changed.splice(place..place, text.trim_end().lines().map(|line| Comment { topic, text: plain(line) }));
    changed.into()
}

impl Info {
    fn fill_from(&mut self, comments: &Arc<[Comment]>) {
        self.comments = Arc::clone(comments);
        self.texts = FIELDS.map(|(topic, _)| {
            let lines =
                comments.iter().filter(|comment| comment.topic == topic).map(|comment| comment.text.as_str());
            lines.collect::<Vec<_>>().join(if topic == Topic::Remark { "\n" } else { " " })
        });
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, document: DocumentId) -> Option<Intent> {
        let snapshot = scene.snapshot;
        let has_focus = |(_, title): &(Topic, &str)| ui.memory(|memory| memory.has_focus(Id::new(title)));
        if self.document != Some(document) || !FIELDS.iter().any(has_focus) {
            self.typing = None;
        }
        self.document = Some(document);
        if self.typing.is_none() && !Arc::ptr_eq(&self.comments, &snapshot.comments) {
            self.fill_from(&snapshot.comments);
        }
        show_facts(ui, snapshot);
        ui.separator();
        let mut intent = None;
        for i in 0..FIELDS.len() {
            intent = self.field(ui, i).or(intent);
        }
        intent
    }

    fn field(&mut self, ui: &mut Ui, index: usize) -> Option<Intent> {
        let (topic, title) = FIELDS[index];
        let text = &mut self.texts[index];
        if text.len() > LONGEST_EDITED {
            ui.weak(format!("{title}, too long to edit here"));
            show_lines(ui, &self.comments, topic);
            return None;
        }
        ui.weak(title);
        let response = if topic == Topic::Remark {
            let editor = TextEdit::multiline(text)
                .id(Id::new(title))
                .font(TextStyle::Monospace)
                .desired_width(f32::INFINITY);
            let editor = editor.min_size(egui::vec2(0.0, ui.available_height() - 8.0));
            ScrollArea::vertical()
                .auto_shrink(false)
                .min_scrolled_height(0.0)
                .show(ui, |ui| ui.add(editor))
                .inner
        } else {
            ui.add(TextEdit::singleline(text).id(Id::new(title)).desired_width(f32::INFINITY).margin(4))
        };
        response.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, title));
        if !response.changed() {
            return None;
        }
        let group = self
            .typing
            .filter(|(typed_in, _)| *typed_in == topic)
            .map_or_else(UndoGroup::unique, |(_, group)| group);
        self.typing = Some((topic, group));
        self.comments = with_text(&self.comments, topic, text);
        Some(Intent::Do(Command::Describe(Arc::clone(&self.comments)), group))
    }
}

fn show_facts(ui: &mut Ui, snapshot: &Snapshot) {
    if let Some(path) = &snapshot.path {
        ui.add(Label::new(RichText::new(plain(&path.to_string_lossy())).weak()).truncate());
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        look::figure(ui, &snapshot.population);
        ui.label("cells");
        if let Some(bounds) = snapshot.pattern.plane.bounds() {
            ui.label("in");
            look::figure(ui, &bounds.width);
            ui.label("by");
            look::figure(ui, &bounds.height);
            ui.label(format!("from ({}, {})", brief_signed(&bounds.x), brief_signed(&bounds.y)));
        }
    });
}

fn show_lines(ui: &mut Ui, comments: &[Comment], topic: Topic) {
    let lines: Vec<&Comment> = comments.iter().filter(|comment| comment.topic == topic).collect();
    let line_height = ui.text_style_height(&TextStyle::Monospace);
    ScrollArea::both().id_salt(topic as u8).show_rows(ui, line_height, lines.len(), |ui, rows| {
        for comment in &lines[rows] {
            let text: String = comment.text.chars().take(LONGEST_LINE_SHOWN).collect();
            ui.add(Label::new(RichText::new(text).monospace()).extend().selectable(true));
        }
    });
}
