//! Many short values under one derived key: `docs/spec/storage.md`, "Columns".

mod ciphers;
mod nonces;
mod packed;
mod window;

pub use packed::Packed;

use crate::{CellError, Error, Keys};
use ciphers::Ciphers;
use dae::{Aes256Dae, Daead, aead::consts::U12, aes::Aes256};
use nonces::Nonces;
use std::fmt;
use window::{Entry, in_windows};
use zeroize::ZeroizeOnDrop;

/// The numbers go into the derivation, so they never change.
const RANDOMISED: u8 = 1;
const DETERMINISTIC: u8 = 2;

/// Columns. The *context* names the column, as `users/email` does, and its cells open under no other.
impl Keys {
    /// A column whose cells show only the lengths of their values.
    pub fn column(&self, context: &[u8]) -> Column {
        Column(Ciphers::derive(self, RANDOMISED, context))
    }

    /// A column in which equal values have equal cells, so that rows can be looked up, joined and grouped by them.
    ///
    /// **It shows which values are equal, and so how common each is.**
    pub fn deterministic_column(&self, context: &[u8]) -> DeterministicColumn {
        DeterministicColumn(Ciphers::derive(self, DETERMINISTIC, context))
    }
}

/// Turns values into *cells*, which are 32 bytes longer, and back.
///
/// The *row* is any bytes that name a value's place, such as its primary key, and may be empty. A cell opens in no other.
///
/// ```
/// let column = storage::Keys::generate()?.column(b"users/email");
/// let rows = [7u64, 8].map(u64::to_be_bytes);
/// let cells = column.encrypt_all(rows.iter().zip(["ada@example.com", "bob@example.com"]))?;
/// let values = column.decrypt_all(rows.iter().zip(cells.iter()))?;
/// assert_eq!(values.get(1), Some(&b"bob@example.com"[..]));
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Column(Ciphers<Daead<Aes256, U12>>);

impl Column {
    /// The bytes by which a cell is longer than its value.
    pub const OVERHEAD: usize = Ciphers::<Daead<Aes256, U12>>::OVERHEAD;

    /// Seals one value, under the sealing key.
    ///
    /// # Errors
    /// [`Error::NoRandomness`].
    pub fn encrypt(&self, row: &[u8], value: &[u8]) -> Result<Vec<u8>, Error> {
        self.0.seal(0, &nonces::random()?.into(), row, value)
    }

    /// Verifies and decrypts one cell.
    ///
    /// # Errors
    /// [`Error::WrongKeyOrContext`] or [`Error::AlteredCell`].
    pub fn decrypt(&self, row: &[u8], cell: &[u8]) -> Result<Vec<u8>, Error> {
        self.0.open(row, cell).map(|(_, value)| value)
    }

    /// Verifies a cell, and gives it under the sealing key, or `None` if it is already.
    ///
    /// # Errors
    /// Those of [`decrypt`](Self::decrypt) and [`encrypt`](Self::encrypt).
    pub fn rotate(&self, row: &[u8], cell: &[u8]) -> Result<Option<Vec<u8>>, Error> {
        self.0.open_if_stale(row, cell)?.map(|value| self.encrypt(row, &value)).transpose()
    }

    /// Seals many values, each given with its row. It is many times quicker than a loop.
    ///
    /// # Errors
    /// [`Error::NoRandomness`].
    pub fn encrypt_all(
        &self,
        pairs: impl IntoIterator<Item = (impl AsRef<[u8]>, impl AsRef<[u8]>)>,
    ) -> Result<Packed, Error> {
        let mut nonces = Nonces::new()?;
        in_windows(pairs, |window, cells| self.seal_window(&mut nonces, window, cells))
    }

    /// Verifies and decrypts many cells, each given with its row.
    ///
    /// # Errors
    /// The first cell that is refused, with its index. No value is then returned.
    pub fn decrypt_all(
        &self,
        pairs: impl IntoIterator<Item = (impl AsRef<[u8]>, impl AsRef<[u8]>)>,
    ) -> Result<Packed, CellError> {
        in_windows(pairs, |window, values| self.open_window(window, values))
    }

