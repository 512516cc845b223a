//! What a release build takes from the stack. Run it with `--release`. A thread that overflows aborts the test.

use cpu::Tier;
use dependent::{Case, KEY_LEN, Setup, memory::remains_of, subjects};
use masked_aead::{
    aead::{Aead, AeadInOut, KeyInit},
    lae_spring::{Lae1, Lae1Mac, Lae2, Lae3, Mac},
    opp_mro::{Mro6, Mrs6, Opp6},
    pomd::{PomdSha256, PomdSha512},
};
use std::{hint::black_box, thread};

const KIB: usize = 1 << 10;

fn runs_on<S: Aead + KeyInit>(stack: usize) {
    fn round_trip(cipher: &impl Aead) {
        for len in [0, 100, 20_000] {
            let sealed = cipher.encrypt(&Default::default(), &vec![7; len][..]).unwrap();
            assert_eq!(cipher.decrypt(&Default::default(), &sealed[..]).unwrap(), vec![7; len]);
        }
    }
    let by_new: fn() = || round_trip(&S::new(&Default::default()));
    let from_slice: fn() = || round_trip(S::new_from_slice(&vec![7; S::key_size()]).as_ref().unwrap());
    // This makes a second copy of the key. Beside two of LAE1's, AVX-512's frames do not fit.
    let unwrapped: fn() =
        || Tier::Vaes256.limit(|| round_trip(&S::new_from_slice(&vec![7; S::key_size()]).unwrap()));
    for body in [by_new, from_slice, unwrapped] {
        thread::Builder::new()
            .name(std::any::type_name::<S>().into())
            .stack_size(stack)
            .spawn(body)
            .unwrap()
            .join()
            .unwrap();
    }
}

#[test]
fn small_threads_seal_open_and_drop() {
    runs_on::<Opp6>(16 * KIB);
    runs_on::<Mro6>(16 * KIB);
    runs_on::<Mrs6>(16 * KIB);
    runs_on::<PomdSha256>(16 * KIB);
    runs_on::<PomdSha512>(16 * KIB);
    runs_on::<Lae1>(128 * KIB);
    runs_on::<Lae3>(64 * KIB);
}

#[test]
fn a_batch_takes_the_stack_that_its_page_states() {
    /// The least that the subject's own frame takes, for its key and its packets.
    const CALLERS: usize = KIB;

    // LAE's batch is a loop, and its key is larger than that.
    for subject in subjects().iter().filter(|subject| !subject.name.starts_with("Lae")) {
        let Some(way) = subject.ways.iter().position(|&way| way == "batch") else { continue };
        for (tier, backend) in subject.backends() {
            let key = dependent::scrambled(KEY_LEN, 7);
            let mut cases = [Case::new(way, vec![0; 30_000])];
            let run = || (subject.run)(&key, Setup::New, &mut cases);
            let used = tier.limit(|| remains_of(64 * KIB, run)).stack.len();
            assert!(used < 32 * KIB + CALLERS, "{} on {backend} takes {used}", subject.name);
        }
    }
}

#[test]
fn lae_from_a_slice_takes_the_stack_that_new_takes() {
    let key = [7; 32];
    let by_new = remains_of(256 * KIB, || _ = black_box(&Lae1::new(black_box(&key.into())))).stack.len();
    let from_slice =
        remains_of(256 * KIB, || _ = black_box(&Lae1::new_from_slice(black_box(&key)))).stack.len();
    assert!(from_slice < by_new + KIB, "{from_slice} against {by_new}");
}

#[test]
fn lae_in_place_fits_a_stack_of_16_kib() {
    let stack_used_by = |body: &mut dyn FnMut()| remains_of(256 * KIB, body).stack.len();
    let (mut data, mut output) = (vec![7; 4000], vec![0; 4127]);
    macro_rules! check {
        ($($type:ident)+) => {$(
            let mut slot = Box::new(None);
            let used = stack_used_by(&mut || {
                let (cipher, nonce) = (Tier::Portable.limit(|| $type::new_in(&mut slot, &[7; 32].into())), [1; 12].into());
                let tag = cipher.encrypt_inout_detached(&nonce, &[2; 300], (&mut data[..]).into()).unwrap();
                cipher.decrypt_inout_detached(&nonce, &[3; 300], (&mut data[..]).into(), &tag).unwrap_err();
                cipher.decrypt_inout_detached(&nonce, &[2; 300], (&mut data[..]).into(), &tag).unwrap();
                let mut header = cipher.start_with_length(&nonce, 300).unwrap();
                header.update(&[2; 300]).unwrap();
                let mut encryptor = header.finish().unwrap().encryptor();
                encryptor.update(&data, &mut output).unwrap();
                assert_eq!(encryptor.finish().1, tag);
                *slot = const { None };
            });
            println!("{} used {used} bytes", stringify!($type));
            assert!((1000..16 << 10).contains(&used));
        )+};
    }
    check!(Lae1 Lae2 Lae3);

    let mut slot = Box::new(None);
    let used = stack_used_by(&mut || {
        let mac = Tier::Portable.limit(|| Lae1Mac::new_in(&mut slot, &[7; 32].into()));
        mac.update(&data);
        std::hint::black_box(mac.finalize_reset());
    });
    assert!((1000..16_000).contains(&used), "the MAC used {used} bytes");
}
