//! An AEAD with its type erased.

use crate::catalog::{Buf, Entry, instance, residue::is_wiped};
use masked_aead::aead::{Buffer, Key, KeyInit, Nonce, Result, Tag, array::typenum::Unsigned};
use mode::{
    Mode,
    batch::{Batch, Packet},
    staged::{Encryptor, Incremental, Message, Parallel, Start},
    unverified::{Unverified, UnverifiedDecryptor},
};
use std::fmt::Debug;
use zeroize::ZeroizeOnDrop;

/// How a whole message is processed, with its associated data.
#[derive(Clone, Copy, Debug)]
pub enum Way<'a> {
    /// Through `AeadInOut`.
    OneCall(&'a [u8]),
    /// With the associated data in pieces.
    Pieces(&'a [&'a [u8]]),
    /// With the associated data as a list of pieces, through the method that every scheme has.
    Gathered(&'a [&'a [u8]]),
    /// On the current `rayon` pool.
    Threads(&'a [u8]),
    /// With a vector of headers.
    Headers(&'a [&'a [u8]]),
}

/// A packet of a batch, with its type erased.
pub struct Parts<'a> {
    /// Its nonce.
    pub nonce: &'a [u8],
    /// Its associated data.
    pub header: &'a [u8],
    /// Its message.
    pub buffer: Buf<'a, 'a>,
    /// Its tag.
    pub tag: &'a mut [u8],
}

