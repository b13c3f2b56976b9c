use agenda_domain::values::{Likeness, Name, Proof};
use proptest::{
    prelude::*,
    sample::{select, subsequence},
};

fn likeness(one: &str, other: &str) -> Likeness {
    Name::parse(one).unwrap().likeness(&Name::parse(other).unwrap())
}

pub(crate) fn verdict(one: &str, other: &str) -> &'static str {
    match likeness(one, other) {
        names if names.is_equal() => "equal",
        names if names.is_alike() => "alike",
        names if names.conflicts(Proof::None) => "conflict",
        _ => "neither",
    }
}

#[test]
fn two_names_are_equal_alike_in_conflict_or_neither() {
    for (one, other, expected) in [
        ("Ivo dos Reis Jr.", "IVO REIS JÚNIOR", "equal"),
        ("Ivo T.Reis", "Ivo T Reis", "equal"),
        ("Ivo Teles e Reis", "Ivo Teles Reis", "equal"),
        ("Ana", "Ana Lia Teles", "alike"),
        ("Ana Teles", "Ana Lia Teles", "alike"),
        ("Ana L. Teles", "Ana Lia Teles", "alike"),
        ("Ana Lia", "Ana L. Teles", "alike"),
        ("Ana E. Teles", "Ana Elis Teles", "alike"),
        ("Ivo", "Ivo Reis Neto", "alike"),
        ("Ivo Neto", "Ivo Reis Neto", "alike"),
        ("Ivo Reis", "Ivo Neto Reis", "alike"),
        ("Dora Teles", "Dora Reis", "neither"),
        ("Dora Reis Teles", "Dora Teles Reis", "neither"),
        ("Dora Te", "Dora Teles", "neither"),
        ("Dora M. Teles", "Dora Lia Teles", "neither"),
        ("Dora Reis Reis", "Dora Reis Teles", "neither"),
        ("Maria Teles Reis", "Maria Lia Teles", "neither"),
        ("Dora Teles", "Doralice Teles", "conflict"),
        ("D. Teles", "Dora Teles", "conflict"),
        ("Lia Teles", "Ana Lia Teles", "conflict"),
        ("Maria Lia", "Maria Elis Teles", "conflict"),
        ("Maria L. Teles", "Maria Elis Teles", "conflict"),
        ("Maria E. Teles", "Maria Lia Teles", "conflict"),
        ("Ivo Reis Filho", "Ivo Reis Neto", "conflict"),
    ] {
        assert_eq!([verdict(one, other), verdict(other, one)], [expected; 2], "{one} and {other}");
    }
}

#[test]
fn every_generations_suffix_is_a_conflict_that_a_birth_date_waives() {
    for suffix in ["Filho", "Filha", "Júnior", "jr", "Neto", "Neta", "Sobrinho"] {
        let names = likeness("Darci Reis", &format!("Darci Reis {suffix}"));
        assert!(names.conflicts(Proof::None) && !names.conflicts(Proof::BirthDate), "{suffix}");
    }
}

#[test]
fn every_double_name_is_a_conflict_that_only_the_birth_date_with_the_cpf_waives() {
    for first in ["Maria", "Ana", "João", "José", "Luiz", "Luís", "Pedro", "Paulo", "Carlos"] {
        let names = likeness(&format!("{first} Darci Reis"), &format!("{first} Ariel Reis"));
        assert!(names.conflicts(Proof::BirthDate) && !names.conflicts(Proof::BirthDateAndCpf), "{first}");
    }
    assert!(likeness("Ivo Reis", "Ivan Reis").conflicts(Proof::BirthDateAndCpf));
}

const LATER_WORDS: &[&str] = &["Lia", "Elis", "Teles", "Reis", "Araújo", "Tavora"];

fn any_name() -> impl Strategy<Value = String> {
    let later = prop::collection::vec(select(&["Lia", "L.", "Teles", "T", "de", "Reis", "Filho", "Jr."]), 0..4);
    (select(&["Ana", "Ivo"]), later).prop_map(|(first, later)| format!("{first} {}", later.join(" ")))
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_name_is_alike_any_shortening_that_keeps_its_first_word(
        first in select(&["Maria", "Dora"]),
        kept in subsequence(LATER_WORDS, 0..=LATER_WORDS.len()),
        initials in any::<[bool; 6]>(),
    ) {
        let short = kept.iter().zip(initials).map(|(word, initial)| if initial { format!("{}.", &word[..1]) } else { word.to_string() });
        let short = format!("{first} {}", Vec::from_iter(short).join(" "));
        let whole = format!("{first} {}", LATER_WORDS.join(" "));
        prop_assert!(likeness(&short, &whole).is_alike());
    }

    #[test]
    fn the_order_of_two_names_does_not_matter_and_equal_ones_are_alike(one in any_name(), other in any_name()) {
        prop_assert_eq!(verdict(&one, &other), verdict(&other, &one));
        prop_assert!(likeness(&one, &one.to_uppercase()).is_alike());
    }
}
