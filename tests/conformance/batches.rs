//! A batch equals single calls, whatever its mix of lengths and whichever of its packets are forged.

use crate::support::{Subject, each_subject, for_cases};
use masked_aead::aead::Error;
use proptest::prelude::*;
use testkit::{
    catalog::{self, Buf, Parts, Way},
    reference::pattern,
};

const GUARD: u8 = 0xa5;
const GUARD_LEN: usize = 64;

/// A packet that owns its bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct Packet {
    nonce: Vec<u8>,
    header: Vec<u8>,
    data: Vec<u8>,
    tag: Vec<u8>,
}

impl Packet {
    /// One for each length of header and of message. No two share a nonce or contents.
    pub fn several(subject: &Subject<'_>, lengths: impl IntoIterator<Item = (usize, usize)>) -> Vec<Self> {
        let packet = |(index, (header_len, len))| Self {
            nonce: pattern(subject.nonce.len(), index),
            header: pattern(subject.header(header_len).len(), 100 + index),
            data: pattern(len, 2 * index),
            tag: vec![0; subject.entry.instance.tag_len],
        };
        lengths.into_iter().enumerate().map(packet).collect()
    }

    pub fn in_place(&mut self) -> Parts<'_> {
        Parts {
            nonce: &self.nonce,
            header: &self.header,
            buffer: self.data.as_mut_slice().into(),
            tag: &mut self.tag,
        }
    }

    fn sealed_alone(mut self, subject: &Subject<'_>) -> Self {
        let Parts { nonce, header, buffer, tag } = self.in_place();
        subject.seal(nonce, Way::OneCall(header), buffer, tag).unwrap();
        self
    }
}

