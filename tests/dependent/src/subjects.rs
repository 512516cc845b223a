//! Every alias and every other keyed type, with the ways in which it is used.

use crate::{
    is_quick,
    ways::{self, Case},
};
use cpu::Tier;
use masked_aead::{
    aead::{
        KeyInit,
        consts::{U16, U32},
    },
    chunked::{self, Keyring, Payload},
    dae, gocb, lae_spring,
    masking::{self, Lfsr1024x64},
    opp_mro::{self, hazmat::*},
    pae, pomd,
    storage::{Keys, Scheme},
};
use std::io::{Read, Write};

/// How a key is set up.
#[derive(Clone, Copy, Debug)]
pub enum Setup {
    New,
    FromSlice,
}

type Way<K> = (&'static str, fn(&K, &mut Case));
type Run = dyn Fn(&[u8], Setup, &mut [Case]) + Sync;

/// A keyed type.
pub struct Subject {
    pub name: &'static str,
    /// Its crate's function.
    pub backend: fn() -> &'static str,
    pub ways: Vec<&'static str>,
    /// Sets a key up on the stack, makes each case's calls and drops the key. A key is cut to the type's size.
    pub run: Box<Run>,
}

impl Subject {
    fn new<K: KeyInit + 'static>(
        name: &'static str,
        backend: fn() -> &'static str,
        ways: Vec<Way<K>>,
    ) -> Self {
        // A frame for each, so that neither pays for the other's copy of the key.
        #[inline(never)]
        fn by_new<K: KeyInit>(key: &[u8], ways: &[Way<K>], cases: &mut [Case]) {
            let keyed = K::new(key.try_into().unwrap());
            cases.iter_mut().for_each(|case| ways[case.way].1(&keyed, case));
        }

        #[inline(never)]
        fn from_slice<K: KeyInit>(key: &[u8], ways: &[Way<K>], cases: &mut [Case]) {
            // Unwrapping it by value would be a move of the caller's own.
            let keyed = K::new_from_slice(key);
            cases.iter_mut().for_each(|case| ways[case.way].1(keyed.as_ref().unwrap(), case));
        }

        let names = ways.iter().map(|&(name, _)| name).collect();
        let run = move |key: &[u8], setup, cases: &mut [Case]| match setup {
            Setup::New => by_new(&key[..K::key_size()], &ways, cases),
            Setup::FromSlice => from_slice(&key[..K::key_size()], &ways, cases),
        };
        Self { name, backend, ways: names, run: Box::new(run) }
    }

    /// For a type without `KeyInit`.
    pub fn of_one_way(
        name: &'static str,
        way: &'static str,
        backend: fn() -> &'static str,
        run: fn(&[u8], &mut Case),
    ) -> Self {
        let run = move |key: &[u8], _, cases: &mut [Case]| cases.iter_mut().for_each(|case| run(key, case));
        Self { name, backend, ways: vec![way], run: Box::new(run) }
    }

    /// The back ends that this CPU can run, each with a tier that gives it.
    pub fn backends(&self) -> Vec<(Tier, &'static str)> {
        // p-OMD's `backend` names only the hash's own instructions. Its other kernels go by the tier.
        if self.name.starts_with("Pomd") {
            return Tier::tested().into_iter().map(|tier| (tier, tier.limit(self.backend))).collect();
        }
        Tier::distinct(self.backend)
    }

    /// Whether an emulator's run leaves it out, since another subject has the same kernels.
    pub fn is_skipped(&self) -> bool {
        let has_twin = ["Aes192", "Aes256", "Opp6", "Mro6", "Mrs6", "Mrso6"]
            .iter()
            .any(|start| self.name.starts_with(start));
        has_twin && is_quick()
    }

    /// Whether this way takes memory from the heap.
    pub fn allocates(&self, way: usize) -> bool {
        ["record", "streams", "parts", "ring", "files", "cells"].contains(&self.ways[way])
    }
}

macro_rules! way {
    (read) => {
        |cipher, case| ways::read!(cipher, case)
    };
    (headers) => {
        |cipher, case| ways::headers!(cipher, case)
    };
    ($function:ident) => {
        ways::$function
    };
}

macro_rules! list {
    ($($family:ident, $backend:path, $ways:tt: $($type:ty),+;)+) => {
        vec![$($({
            #[allow(unused_imports, reason = "an instance's types come from elsewhere")]
            use $family::*;
            Subject::new::<$type>(stringify!($type), $backend, list!(@ways $ways))
        }),+),+]
    };
    (@ways [$($way:ident)+]) => {
        vec![$((stringify!($way), way!($way))),+]
    };
}

