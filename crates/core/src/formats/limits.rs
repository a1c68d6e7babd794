//! The limits that several formats share, and the errors for passing them.

use num_bigint::BigUint;

use crate::error::{Error, Result};

/// The most that a file may hold, once decompressed.
pub const LARGEST_FILE: u64 = 2 << 30;
/// The largest count in a run. It has 30 digits, which leaves room in a `u128` to add many of them up.
pub const LONGEST_RUN: u128 = 10u128.pow(30) - 1;

pub fn file_too_large() -> Error {
    Error::Limit(
        "the file holds more than 2 GiB, which is the limit; use macrocell (.mc) for huge patterns".into(),
    )
}

/// `count` with one more ASCII digit at its end.
pub fn append_digit(count: u128, digit: u8) -> Result<u128> {
    let count = count * 10 + u128::from(digit - b'0');
    if count > LONGEST_RUN {
        return Err(Error::Invalid(
            "a count has more than 30 digits, which is the limit; use macrocell (.mc)".into(),
        ));
    }
    Ok(count)
}

pub fn too_large_for(format_name: &str, why: &str) -> Error {
    Error::Limit(format!("the pattern is too large for {format_name}: {why}; save it as macrocell (.mc)"))
}

/// Refuses a hopeless save at once, and not after gigabytes have been written.
pub fn check_estimated_size(format_name: &str, bytes: BigUint) -> Result<()> {
    if bytes > LARGEST_FILE.into() {
        return Err(too_large_for(format_name, "the file would pass the limit of 2 GiB"));
    }
    Ok(())
}
