//! Running Golly's scripts, in Lua and in Python.
//!
//! | Files | Job |
//! |---|---|
//! | `value`, `golly_list` | What calls take and return |
//! | `host` | What a script needs of the window, or of the command line |
//! | `stop` | Ending a script on Esc, with a moment for it to tidy up |
//! | `algorithm`, `pattern`, `session` | A pattern while a script works on it, and all that one run knows |
//! | `calls/` | The one table of calls |
//! | `modules/` | Our own `gplus` and `glife` |
//! | `lua`, `python` | The two languages |
//! | `source`, `run` | Which script, and running it from start to end |

mod algorithm;
mod calls;
mod golly_list;
mod host;
#[cfg(feature = "lua")]
mod lua;
mod modules;
mod pattern;
mod python;
mod run;
mod session;
mod source;
mod stop;
mod value;

pub use host::{Effect, Host, LayerView, Query, Setup, Sight, Switch};
pub use run::run;
pub use source::{Language, Script};
