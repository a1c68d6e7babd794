//! Birth/survival notation: plain counts, Hensel's letters, and the `H` and `V` neighbourhoods.
//!
//! A letter after a count stands for one arrangement of that many neighbours, however it is
//! turned or mirrored. `2ai` is those two arrangements, and `2-ai` is all the others.

use crate::rule::law::table::{Parsed, Table, bit};

/// One arrangement of the neighbours for each letter of the counts 1 to 4. An octal digit is a row:
///
/// ```text
///                 . . #   1
/// 3k is 0o142     # . .   4
///                 . # .   2
/// ```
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

/// One arrangement of the neighbours for each letter of the hexagonal neighbourhood's counts up to 4. The bits run
/// round the ring from the lowest: N, E, SE, S, W, NW.
const HEXAGONAL_LETTERS: [&[(char, usize)]; 5] = [
    &[],
    &[],
    &[('m', 0b000101), ('o', 0b000011), ('p', 0b001001)],
    &[('m', 0b001011), ('o', 0b000111), ('p', 0b010101)],
    &[('m', 0b010111), ('o', 0b001111), ('p', 0b011011)],
];
const HEXAGONAL_RING: [usize; 6] = [bit::N, bit::E, bit::SE, bit::S, bit::W, bit::NW];

/// Some of one count's letters: bit `i` is its `i`th. A count that has no letters uses bit 0 for all
/// its arrangements.
type LetterSet = u16;

/// One half of a rule, birth or survival: for each count of neighbours, the letters that qualify.
type Conditions = [LetterSet; 9];

/// The text of a rule's two halves, without the `b` and the `s`.
struct Halves<'a> {
    birth: &'a str,
    survival: &'a str,
}

/// Returns the letters of a count, each with one example of its arrangement. `neighbours` has the neighbourhood's
/// [`bit`]s, as it does throughout this file.
fn letters(count: usize, neighbours: usize) -> &'static [(char, usize)] {
    match neighbours {
        // Counts above 4 borrow the letters of their complement.
        bit::NEIGHBOURS => LETTERS[count.min(8 - count)],
        bit::HEXAGONAL => HEXAGONAL_LETTERS.get(count).copied().unwrap_or_default(),
        _ => &[],
    }
}

fn every_letter(count: usize, neighbours: usize) -> LetterSet {
    let arrangements = letters(count, neighbours).len().max(1);
    (1 << arrangements) - 1
}

/// Parses lower-case text with no spaces. Returns `None` if the text is not in this notation at all.
pub fn parse(text: &str) -> Option<Result<Parsed, String>> {
    let (text, neighbours) = match text.split_at_checked(text.len().saturating_sub(1)) {
        Some((rest, "h")) => (rest, bit::HEXAGONAL),
        Some((rest, "v")) => (rest, bit::VON_NEUMANN),
        _ => (text, bit::NEIGHBOURS),
    };
    Some(parse_halves(&split_halves(text)?, neighbours))
}

fn parse_halves(halves: &Halves, neighbours: usize) -> Result<Parsed, String> {
    let birth = parse_conditions(halves.birth, neighbours)?;
    let survival = parse_conditions(halves.survival, neighbours)?;
    Ok(rule_of(&[birth, survival], neighbours))
}

fn letter_of(neighbours: usize) -> [u8; 512] {
    match neighbours {
        bit::NEIGHBOURS => letter_of_each_arrangement(),
        bit::HEXAGONAL => letter_of_each_hexagonal_arrangement(),
        _ => [0; 512],
    }
}

fn rule_of([birth, survival]: &[Conditions; 2], neighbours: usize) -> Parsed {
    let letter_of = letter_of(neighbours);
    let table = Table::from_fn(|cells| {
        let conditions = if cells & bit::C == 0 { birth } else { survival };
        let arrangement = cells & neighbours;
        let qualifying = conditions[arrangement.count_ones() as usize];
        qualifying & (1 << letter_of[arrangement]) != 0
    });
    let suffix = match neighbours {
        bit::HEXAGONAL => "H",
        bit::VON_NEUMANN => "V",
        _ => "",
    };
    let canonical = format!("B{}/S{}{suffix}", spell(birth, neighbours), spell(survival, neighbours));
    Parsed { table, neighbours, canonical }
}

