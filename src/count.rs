//! Numbers as people type and read them.

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::Zero;

use crate::error::{Error, Result, quoted};
use crate::geom::{LIMIT_LOG2, check_limit, log2};

/// 2^10000 has 3011 digits.
const MOST_DIGITS: usize = 3011;

/// Reads `1000000`, `1,000,000`, `1_000_000`, `1e6`, `1.5e9`, `10^6` or `2^64`, exactly.
pub fn parse_count(text: &str) -> Result<BigUint> {
    let typed = text.trim();
    let invalid = |why: &str| Error::Invalid(format!("{} {why}", quoted(typed)));
    let no_count = || invalid("is not a count; write one as 1000, 1,000, 1e6, 1.5e9, 10^6 or 2^64");
    let too_large = || Error::Limit(format!("{} is past the limit of 2^{LIMIT_LOG2}", quoted(typed)));
    let number = |part: &str| -> Result<BigUint> {
        let digits = ungrouped(part.trim()).ok_or_else(no_count)?;
        if digits.trim_start_matches('0').len() > MOST_DIGITS {
            return Err(too_large());
        }
        digits.parse().map_err(|_| no_count())
    };
    let power = |base: BigUint, exponent: &str| -> Result<BigUint> {
        let exponent = number(exponent.strip_prefix('+').unwrap_or(exponent))?;
        let exponent = u32::try_from(exponent).map_err(|_| too_large())?;
        if log2(&base) * f64::from(exponent) > f64::from(2 * LIMIT_LOG2) {
            return Err(too_large());
        }
        Ok(base.pow(exponent))
    };

    // The second spelling is how the window shows large numbers.
    let text = typed.replace(" × 10^", "e");
    let text = text.strip_prefix('+').unwrap_or(&text);
    let value = if let Some((base, exponent)) = text.split_once('^') {
        power(number(base)?, exponent)?
    } else if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
        let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let scaled = number(&format!("{whole}{decimals}"))? * power(10u8.into(), exponent)?;
        let (value, rest) = scaled.div_rem(&power(10u8.into(), &decimals.len().to_string())?);
        if !rest.is_zero() {
            return Err(invalid("is not a whole number"));
        }
        value
    } else {
        number(text)?
    };
    check_limit(&value, "").map_err(|_| too_large())?;
    Ok(value)
}

/// The digits of a number. Commas and spaces must make groups of three, since `1,5` may mean 1.5.
fn ungrouped(text: &str) -> Option<String> {
    let text = text.replace('_', "");
    let groups: Vec<&str> = text.split([',', ' ', '\u{a0}', '\u{202f}']).collect();
    let digits = groups.concat();
    let regular = !groups[0].is_empty() && groups[1..].iter().all(|group| group.len() == 3);
    (regular && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(digits)
}

/// Reads a size such as `512M`, `4G` or `1.5GiB`, in bytes.
pub fn parse_size(text: &str) -> Result<usize> {
    let upper = text.trim().to_ascii_uppercase();
    let bare = upper.trim_end_matches("IB").trim_end_matches('B');
    let units = [('K', 10), ('M', 20), ('G', 30), ('T', 40)];
    let bytes = units.into_iter().find_map(|(unit, shift)| {
        let amount: f64 = bare.strip_suffix(unit)?.trim().parse().ok()?;
        Some(amount * (1u64 << shift) as f64)
    });
    match bytes {
        Some(bytes) if bytes >= f64::from(1 << 20) && bytes.is_finite() => Ok(bytes as usize),
        _ => Err(Error::Invalid(format!(
            "{} is not a size of 1M or more; write one as 512M or 4G",
            quoted(text)
        ))),
    }
}

/// Every digit, with commas.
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

/// Every digit of a small number, and `1.15 × 10^18` for a large one.
pub fn brief(value: &BigUint) -> String {
    let digits = value.to_string();
    if digits.len() <= 10 {
        return grouped(value);
    }
    format!("{}.{} × 10^{}", &digits[..1], &digits[1..3], digits.len() - 1)
}

/// [`brief`], for a number that may be negative.
pub fn brief_signed(value: &BigInt) -> String {
    let sign = if value.sign() == Sign::Minus { "−" } else { "" };
    format!("{sign}{}", brief(value.magnitude()))
}

/// A step, with a large power of two as such.
pub fn brief_step(step: &BigUint) -> String {
    if step.count_ones() == 1 && step.bits() > 13 { format!("2^{}", step.bits() - 1) } else { brief(step) }
}

/// A size in KiB, MiB or GiB.
pub fn brief_size(bytes: usize) -> String {
    match bytes as f64 / f64::from(1 << 20) {
        mib if mib < 1.0 => format!("{} KiB", bytes.div_ceil(1024)),
        mib if mib < 10.0 => format!("{mib:.1} MiB"),
        mib if mib < 1024.0 => format!("{mib:.0} MiB"),
        mib => format!("{:.1} GiB", mib / 1024.0),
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
        assert_eq!(parse_size("1.5 GiB").unwrap(), 3 << 29);
        for text in ["512", "0M", "-4G", "nanG", "G"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn large_numbers_read_as_powers_of_ten() {
        assert_eq!(brief(&1_045_001_612u32.into()), "1,045,001,612");
        assert_eq!(brief(&pow2(60)), "1.15 × 10^18");
        assert_eq!(brief_signed(&(-1000).into()), "−1,000");
    }
}
