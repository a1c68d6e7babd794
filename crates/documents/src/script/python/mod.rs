//! Python, which is the user's own and runs as a child process. `golly.py` is its other half.
//!
//! Each frame from it is a call: its name, where in the script it was made, and its arguments. A call that says where
//! it was made is not waited for, so it gets no reply, and if it fails the script ends at its next call.

mod wire;

use std::cell::RefCell;
use std::io::{self, BufReader, ErrorKind, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use lightcone_core::control::Control;
use lightcone_core::error::{Error, Result};
use lightcone_core::geom::{Point, Rect};
use wire::Status;

use super::calls::{CALLS, Dispatch, LEFT_OUT, left_out};
use super::host::Effect;
use super::modules;
use super::session::Session;
use super::stop::GRACE;
use super::value::{Arguments, Value, checked_coordinate, invalid};

/// The environment variable that names a Python to use in place of those in `PROGRAMS`.
const CHOICE_VARIABLE: &str = "LIGHTCONE_PYTHON";
/// The Python programs to try, in order. On Windows `python` is often only an invitation to install it, while `py` is
/// real and uses an active virtual environment.
const PROGRAMS: &[&str] = if cfg!(windows) { &["py", "python"] } else { &["python3"] };
const START: &str = "import sys; sys.path[0] = sys.argv[1]; import golly; golly._main(*sys.argv[2:])";
const WATCH_INTERVAL: Duration = Duration::from_millis(5);
/// Once its script has ended, Python has this long to close its files.
const TIME_TO_EXIT: Duration = Duration::from_secs(5);
/// The width and the height of the tiles in which `golly.py` holds cells.
const TILE: [usize; 2] = [256, 16];

fn start(script: &Path, module_folder: &Path, golly_scripts: &Path) -> Result<Child> {
    let chosen = std::env::var(CHOICE_VARIABLE).ok();
    let programs = chosen.as_deref().map_or(PROGRAMS.to_vec(), |program| vec![program]);
    let names: Vec<&str> = CALLS.iter().map(|call| call.name).chain(LEFT_OUT.iter().copied()).collect();
    for program in &programs {
        let mut command = Command::new(program);
        // With -B it leaves no compiled files among the user's scripts.
        command.args(["-B", "-c", START]).arg(module_folder).arg(script);
        command.arg(golly_scripts).arg(std::process::id().to_string());
        command.env("LIGHTCONE_CALLS", names.join(" "));
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        }
        match command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn() {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            started => return Ok(started?),
        }
    }
    invalid(format!(
        "a Python script needs Python 3, and {} was not found. Install it, or name it in {CHOICE_VARIABLE}",
        programs[0]
    ))
}

