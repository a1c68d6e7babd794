//! The sections of a rule's file, their lines, and a fault on one of those.

/// A line of a section that has something on it, without its surrounding spaces.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    /// The line's number in the rule's text, counted from 0.
    pub index: usize,
}

impl<'a> Line<'a> {
    pub fn before_comment(self) -> &'a str {
        self.text.split('#').next().unwrap_or_default().trim_end()
    }

    pub fn fault(self, cause: impl Into<String>) -> Fault {
        Fault { index: self.index, cause: cause.into() }
    }
}

pub struct Fault {
    pub index: usize,
    pub cause: String,
}

pub struct Section<'a> {
    pub heading: Line<'a>,
    pub lines: Vec<Line<'a>>,
}
