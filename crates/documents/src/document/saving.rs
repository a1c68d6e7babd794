//! Writing a document's files, or returning the question that the user must answer first.

use std::io::Write;
use std::path::Path;

use lightcone_core::control::{Control, Stage};
use lightcone_core::draft::Draft;
use lightcone_core::editor::{Clip, Moment};
use lightcone_core::error::{Error, Result};
use lightcone_core::export::numbered_path;
use lightcone_core::formats::{Comment, Holdings, LOST_RULE, Saved, Saver, Topic, usual_extension};
use lightcone_core::geom::Point;
use lightcone_core::golly::is_gollys;
use lightcone_core::pattern::Pattern;
use num_bigint::BigUint;

use super::drawings::free_path_beside;
use super::file::{Destination, FileVersion, Loss, Output, OwnFile, Question, file_name};
use super::owner::Document;
use super::request::Outcome;
use super::resources::{Notice, Resources};

/// More drawings than this are saved in a folder of their own.
const MOST_LOOSE_DRAWINGS: usize = 3;
/// A generation with more digits than this is left out of a file's name.
const MOST_DIGITS_IN_A_NAME: usize = 24;

impl Document {
    /// The drawings on the timeline that no file holds, in order of generation.
    pub(super) fn unsaved_drawings(&self) -> Vec<&Moment> {
        let mut moments = self.editor.history.timeline();
        moments.retain(|moment| {
            moment.is_edit && !moment.pattern.plane.is_empty() && !self.kept_drawings.has(moment.revision)
        });
        moments
    }

    /// Writes each unsaved drawing in a new file beside the document's own.
    pub(super) fn save_drawings(&mut self, resources: &mut Resources, control: &Control) -> Result<Outcome> {
        let Some(file) = &self.file else { return Ok(Outcome::Asks(Question::Where)) };
        let drawings: Vec<Moment> = self.unsaved_drawings().into_iter().cloned().collect();
        let mut beside = file.path.clone();
        let folder =
            (drawings.len() > MOST_LOOSE_DRAWINGS).then(|| free_path_beside(&beside, "drawings", ""));
        if let Some(folder) = &folder {
            std::fs::create_dir(folder)?;
            beside = folder.join(beside.file_name().unwrap_or_default());
        }
        let mut names = Vec::new();
        for Moment { pattern, revision, .. } in &drawings {
            let digits = pattern.generation.to_string();
            let suffix = if digits.len() > MOST_DIGITS_IN_A_NAME {
                "drawing".into()
            } else {
                format!("generation-{digits}")
            };
            let ending = format!(".{}", usual_extension(&pattern.plane));
            let path = free_path_beside(&beside, &suffix, &ending);
            Saver { pattern, comments: self.editor.comments(), options: &resources.options, control }
                .save(&path)?;
            self.kept_drawings.note_saved(*revision, &path);
            names.push(file_name(&path));
        }
        let saved = folder.map_or(names.join(", "), |folder| format!("the folder {}", file_name(&folder)));
        resources.notices.push(Notice::information(format!("Also saved {saved}, beside {}.", self.name)));
        Ok(Outcome::Done)
    }
    /// What the document's file holds, if that is known.
    pub fn holdings(&self) -> Option<&Holdings> {
        self.file.as_ref()?.holdings.as_ref()
    }

    /// Saves the document in its own file, or returns the question that must be answered first. The user has agreed to
    /// the losses in `accepted`, and those in `made_good` are drawings that are about to get files of their own.
    pub(super) fn save(
        &mut self,
        accepted: &[Loss],
        made_good: &[Loss],
        resources: &mut Resources,
        control: &Control,
    ) -> Result<Outcome> {
        let own_file = self.file.as_ref().filter(|file| !is_gollys(&file.path));
        let Some(file) = own_file else { return Ok(Outcome::Asks(Question::Where)) };
        let Some(mut losses) = file.losses(self.pattern(), self.editor.comments()) else {
            return Ok(Outcome::Asks(Question::Where));
        };
        if !losses.iter().all(|loss| accepted.contains(loss) || made_good.contains(loss)) {
            return Ok(Outcome::Asks(Question::Overwrite { path: file.path.clone(), losses }));
        }
        losses.retain(|loss| !made_good.contains(loss));
        let gives_up_generation = losses.iter().any(|loss| matches!(loss, Loss::Generation(_)));
        let agreed = [file.agreed.clone(), losses].concat();
        self.save_in(OwnFile { agreed, ..OwnFile::new(&file.path) }, gives_up_generation, resources, control)
    }

