//! A camera's flight over a running pattern, in which time goes as fast as suits the scale in view.
//!
//! A plan is a few *stops*, each with a camera and a step. Between two stops the zoom and the step's logarithm change
//! together, and each frame's step is rounded to a power of two, which is what the memo is quickest at. The window and
//! the export both go through the same shots.

use num_bigint::{BigInt, BigUint};

use crate::control::{Control, Stage};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::formats::Bookmark;
use crate::geom::{Cell, LIMIT_LOG2, Point, Rect, pow2};
use crate::objects::CellList;
use crate::pattern::Pattern;
use crate::render::{CLOSEST_ZOOM, Camera, Size, Style, picture};
use crate::tree::{Mix, Plane};

/// The steps of a plan are those for this many frames a second.
pub const FLIGHT_RATE: u32 = 30;
/// A flight out begins with about this many cells across the shorter side of the picture.
const FIRST_VIEW_CELLS: u8 = 28;
/// Steps are chosen as if the shorter side of the picture had this many pixels, so that all sizes give the same flight.
const USUAL_SIDE: f64 = 600.0;
/// A step is long enough for light to cross at least 2 to this power pixels of a picture of `USUAL_SIDE`. A glider then
/// moves by one pixel in a frame.
const LIGHT_SPEED_LOG2: f64 = 2.0;

const SECONDS_FOR_A_DOUBLING: f64 = 1.2;
const SHORTEST_LEG_SECONDS: f64 = 2.0;
const LONGEST_LEG_SECONDS: f64 = 40.0;
/// The camera rests for this many seconds at each stop but the last.
const REST_SECONDS: f64 = 1.0;
const LAST_REST_SECONDS: f64 = 4.0;

/// A pattern that grows is flown out to the size that it has after this many generations.
const GROWING_GENERATIONS: u32 = 2048;
/// A flight out allows for no more growth once the pattern's tree has gained this many squares, since chaos soon gets
/// slow to run.
const MOST_SQUARES_GAINED: usize = 2000;
/// Motion is judged on a picture this much smaller than the usual one, as a power of two, in which shimmer cancels out.
const COARSENESS_LOG2: f64 = 4.0;
/// Motion is judged over 2 to this power frames, which is about half a second.
const JUDGED_FRAMES_LOG2: u32 = 4;
/// The picture moves enough if this share of its lit pixels change during the frames that are judged.
const ENOUGH_CHANGE: f64 = 0.08;
/// A pixel counts as changed if one of its colour channels differs by at least this much.
const PLAIN_DIFFERENCE: u8 = 12;
/// No larger step is tried after one that has added this many squares to the store.
const MOST_SQUARES_FOR_A_TRIAL: usize = 4_000_000;

/// The first spot is looked for near this many places across the pattern, and as many down.
const PLACES_ACROSS: i64 = 13;
/// In this many generations the commonest spaceships repeat, and the commonest oscillators look still.
const SHIP_PERIOD: u32 = 4;
/// A spot is tried at each multiple of this generation, and the view is twice as wide in the later half of the trials.
const FIRST_TRIAL_GENERATION: u32 = 32;
const SPOT_TRIALS: u32 = 4;
/// The first view is centred this many cells ahead of a spaceship, so that it stays in sight until the view widens.
const CELLS_AHEAD: i64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Itinerary {
    /// From one glider, or another spot that changes, out to the whole pattern
    Out,
    /// From each of the pattern's bookmarks to the next
    Bookmarks,
}

#[derive(Clone)]
struct Stop {
    camera: Camera,
    step_log2: f64,
}

#[derive(Clone)]
pub struct FlightPlan {
    stops: Vec<Stop>,
    /// The second at which the camera leaves each stop but the last, and that at which it reaches the next.
    legs: Vec<[f64; 2]>,
    seconds: f64,
}

/// What one frame shows, and how many generations pass before the next.
pub struct Shot {
    pub camera: Camera,
    pub step: BigUint,
}

/// What planning needs: a pattern as it is at the start, and the picture that it is to be shown in.
pub struct Planner<'a> {
    pub engine: &'a mut Engine,
    pub pattern: &'a Pattern,
    pub size: Size,
    pub control: &'a Control,
}

impl FlightPlan {
    fn through(stops: Vec<Stop>) -> Self {
        let mut legs = Vec::new();
        let mut arrival = 0.0;
        for pair in stops.windows(2) {
            let doublings = (pair[0].camera.zoom() - pair[1].camera.zoom()).abs();
            let seconds =
                (doublings * SECONDS_FOR_A_DOUBLING).clamp(SHORTEST_LEG_SECONDS, LONGEST_LEG_SECONDS);
            let departure = arrival + REST_SECONDS;
            arrival = departure + seconds;
            legs.push([departure, arrival]);
        }

        Self { stops, legs, seconds: arrival + LAST_REST_SECONDS }
    }

