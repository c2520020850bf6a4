//! A person's Postulo account.

mod account;
mod adverts;
mod choices;
mod demo;
mod explain;
mod jobs;
mod records;
mod session;
mod writer;

pub(crate) use self::{
    account::{Account, TokenSource},
    adverts::{ADVERTS_A_CALL, Advert},
    choices::Records,
    demo::start_demo,
    explain::{Explain, missing_scope, no_such},
    jobs::Jobs,
    session::Session,
    writer::{Cost, WriteLimits, Writer},
};
