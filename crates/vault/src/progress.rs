//! The progress bar, which indicatif draws only if standard error is a terminal.

use crate::output::Output;
use indicatif::{ProgressBar, ProgressStyle};
use std::ops::Deref;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Shown,
    Hidden,
}

/// It clears itself on drop, even if the reading thread still holds a handle, so an error's line stands alone.
pub struct Bar(ProgressBar);

impl Deref for Bar {
    type Target = ProgressBar;

    fn deref(&self) -> &ProgressBar {
        &self.0
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

impl Progress {
    /// A bar would erase or litter an output that reaches the same terminal.
    pub fn beside(self, output: &Output) -> Self {
        if output.may_be_shown() { Self::Hidden } else { self }
    }

    /// Counts bytes, up to `total` if that is known.
    pub fn bar(self, total: Option<u64>) -> Bar {
        if self == Self::Hidden {
            return Bar(ProgressBar::hidden());
        }
        let (bar, template) = match total {
            Some(total) => {
                (ProgressBar::new(total), "{wide_bar} {bytes}/{total_bytes} {bytes_per_sec} {eta}")
            }
            None => (ProgressBar::no_length(), "{spinner} {bytes} {bytes_per_sec}"),
        };
        Bar(bar.with_style(ProgressStyle::with_template(template).expect("both templates are valid")))
    }
}
