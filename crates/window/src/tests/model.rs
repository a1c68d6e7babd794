//! A user who does things at random, to a worker that is often late, beside a model of what may happen.
//!
//! Under the rules here no cell is ever born or dies, so a document's cells are just those that it was opened
//! with and those that were drawn in it. No cell is drawn twice, so each can be traced to its one edit.

use std::collections::{BTreeMap, BTreeSet};

use egui::{Event, pos2};
use fastrand::Rng;
use lightcone_core::control::Control;
use lightcone_core::formats::{Comment, Topic};
use lightcone_core::pattern::Pattern;
use lightcone_documents::document::DocumentId;
use naive::Cells;
use num_bigint::BigUint;

use super::rig::{CARRIED_RULE, Rig};
use crate::model::action::Tool;

const SEEDS: u64 = 40;
const ACTS: usize = 120;
const MOST_TABS: usize = 4;
const FILES: [&str; 4] = ["a.rle", "b.rle", "c.rle", "d.rle"];

const RULES: [&str; 2] = ["B/S012345678", "B/S012345678History"];
/// What the question says of each thing that a file may hold and lose, besides cells.
const GENERATION: &str = "which the file holds now";
const MARKS: &str = "•  its extra cell states";
const TABLE: &str = "•  its rule table";

#[derive(Clone, Default, PartialEq)]
struct Contents {
    cells: Cells,
    generation: BigUint,
    has_marks: bool,
    has_table: bool,
}

fn live_cells(pattern: &Pattern) -> Cells {
    naive::states::of(&pattern.plane)
        .into_iter()
        .filter(|(_, state)| state % 2 == 1)
        .map(|(cell, _)| cell)
        .collect()
}

#[derive(Default)]
struct DocumentModel {
    /// What it must hold once its messages have been answered.
    cells: Cells,
    /// The edits that have been neither written to a file nor discarded.
    at_risk: Cells,
    /// Each a file, and something of it that the user has agreed to lose.
    agreed: BTreeSet<(String, &'static str)>,
    /// A file for each time that the user has let it write over one.
    permits: Vec<String>,
}

/// How often each thing that matters has come up, to show that the test reaches them all.
type Tally = BTreeMap<&'static str, usize>;

struct Session<'a> {
    rig: Rig,
    random: Rng,
    documents: BTreeMap<DocumentId, DocumentModel>,
    files: BTreeMap<&'static str, Contents>,
    /// For each document, the files as they were during its first job.
    files_when_opened: BTreeMap<DocumentId, BTreeMap<&'static str, Contents>>,
    drawn: Cells,
    tally: &'a mut Tally,
}

impl<'a> Session<'a> {
    fn new(seed: u64, tally: &'a mut Tally) -> Self {
        let texts = [
            format!("#CXRLE Pos=1,0\nx = 1, y = 1, rule = {}\no!", RULES[0]),
            format!("#CXRLE Pos=2,0\nx = 2, y = 1, rule = {}\nAD!", RULES[1]),
            CARRIED_RULE.into(),
        ];
        let mut session = Self {
            rig: Rig::with_files(&[0, 1, 2].map(|i| (FILES[i], texts[i].as_str()))),
            random: Rng::with_seed(seed),
            documents: BTreeMap::new(),
            files: BTreeMap::new(),
            files_when_opened: BTreeMap::new(),
            drawn: naive::picture("OOOO"),
            tally,
        };
        session.files = session.read_files();
        session.check_tabs();
        session
    }

    fn count(&mut self, event: &'static str) {
        *self.tally.entry(event).or_default() += 1;
    }

