//! Counts on the command line.

use lightcone_core::count::parse_count;
use lightcone_core::error::{Error, Result};
use num_bigint::BigUint;
use num_traits::Zero;

/// A count from the command line. One that cannot be read is wrong usage, which clap reports with status 2.
/// One past the limit is a refused job, with status 1, so it gets through clap and fails in [`get`](Self::get).
#[derive(Clone)]
pub enum Count {
    Valid(BigUint),
    PastLimit { message: String },
}

impl Count {
    pub fn get(&self) -> Result<&BigUint> {
        match self {
            Self::Valid(count) => Ok(count),
            Self::PastLimit { message } => Err(Error::Limit(message.clone())),
        }
    }

    pub fn parse(text: &str) -> Result<Self> {
        match parse_count(text) {
            Ok(count) => Ok(Self::Valid(count)),
            Err(Error::Limit(message)) => Ok(Self::PastLimit { message }),
            Err(error) => Err(error),
        }
    }

    pub fn parse_step(text: &str) -> Result<Self> {
        match Self::parse(text)? {
            Self::Valid(step) if step.is_zero() => Err(Error::Invalid("a step is at least 1".into())),
            step => Ok(step),
        }
    }
}
