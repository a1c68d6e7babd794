//! The Markdown table of results, printed a row at a time.

use std::collections::HashMap;

use lightcone_core::kernel::Isa;

use crate::process::Cost;
use crate::programs::Program;

const MEMORY_HEADINGS: [&str; 2] = ["MiB", "HashLife MiB"];
const RATIO_HEADINGS: [&str; 4] = ["HashLife ÷ 1 thread", "Best peer ÷ all", "1 ÷ all", "Memory ratio"];
/// The times and the memory, which come before the ratios.
const MEASURED_COLUMNS: usize = Program::ALL.len() + MEMORY_HEADINGS.len();

#[derive(Default)]
pub struct Report {
    /// The values so far under each of [`RATIO_HEADINGS`].
    ratio_columns: [Vec<f64>; RATIO_HEADINGS.len()],
}

impl Report {
    /// Prints the headings.
    pub fn begin() -> Self {
        println!(
            "kernel: {}. Times are in seconds; a dash is a job that a peer cannot take or did not finish.\n",
            Isa::choose().unwrap().name()
        );
        let programs = Program::ALL.map(Program::name).join(" | ");
        println!(
            "| Workload | {programs} | {} | {} |",
            MEMORY_HEADINGS.join(" | "),
            RATIO_HEADINGS.join(" | ")
        );
        println!("|---|{}", "--:|".repeat(MEASURED_COLUMNS + RATIO_HEADINGS.len()));
        Self::default()
    }

    pub fn print_row(&mut self, name: &str, costs: &HashMap<Program, Cost>) {
        let own = |program| costs.get(&program).unwrap_or_else(|| panic!("lightcone failed on {name}"));
        let one_thread = own(Program::OneThread);
        let all_threads = own(Program::AllThreads);
        let hashlife = costs.get(&Program::HashLife);
        let peers = costs.iter().filter(|(program, _)| program.is_peer());
        let best_peer_seconds = peers.map(|(_, cost)| cost.seconds).reduce(f64::min);

        let seconds = Program::ALL.map(|program| costs.get(&program).map(|cost| cost.seconds));
        let memory = [Some(all_threads.peak_mib), hashlife.map(|hashlife| hashlife.peak_mib)];
        let ratios = [
            hashlife.map(|hashlife| hashlife.seconds / one_thread.seconds),
            best_peer_seconds.map(|best| best / all_threads.seconds),
            Some(one_thread.seconds / all_threads.seconds),
            hashlife.map(|hashlife| all_threads.peak_mib / hashlife.peak_mib),
        ];
        println!("| {name} | {} | {} | {} |", cells(&seconds, 3), cells(&memory, 0), cells(&ratios, 2));
        for (column, ratio) in self.ratio_columns.iter_mut().zip(ratios) {
            if let Some(ratio) = ratio {
                column.push(ratio);
            }
        }
    }

    /// Prints the mean of each ratio.
    pub fn finish(self) {
        let means = self.ratio_columns.map(|column| geometric_mean(&column));
        println!("| Geometric mean |{} {} |", " |".repeat(MEASURED_COLUMNS), cells(&means, 2));
    }
}

/// Neighbouring cells of a row, with a dash for each missing value.
fn cells(values: &[Option<f64>], decimals: usize) -> String {
    let cell = |value: &Option<f64>| match value {
        Some(value) => format!("{value:.decimals$}"),
        None => "–".into(),
    };
    values.iter().map(cell).collect::<Vec<_>>().join(" | ")
}

fn geometric_mean(values: &[f64]) -> Option<f64> {
    if values.is_empty() {
        return None;
    }
    let sum_of_logs: f64 = values.iter().map(|value| value.ln()).sum();
    Some((sum_of_logs / values.len() as f64).exp())
}
