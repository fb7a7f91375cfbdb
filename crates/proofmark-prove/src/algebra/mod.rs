//! Polynomial inequalities over atoms: an exact simplex over products of known facts.

mod elimination;
mod poly;
mod products;
mod row;
mod simplex;
mod squares;
mod system;

pub(crate) use elimination::Elimination;
pub(crate) use poly::{Atom, Atoms, Mono, Poly};
pub(crate) use products::{Guide, Reach};
pub(crate) use row::Row;
pub(crate) use system::System;
