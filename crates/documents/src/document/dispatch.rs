//! What each request does to a document.

use std::sync::Arc;

use lightcone_core::analysis::{self, Recursion, Walk};
use lightcone_core::control::Control;
use lightcone_core::count::brief;
use lightcone_core::editor::{Clip, Command, Moment, UndoGroup};
use lightcone_core::engine::Engine;
use lightcone_core::error::{Error, Result};
use lightcone_core::formats::Label;
use lightcone_core::geom::Level;
use lightcone_core::pattern::Pattern;
use lightcone_core::tree::Plane;
use num_bigint::BigUint;

use super::clipboard::{Copied, forum_post};
use super::file::Loss;
use super::owner::Document;
use super::request::{Outcome, Request};
use super::resources::{Notice, Resources};
use super::scripted::Rewrite;
use super::source::Source;
use super::study::{Answer, TakenCensus, copies_of};

impl Document {
    /// If a request fails or is cancelled, the document is as it was.
    pub(super) fn apply(
        &mut self,
        request: &Request,
        resources: &mut Resources,
        control: &Control,
    ) -> Result<Outcome> {
        match request {
            Request::Do(Command::Reset, group) => {
                self.edit(&Command::Reset, *group, resources, control)?;
                // The start of the timeline has the rule as its file was then.
                self.reread_rule(*group, resources, control)?;
                self.tell_of_later_edits(resources);
            }
            Request::RereadRule => self.reread_rule(UndoGroup::unique(), resources, control)?,
            Request::InstallRule { text, may_replace } => {
                return self.install_rule(text, *may_replace, resources, control);
            }
            Request::Do(command @ Command::WindBack(_), group) => {
                return self.wind_back(command, *group, resources, control);
            }
            Request::Do(command, group) => self.edit(command, *group, resources, control)?,
            Request::SelectPart(cell) => self.select_part(cell, resources, control)?,
            Request::Copy => {
                let copied = self.copy(self.editor.copy_subject(control)?, resources, control)?;
                return Ok(publish(copied, resources));
            }
            Request::CopyForForum => {
                let pattern = self.editor.copy_subject(control)?.pattern;
                let post = forum_post(&pattern, self.editor.comments(), &resources.options, control)?;
                // A paste leaves itself selected, which is easy to overlook.
                if self.editor.selection().is_some() {
                    let text = "Copied only the selection. Select nothing to post the whole pattern.";
                    resources.notices.push(Notice::information(text));
                }
                return Ok(Outcome::Copied(post));
            }
            Request::Cut => {
                let copied = self.cut(resources, control)?;
                return Ok(publish(copied, resources));
            }
            Request::Paste(text) => {
                let piece = self.clipboard(text.as_deref(), resources, control)?;
                self.take_up(piece);
            }
            Request::Stamp(source) => {
                let piece = self.read_clip(source, resources, control)?;
                self.take_up(piece);
            }
            Request::Build { machine, period, stamps_folder } => {
                let clip = machine.build(*period, self.pattern(), stamps_folder.as_deref(), control)?;
                let clip = resources.store.build(control, |builder| clip.copied_to(builder))?;
                self.take_up((clip, Vec::new()));
            }
            Request::Tile(text) => {
                self.editor.ghost = Some(self.clipboard(text.as_deref(), resources, control)?.0);
                self.edit(&Command::Tile, UndoGroup::unique(), resources, control)?;
            }
            Request::Find(text) => return self.find(text.as_deref(), resources, control),
            Request::Save { accepted } => return self.save(accepted, &[], resources, control),
            Request::SaveBeforeDrawings => {
                let loss_of = |drawing: &Moment| Loss::Generation(drawing.pattern.generation.clone());
                let made_good: Vec<Loss> = self.unsaved_drawings().into_iter().map(loss_of).collect();
                return self.save(&[], &made_good, resources, control);
            }
            Request::SaveDrawings => return self.save_drawings(resources, control),
            Request::Clear => self.clear(resources, control)?,
            Request::Write(output, destination) => {
                return self.write(output, destination, resources, control);
            }
            Request::Study(study) => {
                let answer = study.answer(&self.editor, &mut resources.engine, control)?;
                if let Answer::Census(TakenCensus { census, is_apart: false, .. }) = &answer {
                    self.go_to(&census.pattern.generation, resources, control)?;
                }
                return Ok(Outcome::Answered(answer));
            }

            Request::LightUp(census, entry) => {
                let found = copies_of(census, *entry, control)?;
                self.go_to(&census.pattern.generation, resources, control)?;
                return Ok(Outcome::Found(found, self.pattern().plane.clone()));
            }
            Request::Explain(node, level, recursion) => {
                return self.explain(node, *level, *recursion, &mut resources.engine, control);
            }
        }
        Ok(Outcome::Done)
    }

