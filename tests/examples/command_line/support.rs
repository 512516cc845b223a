//! Building an example, and judging how it ended.

pub use crate::endings::{fails, succeeds};
use std::path::PathBuf;

pub fn build(example: &str) -> PathBuf {
    escargot::CargoBuild::new()
        .manifest_path(concat!(env!("CARGO_MANIFEST_DIR"), "/../Cargo.toml"))
        .example(example)
        .current_release()
        .run()
        .unwrap()
        .path()
        .into()
}
