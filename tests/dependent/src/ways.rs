//! The calls that a key can make. Each leaves all that is public in its [`Case`].

use masked_aead::{
    aead::{
        Nonce, Tag,
        inout::InOutBuf,
        rand_core::{TryCryptoRng, TryRng},
    },
    batch::{Batch, Packet},
    chunked::{CHUNK_LEN, Chunked, HEADER_LEN, MisuseResistant, Payload, Suite},
    opp_mro::{
        hazmat::Unverified,
        staged::{Incremental, Start},
    },
    pae::{
        Mac, VectorMac,
        digest::{FixedOutput, FixedOutputReset, MacMarker},
    },
};
use std::{
    array,
    convert::Infallible,
    io::{Read, Write},
};

/// One use of a key, with all the memory that it needs.
#[derive(Clone, PartialEq)]
pub struct Case {
    /// Which of its subject's ways.
    pub way: usize,
    pub message: Vec<u8>,
    pub header: Vec<u8>,
    /// What a bad tag differs by. Where that is must be as secret as the right tag.
    pub damage: [u8; SHORTEST_TAG],
    pub sealed: Vec<u8>,
    pub(crate) opened: Vec<u8>,
    /// And whatever else is public.
    pub tags: Vec<u8>,
}

const PACKETS: usize = 11;
const SHORTEST_TAG: usize = 15;
const LONGEST_TAG: usize = 64;

impl Case {
    pub fn new(way: usize, message: Vec<u8>) -> Self {
        let room = vec![0; message.len()];
        let header = vec![0x5a; header_len(message.len())];
        let tags = vec![0; 2 * PACKETS * LONGEST_TAG];
        Self { way, message, header, damage: [1; _], sealed: room.clone(), opened: room, tags }
    }
}

pub(crate) fn publish(tags: &mut [u8], slot: usize, bytes: &[u8]) {
    tags[slot * LONGEST_TAG..][..bytes.len()].copy_from_slice(bytes);
}

pub(crate) fn buffer<'a>(input: &'a [u8], output: &'a mut [u8]) -> InOutBuf<'a, 'a, u8> {
    InOutBuf::new(input, output).unwrap()
}

fn spoil(tag: &mut [u8], damage: &[u8]) {
    tag.iter_mut().zip(damage).for_each(|(byte, damage)| *byte ^= damage);
}

fn header_len(message_len: usize) -> usize {
    (13 + message_len / 2).min(2400)
}

/// DAE has neither a nonce nor associated data.
fn header<S: Batch>(header: &[u8]) -> &[u8] {
    if size_of::<Nonce<S>>() == 0 { b"" } else { header }
}

/// Seals, and opens with a good tag and with a bad one.
pub fn message<S: Batch>(cipher: &S, case: &mut Case) {
    let (nonce, header) = (Nonce::<S>::default(), header::<S>(&case.header));
    let mut tag =
        cipher.encrypt_inout_detached(&nonce, header, buffer(&case.message, &mut case.sealed)).unwrap();
    publish(&mut case.tags, 0, &tag);
    cipher.decrypt_inout_detached(&nonce, header, buffer(&case.sealed, &mut case.opened), &tag).unwrap();
    spoil(&mut tag, &case.damage);
    publish(&mut case.tags, 1, &tag);
    cipher.decrypt_inout_detached(&nonce, header, case.sealed.as_mut_slice().into(), &tag).unwrap_err();
}

/// The message as packets of falling lengths, of which one gets a bad tag.
pub fn batch<S: Batch>(cipher: &S, case: &mut Case) {
    case.opened.copy_from_slice(&case.message);
    let mut rest = &mut case.opened[..];
    let mut packets: [_; PACKETS] = array::from_fn(|_| {
        let buffer = rest.split_off_mut(..rest.len() / 4).unwrap();
        let associated_data = header::<S>(&case.header[..header_len(buffer.len())]);
        Packet {
            nonce: Nonce::<S>::default(),
            associated_data,
            buffer: buffer.into(),
            tag: Tag::<S>::default(),
        }
    });
    cipher.encrypt_batch(&mut packets).unwrap();
    let mut sealed = &mut case.sealed[..];
    for (packet, slot) in packets.iter().zip(case.tags.as_chunks_mut::<LONGEST_TAG>().0) {
        sealed.write_all(packet.buffer.get_in()).unwrap();
        slot[..packet.tag.len()].copy_from_slice(&packet.tag);
    }
    spoil(&mut packets[1].tag, &case.damage);
    case.tags[PACKETS * LONGEST_TAG..][..size_of::<Tag<S>>()].copy_from_slice(&packets[1].tag);
    let mut verdicts = [Ok(()); PACKETS];
    cipher.decrypt_batch(&mut packets, &mut verdicts).unwrap_err();
    assert_eq!(verdicts.iter().filter(|verdict| verdict.is_err()).count(), 1);
}