    fn read_files(&self) -> BTreeMap<&'static str, Contents> {
        let read = |name| {
            let pattern = self.rig.read(name).file.pattern;
            let has_marks = pattern.plane.states_used().contains(&4);
            let has_table = pattern.rule.is_carried();
            (
                name,
                Contents {
                    cells: live_cells(&pattern),
                    generation: pattern.generation,
                    has_marks,
                    has_table,
                },
            )
        };
        FILES.into_iter().filter(|name| self.rig.path(name).exists()).map(read).collect()
    }

    fn front_model(&mut self) -> &mut DocumentModel {
        self.documents.get_mut(&self.rig.front().id()).unwrap()
    }

    /// Runs one job, and checks what it has done to the files.
    fn work(&mut self) {
        let Some(writer) = self.rig.simulation.work_once() else { return };
        self.files_when_opened.entry(writer).or_insert_with(|| self.files.clone());
        for (name, new) in self.read_files() {
            let old = self.files.insert(name, new.clone());
            if old.as_ref() == Some(&new) {
                continue;
            }
            self.count("a file changed");
            let model = self.documents.get_mut(&writer).unwrap();
            assert!(new.cells.is_subset(&model.cells), "{name} has another document's cells");
            model.at_risk = &model.at_risk - &new.cells;
            let permit =
                model.permits.iter().position(|permit| permit == name).map(|at| model.permits.remove(at));
            let (Some(old), None) = (old, permit) else { continue };
            assert!(old.cells.is_subset(&new.cells), "{name} lost cells unasked");
            for (loss, is_lost) in [
                (GENERATION, old.generation != new.generation),
                (MARKS, old.has_marks && !new.has_marks),
                (TABLE, old.has_table && !new.has_table),
            ] {
                assert!(
                    !is_lost || model.agreed.contains(&(name.into(), loss)),
                    "{name} lost this unasked: {loss}"
                );
            }
        }
    }

    /// Checks the tabs that have come, those that have gone, and those that are up to date.
    fn check_tabs(&mut self) {
        let app = self.rig.app();
        for tab in app.tabs.all() {
            let model = self.documents.entry(tab.id()).or_insert_with(|| {
                let files = self.files_when_opened.get(&tab.id()).unwrap_or(&self.files);
                let cells =
                    files.get(tab.snapshot.name.as_str()).map(|file| file.cells.clone()).unwrap_or_default();
                DocumentModel { cells, ..DocumentModel::default() }
            });
            if tab.document.is_idle() {
                assert_eq!(live_cells(&tab.snapshot.pattern), model.cells, "in {}", tab.snapshot.name);
            }
        }
        for (id, model) in &self.documents {
            let is_gone = app.has_quit || app.tabs.get(*id).is_none();
            assert!(!is_gone || model.at_risk.is_empty(), "edits were lost unasked");
        }
    }

    fn draw(&mut self) {
        // The middle of the canvas, where no card ever is.
        let point = pos2(self.random.u32(60..1140) as f32, self.random.u32(260..520) as f32);
        let cell = self.rig.front().view.cell(point);
        let cell = (i64::try_from(cell.x).unwrap(), i64::try_from(cell.y).unwrap());
        let would_draw =
            self.rig.front().view.shows_single_cells() && self.rig.app().choices.tool == Tool::Draw;
        if !would_draw || !self.drawn.insert(cell) {
            return;
        }
        if !self.rig.app().worker.is_idle() {
            self.count("an edit behind a late job");
        }
        let model = self.front_model();
        model.cells.insert(cell);
        model.at_risk.insert(cell);
        self.rig.drag(&[point]);
    }

    /// Another program adds a cell to a file, and the user comes back to the window.
    fn change_a_file(&mut self) {
        let name = *self.random.choice(self.files.keys()).unwrap();
        let cell = (1000 + self.drawn.len() as i64, 0);
        self.drawn.insert(cell);
        let mut file = self.rig.read(name);
        file.set_alive(cell.0, cell.1, true).unwrap();
        // The clock may not have moved since the last save, so the size must show the change.
        file.file.comments.push(Comment { topic: Topic::Remark, text: "changed ".repeat(10) });
        file.save(self.rig.path(name), &Control::new()).unwrap();
        self.files = self.read_files();
        self.rig.send([Event::WindowFocused(true)]);
    }

    fn act(&mut self) {
        let has_room = self.rig.app().tabs.all().len() < MOST_TABS;
        match self.random.u8(..48) {
            0..=9 => self.draw(),
            10..=13 => self.rig.press("Space"),
            14 => self.rig.press("Enter"),
            15 => self.rig.press("G"),
            16 => self.rig.press("Esc"),
            17..=21 => self.rig.press("Ctrl+S"),
            22 | 23 => self.rig.press("Ctrl+Shift+S"),
            24..=26 if has_room => self.rig.press("Ctrl+O"),
            27 if has_room => self.rig.press("Ctrl+T"),
            28 if has_room => self.rig.press("Ctrl+N"),
            29..=31 => self.rig.press("Ctrl+W"),
            32 => self.rig.press("Ctrl+Q"),
            33 | 34 => self.rig.press("Alt+H"),
            35..=38 => self.rig.press("R"),
            39 | 40 => self.change_a_file(),
            _ => self.rig.press("Ctrl+Tab"),
        }
    }

    /// The file that a question such as `Replace a.rle?` is about.
    fn asked_about(&self, verb: &str) -> Option<String> {
        FILES.into_iter().find(|name| self.rig.shows(&format!("{verb} {name}?"))).map(str::to_owned)
    }

    fn answer(&mut self) {
        self.rig.settle();
        self.check_tabs();
        // The generation that the file holds is about to get a file of its own, which the test below checks.
        if self.rig.shows("Your drawing") {
            let name = self.rig.front().snapshot.name.clone();
            self.front_model().agreed.insert((name, GENERATION));
        }
        if self.random.u8(..5) == 0 {
            self.rig.press("Escape");
        } else if self.rig.shows("Go to generation") {
            self.rig.submit("+1000");
        } else if self.rig.shows("The rule says") && !self.rig.app().is_covered() {
            self.rig.submit(self.random.choice(RULES).unwrap());
        } else if self.random.u8(..5) == 0 && self.rig.shows("Ctrl+Enter") {
            self.count("Enter on a question");
            self.rig.press("Enter");
        } else if self.rig.shows("Open a pattern") {
            let name = self.random.choice(self.files.keys()).unwrap();
            self.rig.submit(&self.rig.path(name).to_string_lossy());
        } else if self.rig.shows("Save the pattern") {
            let name = self.random.choice(FILES).unwrap();
            self.rig.submit(&self.rig.path(name).to_string_lossy());
        } else if let Some(name) = self.asked_about("Overwrite") {
            self.count("overwrite");
            // Leave to lose a generation is no leave to lose what another tab has saved.
            for loss in ["whatever was saved in it", "the changes that another program"] {
                if self.rig.shows(loss) {
                    self.count(loss);
                    self.front_model().permits.push(name.clone());
                }
            }
            for loss in [GENERATION, MARKS, TABLE] {
                if self.rig.shows(loss) {
                    self.count(loss);
                    self.front_model().agreed.insert((name.clone(), loss));
                }
            }
            self.rig.press("Ctrl+Enter");
        } else if let Some(name) = self.asked_about("Replace") {
            self.count("replace");
            self.front_model().permits.push(name);
            self.rig.press("Ctrl+Enter");
        } else if self.random.bool() && !self.rig.shows("Save your drawing too?") {
            assert!(self.rig.shows("Save your changes?"));
            self.count("discard");
            self.front_model().at_risk.clear();
            self.rig.press("Ctrl+Enter");
        } else {
            self.rig.press("Enter");
        }
    }

    fn run(mut self) {
        for _ in 0..ACTS {
            if self.rig.app().is_covered() || self.rig.shows("The rule says") {
                self.answer()
            } else {
                self.act()
            }
            self.check_tabs();
            if self.rig.app().has_quit {
                return self.count("quit");
            }
            // Usually the worker gets nowhere, so that jobs pile up. Its news arrives with the user's next act.
            for _ in 0..self.random.choice([0, 0, 0, 1, 2, 8]).unwrap() {
                self.work();
            }
        }
        self.crash();
    }

    /// Whatever was at risk must come back.
    fn crash(mut self) {
        for _ in 0..ACTS {
            self.work();
        }
        let at_risk: Vec<&DocumentModel> =
            self.documents.values().filter(|model| !model.at_risk.is_empty()).collect();
        let mut rig = self.rig.restart();
        if !at_risk.is_empty() {
            rig.keys("Enter");
        }
        let recovered: Vec<Cells> =
            rig.app().tabs.all().iter().map(|tab| live_cells(&tab.snapshot.pattern)).collect();
        assert!(at_risk.iter().all(|model| recovered.contains(&model.cells)));
        *self.tally.entry("recovered").or_default() += at_risk.len();
    }
}

