//! Each operation, on secret keys and messages. Ciphertexts and tags stay secret too.

use crate::taint::{is_secret, secret};
use testkit::catalog::{Authenticator, Buf, Cipher, Entry, Parts, Tier, Way};
use testkit::reference::pattern;

/// Empty, short, around each block size, and across several of the widest batches.
const LENGTHS: [usize; 16] = [0, 1, 7, 15, 16, 17, 33, 64, 100, 127, 128, 129, 400, 1024, 1999, 4500];

/// Portable LAE is so slow that longer messages would take most of the run. This is two groups of SPRING's counter.
const LONGEST_FOR_PORTABLE_LAE: usize = 1024;

/// Long enough to be shared among threads.
const THREADED_LEN: usize = 530_001;

/// Had the tool lost track of the secrets on the way, its silence would mean nothing.
#[track_caller]
pub fn assert_tracked(output: &[u8]) {
    assert!(is_secret(output), "the tool does not see that this output depends on the key");
}

fn thirds(bytes: &[u8]) -> [&[u8]; 3] {
    let third = bytes.len() / 3;
    [&bytes[..third], &bytes[third..2 * third], &bytes[2 * third..]]
}

pub fn aead(entry: &Entry<dyn Cipher>, tier: Tier) {
    let subject = Subject::new(entry, tier);
    let is_portable_lae = entry.instance.scheme.starts_with("lae") && tier.limit(entry.backend) == "portable";
    let lengths = LENGTHS.into_iter().filter(|&len| !is_portable_lae || len <= LONGEST_FOR_PORTABLE_LAE);
    // With a public message, only the key can make the outputs secret.
    subject.whole(Way::OneCall(&[]), &pattern(1999, 0));

    for (len, header_len) in lengths.clone().zip(lengths.cycle().skip(5)) {
        let (message, header) = (secret(len), secret(if entry.max_header == 0 { 0 } else { header_len }));
        let pieces = thirds(&header);
        for way in [Way::OneCall(&header), Way::Pieces(&pieces), Way::Headers(&pieces)] {
            subject.whole(way, &message);
        }
        subject.in_pieces(&pieces, &message);
        subject.read(entry.max_message, len);
    }
    subject.batches(entry.max_header > 0);
    // Threads divide the work in the same way on every back end, so the slowest is spared.
    if tier.limit(entry.backend) == (entry.backend)() {
        subject.whole(Way::Threads(&[]), &secret(THREADED_LEN));
    }
}

pub fn mac(entry: &Entry<dyn Authenticator>, tier: Tier) {
    let mut mac = entry.keyed(tier, &secret(entry.instance.key.len()), None);
    for len in LENGTHS {
        let mut tag = vec![0; entry.instance.tag_len];
        thirds(&secret(len)).iter().for_each(|piece| mac.update(piece));
        mac.finish(&mut tag);
        assert_tracked(&tag);
    }
}

struct Subject {
    cipher: Box<dyn Cipher>,
    nonce: Vec<u8>,
    tag_len: usize,
}

impl Subject {
    fn new(entry: &Entry<dyn Cipher>, tier: Tier) -> Self {
        let cipher = entry.keyed(tier, &secret(entry.instance.key.len()), None);
        Self { cipher, nonce: pattern(entry.nonce_len, 201), tag_len: entry.instance.tag_len }
    }

    fn whole(&self, way: Way<'_>, message: &[u8]) {
        if !self.cipher.offers(way) {
            return;
        }
        let (mut ct, mut tag) = (message.to_vec(), vec![0; self.tag_len]);
        self.cipher.seal(&self.nonce, way, ct.as_mut_slice().into(), &mut tag).unwrap();
        assert_tracked(&ct);
        assert_tracked(&tag);

        let mut opened = vec![0; ct.len()];
        self.cipher.open(&self.nonce, way, Buf::new(&ct, &mut opened).unwrap(), &tag).unwrap();
        assert_tracked(&opened);

        tag[0] ^= 1;
        self.cipher.open(&self.nonce, way, ct.as_mut_slice().into(), &tag).unwrap_err();
    }

    /// Packets of mixed lengths, and then only long ones, which p-OMD runs in step.
    fn batches(&self, has_headers: bool) {
        self.batch(has_headers, &Vec::from_iter(LENGTHS.into_iter().filter(|&len| len <= 400)));
        self.batch(has_headers, &[400]);
    }

    /// Enough packets to fill the widest lanes, with one forgery among them.
    fn batch(&self, has_headers: bool, lengths: &[usize]) {
        let lengths = lengths.iter().copied().cycle().take(19);
        let header = secret(if has_headers { 40 } else { 0 });
        let mut packets = Vec::from_iter(lengths.map(|len| (secret(len), vec![0; self.tag_len])));
        let mut parts = Vec::from_iter(packets.iter_mut().map(|(message, tag)| Parts {
            nonce: &self.nonce,
            header: &header[..header.len().min(message.len())],
            buffer: message.as_mut_slice().into(),
            tag,
        }));
        self.cipher.seal_batch(&mut parts).unwrap();
        parts.iter().for_each(|packet| assert_tracked(packet.tag));

        parts[5].tag[0] ^= 1;
        let mut verdicts = vec![Ok(()); parts.len()];
        self.cipher.open_batch(&mut parts, &mut verdicts).unwrap_err();
        assert_eq!(verdicts.iter().filter(|verdict| verdict.is_err()).count(), 1);
        parts.iter().for_each(|packet| assert_tracked(packet.buffer.get_in()));
    }

    fn in_pieces(&self, header: &[&[u8]], message: &[u8]) {
        let mut sealed = vec![0; message.len() + self.tag_len];
        let Some(result) = self.cipher.seal_pieces(&self.nonce, header, &thirds(message), &mut sealed) else {
            return;
        };
        result.unwrap();
        assert_tracked(&sealed);

        let (ct, tag) = sealed.split_at_mut(message.len());
        for is_right in [true, false] {
            let verdict =
                self.cipher.open_pieces(&self.nonce, header, &thirds(ct), tag, &mut vec![0; ct.len()]);
            assert!(verdict.is_none_or(|verdict| verdict.is_ok() == is_right));
            tag[0] ^= 1;
        }
    }

    /// Reads the last `len` bytes of a short message and of a very long one.
    fn read(&self, max_message: u64, len: usize) {
        let Some(block_len) = self.cipher.block_len().map(|len| len as u64) else { return };
        for offset in [3 * block_len, max_message / 3 / block_len * block_len] {
            let mut range = pattern(len, 0);
            self.cipher.read(&self.nonce, offset + len as u64, offset, &mut range).unwrap();
            assert_tracked(&range);
        }
    }
}
