//! The pointer over the cells, and what is drawn on top of them.

mod captions;
pub mod drawing;
pub mod gesture;
pub mod handles;
pub mod legend;
pub mod lookahead;
pub mod minimap;
pub mod panel;
mod paths;
pub mod pointer;
