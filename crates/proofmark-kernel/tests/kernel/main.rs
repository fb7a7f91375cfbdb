//! What each rule of the kernel accepts and refuses, and random attempts to make it prove something false.

mod arithmetic;
mod claims;
mod definitions;
mod logic;
mod near;
mod normal_forms;
mod notation;
mod operators;
mod random;
mod regularity;
