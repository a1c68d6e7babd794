//! The plots: population over time, and the engine's work for each step.

use std::collections::VecDeque;
use std::f64::consts::LOG10_2;

use egui::{Context, Label, RichText, TopBottomPanel, Ui};
use egui_plot::{GridInput, GridMark, Line, Plot, PlotUi, Points, VLine};
use lightcone_core::analysis::{Sample, StepCost};
use lightcone_core::count::{brief, grouped};
use lightcone_core::editor::Command;
use lightcone_core::geom::log2;
use lightcone_documents::document::Output;
use num_bigint::BigUint;

use crate::model::action::WindowAction;
use crate::model::intent::Intent;
use crate::model::look;
use crate::model::purpose::Purpose;
use crate::model::scene::Scene;

const SHARE_OF_WINDOW: f32 = 0.3;
const TALLEST: f32 = 240.0;
/// A tick below 10 to this power is written out in full.
const PLAIN_TICK_DIGITS: f64 = 5.0;
/// Past 10 to this power, a linear axis counts in a power of ten, which keeps it within a float's range.
const LARGEST_PLAIN_AXIS: f64 = 12.0;
/// Up to 2 to this power, a tooltip gives every digit.
const LARGEST_EXACT_TIP: f64 = 400.0;
/// The label of a mark within this share of an axis from its end would be cut off.
const LABEL_ROOM: f64 = 0.03;
const MOST_MARKS: u8 = 12;
/// A run of more generations than this is probably from Hyperspeed, and its plot starts out with logarithmic axes.
const LONGEST_LINEAR_RUN: u32 = 100_000;
/// In a panel narrower than this many points, the engine's four plots stand in two rows.
const WIDTH_FOR_ONE_ROW: f32 = 440.0;

/// A plot that always shows all of its data.
fn fixed_plot(id: &str) -> Plot<'_> {
    Plot::new(id)
        // A background of its own would take a run's time, wherever the processor does the drawing.
        .show_background(false)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .show_x(false)
        .show_y(false)
        // A wide range of spacings makes every line faint.
        .grid_spacing(1.0..=4000.0)
        .y_axis_min_width(40.0)
}

/// Returns a function that puts up to about `count` marks on an axis, at multiples of 1, 2 or 5 times a power of ten.
/// No mark is below zero, and each has a label of its own.
fn marks(count: f64, label: impl Fn(f64) -> String) -> impl Fn(GridInput) -> Vec<GridMark> {
    move |GridInput { bounds: (low, high), .. }| {
        let least_step = (high - low) / (count + 1.0);
        let unit = 10f64.powf(least_step.log10().floor());
        let round_steps = [1.0, 2.0, 5.0].map(|times| times * unit);
        let step = round_steps.into_iter().find(|step| *step >= least_step).unwrap_or(10.0 * unit);
        let first = (low / step).ceil().max(0.0);
        let mut values: Vec<f64> = (0..MOST_MARKS)
            .map(|i| (first + f64::from(i)) * step)
            .take_while(|value| *value <= high - (high - low) * LABEL_ROOM)
            .collect();
        values.dedup_by_key(|value| label(*value));
        // egui_plot labels a mark only if its step looks wide, so the step is given as the whole axis.
        values.into_iter().map(|value| GridMark { value, step_size: high - low }).collect()
    }
}

/// Writes `value` × 10^`power` briefly, as the label of a tick.
fn tick(value: f64, power: f64) -> String {
    let rounded = |value: f64, places: i32| (value * 10f64.powi(places)).round() / 10f64.powi(places);
    if value == 0.0 {
        return "0".into();
    }
    let own_power = value.abs().log10().floor();
    if own_power + power < PLAIN_TICK_DIGITS {
        return rounded(value * 10f64.powf(power), 3).to_string();
    }
    format!("{}e{}", rounded(value / 10f64.powf(own_power), 2), own_power + power)
}

#[derive(Clone, Copy)]
enum Axis {
    /// A linear axis, which counts in units of 10 to this power.
    Linear(f64),
    Logarithmic,
}