#[test]
fn nothing_is_lost_or_misplaced_unless_a_question_was_answered() {
    let seeds = std::env::var("MODEL_SEEDS").map_or(SEEDS, |seeds| seeds.parse().unwrap());
    let mut tally = Tally::new();
    for seed in 0..seeds {
        println!("seed {seed}");
        Session::new(seed, &mut tally).run();
    }
    println!("{tally:?}");
    assert!(tally.len() == 13 && tally.values().all(|count| *count >= 3), "{tally:?}");
}

/// A user who draws at several generations under Life, where no later generation shows what was drawn earlier.
struct Artist {
    rig: Rig,
    random: Rng,
    /// What each generation on the timeline looked like when it was last drawn in.
    drawings: BTreeMap<BigUint, Cells>,
    files_named: usize,
}

impl Artist {
    fn draw(&mut self) {
        let start = pos2(self.random.u32(300..800) as f32, self.random.u32(200..480) as f32);
        self.rig.drag(&[start, start + egui::vec2(80.0, 0.0)]);
        self.rig.finish_jobs();
        // An edit in the past starts a new future, as the user is told.
        let generation = self.rig.generation();
        self.drawings.split_off(&generation);
        self.drawings.insert(generation, self.rig.cells());
    }

    /// Answers with Enter, but for sometimes giving up the generation that the file holds.
    fn answer_all(&mut self) {
        while self.rig.app().is_covered() {
            if self.rig.shows("Save the pattern") {
                self.files_named += 1;
                self.rig.submit(&self.rig.path(&format!("{}.rle", self.files_named)).to_string_lossy());
            } else if self.rig.shows(GENERATION) && self.random.bool() {
                let held = self.rig.read(&self.rig.front().snapshot.name).generation().clone();
                self.drawings.remove(&held);
                self.rig.press("Ctrl+Enter");
            } else {
                self.rig.press("Enter");
            }
            self.rig.finish_jobs();
        }
    }

