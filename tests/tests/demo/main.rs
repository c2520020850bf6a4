//! The demo behaves as Postulo does, traps included, and the mock holds both sides to the snapshot.

mod contract;
mod faults;
mod reads;
mod refusals;
mod seed;
mod wire;
mod writes;
