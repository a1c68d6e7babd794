//! Putting a rule's file into the user's own rules folder, and noticing when a file has been edited.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::file::RuleFile;
use super::lookup::{RulePlaces, stem_for};
use super::text::RuleText;
use super::whole::Rule;
use crate::draft::Draft;
use crate::error::{Error, Result};
use crate::options::Options;

/// A rule's file that has been checked, and where it is to go.
pub struct Installation {
    text: RuleText,
    pub path: PathBuf,
}

impl Installation {
    /// Checks a rule's text and works out where it is to go. It fails if the text has a fault, so that a good file is
    /// never replaced by a bad one.
    pub fn of(text: RuleText, options: &Options) -> Result<Self> {
        let Some(folder) = &options.user_rules else {
            return Err(Error::Invalid("there is no home folder to keep rules in".into()));
        };
        if text.name.is_empty() || text.name.contains([':', ' ']) {
            return Err(Error::Invalid("a rule's name follows @RULE, and has no space or colon".into()));
        }
        let stem = stem_for(&text.name);
        let rule =
            Rule::look_up(&text.name, &RulePlaces::holding(RuleText { name: stem.clone(), ..text.clone() }))?;
        if rule.file().is_none() && RuleFile(text.clone()).has_law() {
            return Err(Error::Invalid(format!(
                "its name is the notation of {rule}, so its table would never be used"
            )));
        }
        Ok(Self { text, path: folder.join(format!("{stem}.rule")) })
    }

    fn is_done(&self) -> bool {
        RuleText::open(&self.path).is_ok_and(|old| old.text == self.text.text)
    }

    pub fn replaces_another(&self) -> bool {
        self.path.exists() && !self.is_done()
    }

    pub fn finish(&self) -> Result<Rule> {
        if !self.is_done() {
            std::fs::create_dir_all(self.path.with_file_name(""))?;
            Draft::new(&self.path)?.finish(|out| Ok(out.write_all(self.text.text.as_bytes())?))?;
        }
        Rule::look_up(&self.text.name, &RulePlaces::default().beside(&self.path))
    }
}

impl Rule {
    /// The rule as its file has it now, if that has been edited since it was read.
    #[doc(hidden)]
    pub fn reread(&self) -> Result<Option<Self>> {
        let Some(file) = self.file().filter(|file| !file.is_carried) else { return Ok(None) };
        let path = Path::new(&file.place);
        if !RuleText::open(path).is_ok_and(|now| now.text != file.text) {
            return Ok(None);
        }
        let now = Self::look_up(&self.to_string(), &RulePlaces::default().beside(path))?;
        Ok(Some(now).filter(|now| now != self))
    }
}
