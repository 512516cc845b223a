//! A class for each AEAD alias.

use crate::{
    data::{Data, random_key, unlocked_if_long},
    errors::{InvalidTag, no_pickle},
};
use masked_aead::{
    aead::{AeadInOut, KeyInit, KeySizeUser, Tag, inout::InOutBuf},
    dae, gocb, lae_spring, opp_mro, pae, pomd,
};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyBytes};
use zeroize::Zeroize;

/// One call's inputs.
struct Inputs<'a> {
    nonce: Data<'a>,
    data: Data<'a>,
    associated_data: Data<'a>,
}

/// Any alias.
trait Cipher: Send + Sync {
    fn encrypt<'py>(&self, py: Python<'py>, inputs: Inputs<'_>) -> PyResult<Bound<'py, PyBytes>>;
    fn decrypt<'py>(&self, py: Python<'py>, inputs: Inputs<'_>) -> PyResult<Bound<'py, PyBytes>>;
}

/// `output`, with `input` if that is apart from it.
fn buffer<'a>(input: Option<&'a [u8]>, output: &'a mut [u8]) -> InOutBuf<'a, 'a, u8> {
    match input {
        Some(input) => InOutBuf::new(input, output).expect("they are of one length"),
        None => output.into(),
    }
}

impl<A: AeadInOut + Send + Sync> Cipher for A {
    fn encrypt<'py>(&self, py: Python<'py>, inputs: Inputs<'_>) -> PyResult<Bound<'py, PyBytes>> {
        let (nonce, header) = (inputs.nonce.array(py, "nonce")?, inputs.associated_data.fixed(py)?);
        let len = inputs.data.len();
        PyBytes::new_with(py, len + size_of::<Tag<A>>(), |output| {
            let (output, tag) = output.split_at_mut(len);
            let input = inputs.data.fixed_or_copied(py, 0..len, output)?;
            let seal = || self.encrypt_inout_detached(&nonce, &header, buffer(input, output));
            let refusal =
                |_| PyValueError::new_err("the data or the associated data is too long for this scheme");
            tag.copy_from_slice(&unlocked_if_long(py, len + header.len(), seal).map_err(refusal)?);
            Ok(())
        })
    }

    fn decrypt<'py>(&self, py: Python<'py>, inputs: Inputs<'_>) -> PyResult<Bound<'py, PyBytes>> {
        let refusal = || InvalidTag::new_err("the data, the associated data, the nonce or the key is wrong");
        let (nonce, header) = (inputs.nonce.array(py, "nonce")?, inputs.associated_data.fixed(py)?);
        let mut tag = Tag::<A>::default();
        let len = inputs.data.len().checked_sub(tag.len()).ok_or_else(refusal)?;
        inputs.data.copy_to(py, len, &mut tag)?;
        PyBytes::new_with(py, len, |output| {
            let input = inputs.data.fixed_or_copied(py, 0..len, output)?;
            let open = || self.decrypt_inout_detached(&nonce, &header, buffer(input, output), &tag);
            unlocked_if_long(py, len + header.len(), open).map_err(|_| refusal())
        })
    }
}

/// What every scheme offers.
#[pyclass(frozen, subclass, module = "masked_aead.aead")]
struct Aead(Box<dyn Cipher>);

#[pymethods]
impl Aead {
    /// Returns the ciphertext, and then the tag.
    #[pyo3(signature = (nonce, data, associated_data=None))]
    fn encrypt<'py>(
        &self,
        py: Python<'py>,
        nonce: Data<'_>,
        data: Data<'_>,
        associated_data: Option<Data<'_>>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        self.0.encrypt(py, Inputs { nonce, data, associated_data: associated_data.unwrap_or(Data::EMPTY) })
    }

    /// Returns the plaintext, or raises `InvalidTag`.
    #[pyo3(signature = (nonce, data, associated_data=None))]
    fn decrypt<'py>(
        &self,
        py: Python<'py>,
        nonce: Data<'_>,
        data: Data<'_>,
        associated_data: Option<Data<'_>>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        self.0.decrypt(py, Inputs { nonce, data, associated_data: associated_data.unwrap_or(Data::EMPTY) })
    }

    fn __reduce__(&self) -> PyResult<()> {
        Err(no_pickle())
    }
}

macro_rules! classes {
    ($($family:ident: $($alias:ident)+;)+) => {
        $($(
            #[doc = concat!("The Rust crates' `", stringify!($alias), "`.")]
            #[pyclass(frozen, extends = Aead, module = "masked_aead.aead")]
            struct $alias;

            #[pymethods]
            impl $alias {
                #[classattr]
                const KEY_LEN: usize = size_of::<masked_aead::aead::Key<$family::$alias>>();
                #[classattr]
                const NONCE_LEN: usize = size_of::<masked_aead::aead::Nonce<$family::$alias>>();
                #[classattr]
                const TAG_LEN: usize = size_of::<Tag<$family::$alias>>();

                #[new]
                fn new(py: Python<'_>, key: Data<'_>) -> PyResult<PyClassInitializer<Self>> {
                    let mut key = key.array(py, "key")?;
                    let cipher = Aead(Box::new($family::$alias::new(&key)));
                    key[..].zeroize();
                    Ok(PyClassInitializer::from(cipher).add_subclass(Self))
                }

                /// A new key, from the system's generator.
                #[staticmethod]
                fn generate_key(py: Python<'_>) -> PyResult<Bound<'_, PyBytes>> {
                    random_key::<<$family::$alias as KeySizeUser>::KeySize>(py)
                }
            }
        )+)+

        pub fn add_classes(module: &Bound<'_, PyModule>) -> PyResult<()> {
            $($(module.add_class::<$alias>()?;)+)+
            module.add_class::<Aead>()
        }
    };
}

classes! {
    gocb: Aes128Ocb3 Aes192Ocb3 Aes256Ocb3 Aes128Gocb1 Aes192Gocb1 Aes256Gocb1 Aes128Gocb2 Aes192Gocb2 Aes256Gocb2;
    pae: Aes128Paead1 Aes192Paead1 Aes256Paead1 Aes128Paead2 Aes192Paead2 Aes256Paead2;
    dae: Aes128Dae Aes192Dae Aes256Dae Aes128Daead Aes192Daead Aes256Daead;
    opp_mro: Opp4 Opp6 Mro4 Mro6 Mrs4 Mrs6 Mrso4 Mrso6;
    pomd: PomdSha256 PomdSha512;
    lae_spring: Lae1 Lae2 Lae3;
}
