//! The neighbourhoods that can follow `N`.

use crate::rule::law::range::Weights;

const LONGEST_TRIANGULAR_RANGE: i32 = 250;
const LONGEST_GAUSSIAN_RANGE: i32 = 50;

pub struct Neighbourhood {
    pub weights: Weights,
    /// Whether the neighbourhood has weights. If so, its counts include the centre whatever the rule's `M` says.
    pub is_weighted: bool,
    pub is_triangular: bool,
    pub is_hexagonal: bool,
}

/// Parses what follows the `N`, in lower case.
pub fn parse(text: &str, r: i32) -> Result<Neighbourhood, String> {
    let (letter, digits) = text.split_at_checked(1).ok_or("needs a neighbourhood after its N")?;
    let (digits, tiling) = match digits.strip_suffix(['h', 'l']) {
        Some(rest) => (rest, &digits[rest.len()..]),
        None => (digits, letter),
    };
    let weights = match letter {
        "@" => custom(digits, r)?,
        "w" => weighted(digits, r)?,
        _ if text != letter => return Err("has text after its neighbourhood".into()),
        _ => named(letter, r)?,
    };
    let is_hexagonal = matches!(tiling, "h" | "a" | "3");
    Ok(Neighbourhood {
        weights,
        is_weighted: matches!(letter, "w" | "g"),
        is_triangular: tiling == "l",
        is_hexagonal,
    })
}

fn named(letter: &str, r: i32) -> Result<Weights, String> {
    let on_axis = |x: i32, y: i32| x == 0 || y == 0;
    Ok(match letter {
        "m" => Weights::of_cells(r, |_, _| true),
        "n" => Weights::of_cells(r, |x, y| x.abs() + y.abs() <= r),
        "c" => Weights::of_cells(r, |x, y| x * x + y * y <= r * r + r),
        "2" => Weights::of_cells(r, |x, y| x * x + y * y <= r * r),
        "+" => Weights::of_cells(r, on_axis),
        "x" => Weights::of_cells(r, |x, y| x.abs() == y.abs()),
        "*" => Weights::of_cells(r, |x, y| on_axis(x, y) || x.abs() == y.abs()),
        "#" => Weights::of_cells(r, |x, y| x.abs() == 1 || y.abs() == 1),
        "b" => Weights::of_cells(r, |x, y| (x + y) % 2 != 0),
        "d" => Weights::of_cells(r, |x, y| (x + y) % 2 == 0),
        "h" => Weights::of_cells(r, |x, y| (x - y).abs() <= r),
        "a" => Weights::of_cells(r, |x, y| on_axis(x, y) || x == y),
        "3" => Weights::of_cells(r, |x, y| (x == 0 && y < 0) || (y == 0 && x < 0) || (x == y && x > 0)),
        "l" if r > LONGEST_TRIANGULAR_RANGE => {
            return Err("has triangular cells, whose range is at most 250".into());
        }
        "l" => Weights::of_cells(2 * r, |x, y| {
            y.abs() <= r && x.abs() <= if y < 0 { 2 * r + 1 + y } else { 2 * r - y }
        }),
        "g" if r > LONGEST_GAUSSIAN_RANGE => return Err("is Gaussian, and so its range is at most 50".into()),
        "g" => Weights::from_fn(r, |x, y| (r + 1 - x.abs()) * (r + 1 - y.abs())),
        _ => {
            return Err("has an unknown neighbourhood; they are M N C 2 + X * # B D H A 3 L G @ and W".into());
        }
    })
}

pub fn hex_digits(text: &str) -> Result<Vec<u8>, String> {
    let digit = |c: char| c.to_digit(16).map(|value| value as u8);
    text.chars().map(digit).collect::<Option<_>>().ok_or_else(|| "has a digit that is not hexadecimal".into())
}

fn cells_within(r: i32) -> usize {
    (2 * r as usize + 1).pow(2)
}

/// A cell's number in reading order.
fn position(x: i32, y: i32, r: i32) -> usize {
    ((y + r) * (2 * r + 1) + x + r) as usize
}

/// Parses the hexadecimal digits after `@`. They have a bit for each cell but the centre, with the highest bit first.
fn custom(text: &str, r: i32) -> Result<Weights, String> {
    let digits = hex_digits(text)?;
    let centre = cells_within(r) / 2;
    if digits.len() != centre / 2 {
        return Err(format!("needs {} hexadecimal digits after its @", centre / 2));
    }
    Ok(Weights::of_cells(r, |x, y| {
        let cell = position(x, y, r);
        let bit = if cell < centre { cell } else { cell - 1 };
        digits[bit / 4] & 8 >> (bit % 4) != 0
    }))
}

/// Parses the hexadecimal digits after `W`. Each cell's weight has one or two digits, whose highest bit
/// is a minus sign.
fn weighted(text: &str, r: i32) -> Result<Weights, String> {
    let digits = hex_digits(text)?;
    let cells = cells_within(r);
    if digits.len() != cells && digits.len() != 2 * cells {
        return Err(format!("needs {cells} or {} hexadecimal digits after its W", 2 * cells));
    }
    let length = digits.len() / cells;
    let sign = 1 << (4 * length - 1);
    Ok(Weights::from_fn(r, |x, y| {
        let own = &digits[position(x, y, r) * length..][..length];
        let number = own.iter().fold(0, |number, digit| 16 * number + i32::from(*digit));
        if number < sign { number } else { sign - number }
    }))
}
