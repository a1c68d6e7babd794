//! Background work on a question that keeps changing, as one about the pointer does.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lightcone_core::control::Control;
use lightcone_core::error::{Error, Result};
use lightcone_core::machine::lower_priority;
use lightcone_documents::worker::Waker;

use super::background::Job;

/// Work on an old question may go on this long, so that answers still come while the question keeps changing.
pub const PATIENCE: Duration = Duration::from_millis(120);

struct Asked<Q, A> {
    question: Q,
    job: Job<A>,
}

/// The latest answer to a question that keeps changing. One job at a time works on the next answer.
pub struct Latest<Q, A> {
    asked: Option<Asked<Q, A>>,
    answered: Option<(Q, Result<A>)>,
    /// When the wait for a newer answer began, or `None` if none is awaited.
    waiting_since: Option<Instant>,
}

impl<Q, A> Default for Latest<Q, A> {
    fn default() -> Self {
        Self { asked: None, answered: None, waiting_since: None }
    }
}

impl<Q: Clone + PartialEq + Send + 'static, A: Send + 'static> Latest<Q, A> {
    /// Sets the question, and starts `work` on it if that is needed. Call this in every frame. With no question, it
    /// forgets the answer.
    pub fn ask(&mut self, question: Option<Q>, wake: &Waker, work: fn(&Q, &Control) -> Result<A>) {
        let Some(question) = question else { return *self = Self::default() };
        if self.answered.as_ref().is_some_and(|(answered, _)| *answered == question) {
            self.asked = None;
            self.waiting_since = None;
            return;
        }
        self.waiting_since.get_or_insert_with(Instant::now);
        match &self.asked {
            Some(asked) if asked.question != question && self.is_overdue() => asked.job.control.cancel(),
            Some(_) => {}
            None => {
                let own = question.clone();
                let job = Job::start("looking ahead", Arc::clone(wake), move |control| {
                    lower_priority();
                    work(&own, control)
                });
                self.asked = Some(Asked { question, job });
            }
        }
    }

    /// Takes in the job's answer if the job has ended, and returns whether it has.
    pub fn take_outcome(&mut self) -> bool {
        let Some(outcome) = self.asked.as_ref().and_then(|asked| asked.job.take_outcome()) else {
            return false;
        };
        if let Some(Asked { question, .. }) = self.asked.take()
            && !matches!(outcome, Err(Error::Cancelled))
        {
            self.answered = Some((question, outcome));
            self.waiting_since = None;
        }
        true
    }

    /// Returns the latest answer with its question, which may be an old one.
    pub fn answer(&self) -> Option<&(Q, Result<A>)> {
        self.answered.as_ref()
    }

    pub fn is_waiting(&self) -> bool {
        self.waiting_since.is_some()
    }

    /// Whether the answer is so old that it would mislead.
    pub fn is_overdue(&self) -> bool {
        self.waiting_since.is_some_and(|since| since.elapsed() > PATIENCE)
    }
}
