//! The time of Find and of each edit to a whole pattern, and of a move back along its timeline.
//!
//!     cargo bench --bench editor -- [FILE[@GENERATION]]...

mod support;

use lightcone::{Control, Options};
use lightcone_core::analysis::find;
use lightcone_core::editor::Command;
use lightcone_core::formats::Reader;
use lightcone_core::geom::{Orientation, Point};
use support::{Subject, milliseconds};

/// Marks the gliders of one phase, in every direction.
fn find_gliders(subject: &Subject) {
    let pattern = subject.pattern();
    let (store, control) = (pattern.plane.store(), &Control::new());
    let reader = Reader { store, rule: None, options: &Options::default(), control };
    let glider = reader.read(&b"bo$2bo$3o!"[..], None).expect("a glider is read").pattern;
    let mut count = None;
    let time = milliseconds(|| count = find(pattern, &glider, control).ok().map(|found| found.count));
    println!("  find {} gliders: {time:.2} ms", count.expect("the search succeeds"));
}

fn main() {
    for job in support::jobs(&["row-of-2-20.rle@524288", "space-rake.rle@1000000000000000000"]) {
        let mut subject = Subject::open(&job);
        let start = subject.pattern().generation.clone();
        subject.go_to_goal();
        let population = subject.pattern().plane.population();
        println!("{job}: {population} cells");
        find_gliders(&subject);
        subject.apply(Command::SelectAll);
        println!("  copy: {:.2} ms", milliseconds(|| assert!(subject.editor.copy(&Control::new()).is_ok())));
        for (name, command) in [
            ("rotate", Command::Transform(Orientation::CLOCKWISE)),
            ("flip", Command::Transform(Orientation::FLIP_X)),
            ("move by (1, 1)", Command::MoveSelection(Point::new(1, 1))),
        ] {
            println!("  {name}: {:.2} ms", subject.apply(command));
            assert_eq!(subject.pattern().plane.population(), population);
        }
        if subject.goal > start {
            println!("  back one generation: {:.2} ms", subject.apply(Command::Back(1u8.into())));
        }
    }
}
