//! How each program is given a job, and how its answer is read.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use lightcone::BigUint;

use crate::job::{Job, Prepared};
use crate::process::{self, Cost};

/// The Python script that runs a job in lifelib. It times itself from loading to the population, which leaves Python's
/// start-up out.
const LIFELIB_SCRIPT: &str = "import lifelib, sys, time
tree = lifelib.load_rules('b3s23').lifetree(memory=8000, n_layers=int(sys.argv[4]))
start = time.perf_counter()
pattern, step = tree.load(sys.argv[1]), int(sys.argv[3])
for _ in range(int(sys.argv[2]) // step): pattern = pattern[step]
print('Population:', pattern.population)
print('Updated in', time.perf_counter() - start, 'secs')";

/// The number of layers that makes lifelib use HashLife.
const LIFELIB_HASHLIFE: &str = "1";
/// The number of layers that makes lifelib use StreamLife.
const LIFELIB_STREAMLIFE: &str = "-1";

/// Golly's memory for a job that has no cap, which is what lifelib is given too.
const GOLLY_MIB: u32 = 8000;
const GOLLY_MIB_FOR_STATES: u32 = 2000;
/// Results with more cells than this are compared only by their populations.
const MOST_COMPARED: u64 = 1_000_000;

/// gol_engines gives its time in tenths of a second, and a time of 0 would ruin the ratios.
const GOL_ENGINES_LEAST_SECONDS: f64 = 0.05;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Program {
    /// lightcone, on one thread.
    OneThread,
    /// lightcone, as it runs by default.
    AllThreads,
    /// Golly's HashLife, or the algorithm that the job names.
    HashLife,
    /// Golly's QuickLife.
    QuickLife,
    Lifelib,
    GolEngines,
    /// lifelib's StreamLife.
    LifelibStreams,
    /// gol_engines' StreamLife.
    GolEnginesStreams,
}

impl Program {
    pub const ALL: [Self; 8] = [
        Self::OneThread,
        Self::AllThreads,
        Self::HashLife,
        Self::QuickLife,
        Self::Lifelib,
        Self::GolEngines,
        Self::LifelibStreams,
        Self::GolEnginesStreams,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::OneThread => "1 thread",
            Self::AllThreads => "all threads",
            Self::HashLife => "HashLife",
            Self::QuickLife => "QuickLife",
            Self::Lifelib => "lifelib",
            Self::GolEngines => "gol_engines",
            Self::LifelibStreams => "lifelib-streamlife",
            Self::GolEnginesStreams => "gol_engines-streamlife",
        }
    }

    pub fn is_peer(self) -> bool {
        !matches!(self, Self::OneThread | Self::AllThreads)
    }

    /// Checks that the program is installed. If it is not, the error says how to get it.
    pub fn check_installed(self) -> Result<(), &'static str> {
        let starts = |program: &str| Command::new(program).arg("--help").output().is_ok();
        let lifelib_loads = || {
            let script = "import lifelib; lifelib.load_rules('b3s23')";
            Command::new("python3").args(["-c", script]).output().is_ok_and(|output| output.status.success())
        };
        match self {
            Self::HashLife | Self::QuickLife if !starts("bgolly") => Err("Golly's bgolly is not on the PATH"),
            Self::Lifelib | Self::LifelibStreams if !lifelib_loads() => Err("pip install python-lifelib"),
            Self::GolEngines | Self::GolEnginesStreams if !starts("gol_engines_cli") => {
                Err("cargo install gol_engines --features cli_deps")
            }
            _ => Ok(()),
        }
    }

    fn can_take(self, job: &Job, prepared: &Prepared) -> bool {
        let is_plain = job.cap_mib.is_none() && job.algorithm.is_none();
        match self {
            Self::OneThread | Self::AllThreads | Self::HashLife => true,
            Self::QuickLife => is_plain && !job.file.to_string_lossy().contains(".mc"),
            Self::Lifelib | Self::LifelibStreams => is_plain && prepared.is_life,
            Self::GolEngines | Self::GolEnginesStreams => {
                let step_is_power_of_two = job.step.count_ones() == 1;
                is_plain && prepared.is_life && job.is_one_step() && step_is_power_of_two
            }
        }
    }

    /// Runs the job once. `None` if the program cannot take it, failed or passed `limit`. A wrong
    /// population is a panic.
    pub fn measure(self, job: &Job, prepared: &Prepared, limit: Duration, scratch: &Path) -> Option<Cost> {
        if !self.can_take(job, prepared) {
            return None;
        }
        let run = Run { job, prepared, limit, scratch };
        let answer = match self {
            Self::OneThread => run.lightcone(&["--threads=1"]),
            Self::AllThreads => run.lightcone(&[]),
            Self::HashLife | Self::QuickLife => run.golly(self.name()),
            Self::Lifelib => run.lifelib(LIFELIB_HASHLIFE),
            Self::LifelibStreams => run.lifelib(LIFELIB_STREAMLIFE),
            // The number is its memory, in GiB.
            Self::GolEngines => run.gol_engines(&["-m", "4"]),
            Self::GolEnginesStreams => run.gol_engines(&["-m", "7", "--engine", "streamlife"]),
        }?;
        assert_eq!(
            answer.population.replace([',', '_'], ""),
            job.population,
            "{} on {}",
            self.name(),
            job.name
        );
        Some(answer.cost)
    }
}

