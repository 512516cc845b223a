//! A suite is a type in Rust, and a string in Python.

use pyo3::{PyResult, exceptions::PyValueError};

/// A value for whichever suite was asked for.
#[derive(Clone, Copy)]
pub enum BySuite<Ocb3, Opp6, Mro6, Daead> {
    Ocb3(Ocb3),
    Opp6(Opp6),
    Mro6(Mro6),
    Daead(Daead),
}

/// The suite alone.
pub type Choice = BySuite<(), (), (), ()>;

impl Choice {
    pub fn named(name: &str) -> PyResult<Self> {
        match name {
            "ocb3" => Ok(Self::Ocb3(())),
            "opp6" => Ok(Self::Opp6(())),
            "mro6" => Ok(Self::Mro6(())),
            "daead" => Ok(Self::Daead(())),
            // It is not repeated, since it may be a key in the wrong place.
            _ => Err(PyValueError::new_err("the suite must be 'ocb3', 'opp6', 'mro6' or 'daead'")),
        }
    }
}

impl<Ocb3, Opp6, Mro6, Daead> BySuite<Ocb3, Opp6, Mro6, Daead> {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Ocb3(_) => "ocb3",
            Self::Opp6(_) => "opp6",
            Self::Mro6(_) => "mro6",
            Self::Daead(_) => "daead",
        }
    }
}

/// The type of `chunked` with this name, over any suite.
macro_rules! of_any_suite {
    ($type:ident) => {
        $crate::suite::BySuite<
            masked_aead::chunked::$type<masked_aead::chunked::Aes256Ocb3>,
            masked_aead::chunked::$type<masked_aead::chunked::Opp6>,
            masked_aead::chunked::$type<masked_aead::chunked::Mro6>,
            masked_aead::chunked::$type<masked_aead::chunked::Aes256Daead>,
        >
    };
}

/// Evaluates `body` on the value. It may name `same`, which wraps another value as one of the same suite.
macro_rules! with_suite {
    ($any:expr, |$value:pat_param, $same:pat_param| $body:expr) => {
        with_suite!(@each [Ocb3 Opp6 Mro6 Daead] $any, $value, $same, $body)
    };
    ($any:expr, |$value:pat_param| $body:expr) => {
        with_suite!(@each [Ocb3 Opp6 Mro6 Daead] $any, $value, $body)
    };
    (@each [$($suite:ident)+] $any:expr, $value:pat, $same:pat, $body:expr) => {
        match $any {
            $($crate::suite::BySuite::$suite($value) => {
                let $same = $crate::suite::BySuite::$suite;
                $body
            })+
        }
    };
    (@each [$($suite:ident)+] $any:expr, $value:pat, $body:expr) => {
        match $any {
            $($crate::suite::BySuite::$suite($value) => $body,)+
        }
    };
}

pub(crate) use {of_any_suite, with_suite};
