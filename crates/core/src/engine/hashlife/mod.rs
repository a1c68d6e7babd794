//! The recursion through the memo. [`evolve`] explains it, and [`jump`] is the way in.

pub mod base_case;
pub mod byte_base;
pub mod evolve;
pub mod jump;
pub mod squares;
pub mod turn;
