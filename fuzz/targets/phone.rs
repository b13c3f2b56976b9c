//! A phone that is accepted reads back as itself from each form that we send or store.
#![no_main]

use agenda_domain::values::{Cpf, Phone, is_digits};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for phone in [Phone::parse(text), Phone::parse_sender(text)].into_iter().flatten().chain(Phone::parse_stored(text))
    {
        for digits in [phone.digits(), phone.canonical()] {
            assert!(is_digits(digits) && (8..=15).contains(&digits.len()));
            // So many bare digits are taken for a WhatsApp LID.
            let may_be_a_lid = phone.is_foreign() && digits.len() >= 14;
            assert!(Phone::parse_sender(digits).map_or(may_be_a_lid, |again| again == phone));
            assert!(Phone::parse(&format!("+{digits}")).is_ok_and(|again| again == phone));
        }
        for form in phone.canonical_forms() {
            let again = Phone::parse_stored(&format!("+{form} (recado)"));
            assert!(again.is_some_and(|again| again == phone && phone == again));
        }
        if phone.canonical().starts_with("55") {
            assert!(Phone::parse(phone.national()).is_ok_and(|again| again == phone));
        }
    }
    if let Ok(cpf) = Cpf::parse(text) {
        assert!(is_digits(cpf.digits()) && cpf.digits().len() == 11);
    }
});
