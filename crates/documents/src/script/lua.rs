//! Lua, which runs inside the program. `prelude.lua` is its other half.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::rc::Rc;

use lightcone_core::error::{Error, Result};
use mlua::{HookTriggers, IntoLua, Lua, MultiValue, Scope, Table, VmState};

use super::calls::{CALLS, Dispatch, LEFT_OUT, left_out};
use super::host::Effect;
use super::modules;
use super::session::Session;
use super::value::{Parameter, Value, invalid};

/// The text of the error that ends a script early. Scripts look for Golly's words.
const ENDING: &str = "GOLLY: ABORT SCRIPT";
const TRACEBACK: &str = "\nstack traceback:";
/// Esc is looked for after this many of Lua's instructions.
const INSTRUCTIONS_BETWEEN_CHECKS: u32 = 10_000;

/// What every call needs.
struct Bridge<'a, 'session> {
    session: &'a RefCell<Session<'session>>,
    dispatch: Dispatch,
    /// Whether the script has been told to end. As in Golly, a script that catches that error gets it again from each
    /// call, until it calls `continue`.
    is_ending: Rc<Cell<bool>>,
}

/// Returns an error's message, without what `mlua` wraps it in.
fn text_of(error: &mlua::Error) -> String {
    match error {
        mlua::Error::CallbackError { cause, .. } => text_of(cause),
        mlua::Error::RuntimeError(text) | mlua::Error::SyntaxError { message: text, .. } => text.clone(),
        other => other.to_string(),
    }
}

/// Turns an error into a Lua error that starts with the file and the line of the script's call.
fn located(lua: &Lua, error: &Error) -> mlua::Error {
    let place_at = |level| {
        let place = |frame: &mlua::debug::Debug| {
            Some(format!("{}:{}: ", frame.source().short_src?, frame.current_line()?))
        };
        lua.inspect_stack(level, place)
    };
    let mut places = (1..).map_while(place_at).flatten();
    let place = places.find(|place| !place.starts_with("prelude:")).unwrap_or_default();
    mlua::Error::runtime(format!("{place}{error}"))
}

fn from_lua(value: mlua::Value) -> Result<Value> {
    Ok(match value {
        mlua::Value::Nil => Value::Nothing,
        mlua::Value::Boolean(flag) => flag.into(),
        mlua::Value::Integer(integer) => integer.into(),
        mlua::Value::Number(number) => number.into(),
        mlua::Value::String(text) => text.to_string_lossy().into(),
        mlua::Value::Table(table) => {
            let mut integers = Vec::with_capacity(table.raw_len());
            for integer in table.sequence_values::<i64>() {
                integers.push(integer.or_else(|_| invalid("a list may hold only whole numbers"))?);
            }
            integers.into()
        }
        other => return invalid(format!("a {} cannot be an argument", other.type_name())),
    })
}

/// Converts an argument to a whole number, which it almost always is already. `number` is the argument's position, for
/// the error message.
#[inline]
fn whole_number(value: mlua::Value, number: usize) -> Result<i64> {
    if let mlua::Value::Integer(integer) = value {
        return Ok(integer);
    }
    i64::from_value(from_lua(value)?)
        .map_or_else(|| invalid(format!("argument {number} must be a whole number")), Ok)
}

fn push_results(lua: &Lua, value: Value, results: &mut MultiValue) -> mlua::Result<()> {
    let result = match value {
        Value::Nothing => mlua::Value::Nil,
        Value::Flag(flag) => flag.into_lua(lua)?,
        Value::Integer(integer) => integer.into_lua(lua)?,
        Value::Number(number) => number.into_lua(lua)?,
        Value::Text(text) => text.into_lua(lua)?,
        Value::Integers(integers) => integers.into_lua(lua)?,
        Value::Bytes(bytes) => lua.create_string(bytes)?.into_lua(lua)?,
        Value::Texts(texts) => texts.into_lua(lua)?,
        Value::Several(values) => {
            return values.into_iter().try_for_each(|value| push_results(lua, value, results));
        }
    };
    results.push_back(result);
    Ok(())
}

