//! The boxes that take one typed value, and check it as it is typed. Each holds what has been typed.

use lightcone_core::count::{brief, brief_signed, brief_size, parse_count, parse_signed, parse_size};
use lightcone_core::editor::Command;
use lightcone_core::error::{Error, Result, plain};
use lightcone_core::formats::{self, Bookmark, Comment};
use lightcone_core::geom::{Point, check_limit};
use lightcone_core::velocity::Velocity;
use lightcone_documents::document::{Destination, Output, Snapshot};
use num_traits::{CheckedSub, Zero};

use super::file_chooser::{can_be_listed, typed_path};
use super::form::{Dialog, Form, Reading};
use crate::model::intent::Intent;
use crate::model::purpose::Purpose;
use crate::model::scene::Scene;
use crate::model::view::Tracking;

const WIDTH: f32 = 380.0;

pub struct GoTo(pub String);

fn read_generation(text: &str, snapshot: &Snapshot) -> Result<Reading<Command>> {
    let now = &snapshot.pattern.generation;
    let text = text.trim();
    if let Some(number) = text.strip_prefix('=') {
        let number = parse_count(number)?;
        let description =
            format!("The present becomes generation {}, and the start of the timeline.", brief(&number));
        return Ok(Reading { value: Command::Restart(number), description });
    }
    let generation = match text.strip_prefix(['-', '−']) {
        Some(count) => now.checked_sub(&parse_count(count)?),
        None if text.starts_with('+') => Some(now + parse_count(text)?),
        None => Some(parse_count(text)?),
    };
    let Some(value) = generation.filter(|generation| *generation >= snapshot.span.first) else {
        let first = brief(&snapshot.span.first);
        let why =
            format!("the timeline starts at generation {first}, and Life cannot be run backwards from there");
        return Err(Error::Invalid(why));
    };
    check_limit(&value, "the generation")?;
    Ok(Reading {
        description: format!(
            "Generation {}. You can type 1e12, 2^64, +100 or -1, or =0 to make the present the start.",
            brief(&value)
        ),
        value: Command::GoTo(value),
    })
}

impl Dialog for GoTo {
    fn show(&mut self, form: &mut Form, scene: &Scene) {
        form.title("Go to generation", WIDTH);
        let command = form.field(&mut self.0, |text| read_generation(text, scene.snapshot));
        form.submit("Go", command.map(Intent::from));
    }
}

pub struct GoToCell(pub String);

fn read_cell(text: &str) -> Result<Reading<Point>> {
    let text = text.trim().trim_matches(['(', ')']).trim();
    // A comma may also group digits, so a plainer separator comes first.
    let separator =
        [";", ", ", ",", " "].into_iter().find(|separator| text.contains(separator)).unwrap_or(",");
    let [x, y] = text.split(separator).filter(|part| !part.is_empty()).collect::<Vec<_>>()[..] else {
        return Err(Error::Invalid(
            "type x and y with a comma and a space between them, as in -120, 1e6".into(),
        ));
    };
    let value = Point::new(parse_signed(x)?, parse_signed(y)?);
    let description =
        format!("Column {}, row {}. Rows count downward.", brief_signed(&value.x), brief_signed(&value.y));
    Ok(Reading { value, description })
}

impl Dialog for GoToCell {
    fn show(&mut self, form: &mut Form, _: &Scene) {
        form.title("Go to x, y", WIDTH);
        let cell = form.field(&mut self.0, read_cell);
        form.submit("Go", cell.map(Intent::CentreOn));
    }
}

pub struct FollowAt(String);

impl FollowAt {
    pub fn new(tracking: &Tracking) -> Self {
        Self(if let Tracking::Follow(velocity) = tracking { velocity.to_string() } else { "c/4 SE".into() })
    }
}

impl Dialog for FollowAt {
    fn show(&mut self, form: &mut Form, _: &Scene) {
        form.title("Follow at a velocity", WIDTH);
        let velocity = form.field(&mut self.0, |text| {
            let value: Velocity = text.parse()?;
            let Velocity { shift, period } = &value;
            let description = format!("{} right and {} down in {period} generations.", shift.x, shift.y);
            Ok(Reading { value, description })
        });
        form.submit("Follow", velocity.map(Intent::Follow));
    }
}

#[derive(Default)]
pub struct NameStamp(String);

impl Dialog for NameStamp {
    fn show(&mut self, form: &mut Form, _: &Scene) {
        /// The longest name of a stamp, in bytes. Most systems allow 255 in a file's name.
        const LONGEST_NAME: usize = 200;
        form.title("Keep as a stamp", WIDTH);
        let name = form.field(&mut self.0, |text| {
            if text.len() > LONGEST_NAME {
                return Err(Error::Invalid("that name is too long".into()));
            }
            let value = Some(plain(text.trim())).filter(|name| !name.is_empty());
            Ok(Reading { value, description: "Its name in the library, under My stamps.".into() })
        });
        form.submit("Keep", name.flatten().map(Intent::KeepStamp));
    }
}

