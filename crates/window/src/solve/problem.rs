//! What is asked for, with the cells that it is about, and the search that answers it.

use std::time::Duration;

use lightcone_core::control::Control;
use lightcone_core::error::{Error, Result};
use lightcone_core::geom::{Bounds, Cell, Point, Rect};
use lightcone_core::objects::CellList;
use lightcone_core::options::Options;
use lightcone_core::pattern::Pattern;
use lightcone_core::solve::{
    Conclusion, DEFAULT_SECONDS, Limits, Product, Puzzle, Replacement, Site, TriedPlacements, cells_of_word,
    smallest_solution, synthesise, try_placements, usual_margin,
};
use lightcone_core::tree::Plane;
use lightcone_documents::document::Snapshot;

use super::form::{Filling, Missile, SolveForm, Wish};

/// With no selection, cells may be filled in up to this far outside the pattern.
const ROOM_ROUND_THE_PATTERN: u8 = 3;

#[derive(Clone)]
pub struct Problem {
    pub form: SolveForm,
    pub pattern: Pattern,
    pub selection: Option<Rect>,
    pub selected_shape: Option<Plane>,
    /// A word is written round this cell.
    pub middle_of_view: Point,
    /// How far outside what it becomes an ancestor may have cells.
    pub margin: usize,
    pub time: Duration,
    /// The results that the user has passed over.
    pub seen: Vec<CellList>,
}

/// A result that can be shown as a ghost, and placed.
pub struct Solved {
    /// The cells that the search has chosen, which the ghost shows.
    pub chosen: CellList,
    /// Those, with the live cells that stay beside them.
    pub whole: CellList,
    pub replacement: Replacement,
    /// It says what the cells do, in a sentence.
    pub description: String,
    /// There are live cells nearby which were left out when it was run.
    pub ignores_neighbours: bool,
}

/// The cells that a search is about.
pub struct SolveSubject {
    pub site: Site,
    /// The live cells nearby that are not among the site's.
    others: CellList,
}

/// How a search has ended, apart from the results that it has sent.
pub enum SolveEnding {
    /// It has been proved that no result is smaller than the last.
    Smallest,
    Found,
    Impossible,
    GaveUp,
    Tried(Box<SolveSubject>, TriedPlacements),
}

pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

impl Solved {
    /// Returns the bounds of its cells, and of those that it removes.
    pub fn rect(&self) -> Rect {
        let all = CellList::union([&self.whole, &self.replacement.removed]);
        all.bounds().rect().moved(&self.replacement.origin)
    }
}

impl SolveSubject {
    pub fn has_neighbours(&self) -> bool {
        !self.others.is_empty()
    }
    /// Makes a result of some cells that take the place of the site's.
    pub fn solved_by(&self, chosen: &CellList, whole: CellList, description: String) -> Solved {
        let replacement = Replacement::of(&self.site, &whole);
        Solved {
            chosen: chosen.clone(),
            whole,
            replacement,
            description,
            ignores_neighbours: self.has_neighbours(),
        }
    }
}

impl Problem {
    pub fn new(form: &SolveForm, snapshot: &Snapshot, middle_of_view: Point) -> Self {
        Self {
            form: form.clone(),
            pattern: snapshot.pattern.clone(),
            selection: snapshot.selection.clone(),
            selected_shape: snapshot.selected_shape.clone(),
            middle_of_view,
            margin: usual_margin(form.generations_back as usize),
            time: Duration::from_secs(DEFAULT_SECONDS),
            seen: Vec::new(),
        }
    }

    /// Searches until there is nothing better to find, or time is up. It passes each result to `on_result`.
    pub fn search(
        &self,
        options: &Options,
        control: &Control,
        on_result: impl Fn(Solved) + Sync,
    ) -> Result<SolveEnding> {
        let limits = &Limits::new(self.time, options);
        match self.form.wish {
            Wish::Ancestor => self.find_an_ancestor(limits, control, on_result),
            Wish::Repeat => self.make_it_repeat(limits, control, on_result),
            Wish::Placements => {
                let subject = self.subject()?;
                let piece = match &self.form.missile {
                    Missile::Picture(picture) => CellList::from_picture(picture),
                    Missile::Pasted(clip) => Site::whole(&clip.pattern, None)?.cells.at_origin(),
                };
                let tried = try_placements(&subject.site, &piece, limits, control)?;
                Ok(SolveEnding::Tried(Box::new(subject), tried))
            }
            Wish::Synthesis => self.find_a_synthesis(limits, control, on_result),
        }
    }

    /// Returns those of a site's places that are selected.
    fn selected_among(&self, places: &CellList, site: &Site, rect: &Rect) -> CellList {
        let bounds = Bounds::of_rect(rect, &site.origin).expect("the site is round the selection");
        let is_in_shape = |cell: Cell, shape: &Plane| shape.state_at(&(&site.origin + &cell.point())) != 0;
        places.filtered(|cell| {
            bounds.contains(cell) && self.selected_shape.as_ref().is_none_or(|shape| is_in_shape(cell, shape))
        })
    }

