//! MEM over Keccak-f\[1600\], used as a stream cipher that can be read at any block.
//!
//! ```text
//! cargo run --package masking --features hazmat --example mem_keccak
//! ```
//!
//! The `keccak` crate has no inverse permutation, so this uses MEM forwards only. It authenticates nothing.

use keccak::Keccak;
use masking::{
    Lfsr1600x32,
    hazmat::{Mem, MemError, Permutation, Tweak},
};

const LANES: usize = 25;
const LANE_LEN: usize = 8;
const BLOCK_LEN: usize = LANES * LANE_LEN;
const KEY_LEN: usize = 32;

struct KeccakF1600(Keccak);

impl Permutation for KeccakF1600 {
    type Block = [u8; BLOCK_LEN];

    fn permute(&self, block: &mut Self::Block) {
        let (chunks, _) = block.as_chunks_mut::<LANE_LEN>();
        let mut lanes: [u64; LANES] = core::array::from_fn(|lane| u64::from_le_bytes(chunks[lane]));
        self.0.with_f1600(|f1600| f1600(&mut lanes));
        chunks.copy_from_slice(&lanes.map(u64::to_le_bytes));
    }
}

/// Of the three 1600-bit LFSRs, this one has the fastest jumps.
type KeccakMem = Mem<KeccakF1600, Lfsr1600x32>;

/// XORs into `data` the key stream from block `first` on. Block i of the stream is zeros, encrypted under (i, 0, 0).
fn apply_stream(mem: &KeccakMem, first: u64, data: &mut [u8]) -> Result<(), MemError> {
    let mut stream = vec![[0; BLOCK_LEN]; data.len().div_ceil(BLOCK_LEN)];
    mem.encrypt_blocks(Tweak { i: first, j: 0, k: 0 }, &mut stream)?;
    for (byte, stream_byte) in data.iter_mut().zip(stream.as_flattened()) {
        *byte ^= stream_byte;
    }
    Ok(())
}

fn main() -> Result<(), MemError> {
    // A real key is random, and a real nonce is never used twice with it. The nonce fills the rest of the block.
    let key = [0x42; KEY_LEN];
    let nonce = [0x24; BLOCK_LEN - KEY_LEN];
    let mem = KeccakMem::new(KeccakF1600(Keccak::new()), &key, &nonce)?;

    let message: String = (0..1000).map(|block| format!("{:BLOCK_LEN$}", format!("block {block}"))).collect();
    let mut data = message.clone().into_bytes();
    apply_stream(&mem, 0, &mut data)?;
    println!("encrypted {} bytes, beginning {:02x?}", data.len(), &data[..8]);

    let wanted = 777;
    let place = wanted * BLOCK_LEN..(wanted + 1) * BLOCK_LEN;
    let block = &mut data[place.clone()];
    apply_stream(&mem, wanted as u64, block)?;
    assert_eq!(block, message[place].as_bytes());
    println!("decrypted one block alone: {}", String::from_utf8_lossy(block).trim_end());
    Ok(())
}
