//! What the benchmarks share.

use std::time::Instant;

use lightcone::{BigUint, Control, Options, Universe};
use lightcone_core::editor::{Command, Editor, UndoGroup};
use lightcone_core::engine::Engine;
use lightcone_core::pattern::Pattern;

/// The `FILE[@GENERATION]` arguments, or else some bundled patterns.
pub fn jobs(bundled: &[&str]) -> Vec<String> {
    let named: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    if named.is_empty() { bundled.iter().map(|name| format!("patterns/{name}")).collect() } else { named }
}

pub fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

#[allow(dead_code, reason = "not every benchmark repeats its work")]
pub fn median_milliseconds(runs: usize, mut work: impl FnMut()) -> f64 {
    let mut times: Vec<f64> = (0..runs).map(|_| milliseconds(&mut work)).collect();
    times.sort_by(f64::total_cmp);
    times[runs / 2]
}

/// An open pattern.
pub struct Subject {
    pub editor: Editor,
    pub engine: Engine,
    /// The generation that its job names.
    pub goal: BigUint,
    /// The undo group of every command, so that they are all one run, as under Hyperspeed.
    run: UndoGroup,
}

impl Subject {
    pub fn open(job: &str) -> Self {
        let (file, generation) = job.split_once('@').unzip();
        let universe = Universe::open(file.unwrap_or(job), &Options::default(), &Control::new())
            .expect("the pattern opens");
        let named = generation.map(|digits| digits.parse().expect("a generation is digits"));
        let goal = named.unwrap_or_else(|| universe.generation().clone());
        let Universe { file, engine, .. } = universe;
        let editor = Editor::new(file.pattern, file.comments.into());
        Self { editor, engine, goal, run: UndoGroup::unique() }
    }

    pub fn pattern(&self) -> &Pattern {
        self.editor.pattern()
    }

    /// Carries out a command, and returns the milliseconds that it took.
    pub fn apply(&mut self, command: Command) -> f64 {
        let control = Control::new();
        milliseconds(|| {
            self.editor.apply(&command, self.run, &mut self.engine, &control).expect("the command succeeds")
        })
    }

    pub fn go_to_goal(&mut self) -> f64 {
        self.apply(Command::GoTo(self.goal.clone()))
    }
}