impl Axis {
    /// Returns a linear axis that suits the values with these base-2 logarithms.
    fn linear(logs: impl Iterator<Item = f64>) -> Self {
        let power = (logs.fold(0.0, f64::max) * LOG10_2).floor();
        Self::Linear(if power > LARGEST_PLAIN_AXIS { power } else { 0.0 })
    }

    /// Where the value with this base-2 logarithm lies.
    fn place(self, log2: f64) -> f64 {
        match self {
            Self::Linear(power) => 10f64.powf(log2 * LOG10_2 - power),
            Self::Logarithmic => log2 * LOG10_2,
        }
    }

    /// About `count` marks, each at a round number. On a long logarithmic axis those are powers of ten.
    fn marks(self, count: f64, input: GridInput) -> Vec<GridMark> {
        let (low, high) = input.bounds;
        match self {
            Self::Linear(_) => marks(count, |place| self.label(place))(input),
            Self::Logarithmic if high - low >= 2.0 => {
                let mut powers = marks(count.min(high - low - 1.0), |place| self.label(place))(input);
                powers.retain(|mark| mark.value.fract() == 0.0);
                powers
            }
            // Over less than two powers of ten, the numbers are made round and then placed by their logarithms.
            Self::Logarithmic => {
                let power = low.floor().max(0.0);
                let bounds = (10f64.powf(low - power), 10f64.powf(high - power));
                let place = |value: f64| value.log10() + power;
                let round = marks(count, |value| self.label(place(value)))(GridInput { bounds, ..input });
                round
                    .iter()
                    .map(|mark| GridMark { value: place(mark.value), step_size: high - low })
                    .collect()
            }
        }
    }

    fn label(self, place: f64) -> String {
        match self {
            Self::Linear(0.0) => tick(place.floor(), 0.0),
            Self::Linear(power) => tick(place, power),
            Self::Logarithmic if place < PLAIN_TICK_DIGITS => tick(10f64.powf(place).round(), 0.0),
            Self::Logarithmic if (place - place.round()).abs() < 1e-6 => format!("1e{place:.0}"),
            Self::Logarithmic => tick(10f64.powf(place.fract()), place.floor()),
        }
    }
}

#[derive(Default)]
pub struct Plots {
    /// Whether the user has chosen linear axes. Until the user chooses it is `None`, and the length of the run decides.
    is_linear: Option<bool>,
    shows_engine: bool,
}

impl Plots {
    pub fn show(&mut self, context: &Context, scene: &Scene) -> Vec<Intent> {
        let mut intents = Vec::new();
        let height = (context.content_rect().height() * SHARE_OF_WINDOW).min(TALLEST);
        TopBottomPanel::bottom("plots").exact_height(height).show_animated(
            context,
            scene.choices.shows_plots,
            |ui| {
                ui.add_space(4.0);
                ui.horizontal(|ui| {
                    if look::icon_button(ui, look::icon::X, "Close the plots").clicked() {
                        intents.push(WindowAction::Plots.into());
                    }
                    intents.extend(self.controls(ui, scene));
                });
                let plots = &scene.snapshot.plots;
                if self.shows_engine && !plots.costs.is_empty() {
                    cost_plots(ui, &plots.costs);
                } else if !self.shows_engine && plots.populations.samples().len() > 1 {
                    intents.extend(self.population_plot(ui, scene));
                } else {
                    ui.centered_and_justified(|ui| ui.weak("Run the pattern to see its plot."));
                }
            },
        );
        intents
    }

    fn is_linear(&self, scene: &Scene) -> bool {
        self.is_linear.unwrap_or_else(|| scene.snapshot.span.last <= LONGEST_LINEAR_RUN.into())
    }