    /// How many frames the flight has at this rate.
    pub fn frames_at(&self, frames_a_second: u32) -> usize {
        (self.seconds * f64::from(frames_a_second)).round() as usize
    }

    /// Returns a frame of the flight, if the whole is to have `frames`. A frame with a fraction lies between two others.
    pub fn shot(&self, frame: f64, frames: usize) -> Shot {
        let second = self.seconds * frame / frames.saturating_sub(1).max(1) as f64;
        let leg = self.legs.partition_point(|[_, arrival]| *arrival < second).min(self.legs.len() - 1);
        let [departure, arrival] = self.legs[leg];
        let elapsed = ((second - departure) / (arrival - departure)).clamp(0.0, 1.0);
        // The camera starts and stops gently.
        let share = elapsed * elapsed * (3.0 - 2.0 * elapsed);

        let [from, to] = [&self.stops[leg], &self.stops[leg + 1]];
        let fewer_frames = (self.seconds * f64::from(FLIGHT_RATE) / frames as f64).log2();
        let step_log2 = from.step_log2 + (to.step_log2 - from.step_log2) * share + fewer_frames;
        Shot { camera: from.camera.toward(&to.camera, share), step: pow2(step_log2.round().max(0.0) as u32) }
    }

    /// How many generations have passed at each of the frames.
    pub fn generations(&self, frames: usize) -> Vec<BigUint> {
        let mut passed = BigUint::ZERO;
        let before_step = |frame: usize| {
            let next = &passed + self.shot(frame as f64, frames).step;
            std::mem::replace(&mut passed, next)
        };
        (0..frames).map(before_step).collect()
    }
}