pub fn subjects() -> Vec<Subject> {
    let mut subjects = list! {
        opp_mro, opp_mro::backend, [message batch pieces unverified read cloned]: Opp4, Opp6;
        opp_mro, opp_mro::backend, [message batch pieces]: Mro4, Mro6, Mrs4, Mrs6, Mrso4, Mrso6;
        opp_mro, opp_mro::backend, [mac]: Mro4Mac, Mro6Mac, Mrs4Mac, Mrs6Mac;
        opp_mro, plain, [message batch pieces incremental]: OppOver<OwnInstance>;
        opp_mro, plain, [message pieces cloned]: MroOver<OwnInstance>, MrsOver<OwnInstance>, MrsoOver<OwnInstance>;
        gocb, gocb::backend, [message batch pieces unverified read cloned]:
            Aes128Ocb3, Aes192Ocb3, Aes256Ocb3, Aes128Gocb1, Aes192Gocb1, Aes256Gocb1, Aes128Gocb2, Aes192Gocb2, Aes256Gocb2;
        pae, pae::backend, [message batch pieces incremental headers]:
            Aes128Paead1, Aes192Paead1, Aes256Paead1, Aes128Paead2, Aes192Paead2, Aes256Paead2;
        pae, pae::backend, [mac]: Aes128Pauth, Aes192Pauth, Aes256Pauth;
        pae, pae::backend, [strings]: Aes128VectorPauth, Aes192VectorPauth, Aes256VectorPauth;
        dae, dae::backend, [message batch pieces]: Aes128Dae, Aes192Dae, Aes256Dae;
        dae, dae::backend, [message batch pieces headers]: Aes128Daead, Aes192Daead, Aes256Daead;
        pomd, pomd::backend, [message batch pieces unverified]: PomdSha256;
        pomd, pomd::backend_sha512, [message batch pieces unverified]: PomdSha512;
        lae_spring, lae_spring::backend, [message batch pieces incremental cloned]: Lae1, Lae2, Lae3;
        lae_spring, lae_spring::backend, [kept_mac]: Lae1Mac;
        chunked, gocb::backend, [chunk record streams]: ChunkedAes128Ocb3, ChunkedAes256Ocb3;
        chunked, dae::backend, [chunk record streams parts]: ChunkedAes256Daead;
        chunked, opp_mro::backend, [chunk record streams]: ChunkedOpp6;
        chunked, opp_mro::backend, [chunk record streams parts]: ChunkedMro6;
    };
    subjects.extend([
        Subject::of_one_way("opp_mro's Mem", "blocks", opp_mro::backend, blake2b_mem),
        Subject::of_one_way("masking's Mem", "blocks", plain, generic_mem),
        Subject::of_one_way("Spring", "blocks", lae_spring::backend, spring),
        Subject::of_one_way("Keyring", "ring", gocb::backend, ring),
        Subject::of_one_way("Keys", "files", gocb::backend, files),
        Subject::of_one_way("Column", "cells", dae::backend, randomised_cells),
        Subject::of_one_way("DeterministicColumn", "cells", dae::backend, deterministic_cells),
    ]);
    // Of the tower fields, this one has the most words, and so the deepest kernels.
    #[cfg(feature = "generic-field")]
    subjects.extend(list! {
        pae, pae::backend, [message batch]: Paead1<aes::Aes128, U16, Type1>, Paead2<aes::Aes128, U16, Type1>;
        pae, pae::backend, [mac]: Pauth<aes::Aes128, Type1>;
        dae, dae::backend, [message batch]: Daead<aes::Aes128, U16, Type1>;
    });
    subjects
}

/// The back end of what has only its plain form.
fn plain() -> &'static str {
    "portable"
}

#[derive(Default)]
struct OwnInstance;

impl Permutation for OwnInstance {
    type Block = [u8; 128];

    fn permute(&self, block: &mut [u8; 128]) {
        Blake2b::<5>.permute(block);
    }
}

impl InvertiblePermutation for OwnInstance {
    fn unpermute(&self, block: &mut [u8; 128]) {
        Blake2b::<5>.unpermute(block);
    }
}

impl Instance for OwnInstance {
    type Lfsr = Lfsr1024x64;
    type KeySize = U32;
    type NonceSize = U16;
    type TagSize = U16;
    const PARAMETERS: &[u8] = b"own instance";
}