    fn controls(&mut self, ui: &mut Ui, scene: &Scene) -> Option<Intent> {
        ui.selectable_value(&mut self.shows_engine, false, "Population");
        ui.selectable_value(&mut self.shows_engine, true, "Engine");
        if self.shows_engine {
            return None;
        }
        ui.separator();
        for (is_linear, label) in [(true, "Linear"), (false, "Log-log")] {
            if ui.selectable_label(self.is_linear(scene) == is_linear, label).clicked() {
                self.is_linear = Some(is_linear);
            }
        }
        let exports = ui.button("CSV…").on_hover_text("Export the samples").clicked();
        if let Some(exponent) = scene.snapshot.plots.populations.growth_exponent() {
            let tip =
                "The growth exponent, which is the slope of the log-log plot: 1 for a gun, 2 for a breeder";
            ui.add(Label::new(exponent_text(exponent)).truncate()).on_hover_text(tip);
        }
        exports.then_some(Intent::ChooseFile(Purpose::Write(Output::Populations)))
    }

    fn population_plot(&self, ui: &mut Ui, scene: &Scene) -> Option<Intent> {
        let samples = scene.snapshot.plots.populations.samples();
        let [x, y] = [0, 1].map(|axis| {
            if self.is_linear(scene) {
                Axis::linear(samples.iter().map(|sample| sample.logs[axis]))
            } else {
                Axis::Logarithmic
            }
        });
        let placed =
            samples.iter().map(|sample| ([x.place(sample.logs[0]), y.place(sample.logs[1])], sample));
        let placed: Vec<_> = placed.filter(|(place, _)| place.iter().all(|at| at.is_finite())).collect();
        let present = x.place(log2(&scene.snapshot.pattern.generation));
        let plot = fixed_plot("population")
            .show_grid([false, true])
            .x_axis_label("Generation")
            .y_axis_label("Population")
            .x_grid_spacer(|input| x.marks(5.0, input))
            .y_grid_spacer(|input| y.marks(3.5, input))
            .x_axis_formatter(|mark, _| x.label(mark.value))
            .y_axis_formatter(|mark, _| y.label(mark.value))
            .show(ui, |plot| draw_populations(plot, &placed, present));

        let Sample { generation, population, .. } = plot.inner?;
        let exact =
            |value: &BigUint| if log2(value) < LARGEST_EXACT_TIP { grouped(value) } else { brief(value) };
        let tip =
            format!("Generation {}\nPopulation {}\nClick to go there", exact(generation), exact(population));
        plot.response
            .on_hover_text_at_pointer(tip)
            .clicked()
            .then(|| Command::GoTo(generation.clone()).into())
    }
}

fn exponent_text(exponent: f64) -> String {
    // Adding zero turns -0 into 0.
    let rounded = (exponent * 100.0).round() / 100.0 + 0.0;
    format!("Exponent {rounded:.2}")
}

/// Draws the curve of the population, and a line at the present. Returns the sample nearest to the pointer, if that is
/// over the plot.
fn draw_populations<'a>(
    plot: &mut PlotUi,
    placed: &[([f64; 2], &'a Sample)],
    present: f64,
) -> Option<&'a Sample> {
    let points: Vec<[f64; 2]> = placed.iter().map(|(place, _)| *place).collect();
    plot.line(Line::new("", points).color(look::BLUE).width(1.8).allow_hover(false));
    if present.is_finite() {
        plot.vline(VLine::new("", present).color(look::AMBER).allow_hover(false));
    }
    if !plot.response().hovered() {
        return None;
    }
    let pointer = plot.pointer_coordinate()?;
    let distance = |[x, _]: [f64; 2]| (x - pointer.x).abs();
    let &(place, sample) = placed.iter().min_by(|(a, _), (b, _)| distance(*a).total_cmp(&distance(*b)))?;
    plot.points(Points::new("", place).radius(4.0).color(look::BLUE).allow_hover(false));
    Some(sample)
}

