//! What the benchmarks share.

use std::path::{Path, PathBuf};
use std::time::Instant;

use lightcone::internal::{Command, Document, document};
use lightcone::{Control, Options, Universe};

/// The files named on the command line, or else some bundled patterns.
pub fn files(bundled: &[&str]) -> Vec<PathBuf> {
    let named: Vec<PathBuf> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).map(PathBuf::from).collect();
    if named.is_empty() {
        bundled.iter().map(|name| Path::new("patterns").join(name)).collect()
    } else {
        named
    }
}

/// Opens a file. `name@1000` is that file, at generation 1000.
pub fn open(path: &Path) -> (Document, Option<lightcone::BigUint>) {
    let name = path.to_string_lossy();
    let (file, generation) =
        name.split_once('@').map_or((&*name, None), |(file, generation)| (file, generation.parse().ok()));
    (
        document(Universe::open(file, &Options::default(), &Control::new()).expect("the pattern opens")),
        generation,
    )
}

pub fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

/// Returns the milliseconds that it took.
pub fn apply(document: &mut Document, command: Command) -> f64 {
    milliseconds(|| document.apply(&command, &Control::new()).expect("the command succeeds"))
}

pub fn go_to(document: &mut Document, generation: Option<lightcone::BigUint>) -> f64 {
    generation.map_or(0.0, |generation| apply(document, Command::GoTo { generation, continues: false }))
}
