//! The Solve panel: saying what is wanted, searching for it in the background, and placing what is found.
//!
//! | File | Job |
//! |---|---|
//! | `form` | What the user asks for |
//! | `problem` | That, with the cells that it is about, and the search that answers it |
//! | `run` | A search on threads of its own, and what it has found so far |
//! | `aftermaths`, `panel` | The list of what collisions leave, and all the rest that is shown |

mod aftermaths;
mod form;
pub mod panel;
pub mod problem;
pub mod run;
