//! What was last copied, and the text that stands for it on the system clipboard.

use lightcone_core::control::Control;
use lightcone_core::editor::Clip;
use lightcone_core::error::{Error, Result};
use lightcone_core::formats::{self, Comment, Saver};
use lightcone_core::options::Options;
use lightcone_core::pattern::Pattern;

/// The most bytes of text that go to the system clipboard. X11 silently drops a text that is much longer.
const LARGEST_COPY: u64 = 12 << 20;
const STAND_IN: &str = "(cells copied in lightcone, too many for the clipboard)";

pub struct Copied {
    clip: Clip,
    /// The clip as RLE, or `None` if that would be too large for the system clipboard.
    rle: Option<String>,
}

impl Copied {
    pub fn new(clip: Clip, control: &Control) -> Result<Self> {
        let rle = match formats::piece_as_rle(&clip.pattern, &clip.region.rect, LARGEST_COPY, control) {
            Ok(rle) => Some(rle),
            Err(Error::Limit(_) | Error::OutOfMemory) => None,
            Err(error) => return Err(error),
        };
        Ok(Self { clip, rle })
    }

    pub fn fits_system_clipboard(&self) -> bool {
        self.rle.is_some()
    }

    pub fn text(&self) -> &str {
        self.rle.as_deref().unwrap_or(STAND_IN)
    }
}

/// Returns the pattern as RLE in a forum's code tags. It includes the rule's table if a reader might lack that.
pub fn forum_post(
    pattern: &Pattern,
    comments: &[Comment],
    options: &Options,
    control: &Control,
) -> Result<String> {
    /// A post with more cells would be refused by any forum.
    const MOST_COPIED_CELLS: u32 = 1 << 20;
    if pattern.plane.population() > MOST_COPIED_CELLS.into() {
        return Err(Error::Limit("a post can have at most 2^20 cells; attach the pattern as a file".into()));
    }
    let options = &mut options.clone();
    options.user_rules = None;
    let rle = Saver { pattern, comments, options, control }.rle_without_place()?;
    Ok(format!("[code]\n{}[/code]\n", rle.replace("[/", "(/")))
}

#[derive(Default)]
pub struct Clipboard(pub Option<Copied>);

impl Clipboard {
    /// Returns the clip that was last copied, or `None` if the system clipboard has since been given other text.
    pub fn clip_for(&self, system_text: Option<&str>) -> Option<Clip> {
        let copied = self.0.as_ref()?;
        // The texts are compared line by line, since some systems change the line ends.
        let is_own = system_text.is_none_or(|text| text.lines().eq(copied.text().lines()));
        is_own.then(|| copied.clip.clone())
    }
}
