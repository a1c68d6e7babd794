//! Golly's macrocell format: a quadtree, a node to a line, numbered from 1. The last is the root.
//!
//! ```text
//! [M2]
//! .*$..*$***$     node 1: 8×8 cells, with `$` after each row
//! 4 0 0 0 1       node 2: its level, and its children from north-west to south-east; 0 is empty
//! ```

mod layout;
mod nodes;
mod parse;
mod read;
mod write;

pub use read::{is_signature, read};
pub use write::{write, write_tree};