/// With the associated data in pieces.
pub fn pieces<S: Batch + Start>(cipher: &S, case: &mut Case) {
    let (nonce, header) = (Nonce::<S>::default(), header::<S>(&case.header));
    let pieces = <[_; 2]>::from(header.split_at(header.len() / 3));
    let mut tag = cipher
        .start_with_pieces(&nonce, &pieces)
        .unwrap()
        .encrypt(buffer(&case.message, &mut case.sealed))
        .unwrap();
    publish(&mut case.tags, 0, &tag);
    cipher.start(&nonce, header).unwrap().decrypt(buffer(&case.sealed, &mut case.opened), &tag).unwrap();
    spoil(&mut tag, &case.damage);
    publish(&mut case.tags, 1, &tag);
    cipher.start(&nonce, header).unwrap().decrypt(case.sealed.as_mut_slice().into(), &tag).unwrap_err();
}

pub fn cloned<S: Batch + Clone>(cipher: &S, case: &mut Case) {
    message(&cipher.clone(), case);
}

/// With the message in pieces.
pub fn incremental<S: Batch + Incremental>(cipher: &S, case: &mut Case) {
    let header = header::<S>(&case.header);
    let mut encryptor = cipher.start(&Default::default(), header).unwrap().encryptor();
    let mut done = 0;
    for piece in <[_; 2]>::from(case.message.split_at(case.message.len() / 3)) {
        done += encryptor.update(piece, &mut case.sealed[done..]).unwrap();
    }
    let (tail, tag) = encryptor.finish();
    case.sealed[done..].copy_from_slice(&tail);
    publish(&mut case.tags, 0, &tag);
}

/// The same, and then opening in pieces.
pub fn unverified<S: Batch + Unverified>(cipher: &S, case: &mut Case) {
    incremental(cipher, case);
    let mut decryptor = cipher.start(&Default::default(), &case.header).unwrap().unverified_decryptor();
    decryptor.update(&case.sealed, &mut case.opened).unwrap();
    assert!(decryptor.finish(case.tags[..size_of::<Tag<S>>()].try_into().unwrap()).is_ok());
}

/// A random read, far into a long message.
macro_rules! read {
    ($cipher:ident, $case:ident) => {{
        $case.sealed.copy_from_slice(&$case.message);
        let reader = $cipher.reader(&Default::default(), 1 << 40).unwrap();
        let (whole_blocks, _) = $case.sealed.as_chunks_mut::<128>();
        reader.decrypt_unverified(12345 << 20, whole_blocks.as_flattened_mut()).unwrap();
    }};
}
pub(crate) use read;

/// With a vector of headers.
macro_rules! headers {
    ($cipher:ident, $case:ident) => {{
        let headers: [&[u8]; 3] = [b"one", b"", &[7; 700]];
        let tag = $cipher
            .encrypt_with_headers(
                &Default::default(),
                &headers,
                ways::buffer(&$case.message, &mut $case.sealed),
            )
            .unwrap();
        ways::publish(&mut $case.tags, 0, &tag);
        $cipher
            .decrypt_with_headers(
                &Default::default(),
                &headers,
                ways::buffer(&$case.sealed, &mut $case.opened),
                &tag,
            )
            .unwrap();
    }};
}
pub(crate) use headers;

