//! What an open file holds, for one thread at a time.

use pyo3::{
    exceptions::{PyRuntimeError, PyValueError},
    prelude::*,
    sync::MutexExt,
};
use std::sync::{
    Mutex, MutexGuard, PoisonError,
    atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

const NOBODY: usize = 0;

pub struct State<T> {
    value: Mutex<Option<T>>,
    /// The thread that holds the lock.
    holder: AtomicUsize,
    is_closed: AtomicBool,
}

impl<T> State<T> {
    pub fn new(value: T) -> Self {
        Self { value: Mutex::new(Some(value)), holder: NOBODY.into(), is_closed: false.into() }
    }

    /// It never waits.
    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Relaxed)
    }

    pub fn check_open(&self) -> PyResult<()> {
        if self.is_closed() { Err(closed()) } else { Ok(()) }
    }

    #[inline]
    pub fn with<R>(&self, py: Python<'_>, work: impl FnOnce(&mut T) -> PyResult<R>) -> PyResult<R> {
        work(self.lock(py)?.value.as_mut().ok_or_else(closed)?)
    }

    /// Gives the value to the one caller who closes the file.
    pub fn close(&self, py: Python<'_>) -> PyResult<Option<T>> {
        let mut held = self.lock(py)?;
        self.is_closed.store(true, Relaxed);
        Ok(held.value.take())
    }

    /// Never drops the value, nor whatever it holds.
    pub fn leak(&mut self) {
        std::mem::forget(self.value.get_mut().unwrap_or_else(PoisonError::into_inner).take());
    }

    #[inline]
    fn lock(&self, py: Python<'_>) -> PyResult<Held<'_, T>> {
        thread_local!(static MARK: u8 = const { 0 });
        let this_thread = MARK.with(|mark| std::ptr::from_ref(mark).addr());
        // A signal's handler can run while the inner file is being called, and would wait for itself.
        if self.holder.load(Relaxed) == this_thread {
            return Err(PyRuntimeError::new_err("reentrant call on an encrypted file"));
        }
        let value = self.value.lock_py_attached(py).map_err(|_| closed())?;
        self.holder.store(this_thread, Relaxed);
        Ok(Held { value, holder: &self.holder })
    }
}

struct Held<'a, T> {
    value: MutexGuard<'a, Option<T>>,
    holder: &'a AtomicUsize,
}

impl<T> Drop for Held<'_, T> {
    fn drop(&mut self) {
        self.holder.store(NOBODY, Relaxed);
    }
}

fn closed() -> PyErr {
    PyValueError::new_err("I/O operation on closed file")
}
