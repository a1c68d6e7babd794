//! One box in which a few letters find any action, pattern, rule, script or bookmark.

use egui::{Button, Id, RichText, TextEdit, vec2};
use lightcone_core::editor::Command;
use lightcone_core::formats::Bookmark;
use lightcone_core::rule::{NAMED, NAMED_WITH_STATES, Rule};
use lightcone_documents::document::{Snapshot, Source, file_name};
use lightcone_documents::script::Script;
use lightcone_patterns::BUNDLED;

use super::form::{Dialog, Ending, Form};
use crate::model::action::{Action, WindowAction};
use crate::model::intent::Intent;
use crate::model::look::{self, icon};
use crate::model::menus::items;
use crate::model::scene::Scene;
use crate::model::settings::Settings;

const WIDTH: f32 = 500.0;
const ROW_HEIGHT: f32 = 28.0;
const MOST_ROWS: usize = 10;

enum Choice {
    Action(Action),
    Pattern(Source),
    /// A rule, given by its notation.
    Rule(String),
    Script(Script),
    Bookmark(Bookmark),
}

struct Entry {
    title: String,
    /// The words besides its title that the entry can be found by.
    keywords: String,
    choice: Choice,
}

impl Entry {
    fn new(title: impl Into<String>, keywords: &str, choice: Choice) -> Self {
        Self { title: title.into(), keywords: keywords.to_lowercase(), choice }
    }

    /// Ranks the entry for a search, which must be in lower case. A lower rank is better, and `None` means that the
    /// entry lacks one of the words.
    fn rank(&self, search: &str) -> Option<u8> {
        let title = self.title.to_lowercase();
        let has_all = |has: &dyn Fn(&str) -> bool| search.split_whitespace().all(has);
        let starts_a_word =
            |part: &str| title.split(|c: char| !c.is_alphanumeric()).any(|word| word.starts_with(part));
        let tests = [
            title == search.trim(),
            title.starts_with(search.trim()),
            has_all(&starts_a_word),
            has_all(&|part| title.contains(part)),
            has_all(&|part| title.contains(part) || self.keywords.contains(part)),
        ];
        (0..).zip(tests).find_map(|(rank, holds)| holds.then_some(rank))
    }

    /// Returns the entry's icon, and the text at the end of its row.
    fn marks(&self, scene: &Scene) -> (&'static str, String) {
        match &self.choice {
            Choice::Action(action) => {
                (icon::CARET_RIGHT, scene.settings.keys.hint(*action).unwrap_or_default())
            }
            Choice::Pattern(_) => (icon::DOTS_NINE, "Pattern".into()),
            Choice::Rule(_) => (icon::FUNCTION, "Rule".into()),
            Choice::Script(_) => (icon::CODE, "Script".into()),
            Choice::Bookmark(_) => (icon::BOOKMARK_SIMPLE, "Bookmark".into()),
        }
    }

    fn intent(&self) -> Option<Intent> {
        Some(match &self.choice {
            Choice::Action(action) => Intent::Perform(*action),
            Choice::Pattern(source) => Intent::Open(source.clone()),
            Choice::Rule(notation) => Command::SetRule(notation.parse::<Rule>().ok()?).into(),
            Choice::Script(script) => Intent::RunScript(script.clone()),
            Choice::Bookmark(bookmark) => Intent::Visit(bookmark.clone()),
        })
    }
}

pub struct CommandPalette {
    entries: Vec<Entry>,
    search: String,
    /// The place, among the entries found, of the one that Enter takes.
    cursor: usize,
}

