//! A tool's arguments. Each is declared where it is read, so its schema and its reading cannot disagree.

mod given;
mod reader;

pub use reader::Arguments;
