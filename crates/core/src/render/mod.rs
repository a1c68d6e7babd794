//! Pictures of a pattern: a tree in, pixels out, and no window.

mod camera;
mod colours;
mod hexagons;
mod icons;
mod labels;
mod lines;
mod overlay;
mod palette;
mod picture;
mod raster;
mod shade;
mod target;
mod tiles;
mod trails;

pub use camera::{CLOSEST_ZOOM, Camera, FITTED_SHARE, Size};
pub use colours::colour_of_state;
pub use labels::{LABEL_MARGIN, LABEL_OPACITY, cells_under_label, draw_labels, label_size};
pub use overlay::Overlay;
pub use palette::{Colour, Colours, Palette, Shading, Style};
pub use picture::{LARGEST_PICTURE, check_size, picture, square_picture};
pub use raster::{Raster, Scenery};
pub use shade::{DENSITY_ROOT, FULL_DENSITY};
pub use target::Target;
pub use trails::{TRAIL_FRAMES, freshest_trail};
