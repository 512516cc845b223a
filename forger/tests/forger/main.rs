//! The forger's tests: its modes are the ones that we ship, and its search breaks the controls alone.

mod search;
mod vectors;
