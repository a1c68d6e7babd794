//! Whether the ships of a stream come too often for a part. That is measured by running the part with two of them.

use crate::control::Control;
use crate::error::Result;
use crate::objects::{CellList, Cycle, ListStepper};

/// A part has recovered from two ships within this many generations.
const RECOVERY: usize = 768;
/// No longer repeat time than this is looked for.
const LONGEST_REPEAT_TIME: i64 = 256;
/// Some parts work at a few gaps below their repeat time, so this many gaps in a row must work.
const GAPS_IN_A_ROW: i64 = 8;

/// A part, and the stream that it has snapped to.
#[derive(Clone, PartialEq)]
pub struct Feed {
    pub body: CellList,
    pub input: CellList,
    /// The fewest generations from one ship to the next.
    pub interval: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crowding {
    /// Ships come more often than the part's *repeat time*, which is the least gap from which on it works.
    TooOften { interval: i64, repeat_time: i64 },
    /// The gap between ships is no multiple of the part's period.
    OutOfStep { interval: i64, period: i64 },
}

impl Feed {
    /// Returns why the part cannot take this stream, if it can take one ship but not two.
    pub fn crowding(&self, stepper: &ListStepper, control: &Control) -> Result<Option<Crowding>> {
        let Self { body, input, interval } = self;
        let interval = *interval;
        let [Some(cycle), Some(ship)] = [body, input].map(|cells| Cycle::find(stepper, cells, RECOVERY))
        else {
            return Ok(None);
        };
        let period = cycle.period() as i64;
        let end = RECOVERY.next_multiple_of(cycle.period());
        let with_one: Vec<CellList> = stepper.phases(&CellList::union([body, input])).take(end + 1).collect();
        if !with_one[end].has_all(body, Default::default()) {
            return Ok(None);
        }
        let works = |gap: i64| {
            let with_two = stepper.advance(&CellList::union([&with_one[0], &ship.at(-gap)]), end);
            with_two == CellList::union([&with_one[end], &with_one[end - gap as usize]])
        };
        if interval % period != 0 {
            return Ok(Some(Crowding::OutOfStep { interval, period }));
        }
        if interval > LONGEST_REPEAT_TIME || works(interval) {
            return Ok(None);
        }
        let mut repeat_time = interval + period;
        for gap in (repeat_time..=LONGEST_REPEAT_TIME).step_by(cycle.period()) {
            control.check()?;
            if !works(gap) {
                repeat_time = gap + period;
            } else if gap >= repeat_time + (GAPS_IN_A_ROW - 1) * period {
                return Ok(Some(Crowding::TooOften { interval, repeat_time }));
            }
        }
        Ok(None)
    }
}