fn blake2b_mem(key: &[u8], case: &mut Case) {
    let mem = Mem::<4>::new(key.first_chunk().unwrap(), &[0; 16]);
    case.sealed.copy_from_slice(&case.message);
    for block in case.sealed.as_chunks_mut().0.iter_mut().take(2) {
        mem.encrypt(Tweak { i: 1 << 40, j: 3, k: 1 }, block).unwrap();
        mem.decrypt(Tweak { i: 5, j: 0, k: 0 }, block).unwrap();
    }
}

fn generic_mem(key: &[u8], case: &mut Case) {
    use masking::hazmat::{Mem, Tweak};

    let mem = Mem::<_, Lfsr1024x64>::new(OwnInstance, &key[..32], &[0; 96]);
    let mem = mem.as_ref().unwrap();
    case.sealed.copy_from_slice(&case.message);
    mem.encrypt_blocks(Tweak { i: 1 << 40, j: 3, k: 1 }, case.sealed.as_chunks_mut().0).unwrap();
    mem.decrypt_blocks(Tweak { i: 5, j: 0, k: 0 }, case.sealed.as_chunks_mut().0).unwrap();
}

fn spring(key: &[u8], case: &mut Case) {
    let spring = lae_spring::hazmat::Spring::new(key[..32].try_into().unwrap());
    case.sealed.copy_from_slice(&case.message);
    let (blocks, _) = case.sealed.as_chunks_mut();
    let (few, rest) = blocks.split_at_mut(blocks.len().min(9));
    spring.evaluate_each(few);
    spring.evaluate_counter(&[1; 12], 77, rest).unwrap();
    ways::publish(&mut case.tags, 0, &spring.evaluate(key.first_chunk().unwrap()));
}

/// Its salts are the system's, so all that it seals is published.
fn ring(key: &[u8], case: &mut Case) {
    type Ring = Keyring<chunked::Aes256Ocb3>;

    let (old_key, new_key) = (key[..32].try_into().unwrap(), key[32..].try_into().unwrap());
    let old = Ring::new(1, old_key);
    let new = Ring::new(2, new_key).with_key(1, old_key).unwrap().clone();
    let record = old.encrypt(&case.message[..]).unwrap();
    let rotated = new.rotate(&record[..]).unwrap().unwrap();
    let data_key = old.new_data_key(b"");
    let wrapped = &data_key.as_ref().unwrap().1;
    let rewrapped = new.rotate_data_key(Payload { msg: wrapped, aad: b"" }).unwrap().unwrap();
    assert!(new.open_data_key(&rewrapped[..]).is_ok());
    case.sealed = [&record[..], &rotated, wrapped, &rewrapped].concat();
}

fn keys(key: &[u8]) -> Keys {
    Keys::single(key.first_chunk().unwrap())
}

/// Its salts are the system's, so all that it seals is published.
fn files(key: &[u8], case: &mut Case) {
    let keys = keys(key);
    let mut writer = keys.writer(Scheme::default(), b"", Vec::new()).unwrap();
    writer.write_all(&case.message).unwrap();
    case.sealed = writer.finish().unwrap();
    keys.reader(b"", &case.sealed[..]).unwrap().read_exact(&mut case.opened).unwrap();
}

/// Values of many lengths, which leave the last group of a batch short.
fn values(message: &[u8]) -> impl Iterator<Item = &[u8]> {
    (0..21).map(|index| &message[..message.len().min(5 * index)])
}

/// Its nonces are the system's, so all that it seals is published.
fn randomised_cells(key: &[u8], case: &mut Case) {
    const ROW: &[u8] = b"row";

    let column = keys(key).column(b"");
    let cells = column.encrypt_all(values(&case.message).map(|value| (ROW, value))).unwrap();
    column.decrypt_all(cells.iter().map(|cell| (ROW, cell))).unwrap();
    let cell = column.encrypt(ROW, &case.message).unwrap();
    case.opened = column.decrypt(ROW, &cell).unwrap();
    case.sealed = [cells.into_parts().0, cell].concat();
}

fn deterministic_cells(key: &[u8], case: &mut Case) {
    let column = keys(key).deterministic_column(b"");
    let cells = column.encrypt_all(values(&case.message)).unwrap();
    column.decrypt_all(cells.iter()).unwrap();
    let cell = column.encrypt(&case.message).unwrap();
    case.opened = column.decrypt(&cell).unwrap();
    case.sealed = [cells.into_parts().0, cell].concat();
}
