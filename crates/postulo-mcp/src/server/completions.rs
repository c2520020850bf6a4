//! Suggestions for the arguments of prompts and resources.

use std::collections::HashSet;

use rmcp::model::{CompleteRequestParams, CompleteResult, CompletionInfo};

use super::{Exchange, prompts, resources};
use crate::{
    sources::postulo::Session,
    text::{Words, clean_label, fits_label},
};

/// The most that the protocol allows.
const SUGGESTIONS: usize = 100;

pub async fn complete(exchange: Exchange, request: CompleteRequestParams) -> CompleteResult {
    let person = &exchange.call.person;
    let prompt =
        prompts::offered(person).find(|prompt| Some(prompt.name) == request.r#ref.as_prompt_name());
    let template = resources::offered(person)
        .find(|template| Some(template.uri) == request.r#ref.as_resource_uri());
    let records = prompt
        .and_then(|prompt| Some(prompt.argument.as_ref()?.records))
        .or(template.map(|template| template.records));
    let Some(records) = records else {
        return CompleteResult::default();
    };
    let choices = async { Session::open(&exchange.call).await?.choices(records).await };
    let Ok(choices) = choices.await else {
        return CompleteResult::default();
    };

    let typed = request.argument.value.trim_start_matches('#');
    let (words, by_id) = (
        Words::new(typed),
        !typed.is_empty() && typed.bytes().all(|byte| byte.is_ascii_digit()),
    );
    let matching = choices.iter().filter(|(id, name, more)| {
        if by_id {
            id.to_string().starts_with(typed)
        } else {
            words.are_in([name.unmarked(), more.unmarked()])
        }
    });
    // A prompt takes a name, which is marked like any other. An address takes only an id.
    let values = matching.map(|(id, name, _)| match name.unmarked() {
        name if prompt.is_some() && !by_id && fits_label(name) => {
            format!("«{}»", clean_label(name))
        }
        _ => id.to_string(),
    });
    let mut seen = HashSet::new();
    let mut values: Vec<_> = values.filter(|value| seen.insert(value.clone())).collect();
    let total = values.len();
    values.truncate(SUGGESTIONS);
    let completion =
        CompletionInfo::with_pagination(values, u32::try_from(total).ok(), total > SUGGESTIONS);
    CompleteResult::new(completion.unwrap_or_default())
}
