//! Times the subject named by `$SUBJECT`, and prints on one line the MB/s at which it seals each of [`LENGTHS`].

use masked_aead_wasm::{milliseconds, print, print_panics};
use std::hint::black_box;
use subjects::{Keyed, Subject};

const SUBJECT: Subject = subjects::chosen!();

/// scripts/wasm names its columns for these.
const LENGTHS: [usize; 3] = [64, 1024, 16384];

const BYTES_PER_SAMPLE: usize = 256 << 10;
const SAMPLES: usize = 60;

fn main() {
    print_panics();
    (SUBJECT.with_key)(&mut |cipher| {
        print(&LENGTHS.map(|len| format!("{:.0}", megabytes_per_second(cipher, len))).join(" "));
    });
}

/// From the quickest sample, since other work on the machine can only slow one down.
fn megabytes_per_second(cipher: &dyn Keyed, len: usize) -> f64 {
    let mut message = vec![0; len];
    let sample = |_| {
        let start = milliseconds();
        for _ in 0..BYTES_PER_SAMPLE / len {
            black_box(cipher.seal(&[], &mut message));
        }
        milliseconds() - start
    };
    let seconds = (0..SAMPLES).map(sample).fold(f64::INFINITY, f64::min) / 1e3;
    BYTES_PER_SAMPLE as f64 / 1e6 / seconds
}
