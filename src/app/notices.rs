//! The messages that show over the canvas for a while.

use std::time::{Duration, Instant};

use super::look::sentence;
use crate::document::{Notice, Severity};
use crate::error::plain;

const MOST_SHOWN: usize = 4;
/// Slow enough for a notice to be read twice.
const CHARACTERS_A_SECOND: u64 = 10;

pub struct ShownNotice {
    pub severity: Severity,
    pub text: String,
    pub until: Instant,
}

#[derive(Default)]
pub struct Notices(Vec<ShownNotice>);

impl Notices {
    pub fn add(&mut self, Notice { severity, text }: Notice) {
        let text = if severity == Severity::Error { sentence(&plain(&text)) } else { plain(&text) };
        let to_catch_the_eye = if severity == Severity::Information { 2 } else { 5 };
        let time = Duration::from_secs(to_catch_the_eye + text.len() as u64 / CHARACTERS_A_SECOND);
        self.dismiss(&text);
        if self.0.len() == MOST_SHOWN {
            self.0.remove(0);
        }
        self.0.push(ShownNotice { severity, text, until: Instant::now() + time });
    }

    pub fn dismiss(&mut self, text: &str) {
        self.0.retain(|notice| notice.text != text);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Those whose time is not up, oldest first.
    pub fn current(&mut self) -> &[ShownNotice] {
        self.0.retain(|notice| notice.until > Instant::now());
        &self.0
    }
}
