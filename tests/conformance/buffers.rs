//! Any buffer will do.

use crate::support::{each_subject, is_quick};
use testkit::catalog::{Buf, Way};
use testkit::reference::pattern;

const GUARD: u8 = 0xa5;

/// Gives `fill` a window at `offset` among guard bytes, and checks that it writes `expected` and nothing else.
fn guarded(offset: usize, expected: &[u8], fill: impl FnOnce(&mut [u8])) {
    let mut arena = vec![GUARD; expected.len() + 256];
    let start = 64 + arena.as_ptr().align_offset(64) + offset;
    fill(&mut arena[start..][..expected.len()]);
    assert!(arena.drain(start..start + expected.len()).eq(expected.iter().copied()), "at offset {offset}");
    assert!(arena.iter().all(|&byte| byte == GUARD), "a guard was overwritten at offset {offset}");
}

#[test]
fn any_alignment_in_place_or_not() {
    each_subject(|subject| {
        for offset in (0..64).step_by(if is_quick() { 13 } else { 1 }) {
            let (header, message) = (subject.header(1200), pattern(1100 + 3 * offset, 0));
            let (way, nonce) = (Way::OneCall(&header[offset.min(header.len())..]), &subject.nonce);
            let message = &message[offset..];
            let expected = subject.sealed(way, message);
            let mut tag = expected.tag.clone();
            guarded(offset, &expected.ct, |output| {
                subject.seal(nonce, way, Buf::new(message, output).unwrap(), &mut tag).unwrap();
            });
            guarded(offset, message, |output| {
                subject.open(nonce, way, Buf::new(&expected.ct, output).unwrap(), &tag).unwrap();
            });
            guarded(offset, message, |output| {
                output.copy_from_slice(message);
                subject.seal(nonce, way, output.into(), &mut tag).unwrap();
                subject.open(nonce, way, output.into(), &expected.tag).unwrap();
            });
        }
    });
}
