//! A file's rule. It is settled late, because a later line may replace it or the file's end may define it,
//! yet the cells before that need to know which states there are.

use crate::error::{Error, Result};
use crate::pattern::layout_of;
use crate::rule::{Law, Rule, RulePlaces};
use crate::tree::Layout;

/// The highest state of a Super rule. People paste such cells under History rules too.
pub const HIGHEST_MARK: u8 = 25;

/// A rule as the file has it.
pub struct Stated {
    pub text: String,
    pub line: u64,
}

/// What a reader needs to know before it takes any cells.
#[derive(Clone, Copy)]
pub struct CellRange {
    pub layout: Layout,
    pub highest: u8,
}

impl CellRange {
    pub const ANY: Self = Self { layout: Layout::Bytes, highest: u8::MAX };

    /// Returns the state as a byte, or an error if it is above the highest. Every format that numbers its states checks
    /// them here.
    pub fn check(self, state: u32) -> Result<u8> {
        u8::try_from(state).ok().filter(|state| *state <= self.highest).ok_or_else(|| no_such_state(state))
    }
}

pub fn no_such_state(state: u32) -> Error {
    Error::Invalid(format!("a cell is in state {state}, which its rule does not have"))
}

#[derive(Default)]
pub struct FileRule {
    pub stated: Option<Stated>,
    pub places: RulePlaces,
    /// The rule that the caller will run, which excuses a file whose own rule cannot be found.
    pub replacement: Option<String>,
    /// A cache of the last look-up: its text, how many rules the file carried then, and the rule that was found.
    found: Option<(String, usize, Rule)>,
}

impl FileRule {
    pub fn new(places: RulePlaces, replacement: Option<&str>) -> Self {
        Self { places, replacement: replacement.map(String::from), ..Self::default() }
    }

    pub fn set(&mut self, text: &str, line: u64) {
        self.stated = (!text.trim().is_empty()).then(|| Stated { text: text.into(), line });
    }

    pub fn look_up(&mut self, text: &str) -> Result<Rule> {
        let carried = self.places.carried.len();
        if let Some((known, known_carried, rule)) = &self.found
            && (known.as_str(), *known_carried) == (text, carried)
        {
            return Ok(rule.clone());
        }
        let rule = Rule::look_up(text, &self.places)?;
        self.found = Some((text.into(), carried, rule.clone()));
        Ok(rule)
    }

    /// The rule that the file's cells are meant for, as far as the file has been read.
    pub fn so_far(&mut self) -> Result<Rule> {
        let Some(Stated { text, line }) = &self.stated else { return Ok(Rule::default()) };
        let line = *line;
        self.look_up(&text.clone()).or_else(|error| match self.replacement.clone() {
            Some(replacement) => self.look_up(&replacement),
            None => Err(Error::Format { line, cause: error.to_string() }),
        })
    }

    pub fn cell_range(&mut self) -> CellRange {
        match self.so_far() {
            Ok(rule) if rule.has_marks() => CellRange { layout: Layout::Bytes, highest: HIGHEST_MARK },
            Ok(rule) if !matches!(rule.law(), Law::Cellwise(_)) => {
                CellRange { layout: layout_of(rule.law()), highest: rule.highest_state() }
            }
            // A table may yet follow the cells, and it comes before a built-in rule of the same name.
            _ => CellRange::ANY,
        }
    }
}
