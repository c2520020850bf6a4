//! Requirements come from an advert's structure and wording, and not from its offer.

use postulo_match::requirements;

/// The items, with a question mark after those that are only nice to have.
fn listed(advert: &str) -> String {
    let items = requirements(advert)
        .into_iter()
        .map(|item| item.text + if item.required { "" } else { "?" });
    items.collect::<Vec<_>>().join(" | ")
}

const ADVERT: &str = "# Backend Engineer

## About us
Brightmoor is a leader in Logistics, with offices in Leeds and Porto.

## What you'll do
- Go the extra mile for our customers
- Run our services on Kubernetes

## Requirements
- 5+ years of experience with **Go** or Rust
- Strong knowledge of PostgreSQL, Redis and message queues
- Experience designing distributed systems, ideally with Kafka
- C/C++ and .NET
- Fluent English; German is a plus
- Degree in Computer Science or equivalent

## Nice to have
- Terraform
- Familiarity with CI/CD and PostgreSQL

## Benefits
- A MacBook and free Spanish lessons
";

#[test]
fn a_structured_advert() {
    let expected = "Go or Rust | PostgreSQL | Redis | message queues | distributed systems | C/C++ | .NET | English | Computer Science | Kafka? | German? | Terraform? | CI/CD?";
    assert_eq!(listed(ADVERT), expected);
    let printed = ADVERT
        .replace("## ", "")
        .replace("- ", "• ")
        .replace("and message", "and\nmessage")
        .replace("distributed", "distri-\nbuted");
    assert_eq!(listed(&printed.replace('\n', "\r\n")), expected);
}

#[test]
fn prose_and_labels() {
    for (advert, expected) in [
        (
            "We are looking for a nurse. You have experience in wound care and a valid driving licence. We offer Pilates and Yoga.",
            "wound care | driving licence",
        ),
        ("Python is required, Docker is a plus.", "Python | Docker?"),
        (
            "Location: Leeds, Porto\nRequired: C#, SQL, Git (nice to have)\nNice to have: Azure",
            "C# | SQL | Git? | Azure?",
        ),
        (
            "Must have:\nPython\nStrong communication skills\nExcel\n\nPreferred qualifications\nR",
            "Python | communication | Excel | R?",
        ),
        (
            "We need a developer who knows Rust, Go and SQL.",
            "Rust | Go | SQL",
        ),
        ("Senior Accountant", ""),
        (
            "Requirements\n- Degree in Physics, Maths or similar\n- Experience with software and cloud platforms (AWS or Azure)",
            "Physics, Maths or similar | AWS or Azure",
        ),
    ] {
        assert_eq!(listed(advert), expected);
    }
}

#[test]
fn other_languages() {
    for (advert, expected) in [
        (
            "Ihr Profil\n- Mehrjährige Erfahrung mit Java oder Kotlin\n- Sehr gute Deutschkenntnisse\n- SAP-Kenntnisse von Vorteil\nWir bieten\n- Obstkorb",
            "Java oder Kotlin | Deutsch | SAP?",
        ),
        (
            "Profil recherché :\n- Maîtrise d'Excel et de la gestion de projet\n- L'anglais est un plus\nAvantages :\n- Mutuelle",
            "Excel | gestion de projet | anglais?",
        ),
        (
            "Requisitos:\n- Experiência com Python e SQL\nDiferenciais:\n- Docker\nBenefícios:\n- Vale refeição",
            "Python | SQL | Docker?",
        ),
        (
            "Требования:\n- Опыт работы с PostgreSQL от 3 лет\n- Знание Docker будет плюсом\nУсловия:\n- ДМС",
            "PostgreSQL | Docker?",
        ),
        (
            "المتطلبات:\n- خبرة في المحاسبة\n- إجادة Excel\nالمزايا:\n- تأمين صحي",
            "المحاسبة | Excel",
        ),
        (
            "【必須スキル】\n・PythonまたはGoでの開発経験3年以上\n・機械学習の知識\n【歓迎スキル】\n・AWSの経験\n【福利厚生】\n・社員食堂",
            "PythonまたはGo | 機械学習 | AWS?",
        ),
        (
            "任职要求：\n1、熟悉Java和数据库\n2、有项目管理经验者优先\n福利待遇：\n1、五险一金",
            "Java | 数据库 | 项目管理?",
        ),
    ] {
        assert_eq!(listed(advert), expected);
    }
}

#[test]
fn the_list_is_short() {
    let items: String = (0..100).map(|number| format!("- Tool{number}\n")).collect();
    assert_eq!(requirements(&format!("Requirements\n{items}")).len(), 25);
}

#[test]
fn beside_a_list_names_in_passing_are_not_asked_for() {
    let advert = "We are hiring a Data Engineer. Wednesdays are free of meetings.\n\n\
        Responsibilities\n- Design, train and evaluate models\n\n\
        Requirements\n- Bluetooth Low Energy\n- Clear written English";
    assert_eq!(listed(advert), "Bluetooth Low Energy | English");
}
