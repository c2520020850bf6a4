//! `/offers`.

use super::Call;
use super::paging::{newest_first, page};
use crate::json::{Money, Object, object};
use crate::problem::Result;
use crate::reply::Reply;
use crate::store::{Offer, Row};

pub fn list(call: &mut Call) -> Result<Reply> {
    let application = call.query.id("application")?;
    let rows = call
        .store
        .offers
        .iter()
        .filter(|row| application.is_none_or(|id| row.application_id == id));
    page(call, rows, newest_first, render)
}

pub fn get(call: &mut Call) -> Result<Reply> {
    Ok(Reply::ok(render(call, call.store.offers.get(call.id)?)))
}

pub fn render(call: &Call, row: &Row<Offer>) -> Object {
    let periods_a_year = match row.period {
        "month" => 12,
        "day" => 220,
        "hour" => 1680,
        _ => 1,
    };
    object! {
        "id": row.id, "application_id": row.application_id,
        "base_amount": row.base_amount, "currency": row.currency, "period": row.period,
        "yearly_amount": row.base_amount.map(|amount| Money(amount.0 * periods_a_year)),
        "variable_pay": row.variable_pay, "equity": row.equity, "benefits": row.benefits,
        "location": row.location, "holidays": row.holidays,
        "starts_on": row.starts_on, "answer_by": row.answer_by, "notes": row.notes,
        "reminder_id": row.reminder_id,
        "web_url": call.link("applications", row.application_id),
        "created_at": row.created_at, "updated_at": row.updated_at,
    }
}
