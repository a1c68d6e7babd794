//! Numbers as people type and read them.

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::Zero;

use crate::error::{Error, Result, quoted};
use crate::geom::{LIMIT_LOG2, log2, within_limit};

/// The most digits that a count can have, which is the number in 2^10000.
const MOST_DIGITS: usize = 3011;

/// A power whose base-2 logarithm is above this is refused without being computed. It is well past the limit, so that
/// rounding in the estimate never decides a close case.
const MOST_POWER_LOG2: u32 = 2 * LIMIT_LOG2;

const RAISED_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;
/// The smallest memory cap that can be set.
pub const LEAST_MEMORY: usize = MIB;

/// Why a text was refused as a count.
enum BadCount {
    Malformed,
    Fractional,
    TooLarge,
}

/// Reads `1000000`, `1,000,000`, `1_000_000`, `1e6`, `1.5e9`, `10^6` or `2^64`, exactly.
pub fn parse_count(text: &str) -> Result<BigUint> {
    let text = text.trim();
    evaluate(text).map_err(|why| {
        let text = quoted(text);
        match why {
            BadCount::Malformed => Error::Invalid(format!(
                "{text} is not a count; write one as 1000, 1,000, 1e6, 1.5e9, 10^6 or 2^64"
            )),
            BadCount::Fractional => Error::Invalid(format!("{text} is not a whole number")),
            BadCount::TooLarge => Error::Limit(format!("{text} is past the limit of 2^{LIMIT_LOG2}")),
        }
    })
}

/// Reads a count that must fit in 64 bits, such as a seed.
pub fn parse_small_count(text: &str) -> Result<u64> {
    u64::try_from(parse_count(text)?)
        .map_err(|_| Error::Invalid(format!("{} is past 2^64 - 1", quoted(text))))
}

/// Reads a count that may have a minus sign.
pub fn parse_signed(text: &str) -> Result<BigInt> {
    match text.trim().strip_prefix(['-', '−']) {
        Some(magnitude) => Ok(-BigInt::from(parse_count(magnitude)?)),
        None => Ok(parse_count(text)?.into()),
    }
}

fn evaluate(text: &str) -> Result<BigUint, BadCount> {
    // This is how `brief` shows large numbers, which people may paste back.
    let text = lowered(text).replace(" × 10^", "e");
    let text = text.strip_prefix('+').unwrap_or(&text);
    let value = if let Some((base, exponent)) = text.split_once('^') {
        power(parse_integer(base)?, parse_exponent(exponent)?)?
    } else if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
        parse_scientific(mantissa, exponent)?
    } else {
        parse_integer(text)?
    };
    if within_limit(&value) { Ok(value) } else { Err(BadCount::TooLarge) }
}

/// Rewrites an exponent in raised digits with a `^`, so that `2⁶⁴` becomes `2^64`.
fn lowered(text: &str) -> String {
    let Some(start) = text.find(RAISED_DIGITS) else { return text.into() };
    let (base, exponent) = text.split_at(start);
    let lower = |raised: char| {
        ('0'..='9').zip(RAISED_DIGITS).find(|pair| pair.1 == raised).map_or(raised, |pair| pair.0)
    };
    format!("{base}^{}", exponent.chars().map(lower).collect::<String>())
}

/// An exponent, in raised digits.
pub fn raised(exponent: u64) -> String {
    exponent.to_string().bytes().map(|digit| RAISED_DIGITS[usize::from(digit - b'0')]).collect()
}

/// Reads a number such as 1.5e9. It stays in whole numbers, by taking that as 15 × 10^9 ÷ 10^1.
fn parse_scientific(mantissa: &str, exponent: &str) -> Result<BigUint, BadCount> {
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = parse_integer(&format!("{whole}{decimals}"))?;
    let multiplier = power(10u8.into(), parse_exponent(exponent)?)?;
    let decimal_places = u32::try_from(decimals.len()).map_err(|_| BadCount::TooLarge)?;
    let divisor = power(10u8.into(), decimal_places)?;
    let (value, remainder) = (digits * multiplier).div_rem(&divisor);
    if remainder.is_zero() { Ok(value) } else { Err(BadCount::Fractional) }
}

fn power(base: BigUint, exponent: u32) -> Result<BigUint, BadCount> {
    if log2(&base) * f64::from(exponent) > f64::from(MOST_POWER_LOG2) {
        return Err(BadCount::TooLarge);
    }
    Ok(base.pow(exponent))
}

fn parse_exponent(text: &str) -> Result<u32, BadCount> {
    let exponent = parse_integer(text.strip_prefix('+').unwrap_or(text))?;
    u32::try_from(exponent).map_err(|_| BadCount::TooLarge)
}

fn parse_integer(text: &str) -> Result<BigUint, BadCount> {
    let digits = ungrouped(text.trim()).ok_or(BadCount::Malformed)?;
    if digits.trim_start_matches('0').len() > MOST_DIGITS {
        return Err(BadCount::TooLarge);
    }
    digits.parse().map_err(|_| BadCount::Malformed)
}

/// The digits of a number. Commas and spaces must make groups of three, since `1,5` may mean 1.5.
fn ungrouped(text: &str) -> Option<String> {
    const NO_BREAK_SPACE: char = '\u{a0}';
    const NARROW_NO_BREAK_SPACE: char = '\u{202f}';
    let text = text.replace('_', "");
    let groups: Vec<&str> = text.split([',', ' ', NO_BREAK_SPACE, NARROW_NO_BREAK_SPACE]).collect();
    let well_grouped = !groups[0].is_empty() && groups[1..].iter().all(|group| group.len() == 3);
    let digits = groups.concat();
    let only_digits = digits.bytes().all(|byte| byte.is_ascii_digit());
    (well_grouped && only_digits).then_some(digits)
}

