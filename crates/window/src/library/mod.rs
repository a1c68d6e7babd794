//! The library of patterns: finding them, arranging them in rows, and its panel.

pub mod catalogue;
pub mod panel;
pub mod tree;
