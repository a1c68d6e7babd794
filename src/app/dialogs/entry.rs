//! The boxes that take one typed value, and check it as it is typed.

use num_traits::{CheckedSub, Zero};

use super::Form;
use crate::app::App;
use crate::app::files::{Purpose, typed_path};
use crate::count::{brief, brief_size, parse_count, parse_size};
use crate::editor::Command;
use crate::error::Error;
use crate::geom::check_limit;
use crate::rule::{NAMED, Rule};
use crate::worker::Request;

impl App {
    pub(super) fn go_to_box(&mut self, form: &mut Form, text: &mut String) {
        form.title("Go to generation", 380.0);
        let (now, first) = (&self.snapshot.state.generation, &self.snapshot.span.first);
        let generation = form.field(text, |text| {
            let generation = match text.trim().strip_prefix(['-', '−']) {
                Some(count) => now.checked_sub(&parse_count(count)?),
                None if text.trim().starts_with('+') => Some(now + parse_count(text)?),
                None => Some(parse_count(text)?),
            };
            let early = || {
                Error::Invalid(format!(
                    "the timeline starts at generation {}, and Life cannot be run backwards from there",
                    brief(first)
                ))
            };
            let generation = generation.filter(|generation| generation >= first).ok_or_else(early)?;
            check_limit(&generation, "the generation")?;
            let description =
                format!("Generation {}. You can type 1e12, 2^64, +100 or -1.", brief(&generation));
            Ok((generation, description))
        });
        if let Some(generation) = form.submit("Go", generation) {
            self.travel(Command::GoTo { generation, continues: false });
        }
    }

    pub(super) fn step_box(&mut self, form: &mut Form, text: &mut String) {
        form.title("Generations in a step", 380.0);
        let step = form.field(text, |text| match parse_count(text)? {
            step if step.is_zero() => Err(Error::Invalid("a step is at least 1".into())),
            step => Ok((step, "30 strobes a glider gun, and 35328 is one tick of a metapixel.".into())),
        });
        if let Some(step) = form.submit("Set", step) {
            self.worker.steer(|drive| drive.set_step(step));
        }
    }

    pub(super) fn rule_box(&mut self, form: &mut Form, text: &mut String) {
        form.title("Rule", 440.0);
        let bounds = self.snapshot.state.plane.bounds();
        let rule = form.field(text, |text| {
            let rule: Rule = text.parse()?;
            let name = NAMED.iter().find(|(_, notation)| *notation == rule.unbounded().to_string());
            let name = name.map(|(name, _)| format!(" ({name})")).unwrap_or_default();
            let cropped =
                rule.grid().zip(bounds.as_ref()).is_some_and(|(grid, bounds)| grid.margin(bounds) < 0.into());
            let description = format!(
                "{rule}{name}{}",
                if cropped { ". Cells outside this grid will be removed." } else { "" }
            );
            Ok((rule, description))
        });
        form.ui.add_space(6.0);
        form.ui.horizontal_wrapped(|ui| {
            for (name, notation) in NAMED {
                if ui.button(*name).on_hover_text(*notation).clicked() {
                    *text = format!("{notation}{}", text.find(':').map_or("", |grid| &text[grid..]));
                }
            }
        });
        form.ui.weak("Also B2-a/S12, B2/S34H, W110 or MAP…, with a grid such as :T100,100.");
        if let Some(rule) = form.submit("Set", rule) {
            self.command(Command::SetRule(rule));
        }
    }

    pub(super) fn fill_box(&mut self, form: &mut Form, text: &mut String) {
        form.title("Random fill", 380.0);
        let density = form.field(text, |text| {
            let percent = text
                .trim()
                .trim_end_matches('%')
                .trim()
                .parse::<f64>()
                .ok()
                .filter(|percent| (0.0..=100.0).contains(percent));
            let percent = percent.ok_or_else(|| Error::Invalid("type a percentage from 0 to 100".into()))?;
            Ok((percent / 100.0, format!("{percent}% of the selected cells will be alive.")))
        });
        if let Some(density) = form.submit("Fill", density) {
            self.dialogs.last_density = Some(text.clone());
            self.command(Command::RandomFill { density, seed: fastrand::u64(..) });
        }
    }

    pub(super) fn memory_box(&mut self, form: &mut Form, text: &mut String) {
        form.title("Memory cap", 380.0);
        let bytes = form.field(text, |text| {
            let bytes = Some(text).filter(|text| !text.trim().is_empty()).map(parse_size).transpose()?;
            let size = bytes.map_or("Half of the machine's memory".into(), brief_size);
            Ok((bytes, format!("{size}, taken only as needed. Leave the box empty for the default.")))
        });
        if let Some(bytes) = form.submit("Set", bytes) {
            self.settings.now.memory = bytes;
            self.worker
                .send(Request::SetMemory(bytes.unwrap_or_else(|| crate::options::Options::default().memory)));
        }
    }

    pub(super) fn path_box(&mut self, form: &mut Form, purpose: &Purpose, text: &mut String) {
        form.title(purpose.title(), 560.0);
        let path = form.field(text, |text| {
            let path = typed_path(text);
            let (fine, help) = match purpose {
                Purpose::Open => (path.is_file(), "Type the path of a pattern file that exists."),
                Purpose::Folder => (path.is_dir(), "Type the path of a folder that exists."),
                Purpose::Save => {
                    (!path.is_dir(), "End the name in .rle, .mc, .cells or .lif; .gz may follow.")
                }
                Purpose::Picture(_) | Purpose::Csv => (!path.is_dir(), "Type the path of the file to write."),
            };
            Ok(((fine && path.file_name().is_some()).then_some(path), help.into()))
        });
        if let Some(path) = form.submit(
            if matches!(purpose, Purpose::Open | Purpose::Folder) { "Open" } else { "Save" },
            path.flatten(),
        ) {
            self.chosen(purpose.clone(), path, false);
        }
    }
}