pub struct NameBookmark(pub Bookmark);

impl Dialog for NameBookmark {
    fn show(&mut self, form: &mut Form, scene: &Scene) {
        form.title("Bookmark this view", WIDTH);
        let name = form.field(&mut self.0.name, |text| {
            let value = Some(plain(text.trim())).filter(|name| !name.is_empty());
            Ok(Reading {
                value,
                description: "Its name in View, Go to. It is saved among the comments.".into(),
            })
        });
        let with_bookmark = |name: String| {
            let is_other = |comment: &&Comment| Bookmark::of(comment).is_none_or(|old| old.name != name);
            let others = scene.snapshot.comments.iter().filter(is_other).cloned();
            let new = Bookmark { name: name.clone(), ..self.0.clone() };
            Command::Describe(others.chain([new.comment()]).collect()).into()
        };
        form.submit("Add", name.flatten().map(with_bookmark));
    }
}

pub struct SetStep(pub String);

impl Dialog for SetStep {
    fn show(&mut self, form: &mut Form, _: &Scene) {
        form.title("Generations in a step", WIDTH);
        let step = form.field(&mut self.0, |text| {
            let value = parse_count(text)?;
            if value.is_zero() {
                return Err(Error::Invalid("a step is at least 1".into()));
            }
            Ok(Reading {
                value,
                description: "30 strobes a glider gun, and 35328 is one tick of a metapixel.".into(),
            })
        });
        form.submit("Set", step.map(Intent::SetStep));
    }
}

pub struct Fill(String);

impl Fill {
    pub fn new(last_typed: Option<&str>) -> Self {
        Self(last_typed.unwrap_or("50").into())
    }
}

impl Dialog for Fill {
    fn show(&mut self, form: &mut Form, _: &Scene) {
        form.title("Random fill", WIDTH);
        let density =
            form.field(&mut self.0, |text| match text.trim().trim_end_matches('%').trim().parse::<f64>() {
                Ok(percent @ 0.0..=100.0) => {
                    let description = format!("{percent}% of the selected cells will be alive.");
                    Ok(Reading { value: percent / 100.0, description })
                }
                _ => Err(Error::Invalid("type a percentage from 0 to 100".into())),
            });
        form.submit("Fill", density.map(|density| Intent::Fill { density, typed: self.0.clone() }));
    }
}

pub struct Memory(String);

impl Memory {
    pub fn new(bytes: usize) -> Self {
        Self(format!("{}M", bytes >> 20))
    }
}

impl Dialog for Memory {
    fn show(&mut self, form: &mut Form, _: &Scene) {
        form.title("Memory cap", WIDTH);
        let bytes = form.field(&mut self.0, |text| {
            let value = if text.trim().is_empty() { None } else { Some(parse_size(text)?) };
            let size = value.map_or("Half of the machine's memory".into(), brief_size);
            let description =
                format!("{size} for all tabs, taken only as needed. Leave the box empty for the default.");
            Ok(Reading { value, description })
        });
        form.submit("Set", bytes.map(Intent::SetMemory));
    }
}

pub struct TypePath {
    pub purpose: Purpose,
    pub text: String,
}

impl Dialog for TypePath {
    fn show(&mut self, form: &mut Form, _: &Scene) {
        form.title(self.purpose.title(), 560.0);
        let path = form.field(&mut self.text, |text| {
            let path = typed_path(text);
            let (is_usable, description) = match self.purpose {
                Purpose::Open => (path.is_file(), "Type the path of a pattern file that exists.".into()),
                Purpose::Folder | Purpose::Zip => {
                    (can_be_listed(&path), "Type the path of a folder or a zip that exists.".into())
                }
                Purpose::Script => (path.is_file(), "Type the path of a .lua or a .py file.".into()),
                Purpose::ScriptsFolder
                | Purpose::GollyFolder
                | Purpose::ForScript { is_folder: true, .. } => {
                    (path.is_dir(), "Type the path of a folder that exists.".into())
                }
                Purpose::ForScript { is_new, .. } => {
                    (path.is_file() || (is_new && !path.is_dir()), "Type the path of a file.".into())
                }
                Purpose::Write(Output::Pattern) => (
                    !path.is_dir(),
                    format!("End the name in {}; .gz may follow.", formats::writable_extensions()),
                ),
                Purpose::Write(_) => (!path.is_dir(), "Type the path of the file to write.".into()),
            };
            Ok(Reading { value: (is_usable && path.file_name().is_some()).then_some(path), description })
        });
        let chosen =
            |path| Intent::FileChosen(self.purpose.clone(), Destination { path, may_replace: false });
        let verb = match self.purpose {
            Purpose::Script => "Run",
            Purpose::ScriptsFolder | Purpose::GollyFolder | Purpose::ForScript { .. } => "Choose",
            _ if self.purpose.extension().is_some() => "Save",
            _ => "Open",
        };
        form.submit(verb, path.flatten().map(chosen));
    }
}
