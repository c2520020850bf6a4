//! Reading CVs.

use postulo_client::{documents::ListCvs, ids::CvId};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Tool;
use crate::{
    arguments::Paging,
    person::Call,
    reply::{IntoView, Outcome},
    sources::postulo::Session,
    views,
};

pub fn tools() -> Vec<Tool> {
    vec![Tool::new(
        "get_cv",
        "CVs",
        "A CV's summary and headings; without an id, the CVs.",
        cv,
    )]
}

#[derive(Deserialize, JsonSchema)]
struct WhichCv {
    cv_id: Option<CvId>,
    #[serde(flatten)]
    paging: Paging,
}

async fn cv(call: Call, WhichCv { cv_id, paging }: WhichCv) -> Outcome {
    let postulo = Session::open(&call).await?;
    Ok(match cv_id {
        Some(id) => views::documents::cv(&postulo.cv(id).await?).continued_from(paging.offset()),
        None => paging
            .rows(
                &postulo.page(&ListCvs::default(), paging).await?,
                views::documents::cv_row,
            )
            .into_view(),
    })
}
