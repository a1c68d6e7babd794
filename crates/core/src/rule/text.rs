//! The text of a rule's file, wherever it was found.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use crate::error::plain;

pub const LARGEST_RULE_FILE: usize = 16 << 20;

/// The extensions of rule files, each with the heading that such a file lacks. Before there were `.rule` files, a table
/// or a tree was a file by itself.
pub(super) const EXTENSIONS: [(&str, Option<&str>); 3] =
    [("rule", None), ("table", Some("@TABLE")), ("tree", Some("@TREE"))];

/// The name of the rule, if the path is named as a rule's file.
pub fn stem_of_rule_file(path: &Path) -> Option<&str> {
    let extension = path.extension()?;
    EXTENSIONS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known))?;
    path.file_stem()?.to_str()
}

fn missing_heading(path: &Path) -> Option<&'static str> {
    let extension = path.extension()?;
    EXTENSIONS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known))?.1
}

/// The whole of a rule's file. Recovery files store it, so its fields keep their names.
#[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct RuleText {
    /// The name by which the rule is looked up.
    pub name: String,
    pub text: Arc<str>,
    /// Whether the text came inside a pattern's file, where saving must keep it.
    pub is_carried: bool,
    /// Where the text was found, for messages.
    pub place: String,
    /// The number that the text's first line has in `place`, for messages.
    pub first_line: u64,
}

impl RuleText {
    /// Reads a rule's file. For a `.table` or a `.tree`, it also reads the `.colors` file beside it, if there is one.
    pub fn open(path: &Path) -> Result<Self, String> {
        let stem = stem_of_rule_file(path).unwrap_or_default();
        let read = |path: &Path| {
            let place = path.to_string_lossy();
            let file = File::open(path)
                .map_err(|error| format!("cannot be read from {}: {error}", plain(&place)))?;
            Self::read(stem, &place, file)
        };
        let mut rule = read(path)?;
        let colours = path.with_extension("colors");
        if missing_heading(path).is_some() && colours.is_file() {
            // A `.colors` file has the lines of a `@COLORS` section, with `color =` or `gradient =` in front.
            let colours = read(&colours)?.text;
            let numbers = colours
                .lines()
                .filter(|line| !line.starts_with('#'))
                .filter_map(|line| Some(line.split_once('=')?.1));
            rule.text = format!("{}@COLORS\n{}\n", rule.text, numbers.collect::<Vec<_>>().join("\n")).into();
        }
        Ok(rule)
    }

    /// Reads a rule's text from `input`. `place` is the path of its file.
    pub fn read(name: &str, place: &str, input: impl Read) -> Result<Self, String> {
        let place = plain(place);
        let mut bytes = Vec::new();
        let read = input.take(LARGEST_RULE_FILE as u64 + 1).read_to_end(&mut bytes);
        read.map_err(|error| format!("cannot be read from {place}: {error}"))?;
        if bytes.len() > LARGEST_RULE_FILE {
            return Err(format!("is in {place}, which is over the limit of 16 MiB"));
        }
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let text = Self::plain_lines(&text.replace("\r\n", "\n").replace('\r', "\n"));
        let (text, first_line) = match missing_heading(Path::new(&place)) {
            Some(heading) => (format!("{heading}\n{text}").into(), 0),
            None => (text, 1),
        };
        Ok(Self { name: name.into(), text, is_carried: false, place, first_line })
    }

    /// Replaces the control characters within each line with spaces. They are saved as spaces, so they
    /// must be read as spaces too.
    pub fn plain_lines(text: &str) -> Arc<str> {
        text.lines().map(|line| plain(line) + "\n").collect::<String>().into()
    }
}
