//! A column's cipher under each key, and the layout of a cell: id ‖ N ‖ C ‖ T. DAE's N is empty.

use super::{
    Packed,
    window::{Entry, by_length},
};
use crate::{CellError, Error, Keys, keys::KEY_LEN};
use dae::aead::{Key, KeyInit, Nonce, Tag};
use mode::{Buf, Depth, Job, batch::Batch, without_residue};
use std::mem;
use zeroize::Zeroizing;

const INFO_PREFIX: &[u8] = b"masked-aead column\0";
const ID_LEN: usize = 4;

type Id = [u8; ID_LEN];

pub struct Ciphers<A> {
    /// In the order of the keys. Each is boxed, since a vector that grows would leave copies behind.
    ciphers: Vec<(Id, Box<A>)>,
    /// Their indices, in the order of their ids.
    by_id: Vec<usize>,
}

/// A cell, taken apart.
struct Cell<'a, A: Batch> {
    id: Id,
    nonce: &'a Nonce<A>,
    ciphertext: &'a [u8],
    tag: &'a Tag<A>,
}

impl<A: Batch + KeyInit> Ciphers<A> {
    const NONCE_LEN: usize = size_of::<Nonce<A>>();
    const TAG_LEN: usize = size_of::<Tag<A>>();
    pub const OVERHEAD: usize = ID_LEN + Self::NONCE_LEN + Self::TAG_LEN;

    pub fn derive(keys: &Keys, kind: u8, context: &[u8]) -> Self {
        let ciphers = Vec::from_iter(keys.roots().map(|root| {
            without_residue(Depth::Deep, || {
                let mut derived = [0; KEY_LEN + ID_LEN];
                root.expand(&[INFO_PREFIX, &[kind], context], &mut derived);
                let (key, id) = derived.split_last_chunk::<ID_LEN>().expect("the id is last");
                // Every cell shows the id.
                (id.map(cpu::declassify), Box::new(A::new(<&Key<A>>::try_from(key).expect("it is AES-256"))))
            })
        }));
        let mut by_id = Vec::from_iter(0..ciphers.len());
        by_id.sort_by_key(|&index| ciphers[index].0);
        Self { ciphers, by_id }
    }

    pub fn count(&self) -> usize {
        self.ciphers.len()
    }

    /// The indices of the keys with this id. Two keys share one only by chance.
    fn with_id(&self, id: Id) -> impl Iterator<Item = usize> {
        let first = self.by_id.partition_point(|&index| self.ciphers[index].0 < id);
        self.by_id[first..].iter().copied().take_while(move |&index| self.ciphers[index].0 == id)
    }

