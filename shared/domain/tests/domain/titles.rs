use agenda_domain::practice::Title;
use proptest::prelude::*;

use crate::holidays::practice;

const PROFILE: &str = r#"
agenda.hours = "seg 08:00-12:00"
professional = [
    { name = "Dra. Inês", user_id = 3 },
    { name = "Dra. Inês Sá" },
    { name = "Dr. Ubirajara", aliases = ["Bira"] },
]
service = [{ name = "Limpeza", minutes = 30 }, { name = "Limpeza profunda", minutes = 60 }]
"#;

#[test]
fn a_row_is_theirs_whose_user_it_has_or_whose_name_stands_in_its_title_as_whole_words() {
    let practice = practice(PROFILE);
    for (user, title, owners) in [
        (Some(3), "", &["Dra. Inês"][..]),
        (None, "retorno/DRA.INE\u{302}S", &["Dra. Inês"]),
        (None, "Consulta - Caio - Dra. Inês Sá", &["Dra. Inês Sá"]),
        (None, "🦷bira🦷", &["Dr. Ubirajara"]),
        (None, "Consulta - Bira Teles - Dra. Inês", &["Dra. Inês", "Dr. Ubirajara"]),
        (Some(3), "Dra. Inês com Bira", &["Dra. Inês", "Dr. Ubirajara"]),
        (Some(4), "Birajara, Inês, Dra. Inessa, Sá Inês Dra", &[]),
    ] {
        let by_user = user.and_then(|id| practice.with_user(id));
        let named = practice
            .named_in(title, None)
            .into_iter()
            .filter(|named| by_user.is_none_or(|user| user.name != named.name));
        assert_eq!(Vec::from_iter(by_user.into_iter().chain(named).map(|one| &*one.name)), owners, "{title}");
    }
}

#[test]
fn a_titles_service_is_the_first_and_longest_that_it_names() {
    let practice = practice(PROFILE);
    for (title, service) in [
        ("LIMPEZA PROFUNDA - Caio", Some("Limpeza profunda")),
        ("Limpeza - Caio - depois, limpeza profunda", Some("Limpeza")),
        ("Limpezas", None),
    ] {
        assert_eq!(practice.services_in(title).first().map(|service| &*service.name), service, "{title}");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_name_at_the_end_of_any_text_is_found_in_its_place(before in "\\PC{0,40}") {
        let title = format!("{before} - Dra. Inês");
        let place = Title::of(&title).find(&Title::of("dra ines")).unwrap();
        prop_assert_eq!(&title[place], "Dra. Inês");
    }
}