impl Planner<'_> {
    /// Plans a flight. A bookmark's zoom is in points, of which each has `scale` pixels.
    pub fn plan(mut self, itinerary: Itinerary, bookmarks: &[Bookmark], scale: f64) -> Result<FlightPlan> {
        match itinerary {
            Itinerary::Out => self.out(),
            Itinerary::Bookmarks => self.between(bookmarks, scale),
        }
    }

    fn after(&mut self, generations: impl Into<BigUint>) -> Result<Pattern> {
        self.engine.advance(self.pattern, &generations.into(), Stage::silent(self.control))
    }

    fn out(&mut self) -> Result<FlightPlan> {
        let Some(bounds) = self.pattern.area_to_fit().filter(|_| self.pattern.has_live_cells()) else {
            return Err(Error::Invalid("there are no live cells to fly from".into()));
        };
        let spot = self.first_spot(&bounds)?;
        let first_view = Rect::new(spot, 1u8, 1u8).grown(FIRST_VIEW_CELLS / 2);
        let first = self.stop_at(Camera::fitting(&first_view, self.size, CLOSEST_ZOOM))?;
        let closest = first.camera.zoom();
        let size = self.size;
        let showing_all = |later: Pattern| {
            let whole = later.area_to_fit().map_or(bounds.clone(), |later| later.union(&bounds));
            Camera::fitting(&whole, size, closest)
        };

        let grown = self.grown()?;
        let last = self.stop_at(showing_all(grown))?;
        let mut plan = FlightPlan::through(vec![first, last]);
        // Only now is it known how long the pattern has to grow in.
        let generations = plan.generations(plan.frames_at(FLIGHT_RATE)).pop().unwrap_or_default();
        // At another frame rate the steps round differently, and may come to half as much again.
        plan.stops[1].camera = showing_all(self.after(generations * 3u8 / 2u8)?);
        Ok(plan)
    }

    /// Returns the pattern after it has had some time to grow.
    fn grown(&mut self) -> Result<Pattern> {
        let most_squares = self.pattern.plane.tree_size().squares() + MOST_SQUARES_GAINED;
        let mut grown = self.pattern.clone();
        for generations_log2 in 0..=GROWING_GENERATIONS.ilog2() {
            grown = self.after(1u32 << generations_log2)?;
            if grown.plane.tree_size().squares() > most_squares {
                break;
            }
        }
        Ok(grown)
    }

    fn between(&mut self, bookmarks: &[Bookmark], scale: f64) -> Result<FlightPlan> {
        if bookmarks.len() < 2 {
            return Err(Error::Invalid(
                "a flight between bookmarks needs two of them; bookmark some views first".into(),
            ));
        }
        let mut stops: Vec<Stop> = Vec::new();
        for Bookmark { cell, zoom, .. } in bookmarks {
            let mut camera = Camera::default();
            camera.zoom_about(zoom + scale.log2(), [0.0; 2], [0; 2]);
            camera.centre_on(&Rect::new(cell.clone(), 1u8, 1u8));
            // Between two places that are far apart, the camera rises until it sees both.
            if let Some(last) = stops.last().map(|stop| stop.camera.clone()) {
                let both = Camera::fitting(
                    &last.view(self.size).union(&camera.view(self.size)),
                    self.size,
                    CLOSEST_ZOOM,
                );
                if both.zoom() + 1.0 < last.zoom().min(camera.zoom()) {
                    stops.push(self.stop_at(both)?);
                }
            }
            stops.push(self.stop_at(camera)?);
        }
        Ok(FlightPlan::through(stops))
    }

    /// Chooses the step for a view: the one at which a glider crosses a pixel in a frame. If that hardly changes the
    /// picture, as in a machine whose parts are much slower than a glider, a larger step is chosen.
    fn stop_at(&mut self, camera: Camera) -> Result<Stop> {
        let shrinking = (USUAL_SIDE / self.size[0].min(self.size[1]) as f64).log2();
        let cells_to_a_pixel_log2 = -(camera.zoom() + shrinking);
        // Close to the cells this is below 0, which keeps the step at 1 for the first part of a flight out.
        let gliders_step_log2 = cells_to_a_pixel_log2 + LIGHT_SPEED_LOG2;
        if gliders_step_log2 <= 0.0 {
            return Ok(Stop { camera, step_log2: gliders_step_log2 });
        }

        let least = gliders_step_log2.round() as u32;
        let most = (least + cells_to_a_pixel_log2.max(0.0) as u32).min(LIMIT_LOG2 - 2 * JUDGED_FRAMES_LOG2);
        let store = self.pattern.plane.store();
        let mut earlier = self.after(pow2::<BigUint>(least + JUDGED_FRAMES_LOG2))?;
        for step_log2 in least..=most {
            let squares = store.usage().squares;
            let later = self.engine.advance(
                &earlier,
                &pow2(step_log2 + JUDGED_FRAMES_LOG2),
                Stage::silent(self.control),
            )?;
            if self.change(&earlier, &later, &camera, shrinking - COARSENESS_LOG2) >= ENOUGH_CHANGE {
                return Ok(Stop { camera, step_log2: step_log2.into() });
            }
            if store.usage().squares.saturating_sub(squares) > MOST_SQUARES_FOR_A_TRIAL {
                break;
            }
            earlier = later;
        }
        // Nothing large is moving. A step that the small things' periods divide would make them look still too.
        for apart_log2 in (1..=least + JUDGED_FRAMES_LOG2).rev() {
            let later = self.after(pow2::<BigUint>(apart_log2))?;
            if self.change(self.pattern, &later, &camera, 0.0) > 0.0 {
                return Ok(Stop { camera, step_log2: apart_log2.min(least).into() });
            }
        }
        Ok(Stop { camera, step_log2: 0.0 })
    }

    /// The share of the lit pixels that differ between two moments, in a picture that is 2^`scale_log2` times the flight's.
    fn change(&self, earlier: &Pattern, later: &Pattern, camera: &Camera, scale_log2: f64) -> f64 {
        let size = self.size.map(|side| ((side as f64 * scale_log2.exp2()) as usize).max(1));
        let mut camera = camera.clone();
        camera.zoom_about(camera.zoom() + scale_log2, [0.0; 2], [0; 2]);
        let style = Style { grid_lines: false, ..Style::default() };
        let [earlier, later] = [earlier, later].map(|pattern| picture(pattern, size, Some(&camera), &style));
        let pairs = || earlier.pixels().zip(later.pixels()).map(|(a, b)| [a.0, b.0]);
        let lit = pairs().filter(|pair| *pair != [style.palette.background; 2]).count();
        let changed =
            pairs().filter(|[a, b]| a.iter().zip(b).any(|(a, b)| a.abs_diff(*b) >= PLAIN_DIFFERENCE)).count();
        changed as f64 / lit.max(1) as f64
    }

    /// The live cells that differ between a generation of the flight and one that is `apart` later.
    fn changes(&mut self, generation: u32, apart: u32) -> Result<Plane> {
        let earlier = self.after(generation)?.live_plane(self.control)?;
        let later = self.after(generation + apart)?.live_plane(self.control)?;
        earlier.store().build(self.control, |builder| earlier.mixed(builder, Mix::Xor, &later))
    }

    /// Returns the cell at which a flight out begins. It prefers a spot where the first views will all have motion, then
    /// the smallest spaceship that flies on, then the emptiest surroundings, and then the middle of the pattern.
    fn first_spot(&mut self, bounds: &Rect) -> Result<Point> {
        let live = self.pattern.live_plane(self.control)?;
        let [moving, blinking] = [self.changes(0, SHIP_PERIOD)?, self.changes(0, 1)?];
        let sought = [&moving, &blinking, &live].into_iter().find(|plane| !plane.is_empty()).unwrap_or(&live);
        let mut later_changes = Vec::new();
        for trial in 0..SPOT_TRIALS {
            later_changes.push(self.changes(FIRST_TRIAL_GENERATION * (trial + 1), 1)?);
        }
        let [repeated, flown] = [self.after(SHIP_PERIOD)?, self.after(2 * FIRST_TRIAL_GENERATION)?];

        // The places are not evenly spaced, or in an array of equal parts they would all find the same thing.
        let mut random = fastrand::Rng::with_seed(0);
        let mut along = |side: &BigUint, part: i64| {
            BigInt::from(side.clone()) * (part * i64::from(u8::MAX) + i64::from(random.u8(..)))
                / (PLACES_ACROSS * i64::from(u8::MAX))
        };
        let places = (0..PLACES_ACROSS.pow(2)).map(|part| {
            let offset = Point::new(
                along(&bounds.width, part % PLACES_ACROSS),
                along(&bounds.height, part / PLACES_ACROSS),
            );
            &bounds.first() + &offset
        });
        // Whatever grows is changing at its edges.
        let marks = [bounds.first(), bounds.centre(), bounds.last()];
        let edges =
            marks.iter().flat_map(|a| marks.iter().map(move |b| Point::new(a.x.clone(), b.y.clone())));

        let view = |middle: &Point, doublings: usize| {
            Rect::new(middle.clone(), 1u8, 1u8).grown(u32::from(FIRST_VIEW_CELLS / 2) << doublings)
        };
        let ranked = |spot: Point| {
            let cells = CellList::live_in(self.pattern, &view(&spot, 0));
            let ship = ship_at_middle(&cells, &view(&spot, 0), &repeated, &flown);
            let (population, shift) = ship.unwrap_or((usize::MAX, Cell::default()));
            let middle = &spot + &(Cell::new(shift.x.signum(), shift.y.signum()) * CELLS_AHEAD).point();
            let is_still =
                |(trial, changes): &(usize, &Plane)| changes.states_in(&view(&middle, trial / 2)).is_empty();
            let still_views = later_changes.iter().enumerate().filter(is_still).count();
            let has_company = cells.len() != population;
            let from_middle = Rect::spanning(&spot, &bounds.centre()).longer_side().clone();
            ((still_views, population, has_company, from_middle), middle)
        };
        let spots = places.chain(edges).filter_map(|place| sought.cell_near(&place));
        let best = spots.map(ranked).min_by(|(a, _), (b, _)| a.cmp(b));
        Ok(best.map_or_else(|| bounds.centre(), |(_, middle)| middle))
    }
}

