//! `lightcone run`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::ProgressBar;
use lightcone_core::control::{Control, Stage};
use lightcone_core::engine::{self, Engine};
use lightcone_core::error::Result;
use lightcone_core::formats::{Holdings, PatternFile, Saver};
use lightcone_core::geom::{check_limit, fraction};
use lightcone_core::pattern::Pattern;
use lightcone_core::tree::Extent;
use num_bigint::BigUint;

use super::count::Count;
use super::input::{Input, is_standard_stream};
use super::messages::Failure;
use super::output::{ReplacedInput, check_destination, is_own_input, save};
use super::progress::with_progress;
use super::summary::Summary;

const BUFFER_BYTES: usize = 64 << 10;
/// Lines are written in batches, but often enough that someone who is watching sees no delay.
const FLUSH_INTERVAL: Duration = Duration::from_millis(20);

fn output_help() -> String {
    format!("Save the result as {}, with or without .gz", lightcone_core::formats::writable_extensions())
}

#[derive(Args)]
pub struct Run {
    /// How far to advance: 1000000, 1,000,000, 1e6, 1.5e9, 10^6 or 2^64
    #[arg(long, value_name = "N", default_value = "0", value_parser = Count::parse)]
    generations: Count,
    /// Advance in steps of this size, and print a line after each
    #[arg(long, value_name = "N", value_parser = Count::parse_step)]
    step: Option<Count>,
    #[arg(long, value_name = "OUT", help = output_help())]
    output: Option<PathBuf>,
    /// Print each line as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

/// Prints a line for each step.
struct Printer {
    out: BufWriter<Box<dyn Write + Send>>,
    json: bool,
    rule: String,
}

impl Printer {
    fn print(&mut self, generation: &BigUint, extent: &Extent) -> io::Result<()> {
        let summary = Summary::new(generation, &self.rule, extent);
        if self.json { summary.write_json(&mut self.out) } else { summary.write_text(&mut self.out) }
    }

    /// Whether to flush the buffer now. If it filled up and flushed itself, it would write over the progress bar.
    fn is_half_full(&self) -> bool {
        self.out.buffer().len() > BUFFER_BYTES / 2
    }
}

impl Run {
    pub(super) fn execute(self) -> Result<(), Failure> {
        let total = self.generations.get()?;
        let step = self.step.as_ref().map_or(Ok(total), Count::get)?;
        self.output.as_deref().map(check_destination).transpose()?;
        let mut universe = self.input.load()?;
        if let Some(path) = self.output.as_ref().filter(|path| is_own_input(path, &self.input.file)) {
            let PatternFile { pattern, comments, dropped, .. } = &universe.file;
            ReplacedInput::new(path, Holdings::of(pattern, dropped.clone()), pattern, comments)?
                .check(path, pattern)?;
        }
        let last_generation = universe.generation() + total;
        check_limit(&last_generation, "the generation")?;

        // The pattern is then all that a pipeline gets.
        let is_piped = self.output.as_deref().is_some_and(is_standard_stream);
        let out: Box<dyn Write + Send> =
            if is_piped { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
        let out = BufWriter::with_capacity(BUFFER_BYTES, out);
        let mut printer = Printer { out, json: self.json, rule: universe.rule().to_string() };
        let last_extent = with_progress("Running", |control, bar| -> Result<Extent> {
            let start = &universe.file.pattern;
            let mut job = |engine: &mut Engine| {
                self.take_steps(engine.start(start, control)?, (total, step), &mut printer, control, bar)
            };
            let (extent, pattern) =
                if step < total { universe.engine.on_own_thread(job) } else { job(&mut universe.engine) }?;
            if let Some(pattern) = pattern {
                universe.file.pattern = pattern;
            }
            Ok(extent)
        })?;
        if let Some(path) = &self.output {
            let PatternFile { pattern, comments, .. } = &universe.file;
            with_progress("Saving", |control, _| {
                save(Saver { pattern, comments, options: &universe.options, control }, path)
            })?;
        }
        // The last line comes after the save, so that whoever reads it can count on the file.
        printer.print(&last_generation, &last_extent)?;
        Ok(printer.out.flush()?)
    }

    /// Takes all the steps, and prints a line after each but the last. Returns the final population and bounds, and
    /// also the pattern if it is to be saved, since making a tree of it can take time and memory.
    fn take_steps(
        &self,
        mut run: engine::Run,
        (total, step): (&BigUint, &BigUint),
        printer: &mut Printer,
        control: &Control,
        bar: &ProgressBar,
    ) -> Result<(Extent, Option<Pattern>)> {
        run.expect(total);
        let mut remaining = total.clone();
        let mut last_flush = Instant::now();
        let mut progress = 0.0;
        let progress_per_step = f64::from(fraction(step, total));
        loop {
            let count = step.min(&remaining);
            let progress_after = (progress + progress_per_step).min(1.0);
            run.advance(count, Stage::whole(control).part(progress as f32, progress_after as f32))?;
            progress = progress_after;
            if remaining <= *step {
                break;
            }
            remaining -= step;

            let extent = run.extent()?;
            printer.print(run.generation(), &extent)?;
            if printer.is_half_full() || last_flush.elapsed() > FLUSH_INTERVAL {
                control.report(progress as f32);
                bar.suspend(|| printer.out.flush())?;
                last_flush = Instant::now();
            }
        }
        let extent = run.extent()?;
        Ok((extent, self.output.is_some().then(|| run.finish()).transpose()?))
    }
}
