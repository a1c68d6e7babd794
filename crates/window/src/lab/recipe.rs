//! The fields of a soup's recipe.

use egui::{ComboBox, DragValue, TextEdit, Ui};
use lightcone_core::count::parse_small_count;
use lightcone_core::error::Result;
use lightcone_core::soups::{LARGEST_SOUP, Recipe, SoupSymmetry};

use crate::model::look;

/// A seed that is picked at random is below this, so that it is short enough to read out.
const SHORT_SEEDS: u64 = 1_000_000_000;

pub struct RecipeForm {
    size: u16,
    percent: u8,
    symmetry: SoupSymmetry,
    /// The seed as the user typed it, which may not be a valid number.
    seed: String,
}

impl RecipeForm {
    pub fn new(size: u16, percent: u8) -> Self {
        Self {
            size,
            percent,
            symmetry: SoupSymmetry::default(),
            seed: fastrand::u64(..SHORT_SEEDS).to_string(),
        }
    }

    fn with_seed(&self, seed: u64) -> Recipe {
        Recipe { size: self.size, percent: self.percent, symmetry: self.symmetry, seed }
    }

    pub fn recipe(&self) -> Result<Recipe> {
        Ok(self.with_seed(parse_small_count(&self.seed)?))
    }

    /// Returns the form's recipe with a seed picked at random.
    pub fn any(&self) -> Recipe {
        self.with_seed(fastrand::u64(..SHORT_SEEDS))
    }

    pub fn next(&self) -> Recipe {
        self.recipe().map_or_else(|_| self.any(), |recipe| self.with_seed(recipe.seed.wrapping_add(1)))
    }

    pub fn set(&mut self, Recipe { size, percent, symmetry, seed }: Recipe) {
        *self = Self { size, percent, symmetry, seed: seed.to_string() };
    }

    pub fn show(&mut self, ui: &mut Ui, seed_title: &str) {
        let usual_size = self.symmetry.usual_size();
        ui.horizontal(|ui| {
            ui.label("Size");
            ui.add(DragValue::new(&mut self.size).range(2..=LARGEST_SOUP));
            ui.label("Density");
            ui.add(DragValue::new(&mut self.percent).range(1..=100).suffix("%"));
        });
        ui.horizontal(|ui| {
            let symmetries =
                ComboBox::from_id_salt("symmetry").width(70.0).selected_text(self.symmetry.to_string());
            let list = symmetries.show_ui(ui, |ui| {
                for symmetry in SoupSymmetry::ALL {
                    ui.selectable_value(&mut self.symmetry, symmetry, symmetry.to_string());
                }
            });
            list.response.on_hover_text("The symmetry, as Catagolue names it");
            let title = ui.label(seed_title);
            ui.add(TextEdit::singleline(&mut self.seed).desired_width(f32::INFINITY).margin(4))
                .labelled_by(title.id);
        });
        if self.size == usual_size {
            self.size = self.symmetry.usual_size();
        }
        if let Err(error) = self.recipe() {
            ui.colored_label(look::ink(ui.ctx(), look::RED), look::sentence(&error.to_string()));
        }
    }
}
