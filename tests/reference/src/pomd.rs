//! p-OMD over SHA-256 and SHA-512 (`pomd.md`).

use sha2::block_api::{compress256, compress512};

use crate::Sealed;
use crate::masking::{Multiples, gray};
use crate::notation::{be128, cat, pad, xor, zeros};

/// Encrypts under `"pomd-sha256"` or `"pomd-sha512"`.
pub fn seal(scheme: &str, key: &[u8], tag_len: usize, nonce: &[u8], aad: &[u8], msg: &[u8]) -> Sealed {
    let n = match scheme {
        "pomd-sha256" => 32,
        "pomd-sha512" => 64,
        _ => panic!("unknown scheme {scheme}"),
    };
    assert_eq!(key.len(), n, "|K|");
    assert!((12..n).contains(&nonce.len()), "|N|");

    let f = |h: &[u8], x: &[u8]| compress(h, &cat(&[key, x]));
    let start = f(&pad(nonce, n), &zeros(n));
    let multiples = Multiples::new(8 * n, &f(&zeros(n), &zeros(n)));
    let delta = |i: usize, j: u64| xor(&start, &multiples.times(16 * gray(i as u64) + j));

    // Cutting the input. Block i of the page is at index i - 1.
    let m: Vec<_> = msg.chunks(n).collect();
    let l = m.len();
    let (a_prime, a_star) = aad.split_at(aad.len().min((l + 1) * n));
    let a_prime: Vec<_> = a_prime.chunks(n).collect();
    let a_star: Vec<_> = a_star.chunks(2 * n).collect();

    // (X, Y, j) for each call.
    let x = |i: usize| a_prime.get(i - 1).map_or(zeros(n), |a_i| pad(a_i, n));
    let j = |i: usize| if i <= a_prime.len() { 0 } else { 1 };
    let tag_bits = cat(&[&zeros(n - 16), &be128(8 * tag_len)]);
    let mut calls = vec![(x(1), tag_bits, if l == 0 { 2 } else { j(1) })];
    for i in 2..=l + 1 {
        calls.push((x(i), pad(m[i - 2], n), j(i)));
    }
    for a_u in &a_star {
        let block = pad(a_u, 2 * n);
        calls.push((block[..n].to_vec(), block[n..].to_vec(), 2));
    }

    // The last call's j.
    let short = |blocks: &[&[u8]], size: usize| blocks.last().is_some_and(|b| b.len() < size);
    let p = u64::from(short(&m, n)) + 2 * u64::from(short(&a_prime, n) || short(&a_star, 2 * n));
    calls[l + a_star.len()].2 = if aad.is_empty() && msg.is_empty() {
        3
    } else if !a_star.is_empty() || l == 0 {
        12 + p
    } else if a_prime.len() == l + 1 {
        4 + p
    } else {
        8 + p
    };

    let mut h = zeros(n);
    let mut ct = vec![];
    for (i, (x, y, j)) in (1..).zip(calls) {
        h = f(&xor(&xor(&h, &x), &delta(i, j)), &y);
        if i <= l {
            ct.extend(xor(m[i - 1], &h));
        }
    }
    Sealed::new(ct, &h, tag_len)
}

/// The SHA-2 compression function for this size of chaining value, on big-endian words.
fn compress(h: &[u8], block: &[u8]) -> Vec<u8> {
    if h.len() == 32 {
        let mut state = std::array::from_fn(|i| u32::from_be_bytes(h.as_chunks().0[i]));
        compress256(&mut state, block.as_chunks().0);
        state.map(u32::to_be_bytes).concat()
    } else {
        let mut state = std::array::from_fn(|i| u64::from_be_bytes(h.as_chunks().0[i]));
        compress512(&mut state, block.as_chunks().0);
        state.map(u64::to_be_bytes).concat()
    }
}
