//! Pictures of a pattern: a tree in, pixels out, and no window.

mod camera;
mod export;
mod palette;
mod raster;
#[cfg(test)]
mod tests;
mod tiles;

pub use camera::{Camera, Size};
pub use export::{Export, LARGEST_PICTURE, check_size, picture, square_picture};
pub use palette::{Palette, Shading, Style};
pub use raster::{Raster, Target};