    // These two are not generic, so they are compiled here, and optimised even if the caller's crate is not.
    fn seal_window(
        &self,
        nonces: &mut Nonces,
        window: &[Entry<'_>],
        cells: &mut Packed,
    ) -> Result<(), Error> {
        self.0.seal_window(nonces.next(window.len()), window, cells)
    }

    fn open_window(&self, window: &[Entry<'_>], values: &mut Packed) -> Result<(), CellError> {
        self.0.open_window(window, values)
    }
}

/// Turns values into *cells*, which are 20 bytes longer, and back. **Equal values give equal cells.**
///
/// There are no rows, so a cell that is moved to another row still opens.
pub struct DeterministicColumn(Ciphers<Aes256Dae>);

const NO_ROW: &[u8] = &[];

impl DeterministicColumn {
    /// The bytes by which a cell is longer than its value.
    pub const OVERHEAD: usize = Ciphers::<Aes256Dae>::OVERHEAD;

    /// Seals one value, under the sealing key.
    ///
    /// # Errors
    /// [`Error::TooLong`], for a value of over 2^50 bytes.
    pub fn encrypt(&self, value: &[u8]) -> Result<Vec<u8>, Error> {
        self.0.seal(0, &Default::default(), NO_ROW, value)
    }

    /// The value's cell under each key, the sealing key's first. A look-up for any of them works during a rotation.
    ///
    /// # Errors
    /// Those of [`encrypt`](Self::encrypt).
    pub fn candidates(&self, value: &[u8]) -> Result<Vec<Vec<u8>>, Error> {
        (0..self.0.count()).map(|index| self.0.seal(index, &Default::default(), NO_ROW, value)).collect()
    }

    /// Verifies and decrypts one cell.
    ///
    /// # Errors
    /// [`Error::WrongKeyOrContext`] or [`Error::AlteredCell`].
    pub fn decrypt(&self, cell: &[u8]) -> Result<Vec<u8>, Error> {
        self.0.open(NO_ROW, cell).map(|(_, value)| value)
    }

    /// Verifies a cell, and gives it under the sealing key, or `None` if it is already.
    ///
    /// # Errors
    /// Those of [`decrypt`](Self::decrypt).
    pub fn rotate(&self, cell: &[u8]) -> Result<Option<Vec<u8>>, Error> {
        self.0.open_if_stale(NO_ROW, cell)?.map(|value| self.encrypt(&value)).transpose()
    }

    /// Seals many values. It is many times quicker than a loop.
    ///
    /// # Errors
    /// Those of [`encrypt`](Self::encrypt).
    pub fn encrypt_all(&self, values: impl IntoIterator<Item: AsRef<[u8]>>) -> Result<Packed, Error> {
        in_windows(values.into_iter().map(|value| (NO_ROW, value)), |window, cells| {
            self.seal_window(window, cells)
        })
    }

    /// Verifies and decrypts many cells.
    ///
    /// # Errors
    /// The first cell that is refused, with its index. No value is then returned.
    pub fn decrypt_all(&self, cells: impl IntoIterator<Item: AsRef<[u8]>>) -> Result<Packed, CellError> {
        in_windows(cells.into_iter().map(|cell| (NO_ROW, cell)), |window, values| {
            self.open_window(window, values)
        })
    }

    fn seal_window(&self, window: &[Entry<'_>], cells: &mut Packed) -> Result<(), Error> {
        self.0.seal_window(&[], window, cells)
    }

    fn open_window(&self, window: &[Entry<'_>], values: &mut Packed) -> Result<(), CellError> {
        self.0.open_window(window, values)
    }
}

impl fmt::Debug for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Column").finish_non_exhaustive()
    }
}

impl fmt::Debug for DeterministicColumn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DeterministicColumn").finish_non_exhaustive()
    }
}

impl ZeroizeOnDrop for Column {}
impl ZeroizeOnDrop for DeterministicColumn {}
