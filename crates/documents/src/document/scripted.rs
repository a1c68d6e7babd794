//! What a script does to a document. However much that is, it is one step for undo.

use std::sync::Arc;

use lightcone_core::editor::{Editor, History, Region, UndoGroup};
use lightcone_core::formats::Comment;
use lightcone_core::pattern::Pattern;
use num_bigint::BigUint;

use super::owner::{Document, ReplacedFile};

/// The few moments that stand for all of a script's work on a pattern.
#[derive(Clone)]
pub struct Rewrite {
    /// The history before the script.
    pub base: History,
    /// The pattern at the start of its timeline.
    pub first: Pattern,
    pub is_first_edited: bool,
    /// Whether `first` begins a new timeline.
    pub is_restarted: bool,
    /// Whether the script has put in another pattern altogether, which is not the one in the document's file.
    pub is_replaced: bool,
    /// The script's latest edit, if that was at a later generation than `first`.
    pub last_edit: Option<Pattern>,
    pub comments: Arc<[Comment]>,
}

impl Rewrite {
    pub fn of(history: &History) -> Self {
        let timeline = history.timeline();
        let first_generation = &timeline[0].pattern.generation;
        let at_start = timeline.iter().rfind(|moment| moment.pattern.generation == *first_generation);
        Self {
            base: history.clone(),
            first: at_start.unwrap_or(&timeline[0]).pattern.clone(),
            is_first_edited: false,
            is_restarted: false,
            is_replaced: false,
            last_edit: None,
            comments: Arc::clone(&history.now().comments),
        }
    }

    pub fn edit(&mut self, pattern: &Pattern) {
        if pattern.generation == self.first.generation {
            self.first = pattern.clone();
            self.is_first_edited = true;
            self.last_edit = None;
        } else {
            self.last_edit = Some(pattern.clone());
        }
    }

    pub fn restart(&mut self, pattern: &Pattern) {
        self.first = pattern.clone();
        self.is_restarted = true;
        self.edit(pattern);
    }

    /// Whether running from this generation would pass an edit of the user's, which a script knows nothing of.
    pub fn has_edits_after(&self, generation: &BigUint) -> bool {
        let is_overruled = self.is_first_edited || self.last_edit.is_some();
        !is_overruled && self.base.edited_generations().last().is_some_and(|edit| edit > generation)
    }
}

impl Document {
    /// Makes an empty document for a script to fill.
    pub fn blank(history: &History, name: &str) -> Self {
        Self::new(Editor::new(history.now().pattern.clone(), Arc::default()), name.into())
    }

    pub fn history(&self) -> &History {
        &self.editor.history
    }

    /// Puts a script's work into the history, in place of whatever the same script has put there so far.
    pub fn rewrite(&mut self, rewrite: &Rewrite, now: &Pattern, selection: Option<Region>, group: UndoGroup) {
        let revision = rewrite.base.now().revision;
        if rewrite.is_replaced
            && self.replaced_file.as_ref().is_none_or(|other| other.revision != revision || other.is_undone)
        {
            let file = self.file.take();
            self.replaced_file =
                Some(ReplacedFile { revision, is_undone: false, name: self.name.clone(), file });
        }
        let history = &mut self.editor.history;
        history.return_to(&rewrite.base);
        if rewrite.is_restarted {
            history.restart(rewrite.first.clone(), group);
        } else if rewrite.is_first_edited {
            history.edit(rewrite.first.clone(), None, group);
        }
        if let Some(pattern) = &rewrite.last_edit {
            history.edit(pattern.clone(), None, group);
        }
        if !Arc::ptr_eq(&history.now().comments, &rewrite.comments) {
            history.describe(Arc::clone(&rewrite.comments), group);
        }
        if !history.now().pattern.is_same(now) {
            history.travel(now.clone(), group);
        }
        history.select(selection);
        self.editor.ghost = None;
        self.forget_measures();
    }

    pub fn rename(&mut self, name: &str) {
        name.clone_into(&mut self.name);
    }
}