/// Returns the least rule in this notation under which a cell lives in every neighbourhood for which `lives` is true.
fn covering(neighbours: usize, lives: impl Fn(usize) -> bool) -> Parsed {
    let letter_of = letter_of(neighbours);
    let mut halves = [[0; 9]; 2];
    for cells in (0..=bit::ALL).filter(|&cells| lives(cells)) {
        let arrangement = cells & neighbours;
        halves[usize::from(cells & bit::C != 0)][arrangement.count_ones() as usize] |=
            1 << letter_of[arrangement];
    }
    rule_of(&halves, neighbours)
}

/// Returns the least and the greatest rule that agree with the given one in the neighbourhoods that were `seen`, or
/// `None` if the given rule cannot be written in this notation.
pub fn range_of_rules(Parsed { table, neighbours, .. }: &Parsed, seen: &Table) -> Option<[String; 2]> {
    let least = covering(*neighbours, |cells| seen.lives(cells) && table.lives(cells));
    let forbidden = covering(*neighbours, |cells| seen.lives(cells) && !table.lives(cells)).table;
    let greatest = covering(*neighbours, |cells| !forbidden.lives(cells));
    let is_isotropic = covering(*neighbours, |cells| table.lives(cells)).table == *table;
    is_isotropic.then_some([least.canonical, greatest.canonical])
}

/// One case of birth or survival: an arrangement of the neighbours, in all its turns and flips.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Transition {
    pub is_survival: bool,
    pub count: usize,
    pub letter: Option<char>,
    /// The [`bit`]s of one example of the arrangement.
    pub cells: usize,
}

/// Lists in order every transition of a rule's neighbourhood, each with whether the cell then lives. Returns `None`
/// unless the rule is isotropic.
pub fn transitions_of(Parsed { table, neighbours, .. }: &Parsed) -> Option<Vec<(Transition, bool)>> {
    let letter_of = letter_of(*neighbours);
    let transition = |cells: usize| {
        let arrangement = cells & neighbours;
        let count = arrangement.count_ones() as usize;
        let letter =
            letters(count, *neighbours).get(usize::from(letter_of[arrangement])).map(|(letter, _)| *letter);
        Transition { is_survival: cells & bit::C != 0, count, letter, cells }
    };
    let mut all: Vec<Transition> =
        (0..=bit::ALL).filter(|cells| cells & !(neighbours | bit::C) == 0).map(transition).collect();
    all.sort_unstable();
    all.dedup_by_key(|it| (it.is_survival, it.count, it.letter));
    let is_isotropic = covering(*neighbours, |cells| table.lives(cells)).table == *table;
    is_isotropic.then(|| all.into_iter().map(|it| (it, table.lives(it.cells))).collect())
}

/// Returns the rule under which a cell lives in just the transitions that are in `living`.
pub fn of_transitions(neighbours: usize, living: &[Transition]) -> Parsed {
    covering(neighbours, |cells| living.iter().any(|transition| transition.cells == cells))
}

fn split_halves(text: &str) -> Option<Halves<'_>> {
    let (first, second) = match text.split_once(['/', '_']) {
        Some(halves) => halves,
        None if text.starts_with('b') => text.split_at(text.find('s').unwrap_or(text.len())),
        None if text.starts_with('s') => text.split_at(text.find('b').unwrap_or(text.len())),
        None => text.split_at(text.find('b')?),
    };
    // With neither a `b` nor an `s`, as in 23/3, survival comes first.
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    let birth = birth.strip_prefix('b').unwrap_or(birth);
    let survival = survival.strip_prefix('s').unwrap_or(survival);
    let well_formed = |half: &str| half.is_empty() || half.starts_with(|c: char| c.is_ascii_digit());
    (well_formed(birth) && well_formed(survival)).then_some(Halves { birth, survival })
}

