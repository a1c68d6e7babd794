//! `lightcone soup`.

use std::path::PathBuf;

use clap::Args;
use lightcone_core::control::Control;
use lightcone_core::count::parse_small_count;
use lightcone_core::formats::{Comment, Saver, Topic};
use lightcone_core::geom::Point;
use lightcone_core::objects::plane_of;
use lightcone_core::pattern::Pattern;
use lightcone_core::rule::Rule;
use lightcone_core::soups::{Recipe, SoupSymmetry, soup_with_id};
use lightcone_core::tree::Store;

use super::input::Allowance;
use super::messages::Failure;
use super::output::{check_destination, save};

/// As in a search.
const PERCENT: u8 = 50;

#[derive(Args)]
pub struct Soup {
    /// A seed from a search, or one of Catagolue's ids, such as k_abc123
    #[arg(long, value_name = "N|ID")]
    seed: String,
    /// The rule to write it with
    #[arg(long, value_name = "R", default_value = "B3/S23")]
    rule: String,
    /// One of Catagolue's, such as C1, D8_1, 8x32 or iC1
    #[arg(long, value_name = "S", default_value = "C1")]
    symmetry: String,
    /// Where to save it, or - for RLE on standard output
    #[arg(long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    allowance: Allowance,
}

impl Soup {
    pub(super) fn execute(self) -> Result<(), Failure> {
        check_destination(&self.output)?;
        let options = &self.allowance.options();
        let control = &Control::new();
        let rule = Rule::find(&self.rule, options)?;
        let cells = match (parse_small_count(&self.seed), self.symmetry.parse::<SoupSymmetry>()) {
            (Ok(seed), Ok(symmetry)) => {
                Recipe { size: symmetry.usual_size(), percent: PERCENT, symmetry, seed }.cells().collect()
            }
            _ => soup_with_id(&self.seed, &self.symmetry)?,
        };
        let store = Store::new(options.memory)?;
        let pattern = &store.build(control, |builder| {
            let plane = plane_of(builder, cells.iter().copied(), &Point::default())?;
            Pattern { plane, ..Pattern::empty(&store) }.with_rule(builder, &rule)
        })?;
        let name = lightcone_core::error::plain(&format!("Soup {}, {}", self.seed, self.symmetry));
        let comments = &[Comment { topic: Topic::Name, text: name }];
        save(Saver { pattern, comments, options, control }, &self.output)
    }
}
