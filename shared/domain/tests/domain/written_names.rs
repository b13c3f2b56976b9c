use agenda_domain::values::{Name, Phone, Proof, greetings, unescape};
use proptest::{prelude::*, sample::select};

use crate::names::verdict;

fn name(text: &str) -> Name {
    Name::parse(text).unwrap()
}

#[test]
fn marks_titles_symbols_and_spellings_do_not_make_another_person() {
    for (one, other, expected) in [
        ("Lia D'Orey", "Lia D’Orey", "equal"),
        ("Lia D´Orey", "Lia Dorey", "equal"),
        ("Lia D' Orey", "Lia Dorey", "equal"),
        ("Lia D'Orey Reis", "Lia D Orey", "alike"),
        ("Lia D'Orey Castelo-Novo", "Lia Dorey Castelo Novo", "equal"),
        ("Jean\u{2011}Luc Reis", "Jean Luc Reis", "equal"),
        ("Jean-Luc Reis", "Jean Luc Teles", "neither"),
        ("Prof. Dr.Ivo Reis", "Ivo Reis", "equal"),
        ("Dr.ª Lia Reis", "Srª Lia Reis", "equal"),
        ("🌻 Dona Lia❤️Reis ™", "Lia Reis", "equal"),
        ("REIS, Dra. LIA", "Lia Reis", "equal"),
        ("Reis Filho, Ivo", "Ivo Reis, Filho", "equal"),
        ("Ivo Reis, Jr.", "Ivo Reis Júnior", "equal"),
        ("Lia Reis, 34 anos", "Lia Reis", "alike"),
        ("Concei\\u00e7\\u00E3o Sant\\'Ana", "Conceição Santana", "equal"),
        ("Thaís Mattos", "Tays Matos", "alike"),
        ("Raphael Queiroz", "Rafael Queirós", "alike"),
        ("Wanda Kruz", "Vanda C. Cruz", "alike"),
        ("Ana P. Reis", "Anna Philippa Reis", "alike"),
        ("Ivo Reis Netto", "Ivo Reis Neto", "alike"),
    ] {
        assert_eq!([verdict(one, other), verdict(other, one)], [expected; 2], "{one} and {other}");
    }
}

#[test]
fn nor_do_they_make_two_people_one() {
    for (one, other, expected) in [
        ("Seu Ivo Reis", "Seu Téo Ivo Reis", "conflict"),
        ("Bebê 1", "Bebê 2", "neither"),
        ("Bebê 1", "Bebê 11", "neither"),
        ("Ivo Reis II", "Ivo Reis III", "neither"),
        ("Maria D'Orey", "Maria Dalva", "conflict"),
        ("Maria D'Orey", "Maria D'Arc", "conflict"),
        ("Anna Lia", "Anna Elis", "conflict"),
        ("Ivo Reis Netto", "Ivo Reis", "conflict"),
        ("Anália Reis", "Ana Lia Reis", "conflict"),
        ("Reis, Lia", "Reis, Elis", "conflict"),
        ("Drauzio Reis", "Uzio Reis", "conflict"),
    ] {
        assert_eq!([verdict(one, other), verdict(other, one)], [expected; 2], "{one} and {other}");
    }
}

