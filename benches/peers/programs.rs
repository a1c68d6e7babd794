//! How each program is given a job, and how its answer is read.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use lightcone::BigUint;
use wait4::Wait4;

const LIGHTCONE: &str = env!("CARGO_BIN_EXE_lightcone");

/// It times itself from loading to the population, which leaves Python's start-up out.
const LIFELIB: &str = "import lifelib, sys, time
tree = lifelib.load_rules('b3s23').lifetree(memory=8000, n_layers=1)
start = time.perf_counter()
pattern, step = tree.load(sys.argv[1]), int(sys.argv[3])
for _ in range(int(sys.argv[2]) // step): pattern = pattern[step]
print('Population:', pattern.population)
print('Updated in', time.perf_counter() - start, 'secs')";

pub struct Job {
    pub name: String,
    pub file: PathBuf,
    pub generations: BigUint,
    pub step: BigUint,
    pub population: String,
    /// A memory cap in MiB.
    pub cap: Option<u32>,
}

/// A job's pattern, as the peers need it.
pub struct Prepared {
    macrocell: PathBuf,
    generation: BigUint,
    life: bool,
}

#[derive(Clone, Copy)]
pub struct Measure {
    pub seconds: f64,
    pub mib: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Program {
    OneThread,
    AllThreads,
    HashLife,
    QuickLife,
    Lifelib,
    GolEngines,
}

/// Runs a command, and returns what it printed unless it failed or passed `limit`.
fn execute(command: &mut Command, limit: Duration, scratch: &Path) -> Option<(Measure, String)> {
    let log = scratch.join("output");
    command.stdin(Stdio::null()).stdout(File::create(&log).unwrap()).stderr(Stdio::null());
    let start = Instant::now();
    let mut child = command.spawn().ok()?;
    let ((done, waiting), id) = (mpsc::channel::<()>(), child.id());
    let watchdog = std::thread::spawn(move || {
        if waiting.recv_timeout(limit) == Err(mpsc::RecvTimeoutError::Timeout) {
            Command::new("sh").args(["-c", &format!("kill -9 {id}")]).status().unwrap();
        }
    });
    let usage = child.wait4().unwrap();
    let measure =
        Measure { seconds: start.elapsed().as_secs_f64(), mib: usage.rusage.maxrss as f64 / 1048576.0 };
    drop(done);
    watchdog.join().unwrap();
    usage.status.success().then(|| (measure, fs::read_to_string(log).unwrap()))
}

impl Prepared {
    pub fn new(job: &Job, scratch: &Path) -> Self {
        let macrocell = scratch.join("pattern.mc");
        let output = Command::new(LIGHTCONE)
            .arg("run")
            .arg(&job.file)
            .args(["--json", "--output"])
            .arg(&macrocell)
            .output();
        let report: serde_json::Value =
            serde_json::from_slice(&output.unwrap().stdout).expect("the pattern opens");
        // The two peers that need this file take no generation or comments from it.
        let text = fs::read_to_string(&macrocell).unwrap();
        let bare = text.lines().filter(|line| !line.starts_with('#') || line.starts_with("#R"));
        fs::write(&macrocell, bare.map(|line| format!("{line}\n")).collect::<String>()).unwrap();
        Self {
            macrocell,
            generation: report["generation"].as_str().unwrap().parse().unwrap(),
            life: report["rule"] == "B3/S23",
        }
    }
}

impl Program {
    pub const ALL: [Self; 6] =
        [Self::OneThread, Self::AllThreads, Self::HashLife, Self::QuickLife, Self::Lifelib, Self::GolEngines];

    pub fn name(self) -> &'static str {
        ["1 thread", "all threads", "HashLife", "QuickLife", "lifelib", "gol_engines"][self as usize]
    }

    /// How to get the program, if it is not installed.
    pub fn missing(self) -> Option<&'static str> {
        let (program, arguments, source): (_, &[&str], _) = match self {
            Self::OneThread | Self::AllThreads => return None,
            Self::HashLife | Self::QuickLife => ("bgolly", &["--help"], "Golly's bgolly is not on the PATH"),
            Self::Lifelib => (
                "python3",
                &["-c", "import lifelib; lifelib.load_rules('b3s23')"],
                "pip install python-lifelib",
            ),
            Self::GolEngines => {
                ("gol_engines_cli", &["--help"], "cargo install gol_engines --features cli_deps")
            }
        };
        let ran = Command::new(program).args(arguments).output();
        (!ran.is_ok_and(|output| self != Self::Lifelib || output.status.success())).then_some(source)
    }

    /// `None` if the program cannot take this kind of job.
    pub fn command(self, job: &Job, prepared: &Prepared, scratch: &Path) -> Option<Command> {
        let (generations, step) = (job.generations.to_string(), job.step.to_string());
        let mut command;
        match self {
            Self::OneThread | Self::AllThreads => {
                command = Command::new(LIGHTCONE);
                command.arg("run").arg(&job.file).args([
                    "--json",
                    "--generations",
                    &generations,
                    "--step",
                    &step,
                ]);
                command.args((self == Self::OneThread).then_some("--threads=1"));
                command.args(job.cap.map(|cap| format!("--memory={cap}M")));
            }
            Self::QuickLife if job.cap.is_some() || job.file.to_string_lossy().contains(".mc") => {
                return None;
            }
            Self::HashLife | Self::QuickLife => {
                command = Command::new("bgolly");
                let end = (&prepared.generation + &job.generations).to_string();
                command.args([
                    "-a",
                    self.name(),
                    "-M",
                    &job.cap.unwrap_or(8000).to_string(),
                    "-m",
                    &end,
                    "-i",
                    &step,
                ]);
                // Counting after each of many steps would slow Golly down, so it is spared that.
                command
                    .args(if job.step == job.generations { &[][..] } else { &["-q", "-q"] })
                    .arg(&job.file);
            }
            _ if job.cap.is_some() || !prepared.life => return None,
            Self::Lifelib => {
                command = Command::new("python3");
                command.args(["-c", LIFELIB]).arg(&prepared.macrocell).args([generations, step]);
            }
            Self::GolEngines if job.step != job.generations || job.step.count_ones() != 1 => return None,
            Self::GolEngines => {
                command = Command::new("gol_engines_cli");
                let workers = std::thread::available_parallelism().unwrap().to_string();
                command.arg("update").arg(&prepared.macrocell).arg("-o").arg(scratch.join("result.mc"));
                command.args(["-p", "-m", "4", "-w", &workers, "-g", &(job.step.bits() - 1).to_string()]);
            }
        }
        Some(command)
    }

    /// Runs the job once. `None` if it failed or passed `limit`; a wrong population is a panic.
    pub fn measure(self, job: &Job, prepared: &Prepared, limit: Duration, scratch: &Path) -> Option<Measure> {
        let mut command = self.command(job, prepared, scratch)?;
        let (mut measure, mut output) = execute(&mut command, limit, scratch)?;
        if command.get_args().any(|argument| argument == "-q") {
            let mut counting = Command::new(command.get_program());
            let mut arguments: Vec<_> = command
                .get_args()
                .filter(|argument| *argument != "-q")
                .map(|argument| argument.to_owned())
                .collect();
            arguments[7] = job.generations.to_string().into();
            output = execute(counting.args(arguments), limit * 4, scratch)?.1;
        }
        let after = |marker: &str| {
            output.rsplit_once(marker).map(|(_, rest)| rest.split_whitespace().next().unwrap_or_default())
        };
        let population = match self {
            Self::OneThread | Self::AllThreads => {
                after("\"population\":\"").and_then(|rest| rest.split('"').next())
            }
            Self::HashLife | Self::QuickLife => after(": "),
            Self::Lifelib | Self::GolEngines => {
                measure.seconds =
                    after(" in ")?.parse::<f64>().ok()?.max(0.05 * f64::from(self == Self::GolEngines));
                after("Population: ")
            }
        };
        assert_eq!(population?.replace([',', '_'], ""), job.population, "{} on {}", self.name(), job.name);
        Some(measure)
    }
}
