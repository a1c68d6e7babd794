//! Birth/survival notation: plain counts, Hensel's letters, and the `H` and `V` neighbourhoods.

use super::table::{Table, bit};

/// One arrangement of the neighbours for each letter of the counts 1 to 4. An octal digit is a row.
const LETTERS: [&[(char, usize)]; 5] = [
    &[],
    &[('c', 0o001), ('e', 0o002)],
    &[('a', 0o003), ('c', 0o005), ('e', 0o012), ('i', 0o050), ('k', 0o041), ('n', 0o104)],
    &[
        ('a', 0o013),
        ('c', 0o105),
        ('e', 0o052),
        ('i', 0o007),
        ('j', 0o016),
        ('k', 0o142),
        ('n', 0o015),
        ('q', 0o106),
        ('r', 0o051),
        ('y', 0o141),
    ],
    &[
        ('a', 0o017),
        ('c', 0o505),
        ('e', 0o252),
        ('i', 0o055),
        ('j', 0o152),
        ('k', 0o143),
        ('n', 0o107),
        ('q', 0o146),
        ('r', 0o053),
        ('t', 0o151),
        ('w', 0o116),
        ('y', 0o145),
        ('z', 0o154),
    ],
];

/// For each count of neighbours, a bit for each of its letters. A count without letters has one bit.
type Conditions = [u16; 9];

/// Counts above 4 borrow the letters of their complement.
fn letters(count: usize) -> &'static [(char, usize)] {
    LETTERS[count.min(8 - count)]
}

fn every_letter(count: usize) -> u16 {
    (1 << letters(count).len().max(1)) - 1
}

/// Parses lower-case text with no spaces.
pub fn parse(text: &str) -> Result<(Table, String), String> {
    let (text, suffix, neighbours) = if let Some(text) = text.strip_suffix('h') {
        (text, "H", bit::NEIGHBOURS ^ bit::NE ^ bit::SW)
    } else if let Some(text) = text.strip_suffix('v') {
        (text, "V", bit::N | bit::W | bit::E | bit::S)
    } else {
        (text, "", bit::NEIGHBOURS)
    };
    let most = neighbours.count_ones() as usize;
    let (birth, survival) = halves(text).ok_or("is not a known two-state rule; write one as B3/S23")?;
    let (birth, survival) = (conditions(birth, most)?, conditions(survival, most)?);

    let letter_of = letter_numbers();
    let table = Table::from_fn(|cells| {
        let half = if cells & bit::C == 0 { &birth } else { &survival };
        let around = cells & neighbours;
        half[around.count_ones() as usize] >> letter_of[around] & 1 == 1
    });
    Ok((table, format!("B{}/S{}{suffix}", spell(&birth), spell(&survival))))
}

/// Splits a rule into its birth and survival conditions.
fn halves(text: &str) -> Option<(&str, &str)> {
    let (first, second) = match text.split_once(['/', '_']) {
        Some(halves) => halves,
        None if text.starts_with('b') => text.split_at(text.find('s').unwrap_or(text.len())),
        None if text.starts_with('s') => text.split_at(text.find('b').unwrap_or(text.len())),
        None => return None,
    };
    // Without letters, survival comes first.
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    let birth = birth.strip_prefix('b').unwrap_or(birth);
    let survival = survival.strip_prefix('s').unwrap_or(survival);
    let sound = |half: &str| half.chars().next().is_none_or(|c| c.is_ascii_digit());
    (sound(birth) && sound(survival)).then_some((birth, survival))
}

/// Parses one half, which is empty or starts with a digit.
fn conditions(text: &str, most: usize) -> Result<Conditions, String> {
    let mut conditions = [0; 9];
    let mut rest = text;
    while let Some(digit) = rest.bytes().next() {
        let count = usize::from(digit - b'0');
        if count > most {
            return Err(format!("counts {count} neighbours, but a cell has only {most}"));
        }
        let end = rest[1..].find(|c: char| c.is_ascii_digit()).map_or(rest.len(), |i| i + 1);
        let named = &rest[1..end];
        rest = &rest[end..];
        let mut chosen = 0;
        for letter in named.strip_prefix('-').filter(|rest| !rest.is_empty()).unwrap_or(named).chars() {
            let number = letters(count).iter().position(|(known, _)| *known == letter);
            let number = number.filter(|_| most == 8).ok_or_else(|| {
                format!("has {letter:?} after {count}, which names no arrangement of that many neighbours")
            })?;
            chosen |= 1 << number;
        }
        let excluded = named.is_empty() || named.starts_with('-');
        conditions[count] |= if excluded { every_letter(count) ^ chosen } else { chosen };
    }
    Ok(conditions)
}

/// For each arrangement of neighbours, which of its count's letters it is.
fn letter_numbers() -> [u8; 512] {
    let moved = |cells: usize, to: fn(usize, usize) -> usize| {
        (0..9).fold(0, |moved, i| moved | (cells >> i & 1) << to(i / 3, i % 3))
    };
    let mut numbers = [0; 512];
    for count in 1..8 {
        for (number, &(_, shape)) in letters(count).iter().enumerate() {
            let mut cells = if count > 4 { shape ^ bit::NEIGHBOURS } else { shape };
            // A mirror and a transpose, in turn, pass through all eight symmetries.
            for _ in 0..4 {
                cells = moved(cells, |row, column| row * 3 + 2 - column);
                numbers[cells] = number as u8;
                cells = moved(cells, |row, column| column * 3 + row);
                numbers[cells] = number as u8;
            }
        }
    }
    numbers
}

/// The shorter spelling of each count; on a tie, the one without a minus.
fn spell(conditions: &Conditions) -> String {
    let mut text = String::new();
    for (count, &chosen) in conditions.iter().enumerate().filter(|(_, chosen)| **chosen != 0) {
        let named = |set: u16| -> String {
            let numbered = letters(count).iter().enumerate();
            numbered.filter(|(i, _)| set >> i & 1 == 1).map(|(_, (letter, _))| letter).collect()
        };
        let (with, without) = (named(chosen), named(!chosen));
        text += &if without.is_empty() {
            count.to_string()
        } else if with.len() <= without.len() + 1 {
            format!("{count}{with}")
        } else {
            format!("{count}-{without}")
        };
    }
    text
}
