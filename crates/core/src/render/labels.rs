//! How large labels are, and drawing them on a picture.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, Glyph, PxScale, ScaleFont, point};
use image::RgbaImage;

use super::camera::Camera;
use super::palette::{Colour, Palette, blend};
use crate::formats::Label;
use crate::geom::{Point, Rect};

/// The size of a label's text at the label's own zoom.
const USUAL_SIZE: f32 = 18.0;
/// A label shows only while the size of its text is in this range.
const SIZES: RangeInclusive<f32> = 5.0..=72.0;
/// The margin of the plate behind a label's text, as a share of the text's size.
pub const LABEL_MARGIN: f32 = 1.0 / 6.0;
/// The opacity of the plate behind a label's text.
pub const LABEL_OPACITY: f32 = 0.7;

static FONT: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(notosans::REGULAR_TTF).expect("the font is built in"));

/// Returns the size of a label's text when a cell is `cell_width` pixels wide, or `None` if the label
/// does not show at that zoom.
pub fn label_size(label: &Label, cell_width: f32) -> Option<f32> {
    Some((USUAL_SIZE * cell_width / label.zoom as f32).round()).filter(|size| SIZES.contains(size))
}

/// Returns a text's glyphs, placed relative to its middle, and half of its plate's width and height.
fn lay_out(text: &str, size: f32) -> (Vec<Glyph>, [f32; 2]) {
    let line_height = size * FONT.height_unscaled() / FONT.units_per_em().unwrap_or(1.0);
    let font = FONT.as_scaled(PxScale::from(line_height));
    let mut glyphs = Vec::new();
    let mut width = 0f32;
    let mut height = 0.0;
    for line in text.split('\n') {
        let mut x = 0.0;
        for mut glyph in line.chars().map(|letter| font.scaled_glyph(letter)) {
            glyph.position = point(x, height + font.ascent());
            x += font.h_advance(glyph.id);
            glyphs.push(glyph);
        }
        width = width.max(x);
        height += line_height;
    }
    for glyph in &mut glyphs {
        glyph.position -= point(width / 2.0, height / 2.0);
    }
    (glyphs, [width, height].map(|side| side / 2.0 + size * LABEL_MARGIN))
}

/// The cells that a label covers, at any zoom at which it shows.
pub fn cells_under_label(label: &Label) -> Rect {
    let (_, half_size) = lay_out(&label.text, USUAL_SIZE);
    let [x, y] = half_size.map(|pixels| (f64::from(pixels) / label.zoom).round() as i64);
    Rect::spanning(&(&label.cell - &Point::new(x, y)), &(&label.cell + &Point::new(x, y)))
}

fn tint(image: &mut RgbaImage, x: i64, y: i64, colour: Colour, opacity: f32) {
    if let (Ok(x), Ok(y)) = (x.try_into(), y.try_into())
        && let Some(pixel) = image.get_pixel_mut_checked(x, y)
    {
        pixel.0 = blend(pixel.0, colour, opacity);
    }
}

pub fn draw_labels(image: &mut RgbaImage, labels: &[Label], camera: &Camera, palette: &Palette) {
    let picture_size = [image.width(), image.height()].map(|side| side as usize);
    let cell_width = camera.zoom().exp2() as f32;
    for label in labels {
        let Some(size) = label_size(label, cell_width) else { continue };
        let corner = camera.pixel_of(&label.cell, picture_size);
        let middle = [0, 1].map(|axis| corner[axis] as f32 + (label.fraction[axis] + 0.5) * cell_width);
        let (glyphs, half_size) = lay_out(&label.text, size);
        let [columns, rows] = [0, 1].map(|axis| {
            let [start, end] = [-1.0, 1.0].map(|way| (middle[axis] + way * half_size[axis]).round() as i64);
            start.max(0)..end.min(picture_size[axis] as i64)
        });
        if columns.is_empty() || rows.is_empty() {
            continue;
        }
        for y in rows {
            for x in columns.clone() {
                tint(image, x, y, palette.background, LABEL_OPACITY);
            }
        }
        for mut glyph in glyphs {
            // A baseline between two rows of pixels would blur the letters.
            glyph.position = point(glyph.position.x + middle[0], (glyph.position.y + middle[1]).round());
            let Some(outline) = FONT.outline_glyph(glyph) else { continue };
            let first = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                let [x, y] = [first.x as i64 + i64::from(x), first.y as i64 + i64::from(y)];
                tint(image, x, y, palette.live(1.0), cover.min(1.0));
            });
        }
    }
}
