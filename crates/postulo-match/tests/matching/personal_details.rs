//! Who a person is, and where, never moves a score.

use postulo_match::{Requirement, excerpt, requirements};

use crate::{adverts, order, rank, resume, resumes};

const ADVERT: &str = "Backend engineer in Berlin or Lisbon, near Market Street.\nRequirements:\n- Ruby, Swift, Go and C\n- Rust, Kafka, GitHub\n- 機械学習";
const NAMES: [&str; 13] = [
    "Line Sales",
    "Jane Doe",
    "Ruby Swift",
    "RUST KAFKA",
    "Mei Go",
    "Ada C. Ruby",
    "José da Silva-Ruby",
    "Ruby",
    "Ruby Engineer",
    "Анна Иванова",
    "ليلى حسن",
    "機械 学",
    "Will Berlin",
];
const PLACES: [&str; 5] = [
    "Berlin, Germany",
    "12 Market Street, Leeds",
    "Hauptstraße 5, 10115 Berlin",
    "Lisbon",
    "Swift Falls, MN",
];
const PHONES: [&str; 3] = ["+49 30 5550 1234", "(202) 555-0142", "020 7946 0018"];
const LINKS: [&str; 3] = [
    "https://example.org/rust",
    "github.com/kafka-go",
    "ruby.example.net",
];
const LAYOUTS: [&str; 9] = [
    "NAME\nEMAIL | PHONE | PLACE | LINK\n\nBODY",
    "# NAME\r\n\r\nPLACE\r\nPHONE\r\nEMAIL\r\nLINK\r\n\r\nBODY",
    "NAME\nBackend Developer\nEMAIL\nPLACE\nBODY",
    "**NAME** — Backend Developer\nEmail: EMAIL\nPhone: PHONE\nAddress: PLACE\n\nBODY",
    "Curriculum Vitae\nName: NAME\nLocation: PLACE\nBODY",
    "NAME <EMAIL>\nBODY",
    "NAME, PhD\nEMAIL · PHONE\nBODY",
    "NAME\nEMAIL, PHONE, PLACE\nBODY",
    "# NAME\nEMAIL\nBODY\n\nContact\nPLACE\nPHONE\nLINK",
];
const BODIES: [&str; 3] = [
    "Built billing services in Ruby and Kafka.\nSkills: SQL, Docker",
    "## Experience\nWrote drivers in C and Rust.",
    "Summary\nNurse on a cardiac ward.",
];

fn written(layout: &str, body: &str, random: &mut fastrand::Rng) -> String {
    let name = random.choice(NAMES).unwrap();
    let user: String = name.to_lowercase().split_whitespace().collect();
    layout
        .replace("BODY", body)
        .replace(
            "EMAIL",
            &format!("{}@example.net", if user.is_ascii() { &user } else { "me" }),
        )
        .replace("PHONE", random.choice(PHONES).unwrap())
        .replace("PLACE", random.choice(PLACES).unwrap())
        .replace("LINK", random.choice(LINKS).unwrap())
        .replace("NAME", name)
}

#[test]
fn other_names_and_contact_details_give_the_same_scores() {
    let mut random = fastrand::Rng::with_seed(7);
    let postings = adverts(&[ADVERT, "Nurse in Leeds", "Swift developer, Ruby Street"]);
    for layout in LAYOUTS {
        let mut outcome = || {
            let texts = BODIES.map(|body| written(layout, body, &mut random));
            (
                (
                    rank(&resumes(&texts), ADVERT),
                    postings.rank_adverts(&resume(&texts[0])),
                ),
                texts,
            )
        };
        let (expected, first) = outcome();
        for _ in 0..40 {
            let (scores, texts) = outcome();
            assert_eq!(scores, expected, "{first:#?} {texts:#?}");
        }
    }
}

#[test]
fn a_name_is_found_by_search_but_is_no_evidence() {
    let texts = [
        "Ruby Swift\nNurse on a ward",
        "Ruby Doe\nrd@example.org\nTeacher",
        "山田 花子\n看護師",
    ];
    let corpus = resumes(&texts);
    assert_eq!(order(&corpus.search("ruby swift")), [0]);
    assert_eq!(order(&corpus.search("rd@example.org")), [1]);
    assert_eq!(order(&corpus.search("山田")), [2]);
    assert_eq!(excerpt("Swift", &corpus.documents()[0]), Some("Ruby Swift"));
    assert!(
        requirements(ADVERT)
            .iter()
            .all(|wanted| wanted.evidence(&corpus.documents()[0]).is_none())
    );
}

#[test]
fn content_at_the_top_is_kept() {
    for (text, content) in [
        ("Pastry Baker", "baker"),
        ("Senior Rust Engineer\nBuilt things.", "Rust"),
        ("Rust Developer\nme@example.org\nBuilt things.", "Rust"),
        ("Python, Django, PostgreSQL\nBuilt things.", "Python"),
        ("Built Kafka pipelines\nand more.", "Kafka"),
        ("Kubernetes\nTerraform", "Kubernetes"),
        ("Skills: Rust, Go\nMore.", "Rust"),
        ("Infirmière Urgences\nDix ans de nuit.", "urgences"),
        ("Jane Doe\nSommelier\njane@example.org", "sommelier"),
        (
            "Jane Doe | iOS Developer | jane@example.org\nMobile: Swift, Kotlin",
            "iOS and Swift",
        ),
        ("Jane Doe\njane@example.org\nRust, Go", "Rust"),
        ("機械学習エンジニア\n五年の経験", "機械学習"),
    ] {
        assert!(
            Requirement::new(content, true)
                .evidence(&resume(text))
                .is_some(),
            "{text:?}"
        );
    }
}
