//! What else there is to say of a pattern, besides its verdict. Where its cells repeat, that comes from every phase.

use std::sync::Arc;

use ahash::AHashSet;
use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::growth::Growth;
use super::probe::Probe;
use super::verdict::{Behaviour, Verdict, speed_of};
use crate::control::{Control, Stage};
use crate::engine::Engine;
use crate::error::Result;
use crate::geom::{Bounds, Cell, Orientation};
use crate::objects::{
    Decay, Kind, Phase, ProducerKind, Products, Species, WIDEST_LOG2, each_neighbourhood, name_of,
    name_of_growth, places_of, symmetries_of,
};
use crate::pattern::Pattern;
use crate::rule::{Rule, Table, bit};

/// The phases are listed only if there are at most so many, with at most so many cells in all.
const MOST_PHASES: usize = 1 << 14;
const MOST_CELLS_IN_PHASES: usize = 1 << 20;

/// Each part is `None` where it does not apply, or would take too long.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Details {
    pub apgcode: Option<String>,
    pub name: Option<&'static str>,
    /// The least and the most.
    pub population: Option<[usize; 2]>,
    /// The width and height of all that an oscillator covers, or the most that a spaceship has.
    pub size: Option<[i64; 2]>,
    /// How many cells change in the average generation.
    pub heat: Option<f64>,
    /// The least and the greatest isotropic rule under which it goes through the same phases.
    pub rules: Option<[String; 2]>,
    pub oscillation: Option<Oscillation>,
    /// The one gun, puffer or rake that makes it grow.
    pub producer: Option<(Arc<Species>, Products)>,
    pub is_quadratic: bool,
    is_hexagonal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Oscillation {
    /// After how many generations it is first itself again, though perhaps turned or flipped.
    pub modulus: usize,
    /// How many cells ever change, and how many never do.
    pub rotor: usize,
    pub stator: usize,
}

impl Oscillation {
    fn of(phases: &[Phase], orientations: &[Orientation]) -> Self {
        let from_corner = |phase: &Phase, orientation: Orientation| {
            let mut cells: Phase =
                phase.iter().map(|&(cell, state)| (orientation.apply(cell), state)).collect();
            cells.sort_unstable();
            cells.iter().map(|&(cell, state)| (cell - cells[0].0, state)).collect::<Phase>()
        };
        let images: Vec<Phase> = orientations.iter().map(|&turn| from_corner(&phases[0], turn)).collect();
        let period = phases.len();
        let is_image = |&time: &usize| {
            period.is_multiple_of(time) && images.contains(&from_corner(&phases[time], Orientation::SAME))
        };
        let is_steady = |cell: &&(Cell, u8)| phases.iter().all(|phase| phase.binary_search(cell).is_ok());
        let stator = phases[0].iter().filter(is_steady).count();
        let covered: AHashSet<Cell> = phases.iter().flatten().map(|(cell, _)| *cell).collect();
        Self { modulus: (1..period).find(is_image).unwrap_or(period), rotor: covered.len() - stator, stator }
    }

    /// The rotor's share of its cells.
    pub fn volatility(self) -> f64 {
        self.rotor as f64 / (self.rotor + self.stator) as f64
    }
}

/// Such as "rake of period 20, c/2 orthogonal, that makes 1 glider".
fn describe_producer((species, products): &(Arc<Species>, Products), is_hexagonal: bool) -> String {
    let kind = species.producer.map_or("", ProducerKind::name);
    let speed = speed_of(&species.shift.point(), &species.period.into(), is_hexagonal);
    let speed = speed.map(|speed| format!(", {speed},")).unwrap_or_default();
    let products: Vec<String> =
        products.iter().map(|(product, count)| format!("{count} × {}", product.title())).collect();
    format!("{kind} of period {}{speed} that makes {}", species.period, products.join(", "))
}

/// Every phase, and the first again.
fn phases_of(
    engine: &mut Engine,
    first: &Pattern,
    period: &BigUint,
    control: &Control,
) -> Result<Option<Vec<Phase>>> {
    let Some(home) =
        first.live_plane(control)?.bounds().filter(|bounds| bounds.longer_side().bits() < WIDEST_LOG2)
    else {
        return Ok(None);
    };
    let Some(period) = period.to_usize().filter(|period| *period <= MOST_PHASES) else { return Ok(None) };
    let mut phases = Vec::new();
    let mut pattern = first.clone();
    loop {
        let live = pattern.live_plane(control)?;
        if live.population() * period > MOST_CELLS_IN_PHASES.into() {
            return Ok(None);
        }
        let Some(bounds) = live.bounds() else { return Ok(None) };
        let Some(corner) = Cell::of_point(&(&bounds.first() - &home.first())) else { return Ok(None) };
        phases
            .push(live.states_in(&bounds).into_iter().map(|(cell, state)| (corner + cell, state)).collect());
        if phases.len() > period {
            return Ok(Some(phases));
        }
        pattern = engine.advance(&pattern, &BigUint::one(), Stage::silent(control))?;
    }
}

fn changes_between(before: &Phase, after: &Phase) -> usize {
    let is_new = |cell: &&(Cell, u8)| before.binary_search(cell).is_err();
    let has_gone = |(place, _): &&(Cell, u8)| after.binary_search_by_key(place, |(place, _)| *place).is_err();
    after.iter().filter(is_new).count() + before.iter().filter(has_gone).count()
}

