//! The calls for options, colours and the cursor.

use lightcone_core::error::{Result, quoted};
use lightcone_core::pattern::Pattern;
use lightcone_core::rule::{Rgb, Rule, gradient};

use super::running::change_algorithm;
use crate::script::algorithm::Algorithm;
use crate::script::host::{Effect, Switch};
use crate::script::session::Session;
use crate::script::value::{Arguments, invalid};

const SWITCHES: [(&str, Switch); 4] = [
    ("autofit", Switch::AutoFit),
    ("drawingstate", Switch::DrawingState),
    ("showgrid", Switch::GridLines),
    ("showicons", Switch::Icons),
];

/// Golly's options that change nothing here, with their first values.
#[rustfmt::skip]
const REMEMBERED: &[(&str, i64)] = &[
    ("boldspacing", 10), ("fullscreen", 0), ("hyperspeed", 0), ("maxdelay", 2000), ("mindelay", 250), ("opacity", 80),
    ("restoreview", 1), ("savexrle", 1), ("showallstates", 0), ("showboldlines", 1), ("showbuttons", 0),
    ("showcellborders", 1), ("showeditbar", 1), ("showexact", 0), ("showfiles", 0), ("showhashinfo", 0),
    ("showlayerbar", 0), ("showoverlay", 0), ("showpatterns", 0), ("showpopulation", 1), ("showprogress", 1),
    ("showscripts", 0), ("showscrollbars", 0), ("showstatusbar", 1), ("showtimeline", 0), ("showtoolbar", 1),
    ("smartscale", 0), ("stacklayers", 0), ("swapcolors", 0), ("switchlayers", 1), ("synccursors", 1),
    ("syncviews", 0), ("tilelayers", 0),
];

const CURSORS: [&str; 6] = ["Draw", "Pick", "Select", "Move", "Zoom In", "Zoom Out"];
/// The colour that Golly gives dead cells where a rule has no colours of its own.
const DEAD: Rgb = [48; 3];
/// The colour that Golly gives live cells where a rule has no colours of its own.
const ALIVE: Rgb = [255; 3];

/// The name of the option that chose the algorithm when Golly had only two.
const HASHING: &str = "hashing";

fn is_hashing(session: &Session) -> bool {
    session.working().algorithm() == Algorithm::HashLife
}

fn switch_named(name: &str) -> Option<Switch> {
    SWITCHES.into_iter().find(|(known, _)| *known == name).map(|(_, switch)| switch)
}

fn option<'a>(session: &'a mut Session, name: &str) -> Result<&'a mut i64> {
    let switch = switch_named(name);
    if let Some((_, value)) = session.switches.iter_mut().find(|(own, _)| Some(*own) == switch) {
        return Ok(value);
    }
    match REMEMBERED.iter().find(|(known, _)| *known == name) {
        Some((_, first)) => Ok(session.options.entry(name.into()).or_insert(*first)),
        None => invalid(format!("there is no option {}", quoted(name))),
    }
}

pub fn getoption(session: &mut Session, arguments: &mut Arguments) -> Result<i64> {
    let name = arguments.text()?;
    if name == HASHING { Ok(is_hashing(session).into()) } else { option(session, &name).copied() }
}

pub fn setoption(session: &mut Session, arguments: &mut Arguments) -> Result<i64> {
    let name = arguments.text()?;
    let mut value: i64 = arguments.required()?;
    if name == HASHING {
        let was_hashing = is_hashing(session);
        change_algorithm(session, if value == 0 { Algorithm::QuickLife } else { Algorithm::HashLife })?;
        return Ok(was_hashing.into());
    }
    if let Some(switch) = switch_named(&name) {
        let highest = if switch == Switch::DrawingState { session.working().rule().states() - 1 } else { 1 };
        value = value.clamp(0, highest as i64);
        session.host.tell(Effect::Switch(switch, value))?;
    }
    Ok(std::mem::replace(option(session, &name)?, value))
}

pub fn getcolor(session: &mut Session, arguments: &mut Arguments) -> Result<[i64; 3]> {
    Ok(session.colours.get(&arguments.text()?).copied().unwrap_or(DEAD.map(i64::from)))
}

pub fn setcolor(session: &mut Session, arguments: &mut Arguments) -> Result<[i64; 3]> {
    let name = arguments.text()?;
    let colour = [arguments.required()?, arguments.required()?, arguments.required()?];
    Ok(session.colours.insert(name, colour).unwrap_or(DEAD.map(i64::from)))
}

/// Returns the colour of each of the rule's states, starting with state 0.
fn colours_of(rule: &Rule) -> Vec<Rgb> {
    let own = &rule.look().colours;
    let live = (1..rule.states()).map(|state| own.get(state - 1).copied().unwrap_or(ALIVE));
    std::iter::once(DEAD).chain(live).collect()
}

pub fn getcolors(session: &mut Session, arguments: &mut Arguments) -> Result<Vec<i64>> {
    let wanted = arguments.optional()?.unwrap_or(-1);
    let colours =
        (0..).zip(colours_of(session.working().rule())).filter(|(state, _)| [-1, *state].contains(&wanted));
    let numbers: Vec<i64> =
        colours.flat_map(|(state, rgb)| [state, rgb[0].into(), rgb[1].into(), rgb[2].into()]).collect();
    if numbers.is_empty() { invalid(format!("the rule has no state {wanted}")) } else { Ok(numbers) }
}

pub fn setcolors(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let numbers: Vec<i64> = arguments.required()?;
    let state = session.pattern()?;
    let rgb =
        |numbers: &[i64]| -> Rgb { std::array::from_fn(|channel| numbers[channel].clamp(0, 255) as u8) };
    let mut live = colours_of(&state.rule).split_off(1);
    match numbers.len() {
        0 => {
            let found = Rule::find(&state.rule.to_string(), &session.reading_options());
            live = found.map_or(live, |rule| rule.look().colours.clone());
        }
        6 => live = gradient(state.rule.states(), rgb(&numbers), rgb(&numbers[3..])),
        count if count % 4 == 0 => {
            for entry in numbers.chunks(4) {
                match usize::try_from(entry[0]) {
                    _ if entry[0] == -1 => live.fill(rgb(&entry[1..])),
                    // The background is the theme's.
                    Ok(0) => {}
                    Ok(state) if state <= live.len() => live[state - 1] = rgb(&entry[1..]),
                    _ => return invalid(format!("the rule has no state {}", entry[0])),
                }
            }
        }
        _ => return invalid("the list must have 6 numbers, or a multiple of 4"),
    }
    session.working().edit(Pattern { rule: state.rule.recoloured(live), ..state });
    Ok(())
}

pub fn setcursor(session: &mut Session, arguments: &mut Arguments) -> Result<&'static str> {
    let name = arguments.text()?;
    let Some(cursor) = CURSORS.into_iter().find(|cursor| cursor.eq_ignore_ascii_case(&name)) else {
        return invalid(format!("there is no cursor {}", quoted(&name)));
    };
    session.host.tell(Effect::Cursor(cursor))?;
    Ok(std::mem::replace(&mut session.cursor, cursor))
}

pub fn getcursor(session: &mut Session, _: &mut Arguments) -> Result<&'static str> {
    Ok(session.cursor)
}
