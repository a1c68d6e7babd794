//! The plots: population over time, and the engine's work for each step.

use std::f64::consts::LOG10_2;

use egui::{Context, TopBottomPanel, Ui};
use egui_plot::{GridInput, GridMark, Line, Plot, Points, VLine};

use crate::analysis::{Sample, Work};
use crate::app::files::Purpose;
use crate::app::{App, look};
use crate::count::{brief, grouped};
use crate::editor::Command;
use crate::geom::log2;

#[derive(Default)]
pub struct Plots {
    pub open: bool,
    linear: bool,
}

/// A plot that always shows all of its data.
fn fixed(id: &str) -> Plot<'_> {
    // A background of its own would take a run's time, wherever the processor does the drawing.
    let plot = Plot::new(id)
        .show_background(false)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false);
    // The wide range of spacings makes every line faint.
    plot.show_x(false)
        .show_y(false)
        .grid_spacing(1.0..=4000.0)
        .x_grid_spacer(marks(5.0))
        .y_grid_spacer(marks(3.5))
        .y_axis_min_width(40.0)
}

/// At most `count` or so marks, at multiples of 1, 2 or 5 times a power of ten.
fn marks(count: f64) -> impl Fn(GridInput) -> Vec<GridMark> {
    move |GridInput { bounds: (low, high), .. }| {
        let least = (high - low) / (count + 1.0);
        let unit = 10f64.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .into_iter()
            .map(|times| times * unit)
            .find(|step| *step >= least)
            .unwrap_or(10.0 * unit);
        let values =
            (0..12).map(|i| ((low / step).ceil() + f64::from(i)) * step).take_while(|value| *value <= high);
        // egui_plot labels a mark only if its step looks wide, so the step is given as the whole axis.
        values.map(|value| GridMark { value, step_size: high - low }).collect()
    }
}

/// `value` × 10^`power`, briefly.
fn tick(value: f64, power: f64) -> String {
    let exponent = value.abs().log10().floor();
    match exponent + power {
        _ if value == 0.0 => "0".into(),
        total if total < 5.0 => format!("{}", (value * 10f64.powf(power + 3.0)).round() / 1000.0),
        total => format!("{}e{total}", (value / 10f64.powf(exponent) * 100.0).round() / 100.0),
    }
}

impl App {
    pub(in crate::app) fn plots_panel(&mut self, context: &Context) {
        let height = (context.content_rect().height() * 0.3).min(240.0);
        TopBottomPanel::bottom("plots").exact_height(height).show_animated(context, self.plots.open, |ui| {
            ui.add_space(4.0);
            ui.columns_const(|[left, right]| {
                self.population_plot(left);
                work_plots(right, &self.snapshot.work);
            });
        });
    }

