//! The requirements that a calling model has worked out for itself.

use postulo_match::{Requirement, requirements};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
pub struct Requirements {
    /// Short phrases, instead of the advert's own
    #[schemars(length(max = 50), inner(length(max = 150)))]
    requirements: Option<Vec<String>>,
    #[schemars(length(max = 50), inner(length(max = 150)))]
    nice_to_have: Option<Vec<String>>,
}

impl Requirements {
    pub fn are_given(&self) -> bool {
        self.requirements
            .iter()
            .chain(&self.nice_to_have)
            .any(|list| !list.is_empty())
    }

    pub fn or_those_of(&self, advert: &str) -> Vec<Requirement> {
        if !self.are_given() {
            return requirements(advert);
        }
        let lists = [(&self.requirements, true), (&self.nice_to_have, false)];
        lists
            .into_iter()
            .flat_map(|(list, required)| {
                list.iter()
                    .flatten()
                    .map(move |text| Requirement::new(text, required))
            })
            .collect()
    }
}
