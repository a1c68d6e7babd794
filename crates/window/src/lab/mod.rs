//! The soup lab: a page each for the census, the search and the soup's recipe.

mod census;

mod recipe;
pub mod row;
pub mod search;
pub mod search_run;

use egui::Ui;
use lightcone_documents::document::{Source, TakenCensus};
use recipe::RecipeForm;

use super::model::action::WindowAction;
use super::model::environment::Environment;
use super::model::intent::Intent;
use super::model::scene::Scene;

/// The soup that a newcomer gets: large enough to watch, and of the density that lives longest.
const FIRST_SIZE: u16 = 256;
const FIRST_PERCENT: u8 = 37;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    Census,
    Search,
    Recipe,
}
pub struct Lab {
    pub page: Page,
    /// The recipe of the soup that was last opened.
    pub soup: RecipeForm,
    pub search: search::SearchPage,
    census: census::CensusPage,
}

impl Lab {
    pub fn new(environment: &Environment) -> Self {
        Self {
            page: Page::Census,
            soup: RecipeForm::new(FIRST_SIZE, FIRST_PERCENT),
            search: search::SearchPage::new(environment.tallies_folder.clone()),
            census: census::CensusPage::default(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, taken_census: Option<&TakenCensus>) -> Vec<Intent> {
        ui.horizontal(|ui| {
            for page in [Page::Census, Page::Search, Page::Recipe] {
                ui.selectable_value(&mut self.page, page, format!("{page:?}"));
            }
        });
        ui.separator();
        match self.page {
            Page::Census => self.census.show(ui, scene, taken_census),
            Page::Search => self.search.show(ui, scene),
            Page::Recipe => self.show_recipe(ui, scene),
        }
    }

    fn show_recipe(&mut self, ui: &mut Ui, scene: &Scene) -> Vec<Intent> {
        let mut intents = Vec::new();
        self.soup.show(ui, "Seed");
        ui.horizontal(|ui| {
            let recipe = self.soup.recipe();
            if ui.add_enabled(recipe.is_ok(), egui::Button::new("Open this soup")).clicked() {
                intents.extend(recipe.ok().map(|recipe| Intent::Open(Source::Soup(recipe, None))));
            }
            let label = scene.settings.keys.with_hint("Next soup", WindowAction::NextSoup);
            intents.extend(scene.button(ui, WindowAction::NextSoup, label));
        });
        ui.weak("These four always make the same soup, and are kept in its comments.");
        intents
    }
}
