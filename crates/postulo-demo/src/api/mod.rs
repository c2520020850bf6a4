//! The operations, one module per resource.

mod applications;
mod captures;
mod companies;
mod documents;
mod insights;
mod interviews;
mod letters;
mod listings;
mod offers;
mod paging;
mod reminders;
mod resumes;
mod routes;
mod search;

use jiff::Timestamp;
use jiff::civil::Date;

pub use routes::dispatch;

use crate::input::Fields;
use crate::json::{Object, object};
use crate::problem::Result;
use crate::reply::Reply;
use crate::store::{Change, Store};
use crate::{Options, Version, time};

/// Everything that an operation can see of one request.
pub struct Call<'a> {
    pub store: &'a mut Store,
    pub options: &'a Options,
    /// False for a back door, which no scope or limit applies to.
    pub by_token: bool,
    pub version: Version,
    pub now: Timestamp,
    /// What links start with.
    pub base: String,
    /// The id in the path, which the router fills in.
    pub id: i64,
    pub query: Fields,
    pub body: &'a [u8],
    pub idempotency_key: Option<&'a str>,
}

impl Call<'_> {
    fn body(&self) -> Result<Fields> {
        Fields::body(self.body, self.version)
    }

    fn change(&self) -> Change {
        Change {
            at: self.now,
            actor: if self.by_token { "API token Demo" } else { "" },
        }
    }

    fn today(&self) -> Date {
        time::date_in(&self.store.zone, self.now)
    }

    /// Since 0.5, a token without `read` is shown less of what other scopes answer.
    fn shows_details(&self) -> bool {
        !self.by_token || self.version < Version::V0_5 || self.options.has_scope("read")
    }

    /// The address of a record's page in the web interface.
    fn link(&self, section: &str, id: i64) -> String {
        format!("{}/{section}/{id}/", self.base)
    }

    fn company_ref(&self, id: i64) -> Object {
        object! { "id": id, "name": self.store.company_name(id) }
    }
}

fn me(call: &mut Call) -> Result<Reply> {
    let mut scopes = call.options.scopes.clone();
    scopes.sort();
    Ok(Reply::ok(object! { call.version;
        "name": "Demo",
        "owner": if call.shows_details() { crate::seed::EMAIL } else { "" },
        "scopes": scopes,
        [V0_4] "time_zone": call.options.time_zone,
        "expires_at": call.options.token_expires_at,
        "last_used_at": call.now,
    }))
}
