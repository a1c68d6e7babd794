//! Installing a rule's file, and keeping up with edits to it.

use lightcone_core::control::Control;
use lightcone_core::editor::{Command, UndoGroup};
use lightcone_core::error::Result;
use lightcone_core::rule::{Installation, RuleText};

use super::file::Question;
use super::owner::Document;
use super::request::Outcome;
use super::resources::{Notice, Resources};

impl Document {
    pub(super) fn install_rule(
        &mut self,
        text: &RuleText,
        may_replace: bool,
        resources: &mut Resources,
        control: &Control,
    ) -> Result<Outcome> {
        let installation = Installation::of(text.clone(), &resources.options)?;
        if installation.replaces_another() && !may_replace {
            return Ok(Outcome::Asks(Question::ReplaceRule(installation.path, text.clone())));
        }
        let rule = installation.finish()?;
        let text = format!("The rule is now {rule}. Its file is {}.", installation.path.display());
        self.edit(&Command::SetRule(rule), UndoGroup::unique(), resources, control)?;
        resources.notices.push(Notice::information(text));
        Ok(Outcome::Done)
    }

    /// Reads the rule's file again, and switches to the new rule if it has changed. A file with a fault leaves the rule
    /// as it was.
    pub(super) fn reread_rule(
        &mut self,
        group: UndoGroup,
        resources: &mut Resources,
        control: &Control,
    ) -> Result<()> {
        match self.pattern().rule.reread() {
            Ok(None) => {}
            Ok(Some(rule)) => {
                let text = format!("The file of {rule} has been edited, and the pattern now runs by it.");
                self.edit(&Command::SetRule(rule), group, resources, control)?;
                resources.notices.push(Notice::information(text));
            }
            Err(error) => resources.notices.push(Notice::error(error.to_string())),
        }
        Ok(())
    }
}
