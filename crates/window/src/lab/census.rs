//! The objects of a census, and what can be done with one of them.

use std::sync::{Arc, Weak};

use egui::{Button, ScrollArea, Ui};
use lightcone_core::analysis::{Census, CensusReport, Entry};
use lightcone_core::editor::Command;
use lightcone_core::geom::{Point, Rect};
use lightcone_core::objects::UNCLASSIFIED;
use lightcone_core::velocity::Velocity;
use lightcone_documents::document::{Object, Request, Source, TakenCensus};

use super::row::{ROW_HEIGHT, Row};
use crate::model::action::{TabAction, WindowAction};
use crate::model::intent::Intent;
use crate::model::scene::Scene;

/// How many cells are shown round an object that is gone to.
const SURROUNDINGS: u8 = 24;

/// The copy that was last gone to.
struct Choice {
    /// The reference is weak, so that a choice does not keep an old census and its cells in memory.
    census: Weak<Census>,
    entry: usize,
    copy: usize,
}

#[derive(Default)]
pub struct CensusPage {
    choice: Option<Choice>,
}

fn go_to(census: &Arc<Census>, choice: &Choice) -> [Intent; 2] {
    let rect = census.rect_of(&census.entries[choice.entry].copies[choice.copy]);
    let margin = Point::new(SURROUNDINGS, SURROUNDINGS);
    let around = Rect::spanning(&(&rect.first() - &margin), &(&rect.last() + &margin));
    [Intent::Request(Request::LightUp(Arc::clone(census), choice.entry)), Intent::FitTo(around)]
}

impl CensusPage {
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, taken_census: Option<&TakenCensus>) -> Vec<Intent> {
        let mut intents = Vec::new();
        ui.horizontal(|ui| {
            let label = scene.settings.keys.with_hint("Take a census", WindowAction::Census);
            intents.extend(scene.button(ui, WindowAction::Census, label));
            if let Some(taken_census) = taken_census
                && ui.button("Copy the list").clicked()
            {
                ui.ctx().copy_text(CensusReport::of(&taken_census.census).text());
            }
        });
        let Some(TakenCensus { scope, census, .. }) = taken_census else {
            ui.weak("It runs the pattern, or the selection, until it settles, and lists the objects that are left.");
            return intents;
        };
        ui.label(format!("{}: {}", scope.title(), census.summary()));
        self.choice.take_if(|choice| choice.census.as_ptr() != Arc::as_ptr(census));
        intents.extend(self.show_actions(ui, census));
        ui.separator();
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ROW_HEIGHT,
            census.entries.len(),
            |ui, rows| {
                for entry in rows {
                    intents.extend(self.show_entry(ui, census, entry).into_iter().flatten());
                }
            },
        );
        intents
    }

    /// Shows one entry's row. A click goes to the entry's first copy, or to its next one if the entry is already
    /// chosen.
    fn show_entry(&mut self, ui: &mut Ui, census: &Arc<Census>, entry: usize) -> Option<[Intent; 2]> {
        let Entry { species, copies } = &census.entries[entry];
        let chosen = self.choice.as_ref().filter(|choice| choice.entry == entry);
        let count = copies.len() as u64;
        let row = Row {
            species: species.as_deref(),
            cells: &copies[0].cells,
            count,
            is_chosen: chosen.is_some(),
            is_hexagonal: census.pattern.rule.look().is_hexagonal,
        };
        if !row.show(ui).clicked() {
            return None;
        }
        let copy = chosen.map_or(0, |choice| (choice.copy + 1) % copies.len());
        Some(go_to(census, self.choice.insert(Choice { census: Arc::downgrade(census), entry, copy })))
    }

    /// Shows the buttons that act on the chosen copy. They are always there, so that the list keeps still when an entry
    /// is chosen.
    fn show_actions(&self, ui: &mut Ui, census: &Arc<Census>) -> Vec<Intent> {
        let chosen = self.choice.as_ref().map(|choice| (choice, &census.entries[choice.entry]));
        match chosen {
            Some((choice, entry)) => ui.weak(format!(
                "Copy {} of {}. Click again for the next.",
                choice.copy + 1,
                entry.copies.len()
            )),
            None => ui.weak("Click an object to go to it."),
        };
        let species = chosen.and_then(|(_, entry)| entry.species.as_deref());
        let moves = species.is_some_and(|species| species.shift != Default::default());
        let buttons = [
            ("Select it", chosen.is_some()),
            ("Follow it", moves),
            ("Copy it", chosen.is_some()),
            // A copy is listed without its cells' states.
            ("Open in a tab", chosen.is_some() && census.pattern.rule.without_marks().states() == 2),
            ("Copy its apgcode", species.is_some()),
        ];
        let show = |ui: &mut Ui| {
            buttons.map(|(label, is_enabled)| ui.add_enabled(is_enabled, Button::new(label)).clicked())
        };
        let [selects, follows, copies, opens, copies_code] = ui.horizontal_wrapped(show).inner;
        let Some((choice, entry)) = chosen else { return Vec::new() };
        let copy = &entry.copies[choice.copy];

        let mut intents = Vec::new();
        if selects || follows || copies {
            intents.extend(go_to(census, choice));
            intents.push(Command::SelectCells(copy.cells[..].into(), census.origin.clone()).into());
        }
        if copies {
            intents.push(TabAction::Copy.into());
        }
        if opens {
            let name = species.map_or(UNCLASSIFIED.into(), |species| species.title());
            let object =
                Object { name, cells: copy.cells.clone(), rule: census.pattern.rule.clone(), origin: None };
            intents.push(Intent::OpenInNewTab(Source::Object(object.into())));
        }
        match species {
            Some(species) if follows => {
                let velocity = Velocity::new(&copy.shift.point(), &species.period.into());
                intents.push(Intent::FollowFrom(velocity, census.pattern.generation.clone()));
            }
            Some(species) if copies_code => ui.ctx().copy_text(species.apgcode.to_string()),
            _ => {}
        }
        intents
    }
}
