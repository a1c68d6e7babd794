//! LifeViewer's commands, which people put in comments between `[[` and `]]`. Those not listed here, and values
//! that make no sense, are passed over.

use super::comment::Comment;

const MOST_LABELS: usize = 1000;
/// Commands beyond this much text are not looked for.
const MOST_BYTES: usize = 1 << 20;
const FURTHEST: f64 = 1e9;

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// In cells, from the pattern's top-left corner.
    pub place: [f64; 2],
    /// The width of a cell in pixels, at which the text has its usual size.
    pub zoom: f64,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ViewerScript {
    /// The width of a cell in pixels.
    pub zoom: Option<f64>,
    /// In cells, from the pattern's middle to the view's.
    pub offset: [Option<f64>; 2],
    pub steps_a_second: Option<u64>,
    pub step: Option<u64>,
    /// The generation at which a run pauses.
    pub stop: Option<u64>,
    /// The generation at which a run starts again.
    pub restart: Option<u64>,
    pub labels: Vec<Label>,
}

/// The words of a script. Text in quotes is one word, and keeps its opening quote.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start();
        let (word, rest) = match text.strip_prefix('"') {
            Some(quoted) => {
                quoted.split_once('"').map_or((text, ""), |(inside, rest)| (&text[..=inside.len()], rest))
            }
            None => text.split_at(text.find(char::is_whitespace).unwrap_or(text.len())),
        };
        text = rest;
        (!word.is_empty()).then_some(word)
    })
}

fn number(word: &str) -> Option<f64> {
    let value = match word.split_once('/') {
        Some((above, below)) => above.parse::<f64>().ok()? / below.parse::<f64>().ok()?,
        None => word.parse().ok()?,
    };
    (value.abs() <= FURTHEST).then_some(value)
}

/// A negative zoom is so many cells to a pixel.
fn zoom(word: &str) -> Option<f64> {
    number(word).filter(|zoom| *zoom != 0.0).map(|zoom| if zoom < 0.0 { -1.0 / zoom } else { zoom })
}

impl ViewerScript {
    pub fn of(comments: &[Comment]) -> Self {
        let mut text = String::new();
        for comment in comments.iter().skip_while(|comment| !comment.text.contains("[[")) {
            if text.len() > MOST_BYTES {
                break;
            }
            text.extend([comment.text.as_str(), " "]);
        }
        let blocks = text.split("[[").skip(1).filter_map(|block| Some(block.split_once("]]")?.0));
        Self::from_words(&blocks.flat_map(words).collect::<Vec<_>>())
    }

    fn from_words(words: &[&str]) -> Self {
        let mut script = Self::default();
        // After the first waypoint, the camera's commands are an animation's.
        let mut is_at_start = true;
        for (i, command) in words.iter().enumerate() {
            let value = words.get(i + 1).copied().unwrap_or_default();
            let count = value.parse::<u64>().ok().filter(|count| *count > 0);
            match command.to_ascii_uppercase().as_str() {
                "T" | "PAUSE" | "POI" if value != "0" => is_at_start = false,
                "ZOOM" | "Z" if is_at_start => script.zoom = zoom(value).or(script.zoom),
                "X" if is_at_start => script.offset[0] = number(value).or(script.offset[0]),
                "Y" if is_at_start => script.offset[1] = number(value).or(script.offset[1]),
                "GPS" if is_at_start => script.steps_a_second = count.or(script.steps_a_second),
                "STEP" if is_at_start => script.step = count.or(script.step),
                "STOP" => script.stop = count.or(script.stop),
                "LOOP" => script.restart = count.or(script.restart),
                "LABEL" if script.labels.len() < MOST_LABELS => script.labels.extend(label(&words[i + 1..])),
                _ => {}
            }
        }
        script
    }
}

fn label(words: &[&str]) -> Option<Label> {
    let [x, y, size, rest @ ..] = words else { return None };
    // A word such as FIXED may come before the text.
    let text = rest.iter().take(2).find_map(|word| word.strip_prefix('"'))?;
    Some(Label { place: [number(x)?, number(y)?], zoom: zoom(size)?, text: text.replace("\\n", "\n") })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::Topic;

    #[test]
    fn known_commands_are_read_across_lines_and_the_rest_passed_over() {
        let lines = [
            "ZOOM 9",
            "[[ THEME 6 ZOOM -4 X 1/2 Y nan GPS 10",
            "STEP 2 LABEL 3 -4 8 \"a STOP 5\" ]]",
            "[[ T 50 Z 2 LOOP 90 ]] [[ STOP 7",
        ];
        let script = ViewerScript::of(&lines.map(|text| Comment { topic: Topic::Remark, text: text.into() }));
        let labels = vec![Label { place: [3.0, -4.0], zoom: 8.0, text: "a STOP 5".into() }];
        let (steps_a_second, step, restart) = (Some(10), Some(2), Some(90));
        assert_eq!(
            script,
            ViewerScript {
                zoom: Some(0.25),
                offset: [Some(0.5), None],
                steps_a_second,
                step,
                stop: None,
                restart,
                labels
            }
        );
    }
}
