//! One level of the recursion, laid out for the inspector, from the engine's own nodes and memo.
//!
//! ```text
//! node --split--> nine overlapping squares --first round--> nine results
//!      --join---> four overlapping squares --second round-> four results --join--> the node's result
//! ```

use crate::control::Control;
use crate::engine::{Computed, Engine, Ids, Scale, Step, centres_of_four, four_squares, nine_squares};
use crate::error::{Error, Result};
use crate::geom::{Level, Point};
use crate::pattern::Pattern;
use crate::tree::{Advance, Builder, Full, Id, Layout, Plane, Square, Writer};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Recursion {
    /// Time moves in both rounds, by a quarter of the node's width in all.
    #[default]
    Doubling,
    /// Time moves by one generation, in the first round alone.
    OneGeneration,
}

/// A square and its result.
#[derive(Clone)]
pub struct MemoEntry {
    pub square: Plane,
    pub result: Plane,
    /// The result is 2 to this power generations later than the square. With `None`, it is just the square's centre.
    pub step_log2: Option<u32>,
    /// Whether the memo already had the result when it was asked for.
    pub found: bool,
}

#[derive(Clone)]
pub struct Walk {
    pub recursion: Recursion,
    /// The node, and the square that its parts join into.
    pub whole: MemoEntry,
    /// The nine squares of the first round. This and `four` are empty if the kernel takes the node in one go.
    pub nine: Vec<MemoEntry>,
    pub four: Vec<MemoEntry>,
}

impl Recursion {
    pub fn step(self, level: Level, scale: Scale) -> Step {
        match self {
            Self::Doubling => Step::even(scale.foresight_log2(level)),
            Self::OneGeneration => Step::even(0),
        }
    }

    /// Returns the lowest level at which the engine keeps results of this kind of recursion.
    pub fn lowest(self, scale: Scale) -> Level {
        match self {
            Self::Doubling => scale.base,
            Self::OneGeneration => scale.lowest_stepped(),
        }
    }
}

fn pin_at_origin<'s>(builder: &Builder<'s>, id: Id<'s>, level: Level, layout: Layout) -> Plane {
    Square { id, level, origin: Point::default(), layout }.pinned(builder)
}

/// The squares of `level` that `regroup`, one of the engine's own functions, makes out of `inputs`.
fn regrouped(
    inputs: &[Plane],
    level: Level,
    control: &Control,
    regroup: impl for<'s> Fn(&Writer<'_, 's>, &[Id<'s>], &mut Ids<'s>) -> Result<(), Full>,
) -> Result<Vec<Plane>> {
    inputs[0].store().build(control, |builder| {
        let mut input_ids = Vec::new();
        for plane in inputs {
            input_ids.push(plane.square_in(builder)?.id);
        }
        let output_ids = builder.write(|writer| {
            let mut output_ids = Ids::new();
            regroup(&writer, &input_ids, &mut output_ids)?;
            Ok(output_ids)
        })?;
        Ok(output_ids.into_iter().map(|id| pin_at_origin(builder, id, level, inputs[0].layout())).collect())
    })
}

fn join_quarters<'s>(writer: &Writer<'_, 's>, quarters: &[Id<'s>], joined: &mut Ids<'s>) -> Result<(), Full> {
    joined.push(writer.node(&[quarters[0], quarters[1], quarters[2], quarters[3]])?);
    Ok(())
}

fn results_of(entries: &[MemoEntry]) -> Vec<Plane> {
    entries.iter().map(|entry| entry.result.clone()).collect()
}

impl Walk {
    /// Explains the root of `node`'s tree.
    pub fn new(engine: &mut Engine, node: &Pattern, recursion: Recursion, control: &Control) -> Result<Self> {
        let level = node.plane.level();
        let scale = Scale::of(node.rule.law()).filter(|scale| level >= recursion.lowest(*scale));
        let scale = scale.ok_or_else(|| {
            Error::Invalid("under this rule, the memo has no results of so small a node".into())
        })?;
        let step = recursion.step(level, scale);
        let found = engine.has_result(node, step, control)?;
        let mut evolve = |square: &Plane| {
            let step = recursion.step(square.level(), scale);
            let pattern = Pattern { plane: square.clone(), ..node.clone() };
            let found = engine.has_result(&pattern, step, control)?;
            let result = engine.result(&pattern, step, control)?;
            Ok(MemoEntry { square: square.clone(), result, step_log2: Some(step.log2), found })
        };
        if level == recursion.lowest(scale) {
            return Ok(Self { recursion, whole: evolve(&node.plane)?, nine: Vec::new(), four: Vec::new() });
        }

        let squares = regrouped(std::slice::from_ref(&node.plane), level - 1, control, nine_squares)?;
        let nine: Vec<MemoEntry> = squares.iter().map(&mut evolve).collect::<Result<_>>()?;

        let nine_results = results_of(&nine);
        let squares = regrouped(&nine_results, level - 1, control, four_squares)?;
        let four: Vec<MemoEntry> = if step.advance(level, scale) == Advance::Full {
            squares.iter().map(&mut evolve).collect::<Result<_>>()?
        } else {
            // The first round has taken the whole step, so the second only cuts out the centres.
            let centres = regrouped(&nine_results, level - 2, control, centres_of_four)?;
            let unevolved = |(square, result)| MemoEntry { square, result, step_log2: None, found: false };
            squares.into_iter().zip(centres).map(unevolved).collect()
        };

        let result = regrouped(&results_of(&four), level - 1, control, join_quarters)?.remove(0);
        let whole = MemoEntry { square: node.plane.clone(), result, step_log2: Some(step.log2), found };
        Ok(Self { recursion, whole, nine, four })
    }
}

impl MemoEntry {
    /// Some of the results that the engine has computed most lately.
    pub fn recent(engine: &Engine, pattern: &Pattern) -> Vec<Self> {
        let (Some(scale), true) = (Scale::of(pattern.rule.law()), engine.last_ran(&pattern.rule)) else {
            return Vec::new();
        };
        let entries = pattern.plane.store().build(&Control::new(), |builder| {
            let entry = |Computed { node, level, step }| {
                let node = builder.find(node)?;
                let result = builder.writer().memo(node, step.advance(level, scale)).known()?;
                Some(Self {
                    square: pin_at_origin(builder, node, level, scale.layout),
                    result: pin_at_origin(builder, result, level - 1, scale.layout),
                    step_log2: Some(step.log2.min(scale.foresight_log2(level))),
                    found: true,
                })
            };
            Ok(engine.recent().into_iter().filter_map(entry).collect())
        });
        entries.unwrap_or_default()
    }
}
