//! Starting and stopping a soup search, and its tally.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Button, ComboBox, ScrollArea, Ui};
use lightcone_core::count::grouped;
use lightcone_core::error::{Error, Result};
use lightcone_core::geom::Cell;
use lightcone_core::objects::Species;
use lightcone_core::rule::Rule;
use lightcone_core::soups::{
    Find, Recipe, SavedTally, Search, SearchReport, SoupSymmetry, Tally, subject_of_tally,
};
use lightcone_documents::document::{Notice, Object, Output, Source};

use super::recipe::RecipeForm;
use super::row::{ROW_HEIGHT, Row};
use super::search_run::{SearchRun, TallyFile};
use crate::dialogs::file_chooser::file_stem;
use crate::model::action::WindowAction;
use crate::model::intent::Intent;
use crate::model::look::icon;
use crate::model::purpose::Purpose;
use crate::model::scene::Scene;

/// The list is brought up to date this often.
const REFRESH_INTERVAL: Duration = Duration::from_millis(500);
/// How many soups are offered on one line.
const SOUPS_SHOWN: usize = 3;

/// What the list can be narrowed to, in the order in which it shows them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Producer,
    Spaceship,
    Oscillator,
    StillLife,
}

impl Kind {
    const ALL: [(Self, &str); 4] = [
        (Self::Producer, "Guns and puffers"),
        (Self::Spaceship, "Spaceships"),
        (Self::Oscillator, "Oscillators"),
        (Self::StillLife, "Still lifes"),
    ];

    fn of(species: &Species) -> Self {
        match species.period {
            _ if species.producer.is_some() => Self::Producer,
            _ if species.shift != Cell::default() => Self::Spaceship,
            1 => Self::StillLife,
            _ => Self::Oscillator,
        }
    }
}

/// A search whose tally is in the folder of tallies.
struct SavedSearch {
    path: PathBuf,
    rule: String,
    recipe: Recipe,
}

fn saved_searches(folder: &Path) -> Vec<SavedSearch> {
    let mut paths: Vec<PathBuf> =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    let read =
        |path: PathBuf| subject_of_tally(&path).ok().map(|(rule, recipe)| SavedSearch { path, rule, recipe });
    paths.into_iter().filter_map(read).collect()
}

pub struct SearchPage {
    form: RecipeForm,
    tallies_folder: Option<PathBuf>,
    filter: Option<Kind>,
    search: Option<Arc<Search>>,
    pub running: Option<SearchRun>,
    /// The tally that is on show. `finds` lists its objects, with the rarest of each kind first.
    tally: Tally,
    finds: Vec<Find>,
    refreshed: Option<Instant>,
    /// The find that was last opened.
    chosen: Option<Find>,
    /// The path of the tally file that was last looked for, and whether it could be opened.
    kept: Option<(PathBuf, bool)>,
    /// The saved tallies, which are listed when their menu opens.
    saved: Option<Vec<SavedSearch>>,
}

/// Returns a find as a pattern to open, with its soup's recipe in the comments. A tally keeps no cell states, so under
/// a rule with more than two this returns the soup itself.
fn source_of(species: &Species, soup: Recipe, rule: &Rule) -> Source {
    if rule.states() > 2 {
        return Source::Soup(soup, Some(rule.clone()));
    }
    let origin = Some(format!("Found in a random soup: {soup}."));
    Source::Object(
        Object { name: species.title(), cells: species.cells.clone(), rule: rule.clone(), origin }.into(),
    )
}

impl SearchPage {
    pub fn new(tallies_folder: Option<PathBuf>) -> Self {
        let form = RecipeForm::new(SoupSymmetry::default().usual_size(), 50);
        Self {
            form,
            tallies_folder,
            filter: None,
            search: None,
            running: None,
            tally: Tally::default(),
            finds: Vec::new(),
            refreshed: None,
            chosen: None,
            kept: None,
            saved: None,
        }
    }

