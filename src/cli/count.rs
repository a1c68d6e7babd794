//! Counts on the command line.

use num_bigint::BigUint;
use num_traits::Zero;

use crate::count::parse_count;
use crate::error::{Error, Result};

/// A count, or the message that it is past the limit. That is a refused job, where a count that
/// cannot be read is wrong usage.
#[derive(Clone)]
pub struct Count(Result<BigUint, String>);

impl Count {
    pub fn get(&self) -> Result<&BigUint> {
        self.0.as_ref().map_err(|message| Error::Limit(message.clone()))
    }
}

pub fn parse_typed(text: &str) -> Result<Count> {
    match parse_count(text) {
        Err(Error::Limit(message)) => Ok(Count(Err(message))),
        count => Ok(Count(Ok(count?))),
    }
}

pub fn parse_step(text: &str) -> Result<Count> {
    let step = parse_typed(text)?;
    if step.0.as_ref().is_ok_and(Zero::is_zero) {
        Err(Error::Invalid("a step is at least 1".into()))
    } else {
        Ok(step)
    }
}
