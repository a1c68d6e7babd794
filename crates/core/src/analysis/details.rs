//! What else there is to say of a pattern, besides its verdict. Where its cells repeat, that comes from every phase.

use std::sync::Arc;

use ahash::AHashSet;
use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::growth::Growth;
use super::probe::Probe;
use super::verdict::{Behaviour, Verdict};
use crate::control::{Control, Stage};
use crate::engine::Engine;
use crate::error::Result;
use crate::geom::{Bounds, Cell, Orientation};
use crate::objects::{
    CellList, Kind, ProducerKind, Products, Species, WIDEST_LOG2, each_neighbourhood, name_of,
    name_of_growth, symmetries_of,
};
use crate::pattern::Pattern;
use crate::rule::{Law, Rule, Table, bit};
use crate::velocity::speed_of;

/// The phases are listed only if there are at most this many.
const MOST_PHASES: usize = 1 << 14;
/// The phases are listed only if they have at most this many cells in all.
const MOST_CELLS_IN_PHASES: usize = 1 << 20;

/// The facts about a pattern that Identify lists. Each is `None` where it does not apply, or would take too long.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Details {
    pub apgcode: Option<String>,
    pub name: Option<&'static str>,
    /// The least and the greatest population of any phase.
    pub population: Option<[usize; 2]>,
    /// The width and height of all that an oscillator covers. For a spaceship, they are the largest of any phase.
    pub size: Option<[i64; 2]>,
    /// How many cells change in the average generation.
    pub heat: Option<f64>,
    /// The least and the greatest isotropic rule under which it goes through the same phases.
    pub rules: Option<[String; 2]>,
    pub oscillation: Option<Oscillation>,
    /// The gun, puffer or rake that makes the pattern grow, if there is only one, with what it makes.
    pub producer: Option<(Arc<Species>, Products)>,
    /// The replicator, if the pattern turns into copies of one.
    pub replicator: Option<Arc<Species>>,
    pub is_quadratic: bool,
    is_hexagonal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Oscillation {
    /// The number of generations until the oscillator first has its own shape again, perhaps turned or flipped.
    pub modulus: usize,
    /// How many cells ever change.
    pub rotor: usize,
    /// How many live cells never change.
    pub stator: usize,
}

impl Oscillation {
    fn of(phases: &[CellList], orientations: &[Orientation]) -> Self {
        let images: Vec<CellList> =
            orientations.iter().map(|&turn| phases[0].turned(turn).at_origin()).collect();
        let period = phases.len();
        let is_image =
            |&time: &usize| period.is_multiple_of(time) && images.contains(&phases[time].at_origin());
        let is_steady =
            |&(cell, state): &(Cell, u8)| phases.iter().all(|phase| phase.state_at(cell) == state);
        let stator = phases[0].with_states().filter(is_steady).count();
        let covered: AHashSet<Cell> = phases.iter().flat_map(|phase| phase.iter().copied()).collect();
        Self { modulus: (1..period).find(is_image).unwrap_or(period), rotor: covered.len() - stator, stator }
    }

    /// Returns the share of the oscillator's cells that ever change.
    pub fn volatility(self) -> f64 {
        self.rotor as f64 / (self.rotor + self.stator) as f64
    }
}

/// Describes a producer, as in "rake of period 20, c/2 orthogonal, that makes 1 glider".
fn describe_producer((species, products): &(Arc<Species>, Products), is_hexagonal: bool) -> String {
    let kind = species.producer.map_or("", ProducerKind::name);
    let speed = speed_of(&species.shift.point(), &species.period.into(), is_hexagonal);
    let speed = speed.map(|speed| format!(", {speed},")).unwrap_or_default();
    let products: Vec<String> =
        products.iter().map(|(product, count)| format!("{count} × {}", product.title())).collect();
    format!("{kind} of period {}{speed} that makes {}", species.period, products.join(", "))
}

/// Lists every phase and then the first again, unless they are too many or too large.
fn phases_of(
    engine: &mut Engine,
    first: &Pattern,
    period: &BigUint,
    control: &Control,
) -> Result<Option<Vec<CellList>>> {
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

fn range_of_rules(rule: &Rule, shapes: &[CellList]) -> Option<[String; 2]> {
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
            let Growth { apgcode, producer, replicator, is_quadratic } =
                Growth::of(&mut Probe::new(engine, start, control), verdict)?;
            let producer = producer.map(|producer| (producer.species, producer.products));
            let name = apgcode
                .as_deref()
                .and_then(name_of_growth)
                .or(replicator.as_ref().and_then(|species| species.name));
            return Ok(Self {
                apgcode,
                name,
                producer,
                replicator,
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
        let has_code = (rule.states() == 2 || matches!(rule.law(), Law::Generations { .. }))
            && !law.is_triangular()
            && !needs_confining;
        let kind = match period {
            _ if !shift.is_zero() => Kind::Spaceship { period: period.clone() },
            _ if period.is_one() => Kind::StillLife { population: plane.population() },
            _ => Kind::Oscillator { period: period.clone() },
        };
        let Some(phases) = phases else {
            return Ok(Self { apgcode: has_code.then(|| kind.oversized()), ..Self::default() });
        };

        let shapes = &phases[1..];
        let changes: usize = phases.windows(2).map(|pair| pair[0].differences(&pair[1]).len()).sum();
        let mut details = Self { heat: Some(changes as f64 / shapes.len() as f64), ..Self::default() };
        let populations = shapes.iter().map(|cells| cells.len());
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
            let even: Vec<CellList> = phases[..shapes.len()].iter().step_by(stride).cloned().collect();
            let apgcode = kind.code(&even, (rule.states() - 1) as u8, &symmetries_of(rule));
            details.name = name_of(&apgcode, shapes);
            details.apgcode = Some(apgcode);
            details.rules = range_of_rules(rule, shapes);
        }
        Ok(details)
    }

    /// Returns the verdict in words, unless it is unknown and these details know more.
    pub fn headline(&self, verdict: &Verdict) -> String {
        if let Some(replicator) = &self.replicator {
            return format!("It makes copies of itself: a {}.", replicator.description());
        }
        match verdict.behaviour {
            Behaviour::Unknown if self.is_quadratic => {
                "Its population grows with the square of the time.".into()
            }

            Behaviour::Unknown if self.producer.is_some() => "It grows steadily.".into(),
            _ => verdict.to_string(),
        }
    }

    /// Returns each fact that is known, with its label.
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