    #[inline(always)]
    fn parse(cell: &[u8]) -> Option<Cell<'_, A>> {
        let (id, rest) = cell.split_first_chunk()?;
        let (nonce, rest) = rest.split_at_checked(Self::NONCE_LEN)?;
        let (ciphertext, tag) = rest.split_at(rest.len().checked_sub(Self::TAG_LEN)?);
        Some(Cell { id: *id, nonce: nonce.try_into().ok()?, ciphertext, tag: tag.try_into().ok()? })
    }

    #[inline(always)]
    fn id_of(cell: &[u8]) -> Option<Id> {
        Self::parse(cell).map(|cell| cell.id)
    }

    /// Starts `cell`, and returns the job that goes on from there and the place for its tag.
    #[inline(always)]
    fn start_cell<'a>(
        id: Id,
        nonce: &'a [u8],
        entry: Entry<'a>,
        cell: &'a mut [u8],
    ) -> (Job<'a>, &'a mut Tag<A>) {
        let (start, rest) = cell.split_at_mut(ID_LEN + Self::NONCE_LEN);
        start[..ID_LEN].copy_from_slice(&id);
        start[ID_LEN..].copy_from_slice(nonce);
        let (ciphertext, tag) = rest.split_at_mut(entry.bytes.len());
        let buffer = Buf::new(entry.bytes, ciphertext).expect("split at the value's length");
        let job = Job { nonce, header: entry.row, buffer, received_tag: &[] };
        (job, tag.try_into().expect("the tag is the rest"))
    }

    pub fn seal(
        &self,
        key_index: usize,
        nonce: &Nonce<A>,
        row: &[u8],
        value: &[u8],
    ) -> Result<Vec<u8>, Error> {
        let (id, cipher) = &self.ciphers[key_index];
        let mut cell = vec![0; value.len() + Self::OVERHEAD];
        let (job, tag) = Self::start_cell(*id, nonce, Entry { row, bytes: value }, &mut cell);
        *tag = cipher.encrypt_inout_detached(nonce, row, job.buffer).or(Err(Error::TooLong))?;
        Ok(cell)
    }

    /// The index of the cell's key, and its value.
    pub fn open(&self, row: &[u8], cell: &[u8]) -> Result<(usize, Vec<u8>), Error> {
        let mut value = vec![0; cell.len().saturating_sub(Self::OVERHEAD)];
        Ok((self.open_into(Entry { row, bytes: cell }, &mut value)?, value))
    }

    /// The value, unless the cell is under the sealing key.
    pub fn open_if_stale(&self, row: &[u8], cell: &[u8]) -> Result<Option<Zeroizing<Vec<u8>>>, Error> {
        let (key_index, value) = self.open(row, cell)?;
        Ok(Some(Zeroizing::new(value)).filter(|_| key_index != 0))
    }

    fn open_into(&self, entry: Entry<'_>, value: &mut [u8]) -> Result<usize, Error> {
        let cell = Self::parse(entry.bytes).ok_or(Error::AlteredCell)?;
        let mut refusal = Error::WrongKeyOrContext;
        for index in self.with_id(cell.id) {
            let buffer = Buf::new(cell.ciphertext, value).expect("it has the value's length");
            if self.ciphers[index].1.decrypt_inout_detached(cell.nonce, entry.row, buffer, cell.tag).is_ok() {
                return Ok(index);
            }
            refusal = Error::AlteredCell;
        }
        Err(refusal)
    }

    /// Adds the window's cells to `cells`. `nonces` has one for each, end to end.
    pub fn seal_window(&self, nonces: &[u8], window: &[Entry<'_>], cells: &mut Packed) -> Result<(), Error> {
        let (id, cipher) = &self.ciphers[0];
        let mut places = cells.extend(window.iter().map(|entry| entry.bytes.len() + Self::OVERHEAD));
        let jobs = by_length(window).into_iter().map(usize::from).map(|index| {
            let nonce = &nonces[index * Self::NONCE_LEN..][..Self::NONCE_LEN];
            Self::start_cell(*id, nonce, window[index], mem::take(&mut places[index]))
        });
        cipher.seal_jobs(jobs).or(Err(Error::TooLong))
    }

    /// Adds the window's values to `values`.
    pub fn open_window(&self, window: &[Entry<'_>], values: &mut Packed) -> Result<(), CellError> {
        let earlier = values.len();
        let mut places =
            values.extend(window.iter().map(|entry| entry.bytes.len().saturating_sub(Self::OVERHEAD)));

        // One batch for each id, of which there is one, or two during a rotation.
        let mut waiting = by_length(window);
        let mut refused = Vec::new();
        while let Some(&first) = waiting.first() {
            let id = Self::id_of(window[usize::from(first)].bytes);
            let mut batch = mem::take(&mut waiting);
            if window.iter().any(|entry| Self::id_of(entry.bytes) != id) {
                waiting.extend(
                    batch.extract_if(.., |index| Self::id_of(window[usize::from(*index)].bytes) != id),
                );
            }
            refused.extend(match id.and_then(|id| self.with_id(id).next()) {
                Some(key_index) => self.open_batch(key_index, window, &mut places, &batch),
                None => batch,
            });
        }

        // Alone, a cell is tried under every key with its id, and its error has a name.
        refused.sort_unstable();
        refused.into_iter().map(usize::from).try_for_each(|index| {
            let outcome = self.open_into(window[index], values.place(earlier + index));
            outcome.map(drop).map_err(|cause| CellError { index: earlier + index, cause })
        })
    }

    /// Opens the window's cells at `indices`, which have this key's id. Returns the indices of those that it refuses.
    fn open_batch(
        &self,
        key_index: usize,
        window: &[Entry<'_>],
        places: &mut [&mut [u8]],
        indices: &[u16],
    ) -> Vec<u16> {
        let jobs = indices.iter().map(|&index| {
            let entry = window[usize::from(index)];
            let cell = Self::parse(entry.bytes).expect("it has an id");
            let buffer = Buf::new(cell.ciphertext, mem::take(&mut places[usize::from(index)]));
            let buffer = buffer.expect("it has the value's length");
            Job { nonce: cell.nonce, header: entry.row, buffer, received_tag: cell.tag }
        });
        let mut verdicts = vec![Ok(()); indices.len()];
        if self.ciphers[key_index].1.open_jobs(jobs, &mut verdicts).is_ok() {
            return Vec::new();
        }
        indices
            .iter()
            .zip(verdicts)
            .filter_map(|(&index, verdict)| verdict.is_err().then_some(index))
            .collect()
    }
}