    fn saved(&self) -> BTreeSet<(BigUint, Cells)> {
        let paths =
            walkdir::WalkDir::new(self.rig.path("")).into_iter().map(|entry| entry.unwrap().into_path());
        let read = |path: std::path::PathBuf| self.rig.read(path.to_str().unwrap()).file.pattern;
        let patterns = paths.filter(|path| path.extension() == Some("rle".as_ref())).map(read);
        patterns.map(|pattern| (pattern.generation.clone(), naive::cells(&pattern.plane))).collect()
    }
}

#[test]
fn every_drawing_at_any_generation_is_in_a_file_after_closing_with_enter() {
    let mut most_drawings = 0;
    for seed in 0..12 {
        let rig = Rig::with_files(&[("a.rle", "3o!")]);
        let mut artist =
            Artist { rig, random: Rng::with_seed(seed), drawings: BTreeMap::new(), files_named: 0 };
        for _ in 0..20 {
            match artist.random.u8(..16) {
                0..=5 => artist.draw(),
                6..=11 => artist.rig.keys("Space"),
                12 => artist.rig.keys(artist.random.choice(["Ctrl+R", "B"]).unwrap()),
                13 | 14 => artist.rig.keys("Ctrl+S"),
                _ => artist.rig.keys("Ctrl+Shift+S"),
            }
            artist.answer_all();
        }
        artist.rig.keys(if seed % 2 == 0 { "Ctrl+W" } else { "Ctrl+Q" });
        artist.answer_all();
        assert!(artist.rig.app().has_quit || artist.rig.tab_names() == ["Untitled"], "seed {seed}");
        let saved = artist.saved();
        most_drawings = most_drawings.max(artist.drawings.len());
        for drawing in artist.drawings {
            assert!(saved.contains(&drawing), "seed {seed} lost the drawing at generation {}", drawing.0);
        }
    }
    assert!(most_drawings >= 4);
}
