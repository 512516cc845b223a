//! Names the conditions that this crate's `cfg`s use.

fn main() {
    cfg::name_conditions();
}
