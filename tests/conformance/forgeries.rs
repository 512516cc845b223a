//! The forgeries of `docs/spec/errata.md`. Each succeeds on a model of the scheme as printed, and
//! the same construction is refused by ours.
//!
//! An attack is a function of one encryption query. The model only encrypts, which is enough: a
//! ciphertext and tag verify exactly when some message encrypts to them.

use masked_aead::aead::consts::U16;
use masked_aead::aead::{AeadInOut, KeyInit, Nonce, Tag};
use masked_aead::gocb::Aes128Gocb1;
use masked_aead::lae_spring::{Lae1, Lae3};
use masked_aead::opp_mro::{Opp4, Opp6};
use masked_aead::pae::{Paead1, Type0};
use testkit::reference::masking::{WEAK_FIELD, double};
use testkit::reference::spring::{KEY_LEN, Spring, expand};
use testkit::reference::{Instance, Sealed, Variant, pattern};

/// One query, and a way to turn its answer into a forgery under the same nonce and A.
struct Attack {
    nonce: Vec<u8>,
    aad: Vec<u8>,
    query: Vec<u8>,
    forge: fn(Sealed) -> Sealed,
}

impl Attack {
    /// Asserts that on the printed scheme the forgery is new, and is the encryption of `message`.
    #[track_caller]
    fn succeeds_as_printed(&self, instance: &Instance, message: &[u8]) {
        let model = instance.keyed_as(Variant::AsPrinted);
        let answer = model.seal(&self.nonce, &self.aad, &self.query);
        let forgery = (self.forge)(answer.clone());
        assert_ne!(forgery, answer);
        assert_eq!(forgery, model.seal(&self.nonce, &self.aad, message));
    }

    /// Asserts that `A` accepts its own answer to the query, and refuses the forgery made from it.
    #[track_caller]
    fn is_refused_by<A: KeyInit + AeadInOut>(&self, key: &[u8]) {
        let cipher = A::new_from_slice(key).unwrap();
        let nonce = Nonce::<A>::try_from(&self.nonce[..]).unwrap();
        let verifies = |Sealed { mut ct, tag }| {
            let tag = Tag::<A>::try_from(&tag[..]).unwrap();
            cipher.decrypt_inout_detached(&nonce, &self.aad, ct.as_mut_slice().into(), &tag).is_ok()
        };

        let mut ct = self.query.clone();
        let tag = cipher.encrypt_inout_detached(&nonce, &self.aad, ct.as_mut_slice().into());
        let tag = tag.unwrap().to_vec();
        let answer = Sealed { ct, tag };
        assert!(verifies(answer.clone()), "the honest ciphertext was refused");
        assert!(!verifies((self.forge)(answer)), "the forgery was accepted");
    }
}

fn instance(scheme: &str, key_len: usize, tag_len: usize) -> Instance {
    Instance { scheme: scheme.into(), key: pattern(key_len, 1), tag_len, ..Instance::default() }
}

/// The printed checksum mask ignores the message's length, so a last block of zeros can be dropped.
#[test]
fn opp_dropped_block() {
    let m_0 = pattern(128, 0);
    let attack = Attack {
        nonce: pattern(16, 50),
        // One whole block, so that the printed tweak's h - 1 is 0.
        aad: pattern(128, 100),
        query: [&m_0[..], &[0; 128]].concat(),
        forge: |mut sealed| {
            sealed.ct.truncate(128);
            sealed
        },
    };
    let mut opp = instance("opp", 32, 32);
    for rounds in [4, 6] {
        opp.rounds = Some(rounds);
        attack.succeeds_as_printed(&opp, &m_0);
    }
    attack.is_refused_by::<Opp4>(&opp.key);
    attack.is_refused_by::<Opp6>(&opp.key);
}

