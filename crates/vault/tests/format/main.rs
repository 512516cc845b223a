//! `vault`'s file formats, driven in memory. `tests/command_line` runs the program itself.

mod damage_v1;
mod damage_v2;
mod failures;
mod info;
mod ranges;
mod rekey;
mod stability;
mod support;
mod version_1;
