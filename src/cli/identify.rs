//! `lightcone identify`.

use std::io::{self, Write};
use std::sync::Arc;

use clap::Args;
use lightcone_core::analysis::{Behaviour, DEFAULT_MAX_GENERATIONS, Details, Verdict, identify};
use lightcone_core::objects::{ListedObject, ProducerKind, Products, Species};
use lightcone_core::universe::Universe;
use num_traits::Zero;
use serde::Serialize;

use super::count::Count;
use super::each::{json_line, print_each};
use super::input::Input;
use super::messages::{Failure, print_json};
use super::progress::with_progress;

#[derive(Args)]
pub struct Identify {
    /// How far ahead to look [default: 2^24]
    #[arg(long, value_name = "N", value_parser = Count::parse)]
    max_generations: Option<Count>,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
    /// Print one line for each pattern, if the file has several
    #[arg(long)]
    each: bool,

    #[command(flatten)]
    input: Input,
}

/// A verdict in JSON. Numbers are strings, because most readers of JSON round a number above 2^53.
#[derive(Default, Serialize)]
struct Report {
    kind: &'static str,
    period: Option<String>,
    dx: Option<String>,
    dy: Option<String>,
    growth: Option<String>,
    since: Option<String>,
    checked: Option<String>,
    gains: Option<[String; 2]>,
    apgcode: Option<String>,
    name: Option<&'static str>,
    population: Option<[String; 2]>,
    size: Option<[String; 2]>,
    heat: Option<String>,
    rules: Option<[String; 2]>,
    #[serde(rename = "mod")]
    modulus: Option<String>,
    rotor: Option<String>,
    volatility: Option<String>,
    engine: Option<ProducerReport>,
    replicator: Option<ReplicatorReport>,
    quadratic: bool,
}

#[derive(Serialize)]
struct ProducerReport {
    kind: Option<ProducerKind>,
    period: String,
    dx: String,
    dy: String,
    makes: Vec<ListedObject>,
}

#[derive(Serialize)]
struct ReplicatorReport {
    period: String,
    /// Where the copies are after one period.
    copies: Vec<[String; 2]>,
}

impl ReplicatorReport {
    fn of(species: Arc<Species>) -> Self {
        let copies = species.offspring.iter().map(|shift| [shift.x, shift.y].map(|cells| cells.to_string()));
        Self { period: species.period.to_string(), copies: copies.collect() }
    }
}

impl ProducerReport {
    fn of((species, products): (Arc<Species>, Products)) -> Self {
        Self {
            kind: species.producer,
            period: species.period.to_string(),
            dx: species.shift.x.to_string(),
            dy: species.shift.y.to_string(),
            makes: products
                .iter()
                .map(|(product, count)| ListedObject::new(Some(product), *count as u64, None))
                .collect(),
        }
    }
}

impl Report {
    fn of(verdict: &Verdict, details: Details) -> Self {
        let mut report = Self {
            kind: verdict.behaviour.name(),
            since: verdict.since.as_ref().map(ToString::to_string),
            checked: verdict.checked.as_ref().map(ToString::to_string),
            apgcode: details.apgcode,
            name: details.name,
            population: details.population.map(|range| range.map(|cells| cells.to_string())),
            size: details.size.map(|sides| sides.map(|side| side.to_string())),
            heat: details.heat.map(|heat| format!("{heat:.2}")),
            rules: details.rules,
            modulus: details.oscillation.map(|it| it.modulus.to_string()),
            rotor: details.oscillation.map(|it| it.rotor.to_string()),
            volatility: details.oscillation.map(|it| format!("{:.2}", it.volatility())),
            engine: details.producer.map(ProducerReport::of),
            replicator: details.replicator.map(ReplicatorReport::of),
            quadratic: details.is_quadratic,
            ..Self::default()
        };
        match &verdict.behaviour {
            Behaviour::Repeats { period, shift } => {
                report.period = Some(period.to_string());
                report.dx = Some(shift.x.to_string());
                report.dy = Some(shift.y.to_string());
            }
            Behaviour::Trend { period, growth, gains } => {
                report.gains = (!growth.is_zero()).then(|| gains.each_ref().map(ToString::to_string));
                report.period = Some(period.to_string());
                report.growth = (!growth.is_zero()).then(|| growth.to_string());
            }
            Behaviour::Dies | Behaviour::Unknown => {}
        }
        report
    }
}

impl Identify {
    pub(super) fn execute(self) -> Result<(), Failure> {
        let reach = match &self.max_generations {
            Some(count) => count.get()?.clone(),
            None => DEFAULT_MAX_GENERATIONS.into(),
        };
        let study = |universe: &mut Universe| {
            let (engine, start) = (&mut universe.engine, &universe.file.pattern);
            with_progress("Identifying", |control, _| {
                let verdict = identify(engine, start, &reach, control)?;
                Details::of(engine, start, &verdict, control).map(|details| (verdict, details))
            })
        };
        if self.each {
            return print_each(&self.input, self.json, |universe| {
                let (verdict, details) = study(universe)?;
                if self.json {
                    json_line(&Report::of(&verdict, details))
                } else {
                    Ok(details.headline(&verdict))
                }
            });
        }
        let (verdict, details) = study(&mut self.input.load()?)?;
        if self.json {
            return print_json(&Report::of(&verdict, details));
        }
        let mut out = io::stdout();
        writeln!(out, "{}", details.headline(&verdict))?;
        for (label, value) in details.lines() {
            writeln!(out, "{label}: {value}")?;
        }
        Ok(())
    }
}
