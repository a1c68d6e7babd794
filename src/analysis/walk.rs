//! One level of the recursion, laid out for the inspector, from the engine's own nodes and memo.

use crate::control::Control;
use crate::engine::{Engine, LOWEST_STEPPED, State, Step, regroup, sub_squares};
use crate::error::Result;
use crate::geom::{Level, Point};
use crate::tree::{Advance, Id, LEAF_LEVEL, Plane, Square};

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

impl Walk {
    /// Explains the root of `node`'s tree, whose level is at least [`Recursion::lowest`].
    pub fn new(engine: &mut Engine, node: &State, recursion: Recursion, control: &Control) -> Result<Self> {
        let (store, level) = (node.plane.store(), node.plane.level);
        let mut entry = |square: &Plane| {
            let step = recursion.step(square.level);
            let state = State { plane: square.clone(), ..node.clone() };
            let (result, found) = engine.result(&state, step, control)?;
            Ok(Entry { square: square.clone(), result, step_log2: Some(step.log2), found })
        };
        if level == recursion.lowest() {
            return Ok(Self { recursion, whole: entry(&node.plane)?, nine: Vec::new(), four: Vec::new() });
        }
        let found = node
            .plane
            .arena()
            .node(node.plane.id())
            .memo(recursion.step(level).advance(level))
            .known()
            .is_some();
        let pin = |level: Level, make: &dyn Fn(crate::tree::Writer) -> Result<Vec<Id>, crate::tree::Full>| {
            store.builder(control).retrying(|builder| {
                let ids = builder.write(make)?;
                Ok(ids
                    .into_iter()
                    .map(|id| Plane::pinned(builder, Square { id, level, origin: Point::default() }))
                    .collect::<Vec<_>>())
            })
        };
        let nine = pin(level - 1, &|writer| {
            let mut ids = Default::default();
            sub_squares(&writer, &[node.plane.id()], level - 1, &mut ids).map(|()| ids.to_vec())
        })?;
        let nine: Vec<Entry> = nine.iter().map(&mut entry).collect::<Result<_>>()?;
        let results: Vec<Id> = nine.iter().map(|entry| entry.result.id()).collect();
        let regrouped = |level, centres| {
            pin(level, &|writer| {
                let mut ids = Default::default();
                regroup(&writer, &results, level, centres, &mut ids).map(|()| ids.to_vec())
            })
        };
        let four = regrouped(level - 1, false)?;
        let four: Vec<Entry> = if recursion.step(level).advance(level) == Advance::Full {
            four.iter().map(&mut entry).collect::<Result<_>>()?
        } else {
            let centred = |(square, result)| Entry { square, result, step_log2: None, found: false };
            four.into_iter().zip(regrouped(level - 2, true)?).map(centred).collect()
        };
        let quad = [0, 1, 2, 3].map(|i| four[i].result.id());
        let result = pin(level - 1, &|writer| Ok(vec![writer.intern(&quad, level - 1)?]))?.remove(0);
        let whole =
            Entry { square: node.plane.clone(), result, step_log2: Some(recursion.step(level).log2), found };
        Ok(Self { recursion, whole, nine, four })
    }
}

impl Entry {
    /// Some of the results that the engine has computed most lately.
    pub fn recent(engine: &Engine, state: &State) -> Vec<Self> {
        let control = Control::new();
        let builder = state.plane.store().builder(&control);
        let pin = |id, level| Plane::pinned(&builder, Square { id, level, origin: Point::default() });
        let entry = |(id, level, step): (Id, Level, Step)| {
            let result = builder.arena().node(id).memo(step.advance(level)).known()?;
            Some(Self {
                square: pin(id, level),
                result: pin(result, level - 1),
                step_log2: Some(step.log2.min(level - 2)),
                found: true,
            })
        };
        engine.recent(&builder).into_iter().filter_map(entry).collect()
    }
}
