//! `lightcone soup`.

use std::path::PathBuf;

use clap::Args;
use lightcone_core::control::Control;
use lightcone_core::count::parse_small_count;
use lightcone_core::error::{Error, plain};
use lightcone_core::formats::{Comment, Saver, Topic};
use lightcone_core::geom::Point;
use lightcone_core::objects::plane_of;
use lightcone_core::pattern::Pattern;
use lightcone_core::rule::Rule;
use lightcone_core::soups::{Link, Recipe, SoupSymmetry, soup_with_id};
use lightcone_core::tree::Store;

use super::input::Allowance;
use super::messages::Failure;
use super::output::{check_destination, save};

/// The density of a soup that is made from a seed. It is the default density of `lightcone search`.
const PERCENT: u8 = 50;

#[derive(Args)]
pub struct Soup {
    /// A seed from a search, one of Catagolue's ids, such as k_abc123, or a link to one of its soups
    #[arg(long, value_name = "N|ID")]
    seed: String,
    /// The rule to write it with [default: the link's, or B3/S23]
    #[arg(long, value_name = "R")]
    rule: Option<String>,
    /// One of Catagolue's, such as C1, D8_1, 8x32 or iC1 [default: the link's, or C1]
    #[arg(long, value_name = "S")]
    symmetry: Option<String>,
    /// Where to save it, or - for RLE on standard output
    #[arg(long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    allowance: Allowance,
}

impl Soup {
    /// The soup's id, its symmetry and any rule, from the arguments and from the seed if that is a link.
    fn choice(&self) -> Result<(String, String, Option<String>), Error> {
        let seed = self.seed.trim();
        if !seed.contains("://") && !seed.contains("catagolue") {
            let symmetry = self.symmetry.clone().unwrap_or_else(|| SoupSymmetry::default().to_string());
            return Ok((seed.into(), symmetry, self.rule.clone()));
        }
        let Some(Link::Soup { id, symmetry, rule }) = Link::parse(seed) else {
            let advice = "`lightcone run LINK --output OUT` saves what any other link holds";
            return Err(Error::Invalid(format!("the seed is no link to one of Catagolue's soups; {advice}")));
        };
        if self.symmetry.as_ref().is_some_and(|given| !given.eq_ignore_ascii_case(&symmetry)) {
            return Err(Error::Invalid(format!(
                "the link is to a soup of the symmetry {symmetry}; leave --symmetry out"
            )));
        }
        Ok((id, symmetry, self.rule.clone().or(rule)))
    }
    pub(super) fn execute(self) -> Result<(), Failure> {
        check_destination(&self.output)?;
        let options = &self.allowance.options();
        let control = &Control::new();
        let (seed, symmetry, rule) = self.choice()?;
        let rule = rule.map(|rule| Rule::find(&rule, options)).transpose()?.unwrap_or_default();
        let is_own_seed = seed == self.seed.trim();
        let cells = match (parse_small_count(&seed), symmetry.parse::<SoupSymmetry>()) {
            (Ok(seed), Ok(symmetry)) if is_own_seed => {
                Recipe { size: symmetry.usual_size(), percent: PERCENT, symmetry, seed }.cells().collect()
            }
            _ if symmetry.contains("stdin") => {
                let advice = "`lightcone run LINK --output OUT` saves it";
                return Err(Error::Invalid(format!(
                    "this is a pattern that was piped to a search; {advice}"
                ))
                .into());
            }
            _ => soup_with_id(&seed, &symmetry)?,
        };
        let store = Store::new(options.memory)?;
        let pattern = &store.build(control, |builder| {
            let plane = plane_of(builder, cells.iter().copied(), &Point::default())?;
            Pattern { plane, ..Pattern::empty(&store) }.with_rule(builder, &rule)
        })?;
        let name = plain(&format!("Soup {seed}, {symmetry}"));
        let comments = &[Comment { topic: Topic::Name, text: name }];
        save(Saver { pattern, comments, options, control }, &self.output)
    }
}
