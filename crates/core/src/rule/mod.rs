//! Rules: their notations and files, parsed once into a [`Law`], and the grids that they run on.
//!
//! Each row's files use only those above them:
//!
//! | Files | Job |
//! |---|---|
//! | `law/`, `look`, `icons`, `grid` | What every rule comes down to: how cells change, how they are shown, and where |
//! | `text`, `definition` | The text of a rule's file, and all of a rule but its grid |
//! | `names`, `notation/`, `file/`, `collection`, `built_in` | Where definitions come from |
//! | `lookup` | From a rule's text to its definition, by trying those in turn |
//! | `whole`, `convert` | [`Rule`], and what becomes of a state under another rule |
//! | `install` | Adding a file to the user's rules, and noticing an edit to one |
//!
//! The parsers' errors are the ends of sentences, such as "has a sphere that is not square".
//! [`Rule`] puts the rule in front.

mod built_in;
mod collection;
mod convert;
mod definition;
mod file;
mod grid;
mod icons;
mod install;
mod law;
mod look;
mod lookup;
mod names;
mod notation;
mod text;
mod whole;

pub use grid::Grid;
pub use icons::{Icon, Rgb};
pub use install::Installation;
pub use law::marked::{ENVELOPE, WALL, is_cleared_beside_wall, next_in_history};
pub use law::neighbourhood::Neighbourhood;
pub use law::range::{RangeLaw, Weights};
pub use law::table::{Phases, Table, bit};
pub use law::{Cellwise, Law};
pub use look::{Look, gradient};
pub use lookup::{HOW_TO_ADD_A_RULE, RulePlaces};
pub use names::{NAMED, NAMED_WITH_STATES, is_common_name};
pub use notation::hensel::Transition;
pub use notation::{in_generations_notation, is_generations_notation};
pub use text::{LARGEST_RULE_FILE, RuleText, stem_of_rule_file};
pub use whole::Rule;
