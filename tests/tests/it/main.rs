//! The product as its users meet it. One binary, because linking many is slow.

mod agenda;
mod arguments;
mod audit;
mod briefings;
mod canary;
mod cleaning;
mod client;
mod command_line;
mod connection;
mod documents;
mod lifecycle;
mod long_replies;
mod oauth;
mod people;
mod port;
mod reads;
mod recording;
mod snapshots;
mod support;
mod tool_list;
mod whole_search;
mod write_limits;
mod writes;
