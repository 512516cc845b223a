#![doc = include_str!("../README.md")]

mod bits;
mod bounds;
pub mod catalog;
mod game;
mod masks;
mod modes;
mod plan;
mod primitives;
mod real;
mod replay;
mod scheme;
mod search;
mod symbolic;
mod world;

pub use bounds::{Bounds, Stage};
pub use masks::Field;
pub use plan::{Length, Plan, Query, Shape};
pub use real::Real;
pub use scheme::{Fault, Mode, Pae, Rounds, Scheme};
pub use search::{Report, search, search_plan};
pub use symbolic::Branching;