/// The printed masks for i = 64 are those for i = 0, so zeros(1024) has the empty message's tag.
#[test]
fn gocb_a1_wrapped_counter() {
    let attack = Attack {
        nonce: pattern(12, 50),
        aad: vec![],
        query: vec![0; 1024],
        forge: |Sealed { tag, .. }| Sealed { ct: vec![], tag },
    };
    let gocb1 = instance("gocb1", 16, 16);
    attack.succeeds_as_printed(&gocb1, &[]);
    attack.is_refused_by::<Aes128Gocb1>(&gocb1.key);
}

/// The printed MAC sees only the XOR of the last two blocks, in which bits 0 and 127 cancel.
#[test]
fn lae1_cancelling_bits() {
    fn flip(mut x: Vec<u8>) -> Vec<u8> {
        x[0] ^= 0x80;
        x[15] ^= 0x01;
        x
    }

    let attack = Attack {
        nonce: pattern(12, 50),
        aad: vec![],
        query: pattern(31, 0),
        forge: |Sealed { ct, tag }| Sealed { ct: flip(ct), tag },
    };
    let lae1 = instance("lae1", 32, 15);
    attack.succeeds_as_printed(&lae1, &flip(pattern(31, 0)));
    attack.is_refused_by::<Lae1>(&lae1.key);
}

/// As 3·2^127 = 2, the printed tag mask for 253 blocks is the mask of the first block.
#[test]
fn lae3_colliding_masks() {
    // 256 blocks: pad(0000), then zeros.
    let mut query = vec![0; 256 * 127 / 8];
    query[0] = 0b0000_1000;
    // 252 blocks and 4 bits.
    const FORGED_LEN: usize = 4001;
    let message = query[..FORGED_LEN].to_vec();

    let attack = Attack {
        nonce: pattern(12, 50),
        aad: vec![],
        query,
        forge: |Sealed { ct, .. }| Sealed { ct: ct[..FORGED_LEN].to_vec(), tag: ct[..15].to_vec() },
    };
    let lae3 = instance("lae3", 32, 15);
    attack.succeeds_as_printed(&lae3, &message);
    attack.is_refused_by::<Lae3>(&lae3.key);
}

/// LAE3 on whole blocks, without associated data. The reference takes bytes, which most counts of blocks do not fill.
///
/// A block is the low 127 bits of an integer.
struct WholeBlockLae3 {
    variant: Variant,
    spring: Spring,
    nonce: [u8; 12],
}

impl WholeBlockLae3 {
    const BLOCK_BITS: usize = 127;

    /// The ciphertext and the tag, which is not yet cut to bytes.
    fn seal(&self, message: &[u128]) -> (Vec<u128>, u128) {
        let spr = |x: u128| u128::from_be_bytes(self.spring.eval((x << 1).to_be_bytes())) >> 1;
        let twice = |x: u128| u128::from_be_bytes(double(127, &x.to_be_bytes()).try_into().unwrap());
        let delta = spr(self.nonce.iter().fold(0, |n, &byte| n << 8 | u128::from(byte)) << 31);
        let power = |exponent| (0..exponent).fold(delta, |x, _| twice(x));
        // The masks of pair i: its two rounds, and the tag after a whole last block, for odd m and for even m.
        let masks = |i: usize| match self.variant {
            Variant::Specified => [0, 1, 3, 5].map(|role| power(6 * i + role)),
            Variant::AsPrinted => {
                let l = power(i + 1);
                let tag_mask = |l_star| twice(l_star) ^ l_star ^ delta;
                [l, l ^ delta, tag_mask(l), tag_mask(l ^ delta)]
            }
        };

        let (mut ct, mut sum, mut tag_mask) = (vec![], 0, 0);
        for (i, pair) in (1..).zip(message.chunks(2)) {
            let [first_round, second_round, odd_tag, even_tag] = masks(i);
            if let [m_odd, m_even] = *pair {
                let c_first = spr(m_odd ^ first_round) ^ m_even;
                let c_second = spr(c_first ^ second_round) ^ m_odd;
                let is_last = 2 * i == message.len();
                ct.extend(if is_last { [c_second, c_first] } else { [c_first, c_second] });
                tag_mask = even_tag;
            } else {
                ct.push(pair[0] ^ spr(first_round));
                tag_mask = odd_tag;
            }
            sum ^= pair[pair.len() - 1];
        }
        (ct, spr(sum ^ tag_mask))
    }