    fn population_plot(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.strong("Population");
            ui.selectable_value(&mut self.plots.linear, false, "Log-log");
            ui.selectable_value(&mut self.plots.linear, true, "Linear");
            if ui.button("CSV…").on_hover_text("Export the samples").clicked() {
                self.choose_file(Purpose::Csv);
            }
            if let Some(exponent) = self.snapshot.series.growth_exponent() {
                ui.label(format!("Growth exponent {exponent:.2}"))
                    .on_hover_text("The slope of the log-log plot: 1 for a gun, 2 for a breeder");
            }
        });
        let (samples, linear) = (self.snapshot.series.samples(), self.plots.linear);
        // A linear axis counts in a power of ten, which keeps it within the range of a float.
        let unit = [0, 1]
            .map(|axis| samples.iter().map(|sample| sample.logs[axis] * LOG10_2).fold(0.0, f64::max).floor());
        let unit = unit.map(|power| if power > 12.0 { power } else { 0.0 });
        let along = |log2: f64, axis: usize| {
            if linear { 10f64.powf(log2 * LOG10_2 - unit[axis]) } else { log2 * LOG10_2 }
        };
        let place = |sample: &Sample| [0, 1].map(|axis| along(sample.logs[axis], axis));
        let shown = || samples.iter().filter(|sample| place(sample).iter().all(|at| at.is_finite()));
        let label = |axis: usize| {
            move |mark: GridMark, _: &_| match mark.value {
                value if linear => tick(value, unit[axis]),
                value if value < 5.0 => tick(10f64.powf(value).round(), 0.0),
                value if (value - value.round()).abs() < 1e-6 => format!("1e{value:.0}"),
                value => tick(10f64.powf(value.fract()), value.floor()),
            }
        };
        let now = along(log2(&self.snapshot.state.generation), 0);
        let plot =
            fixed("population").x_axis_formatter(label(0)).y_axis_formatter(label(1)).show(ui, |plot| {
                plot.line(
                    Line::new("", shown().map(place).collect::<Vec<_>>())
                        .color(look::BLUE)
                        .width(1.8)
                        .allow_hover(false),
                );
                if now.is_finite() {
                    plot.vline(VLine::new("", now).color(look::AMBER).allow_hover(false));
                }
                let pointer = plot.pointer_coordinate().filter(|_| plot.response().hovered())?;
                let distance = |sample: &&Sample| (place(sample)[0] - pointer.x).abs();
                let nearest = shown().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
                plot.points(Points::new("", place(nearest)).radius(4.0).color(look::BLUE).allow_hover(false));
                Some(nearest.clone())
            });
        let Some(Sample { generation, population, .. }) = plot.inner else { return };
        let exact = |value| if log2(value) < 400.0 { grouped(value) } else { brief(value) };
        let text = format!(
            "Generation {}\nPopulation {}\nClick to go there",
            exact(&generation),
            exact(&population)
        );
        if plot.response.on_hover_text_at_pointer(text).clicked() {
            self.travel(Command::GoTo { generation, continues: false });
        }
    }
}

fn work_plots(ui: &mut Ui, work: &[Work]) {
    type Measure = (&'static str, fn(&Work) -> Option<f64>);
    let measures: [[Measure; 2]; 2] = [
        [
            ("Step time, ms", |work| Some(work.seconds * 1e3)),
            ("Memo hits, %", |work| work.hit_rate.map(|rate| rate * 100.0)),
        ],
        [
            ("Nodes, thousands", |work| Some(work.squares as f64 / 1e3)),
            ("Memory, MiB", |work| Some(work.bytes as f64 / 1048576.0)),
        ],
    ];
    let height = (ui.available_height() / 2.0 - 26.0).max(10.0);
    ui.columns(2, |columns| {
        for (ui, pair) in columns.iter_mut().zip(measures) {
            for (title, measure) in pair {
                let points: Vec<[f64; 2]> =
                    work.iter().filter_map(|work| Some([work.number as f64, measure(work)?])).collect();
                let latest =
                    work.last().and_then(measure).map(|value| format!(":  {value:.1}")).unwrap_or_default();
                ui.small(format!("{title}{latest}")).on_hover_text(
                    "For each step. Red lines are collections. Steps that bypass the memo have no hit rate.",
                );
                fixed(title)
                    .height(height)
                    .show_axes([false, true])
                    .include_y(0.0)
                    .y_grid_spacer(marks(2.0))
                    .y_axis_formatter(|mark, _| tick(mark.value, 0.0))
                    .show_grid([false, true])
                    .show(ui, |plot| {
                        work.iter()
                            .filter(|work| work.collected)
                            .for_each(|work| plot.vline(VLine::new("", work.number as f64).color(look::RED)));
                        plot.points(
                            Points::new("", points.last().copied().into_iter().collect::<Vec<_>>())
                                .color(look::GREEN)
                                .radius(2.5),
                        );
                        plot.line(Line::new("", points).color(look::GREEN).width(1.5));
                    });
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::tick;

    #[test]
    fn a_tick_keeps_its_power_of_ten() {
        let ticks = [(0.0, 20.0), (2.5, 0.0), (3.162, 4.0), (3.162, 5.0), (250_000.0, 0.0), (1.5, 3000.0)];
        assert_eq!(
            ticks.map(|(value, power)| tick(value, power)),
            ["0", "2.5", "31620", "3.16e5", "2.5e5", "1.5e3000"]
        );
    }
}
