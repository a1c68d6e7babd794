//! Catagolue's code for steady growth, `ylP_Q_A_HASH`, which comes from the population alone.

use super::cycle::{least_period, period_of_growth};

pub const NAMES: [(&str, &str); 2] = [
    ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "block-laying switch engine"),
    ("yl384_1_59_7aeb1999980c43b4945fb7fcdb023326", "glider-producing switch engine"),
];

/// Returns the code for the populations of some generations in a row, if they grow steadily.
pub fn growth_code(populations: &[i64]) -> Option<String> {
    let period = period_of_growth(populations)?;
    let gain = |start: usize, span: usize| populations[start + span] - populations[start];
    let gains: Vec<i64> = (0..2 * period).map(|i| gain(i, period)).collect();
    let stride = least_period(&gains);
    let [sum, squares, cubes] =
        [1, 2, 3].map(|power| (0..period).map(|i| i128::from(gain(i, stride)).pow(power)).sum::<i128>());
    Some(format!("yl{period}_{stride}_{sum}_{:x}", md5::compute(format!("{squares}#{cubes}"))))
}

pub fn name_of_growth(code: &str) -> Option<&'static str> {
    NAMES.iter().find(|(known, _)| *known == code).map(|(_, name)| *name)
}
