//! A valid range, anywhere up to the limit, decrypts what the reference encrypted. Any other is refused unchanged.

#![no_main]

use arbitrary::Arbitrary;
use fuzzing::{AEADS, Choice, Data};
use std::{collections::BTreeSet, sync::LazyLock};
use testkit::catalog::{Cipher, Entry, Tier};

static READABLE: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
    let is_readable = |entry: &&Entry<dyn Cipher>| {
        entry.keyed(Tier::Portable, &entry.instance.key, None).block_len().is_some()
    };
    AEADS.iter().filter(is_readable).map(|entry| entry.name).collect()
});

#[derive(Arbitrary, Debug)]
struct Case {
    choice: Choice,
    offset: Offset,
    message_len: MessageLen,
    range: Data,
}

#[derive(Arbitrary, Debug)]
enum Offset {
    Any(u64),
    Block(u64),
    /// Where carries run furthest.
    BlocksBeforePowerOfTwo {
        blocks: u8,
        power: u8,
    },
}

#[derive(Arbitrary, Debug)]
enum MessageLen {
    Any(u64),
    EndOfRange,
    Limit,
}

libfuzzer_sys::fuzz_target!(|case: Case| {
    let subject = case.choice.among(&AEADS, |entry| READABLE.contains(entry.name));
    let (block, limit) = (subject.cipher().block_len().unwrap() as u64, subject.entry.max_message);
    let plaintext = case.range.bytes();
    let offset = match case.offset {
        Offset::Any(offset) => offset,
        Offset::Block(index) => index % (limit / block) * block,
        Offset::BlocksBeforePowerOfTwo { blocks, power } => {
            (1u64 << (power % 64)).wrapping_sub(u64::from(blocks) * block)
        }
    };
    let end = u128::from(offset) + plaintext.len() as u128;
    let message_len = match case.message_len {
        MessageLen::Any(len) => len,
        MessageLen::EndOfRange => end as u64,
        MessageLen::Limit => limit,
    };

    let ends_well =
        end == message_len.into() || (end < message_len.into() && end.is_multiple_of(block.into()));
    let is_valid = message_len <= limit && offset.is_multiple_of(block) && ends_well;
    let mut buffer = if is_valid {
        subject.reference().encrypt_range(&subject.nonce, offset, &plaintext)
    } else {
        plaintext.clone()
    };
    let result = subject.cipher().read(&subject.nonce, message_len, offset, &mut buffer);
    assert_eq!((result.is_ok(), buffer), (is_valid, plaintext), "{}", subject.label);
});
