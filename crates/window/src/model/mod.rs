//! What every part of the window may read and ask for. Nothing here draws a panel.

pub mod action;
pub mod annotations;
pub mod background;
pub mod environment;
mod following;
mod glide;
pub mod intent;
pub mod keymap;
pub mod keys;
pub mod latest;
pub mod look;
pub mod measurement;
mod menu_item;
mod menu_table;
pub mod menus;
mod momentum;
pub mod notices;
pub mod purpose;
pub mod scene;
pub mod settings;
pub mod settings_file;
pub mod sides;
pub mod split;
pub mod view;
pub mod visits;
