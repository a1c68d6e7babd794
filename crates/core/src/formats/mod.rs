//! Reading and writing pattern files, straight to and from trees.
//!
//! Start at `table`, which lists the formats. Imports run one way: down these layers, or along one.
//!
//! | Layer | Files |
//! |---|---|
//! | What the crate calls | `read`, `write`, `holdings` |
//! | What comments can hold | `stored_labels`, `viewer`, `label`, `bookmark`, `viewer_words` |
//! | Before and after a format's reader | `archive`, `collection`, `link`, `resolve_rule` |
//! | Choosing a format, by content or by file name | `detect`, `extensions` |
//! | The list of formats | `table` |
//! | The formats | `rle`, `macrocell`, `picture`, `life`, `mcell`, `apgcode`, `array`, `bitmap` |
//! | What they share | `job`, `tracing`, `trailer`, `rle_body`, `rle_header`, `runs`, `notes`, `file_rule`, `comment`, `syntax` |
//! | From bytes to text | `text`, `source`, `limits` |

mod apgcode;
mod archive;
mod array;
mod bitmap;
mod bookmark;
mod collection;
mod comment;
mod detect;
mod extensions;
mod file_rule;
mod holdings;
mod job;
mod label;
mod life;
mod limits;
mod link;
mod macrocell;
mod mcell;
mod notes;
mod picture;
mod read;
mod resolve_rule;
mod rle;
mod rle_body;
mod rle_header;
mod runs;
mod source;
mod stored_labels;
mod syntax;
mod table;
mod text;
mod tracing;
mod trailer;
mod viewer;
mod viewer_words;
pub mod write;

pub use apgcode::is_apgcode;
pub use archive::{each_pattern_in, is_named_as_zip, split_path};
pub use bitmap::{BITMAP_EXTENSIONS, BITMAP_HEAD, Bitmap, is_bitmap};
pub use bookmark::Bookmark;
pub use collection::Collection;
pub use comment::{Comment, Topic};
pub use extensions::{has_pattern_extension, readable_extensions, usual_extension, writable_extensions};
pub use holdings::Holdings;
pub use label::{Label, LabelEdit, with_labels_moved};
pub use link::{takes_rule, text_in_path};
pub use macrocell::write_tree;
pub use read::{PatternFile, Reader, opening_comments};
pub use rle_body::{CAPITALS, Dialect};
pub use stored_labels::labels_from_corner;
pub use table::Format;
pub use tracing::{Lattice, Tracing};
pub use trailer::pasted_rule;
pub use viewer::ViewerScript;
pub use write::{LOST_RULE, Saved, Saver, piece_as_rle};
