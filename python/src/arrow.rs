//! Reading and writing Arrow's buffers. `masked_aead/_arrow.py` brings every array to the form used here.

use crate::data::{Data, bytes_view, part_of};
use pyo3::{exceptions::PyValueError, prelude::*};
use std::ops::Range;

/// Another thread could write to Arrow's memory, so it is copied out, about this much at a time. With its results
/// and a slice's offsets, that keeps a call under 1 MB.
const RUN_LEN: usize = 64 << 10;

const INTEGER_LEN: usize = size_of::<i64>();

/// Arrow's offsets, and whether they have 64 bits and not 32.
#[derive(FromPyObject)]
pub struct Offsets<'py> {
    #[pyo3(item(0))]
    buffer: Bound<'py, PyAny>,
    #[pyo3(item(1))]
    is_large: bool,
}

impl Offsets<'_> {
    fn read(&self) -> PyResult<Vec<usize>> {
        let data: Data<'_> = self.buffer.extract()?;
        let bytes = data.fixed(self.buffer.py())?;
        Ok(match self.is_large {
            false => bytes.as_chunks().0.iter().map(|&offset| u32::from_ne_bytes(offset) as usize).collect(),
            true => bytes.as_chunks().0.iter().map(|&offset| u64::from_ne_bytes(offset) as usize).collect(),
        })
    }

    /// Overwrites the offsets from `index` on.
    pub fn write(&self, index: usize, offsets: &[usize]) -> PyResult<()> {
        fn write_as<const LEN: usize>(
            buffer: &Bound<'_, PyAny>,
            index: usize,
            offsets: impl Iterator<Item = [u8; LEN]>,
        ) -> PyResult<()> {
            store(buffer, index * LEN, Vec::from_iter(offsets).as_flattened())
        }
        match self.is_large {
            false => {
                write_as(&self.buffer, index, offsets.iter().map(|&offset| (offset as u32).to_ne_bytes()))
            }
            true => {
                write_as(&self.buffer, index, offsets.iter().map(|&offset| (offset as u64).to_ne_bytes()))
            }
        }
    }
}

/// Whether the value at an index is not null. `is_null` has a byte for each value, or none.
pub fn is_value(is_null: &[u8], index: usize) -> bool {
    is_null.get(index).is_none_or(|&flag| flag == 0)
}

/// Clears the bits of a slice's nulls in an array's validity bitmap. The slice starts at `first_index`.
#[pyfunction]
pub fn mark_nulls(validity: &Bound<'_, PyAny>, first_index: usize, is_null: Data<'_>) -> PyResult<()> {
    const BITS: usize = u8::BITS as usize;

    let py = validity.py();
    let (bitmap, is_null) = (validity.extract::<Data<'_>>()?, is_null.fixed(py)?);
    let (start, first_bit) = (first_index / BITS, first_index % BITS);
    let mut bytes = vec![0; (first_bit + is_null.len()).div_ceil(BITS)];
    if start.saturating_add(bytes.len()) > bitmap.len() {
        return Err(PyValueError::new_err("the bitmap is too short"));
    }
    bitmap.copy_to(py, start, &mut bytes)?;
    for (bit, &flag) in (first_bit..).zip(&*is_null) {
        bytes[bit / BITS] &= !(u8::from(flag != 0) << (bit % BITS));
    }
    store(validity, start, &bytes)
}

/// An array of strings: its offsets, and its data.
pub struct Strings<'a> {
    pub offsets: Vec<usize>,
    pub data: Data<'a>,
}

impl<'a> Strings<'a> {
    pub fn new((offsets, data): (Offsets<'_>, Data<'a>)) -> PyResult<Self> {
        let offsets = offsets.read()?;
        if !offsets.is_sorted() || offsets.last().is_none_or(|&end| end > data.len()) {
            return Err(PyValueError::new_err("the array's offsets do not fit its data"));
        }
        Ok(Self { offsets, data })
    }

    /// The end of the run of strings from `start` on, which has one at least.
    pub fn end_of_run(&self, start: usize) -> usize {
        let later = &self.offsets[start + 1..];
        start + later.partition_point(|&end| end - self.offsets[start] <= RUN_LEN).max(1)
    }

    /// A function that gives each string of `run` by its index.
    pub fn by_index<'s>(
        &'s self,
        py: Python<'_>,
        run: &Range<usize>,
        scratch: &'s mut Vec<u8>,
    ) -> PyResult<impl Fn(usize) -> &'s [u8] + Sync + 's> {
        let first = self.offsets[run.start];
        let (offsets, bytes) =
            (&self.offsets, self.data.fixed_range(py, first..self.offsets[run.end], scratch)?);
        Ok(move |index: usize| &bytes[offsets[index] - first..offsets[index + 1] - first])
    }
}

/// Rows, as strings. Integers come as their native bytes, with no offsets, and no bytes at all mean that there are no rows.
pub fn rows_from<'a>(
    py: Python<'_>,
    count: usize,
    rows: (Option<Offsets<'_>>, Data<'a>),
    scratch: &'a mut Vec<u8>,
) -> PyResult<Strings<'a>> {
    let (Some(offsets), data) = rows else {
        let integers = rows.1.fixed(py)?;
        scratch.extend(integers.as_chunks().0.iter().flat_map(|&row| i64::from_ne_bytes(row).to_be_bytes()));
        let row_len = if scratch.is_empty() { 0 } else { INTEGER_LEN };
        return Ok(Strings {
            offsets: (0..=count).map(|index| index * row_len).collect(),
            data: Data::Fixed(scratch),
        });
    };
    Strings::new((offsets, data))
}

/// Copies `bytes` into a buffer that can be written, from `start` on.
pub fn store(buffer: &Bound<'_, PyAny>, start: usize, bytes: &[u8]) -> PyResult<()> {
    let py = buffer.py();
    let Some((view, _)) = bytes_view(buffer)?.filter(|_| !bytes.is_empty()) else { return Ok(()) };
    part_of(&view, start, bytes.len())?.copy_from_slice(py, bytes)
}
