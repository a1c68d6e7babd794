//! Running a script from start to end.

use std::cell::RefCell;
use std::path::Path;

use lightcone_core::control::Control;
use lightcone_core::error::{Error, Result};

use super::calls::Call;
use super::host::{Host, Setup};
use super::python;
use super::session::Session;
use super::source::{Language, Script};
use super::value::{Value, invalid};
use crate::document::{Workspace, file_name};

/// Runs a script to its end. Whatever it has done stays done, even if it fails or is stopped.
pub fn run(setup: &Setup, workspace: &mut Workspace, host: &mut dyn Host, control: &Control) -> Result<()> {
    let mut session = Session::new(setup, workspace, host, control)?;
    let path = match &setup.script {
        Script::File(path) => std::path::absolute(path)?,
        Script::Text(name, text) => {
            let path = session.temporary_folder()?.join(name);
            std::fs::write(&path, text.as_bytes())?;
            path
        }
    };
    let session = RefCell::new(session);
    let outcome = run_file(&session, &path);
    let mut session = session.into_inner();
    session.update()?;
    control.check()?;
    match (outcome, session.caught_error) {
        (Ok(()) | Err(Error::Cancelled), None) => Ok(()),
        (Ok(()) | Err(Error::Cancelled), Some(text)) => invalid(text),
        (Err(error), _) => Err(error),
    }
}

/// Runs a Lua or a Python file. Fails with [`Error::Cancelled`] if the script ends early, by Esc or by its own wish.
fn run_file(session: &RefCell<Session>, path: &Path) -> Result<()> {
    let Some(language) = Language::of_path(path) else {
        return invalid(format!("{} is no script: its name must end in .lua or .py", file_name(path)));
    };
    session.borrow_mut().enter_script(path)?;
    let outcome = match language {
        Language::Python => python::run(session, path, call),
        #[cfg(feature = "lua")]
        Language::Lua => super::lua::run(session, path, call),
        #[cfg(not(feature = "lua"))]
        Language::Lua => invalid("this build of lightcone has no Lua"),
    };
    session.borrow_mut().script_folders.pop();
    outcome
}

/// Carries out a call. An `open` of another script runs that script, with the session not borrowed, since that script
/// makes calls too.
fn call(session: &RefCell<Session>, call: &Call, arguments: Vec<Value>) -> Result<Value> {
    match arguments.first() {
        Some(Value::Text(name)) if call.name == "open" && Language::of_path(Path::new(name)).is_some() => {
            let path = session.borrow().path(name);
            run_file(session, &path).map(Value::from)
        }
        _ => session.borrow_mut().call(call, arguments),
    }
}
