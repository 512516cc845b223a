//! Nothing allocates, and no stack grows with the message.

#![allow(unsafe_code)]

use crate::{batches::Packet, support::each_subject};
use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};
use testkit::catalog::Way;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every request goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: as the caller promised.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as the caller promised.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations(body: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    body();
    ALLOCATIONS.get() - before
}

#[test]
fn aeads() {
    each_subject(|subject| {
        let (header, nonce, tag_len) = (subject.header(1500), &subject.nonce, subject.entry.instance.tag_len);
        let (mut data, mut tag, mut output) = (vec![1; 3001], vec![0; tag_len], vec![0; 3001 + tag_len]);
        // The one allocation is the catalog's own box.
        assert_eq!(allocations(|| drop(subject.entry.keyed(subject.tier, &subject.key, None))), 1);
        let count = allocations(|| {
            subject.each_way(&header, |way: Way<'_>| {
                subject.seal(nonce, way, data.as_mut_slice().into(), &mut tag).unwrap();
                subject.open(nonce, way, data.as_mut_slice().into(), &tag).unwrap();
                subject.open(nonce, way, data.as_mut_slice().into(), &tag).unwrap_err();
            });
            subject
                .seal_pieces(nonce, &[&header], &[&data[..7], &data[7..]], &mut output)
                .transpose()
                .unwrap();
            if subject.block_len().is_some() {
                subject.read(nonce, 1 << 30, 1 << 20, &mut data[..256]).unwrap();
            }
        });
        assert_eq!(count, 0);
    });
}

#[test]
fn the_stack_does_not_grow() {
    each_subject(|subject| {
        let depth = |len: usize| {
            let (header, mut data, mut tag) =
                (subject.header(len), vec![1; len], vec![0; subject.entry.instance.tag_len]);
            let (nonce, way) = (&subject.nonce, Way::OneCall(&header));
            testkit::catalog::stack_used_by(&mut || {
                subject.seal(nonce, way, data.as_mut_slice().into(), &mut tag).unwrap();
                subject.open(nonce, way, data.as_mut_slice().into(), &tag).unwrap();
            })
        };
        // Both lengths take the same paths. Frames are aligned, which may move them a little.
        assert!(depth(36_999) <= depth(4_231) + 256);
    });
}

#[test]
fn batches_allocate_nothing_and_keep_to_their_stack() {
    /// `tests/dependent` holds a release build to less.
    const PROMISED: usize = 96 << 10;
    each_subject(|subject| {
        let mut packets = Packet::several(subject, (0..70).map(|index| (index % 20, 31 * index)));
        let mut verdicts = vec![Ok(()); packets.len()];
        let mut parts = Vec::from_iter(packets.iter_mut().map(Packet::in_place));
        let mut stack = 0;
        let count = allocations(|| {
            stack = testkit::catalog::stack_used_by(&mut || {
                subject.seal_batch(&mut parts).unwrap();
                subject.open_batch(&mut parts, &mut verdicts).unwrap();
            });
        });
        // The catalog's own lists, two for each call.
        assert_eq!(count, 4);
        assert!(stack < PROMISED, "{stack}");
    });
}

#[test]
fn macs() {
    for entry in testkit::catalog::macs() {
        for (tier, _) in entry.backends() {
            let (mut mac, mut tag) =
                (entry.keyed(tier, &entry.instance.key, None), vec![0; entry.instance.tag_len]);
            let count = allocations(|| {
                mac.update(&[1; 3001]);
                mac.finish(&mut tag);
            });
            assert_eq!(count, 0, "{}", entry.name);
        }
    }
}
