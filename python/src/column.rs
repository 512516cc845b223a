//! Columns. `masked_aead/_columns.py` checks the arguments, and `_arrow.py` brings every Arrow array to the one form read here.

use crate::{
    data::{Data, bytes_view, to_bytes},
    errors::{no_pickle, raise_in_cell, raise_plainly},
    keys::Keys,
    records::Bytes,
};
use masked_aead::storage::{self, CellError, DeterministicColumn, Error, Packed};
use pyo3::{buffer::PyBuffer, exceptions::PyValueError, prelude::*, types::PySlice};
use std::ops::Range;

/// Another thread could write to Arrow's memory, so it is copied out, about this much at a time.
const RUN_LEN: usize = 128 << 10;

const INTEGER_LEN: usize = size_of::<i64>();

enum Kind {
    Randomised(storage::Column),
    Deterministic(DeterministicColumn),
}

/// A column of either kind. A deterministic one ignores its rows.
#[pyclass(frozen, module = "masked_aead._native")]
pub struct Column(Kind);

/// A `large_binary` array: its offsets, and its data.
struct Strings<'a> {
    offsets: Vec<usize>,
    data: Data<'a>,
}

impl<'a> Strings<'a> {
    fn new(py: Python<'_>, (offsets, data): (Data<'_>, Data<'a>)) -> PyResult<Self> {
        let offsets = offsets.fixed(py)?;
        let offsets =
            Vec::from_iter(offsets.as_chunks().0.iter().map(|&offset| u64::from_ne_bytes(offset) as usize));
        if !offsets.is_sorted() || offsets.last().is_none_or(|&end| end > data.len()) {
            return Err(PyValueError::new_err("the array's offsets do not fit its data"));
        }
        Ok(Self { offsets, data })
    }

    /// The end of the run of strings from `start` on, which has one at least.
    fn end_of_run(&self, start: usize) -> usize {
        let later = &self.offsets[start + 1..];
        start + later.partition_point(|&end| end - self.offsets[start] <= RUN_LEN).max(1)
    }

    /// A function that gives each string of `run` by its index.
    fn by_index<'s>(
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
fn rows_from<'a>(
    py: Python<'_>,
    count: usize,
    rows: (Option<Data<'_>>, Data<'a>),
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
    Strings::new(py, (offsets, data))
}

/// Copies `bytes` into a buffer that can be written, from `start` on.
fn store(buffer: &Bound<'_, PyAny>, start: usize, bytes: &[u8]) -> PyResult<()> {
    let py = buffer.py();
    let Some((view, _)) = bytes_view(buffer)?.filter(|_| !bytes.is_empty()) else { return Ok(()) };
    let place = view.get_item(PySlice::new(py, start as isize, (start + bytes.len()) as isize, 1))?;
    PyBuffer::get(&place)?.copy_from_slice(py, bytes)
}

impl Column {
    fn crypt_all<'a>(
        &self,
        seals: bool,
        pairs: impl Iterator<Item = (&'a [u8], &'a [u8])>,
    ) -> Result<Packed, CellError> {
        let of_no_cell = |cause: Error| CellError { index: 0, cause };
        match (&self.0, seals) {
            (Kind::Randomised(column), true) => column.encrypt_all(pairs).map_err(of_no_cell),
            (Kind::Randomised(column), false) => column.decrypt_all(pairs),
            (Kind::Deterministic(column), true) => {
                column.encrypt_all(pairs.map(|pair| pair.1)).map_err(of_no_cell)
            }
            (Kind::Deterministic(column), false) => column.decrypt_all(pairs.map(|pair| pair.1)),
        }
    }
}

#[pymethods]
impl Column {
    #[new]
    fn new(py: Python<'_>, keys: &Keys, context: Data<'_>, is_deterministic: bool) -> PyResult<Self> {
        let context = context.fixed(py)?;
        Ok(Self(match is_deterministic {
            false => Kind::Randomised(keys.0.column(&context)),
            true => Kind::Deterministic(keys.0.deterministic_column(&context)),
        }))
    }

    #[getter]
    fn overhead(&self) -> usize {
        match self.0 {
            Kind::Randomised(_) => storage::Column::OVERHEAD,
            Kind::Deterministic(_) => DeterministicColumn::OVERHEAD,
        }
    }

