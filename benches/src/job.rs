//! What is timed.

use masked_aead::aead::{Key, KeyInit};
use std::hint::black_box;

/// Does one operation the given number of times.
pub type Job = Box<dyn FnMut(u64)>;

/// The job that repeats `operation`.
pub fn job<R>(mut operation: impl FnMut() -> R + 'static) -> Job {
    Box::new(move |count| {
        for _ in 0..count {
            black_box(operation());
        }
    })
}

/// Any type under a fixed key.
pub fn keyed<K: KeyInit>() -> Box<K> {
    Box::new(K::new(&Key::<K>::from_fn(|index| index as u8)))
}
