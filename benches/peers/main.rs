//! Runs a table of jobs on lightcone and on each installed peer in turn, checks that the
//! populations agree, and prints times, peak memory and ratios.
//!
//!     cargo bench --bench peers -- [TABLE] [--base FOLDER] [--only NAME,...] [--without PEER,...] [--runs N]

mod programs;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Parser;
use programs::{Job, Measure, Prepared, Program};

#[derive(Parser)]
struct Arguments {
    /// Tab-separated, with a heading: name, file, generations, step, population, and a cap in MiB if any.
    /// A file of "soup SIDE RULE" is made on the spot
    #[arg(default_value = "benches/workloads.tsv")]
    table: PathBuf,
    /// Where the table's paths start [default: the parent of the table's folder]
    #[arg(long)]
    base: Option<PathBuf>,
    /// Run only these rows
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// Leave these peers out
    #[arg(long, value_delimiter = ',')]
    without: Vec<String>,
    /// Each time is the median of this many runs, or of one if that takes over 4 s
    #[arg(long, default_value_t = 3)]
    runs: usize,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// Writes a square of random cells, half of them alive. `recipe` is its side and its rule.
fn soup(recipe: &str, name: &Path) -> PathBuf {
    let (side, rule) = recipe.split_once(' ').expect("a soup has a side and a rule");
    let (side, mut state) = (side.parse::<usize>().expect("a side is digits"), 1u64);
    let mut text = format!("x = {side}, y = {side}, rule = {rule}\n");
    for _ in 0..side {
        // Knuth's generator, written out so that the tables' populations hold for good.
        let mut next = || {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            if state >> 63 == 1 { 'o' } else { 'b' }
        };
        let row: Vec<char> = (0..side).map(|_| next()).collect();
        for (i, run) in row.chunk_by(|a, b| a == b).enumerate() {
            let count = if run.len() > 1 { run.len().to_string() } else { String::new() };
            text += &format!("{count}{}{}", run[0], if i % 32 == 31 { "\n" } else { "" });
        }
        text += "$\n";
    }
    let path = name.with_extension("rle");
    std::fs::write(&path, text + "!\n").unwrap();
    path
}

fn read_jobs(arguments: &Arguments, soups: &Path) -> Vec<Job> {
    let text = std::fs::read_to_string(&arguments.table).expect("the table can be read");
    let base = arguments
        .base
        .clone()
        .unwrap_or_else(|| arguments.table.parent().unwrap_or(Path::new(".")).join(".."));
    let job = |line: &str| {
        let fields: Vec<&str> = line.split('\t').collect();
        Job {
            name: fields[0].into(),
            file: fields[1]
                .strip_prefix("soup ")
                .map_or_else(|| base.join(fields[1]), |recipe| soup(recipe, &soups.join(fields[0]))),
            generations: fields[2].parse().expect("generations are digits"),
            step: fields[3].parse().expect("a step is digits"),
            population: fields[4].into(),
            cap: fields.get(5).and_then(|cap| cap.parse().ok()),
        }
    };
    let wanted = |line: &&str| {
        arguments.only.is_empty() || arguments.only.iter().any(|name| line.split('\t').next() == Some(name))
    };
    text.lines().skip(1).filter(wanted).map(job).collect()
}

/// Each program's median, with the programs taking turns so that noise falls on all alike.
fn measure(job: &Job, programs: &[Program], runs: usize) -> [Option<Measure>; 6] {
    let scratch = tempfile::tempdir().unwrap();
    let prepared = Prepared::new(job, scratch.path());
    let mut samples: [Vec<Measure>; 6] = Default::default();
    for run in 0..runs {
        for &program in programs {
            let own = &samples[program as usize];
            // These two spend long on loading, which is not what is timed.
            let enough = if matches!(program, Program::GolEngines | Program::Lifelib) { 1.0 } else { 4.0 };
            if run > 0
                && own.first().is_none_or(|first| first.seconds > enough || program == Program::GolEngines)
            {
                continue;
            }
            // QuickLife would take years over a machine, so it is stopped once HashLife has beaten it.
            let limit = match samples[Program::HashLife as usize].first() {
                Some(hashlife) if program == Program::QuickLife => hashlife.seconds + 1.0,
                _ if program == Program::GolEngines => 150.0,
                _ => 600.0,
            };
            let attempt = || program.measure(job, &prepared, Duration::from_secs_f64(limit), scratch.path());
            // With several workers, gol_engines now and then hangs or fails.
            samples[program as usize]
                .extend(attempt().or_else(|| (program == Program::GolEngines).then(attempt).flatten()));
        }
    }
    samples.map(|mut own| {
        own.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        own.get(own.len() / 2).copied()
    })
}

fn main() {
    let arguments = Arguments::parse();
    let mut programs = Vec::new();
    for program in Program::ALL {
        let left_out =
            arguments.without.iter().any(|name| name == program.name()).then_some("left out by --without");
        match left_out.or_else(|| program.missing()) {
            Some(why) => println!("NOT RUN: {} ({why})", program.name()),
            None => programs.push(program),
        }
    }
    println!(
        "kernel: {}. Times are in seconds; a dash is a job that a peer cannot take or did not finish.\n",
        lightcone::internal::Isa::choose().unwrap().name()
    );
    let names = Program::ALL.map(Program::name).join(" | ");
    println!(
        "| Workload | {names} | MiB | HashLife MiB | HashLife ÷ 1 thread | Best peer ÷ all | 1 ÷ all | Memory ratio |"
    );
    println!("|---|{}", "--:|".repeat(12));
    let cell =
        |value: Option<f64>, digits: usize| value.map_or("–".into(), |value| format!("{value:.digits$}"));
    let mut ratios: [Vec<f64>; 4] = Default::default();
    let soups = tempfile::tempdir().unwrap();
    for job in read_jobs(&arguments, soups.path()) {
        let measures = measure(&job, &programs, arguments.runs);
        let [Some(one), Some(all), hashlife, ..] = measures else {
            panic!("lightcone failed on {}", job.name)
        };
        let best = measures[2..].iter().flatten().map(|peer| peer.seconds).reduce(f64::min);
        let row = [
            hashlife.map(|golly| golly.seconds / one.seconds),
            best.map(|best| best / all.seconds),
            Some(one.seconds / all.seconds),
            hashlife.map(|golly| all.mib / golly.mib),
        ];
        ratios.iter_mut().zip(row).for_each(|(column, ratio)| column.extend(ratio));
        let times = measures.map(|measure| cell(measure.map(|measure| measure.seconds), 3)).join(" | ");
        let (memory, row) =
            (cell(hashlife.map(|golly| golly.mib), 0), row.map(|ratio| cell(ratio, 2)).join(" | "));
        println!("| {} | {times} | {:.0} | {memory} | {row} |", job.name, all.mib);
    }
    let mean = |column: Vec<f64>| {
        (!column.is_empty())
            .then(|| (column.iter().map(|ratio| ratio.ln()).sum::<f64>() / column.len() as f64).exp())
    };
    println!(
        "| Geometric mean |{} {} |",
        " |".repeat(8),
        ratios.map(|column| cell(mean(column), 2)).join(" | ")
    );
}
