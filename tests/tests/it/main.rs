//! The product as its users meet it. One binary, because linking many is slow.

mod arguments;
mod canary;
mod cleaning;
mod client;
mod command_line;
mod connection;
mod lifecycle;
mod long_replies;
mod reads;
mod snapshots;
mod support;
mod tool_list;
mod write_limits;
mod writes;