    /// Where the tally of a rule and a recipe is kept, whatever the seed.
    fn file_of(&self, rule: &Rule, recipe: &Recipe) -> Option<PathBuf> {
        /// A rule with a longer name is hashed, to fit every file system. So is a MAP rule, since two of those may
        /// differ only in the case of a letter.
        const LONGEST_RULE: usize = 80;
        let name = rule.to_string();
        let is_plain = name.len() <= LONGEST_RULE && name.starts_with('B') && rule.file().is_none();
        let rule = if is_plain {
            file_stem(&name)
        } else {
            format!("{:x}", md5::compute(name + rule.file().map_or("", |file| &file.text)))
        };
        let Recipe { size, percent, symmetry, .. } = recipe;
        Some(self.tallies_folder.as_ref()?.join(format!("{rule}_{symmetry}_{size}_{percent}.json")))
    }

    /// Shows the tally of a search that is not running.
    fn show_tally(&mut self, path: &Path, rule: &Rule, recipe: Recipe) -> Result<()> {
        let search = Search::after(SavedTally::open(path, rule, &recipe)?, rule, recipe, None)?;
        self.search = Some(Arc::new(search));
        self.chosen = None;
        self.refreshed = None;
        Ok(())
    }

    /// Shows the tally that starting now would carry on, whenever the rule or the recipe has changed.
    fn look_for_kept_tally(&mut self, rule: &Rule) {
        let Ok(recipe) = self.form.recipe() else { return };
        let Some(path) = self.file_of(rule, &recipe) else { return };
        if self.kept.as_ref().is_none_or(|(known, _)| *known != path) {
            // If the file is damaged, starting the search says so.
            let is_there = self.show_tally(&path, rule, recipe).is_ok();
            self.kept = Some((path, is_there));
        }
    }

    /// The menu of saved tallies. Choosing one shows it, and sets the recipe to its own.
    fn show_saved(&mut self, ui: &mut Ui, scene: &Scene) -> Option<Intent> {
        let folder = self.tallies_folder.clone()?;
        let mut chosen = None;
        let menu = ui.menu_button("Saved", |ui| {
            let saved = self.saved.get_or_insert_with(|| saved_searches(&folder));
            if saved.is_empty() {
                ui.weak("Each search keeps its tally here.");
            }
            ScrollArea::vertical().show(ui, |ui| {
                for (index, SavedSearch { rule, recipe, .. }) in saved.iter().enumerate() {
                    let Recipe { size, percent, symmetry, .. } = recipe;
                    if ui.button(format!("{rule}, {symmetry}, {size} cells wide, {percent}%")).clicked() {
                        chosen = Some(index);
                    }
                }
            });
        });
        let saved = self.saved.take_if(|_| menu.inner.is_none() || chosen.is_some())?;
        let SavedSearch { path, rule, recipe } = &saved[chosen?];
        self.form.set(*recipe);
        self.look_for_kept_tally(&scene.snapshot.pattern.rule.without_marks());
        let shown = Rule::find(rule, &scene.environment.options)
            .and_then(|rule| self.show_tally(path, &rule, *recipe));
        shown.err().map(|error| Intent::Notify(Notice::error(format!("Could not show the tally: {error}"))))
    }

    /// Rebuilds the list from the tally. With `keeps_order`, used while the pointer is over the list, rows keep their
    /// places and new finds go at the end.
    fn refresh_list(&mut self, keeps_order: bool) {
        let places: HashMap<Arc<str>, usize> =
            self.finds.iter().map(|find| Arc::clone(&find.species.apgcode)).zip(0..).collect();
        self.finds = self.tally.finds();
        self.finds.retain(|find| self.filter.is_none_or(|kind| kind == Kind::of(&find.species)));
        self.finds.reverse();
        self.finds.sort_by_key(|find| Kind::of(&find.species));
        if keeps_order {
            self.finds.sort_by_key(|find| places.get(&find.species.apgcode).copied().unwrap_or(usize::MAX));
        }
    }

