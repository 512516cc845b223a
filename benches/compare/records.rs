//! The `chunked` crate beside its own AEADs, and beside other crates that seal records and files.

use aead_stream::{DecryptorBE32, EncryptorBE32};
use masked_aead::{
    aead::{AeadInOut, Generate, Key, KeyInit, Nonce, inout::InOutBuf},
    chunked::{Aes128Ocb3, Aes256Ocb3, CHUNK_LEN, Chunked, Mro6, Opp6, Suite},
};
use masked_aead_bench::{
    job::{Job, job},
    race::{Figure, Race},
    streams::{Discard, Pair, STREAM_LEN, stream},
    table::{Cell, Table},
};
use std::{hint::black_box, io::Write, iter};

const CHUNKS: usize = STREAM_LEN / CHUNK_LEN;
static RECORD: [u8; 100] = [7; 100];

struct Subject {
    name: String,
    stream: Pair,
    record: Option<Pair>,
    bare: Option<Bare>,
}

/// The AEAD with no format around it.
struct Bare {
    /// The same chunk each time, from one buffer to another, so it never leaves the core's cache.
    one_chunk: Pair,
    /// A stream's worth of chunks, each copied before it is opened. No reader can do less, since `Read` copies.
    copy_and_open: Job,
}

fn record(seal: impl Fn(&[u8]) -> Vec<u8> + 'static, open: impl Fn(&[u8]) -> Vec<u8> + 'static) -> Pair {
    let sealed = seal(&RECORD);
    assert_eq!(open(&sealed), RECORD);
    Pair { seal: job(move || seal(black_box(&RECORD))), open: job(move || open(black_box(&sealed))) }
}

/// Jobs outlive the function that makes them, and share its keys.
fn shared<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn bare<A: AeadInOut + KeyInit + 'static>() -> Bare {
    let aead = shared(A::new(&Generate::generate()));
    let nonce = shared(Nonce::<A>::generate());
    let chunk = shared(vec![7; CHUNK_LEN]);
    let mut ciphertext = chunk.clone();
    let tag = shared(aead.encrypt_inout_detached(nonce, &[], ciphertext.as_mut_slice().into()).unwrap());
    let stored = [&ciphertext[..], tag].concat().repeat(CHUNKS);

    let mut output = chunk.clone();
    let seal = job(move || {
        let buffer = InOutBuf::new(chunk, black_box(&mut output)).unwrap();
        aead.encrypt_inout_detached(nonce, &[], buffer).unwrap()
    });
    let mut output = chunk.clone();
    let open = job(move || {
        let buffer = InOutBuf::new(&ciphertext, black_box(&mut output)).unwrap();
        aead.decrypt_inout_detached(nonce, &[], buffer, tag).unwrap()
    });
    let mut output = chunk.clone();
    let copy_and_open = job(move || {
        for sealed in stored.chunks(CHUNK_LEN + tag.len()) {
            output.copy_from_slice(&sealed[..CHUNK_LEN]);
            aead.decrypt_inout_detached(nonce, &[], black_box(output.as_mut_slice()).into(), tag).unwrap();
        }
    });
    Bare { one_chunk: Pair { seal, open }, copy_and_open }
}

fn chunked<S: Suite + 'static>(name: &str) -> Subject {
    let cipher = shared(Chunked::<S>::new(&Generate::generate()));
    let seal = |message: &[u8], output: &mut dyn Write| {
        let mut writer = cipher.writer(b"", output).unwrap();
        writer.write_all(message).unwrap();
        writer.finish().unwrap();
    };
    Subject {
        name: format!("`{name}`"),
        stream: stream(seal, |sealed| cipher.reader(b"", sealed).unwrap()),
        record: Some(record(
            |message| cipher.encrypt(message).unwrap(),
            |sealed| cipher.decrypt(sealed).unwrap(),
        )),
        bare: Some(bare::<S::Aead>()),
    }
}

fn cobblestone() -> Subject {
    let key = shared(cobblestone::Key::generate());
    let seal = |message: &[u8], output: &mut dyn Write| {
        let mut writer = cobblestone::EncryptWriter::new(key, b"", output);
        writer.write_all(message).unwrap();
        writer.finish().unwrap();
    };
    Subject {
        name: "`cobblestone`, AES-128-GCM".into(),
        stream: stream(seal, |sealed| cobblestone::DecryptReader::new(key, b"", sealed)),
        record: Some(record(
            |message| cobblestone::encrypt(key, b"", message).unwrap(),
            |sealed| cobblestone::decrypt(key, b"", sealed).unwrap(),
        )),
        bare: None,
    }
}