/// Returns the population of the spaceship in the middle of an area, if there is one, and its shift in a period.
/// `cells` are those of the area, `repeated` is the pattern one period on, and the ship must still be flying in
/// `flown`.
fn ship_at_middle(
    cells: &CellList,
    area: &Rect,
    repeated: &Pattern,
    flown: &Pattern,
) -> Option<(usize, Cell)> {
    /// The cells of one small spaceship are within this many of each other.
    const REACH: i64 = 2;
    let middle = Cell::new(1, 1) * i64::from(FIRST_VIEW_CELLS / 2);
    let ship = cells.groups(REACH).into_iter().find(|group| group.bounds().grown(REACH).contains(middle))?;
    let is_at = |pattern: &Pattern, shift: Cell| {
        let there = ship.bounds().grown(1).rect().moved(&(&area.first() + &shift.point()));
        let found = CellList::live_in(pattern, &there);
        found.len() == ship.len() && found.has_all(&ship, Cell::new(1, 1) - ship.bounds().first)
    };
    let periods = i64::from(2 * FIRST_TRIAL_GENERATION / SHIP_PERIOD);
    let mut shifts = (-REACH..=REACH).flat_map(|x| (-REACH..=REACH).map(move |y| Cell::new(x, y)));
    let shift = shifts
        .find(|&shift| shift != Cell::default() && is_at(repeated, shift) && is_at(flown, shift * periods))?;
    Some((ship.len(), shift))
}
