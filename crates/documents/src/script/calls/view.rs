//! The calls for the view.

use lightcone_core::error::Result;
use lightcone_core::geom::{LIMIT_LOG2, Point, Rect};
use lightcone_core::render::Camera;

use super::running::{parse_loosely, with_separator};
use super::selection::selected;
use crate::script::session::Session;
use crate::script::value::{Arguments, invalid};

pub(super) const GOLLYS_CLOSEST_ZOOM: i64 = 5;

/// Fits the view to `area`, or to the origin if there is none. The zoom is rounded down to a power of two, as all of
/// Golly's are.
pub(super) fn fit_to(session: &mut Session, area: Option<Rect>) {
    session.follow_window();
    let area = area.unwrap_or_else(|| Rect::new(Point::default(), 1u8, 1u8));
    let mut camera = Camera::fitting(&area, session.viewport, GOLLYS_CLOSEST_ZOOM as f64);
    camera.zoom_about(camera.zoom().floor(), [0.0; 2], [0; 2]);
    session.set_camera(camera);
}

pub fn setpos(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let cell = Point::new(parse_loosely(&arguments.text()?)?, parse_loosely(&arguments.text()?)?);
    let mut camera = session.camera().clone();
    camera.centre_on(&Rect::new(cell, 1u8, 1u8));
    session.set_camera(camera);
    Ok(())
}

pub fn getpos(session: &mut Session, arguments: &mut Arguments) -> Result<[String; 2]> {
    let separator = arguments.text_or("")?;
    let Point { x, y } = session.camera().cell_at([0.0; 2], [0; 2]);
    Ok([x, y].map(|at| with_separator(at, &separator)))
}

pub fn setmag(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    let zoom = arguments.required::<i64>()?.clamp(-i64::from(LIMIT_LOG2), GOLLYS_CLOSEST_ZOOM);
    let mut camera = session.camera().clone();
    camera.zoom_about(zoom as f64, [0.0; 2], [0; 2]);
    session.set_camera(camera);
    Ok(())
}

pub fn getmag(session: &mut Session, _: &mut Arguments) -> Result<i64> {
    Ok((session.camera().zoom().round() as i64).min(GOLLYS_CLOSEST_ZOOM))
}

pub fn fit(session: &mut Session, _: &mut Arguments) -> Result<()> {
    let bounds = session.pattern()?.plane.bounds();
    fit_to(session, bounds);
    Ok(())
}

pub fn fitsel(session: &mut Session, _: &mut Arguments) -> Result<()> {
    let region = selected(session)?;
    fit_to(session, Some(region.rect));
    Ok(())
}

pub fn visrect(session: &mut Session, arguments: &mut Arguments) -> Result<bool> {
    let Some(area) = arguments.rect()? else { return invalid("the rectangle is empty") };
    let camera = session.camera().clone();
    let view = camera.view(session.viewport);
    Ok(view.contains(&area.first()) && view.contains(&area.last()))
}

/// Sets the size of the view. A window keeps its own size, so the change lasts only when there is no window.
pub fn setview(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    const SIDES: std::ops::RangeInclusive<i64> = 1..=1 << 16;
    session.viewport = [arguments.integer_in(SIDES)? as usize, arguments.integer_in(SIDES)? as usize];
    Ok(())
}

pub fn getview(session: &mut Session, _: &mut Arguments) -> Result<[usize; 2]> {
    session.follow_window();
    Ok(session.viewport)
}

pub fn update(session: &mut Session, _: &mut Arguments) -> Result<()> {
    session.update()
}

pub fn autoupdate(session: &mut Session, arguments: &mut Arguments) -> Result<()> {
    session.updates_itself = arguments.required()?;
    Ok(())
}
