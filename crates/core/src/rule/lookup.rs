//! Finding what a rule's text means: it is notation, or the name of a file or of a rule that is built in.

use std::path::{Path, PathBuf};

use super::definition::Definition;
use super::file::RuleFile;
use super::notation::{self, Refusal};
use super::text::RuleText;
use super::{built_in, collection, names};
use crate::error::plain;
use crate::golly;
use crate::options::Options;

/// The advice that ends the message for a missing rule.
pub const HOW_TO_ADD_A_RULE: &str =
    "To add it, paste its table into the window, or add a folder or a zip that has it to the library";

/// Where named rules are looked for, in this order. The built-in ones come after `folders`.
#[derive(Clone, Default)]
pub struct RulePlaces {
    /// The rules inside the pattern's own file.
    pub carried: Vec<RuleText>,
    pub folders: Vec<PathBuf>,
    pub collections: Vec<PathBuf>,
    pub golly_folders: Vec<PathBuf>,
}

impl RulePlaces {
    pub fn of(options: &Options) -> Self {
        let folders = options.rules.iter().chain(&options.user_rules).cloned().collect();
        let gollys_own = options.golly.as_ref().map(|golly| golly.join("Rules"));
        let golly_folders = golly::users_rules().into_iter().chain(gollys_own).collect();
        Self { carried: Vec::new(), folders, collections: options.collections.clone(), golly_folders }
    }

    /// Returns places that hold this one rule's text and nothing else.
    pub fn holding(text: RuleText) -> Self {
        Self { carried: vec![text], ..Self::default() }
    }

    /// Returns the places that are searched whatever a command is told: all but the folders of
    /// `--rules` and of the library.
    pub fn usual(options: &Options) -> Self {
        Self {
            folders: options.user_rules.iter().cloned().collect(),
            collections: Vec::new(),
            ..Self::of(options)
        }
    }

    /// Returns these places, with the folder that `file` is in put before the other folders.
    pub fn beside(&self, file: &Path) -> Self {
        let own = std::path::absolute(file).ok().and_then(|file| Some(file.parent()?.to_owned()));
        Self { folders: own.into_iter().chain(self.folders.iter().cloned()).collect(), ..self.clone() }
    }

    /// The file called `stem` that comes after the built-in rules, if there is one.
    fn other_file(&self, stem: &str) -> Result<Option<RuleFile>, String> {
        match self.collections.iter().find_map(|collection| collection::find(stem, collection)) {
            Some(text) => Ok(Some(RuleFile(text?))),
            None => RuleFile::find(stem, &self.golly_folders),
        }
    }

    /// The file called `stem` that comes before the built-in rules, if there is one.
    fn own_file(&self, stem: &str) -> Result<Option<RuleFile>, String> {
        match self.carried.iter().find(|text| stem_for(&written_name(&text.name)) == written_name(stem)) {
            Some(text) => Ok(Some(RuleFile(text.clone()))),
            None => RuleFile::find(stem, &self.folders),
        }
    }

    pub(super) fn define(&self, text: &str) -> Result<Definition, String> {
        let parsed = notation::parse(text);
        let stem = stem_for(text);
        // A file comes before a common name, such as Coral, but never before notation.
        let may_be_file = parsed.is_err() || names::is_common_name(text);
        let own_file = if may_be_file { self.own_file(&stem)? } else { None };
        if let Some(file) = own_file.as_ref().filter(|file| file.has_law()) {
            return self.defined_by(file, text);
        }
        let refusal = match parsed {
            Ok(definition) => return self.restyled(definition),
            Err(refusal) => refusal,
        };
        let built_in =
            built_in::named(text).or_else(|| notation::parse(names::notation_of_other(text)?).ok());
        let mut definition = match built_in {
            Some(definition) => definition,
            None => match (self.other_file(&stem)?, refusal) {
                (Some(file), _) if file.has_law() => self.defined_by(&file, text)?,
                (_, Refusal::Faulty(why)) => return Err(why),
                _ if own_file.is_some() => return Err("has a file with no @TABLE or @TREE in it".into()),
                _ => return Err(self.missing(&stem)),
            },
        };
        if let Some(file) = own_file {
            file.restyle(&mut definition)?;
        }
        Ok(definition)
    }

    /// Gives a rule in notation the look of a file that has its name, if there is one. Two-state rules are left alone,
    /// since themes colour them.
    fn restyled(&self, mut definition: Definition) -> Result<Definition, String> {
        if definition.law.states() > 2
            && let Some(file) = self.own_file(&stem_for(&definition.name))?
        {
            file.restyle(&mut definition)?;
        }
        Ok(definition)
    }

    /// Returns the rule that a file defines. What a file such as `Worm-1` leaves unsaid about its look comes from
    /// `Worm-shared`.
    fn defined_by(&self, file: &RuleFile, name: &str) -> Result<Definition, String> {
        let written = written_name(name);
        let means_another_rule = notation::parse(&written).is_ok() && !names::is_common_name(&written);
        if written.is_empty() || means_another_rule {
            return Err("has a name that no pattern's file could hold; rename it".into());
        }
        let mut definition = file.define(&written)?;
        if let Some((family, _)) = name.rsplit_once('-') {
            let stem = stem_for(&format!("{family}-shared"));
            let shared = match self.own_file(&stem)? {
                None => self.other_file(&stem)?,
                own => own,
            };
            if let Some(shared) = shared {
                shared.restyle(&mut definition)?;
            }
        }
        file.restyle(&mut definition)?;
        Ok(definition)
    }

    fn missing(&self, stem: &str) -> String {
        let others = self.collections.iter().chain(&self.golly_folders).filter(|place| place.exists());
        let folders = self.folders.iter().chain(others);
        let folders: Vec<String> = folders.map(|folder| plain(&folder.to_string_lossy())).collect();
        let unknown = "is not a known notation or a built-in rule";
        if folders.is_empty() {
            return format!("{unknown}; write one as B3/S23");
        }
        let shown: String = plain(stem).chars().take(200).collect();
        format!("{unknown}, and there is no {shown}.rule in {}. {HOW_TO_ADD_A_RULE}", folders.join(", "))
    }
}

/// The name of a rule's file, without the extension. It can never lead out of a folder.
pub(super) fn stem_for(rule: &str) -> String {
    rule.replace(['/', '\\'], "_")
}

/// A rule's name as an RLE's header gives it back: with no spaces, no control characters and no separator at its end.
fn written_name(name: &str) -> String {
    let name: String = plain(name).split_whitespace().collect();
    name.trim_end_matches([',', ';']).into()
}
