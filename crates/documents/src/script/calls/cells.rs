//! The calls for cells and cell lists.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use lightcone_core::error::{Result, quoted};
use lightcone_core::geom::Rect;
use lightcone_core::render::Camera;

use super::running::with_separator;
use super::view::GOLLYS_CLOSEST_ZOOM;
use crate::script::golly_list::GollyList;
use crate::script::session::Session;
use crate::script::value::{Arguments, Value, invalid, rect_value};

pub fn new(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let title = arguments.text_or("")?;
    let empty = session.working().empty();
    session.working().begin(empty, Arc::default(), None);
    if !title.is_empty() {
        session.rename(session.current, &title);
    }
    let mut camera = Camera::default();
    camera.zoom_about(GOLLYS_CLOSEST_ZOOM as f64, [0.0; 2], [0; 2]);
    session.set_camera(camera);
    Ok(())
}

pub fn setcell(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    session.working().set_cell(arguments.required()?, arguments.required()?, arguments.required()?)
}

pub fn getcell(session: &mut Session, arguments: &mut Arguments) -> Result<i64> {
    Ok(session.working().cell(arguments.required()?, arguments.required()?)?.into())
}

pub fn putcells(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let list = GollyList::take(arguments)?.transformed(arguments)?;
    let mut working = session.working();
    let highest = working.rule().highest_state();
    let control = session.control();
    match arguments.text_or("or")?.to_ascii_lowercase().as_str() {
        "or" => working.put(&list, control, |new, old| if new == 0 { old } else { new }),
        "copy" => working.put(&list, control, |new, _| new),
        "and" => working.put(&list, control, |new, old| if new == old { old } else { 0 }),
        "not" => working.put(&list, control, |new, _| if list.has_states { highest - new } else { 0 }),
        "xor" => working.put(&list, control, |new, old| if new ^ old > highest { old } else { new ^ old }),
        mode => invalid(format!("{} is not and, copy, not, or or xor", quoted(mode))),
    }
}

fn cells_in(session: &Session, area: Option<&Rect>) -> Result<GollyList> {
    let Some(area) = area else { return Ok(GollyList::default()) };
    let pattern = session.pattern()?;
    let inside = session.build(|builder| pattern.plane.cropped(builder, area))?;
    session.working().list_of(&inside)
}

pub fn getcells(session: &mut Session, arguments: &mut Arguments) -> Result<GollyList> {
    cells_in(session, arguments.rect()?.as_ref())
}

pub fn getrect(session: &mut Session, _: &mut Arguments) -> Result<Value> {
    rect_value(session.pattern()?.plane.bounds().as_ref())
}

pub fn empty(session: &mut Session, _: &mut Arguments) -> Result<bool> {
    Ok(session.pattern()?.plane.is_empty())
}

pub fn getpop(session: &mut Session, arguments: &mut Arguments) -> Result<String> {
    Ok(with_separator(session.pattern()?.plane.population(), &arguments.text_or("")?))
}

pub fn hash(session: &mut Session, arguments: &mut Arguments) -> Result<i64> {
    let Some(area) = arguments.rect()? else { return invalid("the rectangle is empty") };
    let mut hasher = DefaultHasher::new();
    cells_in(session, Some(&area))?.counted_from(&area)?.cells.hash(&mut hasher);
    // Scripts pack the hash as they would Golly's, which has 32 bits.
    Ok((hasher.finish() as i32).into())
}

pub fn parse(_: &mut Session, arguments: &mut Arguments) -> Result<GollyList> {
    GollyList::parse(&arguments.text()?)?.transformed(arguments)
}

pub fn transform(_: &mut Session, arguments: &mut Arguments) -> Result<GollyList> {
    GollyList::take(arguments)?.transformed(arguments)
}

pub fn join(_: &mut Session, arguments: &mut Arguments) -> Result<GollyList> {
    let mut first = GollyList::take(arguments)?;
    let second = GollyList::take(arguments)?;
    first.cells.extend(second.cells);
    first.has_states |= second.has_states;
    Ok(first)
}

pub fn evolve(session: &mut Session, arguments: &mut Arguments) -> Result<GollyList> {
    let start = session.working().pattern_of(&GollyList::take(arguments)?, session.control())?;
    let end = session.advanced(&start, &arguments.count()?.into())?;
    session.working().list_of(&end.plane)
}
