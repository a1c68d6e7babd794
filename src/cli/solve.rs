//! `lightcone solve`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, Subcommand};
use lightcone_core::control::Control;
use lightcone_core::count::{parse_signed, parse_small_count};
use lightcone_core::editor::PasteMode;
use lightcone_core::error::{Error, Result, quoted};
use lightcone_core::formats::{Holdings, PatternFile, Saver, is_apgcode};
use lightcone_core::geom::{Cell, Point, Rect, check_limit};
use lightcone_core::objects::CellList;
use lightcone_core::pattern::Pattern;
use lightcone_core::rule::Rule;
use lightcone_core::solve::{
    AreaSymmetry, Conclusion, DEFAULT_SECONDS, Limits, Product, Puzzle, Repetition, Replacement, Site,
    first_solution, synthesise, usual_margin,
};
use lightcone_core::universe::Universe;
use num_bigint::{BigInt, BigUint};
use num_traits::{CheckedSub, Zero};
use serde::Serialize;

use super::count::Count;
use super::input::{Allowance, RuleChoice, is_standard_stream, load};
use super::messages::Failure;
use super::output::{ReplacedInput, check_destination, is_own_input, save};
use super::progress::with_progress;

#[derive(Subcommand)]
pub enum Solve {
    /// Find cells that turn into a pattern
    Parent(Parent),
    /// Add cells within an area, so that the whole is a still life, an oscillator or a spaceship
    Repeat(Repeat),
    /// Add gliders, so that the whole turns into one object, or dies
    Collide(Collide),
}

#[derive(Args)]
pub struct Parent {
    /// A pattern in any supported format, or - for standard input
    file: PathBuf,
    /// How far back to go
    #[arg(long, value_name = "N", default_value = "1", value_parser = Count::parse)]
    generations: Count,
    /// How far outside the pattern's bounds the cells may lie [default: one more than the generations]
    #[arg(long, value_name = "N", value_parser = Count::parse)]
    margin: Option<Count>,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
pub struct Repeat {
    /// The cells to keep, in any supported format, or - for standard input
    file: Option<PathBuf>,
    /// Where cells may be added: the left column, the top row, the width and the height
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, value_parser = parse_area)]
    area: Rect,
    /// The exact period
    #[arg(long, value_name = "P", default_value = "1", value_parser = Count::parse)]
    period: Count,
    /// How far to the right and down it moves in one period
    #[arg(long, value_name = "DX,DY", default_value = "0,0", allow_hyphen_values = true, value_parser = parse_shift)]
    shift: Cell,
    /// One of Catagolue's, such as C2, D2_+1 or D8, about the middle of the area
    #[arg(long, value_name = "S", default_value = "C1", value_parser = str::parse::<AreaSymmetry>)]
    symmetry: AreaSymmetry,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
pub struct Collide {
    /// The cells to hit, in any supported format, or - for standard input
    file: Option<PathBuf>,
    /// How many gliders to add
    #[arg(long, value_name = "N", value_parser = Count::parse)]
    gliders: Count,
    /// All that is to be left: an object's apgcode, such as xs4_33, or the word nothing
    #[arg(long, value_name = "APGCODE|nothing", value_parser = parse_product)]
    makes: String,
    #[command(flatten)]
    common: Common,
}

/// The arguments of all three.
#[derive(Args)]
struct Common {
    /// Give up after this long
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SECONDS as f64, value_parser = parse_seconds)]
    seconds: f64,
    /// Where to save what is found, or - for RLE on standard output
    #[arg(long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Print the outcome as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    choice: RuleChoice,
    #[command(flatten)]
    allowance: Allowance,
}

const NOTHING: &str = "nothing";

fn parse_numbers<const N: usize>(text: &str, example: &str) -> Result<[BigInt; N]> {
    let numbers = text.split(',').map(parse_signed).collect::<Result<Vec<_>>>()?;
    numbers
        .try_into()
        .map_err(|_| Error::Invalid(format!("write {N} numbers with commas between, as in {example}")))
}

fn parse_area(text: &str) -> Result<Rect> {
    let [x, y, width, height] = parse_numbers(text, "0,0,16,6")?;
    match [width, height].map(|side| side.to_biguint().filter(|side| !side.is_zero())) {
        [Some(width), Some(height)] => Ok(Rect::new(Point::new(x, y), width, height)),
        _ => Err(Error::Invalid("the width and the height are at least 1".into())),
    }
}

