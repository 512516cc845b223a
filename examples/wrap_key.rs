//! Wraps a key under another, and unwraps it: `cargo run --example wrap_key`.

use masked_aead::{
    aead::{Aead, Generate, Key, KeyInit, Nonce, Payload, consts::U0},
    dae::{Daead, aes::Aes256},
    opp_mro::Opp6,
};
use zeroize::Zeroizing;

/// A random key never repeats, so wrapping it needs no nonce.
type KeyWrap = Daead<Aes256, U0>;

fn main() -> anyhow::Result<()> {
    let master_key = Zeroizing::new(Key::<KeyWrap>::try_generate()?.0);
    let data_key = Zeroizing::new(Key::<Opp6>::try_generate()?.0);
    let (wrap, no_nonce) = (KeyWrap::new((&*master_key).into()), Nonce::<KeyWrap>::default());

    // The label is authenticated but not stored: it ties the key to its purpose.
    let wrapped = wrap.encrypt(&no_nonce, Payload { msg: &*data_key, aad: b"backups" })?;
    println!("wrapped {} bytes into {}: {}", data_key.len(), wrapped.len(), hex::encode(&wrapped));

    let unwrapped = Zeroizing::new(wrap.decrypt(&no_nonce, Payload { msg: &wrapped, aad: b"backups" })?);
    anyhow::ensure!(*unwrapped == *data_key, "another key came back");
    println!("unwrapped with the label \"backups\": the same key");

    let mislabelled = wrap.decrypt(&no_nonce, Payload { msg: &wrapped, aad: b"mail" });
    anyhow::ensure!(mislabelled.is_err(), "the wrong label was accepted");
    println!("unwrapped with the label \"mail\": refused");
    Ok(())
}