/// It has no symmetric keys, so each message also pays for X25519.
#[allow(deprecated, reason = "X25519 is the cheapest of its recipients")]
fn age() -> Subject {
    let identity = shared(age::x25519::Identity::generate());
    let recipient = shared(identity.to_public());
    let seal = move |message: &[u8], output: &mut dyn Write| {
        let encryptor = age::Encryptor::with_recipients(iter::once(recipient as _)).unwrap();
        let mut writer = encryptor.wrap_output(output).unwrap();
        writer.write_all(message).unwrap();
        writer.finish().unwrap();
    };
    let open = move |sealed| {
        age::Decryptor::new_buffered(sealed).unwrap().decrypt(iter::once(identity as _)).unwrap()
    };
    Subject {
        name: "`age`, X25519 and ChaCha20-Poly1305".into(),
        stream: stream(seal, open),
        record: Some(record(
            |message| age::encrypt(recipient, message).unwrap(),
            |sealed| age::decrypt(identity, sealed).unwrap(),
        )),
        bare: None,
    }
}

/// It has no reader, writer or key derivation. This is the least that a caller adds: a copy of each chunk.
fn aead_stream() -> Subject {
    const SEALED_CHUNK_LEN: usize = Chunked::<Aes128Ocb3>::SEALED_CHUNK_LEN;
    let key = shared(Key::<Aes128Ocb3>::generate());
    let seal = |message: &[u8], output: &mut dyn Write| {
        let mut encryptor = EncryptorBE32::<Aes128Ocb3>::new(key, &Default::default());
        let mut buffer = Vec::with_capacity(SEALED_CHUNK_LEN);
        for chunk in message.chunks(CHUNK_LEN) {
            chunk.clone_into(&mut buffer);
            encryptor.encrypt_next_in_place(&[], &mut buffer).unwrap();
            output.write_all(&buffer).unwrap();
        }
        output.write_all(&encryptor.encrypt_last(&[][..]).unwrap()).unwrap();
    };
    let message = vec![7; STREAM_LEN];
    let mut sealed = Vec::new();
    seal(&message, &mut sealed);
    let open = move || {
        let mut decryptor = DecryptorBE32::<Aes128Ocb3>::new(key, &Default::default());
        let mut buffer = Vec::with_capacity(SEALED_CHUNK_LEN);
        let chunks = sealed.chunks_exact(SEALED_CHUNK_LEN);
        let last = chunks.remainder();
        for chunk in chunks {
            chunk.clone_into(&mut buffer);
            decryptor.decrypt_next_in_place(&[], black_box(&mut buffer)).unwrap();
        }
        decryptor.decrypt_last(last).unwrap()
    };
    Subject {
        name: "`aead-stream`, `Aes128Ocb3`".into(),
        stream: Pair { seal: job(move || seal(&message, &mut Discard)), open: job(open) },
        record: None,
        bare: None,
    }
}

fn add_row(table: &mut Table, race: &mut Race, Subject { name, stream, record, bare }: Subject) {
    let [write, read] = [stream.seal, stream.open].map(|job| race.nanoseconds(job));
    let (one_chunk, copy_and_open) = bare.map(|bare| (bare.one_chunk, bare.copy_and_open)).unzip();
    let (seal_chunk, open_chunk) = one_chunk.map(|pair| (pair.seal, pair.open)).unzip();
    let (seal_record, open_record) = record.map(|pair| (pair.seal, pair.open)).unzip();

    let mut time = |job: Option<Job>| job.map(|job| race.nanoseconds(job));
    let percent = |best: Figure, ours: &Figure| best / ours.clone() * 100.0;
    let figures = [
        Some(write.clone().speed(STREAM_LEN)),
        time(seal_chunk).map(|chunk| percent(chunk * CHUNKS as f64, &write)),
        Some(read.clone().speed(STREAM_LEN)),
        time(open_chunk).map(|chunk| percent(chunk * CHUNKS as f64, &read)),
        time(copy_and_open).map(|best| percent(best, &read)),
        time(seal_record).map(|nanoseconds| nanoseconds.per(1000)),
        time(open_record).map(|nanoseconds| nanoseconds.per(1000)),
    ];
    table.row(&name, figures.map(|figure| figure.map_or(Cell::from(""), Cell::from)));
}

pub fn table(race: &mut Race) -> Table {
    let columns = [
        "write, GB/s",
        "% of the AEAD",
        "read, GB/s",
        "% of the AEAD's opening",
        "% of copying and opening",
        "seal 100 B, µs",
        "open 100 B, µs",
    ];
    let mut table = Table::new("The speed of streams and records", "", columns);
    let mut add = |subject| add_row(&mut table, race, subject);
    add(chunked::<Aes128Ocb3>("ChunkedAes128Ocb3"));
    add(chunked::<Aes256Ocb3>("ChunkedAes256Ocb3"));
    add(chunked::<Opp6>("ChunkedOpp6"));
    add(chunked::<Mro6>("ChunkedMro6"));
    add(cobblestone());
    add(age());
    add(aead_stream());
    table
}