fn parse_shift(text: &str) -> Result<Cell> {
    match parse_numbers(text, "0,-1")?.map(i32::try_from) {
        [Ok(x), Ok(y)] => Ok(Cell::new(x.into(), y.into())),
        _ => Err(Error::Invalid("nothing moves by more cells than its period".into())),
    }
}

fn parse_seconds(text: &str) -> Result<f64> {
    let with_a_fraction = text.parse().ok().filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0);
    with_a_fraction.map_or_else(|| Ok(parse_small_count(text)? as f64), Ok)
}

fn parse_product(text: &str) -> Result<String> {
    let text = text.trim().to_ascii_lowercase();
    if text == NOTHING || is_apgcode(&text) {
        return Ok(text);
    }
    Err(Error::Invalid(format!(
        "{} is neither an apgcode, such as xs4_33, nor the word {NOTHING}",
        quoted(&text)
    )))
}

/// Returns a count that is about to be checked against a far smaller limit.
fn small(count: &Count) -> Result<usize> {
    Ok(usize::try_from(count.get()?).unwrap_or(usize::MAX))
}

/// What a search has found.
struct Discovery {
    replacement: Replacement,
    /// The number of live cells, once it is made.
    population: usize,
    /// The generations after which the cells have done what was wanted.
    generations: usize,
}

impl Discovery {
    fn of(site: &Site, cells: &CellList, generations: usize) -> Self {
        Self { replacement: Replacement::of(site, cells), population: cells.len(), generations }
    }
}

#[derive(Serialize)]
struct SolveReport {
    outcome: &'static str,
    population: Option<String>,
    generations: Option<String>,
}

impl Solve {
    fn file_and_common(&self) -> (Option<&Path>, &Common) {
        match self {
            Self::Parent(parent) => (Some(&parent.file), &parent.common),
            Self::Repeat(repeat) => (repeat.file.as_deref(), &repeat.common),
            Self::Collide(collide) => (collide.file.as_deref(), &collide.common),
        }
    }

    pub(super) fn execute(self) -> Result<(), Failure> {
        let (file, common) = self.file_and_common();
        let output = common.output.as_deref();
        output.map(check_destination).transpose()?;
        let universe = common.load(file)?;
        let PatternFile { pattern, comments, dropped, .. } = &universe.file;
        if let Some(path) = output.filter(|path| file.is_some_and(|file| is_own_input(path, file))) {
            let holdings = Holdings::of(pattern, dropped.clone());
            ReplacedInput::new(path, holdings, pattern, comments)?.check(path, pattern)?;
        }

        let time = Duration::try_from_secs_f64(common.seconds).unwrap_or(Duration::MAX);
        let limits = &Limits::new(time, &universe.options);
        let conclusion = with_progress("Solving", |control, _| match &self {
            Self::Parent(parent) => parent.search(pattern, limits, control),
            Self::Repeat(repeat) => repeat.search(pattern, limits, control),
            Self::Collide(collide) => collide.search(&universe, limits, control),
        })?;

        // With no file to save in, someone who reads the outcome as text wants the cells too.
        let wants_cells = !common.json && matches!(conclusion, Conclusion::Found(_));
        let output = output.or(wants_cells.then_some(Path::new("-")));
        if let (Conclusion::Found(discovery), Some(path)) = (&conclusion, output) {
            let control = &Control::new();
            let pattern = &self.solved(pattern, discovery, control)?;
            save(Saver { pattern, comments, options: &universe.options, control }, path)?;
        }
        let line = if common.json { json_of(&conclusion)? } else { self.words_for(&conclusion) };
        // The pattern is then all that a pipeline gets.
        if output.is_some_and(is_standard_stream) {
            return Ok(writeln!(io::stderr(), "{line}")?);
        }
        Ok(writeln!(io::stdout(), "{line}")?)
    }

    fn solved(&self, pattern: &Pattern, discovery: &Discovery, control: &Control) -> Result<Pattern> {
        let mut solved = pattern.plane.store().build(control, |builder| {
            let Some(clip) = discovery.replacement.clip_for(builder, pattern)? else {
                return Ok(pattern.clone());
            };
            let plane = clip.pasted_on(builder, &pattern.plane, PasteMode::Copy)?;
            pattern.with_plane(builder, plane)
        })?;
        if matches!(self, Self::Parent(_)) {
            solved.generation =
                pattern.generation.checked_sub(&BigUint::from(discovery.generations)).unwrap_or_default();
        }
        Ok(solved)
    }

