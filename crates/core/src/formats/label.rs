//! Text at a place among the cells. Each label is a LifeViewer command in the comments, so other programs keep it:
//!
//! ```text
//! [[ LABEL 120 -35 8 "The north arm" ]]
//! ```
//!
//! In an open pattern a label's place counts from the cell (0, 0). `stored_labels` says how it is put in a file.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{FromPrimitive, Signed, ToPrimitive};

use super::comment::{Comment, Topic};
use super::notes::LONGEST_NUMBER;
use super::viewer_words::{Joined, number, zoom};
use crate::error::{Error, Result, plain};
use crate::geom::Point;

/// A label's place is kept to this many digits after the decimal point.
const FRACTION_DIGITS: usize = 6;
/// A label's coordinates are counted in parts of a cell, of which a cell has this many.
const PARTS_OF_A_CELL: u32 = 10u32.pow(FRACTION_DIGITS as u32);
const MOST_LABELS: usize = 1000;
/// The most characters that the user may type as a label's text.
const LONGEST_TEXT: usize = 500;
/// How a command spells the end of a line.
const LINE_BREAK: &str = "\\n";

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub cell: Point,
    /// How far past the middle of `cell` the label is, across and down, each from 0 to 1.
    pub fraction: [f32; 2],
    /// The width of a cell in pixels, at which the text has its usual size.
    pub zoom: f64,
    pub text: String,
}

/// A label's coordinate, in [`PARTS_OF_A_CELL`]. It is exact however far out it is.
fn coordinate(word: &str) -> Option<BigInt> {
    if let Some(cells) = number(word) {
        return BigInt::from_f64((cells * f64::from(PARTS_OF_A_CELL)).round());
    }
    let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
    if word.len() > LONGEST_NUMBER || fraction.len() > FRACTION_DIGITS || whole.len() < 2 {
        return None;
    }
    format!("{whole}{fraction:0<FRACTION_DIGITS$}").parse().ok()
}

fn coordinate_as_word(parts: &BigInt) -> String {
    let sign = if parts.is_negative() { "-" } else { "" };
    let (whole, fraction) = parts.abs().div_rem(&PARTS_OF_A_CELL.into());
    let word = format!("{sign}{whole}.{fraction:0>FRACTION_DIGITS$}");
    word.trim_end_matches('0').trim_end_matches('.').into()
}

/// A label, and the words of its command.
struct Written<'a> {
    label: Label,
    command: &'a str,
    place: [&'a str; 2],
    size: &'a str,
    text: &'a str,
}

impl<'a> Written<'a> {
    fn all_in(joined: &'a Joined) -> Vec<Self> {
        let words = joined.words();
        (0..words.len()).filter_map(|first| Self::at_start_of(&words[first..])).take(MOST_LABELS).collect()
    }

