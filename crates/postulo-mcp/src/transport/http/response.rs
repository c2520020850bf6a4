//! The answers that the port itself gives.

use std::convert::Infallible;

use bytes::Bytes;
use http::{HeaderName, HeaderValue, StatusCode, header::CONTENT_TYPE};
use http_body_util::{BodyExt, Full, combinators::BoxBody};

pub type Response = http::Response<BoxBody<Bytes, Infallible>>;

/// Why a request goes no further. It never quotes the request.
pub struct Refusal {
    pub status: StatusCode,
    message: &'static str,
    header: Option<(HeaderName, String)>,
}

impl Refusal {
    pub fn new(status: StatusCode, message: &'static str) -> Self {
        Self {
            status,
            message,
            header: None,
        }
    }

    pub fn with(self, name: HeaderName, value: impl ToString) -> Self {
        Self {
            header: Some((name, value.to_string())),
            ..self
        }
    }
}

impl From<Refusal> for Response {
    fn from(refusal: Refusal) -> Self {
        let mut response = text(refusal.status, refusal.message);
        let header = refusal
            .header
            .and_then(|(name, value)| Some((name, HeaderValue::try_from(value).ok()?)));
        response.headers_mut().extend(header);
        response
    }
}

pub fn text(status: StatusCode, message: &'static str) -> Response {
    let mut response = typed("text/plain; charset=utf-8", Full::from(message).boxed());
    *response.status_mut() = status;
    response
}

pub fn json(value: &serde_json::Value) -> Response {
    typed("application/json", Full::from(value.to_string()).boxed())
}

pub fn typed(media_type: &'static str, body: BoxBody<Bytes, Infallible>) -> Response {
    let mut response = Response::new(body);
    response
        .headers_mut()
        .insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    response
}
