//! A job as a caller describes it, and what Postulo already holds about it.

use jiff::ZonedDateTime;
use postulo_client::{
    Decimal, Untrusted,
    companies::ListCompanies,
    enums::{
        ApplicationStatus, DescriptionFormat, EmploymentType, ListingState, Period, RemoteType,
    },
    ids::CompanyId,
    listings::{ListListings, Listing, ListingDetail, NewListing},
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::written::same;
use crate::{
    arguments::{Facing, When},
    object,
    reply::{Code, Failure, View},
    sentence,
    sources::postulo::Session,
    text::fold,
    views,
};

/// Writes that may create a posting or a company all take turns under this subject.
pub const JOBS: &str = "jobs";
const SHOWN: usize = 5;

/// A posting's fields besides its company and title.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Terms {
    #[schemars(length(max = 500))]
    pub url: Option<String>,
    #[schemars(length(max = 200))]
    location: Option<String>,
    remote_type: Option<RemoteType>,
    employment_type: Option<EmploymentType>,
    /// Where it was found
    #[schemars(length(max = 120))]
    source: Option<String>,
    salary_min: Option<Decimal>,
    salary_max: Option<Decimal>,
    #[schemars(length(max = 3), extend("default" = "EUR"))]
    salary_currency: Option<String>,
    #[schemars(extend("default" = "year"))]
    salary_period: Option<Period>,
    /// YYYY-MM-DD
    closes_at: Option<String>,
    /// The advert's text
    #[schemars(length(max = 40_000))]
    description: Option<String>,
    description_format: Option<DescriptionFormat>,
    #[schemars(length(max = 200))]
    company_wikidata: Option<String>,
}

impl Terms {
    pub fn posting(
        &self,
        company: &str,
        title: &str,
        now: &ZonedDateTime,
    ) -> Result<NewListing, Failure> {
        Ok(NewListing {
            url: self.url.clone(),
            location: self.location.clone(),
            remote_type: self.remote_type.clone(),
            employment_type: self.employment_type.clone(),
            source: self.source.clone(),
            salary_min: self.salary_min.clone(),
            salary_max: self.salary_max.clone(),
            salary_currency: self.salary_currency.clone(),
            salary_period: self.salary_period.clone(),
            closes_at: When::optional("closes_at", self.closes_at.as_deref(), now, Facing::Future)?
                .map(|when| when.date),
            description: self.description.clone(),
            description_format: self.description_format.clone(),
            company_wikidata: self.company_wikidata.clone(),
            ..NewListing::new(company, title)
        })
    }
}

/// The given fields that a stored posting, which cannot be edited, does not already have.
pub fn differences(given: &NewListing, stored: &ListingDetail) -> Vec<&'static str> {
    fn differs<T: PartialEq>(given: &Option<T>, stored: &Option<T>) -> bool {
        given.is_some() && given != stored
    }
    let text = |given: &Option<String>, stored| given.is_some() && !same(stored, given.as_deref());
    let name = |given: &str, stored: &Untrusted| {
        !given.is_empty() && fold(given) != fold(stored.unmarked())
    };
    let fields = [
        (
            "company_name",
            name(&given.company_name, &stored.company.name),
        ),
        ("title", name(&given.title, &stored.title)),
        (
            "url",
            given
                .url
                .as_deref()
                .is_some_and(|url| address(url) != address(stored.url.unmarked())),
        ),
        ("location", text(&given.location, &stored.location)),
        (
            "remote_type",
            differs(&given.remote_type, &stored.remote_type),
        ),
        (
            "employment_type",
            differs(&given.employment_type, &stored.employment_type),
        ),
        ("source", text(&given.source, &stored.source)),
        ("salary_min", differs(&given.salary_min, &stored.salary_min)),
        ("salary_max", differs(&given.salary_max, &stored.salary_max)),
        (
            "salary_currency",
            given
                .salary_currency
                .as_deref()
                .is_some_and(|currency| name(currency, &stored.salary_currency)),
        ),
        (
            "salary_period",
            differs(&given.salary_period, &stored.salary_period),
        ),
        ("closes_at", differs(&given.closes_at, &stored.closes_at)),
        ("description", text(&given.description, &stored.description)),
        (
            "description_format",
            differs(&given.description_format, &stored.description_format),
        ),
        ("company_wikidata", given.company_wikidata.is_some()),
    ];
    fields
        .into_iter()
        .filter_map(|(field, differs)| differs.then_some(field))
        .collect()
}

