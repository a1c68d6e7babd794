//! Pictures made of pixels: PNG, JPEG, GIF and Netpbm. Each is read as greys, which `tracing` turns into cells.

use std::io::{Cursor, Read};

use image::{DynamicImage, GrayImage, ImageDecoder, ImageError, ImageReader};

use super::job::{Candidate, ReadJob};
use super::notes::Notes;
use super::syntax::{before_closing_tag, is_markup_line};
use super::text::Flow;
use super::tracing::{Tracing, counts_of_greys};
use crate::error::{Error, Result, plain};
use crate::geom::Point;
use crate::tree::{Builder, Plane};

pub const BITMAP_EXTENSIONS: [&str; 8] = ["png", "jpg", "jpeg", "gif", "pbm", "pgm", "ppm", "pnm"];
/// This many bytes at the start of a file are enough to tell whether it is a bitmap.
pub const BITMAP_HEAD: u64 = 1024;
const LARGEST_BITMAP_FILE: u64 = 256 << 20;
const MOST_PIXELS: u64 = 1 << 27;
/// A drawing in two greys that has a longer side than this may be a logo, whose size the user would want to choose.
const LONGEST_PLAIN_SIDE: u32 = 256;

/// Whether a file that starts with these bytes is a bitmap.
pub fn is_bitmap(head: &[u8]) -> bool {
    let signatures: [&[u8]; 4] = [b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a"];
    signatures.iter().any(|signature| head.starts_with(signature))
        || starts_netpbm(&String::from_utf8_lossy(head))
}

/// Whether a text starts with Netpbm's tag and a size. The tag alone could be a title, as `P2` is for an oscillator.
fn starts_netpbm(text: &str) -> bool {
    let lines = text.split(['\n', '\r']).map(|line| line.split('#').next().unwrap_or_default());
    let mut words = lines.flat_map(str::split_whitespace);
    let has_tag =
        text.starts_with('P') && matches!(words.next(), Some("P1" | "P2" | "P3" | "P4" | "P5" | "P6"));
    has_tag && words.take(2).filter(|word| word.parse::<u32>().is_ok()).count() == 2
}

/// Whether Netpbm begins here in text that had to be tidied first, such as a forum's post.
pub fn resembles_netpbm(candidate: &Candidate) -> bool {
    let size = if candidate.next.starts_with('#') { "1 1" } else { candidate.next };
    starts_netpbm(&format!("{}\n{size}", candidate.line))
}

pub fn read_netpbm(job: ReadJob) -> Result<Plane> {
    let ReadJob { text, notes, builder, .. } = job;
    let mut tidy = String::new();
    text.each_line(|line, _| {
        let line = String::from_utf8_lossy(line);
        if is_markup_line(&line) || tidy.len() as u64 > LARGEST_BITMAP_FILE {
            return Ok(Flow::Stop);
        }
        tidy.extend([before_closing_tag(&line), "\n"]);
        Ok(Flow::Continue)
    })?;
    Bitmap::read(tidy.as_bytes())?.cells(None, notes, builder)
}

fn damaged(error: ImageError) -> Error {
    match error {
        ImageError::Limits(_) => too_large(),
        error => Error::Invalid(format!("the picture is cut off or damaged ({})", plain(&error.to_string()))),
    }
}

fn too_large() -> Error {
    Error::Limit("a picture may have 2^27 pixels and 256 MiB at most; make it smaller".into())
}

pub struct Bitmap {
    pub greys: GrayImage,
    /// The likeliest way to turn it into cells.
    pub tracing: Tracing,
    /// Whether it has more than two greys and no lattice, so that the threshold decides what the cells are.
    pub is_shaded: bool,
}

impl Bitmap {
    pub fn read(input: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        if input.take(LARGEST_BITMAP_FILE + 1).read_to_end(&mut bytes)? as u64 > LARGEST_BITMAP_FILE {
            return Err(too_large());
        }
        let mut decoder =
            ImageReader::new(Cursor::new(&bytes)).with_guessed_format()?.into_decoder().map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        check_size(width, height)?;
        let orientation = decoder.orientation().map_err(damaged)?;
        let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
        image.apply_orientation(orientation);
        let (width, height) = (image.width(), image.height());
        let (samples, channels) = match image {
            DynamicImage::ImageLuma8(image) => (image.into_raw(), 1),
            DynamicImage::ImageRgb8(image) => (image.into_raw(), 3),
            image => (image.into_rgba8().into_raw(), 4),
        };
        // In PBM a 1 is black, and it is plainly meant as a live cell however many there are.
        let is_pbm = bytes.starts_with(b"P1") || bytes.starts_with(b"P4");
        Self::of_samples(width, height, &samples, channels, is_pbm.then_some(false))
    }

    /// Takes four bytes for each pixel, as a clipboard has them.
    pub fn of_rgba(width: u32, height: u32, samples: &[u8]) -> Result<Self> {
        check_size(width, height)?;
        Self::of_samples(width, height, samples, 4, None)
    }

    fn of_samples(
        width: u32,
        height: u32,
        samples: &[u8],
        channels: usize,
        is_light_alive: Option<bool>,
    ) -> Result<Self> {
        let pixels = || samples.chunks_exact(channels).map(grey_and_opacity);
        // What is transparent is the background. It is made white, or black if what is drawn on it is light.
        let is_cut_out = pixels().any(|(_, opacity)| opacity == 0);
        let lightness: i64 =
            pixels().map(|(grey, opacity)| (i64::from(grey) - 128) * i64::from(opacity)).sum();
        let is_light_alive = if is_cut_out { Some(lightness > 0) } else { is_light_alive };
        let background = if is_light_alive == Some(true) { 0 } else { 255 };
        let blended =
            pixels().map(|(grey, opacity)| ((grey * opacity + background * (255 - opacity)) / 255) as u8);
        let Some(greys) = GrayImage::from_raw(width, height, blended.collect()) else {
            return Err(Error::Invalid("the picture is cut off".into()));
        };
        let tracing = Tracing::guess(&greys, is_light_alive);
        let has_shades = counts_of_greys(&greys).iter().filter(|count| **count > 0).count() > 2;
        Ok(Self { is_shaded: has_shades && tracing.lattice.pitch == 1, greys, tracing })
    }

    /// Whether it is so plainly a drawing of cells that there is nothing to ask the user.
    pub fn is_plain(&self) -> bool {
        let is_small = self.greys.width().max(self.greys.height()) <= LONGEST_PLAIN_SIDE;
        self.tracing.lattice.pitch > 1 || (is_small && !self.is_shaded)
    }

    /// Returns the cells by the tracing that the user has chosen, or else by the likeliest.
    pub(super) fn cells(
        &self,
        chosen: Option<Tracing>,
        notes: &mut Notes,
        builder: &mut Builder,
    ) -> Result<Plane> {
        let tracing = chosen.unwrap_or(self.tracing);
        if chosen.is_none() && self.is_shaded {
            let side = if tracing.is_light_alive { "lighter than" } else { "no lighter than" };
            let threshold = tracing.threshold;
            notes.warnings.push(format!(
                "it has shades, so each pixel {side} the grey {threshold} of 255 is a live cell"
            ));
        }
        notes.label_origin = Some(Point::default());
        tracing.cells(&self.greys, builder)
    }
}

fn check_size(width: u32, height: u32) -> Result<()> {
    match u64::from(width) * u64::from(height) {
        0 => Err(Error::Invalid("the picture has no pixels".into())),
        1..=MOST_PIXELS => Ok(()),
        _ => Err(too_large()),
    }
}

/// A pixel's grey and its opacity, each from 0 to 255. The colours have the weights of ITU-R BT.601.
fn grey_and_opacity(pixel: &[u8]) -> (u32, u32) {
    let sample = |channel: usize| u32::from(pixel[channel]);
    if pixel.len() == 1 {
        return (sample(0), 255);
    }
    let grey = (299 * sample(0) + 587 * sample(1) + 114 * sample(2)) / 1000;
    (grey, pixel.get(3).map_or(255, |opacity| u32::from(*opacity)))
}
