//! The time of each edit to a whole pattern, and of moves back along its timeline.
//!
//!     cargo bench --bench editor -- [FILE[@GENERATION]]...

mod support;

use lightcone::BigUint;
use lightcone::internal::{Command, Point, Symmetry};
use support::{apply, go_to};

fn main() {
    for file in support::files(&["row-of-2-20.rle@524288", "space-rake.rle@1000000000000000000"]) {
        let (mut document, generation) = support::open(&file);
        go_to(&mut document, generation.clone());
        let population = document.state().plane.population();
        println!("{}: {population} cells", file.display());
        apply(&mut document, Command::SelectAll);
        for (name, command) in [
            ("copy", Command::Copy),
            ("rotate", Command::Transform(Symmetry::Clockwise)),
            ("flip", Command::Transform(Symmetry::FlipX)),
            ("move by (1, 1)", Command::MoveSelection { by: Point::new(1, 1), continues: false }),
        ] {
            println!("  {name}: {:.2} ms", apply(&mut document, command));
            assert_eq!(document.state().plane.population(), population);
        }
        if let Some(generation) = generation.filter(|generation| *generation > BigUint::ZERO) {
            println!("  back one generation: {:.2} ms", go_to(&mut document, Some(generation - 1u8)));
        }
    }
}
