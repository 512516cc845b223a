//! The sealed file's format, as `docs/vault.md` lays it out, over any `Read` and `Write`.
//!
//! It names nothing outside this folder, so tests and fuzz targets can include it by `#[path]`.

pub mod error;
pub mod header;
pub mod key;
pub mod opener;
pub mod scheme;
pub mod sealer;
pub mod segment;

use error::Error;
use std::io::Read;

/// Replaces `buffer`'s contents with the next `len` bytes, or with fewer if the input ends first.
fn read_up_to(input: impl Read, len: usize, buffer: &mut Vec<u8>) -> Result<(), Error> {
    buffer.clear();
    input.take(len as u64).read_to_end(buffer).map_err(Error::Read)?;
    Ok(())
}
