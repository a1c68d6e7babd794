//! A progress bar, for long jobs on a terminal.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::control::Control;

/// Runs `job`, and shows its progress if it takes a while. A job that prints as it goes does so
/// inside the bar's `suspend`.
pub fn with_progress<T>(label: &'static str, job: impl FnOnce(&Control, &ProgressBar) -> T) -> T {
    let (control, bar) = (Control::new(), ProgressBar::hidden());
    if !io::stderr().is_terminal() {
        return job(&control, &bar);
    }
    let (done, waiting) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let (control, bar) = (&control, &bar);
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%  {elapsed}");
            bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            bar.set_message(label);
            bar.set_length(1000);
            let mut pause = Duration::from_millis(400);
            while waiting.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                if bar.is_hidden() {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                }
                bar.set_position((control.progress() * 1000.0) as u64);
                pause = Duration::from_millis(100);
            }
            bar.finish_and_clear();
        });
        let outcome = job(control, bar);
        drop(done);
        outcome
    })
}
