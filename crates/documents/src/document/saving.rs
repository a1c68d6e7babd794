//! Writing a document's files, after whatever question that needs.

use std::io::Write;
use std::path::Path;

use lightcone_core::control::{Control, Stage};
use lightcone_core::count::brief;
use lightcone_core::draft::Draft;
use lightcone_core::editor::Clip;
use lightcone_core::error::{Error, Result};
use lightcone_core::formats::{Comment, Holdings, LOST_RULE, Saved, Saver, Topic};
use lightcone_core::geom::Point;
use lightcone_core::golly::is_gollys;
use lightcone_core::pattern::Pattern;
use num_bigint::BigUint;

use super::file::{Destination, FileVersion, Loss, Output, OwnFile, Question, file_name};
use super::owner::Document;
use super::request::Outcome;
use super::resources::{Notice, Resources};

impl Document {
    /// What its file holds, if that is known.
    pub fn holdings(&self) -> Option<&Holdings> {
        self.file.as_ref()?.holdings.as_ref()
    }

    pub(super) fn save(
        &mut self,
        accepted: &[Loss],
        resources: &mut Resources,
        control: &Control,
    ) -> Result<Outcome> {
        let own_file = self.file.as_ref().filter(|file| !is_gollys(&file.path));
        let Some(file) = own_file else { return Ok(Outcome::Asks(Question::Where)) };
        let Some(losses) = file.losses(self.pattern(), self.editor.comments()) else {
            return Ok(Outcome::Asks(Question::Where));
        };
        if !losses.iter().all(|loss| accepted.contains(loss)) {
            return Ok(Outcome::Asks(Question::Overwrite { path: file.path.clone(), losses }));
        }
        let agreed = [file.agreed.clone(), losses].concat();
        self.save_in(OwnFile { agreed, ..OwnFile::new(&file.path) }, resources, control)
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
                picture.save(path, &mut resources.engine, self.pattern(), Stage::whole(control))?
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
        let outcome = self.save_in(file, resources, control)?;
        // Under another rule it is another pattern, and someone who is quitting would never see the warning.
        if losses.contains(&Loss::Part(LOST_RULE)) {
            self.saved = None;
        }
        Ok(outcome)
    }

    /// Writes the present in a file, which becomes the document's own.
    fn save_in(
        &mut self,
        mut file: OwnFile,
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
        if let Some(generation) = self.next_edit() {
            let text =
                format!("Saved {name}, but without the edits from generation {} on.", brief(&generation));
            resources.notices.push(Notice::warning(text));
            self.saved = None;
        } else {
            resources.notices.push(Notice::information(format!("Saved {name}.")));
            self.saved = Some(self.revision());
        }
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
