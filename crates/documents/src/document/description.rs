//! What the worker and the window need to know about a job, besides what it does.

/// When work that is waiting or under way may be dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CancelPolicy {
    /// Any message cancels work that nobody is waiting for and that will be taken up again, such as a step of a run.
    ByAnyMessage,
    /// Esc, or closing the tab, cancels work that only looks at the pattern, moves in time or opens something.
    Freely,
    /// The export of a picture or a table is cancelled only after a question.
    AfterAsking,
    /// An edit or a save is never cancelled, nor is anything that a later one may depend on.
    Never,
}

/// All that the worker and the window need to know about a request, besides what it does.
pub struct Description {
    /// What shows while it takes a while.
    pub progress: &'static str,
    pub cancel_policy: CancelPolicy,
    /// The words that follow "Could not" if it fails. There are none if the error says enough.
    pub attempt: Option<String>,
}

impl Description {
    pub(super) fn new(progress: &'static str, cancel_policy: CancelPolicy) -> Self {
        Self { progress, cancel_policy, attempt: None }
    }

    pub(super) fn to(self, attempt: impl Into<String>) -> Self {
        Self { attempt: Some(attempt.into()), ..self }
    }
}
