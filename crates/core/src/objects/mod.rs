//! The objects in a list of cells: running them, telling them apart, and naming them.
//!
//! | Files | Job |
//! |---|---|
//! | `cells`, `groups`, `walls`, `stepper`, `cycle`, `decay` | Small patterns as lists of cells, and running them |
//! | `symmetries`, `apgcode`, `names`, `listing` | What an object is called, and how a list of them is written |
//! | `lead`, `flight` | The cell that stands for a spaceship, and its lane, colour and timing |
//! | `separating`, `cache`, `survey` | From a list of cells to its objects |
//! | `growth`, `producer` | Guns, puffers and rakes, and their codes |
//! | `pointing`, `rewind` | The object at one place, and objects as they were a generation before |

mod apgcode;
mod cache;
mod cells;
mod cycle;
mod decay;
mod flight;
pub mod groups;
mod growth;
mod lead;
mod listing;
mod names;
mod pointing;
mod producer;
mod rewind;
mod separating;
mod stepper;
mod survey;
mod symmetries;
mod walls;

pub use apgcode::Kind;
pub use cache::{Cluster, LONGEST_PERIOD, ObjectCache, ProducerKind, Species};
pub use cells::{WIDEST_LOG2, cells_in, moved, plane_of, shift_between, union, without};
pub use cycle::{Cycle, least_period};
pub use decay::{Decay, Phase, places_of};
pub use flight::{Flight, across, compass_point};
pub use groups::grouped;
pub use growth::{PERIODS_FOR_A_CODE, growth_code, name_of_growth};
pub use listing::{ListedObject, UNCLASSIFIED, listing_lines};
pub use names::{NAMES, known_name, name_of};
pub use pointing::{Namer, Pointed};
pub use producer::{Producer, Products, with_producers};
pub use rewind::wound_back;
pub use stepper::{ListStepper, each_neighbourhood, table_of};
pub use survey::{Effort, Survey, survey};
pub use symmetries::symmetries_of;
pub use walls::Walls;