impl CommandPalette {
    pub fn new(snapshot: &Snapshot, settings: &Settings, scripts: Vec<Script>) -> Self {
        let bookmarks = Bookmark::all_in(&snapshot.comments).into_iter();
        let mut entries = Vec::from_iter(
            bookmarks.map(|mark| Entry::new(mark.name.clone(), "bookmark", Choice::Bookmark(mark))),
        );
        for item in items().filter(|item| item.action != WindowAction::CommandPalette.into()) {
            entries.push(Entry::new(
                item.title(),
                &format!("{} {}", item.name, item.tip),
                Choice::Action(item.action),
            ));
        }
        for path in &settings.recent {
            entries.push(Entry::new(
                file_name(path),
                "recent pattern",
                Choice::Pattern(Source::File(path.clone())),
            ));
        }
        for pattern in BUNDLED {
            let keywords = format!("pattern {}", pattern.group);
            entries.push(Entry::new(pattern.name(), &keywords, Choice::Pattern(Source::Bundled(pattern))));
        }
        let rule = snapshot.pattern.rule.to_string();
        let grid = rule.find(':').map_or("", |colon| &rule[colon..]);
        for (name, notation) in NAMED.iter().chain(NAMED_WITH_STATES) {
            entries.push(Entry::new(
                *name,
                &format!("rule {notation}"),
                Choice::Rule(format!("{notation}{grid}")),
            ));
        }
        entries.extend(
            scripts.into_iter().map(|script| Entry::new(script.name(), "script", Choice::Script(script))),
        );
        Self { entries, search: String::new(), cursor: 0 }
    }
}

impl Dialog for CommandPalette {
    fn show(&mut self, form: &mut Form, scene: &Scene) {
        form.set_width(WIDTH);
        let field =
            TextEdit::singleline(&mut self.search).hint_text("An action, a pattern, a rule or a script");
        let field = form.ui.add(field.id(Id::new("field")).desired_width(f32::INFINITY).margin(8));
        field.request_focus();
        if field.changed() {
            self.cursor = 0;
        }
        let search = self.search.to_lowercase();
        let is_usable =
            |entry: &&Entry| !matches!(entry.choice, Choice::Action(action) if !scene.is_available(action));
        let ranked =
            self.entries.iter().filter(is_usable).filter_map(|entry| Some((entry.rank(&search)?, entry)));
        let mut found: Vec<(u8, &Entry)> = ranked.collect();
        // A script does what its author liked, so it never comes before what the program itself offers.
        found.sort_by_key(|(rank, entry)| (*rank > 0 && matches!(entry.choice, Choice::Script(_)), *rank));
        self.cursor = self.cursor.min(found.len().saturating_sub(1));

        let rows = MOST_ROWS.min((form.room() / ROW_HEIGHT) as usize);
        let mut chosen = form.enter_pressed().map(|_| self.cursor);
        form.ui.add_space(look::GAP);
        form.ui.vertical(|ui| {
            // The box keeps its size, so that the field keeps still.
            ui.set_min_height(rows as f32 * ROW_HEIGHT);
            ui.spacing_mut().item_spacing.y = 0.0;
            if found.is_empty() {
                ui.weak("Nothing has those words.");
            }
            for (place, (_, entry)) in
                found.iter().enumerate().skip((self.cursor + 1).saturating_sub(rows)).take(rows)
            {
                let (icon, note) = entry.marks(scene);
                let is_cursor = place == self.cursor;
                let row =
                    Button::new((RichText::new(icon).size(look::ICON), entry.title.as_str())).truncate();
                let row = row.shortcut_text(note).selected(is_cursor).frame_when_inactive(is_cursor);
                if ui.add(row.min_size(vec2(ui.available_width(), ROW_HEIGHT))).clicked() {
                    chosen = Some(place);
                }
            }
        });
        if let Some((_, entry)) = chosen.and_then(|place| found.get(place)) {
            form.intents.extend(entry.intent());
            form.ending = Some(Ending::Answered);
        }
    }

    fn take_key(&mut self, key: &str) -> bool {
        match key {
            "Up" => self.cursor = self.cursor.saturating_sub(1),
            "Down" => self.cursor += 1,
            _ => return false,
        }
        true
    }
}