    /// The whole bytes of these blocks.
    fn bytes(blocks: &[u128]) -> Vec<u8> {
        let bits_of =
            |&block: &u128| (0..Self::BLOCK_BITS).rev().map(move |place| (block >> place) as u8 & 1);
        let bits: Vec<_> = blocks.iter().flat_map(bits_of).collect();
        bits.chunks_exact(8).map(|bits| bits.iter().fold(0, |byte, bit| byte << 1 | bit)).collect()
    }
}

/// As 2^127 = 2^126 + 1, the printed tag masks for 251 blocks and for 250 are equal.
#[test]
fn lae3_dropped_block() {
    let key = pattern(32, 1);
    let nonce = [50; 12];
    let spring = Spring::from_bytes(&expand(b"LAE3", &key, KEY_LEN));
    let [printed, specified] = [Variant::AsPrinted, Variant::Specified].map(|variant| WholeBlockLae3 {
        variant,
        spring: spring.clone(),
        nonce,
    });

    let message: Vec<u128> = (1..=250).collect();
    let verifies = |model: &WholeBlockLae3| {
        let (mut ct, tag) = model.seal(&[&message[..], &[0]].concat());
        ct.pop();
        ct.swap(248, 249);
        let (true_ct, true_tag) = model.seal(&message);
        // Under either masks the forgery decrypts to `message`, so the tag alone decides.
        assert_eq!(ct, true_ct);
        tag == true_tag
    };
    assert!(verifies(&printed));
    assert!(!verifies(&specified));

    // Where the blocks fill whole bytes, the specified model is our LAE3.
    let aligned = &message[..248];
    let (ct, tag) = specified.seal(aligned);
    let mut our_ct = WholeBlockLae3::bytes(aligned);
    let cipher: Lae3 = KeyInit::new_from_slice(&key).unwrap();
    let our_tag = cipher.encrypt_inout_detached(&nonce.into(), &[], our_ct.as_mut_slice().into()).unwrap();
    assert_eq!((our_ct, our_tag.to_vec()), (WholeBlockLae3::bytes(&ct), WholeBlockLae3::bytes(&[tag])));
}

/// Where x^k + x + 1 = 0, Γ_(k+1) = Γ_1 ^ Γ_2, and one block has the checksum of k blocks.
#[test]
fn pae1_weak_field() {
    const K: usize = 214;
    let attack = Attack {
        nonce: pattern(16, 50),
        aad: vec![],
        query: [&128u128.to_be_bytes()[..], &[0; 16 * (K - 1)]].concat(),
        forge: |mut sealed| {
            // C_1 ^ be128(128)
            sealed.ct.truncate(16);
            sealed.ct[15] ^= 128;
            sealed
        },
    };
    let mut pae1 = instance("paead1", 16, 16);
    pae1.field = Some(WEAK_FIELD.into());

    // A single block is XORed with a stream, so encrypting the forged block also decrypts it.
    let model = pae1.keyed();
    let forgery = (attack.forge)(model.seal(&attack.nonce, &[], &attack.query));
    let message = model.seal(&attack.nonce, &[], &forgery.ct).ct;
    attack.succeeds_as_printed(&pae1, &message);

    attack.is_refused_by::<Paead1<aes::Aes128, U16, Type0>>(&pae1.key);
    #[cfg(feature = "thorough")]
    {
        use masked_aead::pae::{Type1, Type2, Type3, Type4};
        attack.is_refused_by::<Paead1<aes::Aes128, U16, Type1>>(&pae1.key);
        attack.is_refused_by::<Paead1<aes::Aes128, U16, Type2>>(&pae1.key);
        attack.is_refused_by::<Paead1<aes::Aes128, U16, Type3>>(&pae1.key);
        attack.is_refused_by::<Paead1<aes::Aes128, U16, Type4>>(&pae1.key);
    }
}
