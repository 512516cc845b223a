//! Methods that only a few types have, and that the catalog therefore does not reach.

use crate::{exercise::assert_tracked, taint::secret};
use masked_aead::{
    aead::{AeadInOut, KeyInit, inout::InOutBuf},
    gocb::{Aes128Gocb1, Aes128Gocb2, Aes128Ocb3},
    lae_spring::Lae2,
    lae_spring::hazmat::Spring,
    opp_mro::hazmat::{Mem, Tweak},
    pae::{Aes128Paead1, Aes128Paead2, Aes128VectorPauth, digest::Mac},
};

const LEN: usize = 1999;

fn keyed<T: KeyInit>() -> T {
    T::new_from_slice(&secret(T::key_size())).unwrap()
}

/// Evaluates to the cipher, and the ciphertext and tag that it made.
macro_rules! encrypt_only {
    ($type:ty) => {{
        let (cipher, mut ct) = (keyed::<$type>(), secret(LEN));
        let tag = cipher.encrypt_only(&Default::default(), &[], ct.as_mut_slice().into()).unwrap();
        assert_tracked(&tag);
        (cipher, ct, tag)
    }};
}

macro_rules! reassemble {
    ($type:ty) => {
        let (cipher, ct, mut tag) = encrypt_only!($type);
        for is_right in [true, false] {
            let mut message = cipher.reassembler(&Default::default(), &[], LEN as u64).unwrap();
            message.decrypt_unverified(1024, &mut ct[1024..].to_vec()).unwrap();
            message.decrypt_unverified(0, &mut ct[..1024].to_vec()).unwrap();
            assert_eq!(message.finish(&tag).is_ok(), is_right);
            tag[0] ^= 1;
        }
    };
}

pub fn run() {
    reassemble!(Aes128Ocb3);
    reassemble!(Aes128Gocb1);
    reassemble!(Aes128Gocb2);
    encrypt_only!(Aes128Paead1);
    decrypt_only();
    vector_mac();
    expanded_key();
    bare_primitives();
}

fn decrypt_only() {
    let (cipher, nonce, mut ct) = (keyed::<Aes128Paead2>(), Default::default(), secret(LEN));
    let mut tag = cipher.encrypt_inout_detached(&nonce, &[], ct.as_mut_slice().into()).unwrap();
    for is_right in [true, false] {
        let mut output = ct.clone();
        assert_eq!(cipher.decrypt_only(&nonce, &[], output.as_mut_slice().into(), &tag).is_ok(), is_right);
        let separate = InOutBuf::new(&ct, &mut output).unwrap();
        assert_eq!(cipher.decrypt_only(&nonce, &[], separate, &tag).is_ok(), is_right);
        tag[0] ^= 1;
    }
}

fn vector_mac() {
    let mut mac = keyed::<Aes128VectorPauth>();
    [0, 17, LEN].into_iter().for_each(|len| mac.push(&secret(len)).unwrap());
    assert_tracked(mac.finalize().as_bytes());
}

fn expanded_key() {
    let cipher = Lae2::from_expanded_key(&secret(Lae2::EXPANDED_KEY_LEN)).unwrap();
    assert_tracked(
        &cipher.encrypt_inout_detached(&Default::default(), &[], (&mut [0; LEN][..]).into()).unwrap(),
    );
}

fn bare_primitives() {
    let (spring, inputs) = (Spring::new_from_slice(&secret(32)).unwrap(), secret(48));
    let (mut outputs, mut stream) = (inputs.as_chunks().0.to_vec(), [[0; 16]; 40]);
    spring.evaluate_each(&mut outputs);
    spring.evaluate_counter(&inputs.as_chunks().0[0], 7, &mut stream).unwrap();
    assert_tracked(outputs.as_flattened());
    assert_tracked(stream.as_flattened());

    let (mem, mut block) =
        (Mem::<4>::new(&secret(32).as_chunks().0[0], &[0; 16]), secret(128).as_chunks().0[0]);
    mem.encrypt(Tweak { i: 99, j: 2, k: 1 }, &mut block).unwrap();
    mem.decrypt(Tweak { i: 1, j: 0, k: 0 }, &mut block).unwrap();
    assert_tracked(&block);
}
