//! The committed vectors.

use crate::support::{is_emulated, sealed};
use masked_aead::{
    lae_spring::{self, hazmat::Spring},
    masking::NamedField,
    opp_mro,
    pae::{self, KeyInit, Mac, Pauth, VectorMac},
};
use testkit::catalog::Way;
use testkit::reference::{
    Sealed,
    vectors::{Row, bytes, primitives},
};

/// Checks a row on every type that it describes, and counts those.
fn check(
    row: &Row,
    aeads: &[crate::support::Aead],
    macs: &[testkit::catalog::Entry<dyn testkit::catalog::Authenticator>],
) -> usize {
    let (key, fstr) = (&row.instance.key, row.instance.fstr.as_deref());
    let Some(nonce) = &row.nonce else {
        let entries = macs.iter().filter(|entry| entry.matches(&row.instance, 0));
        return entries
            .inspect(|entry| {
                for (tier, backend) in entry.backends() {
                    println!("{} on {backend}", entry.name);
                    let mac = std::cell::RefCell::new(entry.keyed(tier, key, fstr));
                    row.check(|_, _, message| {
                        let mut tag = vec![0; row.instance.tag_len];
                        mac.borrow_mut().update(message);
                        mac.borrow_mut().finish(&mut tag);
                        Sealed { ct: Vec::new(), tag }
                    });
                }
            })
            .count();
    };
    let entries = aeads.iter().filter(|entry| entry.matches(&row.instance, nonce.len()));
    entries
        .inspect(|entry| {
            for (tier, backend) in entry.backends() {
                println!("{} on {backend}", entry.name);
                let cipher = entry.keyed(tier, key, fstr);
                row.check(|header, headers, message| {
                    sealed(
                        entry,
                        &*cipher,
                        nonce,
                        headers.map_or(Way::OneCall(header), Way::Headers),
                        message,
                    )
                });
            }
        })
        .count()
}

fn check_vector_mac(row: &Row) {
    fn over<F: NamedField>(row: &Row) {
        let (key, fstr) = (&row.instance.key[..], row.instance.fstr.as_deref().unwrap_or(&[0; 16]));
        for (tier, _) in testkit::catalog::Tier::distinct(pae::backend) {
            let mac = tier.limit(|| {
                Pauth::<aes::Aes128, F>::with_fstr(key.try_into().unwrap(), fstr.try_into().unwrap())
            });
            row.check(|_, strings, _| {
                let mut mac = VectorMac::from(mac.clone());
                strings.unwrap().iter().for_each(|string| mac.push(string).unwrap());
                Sealed { ct: Vec::new(), tag: mac.finalize().into_bytes().to_vec() }
            });
        }
    }
    match row.instance.field.as_deref() {
        Some("Type0") => over::<pae::Type0>(row),
        #[cfg(feature = "thorough")]
        Some("Type2") => over::<pae::Type2>(row),
        field => panic!("no vector MAC over {field:?}"),
    }
}

/// Whether a row's type has no alias, and is in the catalog only with the feature `thorough`.
fn has_generic_kernels(row: &Row) -> bool {
    row.instance.field.as_ref().is_some_and(|field| field != "Type0")
        || row.instance.over.as_ref().is_some_and(|over| over.permutation == "keccak-f1600")
}

fn check_file(name: &str) {
    let (aeads, macs) = (testkit::catalog::aeads(), testkit::catalog::macs());
    let mut rows = testkit::reference::vectors::rows(name);
    rows.retain(|row| cfg!(feature = "thorough") || !has_generic_kernels(row));
    assert!(!rows.is_empty());
    for row in rows.iter().filter(|row| !is_emulated() || row.sweep.is_none() && row.msg_len < 50_000) {
        if row.nonce.is_none() && row.header_lens.is_some() {
            check_vector_mac(row);
            continue;
        }
        assert!(check(row, &aeads, &macs) > 0, "the catalog has no type for {:?}", row.instance);
    }
}

/// A test for each file, so that they run side by side.
macro_rules! files {
    ($($stem:ident)+) => {$(
        #[test]
        fn $stem() {
            check_file(&stringify!($stem).replace('_', "-"));
        }
    )+};
}

files!(opp_mro opp_short_tags any_permutation gocb pae dae pomd lae_spring);

#[test]
fn spring() {
    for (tier, backend) in testkit::catalog::Tier::distinct(lae_spring::backend) {
        for row in primitives("spring") {
            let spring = tier.limit(|| Spring::new_from_slice(&bytes(&row, "seed")).unwrap());
            assert_eq!(
                spring.evaluate(&bytes(&row, "in").try_into().unwrap())[..],
                bytes(&row, "out"),
                "{backend}"
            );
        }
    }
}

#[test]
fn permutation() {
    let rows = primitives("permutation");
    assert_eq!(rows.len(), 2);
    for row in &rows {
        let permute =
            if row["rounds"] == 4 { opp_mro::hazmat::permute::<4> } else { opp_mro::hazmat::permute::<6> };
        let mut block = bytes(row, "in").try_into().unwrap();
        permute(&mut block);
        assert_eq!(block[..], bytes(row, "out"));
    }
}