    /// The search that the form asks for, which is the one on show from now on. It carries on from any tally that was kept.
    pub fn choose_search(&mut self, rule: &Rule) -> Result<(Arc<Search>, Option<TallyFile>)> {
        let rule = &rule.without_marks();
        let mut recipe = self.form.recipe()?;
        let file = self.file_of(rule, &recipe).map(TallyFile::claim).transpose()?;
        let kept = file.as_ref().map(|file| &file.path).filter(|path| path.exists());
        let open = |path: &PathBuf| {
            SavedTally::open(path, rule, &recipe)
                .map_err(|error| Error::Invalid(format!("{}: {error}", path.display())))
        };
        let earlier = kept.map(open).transpose()?.unwrap_or_default();
        recipe.seed = earlier.next_seed().unwrap_or(recipe.seed);
        let search = Arc::new(Search::after(earlier, rule, recipe, None)?);
        self.form.set(search.first_recipe());
        self.search = Some(Arc::clone(&search));
        self.refreshed = None;
        Ok((search, file))
    }

    /// Notices that the search has ended, and says why if it was not asked to.
    pub fn take_failure(&mut self) -> Option<Intent> {
        let outcome = self.running.as_ref()?.job.take_outcome()?;
        self.running = None;
        self.refreshed = None;
        self.kept = None;
        match outcome {
            Ok(()) | Err(Error::Cancelled) => None,
            Err(error) => Some(Intent::Notify(Notice::error(format!("The search has stopped: {error}")))),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &Scene) -> Vec<Intent> {
        let mut intents = Vec::new();
        ui.add_enabled_ui(self.running.is_none(), |ui| self.form.show(ui, "First seed"));
        if self.running.is_none() {
            self.look_for_kept_tally(&scene.snapshot.pattern.rule.without_marks());
        }
        ui.horizontal(|ui| intents.extend(self.show_buttons(ui, scene)));
        let Some(search) = self.search.clone() else {
            ui.weak(
                "It runs soup after soup under this tab's rule, on every core, and lists what they leave.",
            );
            return intents;
        };
        let is_due = self.refreshed.is_none_or(|time| time.elapsed() >= REFRESH_INTERVAL);
        if is_due {
            self.tally = search.tally();
        }
        let mut wanted_seed = self.show_totals(ui, &search);
        ui.horizontal(|ui| {
            self.show_filter(ui);
            let open_soup = ui.add_enabled(self.chosen.is_some(), Button::new("Open its soup"));
            if open_soup.on_hover_text("Open the first soup that made the chosen object").clicked() {
                wanted_seed = self.chosen.as_ref().map(|find| find.seed);
            }
        });
        ui.separator();
        let is_pointed_at =
            self.refreshed.is_some() && ui.rect_contains_pointer(ui.available_rect_before_wrap());
        if is_due || self.refreshed.is_none() {
            self.refresh_list(is_pointed_at);
            self.refreshed = Some(Instant::now());
        }
        ui.small(match self.finds.len() {
            count if is_pointed_at && self.running.is_some() => {
                format!("{count} kinds. While you point, new ones go last.")
            }
            count => format!("{count} kinds, rarest first."),
        });
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, self.finds.len(), |ui, rows| {
            for find in &self.finds[rows] {
                let Find { species, count, seed } = find;
                let row = Row {
                    species: Some(species),
                    cells: &species.cells,
                    count: *count,
                    is_chosen: self
                        .chosen
                        .as_ref()
                        .is_some_and(|chosen| chosen.species.apgcode == species.apgcode),
                    is_hexagonal: search.rule.look().is_hexagonal,
                };
                if row.show(ui).on_hover_text("Open this object").clicked() {
                    self.chosen = Some(find.clone());
                    intents.push(Intent::Open(source_of(
                        species,
                        Recipe { seed: *seed, ..search.recipe },
                        &search.rule,
                    )));
                }
            }
        });
        if let Some(running) = &self.running {
            let is_ending = running.job.control.is_cancelled();
            ui.ctx().request_repaint_after(if is_ending { Duration::ZERO } else { REFRESH_INTERVAL });
        }
        let open =
            |seed| Intent::Open(Source::Soup(Recipe { seed, ..search.recipe }, Some(search.rule.clone())));
        intents.extend(wanted_seed.map(open));
        intents
    }

