//! Running a command under a time limit, and measuring it.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use wait4::Wait4;

const BYTES_PER_MIB: f64 = 1024.0 * 1024.0;

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub peak_mib: f64,
}

pub struct Finished {
    pub cost: Cost,
    pub stdout: String,
}

/// Runs a command and measures it. Returns `None` if it failed or ran for longer than `limit`.
pub fn run(mut command: Command, limit: Duration, scratch: &Path) -> Option<Finished> {
    // A pipe could fill up and stall the program, since nothing reads until it has ended.
    let log = scratch.join("output");
    command.stdin(Stdio::null()).stdout(File::create(&log).unwrap()).stderr(Stdio::null());
    let start = Instant::now();
    let mut child = command.spawn().ok()?;

    // Nothing is ever sent: dropping the sender is what tells the watchdog that the child has ended.
    let (still_running, ended) = mpsc::channel::<()>();
    let id = child.id();
    let watchdog = std::thread::spawn(move || {
        if ended.recv_timeout(limit) == Err(mpsc::RecvTimeoutError::Timeout) {
            Command::new("sh").args(["-c", &format!("kill -9 {id}")]).status().unwrap();
        }
    });
    let usage = child.wait4().unwrap();
    let seconds = start.elapsed().as_secs_f64();
    drop(still_running);
    watchdog.join().unwrap();

    if !usage.status.success() {
        return None;
    }
    let cost = Cost { seconds, peak_mib: usage.rusage.maxrss as f64 / BYTES_PER_MIB };
    Some(Finished { cost, stdout: fs::read_to_string(log).unwrap() })
}