/// Panics unless lightcone and Golly end with the same cells, since under some rules the population never changes.
pub fn compare_cells(job: &Job) {
    if job.population.parse::<u64>().is_ok_and(|population| population > MOST_COMPARED) {
        return;
    }
    let scratch = tempfile::tempdir().unwrap();
    let [own, gollys] = ["own.rle", "golly.rle"].map(|name| scratch.path().join(name));
    let prepared = Prepared::new(job, scratch.path());
    let run = Run { job, prepared: &prepared, limit: Duration::MAX, scratch: scratch.path() };
    run.golly_command("", &job.generations, &["-o", &gollys.to_string_lossy()]).output().unwrap();
    job.lightcone(&job.file)
        .args(["--generations", &job.generations.to_string(), "--output"])
        .arg(&own)
        .output()
        .unwrap();
    let [own, gollys] = [own, gollys].map(|path| {
        // Both are written again by one program, so that equal cells are equal text.
        job.lightcone(&path).arg("--output").arg(&path).output().unwrap();
        let text = std::fs::read_to_string(path).unwrap();
        text.lines().filter(|line| !line.starts_with('#')).collect::<String>()
    });
    assert!(own == gollys, "lightcone and Golly end {} with different cells", job.name);
}

/// One run of a job, by whichever program.
struct Run<'a> {
    job: &'a Job,
    prepared: &'a Prepared,
    limit: Duration,
    scratch: &'a Path,
}

struct Answer {
    cost: Cost,
    /// The population as the program printed it, perhaps with its digits in groups.
    population: String,
}

impl Run<'_> {
    fn lightcone(&self, options: &[&str]) -> Option<Answer> {
        let mut command = self.job.lightcone(&self.job.file);
        command.args(["--generations", &self.job.generations.to_string()]);
        command.args(["--step", &self.job.step.to_string()]);
        command.args(options);
        if let Some(cap) = self.job.cap_mib {
            command.arg(format!("--memory={cap}M"));
        }
        let finished = process::run(command, self.limit, self.scratch)?;
        // It prints a line after each step.
        let report: serde_json::Value = serde_json::from_str(finished.stdout.lines().last()?).ok()?;
        Some(Answer { cost: finished.cost, population: report["population"].as_str()?.into() })
    }

    fn golly(&self, algorithm: &str) -> Option<Answer> {
        let in_one_step = self.golly_command(algorithm, &self.job.generations, &[]);
        let finished = if self.job.is_one_step() {
            process::run(in_one_step, self.limit, self.scratch)?
        } else {
            // Counting after each of many steps would slow Golly down. So the timed run is quiet,
            // and the population comes from a second run, which is given longer.
            let quiet = self.golly_command(algorithm, &self.job.step, &["-q", "-q"]);
            let timed = process::run(quiet, self.limit, self.scratch)?;
            let counted = process::run(in_one_step, self.limit * 4, self.scratch)?;
            process::Finished { cost: timed.cost, stdout: counted.stdout }
        };
        // Its last line is "generation: population".
        Some(Answer { cost: finished.cost, population: word_after_last(": ", &finished.stdout)?.into() })
    }

    fn golly_command(&self, algorithm: &str, step: &BigUint, options: &[&str]) -> Command {
        let memory_mib = self.job.cap_mib.unwrap_or(if self.job.algorithm.is_some() {
            GOLLY_MIB_FOR_STATES
        } else {
            GOLLY_MIB
        });
        let last_generation = &self.prepared.generation + &self.job.generations;
        let mut command = Command::new("bgolly");
        command.args(["-a", self.job.algorithm.as_deref().unwrap_or(algorithm)]);
        command.arg("-s").arg(&self.job.rules);
        command.args(self.job.rule.iter().flat_map(|rule| ["-r", rule]));
        command.args(["-M", &memory_mib.to_string()]);
        command.args(["-m", &last_generation.to_string()]);
        command.args(["-i", &step.to_string()]);
        command.args(options).arg(&self.job.file);
        command
    }

    fn lifelib(&self, layers: &str) -> Option<Answer> {
        let mut command = Command::new("python3");
        command.args(["-c", LIFELIB_SCRIPT]).arg(&self.prepared.macrocell);
        command.args([self.job.generations.to_string(), self.job.step.to_string()]).arg(layers);
        self.self_timed(command)
    }

    fn gol_engines(&self, options: &[&str]) -> Option<Answer> {
        let workers = std::thread::available_parallelism().unwrap();
        let generations_log2 = self.job.step.bits() - 1;
        let mut command = Command::new("gol_engines_cli");
        command.arg("update").arg(&self.prepared.macrocell).arg("-o").arg(self.scratch.join("result.mc"));
        // Print the population.
        command.arg("-p").args(options);
        command.args(["-w", &workers.to_string()]);
        command.args(["-g", &generations_log2.to_string()]);
        let mut answer = self.self_timed(command)?;
        answer.cost.seconds = answer.cost.seconds.max(GOL_ENGINES_LEAST_SECONDS);
        Some(answer)
    }

    /// Runs a program that prints "Population: N" and "... in N secs", and takes its word for the time.
    fn self_timed(&self, command: Command) -> Option<Answer> {
        let finished = process::run(command, self.limit, self.scratch)?;
        let seconds = word_after_last(" in ", &finished.stdout)?.parse().ok()?;
        let population = word_after_last("Population: ", &finished.stdout)?.into();
        Some(Answer { cost: Cost { seconds, ..finished.cost }, population })
    }
}

fn word_after_last<'a>(marker: &str, text: &'a str) -> Option<&'a str> {
    let (_, rest) = text.rsplit_once(marker)?;
    Some(rest.split_whitespace().next().unwrap_or_default())
}