/// Parses one half, which is empty or starts with a digit.
fn parse_conditions(text: &str, neighbours: usize) -> Result<Conditions, String> {
    let most_neighbours = neighbours.count_ones() as usize;
    let mut conditions = [0; 9];
    let mut rest = text;
    while let Some(digit) = rest.bytes().next() {
        let count = usize::from(digit - b'0');
        if count > most_neighbours {
            return Err(format!("counts {count} neighbours, but a cell has only {most_neighbours}"));
        }
        rest = &rest[1..];
        let next_digit = rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len());
        conditions[count] |= parse_letters(&rest[..next_digit], count, neighbours)?;
        rest = &rest[next_digit..];
    }
    Ok(conditions)
}

/// Parses what follows a count: nothing, the letters to keep, or a minus and those to leave out.
fn parse_letters(text: &str, count: usize, neighbours: usize) -> Result<LetterSet, String> {
    let known = letters(count, neighbours);
    let set_of = |listed: &str| -> Result<LetterSet, String> {
        let mut set = 0;
        for letter in listed.chars() {
            let index = known.iter().position(|(known, _)| *known == letter).ok_or_else(|| {
                format!("has {letter:?} after {count}, which names no arrangement of that many neighbours")
            })?;
            set |= 1 << index;
        }
        Ok(set)
    };
    if text.is_empty() {
        return Ok(every_letter(count, neighbours));
    }
    match text.strip_prefix('-') {
        Some(left_out) if !left_out.is_empty() => Ok(every_letter(count, neighbours) & !set_of(left_out)?),
        // A minus by itself is refused here, as an unknown letter.
        _ => set_of(text),
    }
}

/// For each arrangement of neighbours, the index of its letter among those of its count.
fn letter_of_each_arrangement() -> [u8; 512] {
    let mut letter_of = [0; 512];
    for count in 1..8 {
        for (index, &(_, example)) in letters(count, bit::NEIGHBOURS).iter().enumerate() {
            let mut cells = if count > 4 { example ^ bit::NEIGHBOURS } else { example };
            // A mirror and a transpose, in turn, pass through all eight symmetries.
            for _ in 0..4 {
                cells = rearranged(cells, |row, column| (row, 2 - column));
                letter_of[cells] = index as u8;
                cells = rearranged(cells, |row, column| (column, row));
                letter_of[cells] = index as u8;
            }
        }
    }
    letter_of
}

fn letter_of_each_hexagonal_arrangement() -> [u8; 512] {
    const RING: usize = HEXAGONAL_RING.len();
    let mut letter_of = [0; 512];
    for (index, &(_, example)) in HEXAGONAL_LETTERS.iter().flat_map(|letters| letters.iter().enumerate()) {
        for turn in 0..RING {
            for direction in [1, RING - 1] {
                let live = (0..RING).filter(|place| example >> place & 1 == 1);
                let cells: usize = live.map(|place| HEXAGONAL_RING[(turn + direction * place) % RING]).sum();
                letter_of[cells] = index as u8;
            }
        }
    }
    letter_of
}

/// A neighbourhood with each cell moved to the row and column that `destination` gives for its own.
fn rearranged(cells: usize, destination: fn(usize, usize) -> (usize, usize)) -> usize {
    let mut moved = 0;
    for i in (0..9).filter(|i| cells & (1 << i) != 0) {
        let (row, column) = destination(i / 3, i % 3);
        moved |= 1 << (row * 3 + column);
    }
    moved
}

/// Writes one half of a rule. Each count gets the shorter of its two spellings, or on a tie the one without a minus.
fn spell(conditions: &Conditions, neighbours: usize) -> String {
    let mut text = String::new();
    for (count, &set) in conditions.iter().enumerate() {
        if set == 0 {
            continue;
        }
        text += &count.to_string();
        if set == every_letter(count, neighbours) {
            continue;
        }
        let mut kept = String::new();
        let mut left_out = String::from("-");
        for (index, &(letter, _)) in letters(count, neighbours).iter().enumerate() {
            if set & (1 << index) != 0 {
                kept.push(letter);
            } else {
                left_out.push(letter);
            }
        }
        text += if kept.len() <= left_out.len() { &kept } else { &left_out };
    }
    text
}
