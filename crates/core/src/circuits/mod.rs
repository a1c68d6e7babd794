//! Help with building circuits: where spaceships will fly, fitting a part to one, and what a paste would do.
//!
//! All of it runs a copy of the cells nearby, in a store of its own. So it can be done on any thread while the
//! engine is at work, and changes nothing.
//!
//! | File | Job |
//! |---|---|
//! | `sandbox` | The copy, and the limit on the work |
//! | `tracks` | The spaceships that are seen during a run |
//! | `part`, `lanes` | A ghost that has an input, and snapping that to a spaceship's lane |
//! | [`routes`] | Laying reflectors from one lane to another, and loops and guns of any period |
//! | `herschel`, `outlet`, `conduit` | Where a circuit lets out a Herschel, and the conduits that fit there |
//! | `resting`, `record` | What becomes of each object during a run, and a proof that the run repeats |
//! | `crowding`, `preview` | How a paste would change that, and why it would fail |
//! | `library`, `placed` | Finding a whole part among a pattern's cells |
//! | `planning` | A route between two places that the user has clicked |
//! | [`nest`] | Life inside Life: a square of circuitry that plays one cell, and arrays of those |

mod conduit;
mod crowding;
mod herschel;
mod lanes;
mod library;
pub mod nest;
mod outlet;
mod part;
mod placed;
mod planning;
mod preview;
mod record;
mod resting;
pub mod routes;
mod sandbox;
mod tracks;

pub use conduit::{Conduit, Outlet};
pub use crowding::Crowding;
pub use lanes::{Lanes, Snap};
pub use part::Part;
pub use placed::{LiftedPart, PlacedPart};
pub use planning::{Machine, PlannedRoute, RouteRequest};
pub use preview::{Departure, Effect, Preview, Proposal, Remains};
pub use tracks::Path;
