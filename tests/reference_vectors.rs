//! The reference against every test vector, and against BLAKE2b.

use blake2::Blake2b512;
use serde_json::Value;
use sha2::{Digest, Sha256};
use testkit::reference::masking::{self, Tower};
use testkit::reference::spring::{self, Spring};
use testkit::reference::vectors::{self, bytes, primitives};
use testkit::reference::{Keyed, gocb, lae, opp_mro, pattern};

/// Checks the rows of a file whose scheme starts with `prefix`, of which there must be `count`.
fn check_rows(file_stem: &str, prefix: &str, count: usize) {
    let mut rows = vectors::rows(file_stem);
    rows.retain(|row| row.instance.scheme.starts_with(prefix));
    assert_eq!(rows.len(), count);
    for row in rows {
        let keyed = row.instance.keyed();
        let nonce = row.nonce.as_deref().unwrap_or_default();
        row.check(|aad, headers, msg| match headers {
            Some(headers) => keyed.seal_with_headers(nonce, headers, msg),
            None => keyed.seal(nonce, aad, msg),
        });
    }
}

fn name(row: &Value) -> &str {
    row["name"].as_str().unwrap()
}

fn iterate(steps: usize, x: Vec<u8>, step: impl Fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    (0..steps).fold(x, |x, _| step(&x))
}

#[test]
fn opp_mro_rows() {
    check_rows("opp-mro", "", 96);
    check_rows("opp-short-tags", "", 24);
    check_rows("any-permutation", "", 56);
}

#[test]
fn gocb_rows() {
    check_rows("gocb", "", 70);
}

#[test]
fn pae_rows() {
    check_rows("pae", "", 138);
}

#[test]
fn dae_rows() {
    check_rows("dae", "", 84);
}

#[test]
fn pomd_rows() {
    check_rows("pomd", "", 110);
}

#[test]
fn lae1_rows() {
    check_rows("lae-spring", "lae1", 16);
}

#[test]
fn lae2_rows() {
    check_rows("lae-spring", "lae2", 12);
}

#[test]
fn lae3_rows() {
    check_rows("lae-spring", "lae3", 12);
}

#[test]
fn no_row_is_left_out() {
    assert_eq!(vectors::all_rows().len(), 96 + 70 + 138 + 84 + 110 + 16 + 12 + 12);
}

#[test]
#[should_panic(expected = "tag of ocb3")]
fn a_wrong_tag_fails_the_check() {
    let row = &vectors::rows("gocb")[0];
    row.check(|aad, _, msg| {
        let mut sealed = row.instance.keyed().seal(row.nonce.as_ref().unwrap(), aad, msg);
        sealed.tag[0] ^= 1;
        sealed
    });
}

#[test]
fn lae_from_expanded_keys() {
    for row in vectors::rows("lae-spring").iter().filter(|row| row.msg_len == 1) {
        let instance = &row.instance;
        let (label, len) = lae::key_stream(&instance.scheme);
        let expanded = spring::expand(label, &instance.key, len);
        let keyed = Keyed::lae_from_expanded(&instance.scheme, instance.tag_len, &expanded);
        row.check(|aad, _, msg| keyed.seal(row.nonce.as_deref().unwrap_or_default(), aad, msg));
    }
}

#[test]
fn random_reads() {
    let reads = vectors::reads();
    assert_eq!(reads.len(), 30);
    for read in reads {
        let msg = pattern(read.ct.len(), 0);
        let ct = read.instance.keyed().encrypt_range(&read.nonce, read.offset, &msg);
        assert_eq!(ct, read.ct, "{} at {}", read.instance.scheme, read.offset);
    }
}

#[test]
fn mem_gives_the_blocks_of_opp() {
    for read in vectors::reads().iter().filter(|read| read.instance.scheme == "opp" && read.ct.len() >= 128) {
        let (rounds, key) = (read.instance.rounds.unwrap(), &read.instance.key);
        let tweak = (read.offset / 128, 0, 1);
        assert_eq!(opp_mro::mem(rounds, key, &read.nonce, tweak, &pattern(128, 0)), read.ct[..128]);
    }
}

