//! The lanes that spaceships are about to fly along near a place, and snapping a part to one of them.

use super::part::{Part, TurnedPart};
use super::sandbox::Sandbox;
use super::tracks::{LOOK_INTERVAL, Path, Track, Tracker, by_lane, cache_for};
use crate::control::Control;
use crate::editor::Clip;
use crate::error::Result;
use crate::geom::{Bounds, Cell, Point, Rect};
use crate::pattern::Pattern;

/// How far ahead it looks.
const GENERATIONS: i64 = 4096;
/// The plane is divided into squares of this level. Lanes are found for one of them, with as much again all round.
const SQUARE_LEVEL: u32 = 8;
/// A part slides along its lane by at most this many of the ship's periods, to keep clear of a ship that is there now.
const FURTHEST_SLIDE: i64 = 16;

pub struct Lanes {
    area: Rect,
    tracks: Vec<Track>,
    /// Each with one of its tracks.
    paths: Vec<(Track, Path)>,
}

/// A part in its place on a lane.
pub struct Snap {
    /// Turned, in the right phase, and without its input, whose place a ship on the lane takes.
    pub clip: Clip,
    /// The generations until the first ship arrives.
    pub wait: i64,
    /// From that ship's first place to the part.
    pub approach: Path,
}

/// A ship that would reach the entry of a part at a time.
#[derive(Clone, Copy)]
struct Arrival<'a> {
    track: &'a Track,
    time: i64,
}

/// The stretches of one lane that its tracks cover.
fn stretches(lane: &[Track], area: Bounds) -> Vec<[Cell; 2]> {
    let along = |cell: Cell| cell.dot(lane[0].shift());
    let mut all: Vec<[Cell; 2]> = lane.iter().map(|track| track.ends_within(area)).collect();
    all.sort_by_key(|[from, _]| along(*from));
    let mut joined: Vec<[Cell; 2]> = Vec::new();
    for [from, to] in all {
        match joined.last_mut() {
            Some([_, end]) if along(from) <= along(*end) => {
                *end = std::cmp::max_by_key(*end, to, |cell| along(*cell))
            }
            _ => joined.push([from, to]),
        }
    }
    joined
}

impl Lanes {
    /// The area whose lanes serve for a place. It is the same for most places nearby.
    pub fn area_round(place: &Point) -> Rect {
        let [x, y] = [&place.x, &place.y].map(|at| at >> SQUARE_LEVEL << SQUARE_LEVEL);
        let side = 1u32 << SQUARE_LEVEL;
        Rect::new(Point { x, y }, side, side).grown(side)
    }

    pub fn within(pattern: &Pattern, area: &Rect, control: &Control) -> Result<Self> {
        let mut tracks = Vec::new();
        if let Some(mut cache) = cache_for(&pattern.rule) {
            tracks = Sandbox::new(control)?.as_far_as_it_can(GENERATIONS, |sandbox, generations| {
                let mut tracker = Tracker::new(&mut cache, area);
                let start = sandbox.surroundings(pattern, area, generations)?;
                sandbox.run(&start, generations, LOOK_INTERVAL, |now, time| _ = tracker.look(now, time))?;
                Ok(tracker.finish())
            })?;
        }
        let bounds = Bounds::of_rect(area, &area.first()).unwrap_or_default();
        let mut paths = Vec::new();
        for lane in by_lane(&tracks) {
            for ends in stretches(lane, bounds) {
                paths.push((lane[0].clone(), Path::between(ends, &area.first())));
            }
        }
        Ok(Self { area: area.clone(), tracks, paths })
    }

    /// Where the ships fly that a part could take.
    pub fn paths_for(&self, part: &Part) -> impl Iterator<Item = &Path> {
        let suits = |track: &Track| part.turns.iter().any(|turned| turned.input.is_like(track));
        self.paths.iter().filter(move |(track, _)| suits(track)).map(|(_, path)| path)
    }

    /// A place, counted from the area's corner, if it is in the area.
    fn cell_of(&self, place: &Point) -> Option<Cell> {
        Cell::of_point(&(place - &self.area.first())).filter(|_| self.area.contains(place))
    }

    /// Fits a part to the nearest lane, if one is within `reach` cells. `hanging` is where its ghost is, with its middle
    /// under the pointer. A lane near the pointer takes the part in any turn, and one near its input takes it as it is.
    pub fn snap(&self, part: &Part, hanging: &Rect, reach: i64) -> Option<Snap> {
        let unturned = part.turns.first()?;
        let mut aims = Vec::new();
        aims.extend(
            self.cell_of(&(&hanging.first() + &unturned.entry().point())).map(|entry| (unturned, entry)),
        );
        if let Some(pointer) = self.cell_of(&hanging.centre()) {
            aims.extend(part.turns.iter().map(|turned| (turned, pointer)));
        }
        let mut nearest = None;
        let mut least_distance_squared = reach * reach + 1;
        for (turned, aim) in aims {
            for track in self.tracks.iter().filter(|track| track.is_like(&turned.input)) {
                let time = track.time_beside(aim);
                let entry = track.place_at(time);
                let distance_squared = (entry - aim).dot(entry - aim);
                if distance_squared < least_distance_squared && track.is_flying_at(time) {
                    least_distance_squared = distance_squared;
                    nearest = Some((turned, entry));
                }
            }
        }
        let (turned, entry) = nearest?;
        let slides = (0..=FURTHEST_SLIDE).flat_map(|periods| [periods, -periods]);
        let mut entries = slides.map(|periods| entry + turned.input.shift() * periods);
        let is_clear =
            |entry: &Cell| self.first_arrival(turned, *entry).is_some() && !self.has_ship_in(turned, *entry);
        self.fitted(turned, entries.find(is_clear).unwrap_or(entry))
    }

    /// Past and future ones too, as if the ships flew for ever.
    fn arrivals(&self, turned: &TurnedPart, entry: Cell) -> impl Iterator<Item = Arrival<'_>> {
        let like_input = self.tracks.iter().filter(|track| track.is_like(&turned.input));
        let passing = like_input.map(move |track| Arrival { track, time: track.time_beside(entry) });
        passing.filter(move |arrival| arrival.track.place_at(arrival.time) == entry)
    }

    fn first_arrival(&self, turned: &TurnedPart, entry: Cell) -> Option<Arrival<'_>> {
        let real = self.arrivals(turned, entry).filter(|arrival| arrival.track.is_flying_at(arrival.time));
        real.min_by_key(|arrival| arrival.time)
    }

    /// Whether a ship of the lane is past the entry now, and not yet clear of the part.
    fn has_ship_in(&self, turned: &TurnedPart, entry: Cell) -> bool {
        let is_inside = |Arrival { track, time }| {
            track.is_flying_at(0) && turned.in_the_way.contains(&(turned.entry_time() - time))
        };
        self.arrivals(turned, entry).any(is_inside)
    }

    fn fitted(&self, turned: &TurnedPart, entry: Cell) -> Option<Snap> {
        let Arrival { track, time } = self.first_arrival(turned, entry)?;
        let phase = (turned.entry_time() - time).rem_euclid(turned.phases.len() as i64);
        let corner = self.area.first();
        Some(Snap {
            clip: turned.phases[phase as usize].moved(&(&corner + &(entry - turned.entry()).point())),
            wait: time,
            approach: Path::between([track.place_at(track.first_seen), entry], &corner),
        })
    }
}