    fn encrypt<'py>(&self, py: Python<'py>, value: Data<'_>, row: Data<'_>) -> PyResult<Bytes<'py>> {
        let cell = match &self.0 {
            Kind::Randomised(column) => column.encrypt(&row.fixed(py)?, &value.fixed(py)?),
            Kind::Deterministic(column) => column.encrypt(&value.fixed(py)?),
        };
        to_bytes(py, &cell.map_err(raise_plainly)?)
    }

    fn decrypt<'py>(&self, py: Python<'py>, cell: Data<'_>, row: Data<'_>) -> PyResult<Bytes<'py>> {
        let value = match &self.0 {
            Kind::Randomised(column) => column.decrypt(&row.fixed(py)?, &cell.fixed(py)?),
            Kind::Deterministic(column) => column.decrypt(&cell.fixed(py)?),
        };
        to_bytes(py, &value.map_err(raise_plainly)?)
    }

    fn rotate<'py>(&self, py: Python<'py>, cell: Data<'_>, row: Data<'_>) -> PyResult<Option<Bytes<'py>>> {
        let rotated = match &self.0 {
            Kind::Randomised(column) => column.rotate(&row.fixed(py)?, &cell.fixed(py)?),
            Kind::Deterministic(column) => column.rotate(&cell.fixed(py)?),
        };
        rotated.map_err(raise_plainly)?.map(|cell| to_bytes(py, &cell)).transpose()
    }

    fn candidates<'py>(&self, py: Python<'py>, value: Data<'_>) -> PyResult<Vec<Bytes<'py>>> {
        let Kind::Deterministic(column) = &self.0 else {
            return Err(PyValueError::new_err("only a deterministic column has candidates"));
        };
        column
            .candidates(&value.fixed(py)?)
            .map_err(raise_plainly)?
            .iter()
            .map(|cell| to_bytes(py, cell))
            .collect()
    }

    /// Seals or opens a slice of a column, which starts at `first_index`. `is_null` has a byte for each value, or none.
    ///
    /// The results go to `output` from `output_start` on. It returns where each ends there, as 64-bit integers.
    #[allow(clippy::too_many_arguments, reason = "they are Arrow's buffers")]
    fn transform<'py>(
        &self,
        seals: bool,
        first_index: usize,
        values: (Data<'_>, Data<'_>),
        is_null: Data<'_>,
        rows: (Option<Data<'_>>, Data<'_>),
        output: &Bound<'py, PyAny>,
        mut output_start: usize,
    ) -> PyResult<Bytes<'py>> {
        let py = output.py();
        let (values, is_null) = (Strings::new(py, values)?, is_null.fixed(py)?);
        let count = values.offsets.len() - 1;
        let (mut integers, mut value_scratch, mut row_scratch) = (Vec::new(), Vec::new(), Vec::new());
        let rows = rows_from(py, count, rows, &mut integers)?;
        if rows.offsets.len() != count + 1 || rows.offsets[count] > rows.data.len() {
            return Err(PyValueError::new_err("there must be one row for each value"));
        }
        let is_value = |index: &usize| is_null.get(*index).is_none_or(|&flag| flag == 0);

        let mut ends = Vec::with_capacity(count);
        while ends.len() < count {
            let run = ends.len()..values.end_of_run(ends.len()).min(rows.end_of_run(ends.len()));
            let (row_at, value_at) =
                (rows.by_index(py, &run, &mut row_scratch)?, values.by_index(py, &run, &mut value_scratch)?);
            let indices = run.clone().filter(is_value);
            let results = py.detach(|| {
                self.crypt_all(seals, indices.clone().map(|index| (row_at(index), value_at(index))))
            });
            let (bytes, offsets) = results
                .map_err(|error| {
                    let index = first_index + indices.clone().nth(error.index).unwrap_or(run.start);
                    raise_in_cell(py, CellError { index, ..error })
                })?
                .into_parts();

            store(output, output_start, &bytes)?;
            let mut values_so_far = 0;
            ends.extend(run.map(|index| {
                values_so_far += usize::from(is_value(&index));
                ((output_start + offsets[values_so_far]) as u64).to_ne_bytes()
            }));
            output_start += bytes.len();
        }
        to_bytes(py, ends.as_flattened())
    }

    fn __reduce__(&self) -> PyResult<()> {
        Err(no_pickle())
    }
}