/// An address without what varies between copies of it: scheme, `www.`, case, tracking and a last slash.
fn address(url: &str) -> String {
    let url = url.trim().to_lowercase();
    let url = url
        .split_once("://")
        .map_or(url.as_str(), |(_, rest)| rest)
        .trim_start_matches("www.");
    let (path, query) = url.split_once('?').unwrap_or((url, ""));
    let kept: Vec<_> = query
        .split('&')
        .filter(|pair| !pair.is_empty() && !pair.starts_with("utm_"))
        .collect();
    format!("{}?{}", path.trim_end_matches('/'), kept.join("&"))
}

/// What is stored about a job.
pub struct Known {
    /// Postings at the same address, or of the same company and title. Newest first.
    pub postings: Vec<Listing>,
    /// The company's name as it is stored, if a posting shows it.
    company: Option<String>,
}

impl Known {
    pub async fn find(postulo: &Session<'_>, job: &NewListing) -> Result<Self, Failure> {
        let all = postulo
            .all(&ListListings {
                state: Some(ListingState::All),
                ..Default::default()
            })
            .await?;
        let company = stored_spelling(
            &job.company_name,
            all.iter().map(|posting| &posting.company.name),
        );
        let (address_given, same_name) = (job.url.as_deref().map(address), has_name(job));
        let same_job = |posting: &Listing| {
            same_name(posting)
                || address_given
                    .as_ref()
                    .is_some_and(|given| *given == address(posting.url.unmarked()))
        };
        Ok(Self {
            postings: all.into_iter().filter(same_job).collect(),
            company,
        })
    }

    /// Spells the company as Postulo does, which ignores case but not accents. If no posting is
    /// at that company, gives the ids of all companies, by which to tell that one was created.
    pub async fn adopt_company(
        &self,
        postulo: &Session<'_>,
        job: &mut NewListing,
    ) -> Result<Companies, Failure> {
        if let Some(name) = &self.company {
            job.company_name.clone_from(name);
            return Ok(Companies(None));
        }
        let companies = postulo.all(&ListCompanies::default()).await?;
        if let Some(name) = stored_spelling(
            &job.company_name,
            companies.iter().map(|company| &company.name),
        ) {
            job.company_name = name;
        }
        Ok(Companies(Some(
            companies.iter().map(|company| company.id).collect(),
        )))
    }
}

/// The companies that there were before a write, if it could add one.
pub struct Companies(Option<Vec<CompanyId>>);

impl Companies {
    pub fn report(&self, after: CompanyId) -> View {
        object! { "company_created": View::flag(self.0.as_ref().is_some_and(|before| !before.contains(&after))) }
    }
}

/// Tells whether a posting has this job's company and title.
pub fn has_name(job: &NewListing) -> impl Fn(&Listing) -> bool + use<> {
    let (company, title) = (fold(&job.company_name), fold(&job.title));
    move |posting| {
        fold(posting.title.unmarked()) == title && fold(posting.company.name.unmarked()) == company
    }
}

fn stored_spelling<'a>(given: &str, names: impl Iterator<Item = &'a Untrusted>) -> Option<String> {
    let folded = fold(given);
    let alike = names
        .map(Untrusted::unmarked)
        .filter(|name| fold(name) == folded);
    alike
        .min_by_key(|name| name.to_lowercase() != given.to_lowercase())
        .map(String::from)
}

/// The refusal to record a job twice, which shows what there is.
pub async fn duplicate(postulo: &Session<'_>, postings: &[Listing]) -> Failure {
    let ids = postings
        .iter()
        .flat_map(|posting| &posting.application_ids)
        .take(SHOWN);
    let mut applications = postulo.applications_by_id(ids.copied().collect()).await;
    applications.sort_by_key(|application| application.id);
    let advice = match applications
        .iter()
        .find(|application| application.status == ApplicationStatus::Draft)
    {
        Some(draft) => sentence![
            " Application ",
            draft.id,
            " is a draft: to mark it as sent, use change_status, which will date it today."
        ],
        None if postings
            .iter()
            .any(|posting| posting.state == ListingState::Discarded) =>
        {
            sentence![" decide_posting can restore a discarded posting."]
        }
        None => View::default(),
    };
    let existing = object! {
        "applications": View::list(applications.iter().map(views::applications::row)),
        "postings": View::list(postings.iter().take(SHOWN).map(views::listings::row)),
    };
    let message = sentence![
        "This job is already recorded.",
        advice,
        " Only if the person wants a second record, call again with `again: true`."
    ];
    Failure::new(Code::Duplicate, message).with(object! { "existing": existing })
}
