//! Words as cells, for a soup to turn into.

use crate::error::{Error, Result, quoted};
use crate::geom::Cell;
use crate::objects::CellList;

const MOST_LETTERS: usize = 64;
/// The columns from one word to the next, besides the one that follows each letter.
const SPACE_WIDTH: i64 = 2;

/// Each letter is five cells high, and most are three wide.
#[rustfmt::skip]
const LETTERS: [(char, &str); 42] = [
    ('A', ".O. O.O OOO O.O O.O"), ('B', "OO. O.O OO. O.O OO."), ('C', ".OO O.. O.. O.. .OO"),
    ('D', "OO. O.O O.O O.O OO."), ('E', "OOO O.. OO. O.. OOO"), ('F', "OOO O.. OO. O.. O.."),
    ('G', ".OOO O... O.OO O..O .OO."), ('H', "O.O O.O OOO O.O O.O"), ('I', "OOO .O. .O. .O. OOO"),
    ('J', "..O ..O ..O O.O .O."), ('K', "O.O O.O OO. O.O O.O"), ('L', "O.. O.. O.. O.. OOO"),
    ('M', "O...O OO.OO O.O.O O...O O...O"), ('N', "O..O OO.O O.OO O..O O..O"), ('O', ".O. O.O O.O O.O .O."),
    ('P', "OO. O.O OO. O.. O.."), ('Q', ".OO. O..O O..O O.O. .O.O"), ('R', "OO. O.O OO. O.O O.O"),
    ('S', ".OO O.. .O. ..O OO."), ('T', "OOO .O. .O. .O. .O."), ('U', "O.O O.O O.O O.O OOO"),
    ('V', "O.O O.O O.O O.O .O."), ('W', "O...O O...O O.O.O OO.OO O...O"), ('X', "O.O O.O .O. O.O O.O"),
    ('Y', "O.O O.O .O. .O. .O."), ('Z', "OOO ..O .O. O.. OOO"), ('0', "OOO O.O O.O O.O OOO"),
    ('1', ".O. OO. .O. .O. OOO"), ('2', "OO. ..O .O. O.. OOO"), ('3', "OO. ..O .O. ..O OO."),
    ('4', "O.O O.O OOO ..O ..O"), ('5', "OOO O.. OO. ..O OO."), ('6', ".OO O.. OOO O.O OOO"),
    ('7', "OOO ..O .O. .O. .O."), ('8', "OOO O.O OOO O.O OOO"), ('9', "OOO O.O OOO ..O OO."),
    ('.', ". . . . O"), (',', ".. .. .. .O O."), ('!', "O O O . O"),
    ('?', "OO. ..O .O. ... .O."), ('-', "... ... OOO ... ..."), ('\'', "O O . . ."),
];

/// Writes a text in capitals, with its top-left corner at the cell (0, 0).
pub fn cells_of_word(text: &str) -> Result<CellList> {
    if text.chars().count() > MOST_LETTERS {
        return Err(Error::Limit(format!("a word is limited to {MOST_LETTERS} letters")));
    }
    let mut letters = Vec::new();
    let mut left = 0;
    for character in text.trim().chars() {
        if character.is_whitespace() {
            left += SPACE_WIDTH;
            continue;
        }
        let Some((_, picture)) = LETTERS.iter().find(|(letter, _)| letter.eq_ignore_ascii_case(&character))
        else {
            let character = quoted(&character.to_string());
            return Err(Error::Invalid(format!(
                "there is no letter {character}; use A to Z, 0 to 9 and . , ! ? - '"
            )));
        };
        let letter = CellList::from_picture(picture).moved(Cell::new(left, 0));
        left = letter.bounds().last.x + 2;
        letters.push(letter);
    }
    Ok(CellList::union(letters))
}
