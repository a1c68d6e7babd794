//! Whole pictures, in memory.

use image::RgbaImage;

use super::camera::{Camera, Size};
use super::palette::Style;
use super::raster::{Raster, Scenery};
use super::target::Target;
use crate::error::{Error, Result};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::tree::Plane;

/// The longest side of a picture.
pub const LARGEST_PICTURE: usize = 8192;

pub fn check_size(size: Size) -> Result<()> {
    if size.iter().all(|side| (1..=LARGEST_PICTURE).contains(side)) {
        return Ok(());
    }
    Err(Error::Limit(format!("a picture's sides are from 1 to {LARGEST_PICTURE} pixels")))
}

/// Draws a pattern into a new image. With no camera, it shows the whole pattern.
pub fn picture(pattern: &Pattern, size: Size, camera: Option<&Camera>, style: &Style) -> RgbaImage {
    let camera = camera.cloned().unwrap_or_else(|| Camera::showing(pattern.area_to_fit(), size));
    Raster::default().picture(Scenery::of(pattern), size, &camera, style)
}

/// Draws a tree's root so that it fills a square picture, whose side is a power of two.
pub fn square_picture(plane: &Plane, rule: &Rule, side: usize, style: &Style) -> RgbaImage {
    let zoom = f64::from(side.ilog2()) - f64::from(plane.level());
    let mut camera = Camera::default();
    camera.zoom_about(zoom, [0.0; 2], [0; 2]);
    camera.centre_on(&plane.rect());
    let scenery = Scenery { plane, rule: &rule.unbounded(), earlier: &[], overlays: &[] };
    Raster::default().picture(scenery, [side; 2], &camera, style)
}

impl Raster {
    pub fn picture(&mut self, scenery: Scenery, size: Size, camera: &Camera, style: &Style) -> RgbaImage {
        let [width, height] = size;
        let mut image = RgbaImage::new(width as u32, height as u32);
        let (pixels, _) = image.as_chunks_mut();
        self.draw(&mut Target { pixels, stride: width, size }, scenery, camera, style);
        image
    }
}