impl Bridge<'_, '_> {
    #[inline]
    fn attend<T>(&self, lua: &Lua, work: impl FnOnce() -> Result<T>) -> mlua::Result<T> {
        let outcome = if self.is_ending.get() { Err(Error::Cancelled) } else { work() };
        outcome.map_err(|error| match error {
            Error::Cancelled => {
                self.is_ending.set(true);
                mlua::Error::runtime(ENDING)
            }
            error => located(lua, &error),
        })
    }

    /// The table that `golly()` gives.
    fn calls<'scope>(&'scope self, lua: &Lua, scope: &'scope Scope<'scope, '_>) -> mlua::Result<Table> {
        let calls = lua.create_table()?;
        for call in CALLS {
            let function = scope.create_function(move |lua, arguments: MultiValue| {
                let value = self.attend(lua, || {
                    let arguments = arguments.into_iter().map(from_lua).collect::<Result<_>>();
                    let arguments = arguments.or_else(|error| invalid(format!("{}: {error}", call.name)))?;
                    (self.dispatch)(self.session, call, arguments)
                })?;
                let mut results = MultiValue::new();
                push_results(lua, value, &mut results)?;
                Ok(results)
            })?;
            calls.set(call.name, function)?;
        }
        for name in LEFT_OUT {
            calls.set(
                *name,
                lua.create_function(|lua, _: MultiValue| Err::<(), _>(located(lua, &left_out(name))))?,
            )?;
        }
        // These two are called by the million, so their arguments take a shorter way.
        let setcell = |lua: &Lua, (x, y, state)| {
            self.attend(lua, || {
                self.session.borrow_mut().attend("setcell", |session| {
                    session.working().set_cell(
                        whole_number(x, 1)?,
                        whole_number(y, 2)?,
                        whole_number(state, 3)?,
                    )
                })
            })
        };
        let getcell = |lua: &Lua, (x, y)| {
            self.attend(lua, || {
                self.session.borrow_mut().attend("getcell", |session| {
                    session.working().cell(whole_number(x, 1)?, whole_number(y, 2)?)
                })
            })
        };
        calls.set("setcell", scope.create_function(setcell)?)?;
        calls.set("getcell", scope.create_function(getcell)?)?;
        let go_on = |_: &Lua, message: Option<String>| {
            self.is_ending.set(false);
            self.session.borrow_mut().caught_error =
                message.filter(|text| !text.is_empty() && !text.contains(ENDING));
            Ok(())
        };
        calls.set("continue", scope.create_function(go_on)?)?;
        Ok(calls)
    }

    /// Builds the table of functions and data that `prelude.lua` is given.
    fn host<'scope>(&'scope self, lua: &Lua, scope: &'scope Scope<'scope, '_>) -> mlua::Result<Table> {
        let host = lua.create_table()?;
        host.set("calls", self.calls(lua, scope)?)?;
        let golly_scripts = self.session.borrow().golly_folder("Scripts/Lua");
        host.set("golly_scripts", golly_scripts)?;
        host.set("modules", lua.create_table_from(modules::LUA.iter().chain(modules::DATA).copied())?)?;
        let change_folder = |_: &Lua, ()| Ok(command_to_enter(&self.session.borrow().path("")));
        host.set("change_folder", scope.create_function(change_folder)?)?;
        let enter = |lua: &Lua, path: std::path::PathBuf| {
            self.attend(lua, || self.session.borrow_mut().enter_script(&path))
        };
        host.set("enter_script", scope.create_function(enter)?)?;
        let leave = |_: &Lua, ()| Ok(self.session.borrow_mut().script_folders.pop());
        host.set("leave_script", scope.create_function(leave)?)?;
        let show_printed = |_: &Lua, text: mlua::LuaString| {
            let effect = Effect::Printed(text.to_string_lossy());
            self.session.borrow_mut().host.tell(effect).map_err(mlua::Error::runtime)
        };
        host.set("show_printed", scope.create_function(show_printed)?)?;
        let resolve = |_: &Lua, path: std::path::PathBuf| Ok(self.session.borrow().path(path));
        host.set("resolve", scope.create_function(resolve)?)?;

        let stopper = Rc::clone(&self.session.borrow().stopper);
        let end_if_over =
            move |_: &Lua, ()| if stopper.is_over() { Err(mlua::Error::runtime(ENDING)) } else { Ok(()) };
        host.set("end_if_over", lua.create_function(end_if_over)?)?;
        let as_text = |lua: &Lua, problem| match problem {
            mlua::Value::Error(error) => text_of(&error).into_lua(lua),
            other => Ok(other),
        };
        host.set("as_text", lua.create_function(as_text)?)?;
        // The whole of Lua's `debug` library would let a script break Rust's rules for memory.
        let traceback = |lua: &Lua, (message, level): (Option<String>, Option<usize>)| {
            lua.traceback(message.as_deref(), level.unwrap_or(1))
        };
        host.set("traceback", lua.create_function(traceback)?)?;
        host.set("getinfo", lua.create_function(describe_frame)?)?;
        Ok(host)
    }

    fn run(&self, path: &Path, code: &[u8]) -> mlua::Result<()> {
        let lua = Lua::new();
        let stopper = Rc::clone(&self.session.borrow().stopper);
        let is_ending = Rc::clone(&self.is_ending);
        lua.set_global_hook(
            HookTriggers::new().every_nth_instruction(INSTRUCTIONS_BETWEEN_CHECKS),
            move |_, _| {
                stopper.check().map(|()| VmState::Continue).map_err(|_| {
                    is_ending.set(true);
                    mlua::Error::runtime(ENDING)
                })
            },
        )?;
        lua.scope(|scope| {
            let host = self.host(&lua, scope)?;
            lua.load(include_str!("prelude.lua")).set_name("=prelude").call::<()>(host)?;
            lua.load(code).set_name(format!("@{}", path.display())).exec()
        })
    }
}

