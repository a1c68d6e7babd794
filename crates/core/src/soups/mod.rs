//! Making random soups, running them by the thousand, and adding up what they leave.
//!
//! | Files | Job |
//! |---|---|
//! | `recipe`, `catagolue` | The cells of a soup, from our seed or from Catagolue's id |
//! | `ships`, `tiles`, `runner` | Running one soup until it has settled |
//! | `tally`, `tally_file`, `search`, `report` | Many soups on many threads, and the results as text and JSON |

mod catagolue;
mod recipe;
mod report;
mod runner;
mod search;
mod ships;
mod tally;
mod tally_file;
pub mod tiles;

pub use catagolue::{Link, soup_with_id};
pub use recipe::{LARGEST_SOUP, Recipe, SoupSymmetry};
pub use report::SearchReport;
pub use runner::{Fate, SoupRunner};
pub use search::Search;
pub use tally::{Find, Tally};
pub use tally_file::{SavedTally, lock_tally, subject_of_tally};