#[test]
fn tower_fields() {
    for row in primitives("tower") {
        let (field, x) = (Tower::parse(name(&row)), bytes(&row, "in"));
        assert_eq!(field.psi(&x), bytes(&row, "next"), "{row}");
        assert_eq!(field.psi_inverse(&x), bytes(&row, "prev"), "{row}");
        assert_eq!(iterate(1000, x, |x| field.psi(x)), bytes(&row, "after_1000"), "{row}");
    }
}

#[test]
fn fields_written_out() {
    assert_eq!(Tower::parse("1,1,86"), Tower::parse("Type0"));
    assert_eq!(Tower::parse("32,a000021,a"), Tower::parse("Type3"));
}

#[test]
fn lfsrs() {
    for row in primitives("lfsr") {
        let (name, x, after) = (name(&row), bytes(&row, "in"), bytes(&row, "after_5000"));
        if ["512/32", "1024/64"].contains(&name) {
            assert_eq!(masking::jump(name, 5000, &x), after, "{name}");
        }
        assert_eq!(iterate(5000, x, |x| masking::lfsr(name, x)), after, "{name}");
    }
}

#[test]
fn doubling() {
    for row in primitives("double") {
        let bits = name(&row).parse().unwrap();
        let after = iterate(1000, bytes(&row, "in"), |x| masking::double(bits, x));
        assert_eq!(after, bytes(&row, "after_1000"), "{row}");
    }
}

#[test]
fn aes_round_hashes() {
    for row in primitives("aes1") {
        let v = row["v"].as_u64().unwrap().try_into().unwrap();
        assert_eq!(gocb::aes1(&bytes(&row, "f"), v), bytes(&row, "out"));
    }
    for row in primitives("aes2") {
        let v = row["v"].as_u64().unwrap().try_into().unwrap();
        assert_eq!(gocb::aes2(&bytes(&row, "f"), &bytes(&row, "g"), v), bytes(&row, "out"));
    }
}

#[test]
fn spring_function() {
    for row in primitives("spring") {
        let key = spring::expand(b"SPRG", &bytes(&row, "seed"), spring::KEY_LEN);
        assert_eq!(Sha256::digest(&key).to_vec(), bytes(&row, "expanded_sha256"));
        let (spring, x) = (Spring::from_bytes(&key), bytes(&row, "in").try_into().unwrap());
        assert_eq!(Value::from(spring.coefficients(x)), row["coefficients"]);
        assert_eq!(spring.eval(x).to_vec(), bytes(&row, "out"));
    }
}

#[test]
fn permutation() {
    for row in primitives("permutation") {
        let rounds = row["rounds"].as_u64().unwrap() as usize;
        assert_eq!(opp_mro::permute(rounds, &bytes(&row, "in")), bytes(&row, "out"));
    }
}

/// BLAKE2b-512 of zeros(128) is one compression, in which every message word is zero.
#[test]
fn twelve_rounds_are_the_core_of_blake2b() {
    const IV: [u64; 8] = [
        0x6a09e667f3bcc908,
        0xbb67ae8584caa73b,
        0x3c6ef372fe94f82b,
        0xa54ff53a5f1d36f1,
        0x510e527fade682d1,
        0x9b05688c2b3e6c1f,
        0x1f83d9abfb41bd6b,
        0x5be0cd19137e2179,
    ];
    let mut v = [IV, IV].concat();
    v[0] ^= 0x0101_0040; // The parameters: depth 1, fanout 1, no key, 64 bytes of output.
    v[12] ^= 128; // The bytes hashed so far.
    v[14] ^= u64::MAX; // The last block.

    let before: Vec<u8> = v.iter().flat_map(|word| word.to_le_bytes()).collect();
    let after = opp_mro::permute(12, &before);
    let hash: Vec<u8> = (0..64).map(|i| before[i] ^ after[i] ^ after[64 + i]).collect();
    assert_eq!(hash, Blake2b512::digest([0; 128]).to_vec());
}