/// Kills a Python that does not end when it should. `serving` is closed when its last call has come.
fn watch(mut child: Child, escape: &Control, serving: Receiver<()>) {
    while !escape.is_cancelled() && serving.recv_timeout(WATCH_INTERVAL) == Err(RecvTimeoutError::Timeout) {}
    let start = std::time::Instant::now();
    while matches!(child.try_wait(), Ok(None)) {
        if start.elapsed() >= if escape.is_cancelled() { GRACE } else { TIME_TO_EXIT } {
            // It may have ended by itself just now.
            let _ = child.kill();
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

fn tile_corner(arguments: &mut Arguments) -> Result<[i64; 2]> {
    Ok([checked_coordinate(arguments.required::<i64>()?)?, checked_coordinate(arguments.required::<i64>()?)?])
}

/// Returns a tile's states row by row, then the rule's highest state, and then the width and the height of the grid.
fn get_tile(session: &mut Session, arguments: &mut Arguments) -> Result<Value> {
    let [left, top] = tile_corner(arguments)?;
    let pattern = session.pattern()?;
    let mut states = vec![0; TILE[0] * TILE[1]];
    let tile = Rect::new(Point::new(left, top), TILE[0], TILE[1]);
    pattern.plane.each_cell_in(&tile, |cell, cell_state| {
        states[cell.y as usize * TILE[0] + cell.x as usize] = cell_state
    });
    let [width, height] = pattern.rule.grid().map_or([0; 2], |grid| grid.size());
    Ok([Value::Bytes(states), (pattern.rule.states() - 1).into(), width.into(), height.into()].into())
}

fn set_tile(session: &mut Session, arguments: &mut Arguments) -> Result<Value> {
    let [left, top] = tile_corner(arguments)?;
    let mut working = session.working();
    for (y, row) in (top..).zip(arguments.required::<Vec<u8>>()?.chunks(TILE[0])) {
        for (x, &state) in (left..).zip(row) {
            if working.is_on_grid(x, y) {
                working.set_cell(x, y, state.into())?;
            }
        }
    }
    Ok(Value::Nothing)
}

fn perform(
    session: &RefCell<Session>,
    dispatch: Dispatch,
    name: &str,
    arguments: Vec<Value>,
) -> Result<Value> {
    if let Some(call) = CALLS.iter().find(|call| call.name == name) {
        return dispatch(session, call, arguments);
    }
    let arguments = &mut Arguments::new(arguments);
    match name {
        "_get_tile" => session.borrow_mut().attend("getcell", |session| get_tile(session, arguments)),
        // These cells were set before any Esc, so this call does not check for one.
        "_set_tile" => set_tile(&mut session.borrow_mut(), arguments),
        "_print" => {
            let bytes: Vec<u8> = arguments.required()?;
            io::stdout().write_all(&bytes)?;
            Ok(session
                .borrow_mut()
                .host
                .tell(Effect::Printed(String::from_utf8_lossy(&bytes).into()))?
                .into())
        }
        "_traceback" => Ok(session.borrow_mut().host.tell(Effect::Printed(arguments.text()?))?.into()),
        _ => Err(left_out(name)),
    }
}

/// Answers calls until the script says how it has ended.
fn serve(
    session: &RefCell<Session>,
    dispatch: Dispatch,
    calls: ChildStdout,
    mut replies: ChildStdin,
) -> Result<()> {
    let mut calls = BufReader::new(calls);
    // `must_end` and `failure` record the failure of a call that Python did not wait for.
    let mut must_end = false;
    let mut failure = None;
    let mut has_called = false;
    while let Some(mut values) = wire::read_frame(&mut calls)? {
        has_called = true;
        let arguments = values.split_off(2.min(values.len()));
        let (name, place) = match &values[..] {
            [Value::Text(name), Value::Text(place)] => (name, Some(place)),
            [Value::Text(name), _] => (name, None),
            _ => break,
        };
        match (name.as_str(), &arguments[..]) {
            ("_end", [Value::Text(error)]) => return invalid(failure.unwrap_or(error.clone())),
            ("_end", [Value::Integer(1)]) => return failure.map_or(Err(Error::Cancelled), invalid),
            ("_end", _) => return failure.map_or(Ok(()), invalid),
            _ => {}
        }
        let outcome =
            if must_end { Err(Error::Cancelled) } else { perform(session, dispatch, name, arguments) };
        let reply = match (outcome, place) {
            (Ok(_), Some(_)) => continue,
            (Err(error), Some(place)) => {
                if !matches!(error, Error::Cancelled) {
                    failure = Some(format!("{place}: {error}"));
                }
                must_end = true;
                continue;
            }
            (Ok(value), None) => wire::reply(Status::Done, &value),
            (Err(Error::Cancelled), None) => wire::reply(Status::Ending, &Value::Nothing),
            (Err(error), None) => wire::reply(Status::Failed, &error.to_string().into()),
        };
        must_end = false;
        if replies.write_all(&reply).is_err() {
            break;
        }
    }
    session.borrow().stopper.escape.check()?;
    let advice = format!(". If Python 3 is not installed, install it, or name it in {CHOICE_VARIABLE}");
    invalid(format!("Python ended before its script did{}", if has_called { "" } else { &advice }))
}

pub fn run(session: &RefCell<Session>, path: &Path, dispatch: Dispatch) -> Result<()> {
    let module_folder = session.borrow_mut().temporary_folder()?.join("module");
    let package = module_folder.join("glife");
    std::fs::create_dir_all(&package)?;
    for (name, text) in modules::PYTHON.iter().chain(modules::DATA) {
        std::fs::write(package.join(name), text)?;
    }
    std::fs::write(module_folder.join("golly.py"), include_str!("golly.py"))?;
    let golly_scripts = session.borrow().golly_folder("Scripts/Python").unwrap_or_default();
    let mut child = start(path, &module_folder, &golly_scripts)?;
    let (calls, replies) = child.stdout.take().zip(child.stdin.take()).expect("both were asked for as pipes");
    let escape = session.borrow().stopper.escape.clone();
    std::thread::scope(|scope| {
        let (serving, served) = mpsc::channel();
        scope.spawn(|| watch(child, &escape, served));
        let outcome = serve(session, dispatch, calls, replies);
        drop(serving);
        outcome
    })
}
