//! A tab, its picture, the row of tabs, and closing them.

mod answers;
mod flight_under_way;
mod flying;
mod leading;
pub mod leaving;
mod overlays;
pub mod painter;
mod pair;
pub mod row;
pub mod tab;
