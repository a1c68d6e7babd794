//! One level of the recursion, laid out for the inspector, from the engine's own nodes and memo.

use crate::control::Control;
use crate::engine::{
    Computed, Engine, Ids, LOWEST_STEPPED, Step, centres_of_four, four_squares, nine_squares,
};
use crate::error::Result;
use crate::geom::{Level, Point};
use crate::state::State;
use crate::tree::{Advance, Full, Id, LEAF_LEVEL, Plane, Square, Writer};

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
pub struct Entry {
    pub square: Plane,
    pub result: Plane,
    /// The result is 2 to this power generations on. `None` if it is only the square's centre.
    pub step_log2: Option<u32>,
    /// The memo had it before it was asked for.
    pub found: bool,
}

#[derive(Clone)]
pub struct Walk {
    pub recursion: Recursion,
    /// The node, and the square that its parts join into.
    pub whole: Entry,
    /// Both are empty if the kernel takes the node in one go.
    pub nine: Vec<Entry>,
    pub four: Vec<Entry>,
}

impl Recursion {
    pub fn step(self, level: Level) -> Step {
        Step { log2: if self == Self::Doubling { level - 2 } else { 0 }, odd: false }
    }

    /// The lowest level that the engine keeps such a result for.
    pub fn lowest(self) -> Level {
        if self == Self::Doubling { LEAF_LEVEL + 1 } else { LOWEST_STEPPED }
    }
}

/// Pins the squares of `level` that one of the engine's own functions makes out of `inputs`.
fn derive(
    inputs: &[Plane],
    level: Level,
    control: &Control,
    make: impl for<'s> Fn(&Writer<'_, 's>, &[Id<'s>], &mut Ids<'s>) -> Result<(), Full>,
) -> Result<Vec<Plane>> {
    inputs[0].store().build(control, |builder| {
        let ids: Vec<Id> =
            inputs.iter().map(|plane| Ok(plane.square_in(builder)?.id)).collect::<Result<_>>()?;
        let made = builder.write(|writer| {
            let mut made = Ids::new();
            make(&writer, &ids, &mut made)?;
            Ok(made)
        })?;
        Ok(made
            .into_iter()
            .map(|id| Square { id, level, origin: Point::default() }.pinned(builder))
            .collect())
    })
}

fn results_of(entries: &[Entry]) -> Vec<Plane> {
    entries.iter().map(|entry| entry.result.clone()).collect()
}

impl Walk {
    /// Explains the root of `node`'s tree, whose level is at least [`Recursion::lowest`].
    pub fn new(engine: &mut Engine, node: &State, recursion: Recursion, control: &Control) -> Result<Self> {
        let level = node.plane.level();
        let step = recursion.step(level);
        let found = engine.has_result(node, step, control)?;
        let mut entry = |square: &Plane| {
            let step = recursion.step(square.level());
            let state = State { plane: square.clone(), ..node.clone() };
            let found = engine.has_result(&state, step, control)?;
            let result = engine.result(&state, step, control)?;
            Ok(Entry { square: square.clone(), result, step_log2: Some(step.log2), found })
        };
        if level == recursion.lowest() {
            return Ok(Self { recursion, whole: entry(&node.plane)?, nine: Vec::new(), four: Vec::new() });
        }
        let nine = derive(std::slice::from_ref(&node.plane), level - 1, control, nine_squares)?;
        let nine: Vec<Entry> = nine.iter().map(&mut entry).collect::<Result<_>>()?;
        let four = derive(&results_of(&nine), level - 1, control, four_squares)?;
        let four: Vec<Entry> = if step.advance(level) == Advance::Full {
            four.iter().map(&mut entry).collect::<Result<_>>()?
        } else {
            let centres = derive(&results_of(&nine), level - 2, control, centres_of_four)?;
            let centred = |(square, result)| Entry { square, result, step_log2: None, found: false };
            four.into_iter().zip(centres).map(centred).collect()
        };
        let mut joined = derive(&results_of(&four), level - 1, control, |writer, quarters, joined| {
            joined.push(writer.node(&[quarters[0], quarters[1], quarters[2], quarters[3]])?);
            Ok(())
        })?;
        let whole =
            Entry { square: node.plane.clone(), result: joined.remove(0), step_log2: Some(step.log2), found };
        Ok(Self { recursion, whole, nine, four })
    }
}

impl Entry {
    /// Some of the results that the engine has computed most lately.
    pub fn recent(engine: &Engine, state: &State) -> Vec<Self> {
        state.plane.store().lock(&Control::new()).build_once(|builder| {
            let entry = |Computed { node, level, step }| {
                let node = builder.find(node)?;
                let result = builder.writer().memo(node, step.advance(level)).known()?;
                let pin = |id, level| Square { id, level, origin: Point::default() }.pinned(builder);
                Some(Self {
                    square: pin(node, level),
                    result: pin(result, level - 1),
                    step_log2: Some(step.log2.min(level - 2)),
                    found: true,
                })
            };
            engine.recent().into_iter().filter_map(entry).collect()
        })
    }
}
