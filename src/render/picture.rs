//! Whole pictures, in memory.

use image::RgbaImage;

use super::camera::{Camera, Size};
use super::palette::Style;
use super::raster::{Raster, Target};
use crate::error::{Error, Result};
use crate::rule::Grid;
use crate::state::State;
use crate::tree::Plane;

/// The longest side of a picture.
pub const LARGEST_PICTURE: usize = 8192;

pub fn check_size(size: Size) -> Result<()> {
    if size.iter().all(|side| (1..=LARGEST_PICTURE).contains(side)) {
        return Ok(());
    }
    Err(Error::Limit(format!("a picture's sides are from 1 to {LARGEST_PICTURE} pixels")))
}

/// With no camera, the whole pattern.
pub fn picture(state: &State, size: Size, camera: Option<&Camera>, style: &Style) -> RgbaImage {
    let fitted = || Some(Camera::fitting(&state.extent()?, size, 6.0));
    draw(&state.plane, state.rule.grid(), size, &camera.cloned().or_else(fitted).unwrap_or_default(), style)
}

/// A tree's root, filling a picture whose side is a power of two.
pub fn square_picture(plane: &Plane, side: usize, style: &Style) -> RgbaImage {
    let mut camera = Camera::default();
    camera.zoom_about(f64::from(side.ilog2()) - f64::from(plane.level()), [0.0; 2], [0; 2]);
    camera.centre_on(&plane.rect());
    draw(plane, None, [side; 2], &camera, style)
}

fn draw(plane: &Plane, grid: Option<&Grid>, size: Size, camera: &Camera, style: &Style) -> RgbaImage {
    let mut image = RgbaImage::new(size[0] as u32, size[1] as u32);
    let target = &mut Target { pixels: image.as_chunks_mut().0, stride: size[0], size };
    Raster::default().draw(target, plane, grid, camera, style);
    image
}
