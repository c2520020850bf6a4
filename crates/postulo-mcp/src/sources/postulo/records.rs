//! Records by id, with a failure that says where ids come from.

use postulo_client::{
    companies::{CompanyDetail, GetCompany},
    documents::{CvDetail, GetCv, GetLetter, LetterDetail},
    ids::{CompanyId, CvId, LetterId, ListingId},
    listings::{GetListing, ListingDetail},
};

use super::{Explain, Session};
use crate::reply::Failure;

impl Session<'_> {
    pub async fn listing(&self, id: ListingId) -> Result<ListingDetail, Failure> {
        self.read(&GetListing { id })
            .await
            .naming("posting", id, "search_postings")
    }

    pub async fn company(&self, id: CompanyId) -> Result<CompanyDetail, Failure> {
        self.read(&GetCompany { id })
            .await
            .naming("company", id, "list_companies")
    }

    pub async fn cv(&self, id: CvId) -> Result<CvDetail, Failure> {
        self.read(&GetCv { id })
            .await
            .naming("CV", id, "get_cv without an id")
    }

    pub async fn letter(&self, id: LetterId) -> Result<LetterDetail, Failure> {
        self.read(&GetLetter { id })
            .await
            .naming("letter", id, "get_cover_letter without an id")
    }
}
