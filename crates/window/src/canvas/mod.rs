//! The pointer over the cells, and what is drawn on top of them.

mod captions;
pub mod close_up;
pub mod controls;
pub mod drawing;
pub mod gesture;
pub mod handles;
pub mod legend;
pub mod lookahead;
pub mod minimap;
pub mod neighbours;
pub mod panel;
mod paths;
pub mod pointer;