    fn show_filter(&mut self, ui: &mut Ui) {
        const EVERY_KIND: &str = "Every kind";
        let before = self.filter;
        let chosen = Kind::ALL
            .into_iter()
            .find(|(kind, _)| Some(*kind) == before)
            .map_or(EVERY_KIND, |(_, name)| name);
        ComboBox::from_id_salt("kind").selected_text(chosen).show_ui(ui, |ui| {
            ui.selectable_value(&mut self.filter, None, EVERY_KIND);
            for (kind, name) in Kind::ALL {
                ui.selectable_value(&mut self.filter, Some(kind), name);
            }
        });
        if self.filter != before {
            self.refreshed = None;
        }
    }

    fn show_buttons(&mut self, ui: &mut Ui, scene: &Scene) -> Vec<Intent> {
        let (icon, label) = match (&self.running, matches!(self.kept, Some((_, true)))) {
            (Some(_), _) => (icon::STOP, "Stop searching"),
            (None, true) => (icon::PLAY, "Search on"),
            (None, false) => (icon::PLAY, "Start a search"),
        };
        let mut intents = Vec::from_iter(scene.button(ui, WindowAction::Search, format!("{icon}  {label}")));
        let export = ui
            .add_enabled(self.search.is_some(), Button::new("Export…"))
            .on_hover_text("Write a report in JSON, as `lightcone search` does");
        if export.clicked()
            && let Some(search) = &self.search
        {
            let json = serde_json::to_string(&SearchReport::of(search, &search.tally()))
                .expect("a report is plain text");
            intents.push(Intent::ChooseFile(Purpose::Write(Output::Tally(json.into()))));
        }
        ui.add_enabled_ui(self.running.is_none(), |ui| intents.extend(self.show_saved(ui, scene)));
        intents
    }

    /// Shows the totals and buttons for notable soups. Returns the seed of a soup whose button is clicked.
    fn show_totals(&self, ui: &mut Ui, search: &Search) -> Option<u64> {
        let Tally { soups, exploded, unsettled, unsettled_seeds, longest_lived, .. } = &self.tally;
        let number = |value: u64| grouped(&value.into());
        ui.add(egui::Label::new(format!("Soups: {} under {}", number(*soups), search.rule)).truncate());
        let rate = self
            .running
            .as_ref()
            .map(|running| format!("{} a second. ", number(running.soups_a_second(*soups).round() as u64)));
        ui.weak(format!("{}Skipped: {}", rate.unwrap_or_default(), number(exploded + unsettled)))
            .on_hover_text(format!("{exploded} exploded, and {unsettled} never settled"));

        if self.tally.is_explosive() {
            ui.label("Most soups explode under this rule, so a search will find little.");
        }
        let mut wanted_seed = None;
        let mut offer = |title: &str, soups: Vec<(String, u64)>| {
            if soups.is_empty() {
                return;
            }
            ui.horizontal(|ui| {
                ui.label(title);
                for (label, seed) in soups.into_iter().take(SOUPS_SHOWN) {
                    if ui.small_button(label).on_hover_text(format!("Open soup {seed}")).clicked() {
                        wanted_seed = Some(seed);
                    }
                }
            });
        };
        offer(
            "Longest-lived",
            longest_lived.iter().map(|soup| (number(soup.generations), soup.seed)).collect(),
        );
        for (title, seeds) in [("Never settled", unsettled_seeds), ("Exploded", &self.tally.exploded_seeds)] {
            offer(title, (1..).map(|rank| format!("No. {rank}")).zip(seeds.iter().copied()).collect());
        }
        wanted_seed
    }
}
