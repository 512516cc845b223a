//! What a release build takes from the stack, and leaves there. Run it with `--release`.

use dependent::{
    SCHEMES,
    memory::{bytes_of, remains_of},
};
use masked_aead::{
    chunked::{Aes256Ocb3, Chunked, Mro6, Opp6, Suite},
    lae_spring::{KeyInit, Lae1},
};
use std::{collections::HashSet, hint::black_box};

/// The unit that is looked for: an AES key, or one round key.
const UNIT: usize = 16;

fn key(seed: u8) -> Vec<u8> {
    (1..=64u8).map(|index| index.wrapping_mul(index).wrapping_mul(seed) ^ index.rotate_left(5)).collect()
}

/// The key itself, and each unit of the keyed object that changes with the key.
fn secrets_of(keyed_bytes: fn(&[u8]) -> Vec<u8>, key: &[u8], other_key: &[u8]) -> HashSet<Vec<u8>> {
    let ours = keyed_bytes(key);
    let others = keyed_bytes(other_key);
    // Flags, pointers and padding agree in most of their bytes.
    let is_secret =
        |(ours, others): &(&[u8], &[u8])| ours.iter().zip(*others).filter(|(a, b)| a == b).count() < 4;
    let derived = ours.chunks_exact(UNIT).zip(others.chunks_exact(UNIT)).filter(is_secret);
    derived.map(|(ours, _)| ours).chain(key.chunks(UNIT)).map(<[u8]>::to_vec).collect()
}

fn count_in(memory: &[u8], secrets: &HashSet<Vec<u8>>) -> usize {
    memory.windows(UNIT).filter(|&window| secrets.contains(window)).count()
}

#[test]
fn no_key_stays_after_new_one_message_and_drop() {
    let mut found = Vec::new();
    for scheme in SCHEMES {
        let key = key(29);
        let secrets = secrets_of(scheme.keyed_bytes, &key, &self::key(101));
        let uses = [
            ("new", scheme.one_message),
            ("a slice", scheme.one_message_from_slice),
            ("a batch", scheme.one_batch),
        ];
        for (way, run) in uses {
            for len in [0, 1, 100, 1400, 20_000] {
                let mut message = vec![0; len];
                let remains = remains_of(|| run(&key, &mut message));
                for (place, memory) in [("the stack", remains.stack), ("the registers", remains.registers)] {
                    let count = count_in(&memory, &secrets);
                    if count > 0 {
                        found.push(format!(
                            "{} leaves {count} in {place} after {way} and {len} bytes",
                            scheme.name
                        ));
                    }
                }
            }
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn no_key_of_chunked_stays_after_new_one_record_and_drop() {
    fn check<S: Suite>() {
        let key = &key(29)[..32];
        let keyed_bytes = |key: &[u8]| bytes_of(&Chunked::<S>::new_from_slice(key).unwrap());
        let secrets = secrets_of(keyed_bytes, key, &self::key(101)[..32]);
        let remains = remains_of(|| {
            let cipher = Chunked::<S>::new(key.try_into().unwrap());
            cipher.decrypt(&cipher.encrypt(&[0; 100][..]).unwrap()[..]).unwrap();
        });
        assert_eq!(count_in(&remains.stack, &secrets), 0, "{}", S::NAME);
        assert_eq!(count_in(&remains.registers, &secrets), 0, "{}", S::NAME);
    }
    check::<Aes256Ocb3>();
    check::<Opp6>();
    check::<Mro6>();
}

#[test]
fn the_scan_finds_a_key_that_is_left_on_purpose() {
    let key = key(29);
    let secrets = secrets_of(SCHEMES[0].keyed_bytes, &key, &self::key(101));
    let remains = remains_of(|| {
        let copy: [u8; 64] = key[..].try_into().unwrap();
        black_box(&copy);
    });
    assert!(count_in(&remains.stack, &secrets) > 0);
    if cfg!(target_arch = "x86_64") {
        assert!(count_in(&remains.registers, &secrets) > 0);
    }
}

/// The scan above knows only what a key holds. A mask that depends on a nonce can be as good as the key, so nothing may
/// lie below what the drop cleared.
#[test]
fn a_drop_clears_as_deep_as_a_call_went() {
    /// The calls that write the zeros leave their own return addresses.
    const SLACK: usize = 32;
    const DEEPEST: usize = 1 << 10;
    let mut found = Vec::new();
    for scheme in SCHEMES {
        for (way, run) in [("a message", scheme.one_message), ("a batch", scheme.one_batch)] {
            for len in [1, 1400, 30_000] {
                let (key, mut message) = (key(29), vec![0; len]);
                let stack = remains_of(|| run(&key, &mut message)).stack;
                if stack[..DEEPEST].iter().filter(|&&byte| byte != 0).count() > SLACK {
                    found.push(format!(
                        "{} goes {} deep with {way} of {len} bytes",
                        scheme.name,
                        stack.len()
                    ));
                }
            }
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_batch_takes_the_stack_that_its_page_states() {
    for scheme in SCHEMES {
        let mut message = vec![0; 30_000];
        let key_len = (scheme.keyed_bytes)(&key(29)).len();
        let used = remains_of(|| (scheme.one_batch)(&key(29), &mut message)).stack.len();
        // LAE's batch is a loop, and its `new` takes far more than that does.
        assert!(used - key_len < 64 << 10 || scheme.name.starts_with("Lae"), "{} takes {used}", scheme.name);
    }
}

#[test]
fn lae_from_a_slice_takes_the_stack_that_new_takes() {
    const SLACK: usize = 1 << 10;
    let key = [7; 32];
    let by_new = remains_of(|| _ = black_box(&Lae1::new(black_box(&key.into())))).stack.len();
    let from_slice = remains_of(|| _ = black_box(&Lae1::new_from_slice(black_box(&key)))).stack.len();
    assert!(from_slice < by_new + SLACK, "{from_slice} against {by_new}");
}