/// A keyed AEAD. A method returns `None` where the scheme does not offer it.
pub trait Cipher: Debug + Send + Sync {
    /// Whether the scheme offers `way`. [`seal`](Self::seal) and [`open`](Self::open) panic if it does not.
    fn offers(&self, way: Way<'_>) -> bool;
    /// Encrypts, and writes the tag.
    fn seal(&self, nonce: &[u8], way: Way<'_>, buffer: Buf<'_, '_>, tag: &mut [u8]) -> Result<()>;
    /// Decrypts and verifies.
    fn open(&self, nonce: &[u8], way: Way<'_>, buffer: Buf<'_, '_>, tag: &[u8]) -> Result<()>;
    /// `encrypt_batch`.
    fn seal_batch(&self, packets: &mut [Parts<'_>]) -> Result<()>;
    /// `decrypt_batch`.
    fn open_batch(&self, packets: &mut [Parts<'_>], verdicts: &mut [Result<()>]) -> Result<()>;
    /// Whether `Encryptor::update` takes `piece`, after a pretended `len` bytes. A refusal must write nothing.
    fn takes_piece_after(&self, nonce: &[u8], len: u64, piece: &[u8]) -> Option<bool>;
    /// Whether the check that every one-call method makes first lets these lengths through.
    fn allows_lengths(&self, header_len: usize, message_len: usize) -> bool;
    /// `encrypt_in_place`.
    fn seal_and_append(&self, nonce: &[u8], header: &[u8], buffer: &mut dyn Buffer) -> Result<()>;
    /// `decrypt_in_place`.
    fn open_and_truncate(&self, nonce: &[u8], header: &[u8], buffer: &mut dyn Buffer) -> Result<()>;
    /// Encrypts incrementally into `output`, which has room for the ciphertext and the tag and no more.
    fn seal_pieces(
        &self,
        nonce: &[u8],
        header: &[&[u8]],
        pieces: &[&[u8]],
        output: &mut [u8],
    ) -> Option<Result<()>>;
    /// Decrypts incrementally into `output`.
    fn open_pieces(
        &self,
        nonce: &[u8],
        header: &[&[u8]],
        pieces: &[&[u8]],
        tag: &[u8],
        output: &mut [u8],
    ) -> Option<Result<()>>;
    /// The unit of random reads.
    fn block_len(&self) -> Option<usize>;
    /// A random read. Panics if there is no [`block_len`](Self::block_len).
    fn read(&self, nonce: &[u8], message_len: u64, offset: u64, buffer: &mut [u8]) -> Result<()>;
    /// Whether a clone of the key, and each kind of state made from it, is all zeros after drop.
    fn wipes(&self, nonce: &[u8], header: &[u8]) -> bool;
}

pub trait Scheme: Batch + Start + Clone + Debug + Send + Sync + ZeroizeOnDrop + 'static {}
impl<S: Batch + Start + Clone + Debug + Send + Sync + ZeroizeOnDrop + 'static> Scheme for S {}

type Pieces<'a> = &'a [&'a [u8]];
type StartFn<S> = for<'a> fn(&'a S, &Nonce<S>, Pieces<'a>) -> Result<Message<'a, S>>;
type SealFn<S> = fn(&S, &Nonce<S>, Pieces<'_>, Buf<'_, '_>) -> Result<Tag<S>>;
type OpenFn<S> = fn(&S, &Nonce<S>, Pieces<'_>, Buf<'_, '_>, &Tag<S>) -> Result<()>;
type SealPiecesFn<S> = fn(Message<'_, S>, Pieces<'_>, &mut [u8]) -> Result<()>;
type OpenPiecesFn<S> = fn(Message<'_, S>, Pieces<'_>, &Tag<S>, &mut [u8]) -> Result<()>;
type TakesFn<S> = fn(Message<'_, S>, u64, &[u8]) -> bool;
type WipesFn<S> = fn(Message<'_, S>) -> bool;
type ReadFn<S> = fn(&S, &Nonce<S>, u64, u64, &mut [u8]) -> Result<()>;
type WithFstrFn<S> = fn(&Key<S>, &[u8; 16]) -> S;

/// What a type offers beyond `AeadInOut`.
#[derive(Clone)]
pub struct Abilities<S: Scheme> {
    pub start: StartFn<S>,
    pub threads: Option<(SealFn<S>, OpenFn<S>)>,
    pub headers: Option<(SealFn<S>, OpenFn<S>)>,
    pub incremental: Option<(SealPiecesFn<S>, TakesFn<S>, WipesFn<S>)>,
    pub unverified: Option<OpenPiecesFn<S>>,
    pub reader: Option<(usize, ReadFn<S>)>,
}

impl<S: Scheme> Abilities<S> {
    pub fn new(start: StartFn<S>) -> Self {
        Self { start, threads: None, headers: None, incremental: None, unverified: None, reader: None }
    }

    pub fn add_threads(&mut self)
    where
        S: Parallel,
    {
        self.threads = Some((
            |cipher, nonce, header, buffer| cipher.start(nonce, header[0])?.par_encrypt(buffer),
            |cipher, nonce, header, buffer, tag| cipher.start(nonce, header[0])?.par_decrypt(buffer, tag),
        ));
    }

    pub fn add_incremental(&mut self)
    where
        S: Incremental,
    {
        let seal: SealPiecesFn<S> = |message, pieces, output| {
            let mut encryptor = message.encryptor();
            let rest =
                feed(pieces, output, Encryptor::<S>::MAX_HELD, |piece, room| encryptor.update(piece, room))?;
            let (tail, tag) = encryptor.finish();
            rest[..tail.len()].copy_from_slice(&tail);
            rest[tail.len()..].copy_from_slice(&tag);
            Ok(())
        };
        let takes: TakesFn<S> = |message, len, piece| {
            let mut encryptor = message.encryptor();
            encryptor.pretend_to_take(len);
            let mut output = vec![0; piece.len()];
            let is_taken = encryptor.update(piece, &mut output).is_ok();
            assert!(is_taken || output.iter().all(|&byte| byte == 0));
            is_taken
        };
        self.incremental = Some((seal, takes, |message| {
            let mut encryptor = message.encryptor();
            encryptor.update(&[7; 300], &mut [0; 300]).is_ok() && is_wiped(encryptor)
        }));
    }

    pub fn add_unverified(&mut self)
    where
        S: Unverified,
    {
        self.unverified = Some(|message, pieces, tag, output| {
            let mut decryptor = message.unverified_decryptor();
            let held = UnverifiedDecryptor::<S>::MAX_HELD;
            let rest = feed(pieces, output, held, |piece, room| decryptor.update(piece, room))?;
            decryptor.finish(tag).map(|tail| rest.copy_from_slice(&tail))
        });
    }

    /// The entry for a type that `new` builds.
    pub fn entry(
        self,
        (name, description, backend): (&'static str, &str, fn() -> &'static str),
        key_len: usize,
        new: impl Fn(&[u8], Option<&[u8]>) -> S + Send + Sync + 'static,
    ) -> Entry<dyn Cipher> {
        Entry {
            name,
            instance: instance(description, key_len, S::TagSize::USIZE),
            nonce_len: S::NonceSize::USIZE,
            max_message: S::Mode::MAX_MESSAGE,
            max_header: S::Mode::MAX_HEADER,
            backend,
            new: Box::new(move |key, fstr| Box::new(Keyed { cipher: new(key, fstr), can: self.clone() })),
        }
    }
}

/// `KeyInit::new`, or `with_fstr` for a vector that has an fStr.
pub fn construct<S: KeyInit>(with_fstr: Option<WithFstrFn<S>>, key: &[u8], fstr: Option<&[u8]>) -> S {
    let key = key.try_into().unwrap();
    fstr.map_or_else(|| S::new(key), |fstr| with_fstr.unwrap()(key, fstr.try_into().unwrap()))
}

/// Feeds each piece with no more room than the documentation asks for, and returns what is left of `output`.
fn feed<'a>(
    pieces: Pieces<'_>,
    mut output: &'a mut [u8],
    max_held: usize,
    mut update: impl FnMut(&[u8], &mut [u8]) -> Result<usize>,
) -> Result<&'a mut [u8]> {
    for piece in pieces {
        let room = output.len().min(piece.len() + max_held);
        // A refusal for lack of room must change nothing.
        let written = update(piece, &mut []).or_else(|_| update(piece, &mut output[..room]))?;
        output = &mut output[written..];
    }
    Ok(output)
}

struct Keyed<S: Scheme> {
    cipher: S,
    can: Abilities<S>,
}

impl<S: Scheme> Debug for Keyed<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.cipher.fmt(f)
    }
}

fn sized<'a, T>(bytes: &'a [u8]) -> &'a T
where
    &'a T: TryFrom<&'a [u8], Error: Debug>,
{
    bytes.try_into().unwrap()
}

/// Runs `call` on the typed packets, and copies their tags back. It allocates twice, unless there are none.
fn with_packets<S: Scheme>(
    parts: &mut [Parts<'_>],
    call: impl FnOnce(&mut [Packet<'_, S>]) -> Result<()>,
) -> Result<()> {
    let mut tags = Vec::with_capacity(parts.len());
    let mut packets = Vec::with_capacity(parts.len());
    for Parts { nonce, header, buffer, tag } in parts {
        let nonce = sized::<Nonce<S>>(nonce).clone();
        packets.push(Packet {
            nonce,
            associated_data: header,
            buffer: buffer.reborrow(),
            tag: sized::<Tag<S>>(tag).clone(),
        });
        tags.push(tag);
    }
    let result = call(&mut packets);
    for (tag, packet) in tags.iter_mut().zip(&packets) {
        tag.copy_from_slice(&packet.tag);
    }
    result
}

impl<S: Scheme> Cipher for Keyed<S> {
    fn offers(&self, way: Way<'_>) -> bool {
        match way {
            Way::OneCall(_) | Way::Pieces(_) | Way::Gathered(_) => true,
            Way::Threads(_) => self.can.threads.is_some(),
            Way::Headers(_) => self.can.headers.is_some(),
        }
    }

    fn seal(&self, nonce: &[u8], way: Way<'_>, buffer: Buf<'_, '_>, tag: &mut [u8]) -> Result<()> {
        let (cipher, nonce) = (&self.cipher, sized(nonce));
        tag.copy_from_slice(&match way {
            Way::OneCall(header) => cipher.encrypt_inout_detached(nonce, header, buffer),
            Way::Pieces(pieces) => (self.can.start)(cipher, nonce, pieces)?.encrypt(buffer),
            Way::Gathered(pieces) => cipher.start_with_pieces(nonce, pieces)?.encrypt(buffer),
            Way::Threads(header) => self.can.threads.unwrap().0(cipher, nonce, &[header], buffer),
            Way::Headers(headers) => self.can.headers.unwrap().0(cipher, nonce, headers, buffer),
        }?);
        Ok(())
    }

    fn open(&self, nonce: &[u8], way: Way<'_>, buffer: Buf<'_, '_>, tag: &[u8]) -> Result<()> {
        let (cipher, nonce, tag) = (&self.cipher, sized(nonce), sized(tag));
        match way {
            Way::OneCall(header) => cipher.decrypt_inout_detached(nonce, header, buffer, tag),
            Way::Pieces(pieces) => (self.can.start)(cipher, nonce, pieces)?.decrypt(buffer, tag),
            Way::Gathered(pieces) => cipher.start_with_pieces(nonce, pieces)?.decrypt(buffer, tag),
            Way::Threads(header) => self.can.threads.unwrap().1(cipher, nonce, &[header], buffer, tag),
            Way::Headers(headers) => self.can.headers.unwrap().1(cipher, nonce, headers, buffer, tag),
        }
    }

    fn seal_batch(&self, packets: &mut [Parts<'_>]) -> Result<()> {
        with_packets(packets, |packets| self.cipher.encrypt_batch(packets))
    }

    fn open_batch(&self, packets: &mut [Parts<'_>], verdicts: &mut [Result<()>]) -> Result<()> {
        with_packets(packets, |packets| self.cipher.decrypt_batch(packets, verdicts))
    }

    fn takes_piece_after(&self, nonce: &[u8], len: u64, piece: &[u8]) -> Option<bool> {
        let (_, takes, _) = self.can.incremental?;
        Some(takes(self.cipher.start(sized(nonce), &[]).unwrap(), len, piece))
    }

    fn allows_lengths(&self, header_len: usize, message_len: usize) -> bool {
        mode::one_call::check_lengths::<S::Mode>(header_len, message_len).is_ok()
    }

    fn seal_and_append(&self, nonce: &[u8], header: &[u8], buffer: &mut dyn Buffer) -> Result<()> {
        self.cipher.encrypt_in_place(sized(nonce), header, buffer)
    }

    fn open_and_truncate(&self, nonce: &[u8], header: &[u8], buffer: &mut dyn Buffer) -> Result<()> {
        self.cipher.decrypt_in_place(sized(nonce), header, buffer)
    }

    fn seal_pieces(
        &self,
        nonce: &[u8],
        header: Pieces<'_>,
        pieces: Pieces<'_>,
        output: &mut [u8],
    ) -> Option<Result<()>> {
        let (seal, ..) = self.can.incremental?;
        Some(
            (self.can.start)(&self.cipher, sized(nonce), header)
                .and_then(|message| seal(message, pieces, output)),
        )
    }

    fn open_pieces(
        &self,
        nonce: &[u8],
        header: Pieces<'_>,
        pieces: Pieces<'_>,
        tag: &[u8],
        output: &mut [u8],
    ) -> Option<Result<()>> {
        let open = self.can.unverified?;
        let message = (self.can.start)(&self.cipher, sized(nonce), header);
        Some(message.and_then(|message| open(message, pieces, sized(tag), output)))
    }

    fn block_len(&self) -> Option<usize> {
        self.can.reader.map(|(block_len, _)| block_len)
    }

    fn read(&self, nonce: &[u8], message_len: u64, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.can.reader.unwrap().1(&self.cipher, sized(nonce), message_len, offset, buffer)
    }

    fn wipes(&self, nonce: &[u8], header: &[u8]) -> bool {
        let start = || self.cipher.start(sized(nonce), header).unwrap();
        is_wiped(self.cipher.clone())
            && is_wiped(start())
            && self.can.incremental.is_none_or(|(.., wipes)| wipes(start()))
    }
}