/// What goes in front of a command for the shell, so that it runs in a folder.
fn command_to_enter(folder: &Path) -> String {
    let name = folder.to_string_lossy();
    if cfg!(windows) {
        format!("cd /d \"{name}\" && ")
    } else {
        format!("cd '{}' || exit; ", name.replace('\'', r"'\''"))
    }
}

/// Describes one level of the stack, as `debug.getinfo` does.
fn describe_frame(lua: &Lua, level: usize) -> mlua::Result<Option<Table>> {
    let describe = |frame: &mlua::debug::Debug| {
        let source = frame.source();
        let info = lua.create_table()?;
        info.set("source", source.source.as_deref())?;
        info.set("short_src", source.short_src.as_deref())?;
        info.set("what", source.what)?;
        info.set("linedefined", source.line_defined)?;
        info.set("currentline", frame.current_line())?;
        info.set("name", frame.names().name.as_deref())?;
        Ok(info)
    };
    lua.inspect_stack(level, describe).transpose()
}

pub fn run(session: &RefCell<Session>, path: &Path, dispatch: Dispatch) -> Result<()> {
    let file = std::fs::read(path)?;
    // Lua itself passes over a byte-order mark and a first line such as `#!/usr/bin/lua`, when it opens a file.
    let code = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&file);
    let code = [if code.starts_with(b"#") { b"--" } else { &b""[..] }, code].concat();
    let bridge = Bridge { session, dispatch, is_ending: Rc::default() };
    let Err(error) = bridge.run(path, &code) else { return Ok(()) };
    let text = text_of(&error);
    if text.contains(ENDING) {
        return Err(Error::Cancelled);
    }
    session.borrow_mut().host.tell(Effect::Printed(users_frames(&error.to_string())))?;
    invalid(text.split(TRACEBACK).next().unwrap_or_default().trim())
}

/// The lines of an error's traceback that are in scripts, innermost first.
fn users_frames(error: &str) -> String {
    let frames = error.split(TRACEBACK).nth(1).unwrap_or_default().lines().map(str::trim);
    let frames: Vec<&str> = frames.filter(|frame| frame.contains(".lua:")).collect();
    if frames.is_empty() { String::new() } else { format!("Traceback:\n  {}\n", frames.join("\n  ")) }
}
