//! Columns. `masked_aead/_columns.py` checks the arguments.

use crate::{
    arrow::{Offsets, Strings, is_value, rows_from, store},
    data::{Data, to_bytes},
    errors::{no_pickle, raise_in_cell, raise_plainly},
    keys::Keys,
    records::Bytes,
};
use masked_aead::storage::{self, CellError, DeterministicColumn, Error, Packed};
use pyo3::{exceptions::PyValueError, prelude::*};

enum Kind {
    Randomised(storage::Column),
    Deterministic(DeterministicColumn),
}

/// A column of either kind. A deterministic one ignores its rows.
#[pyclass(frozen, module = "masked_aead._native")]
pub struct Column(Kind);

impl Column {
    fn overhead(&self) -> usize {
        match self.0 {
            Kind::Randomised(_) => storage::Column::OVERHEAD,
            Kind::Deterministic(_) => DeterministicColumn::OVERHEAD,
        }
    }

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

    /// The bytes that [`transform`](Self::transform) writes for a slice.
    fn output_len(
        &self,
        py: Python<'_>,
        seals: bool,
        values: (Offsets<'_>, Data<'_>),
        is_null: Data<'_>,
    ) -> PyResult<usize> {
        let (offsets, is_null, overhead) =
            (Strings::new(values)?.offsets, is_null.fixed(py)?, self.overhead());
        let lens = offsets.windows(2).map(|ends| ends[1] - ends[0]);
        let lens = lens.enumerate().filter(|&(index, _)| is_value(&is_null, index)).map(|(_, len)| len);
        // A cell that is too short will be refused when its turn comes.
        Ok(lens.map(|len| if seals { len + overhead } else { len.saturating_sub(overhead) }).sum())
    }

    /// Seals or opens a slice of a column, which starts at `first_index`.
    ///
    /// The results go to the output's data from `output_start` on, and their ends to its offsets. It returns the last end.
    #[allow(clippy::too_many_arguments, reason = "they are Arrow's buffers")]
    fn transform<'py>(
        &self,
        seals: bool,
        first_index: usize,
        values: (Offsets<'_>, Data<'_>),
        is_null: Data<'_>,
        rows: (Option<Offsets<'_>>, Data<'_>),
        output: (Offsets<'py>, Bound<'py, PyAny>),
        mut output_start: usize,
    ) -> PyResult<usize> {
        let (output_offsets, output_data) = output;
        let py = output_data.py();
        let (values, is_null) = (Strings::new(values)?, is_null.fixed(py)?);
        let count = values.offsets.len() - 1;
        let (mut integers, mut value_scratch, mut row_scratch) = (Vec::new(), Vec::new(), Vec::new());
        let rows = rows_from(py, count, rows, &mut integers)?;
        // Integer rows get their offsets from `count`, so only their data shows how many there are.
        if rows.offsets.len() != count + 1 || rows.offsets[count] > rows.data.len() {
            return Err(PyValueError::new_err("there must be one row for each value"));
        }

        let mut ends = Vec::with_capacity(count);
        while ends.len() < count {
            let run = ends.len()..values.end_of_run(ends.len()).min(rows.end_of_run(ends.len()));
            let (row_at, value_at) =
                (rows.by_index(py, &run, &mut row_scratch)?, values.by_index(py, &run, &mut value_scratch)?);
            // Collected, so that the call knows their number and makes room only once.
            let mut indices = Vec::from_iter(run.clone());
            if !is_null.is_empty() {
                indices.retain(|&index| is_value(&is_null, index));
            }
            let results = py.detach(|| {
                self.crypt_all(seals, indices.iter().map(|&index| (row_at(index), value_at(index))))
            });
            let (bytes, offsets) = results
                .map_err(|error| {
                    let index = first_index + indices.get(error.index).unwrap_or(&run.start);
                    raise_in_cell(py, CellError { index, ..error })
                })?
                .into_parts();

            store(&output_data, output_start, &bytes)?;
            let mut values_so_far = 0;
            ends.extend(run.map(|index| {
                values_so_far += usize::from(is_value(&is_null, index));
                output_start + offsets[values_so_far]
            }));
            output_start += bytes.len();
        }
        output_offsets.write(first_index + 1, &ends)?;
        Ok(output_start)
    }

    fn __reduce__(&self) -> PyResult<()> {
        Err(no_pickle())
    }
}