    fn words_for(&self, conclusion: &Conclusion<Discovery>) -> String {
        match (conclusion, self) {
            (Conclusion::Found(Discovery { population, generations, .. }), Self::Collide(_)) => {
                format!("found: population {population}, done by generation {generations}")
            }
            (Conclusion::Found(Discovery { population, .. }), _) => format!("found: population {population}"),
            (Conclusion::Impossible, Self::Parent(_)) => {
                "none: there is no such pattern within the margin".into()
            }
            (Conclusion::Impossible, Self::Repeat(_)) => {
                "none: there is no such pattern within the area".into()
            }
            (Conclusion::Impossible, Self::Collide(_)) => "none: every collision was tried".into(),
            (Conclusion::GaveUp, _) => "gave up: none was found, but there may be one".into(),
        }
    }
}

fn json_of(conclusion: &Conclusion<Discovery>) -> io::Result<String> {
    let (outcome, discovery) = match conclusion {
        Conclusion::Found(discovery) => ("found", Some(discovery)),
        Conclusion::Impossible => ("none", None),
        Conclusion::GaveUp => ("gave-up", None),
    };
    let population = discovery.map(|discovery| discovery.population.to_string());
    let generations = discovery.map(|discovery| discovery.generations.to_string());
    Ok(serde_json::to_string(&SolveReport { outcome, population, generations })?)
}

impl Common {
    /// Reads the file, or else makes an empty pattern.
    fn load(&self, file: Option<&Path>) -> Result<Universe, Failure> {
        let options = &self.allowance.options();
        if let Some(file) = file {
            return load(file, &self.choice, options);
        }
        let mut universe = Universe::new(options)?;
        if let Some(rule) = &self.choice.rule {
            universe.set_rule(Rule::find(rule, options)?)?;
        }
        Ok(universe)
    }
}

fn fill(
    puzzle: &Puzzle,
    generations: usize,
    limits: &Limits,
    control: &Control,
) -> Result<Conclusion<Discovery>> {
    let conclusion = first_solution(puzzle, limits, control)?;
    Ok(conclusion.map(|solution| Discovery::of(&puzzle.site, &puzzle.completed(&solution), generations)))
}

impl Parent {
    fn search(&self, pattern: &Pattern, limits: &Limits, control: &Control) -> Result<Conclusion<Discovery>> {
        let generations = small(&self.generations)?;
        let margin = self.margin.as_ref().map_or(Ok(usual_margin(generations)), small)?;
        let puzzle = Puzzle::ancestor(Site::whole(pattern, None)?, generations, margin)?;
        fill(&puzzle, generations, limits, control)
    }
}

impl Repeat {
    fn search(&self, pattern: &Pattern, limits: &Limits, control: &Control) -> Result<Conclusion<Discovery>> {
        check_limit(&self.area.furthest_coordinate(), "a cell's position")?;
        let period = small(&self.period)?;
        let site = Site::whole(pattern, Some(&self.area))?;
        let area = site.places_in(&self.area)?;
        let repetition = Repetition { period, shift: self.shift, symmetry: self.symmetry.clone() };
        fill(&Puzzle::repeat(site, &area, &repetition)?, period, limits, control)
    }
}

impl Collide {
    fn search(
        &self,
        universe: &Universe,
        limits: &Limits,
        control: &Control,
    ) -> Result<Conclusion<Discovery>> {
        let site = Site::whole(&universe.file.pattern, None)?;
        let product = if self.makes == NOTHING {
            Product::nothing()
        } else {
            let object = Universe::read(self.makes.as_bytes(), &universe.options, control)?;
            let object = Site::whole(&object.file.pattern, None)?;
            // Both sites have an origin of their own, and the object is to be made near the cell (0, 0) of the pattern.
            let moved_by = Cell::of_point(&(&object.origin - &site.origin)).filter(|_| site.cells.is_empty());
            Product::of(&Site::of_cells(&site.rule, object.cells.moved(moved_by.unwrap_or_default()))?)?
        };
        let conclusion = synthesise(&site, small(&self.gliders)?, &product, limits, control)?;
        Ok(conclusion.map(|synthesis| {
            Discovery::of(&site, &CellList::union([&site.cells, &synthesis.gliders]), synthesis.generations)
        }))
    }
}
