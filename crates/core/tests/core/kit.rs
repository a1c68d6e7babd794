//! Each bundled part does what its description says.

use lightcone_core::geom::Orientation;
use lightcone_core::objects::{CellList, Cycle, LONGEST_PERIOD, ObjectCache, PlacedFlight};
use lightcone_core::rule::Rule;
use lightcone_patterns::{BUNDLED, Bundled};
use num_bigint::BigUint;

use crate::objects::{listed, read};

/// A multiple of every part's period, by which it has recovered.
const SETTLING: usize = 600;
/// So many delays, from the repeat time up, must all work.
const DELAYS_TRIED: usize = 8;

fn is_herschel(cells: &CellList) -> bool {
    let herschel = CellList::from_picture("O O.O OOO ..O");
    Orientation::ALL.into_iter().any(|orientation| herschel.turned(orientation).shift_to(cells).is_some())
}

fn joined(a: &CellList, b: &CellList) -> CellList {
    CellList::union([a, b])
}

struct Trial {
    cache: ObjectCache,
    body: CellList,
    input: CellList,
    /// If that is a glider.
    flight: Option<PlacedFlight>,
    /// The generation at which one comes out, and its cells.
    herschel: Option<(usize, CellList)>,
}

impl Trial {
    fn new(part: &Bundled) -> Self {
        let cells = listed(&read(part.text));
        let cache = ObjectCache::new(&Rule::default(), LONGEST_PERIOD).unwrap();
        let mut trial = Self {
            cache,
            body: CellList::default(),
            input: CellList::default(),
            flight: None,
            herschel: None,
        };
        let herschel_in = |cells: &CellList| cells.groups(1).into_iter().find(is_herschel);
        let (flights, glider_cells) = trial.gliders_in(&cells);
        trial.input = herschel_in(&cells).unwrap_or(glider_cells);
        trial.flight = flights.into_iter().next();
        trial.body = cells.without(&trial.input);
        let generations = std::iter::successors(Some(cells), |cells| Some(trial.cache.stepper.step(cells)));
        // A splitter has a Herschel inside it, which it clears away.
        let run: Vec<CellList> = generations.take(SETTLING + 1).collect();
        let last_herschel = (1..SETTLING / 3).rev().find_map(|time| Some((time, herschel_in(&run[time])?)));
        let (_, glider_cells) = trial.gliders_in(&run[SETTLING]);
        let clears_up = run[SETTLING].without(&glider_cells) == trial.body;
        if !clears_up {
            trial.herschel =
                (1..=last_herschel.unwrap().0).find_map(|time| Some((time, herschel_in(&run[time])?)));
        }
        trial
    }

    fn gliders_in(&mut self, cells: &CellList) -> (Vec<PlacedFlight>, CellList) {
        let mut flights = Vec::new();
        let mut glider_cells = CellList::default();
        for group in cells.groups(2).into_iter().filter(|group| group.len() == 5) {
            for (species, place) in self.cache.cluster(group.clone()).objects() {
                if let Some(flight) = PlacedFlight::of(species, &place.point(), &BigUint::ZERO) {
                    flights.push(flight);
                    glider_cells = joined(&glider_cells, &group);
                }
            }
        }
        (flights, glider_cells)
    }

    fn period(&self) -> usize {
        Cycle::find(&self.cache.stepper, &self.body, LONGEST_PERIOD).unwrap().period()
    }

    /// The gliders that leave, if the part is whole again after an input at each of these times. An output Herschel is
    /// taken away as it appears.
    fn gliders_after(&mut self, times: &[usize]) -> Option<Vec<PlacedFlight>> {
        let stepper = self.cache.stepper.clone();
        let mut cells = self.body.clone();
        if let Some(flight) = &self.flight {
            for time in times {
                let periods = time.div_ceil(4);
                let further_back = self.input.moved(flight.species.shift * -(periods as i64));
                cells = joined(&cells, &stepper.advance(&further_back, 4 * periods - time));
            }
        }
        for now in 0..SETTLING {
            if self.flight.is_none() && times.contains(&now) {
                cells = joined(&cells, &self.input);
            }
            if let Some((delay, herschel)) = &self.herschel
                && times.iter().any(|time| time + delay == now)
            {
                if !cells.groups(1).contains(herschel) {
                    return None;
                }
                cells = cells.without(herschel);
            }
            cells = stepper.step(&cells);
        }
        let (flights, glider_cells) = self.gliders_in(&cells);
        (cells.without(&glider_cells) == self.body).then_some(flights)
    }

    fn output(&mut self) -> String {
        let gliders = self.gliders_after(&[0]).expect("the part recovers");
        let described = |input: &PlacedFlight, output: &PlacedFlight| {
            let course = match input.species.shift.dot(output.species.shift) {
                0 => "turned by 90 degrees",
                1.. => "going straight on",
                _ => "turned by 180 degrees",
            };
            let colour = if input.colour() == output.colour() { "same" } else { "other" };
            format!("a glider {course}, of the {colour} colour")
        };
        match (&self.flight, &self.herschel, gliders.len()) {
            (Some(_), None, 0) => "nothing".into(),
            (Some(input), None, _) => {
                let mut outputs: Vec<String> =
                    gliders.iter().map(|output| described(input, output)).collect();
                outputs.sort();
                outputs.join(", and ")
            }
            (Some(_), Some(_), 0) => "a Herschel".into(),
            (None, Some((time, _)), 1) => format!("a Herschel after {time} generations, and a glider"),
            (None, None, 3) => "three gliders".into(),
            (.., count) => format!("{count} unexpected gliders"),
        }
    }
}

#[test]
fn each_part_does_what_its_description_says() {
    let parts: Vec<&Bundled> = BUNDLED.iter().filter(|pattern| pattern.group == "Parts").collect();
    assert!(parts.len() > 15);
    for part in parts {
        let remarks: Vec<&str> = part.text.lines().filter_map(|line| line.strip_prefix("#C ")).collect();
        let description = remarks.join(" ");
        let (_, figure) = description.split_once("Repeat time: ").unwrap();
        let repeat_time: usize = figure.split(' ').next().unwrap().parse().unwrap();
        let mut trial = Trial::new(part);
        let input = if trial.flight.is_some() { "glider" } else { "Herschel" };
        let period = trial.period();
        let mut facts =
            format!("Input: a {input}. Output: {}. Repeat time: {repeat_time} generations.", trial.output());
        if period > 1 {
            facts += &format!(" Period: {period}.");
        }
        assert!(description.ends_with(&facts), "{}: {facts}", part.stem);

        let gliders = trial.gliders_after(&[0]).unwrap().len();
        let reflects = trial.flight.is_some() && gliders > 0;
        let mut works_after =
            |delay| trial.gliders_after(&[0, delay]).is_some_and(|both| both.len() == 2 * gliders);
        for delay in (repeat_time..).step_by(period).take(DELAYS_TRIED) {
            assert!(works_after(delay), "{} after {delay}", part.stem);
        }
        // The published times of conduits allow for what follows them, and an eater's is that of the closest stream.
        assert!(!(reflects && works_after(repeat_time - period)), "{} is quicker", part.stem);
    }
}
