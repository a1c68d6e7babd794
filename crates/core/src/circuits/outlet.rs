//! An *outlet* is the place where a circuit lets out a Herschel that no conduit takes on.
//!
//! Left there, a Herschel wrecks the circuit. So a circuit that is being built is judged as if the Herschel were taken
//! away as it appears, which is what the next conduit will do.

use super::record::{Herschel, Record, Recorder};
use super::resting::RestingObject;
use crate::error::Result;
use crate::geom::Bounds;
use crate::pattern::Pattern;

/// A loose Herschel does its harm within this many cells, and every conduit fits within them too.
const REACH: i64 = 64;
/// Only this many of a run's last Herschels are tried, since the wreck that follows an outlet has few of its own.
const MOST_TRIED: usize = 6;

/// Whether a run keeps every watched object near a Herschel, and leaves no other there.
pub fn is_clean_near(record: &Record, watched: &[RestingObject], herschel: &Herschel) -> bool {
    let around: Bounds = herschel.cells.bounds().grown(REACH);
    let is_near = |object: &RestingObject| around.contains(object.cells[0]);
    let keeps_all =
        watched.iter().enumerate().all(|(number, object)| !is_near(object) || record.keeps(number));
    keeps_all && record.lasting.iter().all(|object| !is_near(object) || object.is_among(watched))
}

impl Recorder<'_, '_> {
    /// Looks for an outlet among some Herschels of a pattern's plain record. Returns the record with that one taken away.
    pub fn with_outlet(
        &mut self,
        pattern: &Pattern,
        watched: &[RestingObject],
        plain: &Record,
        may_be_it: impl Fn(&Herschel) -> bool,
    ) -> Result<Option<Record>> {
        let harmful = plain
            .herschels
            .iter()
            .rev()
            .filter(|herschel| may_be_it(herschel) && !is_clean_near(plain, watched, herschel));
        for herschel in harmful.take(MOST_TRIED) {
            let record = self.record(pattern, watched, Some(&herschel.cells))?;
            if is_clean_near(&record, watched, herschel) {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }
}
