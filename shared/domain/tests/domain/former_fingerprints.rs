//! A claim that a release stored is still found by the names and phones that found it then.

use agenda_domain::{
    ledger::{Fingerprint, Keys, Patient},
    values::{Name, Phone, Proof},
};
use serde_json::json;

fn keys() -> Keys {
    Keys::new(&"chave".into())
}

fn name(text: &str) -> Name {
    Name::parse(text).unwrap()
}

/// A fingerprint as it was before it had `words`, from the texts that were digested then.
fn stored(words: &[&str], phone: &str) -> Fingerprint {
    let digest = |fact, text: &str| keys().digest(&["fingerprint", "sal", fact, text]).as_str()[..12].to_owned();
    let word = |word: &&str| [digest("word", word), digest("word", &String::from_iter(word.chars().take(1)))];
    let name = Vec::from_iter(words.iter().map(word));
    serde_json::from_value(json!({"salt": "sal", "name": name, "phone": digest("phone", phone)})).unwrap()
}

#[test]
fn a_former_fingerprint_is_found_by_the_names_that_found_it() {
    for (words, names) in [
        (&["dona", "lia", "queiroz"][..], &["Dona Lia Queiroz", "Dona L. Queiroz"][..]),
        (&["thais", "d'orey"], &["Thaís D'Orey", "THAIS", "Thais T. D'Orey"]),
        (&["reis,", "lia"], &["REIS, LIA"]),
        (&["in\\u00eas", "🌻"], &["In\\u00eas 🌻"]),
        (&["ivo", "reis", "netto"], &["Ivo Reis Netto", "Ivo Reis"]),
        (&["ivo", "reis", "junior"], &["Ivo dos Reis Jr.", "Sr. Ivo Reis Júnior"]),
    ] {
        for given in names {
            assert!(stored(words, "").likeness(&keys(), &name(given)).unwrap().is_alike(), "{given}");
        }
    }
    let other = stored(&["luiz", "ivo"], "").likeness(&keys(), &name("Luiz Téo")).unwrap();
    assert!(other.conflicts(Proof::None));
}

#[test]
fn a_former_fingerprint_is_found_by_either_form_of_its_phone() {
    for kept in ["541155500199", "5491155500199"] {
        let has = |given| stored(&[], kept).has_phone(&keys(), &Phone::parse(given).unwrap());
        assert_eq!(["+541155500199", "+5491155500199", "+541155500198"].map(has), [true, true, false].map(Some));
    }
}

#[test]
fn the_texts_that_keys_are_made_of_are_as_they_were() {
    assert_eq!(name(" Dra. In\\u00eas de D’Orey, Jr. 🌻").comparable(), "dra. in\\u00eas d’orey, jr. 🌻");
    for digits in ["541155500199", "5491155500199", "525555500199", "5215555500199"] {
        assert_eq!(Phone::parse_sender(digits).unwrap().canonical(), digits);
    }
}

#[test]
fn a_new_fingerprint_knows_the_other_ways_to_write_its_name_and_shows_none() {
    let patient = Patient { name: Some(name("Dona Thaís Castelo-Novo")), ..Patient::default() };
    let json = serde_json::to_string(&Fingerprint::of(&patient, &keys())).unwrap();
    assert!(["thais", "tais", "castelo", "novo"].iter().all(|word| !json.contains(word)), "{json}");
    let kept: Fingerprint = serde_json::from_str(&json).unwrap();
    let is_alike = |given| kept.likeness(&keys(), &name(given)).unwrap().is_alike();
    assert_eq!(["Tays Castello Novo", "Taís Castelonovo", "Dona Lia Castelo-Novo"].map(is_alike), [true, true, false]);
}
