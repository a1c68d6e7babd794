//! Requests about a piece of a pattern: selecting a part, copying and cutting with labels, and winding back.

use lightcone_core::circuits::PlacedPart;
use lightcone_core::control::Control;
use lightcone_core::editor::labels::{labels_within, without_labels};
use lightcone_core::editor::{Clip, Command, UndoGroup};
use lightcone_core::error::{Error, Result};
use lightcone_core::formats::Label;
use lightcone_core::geom::Point;
use lightcone_core::objects::{changing_cells, plane_of};

use super::clipboard::Copied;
use super::owner::Document;
use super::request::Outcome;
use super::resources::{Notice, Resources};

impl Document {
    pub(super) fn take_up(&mut self, (ghost, labels): (Clip, Vec<Label>)) {
        self.editor.ghost = Some(ghost);
        self.editor.ghost_labels = labels;
    }

    /// Prepares a clip for the clipboard, and keeps the labels that lie on it.
    pub(super) fn copy(&self, clip: Clip, resources: &mut Resources, control: &Control) -> Result<Copied> {
        let labels =
            labels_within(self.editor.comments(), &clip.region.rect).into_iter().map(|(_, label)| label);
        resources.copied_labels = Some((clip.region.rect.clone(), labels.collect()));
        Copied::new(clip, control)
    }

    pub(super) fn cut(&mut self, resources: &mut Resources, control: &Control) -> Result<Copied> {
        let lifted = self.editor.lifted(control)?;
        let labels = Label::all_in(self.editor.comments());
        let own = lifted.labels.iter().filter_map(|number| labels.get(*number).cloned());
        resources.copied_labels = Some((lifted.inside.region.rect.clone(), own.collect()));
        let copied = Copied::new(lifted.inside, control)?;
        let group = UndoGroup::unique();
        self.edit(&Command::ClearInside, group, resources, control)?;
        if !lifted.labels.is_empty() {
            let comments = without_labels(self.editor.comments(), &lifted.labels);
            self.edit(&Command::Describe(comments.into()), group, resources, control)?;
        }
        Ok(copied)
    }

    pub(super) fn select_part(
        &mut self,
        cell: &Point,
        resources: &mut Resources,
        control: &Control,
    ) -> Result<()> {
        let command = match PlacedPart::at(self.pattern(), cell, control)? {
            Some(part) => Command::SelectCells(part.body[..].into(), part.corner),
            None => Command::SelectObject(cell.clone()),
        };
        self.edit(&command, UndoGroup::unique(), resources, control)
    }

    /// Winds a piece back. If some of its cells do not repeat, the outcome says which.
    pub(super) fn wind_back(
        &mut self,
        command: &Command,
        group: UndoGroup,
        resources: &mut Resources,
        control: &Control,
    ) -> Result<Outcome> {
        let why = match self.edit(command, group, resources, control) {
            Err(Error::Invalid(why)) => why,
            outcome => return outcome.map(|()| Outcome::Done),
        };
        let piece = self.editor.piece_to_wind(control)?.at_origin();
        let (cells, corner) = changing_cells(&piece.pattern, control)?;
        if cells.is_empty() {
            return Err(Error::Invalid(why));
        }
        resources.notices.push(Notice::error(format!("{why}. That part is shown in red.")));
        let cells =
            resources.store.build(control, |builder| plane_of(builder, cells.iter().copied(), &corner))?;
        Ok(Outcome::NotWoundBack(cells))
    }
}
