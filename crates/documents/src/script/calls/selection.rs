//! The calls for the selection and the clipboard's pattern.

use lightcone_core::control::Stage;
use lightcone_core::editor::edits::{self, Side};
use lightcone_core::editor::{Clip, PasteMode, Region, random_states};
use lightcone_core::error::{Error, Result, quoted};
use lightcone_core::formats::PatternFile;
use lightcone_core::geom::{Orientation, Point, Rect};
use lightcone_core::pattern::{Pattern, layout_of};
use lightcone_core::tree::{Builder, Plane};
use num_traits::Signed;

use crate::document::{Notice, Source};
use crate::script::golly_list::GollyList;
use crate::script::host::{Effect, Query};
use crate::script::session::Session;
use crate::script::value::{Arguments, Value, checked_coordinate, invalid, rect_value};

pub(super) fn selected(session: &Session) -> Result<Region> {
    session.working().selection.clone().ok_or_else(|| Error::Invalid("there is no selection".into()))
}

/// Edits the pattern with a function of its cells and the selection.
fn edit(
    session: &Session,
    mut change: impl FnMut(&mut Builder, &Plane, &Region) -> Result<Plane>,
) -> Result<()> {
    let region = selected(session)?;
    let before = session.pattern()?;
    let after = session.build(|builder| {
        let plane = change(builder, &before.plane, &region)?;
        before.with_plane(builder, plane)
    })?;
    session.working().edit(after);
    Ok(())
}

/// Takes the argument that chooses a side of the selection. Golly's scripts say 0 for the inside, and 1 for the
/// outside.
fn take_part(arguments: &mut Arguments) -> Result<Side> {
    Ok(if arguments.choice()? { Side::Outside } else { Side::Inside })
}

fn selected_cells(session: &Session) -> Result<Clip> {
    let region = selected(session)?;
    let pattern = session.pattern()?;
    session.build(|builder| Clip::cut_from(builder, &pattern, &region))
}

pub fn select(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    session.working().select(arguments.rect()?.map(Region::from));
    Ok(())
}

pub fn getselrect(session: &mut Session, _: &mut Arguments) -> Result<Value> {
    rect_value(session.working().selection.as_ref().map(|region| &region.rect))
}

pub fn shrink(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let bounds = selected_cells(session)?.pattern.plane.bounds();
    if bounds.is_some() || arguments.optional()?.unwrap_or(false) {
        session.working().select(bounds.map(Region::from));
    }
    Ok(())
}

pub fn clear(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let part = take_part(arguments)?;
    edit(session, |builder, plane, region| edits::cleared(builder, plane, region, part))
}

pub fn copy(session: &mut Session, _: &mut Arguments) -> Result<()> {
    let clip = selected_cells(session)?;
    let text = session.workspace.copy(clip, session.stopper.control())?;
    session.host.tell(Effect::Clipboard(text))
}

pub fn cut(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    copy(session, arguments)?;
    edit(session, |builder, plane, region| edits::cleared(builder, plane, region, Side::Inside))
}

/// The clipboard's pattern, with its blank margins.
fn clipboard(session: &mut Session) -> Result<Clip> {
    let text = session.ask(Query::Clipboard)?;
    if let Some(clip) = session.workspace.copied(text.as_deref()) {
        return Ok(clip);
    }
    let Some(text) = text else { return invalid("the clipboard holds no text") };
    let source = Source::pasted(&text, &session.pattern()?.rule);
    let PatternFile { pattern, frame, .. } = session.read(&source)?;
    let one_dead_cell =
        Clip { pattern: pattern.clone(), region: Rect::new(Point::default(), 1u8, 1u8).into() };
    Ok(Clip::framed(pattern, frame).unwrap_or(one_dead_cell))
}

pub fn paste(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let corner = Point::new(arguments.required::<i64>()?, arguments.required::<i64>()?);
    let name = arguments.text_or("or")?;
    let Some(mode) = PasteMode::from_name(&name) else {
        return invalid(format!("{} is not and, copy, or or xor", quoted(&name)));
    };
    let clip = clipboard(session)?;
    let before = session.pattern()?;
    let after = session.build(|builder| {
        let mut clip = clip.moved(&(&corner - &clip.region.rect.first()));
        // As in Golly, states keep their numbers, and those that are too high become the highest.
        if !clip.pattern.rule.has_marks() {
            let highest = before.rule.highest_state();
            let plane = clip
                .pattern
                .plane
                .restated(builder, layout_of(before.rule.law()), |state| state.min(highest))?;
            clip.pattern = Pattern { plane, ..before.clone() };
        }
        let plane = edits::pasted(builder, &before, &clip, mode)?;
        before.with_plane(builder, plane)
    })?;
    session.working().edit(after);
    Ok(())
}

pub fn getclip(session: &mut Session, _: &mut Arguments) -> Result<[Value; 3]> {
    let Clip { pattern, region: Region { rect, .. } } = clipboard(session)?;
    let cells = GollyList::of(&pattern.plane, &pattern.rule)?.counted_from(&rect)?;
    Ok([checked_coordinate(&rect.width)?.into(), checked_coordinate(&rect.height)?.into(), cells.into()])
}

pub fn randfill(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let density = arguments.integer_in(1..=100)? as f64 / 100.0;
    let seed = fastrand::u64(..);
    let highest = session.working().rule().highest_state();
    edit(session, |builder, plane, region| {
        if highest == 1 {
            return edits::filled(builder, plane, region, density, seed);
        }
        let cells = random_states(builder, &region.rect, density, highest, seed)?;
        edits::replaced(builder, plane, region, Side::Inside, &cells)
    })
}

/// Rotates or flips the selection. As in Golly, its middle cell stays where it is, or on a side of even length the cell
/// before the middle.
fn turn(session: &mut Session, orientation: Orientation) -> Result<()> {
    let clip = selected_cells(session)?;
    let middle =
        |rect: &Rect| &rect.first() + &Point::new((&rect.width - 1u8) / 2u8, (&rect.height - 1u8) / 2u8);
    let image = session.build(|builder| clip.transformed(builder, orientation))?;
    let image = image.moved(&(&middle(&clip.region.rect) - &middle(&image.region.rect)));
    let grid = clip.pattern.rule.grid();
    let is_off_grid = |rect: &Rect| grid.is_some_and(|grid| grid.margin(rect).is_negative());
    if is_off_grid(&image.region.rect) && !is_off_grid(&clip.region.rect) {
        let text = "The selection was not rotated, because it would not fit on the grid.";
        return session.host.tell(Effect::Notice(Notice::warning(text)));
    }
    edit(session, |builder, plane, region| {
        let outside = region.outside(builder, plane)?;
        image.pasted_on(builder, &outside, PasteMode::Or)
    })?;
    session.working().select(Some(image.region));
    Ok(())
}

pub fn flip(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    turn(session, if arguments.choice()? { Orientation::FLIP_Y } else { Orientation::FLIP_X })
}

pub fn rotate(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    turn(session, if arguments.choice()? { Orientation::ANTICLOCKWISE } else { Orientation::CLOCKWISE })
}

pub fn advance(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let part = take_part(arguments)?;
    let count = arguments.count()?.into();
    let region = selected(session)?;
    let before = session.pattern()?;
    let stage = Stage::silent(session.stopper.control());
    let after = edits::advanced(session.workspace.engine(), &before, &region, part, &count, stage)?;
    edit(session, |_, _, _| Ok(after.clone()))
}
