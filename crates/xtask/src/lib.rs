//! The benchmarks. They are apart from the other tasks, so that their optimised driver has little
//! to link.

pub mod bench;
