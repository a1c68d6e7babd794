//! The calls for messages, questions, events and the clock.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use lightcone_core::error::{Error, Result};

use crate::script::host::{Effect, Query};
use crate::script::session::Session;
use crate::script::value::Arguments;

/// A sleeping script looks for Esc this often.
const NAP: Duration = Duration::from_millis(5);

pub fn show(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    session.host.tell(Effect::Message { text: arguments.text()?, is_error: false })
}

pub fn error(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    session.host.tell(Effect::Message { text: arguments.text()?, is_error: true })
}

pub fn exit(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let text = arguments.text_or("")?;
    if !text.is_empty() {
        session.host.tell(Effect::Message { text, is_error: true })?;
    }
    Err(Error::Cancelled)
}

fn announce(session: &mut Session, title: &str, arguments: &mut Arguments) -> Result<()> {
    let message = arguments.text()?;
    let can_cancel = arguments.optional()?.unwrap_or(true);
    let way_out = can_cancel.then(|| "Stop the script".into());
    let answer =
        session.ask(Query::Choice { title: title.into(), message, answers: vec!["OK".into()], way_out })?;
    if answer.is_none() && can_cancel { Err(Error::Cancelled) } else { Ok(()) }
}

pub fn note(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    announce(session, "Note", arguments)
}

pub fn warn(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    announce(session, "Warning", arguments)
}

pub fn query(session: &mut Session, arguments: &mut Arguments) -> Result<String> {
    let title = arguments.text()?;
    let message = arguments.text()?;
    let answers = vec![arguments.text_or("Yes")?, arguments.text_or("No")?];
    let way_out = Some(arguments.text_or("Cancel")?).filter(|label| !label.is_empty());
    let answer = session.ask(Query::Choice { title, message, answers, way_out: way_out.clone() })?;
    answer.or(way_out).ok_or(Error::Cancelled)
}

pub fn savechanges(session: &mut Session, arguments: &mut Arguments) -> Result<String> {
    let title = arguments.text()?;
    let message = arguments.text()?;
    let answers = vec!["Yes".into(), "No".into()];
    let answer = session.ask(Query::Choice { title, message, answers, way_out: Some("Cancel".into()) })?;
    Ok(answer.map_or("cancel".into(), |answer| answer.to_lowercase()))
}

pub fn getstring(session: &mut Session, arguments: &mut Arguments) -> Result<String> {
    let prompt = arguments.text()?;
    let initial = arguments.text_or("")?;
    session.ask(Query::Text { title: arguments.text_or("")?, prompt, initial })?.ok_or(Error::Cancelled)
}

pub fn settitle(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    session.host.tell(Effect::Title(arguments.text()?))
}

pub fn setclipstr(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    session.host.tell(Effect::Clipboard(arguments.text()?))
}

pub fn getclipstr(session: &mut Session, _: &mut Arguments) -> Result<String> {
    Ok(session.ask(Query::Clipboard)?.unwrap_or_default())
}

fn next_event(session: &mut Session, listens: bool) -> Result<String> {
    if std::mem::replace(&mut session.is_listening, listens) != listens {
        session.update()?;
        session.host.tell(Effect::Listen(listens))?;
    }
    if !listens {
        return Ok(String::new());
    }
    let version = session.layers.iter().map(|layer| layer.working.borrow().version).sum();
    let is_idle = std::mem::replace(&mut session.version_at_last_event, version) == version;
    if is_idle {
        session.update()?;
    }
    Ok(session.host.next_event(is_idle)?.unwrap_or_default())
}

pub fn getevent(session: &mut Session, arguments: &mut Arguments) -> Result<String> {
    next_event(session, arguments.optional()?.unwrap_or(true))
}

pub fn doevent(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let event = arguments.text()?;
    if event.is_empty() { Ok(()) } else { session.host.tell(Effect::Event(event)) }
}

/// Returns the character of the next key pressed, or an empty string. This call is older than Golly's events.
pub fn getkey(session: &mut Session, _: &mut Arguments) -> Result<String> {
    let event = next_event(session, true)?;
    Ok(match event.split(' ').collect::<Vec<_>>()[..] {
        ["key", "space", _] => " ".into(),
        ["key", "return", _] => "\r".into(),
        ["key", "tab", _] => "\t".into(),
        ["key", key, "shift"] if key.len() == 1 => key.to_uppercase(),
        ["key", key, _] if key.len() == 1 => key.into(),
        _ => String::new(),
    })
}

pub fn dokey(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let key = arguments.text()?;
    if key.trim().is_empty() { Ok(()) } else { session.host.tell(Effect::Event(format!("key {key} none"))) }
}

pub fn getxy(session: &mut Session, _: &mut Arguments) -> Result<String> {
    let pointer = session.host.sight().and_then(|sight| sight.pointer);
    let place = pointer.and_then(|cell| i32::try_from(&cell.x).ok().zip(i32::try_from(&cell.y).ok()));
    let on_grid = place.filter(|&(x, y)| session.working().is_on_grid(x.into(), y.into()));
    Ok(on_grid.map(|(x, y)| format!("{x} {y}")).unwrap_or_default())
}

pub fn sleep(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let length = Duration::from_millis(arguments.required::<i64>()?.max(0).unsigned_abs());
    let start = Instant::now();
    while let Some(left) = length.checked_sub(start.elapsed()) {
        session.control().check()?;
        std::thread::sleep(left.min(NAP));
    }
    Ok(())
}

pub fn millisecs(_: &mut Session, _: &mut Arguments) -> Result<f64> {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    Ok(START.elapsed().as_secs_f64() * 1e3)
}

pub fn os(_: &mut Session, _: &mut Arguments) -> Result<&'static str> {
    Ok(match std::env::consts::OS {
        "windows" => "Windows",
        "macos" => "Mac",
        _ => "Linux",
    })
}

/// Does nothing. Golly's `check` turns the handling of events on or off, but here Esc always works and nothing else can
/// come between two calls.
pub fn check(_: &mut Session, _: &mut Arguments) -> Result<()> {
    Ok(())
}
