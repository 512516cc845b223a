//! Each crate takes the best back end that the CPU has, with no flags, and all give the same bytes.

#![cfg(not(any(
    masked_aead_backend = "compact",
    masked_aead_backend = "portable",
    masked_aead_backend = "aesni",
    masked_aead_backend = "avx2",
    masked_aead_backend = "vaes256",
)))]

use crate::{
    batches::{Packet, check},
    support::{Subject, is_quick},
};
use std::{collections::BTreeSet, env};
use testkit::{
    catalog::{self, Tier, VectorLatency, Way},
    reference::pattern,
};

/// The back ends that the CPU can run, according to `std`: the crates themselves ask `cpufeatures`.
fn available() -> Vec<&'static str> {
    #[cfg(target_arch = "x86_64")]
    let found = {
        use std::arch::is_x86_feature_detected as has;
        let avx2 = has!("avx2") && has!("bmi1") && has!("bmi2") && has!("pclmulqdq");
        let avx512 = avx2 && has!("avx512f") && has!("avx512vl") && has!("avx512bw");
        let aes = has!("aes") && has!("pclmulqdq") && has!("sse4.1");
        let vaes = aes && has!("vaes") && has!("vpclmulqdq");
        [
            ("avx2", avx2),
            ("avx512", avx512),
            ("avx512+clmul", avx512 && has!("vpclmulqdq")),
            ("aesni", aes),
            ("vaes256", vaes && avx2),
            ("vaes512", vaes && avx512),
            ("sha-ni", has!("sha") && has!("sse4.1")),
        ]
    };
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    let found = {
        use std::arch::is_aarch64_feature_detected as has;
        [
            ("neon", has!("neon")),
            ("neon+clmul", has!("neon") && has!("pmull")),
            ("armv8", has!("aes")),
            ("armv8-sha2", has!("sha2")),
            ("armv8-sha512", has!("sha2") && has!("sha3")),
        ]
    };
    #[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little"))))]
    let found: [(&str, bool); 0] = [];

    found.into_iter().filter_map(|(name, present)| present.then_some(name)).collect()
}

/// A scheme's family, and that family's back ends from the best down. A suffix marks one that needs more of the CPU
/// than others of its name.
fn family_of(scheme: &str) -> (&'static str, &'static [&'static str]) {
    const AES: &[&str] = &["vaes512", "vaes256", "aesni", "armv8"];
    match scheme {
        "opp" | "mro" | "mrs" | "mrso" => ("opp-mro", &["avx512", "avx2", "neon"]),
        "ocb3" | "gocb1" | "gocb2" => ("gocb", AES),
        "paead1" | "paead2" => ("pae", AES),
        "dae" | "daead" => ("dae", AES),
        "pomd-sha256" => ("pomd-sha256", &["sha-ni", "avx2", "armv8-sha2"]),
        "pomd-sha512" => ("pomd-sha512", &["armv8-sha512"]),
        "lae1" | "lae2" | "lae3" => ("lae-spring", &["avx512+clmul", "avx2", "neon+clmul"]),
        _ => panic!("{scheme} needs an order of back ends"),
    }
}

/// Each family, its order of back ends, and the one that it chose.
fn choices() -> BTreeSet<((&'static str, &'static [&'static str]), &'static str)> {
    catalog::aeads()
        .iter()
        .filter(|entry| entry.instance.over.is_none())
        .map(|entry| (family_of(&entry.instance.scheme), (entry.backend)()))
        .collect()
}

#[test]
fn the_best_that_the_cpu_has() {
    let available = available();
    for ((family, order), chosen) in choices() {
        let best = order.iter().find(|name| available.contains(name)).unwrap_or(&"portable");
        assert_eq!(chosen, best.trim_end_matches("+clmul"), "{family}, on a CPU with {available:?}");
    }
}

/// It is quick enough for an emulator, where the reference is not.
#[test]
fn each_gives_the_bytes_of_the_portable_one() {
    /// Headers and messages: under a block, and then past each width of stride with something left over.
    const LENGTHS: [(usize, usize); 6] = [(0, 0), (13, 5), (150, 129), (70, 400), (600, 1111), (2400, 4500)];

    let mut reached = BTreeSet::new();
    let mut kernels = BTreeSet::new();
    for entry in catalog::aeads().iter().filter(|entry| entry.instance.over.is_none()) {
        // Types that differ only in the sizes of nonce and tag share their kernels.
        let of = &entry.instance;
        if !kernels.insert((of.scheme.clone(), of.rounds, of.field.clone(), of.key.len())) && is_quick() {
            continue;
        }
        let portable = Subject::new(entry, Tier::Portable);
        let inputs = LENGTHS.map(|(header_len, len)| (portable.header(header_len), pattern(len, 0)));
        let expected =
            inputs.each_ref().map(|(header, message)| portable.sealed(Way::OneCall(header), message));
        for (tier, backend) in entry.backends() {
            println!("{} on {backend}", entry.name);
            reached.insert(format!("{}={backend}", family_of(&of.scheme).0));
            // Only OPP's family asks for the latency.
            for latency in &VectorLatency::ALL[..if of.rounds.is_some() { 2 } else { 1 }] {
                let subject = latency.assume(|| Subject::new(entry, tier));
                for ((header, message), expected) in inputs.iter().zip(&expected) {
                    assert!(subject.sealed(Way::OneCall(header), message) == *expected);
                    assert!(subject.sealed(Way::Pieces(&[header]), message) == *expected);
                }
                let lengths = (0..19).map(|packet| (packet % 3 * 20, packet * 37));
                check(&subject, &Packet::several(&subject, lengths), |index| index % 7 == 0);
            }
        }
    }

    // A run says what it expects, as in "opp-mro=avx2 gocb=aesni". Were an emulator to lack a feature, both
    // detections would agree, and a back end would go untested.
    for expected in env::var("MASKED_AEAD_BACKENDS").unwrap_or_default().split_whitespace() {
        assert!(reached.contains(expected), "{expected} is not among {reached:?}");
    }
}