fn range_of_rules(rule: &Rule, shapes: &[Vec<Cell>]) -> Option<[String; 2]> {
    let mut seen = [false; bit::ALL + 1];
    // Empty space must stay empty.
    seen[0] = true;
    for cells in shapes {
        each_neighbourhood(cells, |_, around| seen[around] = true);
    }
    rule.range_over(&Table::from_fn(|around| seen[around]))
}

impl Details {
    pub fn of(engine: &mut Engine, start: &Pattern, verdict: &Verdict, control: &Control) -> Result<Self> {
        let (Behaviour::Repeats { period, shift }, Some(since)) = (&verdict.behaviour, &verdict.since) else {
            let start = &start.simplified(control)?;
            let Growth { apgcode, producer, is_quadratic } =
                Growth::of(&mut Probe::new(engine, start, control), verdict)?;
            let producer = producer.map(|producer| (producer.species, producer.products));
            let name = apgcode.as_deref().and_then(name_of_growth);
            return Ok(Self {
                apgcode,
                name,
                producer,
                is_quadratic,
                is_hexagonal: verdict.is_hexagonal,
                ..Self::default()
            });
        };
        let law = start.rule.law();
        // Under a blinking B0 rule, a code stands for an even generation.
        let to_even = u8::from(law.alternates() && since.bit(0));
        let count = since + to_even - &start.generation;
        let first = engine.advance(&start.simplified(control)?, &count, Stage::silent(control))?;
        let alone = first.without_marks(control)?;
        let Pattern { plane, rule, .. } = &alone;
        let phases = phases_of(engine, &first, period, control)?;
        // A code and a range of rules describe something that needs no wall, and no edge of a grid.
        let free = Pattern { rule: rule.unbounded(), ..alone.clone() };
        let is_confined = first.rule.has_marks() || rule.grid().is_some();
        let needs_confining =
            is_confined && (phases.is_none() || phases != phases_of(engine, &free, period, control)?);
        let decay = Decay::of(rule.law());
        let has_code = (rule.states() == 2 || decay.is_some()) && !law.is_triangular() && !needs_confining;
        let kind = match period {
            _ if !shift.is_zero() => Kind::Spaceship { period: period.clone() },
            _ if period.is_one() => Kind::StillLife { population: plane.population() },
            _ => Kind::Oscillator { period: period.clone() },
        };
        let Some(phases) = phases else {
            return Ok(Self { apgcode: has_code.then(|| kind.oversized()), ..Self::default() });
        };

        let places: Vec<Vec<Cell>> = phases.iter().map(|phase| places_of(phase)).collect();
        let shapes = &places[1..];
        let changes: usize = phases.windows(2).map(|pair| changes_between(&pair[0], &pair[1])).sum();
        let mut details = Self { heat: Some(changes as f64 / shapes.len() as f64), ..Self::default() };
        let populations = shapes.iter().map(Vec::len);
        details.population = populations.clone().min().zip(populations.max()).map(Into::into);
        let travelling = |bounds: Bounds| {
            if shift.is_zero() { bounds } else { bounds.moved(-bounds.first) }
        };
        let covered = shapes.iter().map(|cells| travelling(Bounds::of(cells))).reduce(Bounds::union);
        details.size = covered.map(|bounds| [bounds.size().x, bounds.size().y]);
        if shift.is_zero() && !period.is_one() {
            let mut orientations = symmetries_of(rule);
            orientations.push(Orientation::SAME);
            details.oscillation = Some(Oscillation::of(&phases[1..], &orientations));
        }
        if has_code {
            let stride = if law.alternates() { 2 } else { 1 };
            let even: Vec<Vec<Cell>> = places[..shapes.len()].iter().step_by(stride).cloned().collect();
            let apgcode = match decay {
                Some(decay) => kind.layered_code(&decay.layers_of_each(&phases), &symmetries_of(rule)),
                None => kind.code(&even, &symmetries_of(rule)),
            };
            details.name = name_of(&apgcode, shapes);
            details.apgcode = Some(apgcode);
            details.rules = range_of_rules(rule, shapes);
        }
        Ok(details)
    }

    /// The verdict in words, unless it is unknown and these details know more.
    pub fn headline(&self, verdict: &Verdict) -> String {
        match verdict.behaviour {
            Behaviour::Unknown if self.is_quadratic => {
                "Its population grows with the square of the time.".into()
            }
            Behaviour::Unknown if self.producer.is_some() => "It grows steadily.".into(),
            _ => verdict.to_string(),
        }
    }

    /// Each part that is known, with its label.
    pub fn lines(&self) -> Vec<(&'static str, String)> {
        let population = |[least, most]: [usize; 2]| {
            if least == most { least.to_string() } else { format!("{least} to {most}") }
        };
        let lines = [
            ("Name", self.name.map(String::from)),
            ("Apgcode", self.apgcode.clone()),
            ("Engine", self.producer.as_ref().map(|producer| describe_producer(producer, self.is_hexagonal))),
            ("Growth", self.is_quadratic.then(|| "quadratic".into())),
            ("Population", self.population.map(population)),
            ("Bounding box", self.size.map(|[width, height]| format!("{width}×{height}"))),
            ("Heat", self.heat.map(|heat| format!("{heat:.2}"))),
            ("Mod", self.oscillation.map(|it| it.modulus.to_string())),
            ("Rotor", self.oscillation.map(|it| format!("{} of {} cells", it.rotor, it.rotor + it.stator))),
            ("Volatility", self.oscillation.map(|it| format!("{:.2}", it.volatility()))),
            ("Rules", self.rules.as_ref().map(|[least, most]| format!("{least} to {most}"))),
        ];
        lines.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
    }
}
