//! `storage`, through its public interface. `chunked`'s tests hold its streams to the rule for errors.

mod columns;
mod files;
mod key_files;
mod objects;
mod support;
