//! The progress bar, which indicatif draws only if standard error is a terminal.

use crate::output::Output;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Shown,
    Hidden,
}

impl Progress {
    /// Counts bytes, up to `total` if that is known. It clears itself on drop, so an error's line stands alone.
    pub fn bar(self, total: Option<u64>, output: &Output) -> ProgressBar {
        if self == Self::Hidden || output.is_terminal() {
            return ProgressBar::hidden();
        }
        let (bar, template) = match total {
            Some(total) => {
                (ProgressBar::new(total), "{wide_bar} {bytes}/{total_bytes} {bytes_per_sec} {eta}")
            }
            None => (ProgressBar::no_length(), "{spinner} {bytes} {bytes_per_sec}"),
        };
        bar.with_style(ProgressStyle::with_template(template).expect("both templates are valid"))
            .with_finish(ProgressFinish::AndClear)
    }
}
