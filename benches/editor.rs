//! The time of each edit to a whole pattern, and of a move back along its timeline.
//!
//!     cargo bench --bench editor -- [FILE[@GENERATION]]...

mod support;

use lightcone::Control;
use lightcone::internal::{Command, Point, Symmetry};
use support::{Subject, milliseconds};

fn main() {
    for job in support::jobs(&["row-of-2-20.rle@524288", "space-rake.rle@1000000000000000000"]) {
        let mut subject = Subject::open(&job);
        let start = subject.state().generation.clone();
        subject.go_to_goal();
        let population = subject.state().plane.population();
        println!("{job}: {population} cells");
        subject.apply(Command::SelectAll);
        println!("  copy: {:.2} ms", milliseconds(|| assert!(subject.editor.copy(&Control::new()).is_ok())));
        for (name, command) in [
            ("rotate", Command::Transform(Symmetry::Clockwise)),
            ("flip", Command::Transform(Symmetry::FlipX)),
            ("move by (1, 1)", Command::MoveSelection(Point::new(1, 1))),
        ] {
            println!("  {name}: {:.2} ms", subject.apply(command));
            assert_eq!(subject.state().plane.population(), population);
        }
        if subject.goal > start {
            println!("  back one generation: {:.2} ms", subject.apply(Command::Back(1u8.into())));
        }
    }
}