    fn clear(&mut self, resources: &mut Resources, control: &Control) -> Result<()> {
        let store = &resources.store;
        let empty =
            store.build(control, |builder| Pattern::empty(store).with_rule(builder, &self.pattern().rule))?;
        let mut rewrite =
            Rewrite { is_replaced: true, comments: Arc::default(), ..Rewrite::of(self.history()) };
        rewrite.restart(&empty);
        self.rewrite(&rewrite, &empty, None, UndoGroup::unique());
        self.name = Source::Empty.name();
        resources.notices.push(Notice::information("Cleared. Undo brings the pattern back."));
        Ok(())
    }

    /// Edits that were made after the start come back as the pattern runs, which would puzzle someone who was not told.
    fn tell_of_later_edits(&self, resources: &mut Resources) {
        if let Some(later) = self.history().edited_generations().get(1) {
            resources.notices.push(Notice::information(format!(
                "This is the start. What you drew at generation {} comes back when the pattern gets there, and its \
                 orange mark on the timeline takes you to it. The Run menu can move it to the start.",
                brief(later)
            )));
        }
    }

    fn go_to(&mut self, generation: &BigUint, resources: &mut Resources, control: &Control) -> Result<()> {
        if *generation == self.pattern().generation {
            return Ok(());
        }
        self.edit(&Command::GoTo(generation.clone()), UndoGroup::unique(), resources, control)
    }

    /// Returns what was last copied, or else the pattern in the system clipboard's text.
    fn clipboard(
        &self,
        text: Option<&str>,
        resources: &mut Resources,
        control: &Control,
    ) -> Result<(Clip, Vec<Label>)> {
        if let Some(clip) = resources.clipboard.clip_for(text) {
            let labels = resources.copied_labels.clone().filter(|(place, _)| *place == clip.region.rect);
            return Ok((clip, labels.map(|(_, labels)| labels).unwrap_or_default()));
        }
        let text = text.ok_or_else(|| Error::Invalid("it holds no text".into()))?;
        self.read_clip(&Source::pasted(text, &self.pattern().rule), resources, control)
    }

    fn find(&self, clipboard: Option<&str>, resources: &mut Resources, control: &Control) -> Result<Outcome> {
        let needle = match self.editor.selection() {
            Some(_) => self.editor.copy(control)?,
            None => self.clipboard(clipboard, resources, control)?.0,
        };
        let pattern = self.pattern();
        let needle = resources
            .store
            .build(control, |builder| needle.pattern.with_rule(builder, &pattern.rule.unbounded()))?;
        Ok(Outcome::Found(analysis::find(pattern, &needle, control)?, pattern.plane.clone()))
    }

    fn read_clip(
        &self,
        source: &Source,
        resources: &mut Resources,
        control: &Control,
    ) -> Result<(Clip, Vec<Label>)> {
        let file = resources.read(source, control)?;
        // Text that names no rule is for whichever rule it is pasted under.
        let own = Pattern { rule: self.pattern().rule.unbounded(), ..file.pattern.clone() };
        let suits_own_rule = !file.names_rule
            && own.plane.states_used().into_iter().all(|state| own.rule.check_state(state).is_ok());
        let pattern = if suits_own_rule {
            resources.store.build(control, |builder| own.with_plane(builder, own.plane.clone()))?
        } else {
            file.pattern
        };
        let has_cells = !pattern.plane.is_empty();
        let clip = Clip::framed(pattern, file.frame)
            .filter(|_| has_cells)
            .ok_or_else(|| Error::Invalid("it has no live cells".into()))?;
        Ok((clip, Label::all_in(&file.comments)))
    }

    fn explain(
        &self,
        node: &Plane,
        level: Level,
        recursion: Recursion,
        engine: &mut Engine,
        control: &Control,
    ) -> Result<Outcome> {
        let plane =
            self.pattern().plane.store().build(control, |builder| {
                Ok(node.square_in(builder)?.padded(builder, level)?.pinned(builder))
            })?;
        let walk = Walk::new(engine, &Pattern { plane, ..self.pattern().clone() }, recursion, control)?;
        Ok(Outcome::Explained(Box::new(walk)))
    }
}

/// Puts what was copied on the clipboard.
fn publish(copied: Copied, resources: &mut Resources) -> Outcome {
    if !copied.fits_system_clipboard() {
        let text = "Copied. It is too large for the system clipboard, so it pastes only in this window.";
        resources.notices.push(Notice::information(text));
    }
    let text = copied.text().to_owned();
    resources.clipboard.0 = Some(copied);
    Outcome::Copied(text)
}