    fn at_start_of(words: &[&'a str]) -> Option<Self> {
        let &[command, x_word, y_word, size, ref rest @ ..] = words else { return None };
        if !command.eq_ignore_ascii_case("LABEL") {
            return None;
        }
        // A word such as FIXED may come before the text.
        let text = *rest.iter().take(2).find(|word| word.starts_with('"'))?;
        let split = |word| {
            let (whole, parts) = coordinate(word)?.div_mod_floor(&PARTS_OF_A_CELL.into());
            Some((whole, parts.to_f32()? / PARTS_OF_A_CELL as f32))
        };
        let (x, across) = split(x_word)?;
        let (y, down) = split(y_word)?;
        let label = Label {
            cell: Point { x, y },
            fraction: [across, down],
            zoom: zoom(size)?,
            text: text[1..].replace(LINE_BREAK, "\n"),
        };
        Some(Self { label, command, place: [x_word, y_word], size, text })
    }

    fn move_by(&self, by: &Point, joined: &Joined, comments: &mut [Comment]) {
        for (word, cells) in self.place.into_iter().zip([&by.x, &by.y]).rev() {
            let parts = coordinate(word).unwrap_or_default() + cells * PARTS_OF_A_CELL;
            joined.replace(comments, joined.place_of(word), &coordinate_as_word(&parts));
        }
    }
}

/// Returns the comments with every label moved by the offset that `by` gives, or `None` if that changes nothing. `by`
/// is called only if there are labels.
pub fn with_labels_moved(comments: &[Comment], by: impl FnOnce() -> Point) -> Option<Vec<Comment>> {
    let joined = Joined::of(comments);
    let labels = Written::all_in(&joined);
    if labels.is_empty() {
        return None;
    }
    let by = Some(by()).filter(|by| !by.is_zero())?;
    let mut moved = comments.to_vec();
    for written in labels.iter().rev() {
        written.move_by(&by, &joined, &mut moved);
    }
    Some(moved)
}

/// LifeViewer writes a zoom of less than a pixel as so many cells to a pixel, with a minus sign.
pub(super) fn zoom_as_word(zoom: f64) -> String {
    let zoom = if zoom < 1.0 { -1.0 / zoom } else { zoom };
    ((zoom * 100.0).round() / 100.0).to_string()
}

/// Returns the comments with other zooms for some labels. `new_zoom` is given each label and its number.
pub(super) fn with_zooms(
    comments: &[Comment],
    new_zoom: impl Fn(usize, &Label) -> Option<f64>,
) -> Vec<Comment> {
    let joined = Joined::of(comments);
    let mut changed = comments.to_vec();
    for (number, written) in Written::all_in(&joined).iter().enumerate().rev() {
        if let Some(zoom) = new_zoom(number, &written.label) {
            joined.replace(&mut changed, joined.place_of(written.size), &zoom_as_word(zoom));
        }
    }
    changed
}

/// A change to one label. The rest of its command, and of the comments, stays as it was written.
pub enum LabelEdit<'a> {
    Move(&'a Point),
    Reword(&'a str),
    Delete,
}

impl LabelEdit<'_> {
    /// Returns the comments with this edit made to one label. `number` is that label's place in [`Label::all_in`].
    pub fn applied_to(self, comments: &[Comment], number: usize) -> Vec<Comment> {
        let joined = Joined::of(comments);
        let mut edited = comments.to_vec();
        let labels = Written::all_in(&joined);
        let Some(written) = labels.get(number) else { return edited };
        let text = joined.place_of(written.text);
        match self {
            Self::Move(by) => written.move_by(by, &joined, &mut edited),
            Self::Reword(new) => joined.replace(&mut edited, text, &quoted(new)),
            Self::Delete => {
                joined.replace(&mut edited, joined.place_of(written.command).start..text.end, "");
                let is_emptied = |(new, old): &(Comment, &Comment)| {
                    new != *old && matches!(new.text.replace(' ', "").as_str(), "" | "[[]]")
                };
                return edited
                    .into_iter()
                    .zip(comments)
                    .filter(|pair| !is_emptied(pair))
                    .map(|(new, _)| new)
                    .collect();
            }
        }
        edited
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\n', LINE_BREAK))
}

impl Label {
    pub fn all_in(comments: &[Comment]) -> Vec<Self> {
        Self::all_in_joined(&Joined::of(comments))
    }

    pub(super) fn all_in_joined(joined: &Joined) -> Vec<Self> {
        Written::all_in(joined).into_iter().map(|written| written.label).collect()
    }

    /// Returns the label's text as one line, for the user to edit.
    pub fn text_to_edit(&self) -> String {
        self.text.replace('\n', LINE_BREAK)
    }

    /// The text that a typed line stands for. It refuses what would end the command early.
    pub fn text_from(typed: &str) -> Result<String> {
        if let Some(mark) = ["\"", "[[", "]]"].into_iter().find(|mark| typed.contains(mark)) {
            return Err(Error::Invalid(format!("a label cannot have {mark} in it")));
        }
        if typed.chars().count() > LONGEST_TEXT {
            return Err(Error::Limit(format!("a label has at most {LONGEST_TEXT} characters")));
        }
        Ok(plain(typed.trim()).replace(LINE_BREAK, "\n"))
    }

    /// Returns the comments with this label added, in the middle of its cell.
    pub fn added_to(&self, comments: &[Comment]) -> Result<Vec<Comment>> {
        let zoom = zoom_as_word(self.zoom);
        let text = format!("[[ LABEL {} {} {zoom} {} ]]", self.cell.x, self.cell.y, quoted(&self.text));
        let added = [comments, &[Comment { topic: Topic::Remark, text }]].concat();
        if Self::all_in(&added).len() == Self::all_in(comments).len() {
            let limits = format!(
                "a pattern has at most {MOST_LABELS} labels, none from further out than 10^9 cells to a pixel"
            );
            return Err(Error::Limit(limits));
        }
        Ok(added)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn remarks(lines: &[&str]) -> Vec<Comment> {
        lines.iter().map(|&text| Comment { topic: Topic::Remark, text: text.into() }).collect()
    }

    #[test]
    fn labels_move_exactly_and_the_rest_of_the_text_stays() {
        let before =
            remarks(&["é LABEL 1 1 [[ label 0.7", "-4  8 \"LABEL 1 1 1\" X 3 LABEL 10 1.5 2 \"b\" ]]"]);
        let after =
            remarks(&["é LABEL 1 1 [[ label -9.3", "0  8 \"LABEL 1 1 1\" X 3 LABEL 0 5.5 2 \"b\" ]]"]);
        assert_eq!(with_labels_moved(&before, || Point::new(-10, 4)).unwrap(), after);

        let far = Point::new(-(1i128 << 100), 1i128 << 90);
        let moved = with_labels_moved(&before, || far.clone()).unwrap();
        assert_eq!(Label::all_in(&moved)[0].cell, &far + &Point::new(0, -4));
        assert_eq!(with_labels_moved(&moved, || &Point::default() - &far).unwrap(), before);
    }

    #[test]
    fn an_edit_changes_one_label_even_across_lines() {
        let lines = ["", "[[ X 3 LABEL 1 2 8 FIXED \"é", "b\" STOP 5 ]]", "[[ LABEL 0 0 4 \"c\" ]]"];
        let comments = remarks(&lines);
        assert_eq!(
            LabelEdit::Reword("x\ny").applied_to(&comments, 0),
            remarks(&["", "[[ X 3 LABEL 1 2 8 FIXED \"x\\ny\"", " STOP 5 ]]", lines[3]])
        );
        assert_eq!(
            LabelEdit::Delete.applied_to(&comments, 0),
            remarks(&["", "[[ X 3 ", " STOP 5 ]]", lines[3]])
        );
        assert_eq!(LabelEdit::Delete.applied_to(&comments, 1), remarks(&lines[..3]));
        let moved = LabelEdit::Move(&Point::new(-10, 1)).applied_to(&comments, 1);
        assert_eq!(moved, remarks(&[lines[0], lines[1], lines[2], "[[ LABEL -10 1 4 \"c\" ]]"]));
    }

    #[test]
    fn a_new_label_reads_back_and_its_text_is_never_a_command() {
        for zoom in [16.0, 0.25] {
            let text = Label::text_from(" LABEL 1 1 1\\né ").unwrap();
            let label = Label { cell: Point::new(-3, 1i128 << 80), fraction: [0.0; 2], zoom, text };
            assert_eq!(Label::all_in(&label.added_to(&remarks(&["[[ never closed"])).unwrap()), [label]);
        }
        for text in ["a\" STOP 1", "a ]]", "[["] {
            assert!(Label::text_from(text).is_err(), "{text}");
        }
    }
}
