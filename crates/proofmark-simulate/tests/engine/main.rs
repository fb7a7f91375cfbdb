//! Tests of the simulation engine through its public interface.

mod confidence;
mod distributions;
mod functions;
mod reproducible;
