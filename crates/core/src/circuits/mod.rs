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
//! | `record`, `preview` | What is alive during a run, and how a paste would change that |
//! | [`routes`] | Laying reflectors from one lane to another, and loops and guns of any period |

mod lanes;
mod part;
mod preview;
mod record;
pub mod routes;
mod sandbox;
mod tracks;

pub use lanes::{Lanes, Snap};
pub use part::Part;
pub use preview::{Effect, Preview, Proposal};
pub use tracks::Path;
