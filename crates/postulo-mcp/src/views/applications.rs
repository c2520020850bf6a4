//! Applications and their timelines.

use postulo_client::{
    applications::{Application, ApplicationDetail, Event},
    ids::ApplicationId,
};

use super::{ROW, labels, schedule};
use crate::{
    object,
    reply::{View, day, label, prose},
};

/// The call that gives an application whole.
pub fn call(id: ApplicationId) -> View {
    object! { "tool": "get_application", "application_id": id }
}

/// What tells one application from another.
pub fn name(application: &Application) -> View {
    object! {
        "id": application.id,
        "company": label(&application.listing.company.name),
        "title": label(&application.listing.title),
        "status": &application.status,
    }
}

pub fn row(application: &Application) -> View {
    facts(application).shortened(ROW, call(application.id))
}

fn facts(application: &Application) -> View {
    let priority = match application.priority {
        1 => Some("low"),
        3 => Some("high"),
        _ => None,
    };
    name(application).and(object! {
        "applied": application.applied_at.map(day),
        "deadline": application.deadline,
        "next_interview": application.next_interview_at,
        "closed": application.closed_at.map(day),
        "end_reason": application.end_reason.as_ref(),
        "priority": priority,
        "company_id": application.listing.company.id,
        "tags": labels(&application.tags),
    })
}

/// All but the lists that hang from it.
pub fn head(application: &ApplicationDetail) -> View {
    facts(&application.into()).and(object! {
        "listing_id": application.listing.id,
        "channel": application.channel.as_ref(),
        "ended_at_stage": application.last_stage.as_ref(),
        "contact_id": application.contact_id,
        "referred_by_id": application.referred_by_id,
        "through_agency_id": application.through_agency_id,
        "link": &application.web_url,
    })
}

pub fn detail(application: &ApplicationDetail) -> View {
    // The note of an ending is normally the body of its entry as well.
    let repeated = application
        .events
        .iter()
        .any(|event| event.body == application.end_note);
    head(application).and(object! {
        "end_note": (!repeated).then(|| prose(&application.end_note)),
        "sent_document_ids": View::list(application.sent_document_ids.iter().copied()),
        "interviews": View::list(application.interviews.iter().map(schedule::interview)),
        "offers": View::list(application.offers.iter().map(schedule::offer)),
        "reminders": View::list(application.reminders.iter().map(schedule::reminder)),
        "events": View::list(application.events.iter().map(event)),
    })
}

pub fn event(event: &Event) -> View {
    // Postulo words the summary of a status change from the two statuses.
    let summary = event.to_status.is_none().then(|| label(&event.summary));
    object! {
        "at": event.occurred_at,
        "kind": &event.kind,
        "from": event.from_status.as_ref(),
        "to": event.to_status.as_ref(),
        "end_reason": event.end_reason.as_ref(),
        "by": label(&event.actor),
        "summary": summary,
        "body": prose(&event.body),
    }
}
