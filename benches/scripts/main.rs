//! The same two jobs as scripts: in Golly's Lua, in ours and in Python. Golly needs `xvfb-run`.
//!
//!     cargo bench --bench scripts

use std::path::Path;
use std::process::{Command, Stdio};

const ROUNDS: usize = 5;
const JOBS: [&str; 2] =
    ["A million each of setcell and getcell", "10,000 rounds of new, putcells, run(200), getpop"];
const LIGHTCONE: &str = env!("CARGO_BIN_EXE_lightcone");
/// The path at which Debian and Ubuntu install Golly. Its folder is not on every user's `PATH`.
const GOLLY: &str = "/usr/games/golly";
const RUNNERS: [(&str, &[&str], &str); 3] = [
    ("Lua", &[LIGHTCONE, "script"], "calls.lua"),
    ("Python", &[LIGHTCONE, "script"], "calls.py"),
    ("Golly's Lua", &["xvfb-run", "-a", GOLLY], "calls.lua"),
];

/// Runs a script, and returns two numbers for each of its jobs: the milliseconds that it took, and the total that it
/// worked out.
fn measure(command: &[&str], script: &str) -> Option<Vec<f64>> {
    let home = tempfile::tempdir().ok()?;
    let times = home.path().join("times");
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/scripts").join(script);
    let mut process = Command::new(command[0]);
    process
        .args(&command[1..])
        .arg(script)
        .env("TIMES", &times)
        .env("HOME", home.path())
        .stderr(Stdio::null());
    process.status().ok()?;
    std::fs::read_to_string(times).ok()?.split_whitespace().map(|number| number.parse().ok()).collect()
}

fn main() {
    let mut samples = RUNNERS.map(|_| Vec::new());
    for _ in 0..ROUNDS {
        for (own, (_, command, script)) in samples.iter_mut().zip(RUNNERS) {
            own.extend(measure(command, script));
        }
    }
    for (job, title) in JOBS.into_iter().enumerate() {
        println!("{title}, as the median of {ROUNDS} runs:");
        let total = samples[0][0][2 * job + 1];
        let mut lua_time = None;
        for (own, (name, ..)) in samples.iter().zip(RUNNERS) {
            assert!(own.iter().all(|sample| sample[2 * job + 1] == total), "{name} has another total");
            let mut times: Vec<f64> = own.iter().map(|sample| sample[2 * job]).collect();
            times.sort_by(f64::total_cmp);
            match times.get(times.len() / 2).copied() {
                Some(time) => println!(
                    "  {name}: {time:.0} ms, {:.2} of our Lua's",
                    time / *lua_time.get_or_insert(time)
                ),
                None => println!("  NOT RUN: {name}"),
            }
        }
    }
}
