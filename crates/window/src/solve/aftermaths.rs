//! The list of what a piece's collisions leave, and its filters.

use egui::{ScrollArea, TextEdit, Ui};
use lightcone_core::objects::CellList;
use lightcone_core::solve::{Aftermath, TriedPlacements};

use super::problem::{SolveSubject, Solved};
use crate::lab::row::{PictureRow, ROW_HEIGHT};
use crate::model::look;

#[derive(Default)]
pub struct AftermathList {
    removes_target: bool,
    keeps_target: bool,
    keeps_piece: bool,
    makes: String,
    /// The index of the aftermath that was last clicked, and that of its placement which is on show.
    pub choice: Option<(usize, usize)>,
}

fn fate_in_words(aftermath: &Aftermath) -> String {
    let fates = [
        (aftermath.removes_target, "target removed"),
        (aftermath.keeps_target, "target survives"),
        (aftermath.keeps_piece, "piece survives"),
    ];
    fates.into_iter().filter_map(|(holds, words)| holds.then_some(words)).collect::<Vec<_>>().join(", ")
}

impl AftermathList {
    fn admits(&self, aftermath: &Aftermath) -> bool {
        (aftermath.removes_target || !self.removes_target)
            && (aftermath.keeps_target || !self.keeps_target)
            && (aftermath.keeps_piece || !self.keeps_piece)
            && (self.makes.trim().is_empty() || aftermath.makes(&self.makes))
    }

    /// Returns the placement to show, if a row is clicked. A click on the chosen row goes on to its next placement.
    pub fn show(&mut self, ui: &mut Ui, subject: &SolveSubject, tried: &TriedPlacements) -> Option<Solved> {
        self.show_filters(ui);
        let all = &tried.aftermaths;
        let admitted: Vec<usize> = (0..all.len()).filter(|&index| self.admits(&all[index])).collect();
        if admitted.is_empty() {
            ui.weak("No placement does that.");
        }
        let mut clicked = None;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, admitted.len(), |ui, rows| {
            for &index in &admitted[rows] {
                let aftermath = &all[index];
                let row = PictureRow {
                    title: look::capitalised(&aftermath.title),
                    detail: fate_in_words(aftermath),
                    cells: &aftermath.picture,
                    count: aftermath.placements.len() as u64,
                    is_chosen: self.choice.is_some_and(|(chosen, _)| chosen == index),
                };
                if row.show(ui).on_hover_text(&row.title).clicked() {
                    clicked = Some(index);
                }
            }
        });
        self.choose(clicked?, subject, tried)
    }

    /// Shows the first placement of an aftermath, or the next if that aftermath is chosen already.
    pub fn choose(
        &mut self,
        index: usize,
        subject: &SolveSubject,
        tried: &TriedPlacements,
    ) -> Option<Solved> {
        let placements = &tried.aftermaths.get(index)?.placements;
        let same = self.choice.filter(|(chosen, _)| *chosen == index);
        let number = same.map_or(0, |(_, number)| (number + 1) % placements.len());
        self.choice = Some((index, number));
        let description = format!("Placement {} of {} that end this way.", number + 1, placements.len());
        let placement = &placements[number];
        Some(subject.solved_by(placement, CellList::union([placement, &subject.site.cells]), description))
    }

    fn show_filters(&mut self, ui: &mut Ui) {
        ui.separator();
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.removes_target, "Target removed");
            ui.checkbox(&mut self.keeps_target, "Target survives");
        });
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.keeps_piece, "Piece survives");
            let name = ui.label("Makes").id;
            ui.add(TextEdit::singleline(&mut self.makes).hint_text("anything")).labelled_by(name);
        });
    }
}
