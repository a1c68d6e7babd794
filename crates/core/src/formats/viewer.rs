//! LifeViewer's commands, which people put in comments between `[[` and `]]`. Those not listed here, and values
//! that make no sense, are passed over.

use super::comment::Comment;
use super::label::Label;
use super::viewer_words::{Joined, number, zoom};

/// If a script asks for more steps a second than this, the run takes fewer and larger steps instead.
const MOST_STEPS_A_SECOND: u64 = 60;
/// The LifeViewer commands that place or remove cells. Golly takes them for comments, and so does lightcone.
const CHANGING_CELLS: [&str; 7] =
    ["PASTE", "PASTET", "RANDOMIZE", "RANDCELLS", "KILLGLIDERS", "RLE", "STARTFROM"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ViewerScript {
    /// The width of a cell in pixels.
    pub zoom: Option<f64>,
    /// The offset in cells from the pattern's middle to the view's, across and down.
    pub offset: [Option<f64>; 2],
    pub steps_a_second: Option<u64>,
    pub step: Option<u64>,
    /// The generation at which a run pauses.
    pub stop: Option<u64>,
    /// The generation at which a run starts again.
    pub restart: Option<u64>,
    pub labels: Vec<Label>,
}

/// Names the commands that would make LifeViewer show other cells.
pub fn warning_of_left_out(comments: &[Comment]) -> Option<String> {
    let joined = Joined::of(comments);
    let words = joined.words();
    let mut left_out = CHANGING_CELLS.to_vec();
    left_out.retain(|command| words.iter().any(|word| word.eq_ignore_ascii_case(command)));
    let commands = left_out.join(", ");
    (!left_out.is_empty()).then(|| {
        format!("it opens as in Golly, without these LifeViewer commands, which change its cells: {commands}")
    })
}

impl ViewerScript {
    pub fn of(comments: &[Comment]) -> Self {
        let joined = Joined::of(comments);
        Self { labels: Label::all_in_joined(&joined), ..Self::from_words(&joined.words()) }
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
                _ => {}
            }
        }
        if let Some(rate) = script.steps_a_second.filter(|rate| *rate > MOST_STEPS_A_SECOND) {
            let factor = rate.div_ceil(MOST_STEPS_A_SECOND);
            script.steps_a_second = Some(rate / factor);
            script.step = Some(script.step.unwrap_or(1).saturating_mul(factor));
        }
        script
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::Topic;
    use crate::geom::Point;

    #[test]
    fn known_commands_are_read_across_lines_and_the_rest_passed_over() {
        let lines = [
            "ZOOM 9",
            "[[ THEME 6 ZOOM -4 X 1/2 Y nan GPS 10",
            "STEP 2 LABEL 3 -4 8 \"a STOP 5\" ]]",
            "[[ T 50 Z 2 LOOP 90 ]] [[ STOP 7",
        ];
        let script = ViewerScript::of(&lines.map(|text| Comment { topic: Topic::Remark, text: text.into() }));
        let labels =
            vec![Label { cell: Point::new(3, -4), fraction: [0.0; 2], zoom: 8.0, text: "a STOP 5".into() }];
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
