//! What a search may use, and sharing it among threads until its time is up.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::control::Control;
use crate::error::{Error, Result};
use crate::options::Options;

/// A search is given this long unless the user says otherwise.
pub const DEFAULT_SECONDS: u64 = 60;
/// The clock and the user's wish to stop are looked at this often.
const WATCHING_INTERVAL: Duration = Duration::from_millis(10);

/// How a search has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Conclusion<T> {
    Found(T),
    /// It has been proved that there is no result among all that was to be searched.
    Impossible,
    /// There may be a result, but none was found in the time.
    GaveUp,
}

impl<T> Conclusion<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Conclusion<U> {
        match self {
            Self::Found(result) => Conclusion::Found(change(result)),
            Self::Impossible => Conclusion::Impossible,
            Self::GaveUp => Conclusion::GaveUp,
        }
    }

    pub fn found(self) -> Option<T> {
        if let Self::Found(result) = self { Some(result) } else { None }
    }
}

#[derive(Clone, Copy)]
pub struct Limits {
    began: Instant,
    time: Duration,
    pub(super) threads: usize,
    /// The bytes that all the threads may use together.
    pub(super) memory: usize,
}

impl Limits {
    /// The time runs from now.
    pub fn new(time: Duration, options: &Options) -> Self {
        Self { began: Instant::now(), time, threads: options.threads, memory: options.memory }
    }

    /// Runs `work` on several threads, each with its number and a control that tells it to stop.
    ///
    /// The first thread to return something, or to fail, stops the others. If all of them return nothing, there was
    /// nothing to find.
    pub(super) fn share_out<T: Send>(
        &self,
        threads: usize,
        control: &Control,
        work: impl Fn(usize, &Control) -> Result<Option<T>> + Sync,
    ) -> Result<Conclusion<T>> {
        control.check()?;
        let stop = Control::new();
        std::thread::scope(|scope| {
            let (sender, endings) = mpsc::channel();
            let started = (0..threads).try_for_each(|number| {
                let (sender, stop, work) = (sender.clone(), &stop, &work);
                // Only the first ending is waited for, so the others may find nobody listening.
                let thread = move || _ = sender.send(work(number, stop));
                std::thread::Builder::new().name("solve".into()).spawn_scoped(scope, thread).map(drop)
            });
            drop(sender);
            let conclusion = started.map_err(Error::from).and_then(|()| self.wait_for(&endings, control));
            stop.cancel();
            conclusion
        })
    }

    fn wait_for<T>(
        &self,
        endings: &mpsc::Receiver<Result<Option<T>>>,
        control: &Control,
    ) -> Result<Conclusion<T>> {
        loop {
            match endings.recv_timeout(WATCHING_INTERVAL) {
                Ok(ending) => {
                    if let Some(result) = ending? {
                        return Ok(Conclusion::Found(result));
                    }
                }
                Err(RecvTimeoutError::Disconnected) => return Ok(Conclusion::Impossible),
                Err(RecvTimeoutError::Timeout) => {
                    control.check()?;
                    let elapsed = self.began.elapsed();
                    if elapsed >= self.time {
                        return Ok(Conclusion::GaveUp);
                    }
                    control.report(elapsed.div_duration_f32(self.time));
                }
            }
        }
    }
}
