//! Defined words. The reader writes each out where it is used, so the kernel has no rule for them.
//!
//! A [`definition`] is kept as text, and its sets may be any sets. For each way of filling those in it is read again,
//! to an [`instance`] in variables of its own. A use puts its terms for the variables: see [`apply`].

mod apply;
mod convention;
mod definition;
mod feature;
mod instance;
mod kinds;
mod uses;

pub(crate) use definition::{Meaning, meanings};
pub(super) use feature::{Feature, expect_quantity, named_side};
