//! The whole window. `app` holds its parts, and each other file gives it one kind of method.

pub mod app;
mod files;
mod frame;
mod nesting;
mod opening;
mod perform;
mod replies;
mod scripting;
mod side_panels;
mod solving;
mod views;
