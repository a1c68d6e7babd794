//! The one table of calls, which serves both languages. `docs/scripts.md` says how they differ from Golly's.

mod cells;
mod files;
mod layers;
mod options;
mod running;
mod selection;
mod talk;
mod view;

use lightcone_core::error::{Error, Result};

use super::session::Session;
use super::value::{Arguments, Value};

pub struct Call {
    pub name: &'static str,
    run: fn(&mut Session, &mut Arguments) -> Result<Value>,
}

/// The function through which Lua or Python has a call carried out.
pub type Dispatch = fn(&std::cell::RefCell<Session>, &Call, Vec<Value>) -> Result<Value>;

/// Makes each function the call of the same name.
macro_rules! calls {
    ($($module:ident: $($name:ident),*;)*) => {
        &[$($(Call {
            name: stringify!($name),
            run: |session, arguments| $module::$name(session, arguments).map(Value::from),
        },)*)*]
    };
}

pub const CALLS: &[Call] = calls! {
    files: open, save, load, store, opendialog, savedialog, getdir, setdir, getfiles, getinfo, getpath;
    cells: new, setcell, getcell, putcells, getcells, getrect, empty, getpop, hash, parse, transform, join, evolve;
    selection: select, getselrect, shrink, clear, cut, copy, paste, getclip, randfill, flip, rotate, advance;
    running: run, step, reset, setstep, getstep, setbase, getbase, setgen, getgen;
    running: setrule, getrule, numstates, getwidth, getheight, getgridtype, setalgo, getalgo, numalgos;
    view: setpos, getpos, setmag, getmag, fit, fitsel, visrect, setview, getview, update, autoupdate;
    layers: addlayer, clone, duplicate, dellayer, movelayer, setlayer, getlayer, numlayers, maxlayers, setname, getname;
    options: setoption, getoption, setcolor, getcolor, setcolors, getcolors, setcursor, getcursor;
    talk: show, error, note, warn, query, savechanges, getstring, settitle, setclipstr, getclipstr;
    talk: getevent, doevent, getxy, getkey, dokey, sleep, millisecs, os, check, exit;
};

/// Golly's calls that are not here. Each says so when it is used.
pub const LEFT_OUT: &[&str] = &["overlay", "ovtable", "sound", "geturl", "help"];

pub fn left_out(name: &str) -> Error {
    Error::Invalid(format!("{name} is one of Golly's calls that lightcone leaves out"))
}

impl Session<'_> {
    /// Does the work of a call. [`Error::Cancelled`] means that the script is to end, and any other error names the call.
    #[inline]
    pub fn attend<T>(&mut self, name: &str, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.stopper.check()?;
        let outcome = work(self).and_then(|value| {
            if self.updates_itself {
                self.update()?;
            }
            Ok(value)
        });
        outcome.map_err(|error| match error {
            Error::Cancelled => self.stopper.check().err().unwrap_or(error),
            error => Error::Invalid(format!("{name}: {error}")),
        })
    }

    pub fn call(&mut self, call: &Call, arguments: Vec<Value>) -> Result<Value> {
        self.attend(call.name, |session| (call.run)(session, &mut Arguments::new(arguments)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_every_call() {
        let manual = include_str!("../../../../../docs/scripts.md");
        for name in CALLS.iter().map(|call| call.name).chain(LEFT_OUT.iter().copied()) {
            assert!(manual.contains(&format!("`{name}`")), "{name}");
        }
    }
}
