//! Resources. Each template is a tool's reply under an address.

use futures_util::{FutureExt, future::BoxFuture};
use rmcp::{
    ErrorData,
    model::{ReadResourceResult, Resource, ResourceContents, ResourceTemplate},
};

use super::{Exchange, Reply, dispatch::UNKNOWN};
use crate::{
    Person, Source,
    arguments::Object,
    person::Call,
    reply::{CEILING, Code, Failure, Outcome, View, quoted},
    sentence,
    sources::postulo::Records,
    tools,
};

const JSON: &str = "application/json";

pub struct Template {
    /// Ends in the tool's argument, in braces.
    pub uri: &'static str,
    name: &'static str,
    tool: &'static str,
    pub records: Records,
}

const TEMPLATES: &[Template] = &[
    Template {
        uri: "postulo://applications/{application_id}",
        name: "application",
        tool: "get_application",
        records: Records::Applications,
    },
    Template {
        uri: "postulo://listings/{listing_id}",
        name: "listing",
        tool: "get_listing",
        records: Records::Postings,
    },
    Template {
        uri: "postulo://cvs/{cv_id}",
        name: "cv",
        tool: "get_cv",
        records: Records::Cvs,
    },
    Template {
        uri: "postulo://letters/{letter_id}",
        name: "cover letter",
        tool: "get_cover_letter",
        records: Records::Letters,
    },
];

struct Fixed {
    uri: &'static str,
    name: &'static str,
    description: &'static str,
    source: Source,
    read: fn(Call) -> BoxFuture<'static, Outcome>,
}

const FIXED: &[Fixed] = &[Fixed {
    uri: "postulo://summary",
    name: "summary",
    description: "The headline counts of the job search.",
    source: Source::Postulo,
    read: |call| tools::summary(call).boxed(),
}];

impl Template {
    /// The start of its addresses, and the argument that follows.
    pub fn parts(&self) -> (&'static str, &'static str) {
        self.uri
            .trim_end_matches('}')
            .split_once('{')
            .unwrap_or_default()
    }
}

pub fn offered(person: &Person) -> impl Iterator<Item = &'static Template> {
    TEMPLATES.iter().filter(|template| {
        tools::find(template.tool).is_some_and(|tool| tool.permit(person).is_ok())
    })
}

fn fixed(person: &Person) -> impl Iterator<Item = &'static Fixed> {
    FIXED.iter().filter(|fixed| fixed.source.is_on(person))
}

pub fn list(person: &Person) -> Vec<Resource> {
    fixed(person)
        .map(|fixed| {
            Resource::new(fixed.uri, fixed.name)
                .with_description(fixed.description)
                .with_mime_type(JSON)
        })
        .collect()
}

pub fn templates(person: &Person) -> Vec<ResourceTemplate> {
    offered(person)
        .map(|template| ResourceTemplate::new(template.uri, template.name).with_mime_type(JSON))
        .collect()
}

pub async fn read(exchange: Exchange, uri: String) -> Result<ReadResourceResult, ErrorData> {
    let Reply { text, failure } = reply(&exchange, &uri).await;
    match failure {
        None => Ok(ReadResourceResult::new(vec![
            ResourceContents::text(text, uri).with_mime_type(JSON),
        ])),
        Some(Code::NotFound) => Err(ErrorData::resource_not_found(
            text,
            Some(serde_json::json!({ "uri": uri })),
        )),
        Some(Code::InvalidArguments | Code::Ambiguous | Code::Forbidden) => {
            Err(ErrorData::invalid_params(text, None))
        }
        Some(_) => Err(ErrorData::internal_error(text, None)),
    }
}

async fn reply(exchange: &Exchange, uri: &str) -> Reply {
    let person = &exchange.call.person;
    if let Some(fixed) = fixed(person).find(|fixed| fixed.uri == uri) {
        return exchange
            .read(fixed.uri, (fixed.read)(exchange.call.clone()))
            .await;
    }
    for template in offered(person) {
        let (start, argument) = template.parts();
        // To a tool, a blank or zero id means "none", which would give a list.
        if let Some(value) = uri
            .strip_prefix(start)
            .filter(|value| !value.trim_start_matches('0').is_empty())
        {
            return exchange
                .embedded(
                    template.tool,
                    Object::from_iter([(argument.into(), value.into())]),
                    CEILING,
                )
                .await;
        }
    }
    let forms = fixed(person)
        .map(|fixed| fixed.uri)
        .chain(offered(person).map(|template| template.uri));
    let message = sentence![
        quoted(uri),
        " is not one of this server's resources. They are: ",
        View::series(forms),
        "."
    ];
    exchange
        .read(UNKNOWN, async { Err(Failure::invalid(message)) })
        .await
}
