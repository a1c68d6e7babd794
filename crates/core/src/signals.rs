//! Ending tidily when the system or the terminal says to end.

use crate::draft;

/// When the process is told to end, runs `save_work` on another thread, removes every unfinished file,
/// and ends as it would have anyway. If the system refuses to report that, the process just ends untidily.
#[cfg(unix)]
pub fn on_termination(save_work: impl FnOnce() + Send + 'static) {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let wanted = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|signal| !is_ignored(*signal));
    let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) else { return };
    std::thread::spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        save_work();
        draft::abandon_all();
        // This does not return.
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    });
}

/// Whether the program was started with a signal ignored, as `nohup` does. It must stay so.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    use std::io::IsTerminal;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()) {
        Some(mask) => mask >> (signal - 1) & 1 == 1,
        // Only Linux tells. Elsewhere, `nohup` shows in that it takes the output off the terminal.
        None => signal == signal_hook::consts::SIGHUP && !std::io::stderr().is_terminal(),
    }
}

/// Ends the process tidily on Ctrl+C or the closing of the console: runs `save_work`, removes every
/// unfinished file, and exits.
#[cfg(windows)]
pub fn on_termination(save_work: impl FnOnce() + Send + 'static) {
    /// `STATUS_CONTROL_C_EXIT`, which Windows gives a process that has no handler.
    const INTERRUPTED: u32 = 0xC000_013A;

    let mut save_work = Some(save_work);
    let _ = ctrlc::set_handler(move || {
        if let Some(save_work) = save_work.take() {
            save_work();
        }
        draft::abandon_all();
        std::process::exit(INTERRUPTED.cast_signed());
    });
}
