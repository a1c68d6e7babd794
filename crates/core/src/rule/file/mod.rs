//! Golly's `.rule` files: sections that start at a line such as `@TABLE`.

mod appearance;
mod sections;
mod symmetry;
mod table_text;
mod tree;

use std::path::PathBuf;

use sections::{Fault, Line, Section};

use super::definition::Definition;
use super::law::Cellwise;
use super::law::rule_tree::RuleTree;
use super::look::{Look, RED, YELLOW};
use super::text::{EXTENSIONS, RuleText};

pub struct RuleFile(pub RuleText);

impl RuleFile {
    /// Opens the first rule file called `stem` in any of the folders.
    pub fn find(stem: &str, folders: &[PathBuf]) -> Result<Option<Self>, String> {
        let names = EXTENSIONS.map(|(extension, _)| format!("{stem}.{extension}"));
        let mut paths = folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
        paths.find(|path| path.is_file()).map(|path| RuleText::open(&path).map(Self)).transpose()
    }

    /// The first section that has one of these headings.
    fn section(&self, headings: &[&str]) -> Option<Section<'_>> {
        let lines = self.0.text.lines().enumerate().map(|(index, text)| Line { text: text.trim(), index });
        let mut lines = lines.filter(|line| !line.text.is_empty());
        let heading = lines.find(|line| headings.contains(&line.text))?;
        Some(Section { heading, lines: lines.take_while(|line| !line.text.starts_with('@')).collect() })
    }

    fn explain(&self, fault: Fault) -> String {
        let line = self.0.first_line + fault.index as u64;
        format!("has a fault on line {line} of {}: {}", self.0.place, fault.cause)
    }

    fn transitions(&self) -> Option<Section<'_>> {
        self.section(&["@TABLE", "@TREE"])
    }

    pub fn has_law(&self) -> bool {
        self.transitions().is_some()
    }

    /// Returns the rule that this file defines, in the default colours.
    pub fn define(&self, name: &str) -> Result<Definition, String> {
        let section = self.transitions().ok_or("has a file with no @TABLE or @TREE in it")?;
        let law = if section.heading.text == "@TABLE" {
            table_text::parse(&section).map(Cellwise::Table)
        } else {
            RuleTree::parse(&section).map(Cellwise::Tree)
        };
        let law = law.map_err(|fault| self.explain(fault))?;
        if law.next(&[0; 9]) != 0 {
            return Err(
                "would fill all of empty space: a cell in state 0 changes among others in state 0".into()
            );
        }
        let look = Look::fading(law.states(), RED, YELLOW).on(law.neighbours());
        Ok(Definition { file: Some(self.0.clone()), ..Definition::new(name, law.into(), look) })
    }

    /// Gives a rule the colours, names and icons that this file has.
    pub fn restyle(&self, definition: &mut Definition) -> Result<(), String> {
        let states = definition.law.states();
        let look = &mut definition.look;
        if let Some(section) = self.section(&["@COLORS"]) {
            appearance::read_colours(&section, states, look);
        }
        if let Some(section) = self.section(&["@NAMES"]) {
            appearance::read_names(&section, states, look);
        }
        if let Some(section) = self.section(&["@ICONS"]) {
            look.icons = appearance::read_icons(&section).map_err(|fault| self.explain(fault))?;
        }
        Ok(())
    }
}
