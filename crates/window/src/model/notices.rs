//! The messages that float on the canvas for a while.

use std::time::{Duration, Instant};

use lightcone_core::error::plain;
use lightcone_documents::document::{Notice, Severity};

use super::look::sentence;

const MOST_SHOWN: usize = 3;
/// The reading speed that decides how long a notice stays. It is slow enough for the notice to be read twice.
const CHARACTERS_A_SECOND: u64 = 10;

pub struct ShownNotice {
    pub severity: Severity,
    pub text: String,
    pub until: Instant,
    has_been_seen: bool,
}

#[derive(Default)]
pub struct Notices {
    shown: Vec<ShownNotice>,
    given_hints: Vec<&'static str>,
}

impl Notices {
    pub fn add(&mut self, Notice { severity, text }: Notice) {
        let text = if severity == Severity::Error { sentence(&plain(&text)) } else { plain(&text) };
        let to_catch_the_eye = if severity == Severity::Information { 2 } else { 5 };
        let time = Duration::from_secs(to_catch_the_eye + text.len() as u64 / CHARACTERS_A_SECOND);
        self.dismiss(&text);
        if self.shown.len() == MOST_SHOWN {
            self.shown.remove(0);
        }
        self.shown.push(ShownNotice { severity, text, until: Instant::now() + time, has_been_seen: false });
    }

    pub fn hint(&mut self, text: &'static str) {
        if !self.given_hints.contains(&text) {
            self.given_hints.push(text);
            self.add(Notice::warning(text));
        }
    }

    pub fn dismiss(&mut self, text: &str) {
        self.shown.retain(|notice| notice.text != text);
    }

    pub fn clear(&mut self) {
        self.shown.clear();
    }

    /// Drops the notices that have been on show. Call this when the user goes on to another pattern or another rule.
    pub fn drop_seen(&mut self) {
        self.shown.retain(|notice| !notice.has_been_seen);
    }

    /// Drops the information that has been on show, and keeps warnings and errors. Call this after an edit, when news
    /// such as "Saved" no longer holds.
    pub fn drop_seen_information(&mut self) {
        self.shown.retain(|notice| !notice.has_been_seen || notice.severity != Severity::Information);
    }

    /// Returns the notices whose time is not up, oldest first, and marks them as seen.
    pub fn current(&mut self) -> &[ShownNotice] {
        self.shown.retain(|notice| notice.until > Instant::now());
        for notice in &mut self.shown {
            notice.has_been_seen = true;
        }
        &self.shown
    }
}
