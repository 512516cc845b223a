//! Every scheme behind one interface, so that each check is written once. A scheme joins with a line in `list.rs`.

mod aead;
#[cfg(feature = "thorough")]
mod fields;
mod instances;
mod list;
mod mac;
mod residue;

pub use aead::{Cipher, Parts, Way};
pub use cpu::{Buf, Tier, VectorLatency};
pub use list::{aeads, macs};
pub use mac::Authenticator;
pub use residue::stack_used_by;

use crate::reference::{Instance, opp_mro::Over};

/// Builds a keyed object from a key, and an fStr if the scheme has one.
type Constructor<T> = Box<dyn Fn(&[u8], Option<&[u8]>) -> Box<T> + Send + Sync>;

/// One type of AEAD (`T` = `dyn Cipher`) or MAC (`dyn Authenticator`).
pub struct Entry<T: ?Sized> {
    /// The type as users write it.
    pub name: &'static str,
    /// The reference's instance, with a key of the right length.
    pub instance: Instance,
    /// The nonce's length, which is 0 for a MAC.
    pub nonce_len: usize,
    /// The longest message.
    pub max_message: u64,
    /// The longest associated data.
    pub max_header: u64,
    /// Its crate's `backend` function.
    pub backend: fn() -> &'static str,
    new: Constructor<T>,
}

impl<T: ?Sized> Entry<T> {
    /// Sets up a key on the best back end that `tier` allows.
    pub fn keyed(&self, tier: Tier, key: &[u8], fstr: Option<&[u8]>) -> Box<T> {
        tier.limit(|| (self.new)(key, fstr))
    }

    /// The back ends that this CPU can run.
    pub fn backends(&self) -> Vec<(Tier, &'static str)> {
        // p-OMD's `backend` names only the hash's own instructions. Its other kernels go by the tier.
        if self.instance.scheme.starts_with("pomd") {
            return Tier::tested().into_iter().map(|tier| (tier, tier.limit(self.backend))).collect();
        }
        Tier::distinct(self.backend)
    }

    /// The reference under the same key.
    pub fn reference(&self, key: &[u8]) -> crate::reference::Keyed {
        Instance { key: key.to_vec(), ..self.instance.clone() }.keyed()
    }

    /// Whether a vector is for this type.
    pub fn matches(&self, instance: &Instance, nonce_len: usize) -> bool {
        let shape = |of: &Instance| {
            (of.scheme.clone(), of.rounds, of.over.clone(), of.field.clone(), of.key.len(), of.tag_len)
        };
        shape(&self.instance) == shape(instance) && self.nonce_len == nonce_len
    }
}

/// The vectors' name for a scheme, and then its rounds, its field, or its permutation, LFSR and Π. Examples are `"opp 4"`,
/// `"dae Type0"` and `"mro keccak-f800 800/32 example"`.
fn instance(description: &str, key_len: usize, tag_len: usize) -> Instance {
    let words = Vec::from_iter(description.split(' '));
    let mut instance =
        Instance { scheme: words[0].into(), key: vec![0; key_len], tag_len, ..Instance::default() };
    match words[1..] {
        [] => {}
        [rounds @ ("4" | "6")] => instance.rounds = rounds.parse().ok(),
        [field] => instance.field = Some(field.into()),
        [permutation, lfsr, ref parameters @ ..] => {
            let parameters = parameters.concat().into_bytes();
            instance.over = Some(Over { permutation: permutation.into(), lfsr: lfsr.into(), parameters });
        }
    }
    instance
}
