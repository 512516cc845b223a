//! The AES round that GOCB's masks are made of, against the vectors' aes1 and aes2.

use aes_kernels::{Block, Cipher, Keyed, with_cipher};
use cpu::Tier;
use testkit::reference::vectors::{bytes, primitives};

#[test]
fn on_every_back_end() {
    for (tier, backend) in Tier::distinct(aes_kernels::backend) {
        let key = tier.limit(|| Keyed::<aes::Aes128>::new(&[0; 16].into()));
        let round = |state: Block| {
            with_cipher!(key.forward(), |it| it.first(it.round([it.splat(state)], it.splat(Block::ZERO))[0]))
        };
        for row in primitives("aes1") {
            let v = [row["v"].as_u64().unwrap() as u8; 16];
            assert_eq!(
                round(Block::filled(&bytes(&row, "f")) ^ v.into()).bytes()[..],
                bytes(&row, "out"),
                "{backend}"
            );
        }
        for row in primitives("aes2") {
            let v = (row["v"].as_u64().unwrap() as u32).to_le_bytes().repeat(4);
            let [f, g, v] = [bytes(&row, "f"), bytes(&row, "g"), v].map(|bytes| Block::filled(&bytes));
            assert_eq!(round(g ^ round(f ^ v)).bytes()[..], bytes(&row, "out"), "{backend}");
        }
    }
}
