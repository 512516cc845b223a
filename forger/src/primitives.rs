//! The real primitives under one key: AES, BLAKE2b's permutation, SHA-2's compression and SPRING.

use crate::{
    bits::Bits,
    scheme::{Mode, Rounds},
    world::Primitive,
};
use aes::cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyInit, consts::U16};
use blake2::{Blake2b512, Digest};
use lae_spring::hazmat::Spring;
use opp_mro::hazmat::{Blake2b, InvertiblePermutation};
use sha2::block_api::{compress256, compress512};
use std::array;

type Call = Box<dyn Fn(Primitive, &[&Bits]) -> Bits>;

pub struct Primitives {
    pub call: Call,
    /// What [`crate::world::World::key`] gives. It is zero in a mode that has no such part.
    pub key_block: Bits,
}

impl Primitives {
    pub fn new(mode: Mode, key: &[u8]) -> Self {
        let mut key_block = Bits::ZERO;
        let call: Call = match mode {
            Mode::Opp(rounds) | Mode::Mro(rounds) | Mode::Mrso(rounds) => {
                key_block = Bits::at(mode.width() / 8 - key.len(), key);
                match rounds {
                    Rounds::Four => permutation(Blake2b::<4>),
                    Rounds::Six => permutation(Blake2b::<6>),
                }
            }
            Mode::Ocb2 | Mode::Ocb3 | Mode::Gocb1 | Mode::Gocb2 => aes(key),
            Mode::Pauth(_) | Mode::Paead1(_) | Mode::Paead2(_) | Mode::Dae(_) => aes(key),
            Mode::PomdSha256 => compression(key, sha256),
            Mode::PomdSha512 => compression(key, sha512),
            Mode::Lae1 | Mode::Lae1Mac => {
                let mut stream = key_stream(b"LAE1", key);
                let (k1, k2) = (spring(&mut stream), spring(&mut stream));
                key_block = Bits::new(&stream.take(16).collect::<Vec<_>>()).head(mode.width());
                Box::new(move |primitive, inputs| match primitive {
                    // N ‖ be32(counter)
                    Primitive::SpringCounter => {
                        k1(*inputs[0] ^ Bits::at(mode.nonce_len(), &inputs[1].array::<4>()))
                    }
                    _ => k2(*inputs[0]),
                })
            }
            Mode::Lae3 => {
                let k = spring(&mut key_stream(b"LAE3", key));
                Box::new(move |_, inputs| k(*inputs[0]))
            }
        };
        Self { call, key_block }
    }
}

fn permutation(p: impl InvertiblePermutation<Block = [u8; 128]> + 'static) -> Call {
    Box::new(move |primitive, inputs| {
        let mut block = inputs[0].array();
        if primitive == Primitive::Inverse {
            p.unpermute(&mut block)
        } else {
            p.permute(&mut block)
        }
        Bits::new(&block)
    })
}

fn aes(key: &[u8]) -> Call {
    match key.len() {
        16 => block_cipher::<aes::Aes128>(key),
        24 => block_cipher::<aes::Aes192>(key),
        _ => block_cipher::<aes::Aes256>(key),
    }
}

fn block_cipher<C>(key: &[u8]) -> Call
where
    C: KeyInit + BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt + 'static,
{
    let cipher = C::new_from_slice(key).expect("an AES key has 16, 24 or 32 bytes");
    Box::new(move |primitive, inputs| {
        let mut block = inputs[0].array().into();
        match primitive {
            Primitive::Inverse => cipher.decrypt_block(&mut block),
            _ => cipher.encrypt_block(&mut block),
        }
        Bits::new(&block)
    })
}

/// F(H, X) compresses the block K ‖ X (`docs/spec/pomd.md`).
fn compression(key: &[u8], compress: fn(&Bits, Bits) -> Bits) -> Call {
    let (key, key_len) = (Bits::new(key), key.len());
    Box::new(move |_, inputs| compress(inputs[0], key ^ Bits::at(key_len, &inputs[1].bytes()[..key_len])))
}

fn sha256(h: &Bits, block: Bits) -> Bits {
    let mut state = array::from_fn(|index| u32::from_be_bytes(h.bytes().as_chunks().0[index]));
    compress256(&mut state, &[block.array()]);
    Bits::new(state.map(u32::to_be_bytes).as_flattened())
}

fn sha512(h: &Bits, block: Bits) -> Bits {
    let mut state = array::from_fn(|index| u64::from_be_bytes(h.bytes().as_chunks().0[index]));
    compress512(&mut state, &[block.array()]);
    Bits::new(state.map(u64::to_be_bytes).as_flattened())
}

/// Section "Keys" of `docs/spec/lae-spring.md`.
fn key_stream(label: &[u8], seed: &[u8]) -> impl Iterator<Item = u8> + use<> {
    let prefix = Blake2b512::new_with_prefix(label).chain_update(seed);
    (0u32..).flat_map(move |counter| prefix.clone().chain_update(counter.to_le_bytes()).finalize())
}

/// Spr under the stream's next key.
fn spring(stream: &mut dyn Iterator<Item = u8>) -> impl Fn(Bits) -> Bits + use<> {
    let key: Vec<_> = stream.take(Spring::EXPANDED_KEY_LEN).collect();
    let spring = Spring::from_expanded_key(&key).expect("the stream never ends");
    move |x| Bits::new(&spring.evaluate(&x.array()))
}
