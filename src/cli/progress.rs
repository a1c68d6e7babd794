//! A progress bar, for long jobs on a terminal.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use lightcone_core::control::Control;

/// A job that ends sooner than this never shows a bar.
const FIRST_DELAY: Duration = Duration::from_millis(400);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
const BAR_STEPS: u64 = 1000;

/// Runs `job`, and shows its progress if it takes a while. A job that prints as it goes does so
/// inside the bar's `suspend`.
pub fn with_progress<T>(label: &'static str, job: impl FnOnce(&Control, &ProgressBar) -> T) -> T {
    let control = Control::new();
    let bar = ProgressBar::hidden();
    if !io::stderr().is_terminal() {
        return job(&control, &bar);
    }
    std::thread::scope(|scope| {
        // Nothing is ever sent. Dropping the sender wakes the other thread, even if the job panics.
        let (running, ended) = mpsc::channel();
        scope.spawn(|| show_until(ended, label, &control, &bar));
        let outcome = job(&control, &bar);
        drop(running);
        outcome
    })
}

fn show_until(ended: Receiver<()>, label: &'static str, control: &Control, bar: &ProgressBar) {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%  {elapsed}");
    bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.set_message(label);
    bar.set_length(BAR_STEPS);
    let mut pause = FIRST_DELAY;
    while ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
        if bar.is_hidden() {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.set_position((control.progress() * BAR_STEPS as f32) as u64);
        pause = REDRAW_INTERVAL;
    }
    bar.finish_and_clear();
}