/// A clone for each message, and a good tag and a bad one.
pub fn mac<M: Mac + Clone>(mac: &M, case: &mut Case) {
    let fed = |message: &[u8]| {
        mac.clone().chain_update(&message[..message.len() / 3]).chain_update(&message[message.len() / 3..])
    };
    let mut tag = fed(&case.message).finalize().into_bytes();
    publish(&mut case.tags, 0, &tag);
    fed(&case.message).verify(&tag).unwrap();
    spoil(&mut tag, &case.damage);
    publish(&mut case.tags, 1, &tag);
    fed(&case.message).verify(&tag).unwrap_err();
}

/// The same with no move, which would leave a copy of so large a key as LAE's above what its drop clears.
pub fn kept_mac<M: Mac + FixedOutputReset + Clone>(mac: &M, case: &mut Case) {
    let mut mac = mac.clone();
    Mac::update(&mut mac, &case.message);
    let mut tag = mac.finalize_reset().into_bytes();
    publish(&mut case.tags, 0, &tag);
    spoil(&mut tag, &case.damage);
    publish(&mut case.tags, 1, &tag);
    Mac::update(&mut mac, &case.message);
    mac.verify_reset(&tag).unwrap_err();
}

pub fn strings<M: MacMarker + FixedOutput + Clone>(mac: &VectorMac<M>, case: &mut Case)
where
    VectorMac<M>: Mac,
{
    let mut mac = mac.clone();
    for string in [&case.message[..], b"", &case.message[..case.message.len() / 3]] {
        mac.push(string).unwrap();
    }
    publish(&mut case.tags, 0, &mac.finalize().into_bytes());
}

/// The same salt each time.
struct Salt;

impl TryRng for Salt {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(5)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(5)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill(5);
        Ok(())
    }
}

impl TryCryptoRng for Salt {}

/// One chunk, with no allocator. The results are used in place, since a move would be a copy of the caller's own.
pub fn chunk<S: Suite>(cipher: &Chunked<S>, case: &mut Case) {
    let len = case.message.len().min(CHUNK_LEN / 8);
    let mut sealer = cipher.sealer_with_rng(b"", &mut Salt);
    let sealer = sealer.as_mut().unwrap();
    let tag = sealer.seal_chunk(buffer(&case.message, &mut case.sealed).split_at(len).0).unwrap();
    publish(&mut case.tags, 0, &tag);
    publish(&mut case.tags, 1, sealer.header());

    let mut room = [0; CHUNK_LEN / 8 + LONGEST_TAG];
    let mut opener = cipher.opener(b"", sealer.header());
    let opener = opener.as_mut().unwrap();
    for index in [0, 1] {
        room[..len].copy_from_slice(&case.sealed[..len]);
        room[len..][..tag.len()].copy_from_slice(&tag);
        assert_eq!(opener.open_chunk(index, &mut room[..len + tag.len()]).is_ok(), index == 0);
    }
    assert!(cipher.opener(b"another context", sealer.header()).is_err());
}

pub fn record<S: Suite>(cipher: &Chunked<S>, case: &mut Case) {
    case.sealed = cipher.encrypt_with_rng(&case.message[..], &mut Salt).unwrap();
    cipher.decrypt(Payload { msg: &case.sealed, aad: b"" }).unwrap();
}

pub fn streams<S: Suite>(cipher: &Chunked<S>, case: &mut Case) {
    let mut writer = cipher.writer_with_rng(b"", Vec::new(), &mut Salt).unwrap();
    writer.write_all(&case.message).unwrap();
    case.sealed = writer.finish().unwrap();
    cipher.reader(b"", &case.sealed[..]).unwrap().read_exact(&mut case.opened).unwrap();
    let mut sealing = cipher.sealing_reader_with_rng(b"", &case.message[..], &mut Salt).unwrap();
    sealing.read_exact(&mut case.sealed).unwrap();
}

pub fn parts<S: MisuseResistant>(cipher: &Chunked<S>, case: &mut Case) {
    let header: [u8; HEADER_LEN] = *cipher.sealer_with_rng(b"", &mut Salt).as_ref().unwrap().header();
    publish(&mut case.tags, 0, &header);
    case.sealed =
        cipher.part_sealer(b"", &header).as_ref().unwrap().seal_last_part(0, &case.message).unwrap();
}
