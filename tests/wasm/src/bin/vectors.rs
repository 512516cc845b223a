//! Checks the committed vectors. A failure panics, which makes Node exit with an error.

use masked_aead_wasm::{print, print_panics};

/// More than any vector has, sweeps included.
const MOST_BYTES: usize = 4 << 20;

fn main() {
    print_panics();
    let mut scratch = vec![0; vectors::SCRATCH_PER_BYTE * MOST_BYTES];
    for file in vectors::FILES {
        print(&file.check(MOST_BYTES, &mut scratch).to_string());
    }
}
