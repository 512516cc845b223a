//! A burst of packets over loopback UDP: `cargo run --example packets`. `docs/packets.md` explains it.

use anyhow::{Context, Result, ensure};
use masked_aead::{
    aead::{Generate, Key, KeyInit, Nonce, Tag},
    batch::{Batch, Packet},
    gocb::Aes128Ocb3,
};
use std::{net::UdpSocket, time::Duration};

type Cipher = Aes128Ocb3;

/// A datagram is its number, its payload and its tag. The number is the header.
const HEADER_LEN: usize = size_of::<u64>();
const TAG_LEN: usize = size_of::<Tag<Cipher>>();
const LONGEST_DATAGRAM: usize = 1500;

/// Borrows a datagram as a packet of a batch. The number is both associated data and the end of the nonce.
fn as_packet(datagram: &mut [u8]) -> Option<Packet<'_, Cipher>> {
    let (header, rest) = datagram.split_first_chunk_mut::<HEADER_LEN>()?;
    let (payload, tag) = rest.split_last_chunk_mut::<TAG_LEN>()?;
    let mut nonce = Nonce::<Cipher>::default();
    *nonce.last_chunk_mut()? = *header;
    Some(Packet { nonce, associated_data: header, buffer: payload.into(), tag: (*tag).into() })
}

/// One direction's sending end.
struct Sender {
    cipher: Cipher,
    next_number: u64,
}

impl Sender {
    fn seal(&mut self, payloads: &[&[u8]]) -> Result<Vec<Vec<u8>>> {
        let mut datagrams = Vec::new();
        for payload in payloads {
            datagrams.push([&self.next_number.to_be_bytes(), *payload, &[0; TAG_LEN]].concat());
            self.next_number = self.next_number.checked_add(1).context("this key is used up")?;
        }

        let mut packets = Vec::from_iter(datagrams.iter_mut().filter_map(|datagram| as_packet(datagram)));
        self.cipher.encrypt_batch(&mut packets)?;

        let tags = Vec::from_iter(packets.iter().map(|packet| packet.tag));
        for (datagram, tag) in datagrams.iter_mut().zip(tags) {
            *datagram.last_chunk_mut().expect("it has room for a tag") = tag.0;
        }
        Ok(datagrams)
    }
}

/// One direction's receiving end.
struct Receiver {
    cipher: Cipher,
    window: ReplayWindow,
}

impl Receiver {
    /// The payloads that are authentic and new. Anything else is dropped.
    fn open(&mut self, datagrams: &mut [Vec<u8>]) -> Vec<Vec<u8>> {
        let mut packets = Vec::from_iter(datagrams.iter_mut().filter_map(|datagram| as_packet(datagram)));
        let mut verdicts = vec![Ok(()); packets.len()];
        // The overall result only says that some packet was refused, which on a network is normal.
        let _ = self.cipher.decrypt_batch(&mut packets, &mut verdicts);

        let mut payloads = Vec::new();
        for (packet, verdict) in packets.iter().zip(verdicts) {
            let number = u64::from_be_bytes(packet.associated_data.try_into().expect("it is the header"));
            // Only an authentic packet may move the window, or a forger could push every real one out of it.
            if verdict.is_ok() && self.window.admit(number) {
                payloads.push(packet.buffer.get_in().to_vec());
            }
        }
        payloads
    }
}

/// The latest 64 numbers, and which of them have come.
#[derive(Default)]
struct ReplayWindow {
    highest: u64,
    /// Bit i stands for the number `highest` - i.
    seen: u64,
}

impl ReplayWindow {
    /// Whether this number is new. One that is too old to tell counts as a replay.
    fn admit(&mut self, number: u64) -> bool {
        let shifted = |bits: u64, by: u64| if by < u64::BITS.into() { bits << by } else { 0 };
        if number > self.highest {
            self.seen = shifted(self.seen, number - self.highest);
            self.highest = number;
        }
        let bit = shifted(1, self.highest - number);
        let is_new = bit & !self.seen != 0;
        self.seen |= bit;
        is_new
    }
}

/// Both ends of one direction. A real protocol takes the key from its handshake.
fn direction() -> Result<(Sender, Receiver)> {
    let key = Key::<Cipher>::try_generate()?;
    let sender = Sender { cipher: Cipher::new(&key), next_number: 0 };
    Ok((sender, Receiver { cipher: Cipher::new(&key), window: ReplayWindow::default() }))
}

/// Sends the datagrams from one socket, and returns them as the other receives them.
fn carry(datagrams: &[Vec<u8>], from: &UdpSocket, to: &UdpSocket) -> Result<Vec<Vec<u8>>> {
    for datagram in datagrams {
        from.send_to(datagram, to.local_addr()?)?;
    }
    to.set_read_timeout(Some(Duration::from_secs(5)))?;
    let mut buffer = [0; LONGEST_DATAGRAM];
    let receive = |_| to.recv(&mut buffer).map(|len| buffer[..len].to_vec()).context("a datagram was lost");
    datagrams.iter().map(receive).collect()
}

fn main() -> Result<()> {
    let client = UdpSocket::bind("127.0.0.1:0")?;
    let server = UdpSocket::bind("127.0.0.1:0")?;
    // Both directions count from zero, so under one key they would repeat each other's nonces.
    let (mut client_sender, mut server_receiver) = direction()?;
    let (mut server_sender, mut client_receiver) = direction()?;

    let payloads: [&[u8]; 4] = [b"a short one", &[7; 576], &[8; 1400], b""];
    let mut burst = client_sender.seal(&payloads)?;

    // On the way, one packet is replayed, one is forged from another, and one is cut short.
    let mut forged = burst[1].clone();
    forged[HEADER_LEN] ^= 1;
    burst.extend([burst[0].clone(), forged, burst[2][..10].to_vec()]);

    let received = server_receiver.open(&mut carry(&burst, &client, &server)?);
    ensure!(received == payloads, "the server took the wrong packets");
    println!("the server took {} of {} datagrams", received.len(), burst.len());

    let reply = server_sender.seal(&[b"thank you"])?;
    for payload in client_receiver.open(&mut carry(&reply, &server, &client)?) {
        println!("the client read: {}", String::from_utf8(payload)?);
    }
    Ok(())
}