/// Reads a size such as `512M`, `4G` or `1.5GiB`, in bytes.
pub fn parse_size(text: &str) -> Result<usize> {
    const UNITS: [(char, u64); 4] = [('K', 1 << 10), ('M', 1 << 20), ('G', 1 << 30), ('T', 1 << 40)];
    let upper = text.trim().to_ascii_uppercase();
    let amount_and_letter = upper.trim_end_matches("IB").trim_end_matches('B');
    let bytes = UNITS.into_iter().find_map(|(letter, unit_bytes)| {
        let amount: f64 = amount_and_letter.strip_suffix(letter)?.trim().parse().ok()?;
        Some(amount * unit_bytes as f64)
    });
    match bytes {
        Some(bytes) if bytes >= MIB as f64 && bytes.is_finite() => Ok(bytes as usize),
        _ => Err(Error::Invalid(format!(
            "{} is not a size of 1M or more; write one as 512M or 4G",
            quoted(text)
        ))),
    }
}

/// Writes every digit of a number, with commas between the thousands.
pub fn grouped(value: &BigUint) -> String {
    let digits = value.to_string();
    let mut text = String::new();
    for (i, digit) in digits.chars().enumerate() {
        if i > 0 && (digits.len() - i).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// Writes every digit of a small number, and a large one in the form `1.15 × 10¹⁸`.
pub fn brief(value: &BigUint) -> String {
    /// Numbers of up to this many digits are written in full. That reaches the billions, which can
    /// still be read at a glance.
    const MOST_DIGITS_IN_FULL: usize = 10;
    let digits = value.to_string();
    if digits.len() <= MOST_DIGITS_IN_FULL {
        return grouped(value);
    }
    format!("{}.{} × 10{}", &digits[..1], &digits[1..3], raised(digits.len() as u64 - 1))
}

/// Writes a number that may be negative, as [`brief`] does.
pub fn brief_signed(value: &BigInt) -> String {
    let sign = if value.sign() == Sign::Minus { "−" } else { "" };
    format!("{sign}{}", brief(value.magnitude()))
}

/// Writes a step's size as [`brief`] does, but a large power of two in the form `2²⁰`.
pub fn brief_step(step: &BigUint) -> String {
    /// Powers of two up to this one are familiar as digits.
    const LARGEST_IN_FULL: u32 = 4096;
    let is_power_of_two = step.count_ones() == 1;
    if is_power_of_two && *step > LARGEST_IN_FULL.into() {
        format!("2{}", raised(step.bits() - 1))
    } else {
        brief(step)
    }
}

/// A size in KiB, MiB or GiB.
pub fn brief_size(bytes: usize) -> String {
    let mib = bytes as f64 / MIB as f64;
    if mib < 1.0 {
        format!("{} KiB", bytes.div_ceil(KIB))
    } else if mib < 10.0 {
        format!("{mib:.1} MiB")
    } else if mib < 1024.0 {
        format!("{mib:.0} MiB")
    } else {
        format!("{:.1} GiB", mib / 1024.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geom::pow2;

    #[test]
    fn every_spelling_of_a_count_is_exact() {
        for text in ["1000000", "1,000,000", "1_000_000", "1e6", "1E+6", "10^6", " 1 000 000 "] {
            assert_eq!(parse_count(text).unwrap(), 1_000_000u32.into(), "{text}");
        }
        assert_eq!(parse_count("1.5e9").unwrap(), 1_500_000_000u32.into());
        assert_eq!(parse_count("1.15 × 10^3").unwrap(), 1150u32.into());
        assert_eq!(parse_count("1e30").unwrap(), 10u128.pow(30).into());
        assert_eq!(parse_count("2^10000").unwrap(), pow2(10_000));
    }

    #[test]
    fn doubtful_counts_are_refused() {
        for text in ["", "-1", "1,5", "1.000", "1.55e1", "e5", "2^", "0x10", "1e-2", "2^3^4"] {
            assert!(matches!(parse_count(text), Err(Error::Invalid(_))), "{text}");
        }
        for text in ["2^10001", "1e3011", "9^999999999", "1e99999999999999999999"] {
            assert!(matches!(parse_count(text), Err(Error::Limit(_))), "{text}");
        }
    }

    #[test]
    fn sizes_need_a_unit() {
        assert_eq!(parse_size("512M").unwrap(), 512 << 20);
        assert_eq!(parse_size("1.5 GiB").unwrap(), 1536 << 20);
        for text in ["512", "0M", "-4G", "nanG", "G"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn large_numbers_read_as_powers_of_ten() {
        assert_eq!(brief(&1_045_001_612u32.into()), "1,045,001,612");
        assert_eq!(brief(&pow2(60)), "1.15 × 10¹⁸");
        assert_eq!(parse_count("1.15 × 10¹⁸").unwrap(), 1_150_000_000_000_000_000u64.into());
        assert_eq!(brief_step(&pow2(907)), "2⁹⁰⁷");
        assert_eq!(parse_count("2⁹⁰⁷").unwrap(), pow2(907));
        assert_eq!(brief_signed(&(-1000).into()), "−1,000");
    }
}