    pub(super) fn write(
        &mut self,
        output: &Output,
        to: &Destination,
        resources: &mut Resources,
        control: &Control,
    ) -> Result<Outcome> {
        let path = &to.path;
        if !to.may_replace && path.exists() {
            return Ok(Outcome::Asks(Question::Replace(path.clone(), output.clone())));
        }
        match output {
            Output::Pattern => return self.save_as(path, resources, control),
            Output::Stamp(name) => return self.keep_stamp(path, name, resources, control),
            Output::Picture(picture) => {
                picture.save(path, &mut resources.engine, self.pattern(), Stage::whole(control))?;
                if picture.is_numbered(path) {
                    let text =
                        format!("Exported {} and the frames after it.", file_name(&numbered_path(path, 1)));
                    resources.notices.push(Notice::information(text));
                    return Ok(Outcome::Done);
                }
            }
            Output::Populations => Draft::new(path)?.finish(|out| self.plots.populations.write_csv(out))?,
            Output::Tally(json) => Draft::new(path)?.finish(|out| Ok(writeln!(out, "{json}")?))?,
        }
        resources.notices.push(Notice::information(format!("Exported {}.", file_name(path))));
        Ok(Outcome::Done)
    }

    fn save_as(&mut self, path: &Path, resources: &mut Resources, control: &Control) -> Result<Outcome> {
        let file = OwnFile::new(path);
        let losses = file.losses(self.pattern(), self.editor.comments()).unwrap_or_default();
        let outcome = self.save_in(file, false, resources, control)?;
        // Without its rule the file holds a different pattern, so the document stays unsaved. Someone who is quitting
        // would never see the warning.
        if losses.contains(&Loss::Part(LOST_RULE)) {
            self.saved = None;
        }
        Ok(outcome)
    }

    /// Writes the present in a file, which becomes the document's own. `gives_up_generation` says that the user has just
    /// agreed to lose the generation that the file holds.
    fn save_in(
        &mut self,
        mut file: OwnFile,
        gives_up_generation: bool,
        resources: &mut Resources,
        control: &Control,
    ) -> Result<Outcome> {
        let saver = Saver {
            pattern: self.pattern(),
            comments: self.editor.comments(),
            options: &resources.options,
            control,
        };
        let Saved { pattern, notices } = saver.save(&file.path)?;
        file.version = FileVersion::of(&file.path);
        file.holdings = Some(Holdings::of(&pattern, Vec::new()));
        let name = file_name(&file.path);
        resources.notices.extend(notices.iter().map(|notice| Notice::warning(format!("{name}: {notice}"))));
        self.saved = Some(self.revision());
        self.kept_drawings.note_overwritten(&file.path, gives_up_generation);
        let timeline = self.editor.history.timeline();
        let on_show =
            timeline.iter().find(|moment| moment.is_edit && moment.pattern.generation == pattern.generation);
        if let Some(drawing) = on_show {
            self.kept_drawings.note_saved(drawing.revision, &file.path);
        }
        resources.notices.push(Notice::information(format!("Saved {name}.")));
        let outcome = Outcome::Saved(file.path.clone());
        self.name = name;
        self.file = Some(file);
        self.is_browsed = false;
        Ok(outcome)
    }

    fn keep_stamp(
        &self,
        path: &Path,
        name: &str,
        resources: &mut Resources,
        control: &Control,
    ) -> Result<Outcome> {
        let Clip { pattern, .. } = self.editor.copy_subject(control)?;
        let bounds = pattern.plane.bounds().ok_or_else(|| Error::Invalid("it has no live cells".into()))?;
        let stamp = Pattern {
            plane: pattern.plane.moved(&(&Point::default() - &bounds.first())),
            rule: pattern.rule.unbounded(),
            generation: BigUint::ZERO,
        };
        path.parent().map(std::fs::create_dir_all).transpose()?;
        let comments = &[Comment { topic: Topic::Name, text: name.into() }];
        Saver { pattern: &stamp, comments, options: &resources.options, control }.save(path)?;
        resources.notices.push(Notice::information(format!("Kept {name} in the library, under My stamps.")));
        Ok(Outcome::Done)
    }
}