fn cost_plots(ui: &mut Ui, costs: &VecDeque<StepCost>) {
    const TITLE_HEIGHT: f32 = 26.0;
    const MIB: f64 = (1 << 20) as f64;
    type Measure = fn(&StepCost) -> Option<f64>;
    let plots: [(&str, Measure); 4] = [
        ("Step, ms", |cost| Some(cost.seconds * 1e3)),
        ("Memo hits, %", |cost| Some(cost.hit_rate? * 100.0)),
        ("Nodes, 1000s", |cost| Some(cost.squares as f64 / 1e3)),
        ("Memory, MiB", |cost| Some(cost.bytes as f64 / MIB)),
    ];
    let rows = if ui.available_width() < WIDTH_FOR_ONE_ROW { 2 } else { 1 };
    let height = (ui.available_height() / rows as f32 - TITLE_HEIGHT).max(10.0);
    ui.columns(plots.len() / rows, |columns| {
        for (i, (title, measure)) in plots.into_iter().enumerate() {
            cost_plot(&mut columns[i / rows], title, height, costs, measure);
        }
    });
}

fn cost_plot(
    ui: &mut Ui,
    title: &str,
    height: f32,
    costs: &VecDeque<StepCost>,
    measure: fn(&StepCost) -> Option<f64>,
) {
    let points: Vec<[f64; 2]> =
        costs.iter().filter_map(|cost| Some([cost.number as f64, measure(cost)?])).collect();
    let latest = costs.back().and_then(measure).map(|value| format!(":  {value:.1}")).unwrap_or_default();
    let tip = "For each step. Red lines are collections. Steps that bypass the memo have no hit rate.";
    ui.add(Label::new(RichText::new(format!("{title}{latest}")).small()).truncate()).on_hover_text(tip);
    fixed_plot(title)
        .height(height)
        .show_axes([false, true])
        .show_grid([false, true])
        .include_y(0.0)
        .y_grid_spacer(marks(2.0, |value| tick(value, 0.0)))
        .y_axis_formatter(|mark, _| tick(mark.value, 0.0))
        .show(ui, |plot| {
            for cost in costs.iter().filter(|cost| cost.collected) {
                plot.vline(VLine::new("", cost.number as f64).color(look::RED));
            }
            if let Some(&last) = points.last() {
                plot.points(Points::new("", last).color(look::GREEN).radius(2.5));
            }
            plot.line(Line::new("", points).color(look::GREEN).width(1.5));
        });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_tick_is_negative_or_repeated_and_no_exponent_is_minus_zero() {
        for (axis, bounds) in [
            (Axis::Logarithmic, (-0.5, 0.5)),
            (Axis::Linear(0.0), (-0.5, 1.5)),
            (Axis::Logarithmic, (0.69, 0.71)),
        ] {
            let marks = axis.marks(5.0, GridInput { bounds, base_step_size: 1.0 });
            let labels: Vec<f64> = marks.iter().map(|mark| axis.label(mark.value).parse().unwrap()).collect();
            assert!(labels[0] >= 0.0 && labels.is_sorted_by(|a, b| a < b), "{labels:?}");
        }
        assert_eq!([-0.001, -0.5].map(exponent_text), ["Exponent 0.00", "Exponent -0.50"]);
    }

    #[test]
    fn a_logarithmic_axis_has_round_ticks() {
        let labels = |bounds| {
            let marks = Axis::Logarithmic.marks(5.0, GridInput { bounds, base_step_size: 1.0 });
            marks.iter().map(|mark| Axis::Logarithmic.label(mark.value)).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(labels((1.55, 1.95)), "40 50 60 70 80");
        assert_eq!(labels((0.0, 2.26)), "1 10 100");
        assert_eq!(labels((0.0, 19.0)), "1 1e5 1e10 1e15");
    }

    #[test]
    fn a_tick_keeps_its_power_of_ten() {
        let ticks = [(0.0, 20.0), (2.5, 0.0), (3.162, 4.0), (3.162, 5.0), (250_000.0, 0.0), (1.5, 3000.0)];
        assert_eq!(
            ticks.map(|(value, power)| tick(value, power)),
            ["0", "2.5", "31620", "3.16e5", "2.5e5", "1.5e3000"]
        );
    }
}
