//! Packets, and the jobs that seal and open them one by one and in batches.

use crate::job::{Job, job, keyed};
use masked_aead::{
    aead::{AeadCore, AeadInOut, KeyInit, Nonce, inout::InOutBuf},
    batch::{Batch, Packet},
};
use std::hint::black_box;

/// The packets in one batch.
pub const BATCH: usize = 32;

/// Small, medium and full-sized packets in the ratio 7:4:1.
const MIX: [usize; 12] = [40, 576, 40, 40, 576, 40, 1500, 40, 576, 40, 40, 576];

/// What one operation seals or opens. Each packet has a buffer of its own, and a nonce that counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Traffic {
    /// Each packet's length, or none for the mix.
    pub len: Option<usize>,
    /// The length of each packet's associated data.
    pub header_len: usize,
}

impl Traffic {
    /// The mix, with headers of 16 bytes.
    pub const MIXED: Self = Self { len: None, header_len: 16 };

    /// Packets of one length, with headers of 16 bytes.
    pub const fn of(len: usize) -> Self {
        Self { len: Some(len), ..Self::MIXED }
    }

    /// How many packets: one batch, or as many as hold the mix a whole number of times.
    pub fn count(self) -> usize {
        if self.len.is_some() { BATCH } else { 3 * BATCH }
    }

    /// A buffer for each.
    pub fn buffers(self) -> Vec<Vec<u8>> {
        (0..self.count()).map(|index| vec![0x5a; self.len.unwrap_or(MIX[index % MIX.len()])]).collect()
    }

    /// The associated data.
    pub fn header(self) -> Vec<u8> {
        vec![0xa5; self.header_len]
    }

    /// Its name in the tables.
    pub fn label(self) -> String {
        let len = self.len.map_or("mix".to_owned(), crate::table::size);
        if self.header_len == Self::MIXED.header_len {
            len
        } else {
            format!("{len}, header {}", self.header_len)
        }
    }

    /// The job that gives `seal` each packet's number, header and buffer.
    pub fn job<R>(self, mut seal: impl FnMut(u64, &[u8], &mut [u8]) -> R + 'static) -> Job {
        let header = self.header();
        let mut buffers = self.buffers();
        let mut number = 0;
        job(move || {
            for buffer in &mut buffers {
                number += 1;
                black_box(seal(number, &header, buffer));
            }
        })
    }
}

/// Writes a packet's number at the end of its nonce, if that has room.
#[inline(always)]
pub fn count_in<N: AsMut<[u8]> + Default>(number: u64) -> N {
    let mut nonce = N::default();
    if let Some(end) = nonce.as_mut().last_chunk_mut() {
        *end = number.to_be_bytes();
    }
    nonce
}

/// The cipher, if it takes the traffic's headers, and the traffic sealed under it. It lives as long as the program.
fn sealed<A: AeadInOut + KeyInit>(traffic: Traffic) -> Option<(Box<A>, Vec<Packet<'static, A>>)> {
    let cipher = keyed::<A>();
    let associated_data = &*traffic.header().leak();
    let mut packets = Vec::new();
    for (number, buffer) in (0..).zip(traffic.buffers()) {
        let nonce = count_in(number);
        let buffer = buffer.leak();
        let tag = cipher.encrypt_inout_detached(&nonce, associated_data, buffer.into()).ok()?;
        packets.push(Packet { nonce, associated_data, buffer: buffer.into(), tag });
    }
    Some((cipher, packets))
}

/// Gives each packet a second buffer, so that it can be opened again and again.
fn with_outputs<A: AeadCore>(packets: Vec<Packet<'static, A>>) -> Vec<Packet<'static, A>> {
    let separate = |packet: Packet<'static, A>| {
        let input = packet.buffer.into_out();
        Packet { buffer: InOutBuf::new(input, input.to_vec().leak()).expect("it is a copy"), ..packet }
    };
    packets.into_iter().map(separate).collect()
}

/// Seals one packet after another, in place.
pub fn seal_each<A: AeadInOut + KeyInit + 'static>(traffic: Traffic) -> Option<Job> {
    let (cipher, _) = sealed::<A>(traffic)?;
    Some(traffic.job(move |number, header, buffer| {
        cipher.encrypt_inout_detached(&count_in::<Nonce<A>>(number), header, buffer.into()).unwrap()
    }))
}

/// Opens one packet after another, each to a second buffer.
pub fn open_each<A: AeadInOut + KeyInit + 'static>(traffic: Traffic) -> Option<Job> {
    let (cipher, packets) = sealed::<A>(traffic)?;
    let mut packets = with_outputs(packets);
    Some(job(move || {
        for (number, Packet { associated_data, buffer, tag, .. }) in (0..).zip(&mut packets) {
            cipher
                .decrypt_inout_detached(&count_in(number), associated_data, buffer.reborrow(), tag)
                .unwrap();
        }
    }))
}

/// Seals batches, in place.
pub fn seal_batches<A: Batch + KeyInit + 'static>(traffic: Traffic) -> Option<Job> {
    let (cipher, mut packets) = sealed::<A>(traffic)?;
    let mut number = 0;
    Some(job(move || {
        for batch in packets.chunks_mut(BATCH) {
            for packet in &mut *batch {
                number += 1;
                packet.nonce = count_in(number);
            }
            cipher.encrypt_batch(batch).unwrap();
        }
    }))
}

/// Opens batches, each packet to a second buffer.
pub fn open_batches<A: Batch + KeyInit + 'static>(traffic: Traffic) -> Option<Job> {
    let (cipher, packets) = sealed::<A>(traffic)?;
    let mut packets = with_outputs(packets);
    Some(job(move || {
        for batch in packets.chunks_mut(BATCH) {
            cipher.decrypt_batch(batch, &mut [Ok(()); BATCH]).unwrap();
        }
    }))
}
