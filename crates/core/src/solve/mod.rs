//! Finding cells that do what is wanted: a parent, something that repeats, or a collision with a certain outcome.
//!
//! | Files | Job |
//! |---|---|
//! | `limits` | The time, threads and memory of a search, and the three ways in which it can end |
//! | `site`, `replacement` | The cells that a search starts from, and putting a result in their place |
//! | `symmetry`, `puzzle`, `lettering` | Which cells may be filled in, what is wanted of them, and checking a result by running it |
//! | `clauses`, `formula`, `encoding` | A puzzle as a problem for the SAT solver `batsat` |
//! | `best`, `satisfying`, `backtracking`, `guessing`, `filling` | That solver and `rlifesrc`'s backtracking, racing on one puzzle |
//! | `collisions` | Every way in which something can arrive from far away and meet other cells |
//! | `placements`, `synthesis` | Running those collisions: to list their outcomes, or to make one object from gliders |

mod backtracking;
mod best;
mod clauses;
mod collisions;
mod encoding;
mod filling;
mod formula;
mod guessing;
mod lettering;
mod limits;
mod placements;
mod puzzle;
mod replacement;
mod satisfying;
mod site;
mod symmetry;
mod synthesis;

pub use filling::{Solution, first_solution, smallest_solution};
pub use lettering::cells_of_word;
pub use limits::{Conclusion, DEFAULT_SECONDS, Limits};
pub use placements::{Aftermath, TriedPlacements, try_placements};
pub use puzzle::{Puzzle, Repetition, usual_margin};
pub use replacement::Replacement;
pub use site::{MOST_GENERATIONS, Site};
pub use symmetry::AreaSymmetry;
pub use synthesis::{GLIDER, Product, Synthesis, synthesise, two_glider_collisions};