#[test]
fn what_we_write_is_decoded_and_on_one_line() {
    assert_eq!(name("Dona In\\u00eas\\n\u{202e}Sant\\'Ana\r\n\tReis\u{7}").as_given(), "Dona Inês Sant'Ana Reis");
    assert_eq!(name("🌻 Sra. REIS, Lia T. de").without_title(), "Lia T. de REIS");
    assert!(!name("Dona Lia").has_a_surname());
    assert!(Name::parse("🌻 ...").is_err());
    assert_eq!(unescape(r#"\"d\\u00f3i\" \ud83e\uddb7\u0000"#), "\"dói\" 🦷");
    let no_escapes = r"C:\users\n \ud83e \u+0e9 \u12 \";
    assert_eq!(unescape(no_escapes), no_escapes);
}

#[test]
fn a_greeting_is_a_first_name_or_nothing() {
    for (given, expected) in [
        ("Srta. Lia Reis", Some("Lia")),
        ("✨Lia✨", Some("Lia")),
        ("Reis, Jean-Luc", Some("Jean-Luc")),
        ("+55 31 91234-5678", None),
        ("https://exemplo.test/lia", None),
        ("www.exemplo.test", None),
        ("lia@exemplo.test", None),
        ("Lia2000", None),
        ("L. Reis", None),
        ("Dona", None),
    ] {
        assert_eq!(name(given).greeting(), expected, "{given}");
    }
}

#[test]
fn namesakes_on_one_phone_are_told_apart() {
    let [home, other] = ["31912345678", "31987654321"].map(|digits| Phone::parse(digits).unwrap());
    let patients = [
        (&home, "Ana Lia Reis", "Ana Lia"),
        (&home, "Anna de Lourdes Reis", "Anna de Lourdes"),
        (&other, "Ana Elis Teles", "Ana"),
        (&home, "Ivo Reis", "Ivo"),
        (&home, "Ivo T. Reis", "Ivo"),
    ];
    let names = patients.map(|(_, given, _)| name(given));
    let greeted = greetings(patients.iter().zip(&names).map(|((phone, ..), name)| (Some(*phone), Some(name))));
    assert_eq!(greeted, patients.map(|(.., expected)| Some(expected.to_owned())));
    assert_eq!(greetings([(Some(&home), None)]), [None]);
}

#[test]
fn a_title_names_the_patient_whose_first_name_it_holds_with_no_conflict() {
    let is_named = |patient: &str, title: &str| {
        let others = ["Dra. Lia Bastos", "Limpeza"].map(|other| title.find(other).map(|at| at..at + other.len()));
        name(patient).is_named_in(title, &Vec::from_iter(others.into_iter().flatten()))
    };
    for (patient, title, expected) in [
        ("Elis Teles", "Limpeza Elis Teles", true),
        ("Elis Teles", "ELIZ retorno", true),
        ("Elis Teles", "Limpeza-Elis-Dra. Lia Bastos", true),
        ("Elis Teles", "Elisa Teles", false),
        ("Elis Teles", "Eli Teles", false),
        ("Ivo Teles", "Limpeza Elis Teles", false),
        ("Lia Reis", "Elis com Dra. Lia Bastos", false),
        ("Lia Reis", "Dra. Lia Bastos: Lia", true),
        ("Lia Reis", "Limpeza Ana Lia Reis", false),
        ("Maria Elis Reis", "Maria – retorno", true),
        ("Maria Elis Reis", "Maria (retorno)", true),
        ("Maria Elis Reis", "Maria Limpeza", true),
        ("Maria Elis Reis", "Maria Dra. Lia Bastos", true),
        ("Maria Elis Reis", "Maria Dalva - Elis indicou", false),
        ("Ivo Reis", "Ivo Reis Filho retorno", false),
        ("Ivo Reis Filho", "Ivo Reis Filho retorno", true),
        ("Ivo Neto Reis", "Ivo Neto Reis", true),
        ("Jeanluc Reis", "Retorno Jean-Luc", true),
        ("Elis Teles", "", false),
    ] {
        assert_eq!(is_named(patient, title), expected, "{patient} in {title}");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn every_way_to_write_a_name_is_alike_its_plain_form(
        front in select(&["", "Sra. ", "dona ", "DRA.", "🌻 ", "\u{200e}Prof.ª ", "~ Dr(a). "]),
        first in select(&["Thaís", "Tais", "THAYS", "Ta\\u00edz", "Tai\u{301}ss"]),
        marks in prop::array::uniform2(select(&["", " ", "'", "’", "`", "-", "\u{2010}", "–", "\\'"])),
        gap in select(&[" ", "  ", "\t", "\\n", "\r\n", "\u{a0}", " de "]),
        is_surname_first in any::<bool>(),
    ) {
        let surname = format!("Sant{}Ana Castelo{}Novo", marks[0], marks[1]);
        let written = if is_surname_first { format!("{front}{surname}, {first}") } else { format!("{front}{first}{gap}{surname}") };
        let (written, plain) = (name(&written), name("Taís Sant'Ana Castelo-Novo"));
        prop_assert!(written.likeness(&plain).is_alike() && plain.likeness(&written).is_alike());
        prop_assert!(written.likeness(&name("Taísa Sant'Ana Castelo-Novo")).conflicts(Proof::BirthDateAndCpf));
        prop_assert!(written.greeting().is_some_and(|greeting| greeting.starts_with('T')));
    }

    #[test]
    fn a_name_that_we_wrote_is_read_back_as_itself(text in "(Dr|Ana|de|Jr|e|[a-zé0-9]|[ .,'’()🌻\t\u{200b}\u{301}-]){0,14}") {
        if let Ok(name) = Name::parse(&text) {
            prop_assert!(Name::parse(name.as_given()).is_ok_and(|again| again == name));
            prop_assert!(name.likeness(&name).is_alike());
        }
    }
}