    /// Reads the live cells of the selection, or else of the whole pattern.
    fn subject(&self) -> Result<SolveSubject> {
        let subject = match &self.selection {
            None => SolveSubject { site: Site::whole(&self.pattern, None)?, others: CellList::default() },
            Some(rect) => {
                let mut site = Site::around(&self.pattern, rect)?;
                let all = std::mem::take(&mut site.cells);
                site.cells = self.selected_among(&all, &site, rect);
                SolveSubject { others: all.without(&site.cells), site }
            }
        };
        if subject.site.cells.is_empty() {
            return Err(Error::Invalid("there are no live cells here".into()));
        }
        Ok(subject)
    }

    /// Writes the word in the middle of the view.
    fn word(&self) -> Result<SolveSubject> {
        let word = cells_of_word(&self.form.word)?;
        let corner = &self.middle_of_view - &word.bounds().rect().centre();
        let mut site = Site::around(&self.pattern, &word.bounds().rect().moved(&corner))?;
        let offset = Cell::of_point(&(&corner - &site.origin)).expect("the site is round the word");
        let others = std::mem::replace(&mut site.cells, word.moved(offset));
        Ok(SolveSubject { site, others })
    }

    fn find_an_ancestor(
        &self,
        limits: &Limits,
        control: &Control,
        on_result: impl Fn(Solved) + Sync,
    ) -> Result<SolveEnding> {
        let generations = self.form.generations_back as usize;
        let mut subject = if self.form.has_word() { self.word() } else { self.subject() }?;
        let puzzle = Puzzle::ancestor(subject.site.clone(), generations, self.margin)?;
        // The ancestor and its neighbours can each spread by a cell in a generation.
        let within_reach = subject.site.cells.bounds().grown((self.margin + 2 * generations) as i64);
        subject.others = subject.others.filtered(|cell| within_reach.contains(cell));
        if self.form.has_word() {
            // The word itself was never in the pattern, so nothing is removed.
            subject.site.cells = CellList::default();
        }
        let time = counted(generations, "generation");
        self.fill(puzzle, limits, control, |cells| {
            let description = format!("Found {}, {time} back.", counted(cells.len(), "cell"));
            on_result(subject.solved_by(cells, cells.clone(), description));
        })
    }

    fn make_it_repeat(
        &self,
        limits: &Limits,
        control: &Control,
        on_result: impl Fn(Solved) + Sync,
    ) -> Result<SolveEnding> {
        let round_the_pattern = || Some(self.pattern.plane.bounds()?.grown(ROOM_ROUND_THE_PATTERN));
        let rect = self.selection.clone().or_else(round_the_pattern);
        let rect = &rect.ok_or_else(|| Error::Invalid("nothing is selected".into()))?;
        let site = Site::around(&self.pattern, rect)?;
        let area = self.selected_among(&site.places_in(rect)?, &site, rect);
        let site = site.touching(&area)?;
        let subject = SolveSubject { site: site.clone(), others: CellList::default() };
        let puzzle = match self.form.filling {
            Filling::Eater => Puzzle::eater(site, &area, self.form.generations_to_eat as usize),
            _ => Puzzle::repeat(site, &area, &self.form.repetition()),
        }?;
        let made = match self.form.filling {
            Filling::StillLife => "a still life".into(),
            Filling::Oscillator => format!("an oscillator of period {}", self.form.repetition().period),
            Filling::Spaceship => format!("a spaceship of period {}", self.form.repetition().period),
            Filling::Eater => "an eater".into(),
        };
        self.fill(puzzle, limits, control, |cells| {
            let description = match cells.len() {
                0 => format!("It is {made} already."),
                count => format!(
                    "Found {} to add, which make{} {made}.",
                    counted(count, "cell"),
                    if count == 1 { "s" } else { "" }
                ),
            };
            on_result(subject.solved_by(cells, CellList::union([cells, &subject.site.cells]), description));
        })
    }

    fn fill(
        &self,
        mut puzzle: Puzzle,
        limits: &Limits,
        control: &Control,
        on_smaller: impl Fn(&CellList) + Sync,
    ) -> Result<SolveEnding> {
        self.seen.iter().for_each(|seen| puzzle.rule_out(seen.clone()));
        Ok(match smallest_solution(&puzzle, limits, control, on_smaller)? {
            Conclusion::Found(solution) if solution.is_smallest => SolveEnding::Smallest,
            Conclusion::Found(_) => SolveEnding::Found,
            Conclusion::Impossible => SolveEnding::Impossible,
            Conclusion::GaveUp => SolveEnding::GaveUp,
        })
    }

    fn find_a_synthesis(
        &self,
        limits: &Limits,
        control: &Control,
        on_result: impl Fn(Solved),
    ) -> Result<SolveEnding> {
        let subject = self.subject()?;
        let mut product = Product::of(&subject.site)?;
        self.seen.iter().for_each(|seen| product.rule_out(seen.clone()));
        let mut empty = subject.site.clone();
        empty.cells = CellList::default();
        for gliders in [2, 3] {
            if let Conclusion::Found(synthesis) = synthesise(&empty, gliders, &product, limits, control)? {
                let time = counted(synthesis.generations, "generation");
                let description = format!("Found {gliders} gliders that make it in {time}.");
                on_result(subject.solved_by(&synthesis.gliders, synthesis.gliders.clone(), description));
                return Ok(SolveEnding::Found);
            }
        }
        Ok(SolveEnding::GaveUp)
    }
}