/// Runs `call` on the packets, each with its output between guard bytes: in place, or for every other one not.
fn guarded<R>(packets: &mut [Packet], call: impl FnOnce(&mut [Parts<'_>]) -> R) -> R {
    let arena = |packet: &Packet| vec![GUARD; packet.data.len() + 2 * GUARD_LEN];
    let mut arenas = Vec::from_iter(packets.iter().map(arena));
    let mut parts = Vec::new();
    for (index, (Packet { nonce, header, data, tag }, arena)) in
        packets.iter_mut().zip(&mut arenas).enumerate()
    {
        let output = &mut arena[GUARD_LEN..][..data.len()];
        let buffer = if index % 2 == 0 {
            output.copy_from_slice(data);
            output.into()
        } else {
            Buf::new(data, output).unwrap()
        };
        parts.push(Parts { nonce, header, buffer, tag });
    }
    let result = call(&mut parts);
    for (packet, mut arena) in packets.iter_mut().zip(arenas) {
        packet.data = arena.drain(GUARD_LEN..GUARD_LEN + packet.data.len()).collect();
        assert!(arena.iter().all(|&byte| byte == GUARD), "a guard was overwritten");
    }
    result
}

/// Seals the packets in one call, spoils those that `is_forged` names, and opens them in one call.
pub fn check(subject: &Subject<'_>, plain: &[Packet], is_forged: impl Fn(usize) -> bool) {
    let mut packets = plain.to_vec();
    guarded(&mut packets, |parts| subject.seal_batch(parts)).unwrap();
    for (index, (packet, plain)) in packets.iter_mut().zip(plain).enumerate() {
        assert!(*packet == plain.clone().sealed_alone(subject), "packet {index}");
        if is_forged(index) {
            let target = packet.data.last_mut().filter(|_| index % 3 == 0).unwrap_or(&mut packet.tag[0]);
            *target ^= 1;
        }
    }

    let received = packets.clone();
    let mut verdicts = vec![Ok(()); packets.len()];
    let verdict = guarded(&mut packets, |parts| subject.open_batch(parts, &mut verdicts));
    assert_eq!(verdict.is_err(), (0..packets.len()).any(&is_forged));
    for index in 0..packets.len() {
        assert_eq!(verdicts[index].is_err(), is_forged(index), "packet {index}");
        let expected = if is_forged(index) { &received[index].data } else { &plain[index].data };
        assert!(packets[index].data == *expected, "packet {index}");
        assert_eq!(packets[index].tag, received[index].tag);
    }
}

#[test]
fn any_mix_equals_single_calls() {
    let header_len = prop_oneof![Just(0), Just(16), 0..=40usize, 0..=40usize, 0..=40usize, 0..2200usize];
    let len =
        prop_oneof![0..=40usize, 0..=300usize, (0..=5usize).prop_map(|blocks| 64 * blocks), 0..2400usize];
    let lengths = prop::collection::vec((header_len, len), 0..45);
    for entry in &catalog::aeads() {
        // LAE's batch is the loop itself, and slow.
        let cases = if entry.instance.scheme.starts_with("lae") { 1 } else { 8 };
        for subject in &Vec::from_iter(Subject::all_of(entry)) {
            for_cases(cases, (&lengths, any::<u64>(), any::<u64>()), |(lengths, some, others)| {
                check(subject, &Packet::several(subject, lengths), |index| (some & others) >> index & 1 == 1);
            });
        }
    }
}

#[test]
fn every_count_of_equal_packets() {
    each_subject(|subject| {
        let most = if subject.entry.instance.scheme.starts_with("lae") { 2 } else { 34 };
        for count in 0..=most {
            check(subject, &Packet::several(subject, vec![(13, 64); count]), |_| false);
        }
    });
}

/// p-OMD runs in step while every packet has several whole blocks left and no header. These do so three times: when the
/// long header has run out, and again whenever the shortest have ended.
#[test]
fn long_packets_that_end_in_turn() {
    each_subject(|subject| {
        let count = if subject.entry.instance.scheme.starts_with("lae") { 3 } else { 35 };
        let lengths = [(13, 448), (150, 900), (0, 1400), (40, 1400)].into_iter().cycle().take(count);
        check(subject, &Packet::several(subject, lengths), |index| index == 2);
    });
}

/// DAE and MRO close a group once it is large, so these make groups too small for lanes, before and after one in lanes.
#[test]
fn groups_that_a_long_packet_closes() {
    const LENS: [usize; 8] = [70_000, 40, 40, 40, 40, 40, 70_000, 40];

    for entry in catalog::aeads().iter().filter(|entry| ["Aes128Daead", "Mro4"].contains(&entry.name)) {
        for subject in Subject::all_of(entry) {
            check(&subject, &Packet::several(&subject, LENS.map(|len| (13, len))), |index| index % 4 == 3);
        }
    }
}

#[test]
fn the_wrong_number_of_verdicts_refuses_every_packet() {
    each_subject(|subject| {
        let plain = Packet::several(subject, [(5, 40); 6]);
        let sealed = Vec::from_iter(plain.into_iter().map(|packet| packet.sealed_alone(subject)));
        for count in [0, 5, 7] {
            let mut packets = sealed.clone();
            let mut verdicts = vec![Ok(()); count];
            assert_eq!(guarded(&mut packets, |parts| subject.open_batch(parts, &mut verdicts)), Err(Error));
            assert_eq!(verdicts, vec![Err(Error); count]);
            assert_eq!(packets, sealed);
        }
    });
}

/// DAE takes no associated data, so one byte of it is past a limit.
#[test]
fn a_packet_past_a_limit_stops_sealing_and_is_refused_alone() {
    let entry = catalog::aeads().into_iter().find(|entry| entry.name == "Aes128Dae").unwrap();
    for subject in Subject::all_of(&entry) {
        let plain = Packet::several(&subject, [(0, 40); 40]);
        let mut packets = plain.clone();
        packets[37].header = vec![1];
        let before = packets.clone();
        assert_eq!(
            subject.seal_batch(&mut Vec::from_iter(packets.iter_mut().map(Packet::in_place))),
            Err(Error)
        );
        assert_eq!(packets, before);

        let mut packets = Vec::from_iter(plain.iter().map(|packet| packet.clone().sealed_alone(&subject)));
        packets[37].header = vec![1];
        let ciphertext = packets[37].data.clone();
        let mut verdicts = [Ok(()); 40];
        assert_eq!(guarded(&mut packets, |parts| subject.open_batch(parts, &mut verdicts)), Err(Error));
        for index in 0..40 {
            assert_eq!(verdicts[index].is_err(), index == 37);
            assert_eq!(&packets[index].data, if index == 37 { &ciphertext } else { &plain[index].data });
        }
    }
}

/// DAE pools the calls of short strings, and runs out of room for them when headers are short too.
#[test]
fn short_strings_at_the_edges_of_blocks_equal_single_calls() {
    const LENS: [usize; 8] = [15, 16, 17, 31, 32, 33, 47, 48];

    for entry in catalog::aeads().iter().filter(|entry| entry.instance.scheme.starts_with("dae")) {
        for subject in Subject::all_of(entry) {
            for lengths in LENS.into_iter().zip(LENS).chain(LENS.map(|len| (0, len))) {
                // The first leaves an odd amount of room.
                let lengths = [(0, 17)].into_iter().chain([lengths; 32]);
                check(&subject, &Packet::several(&subject, lengths), |index| index == 20);
            }
        }
    }
}
