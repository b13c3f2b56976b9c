use agenda_domain::values::{Cpf, Phone};
use proptest::{prelude::*, sample::select};

fn stored(text: &str) -> Option<String> {
    Phone::parse_stored(text).map(|phone| phone.canonical().to_owned())
}

#[test]
fn a_stored_phone_is_its_one_mobile_or_else_its_one_number() {
    for (text, expected) in [
        ("31912345678", "5531912345678"),
        ("(31) 3222-1100 / 91234-5678", "5531912345678"),
        ("3222-1100 / 31 91234-5678", "5531912345678"),
        ("31 91234-5678 ou 31 1234-5678 (errado)", "5531912345678"),
        ("31 99234-5678, zap 553192345678", "5531992345678"),
        ("(31) 3222-1100 ramal 204", "553132221100"),
        ("5531912345678:3@s.whatsapp.net", "5531912345678"),
        ("351210000123", "351210000123"),
        ("+351 210 000 123 (filha) 31 3222-1100", "351210000123"),
    ] {
        assert_eq!(stored(text).as_deref(), Some(expected), "{text}");
    }
}

#[test]
fn two_mobiles_a_lid_or_half_a_number_are_nobodys() {
    for text in [
        "(31) 91234-5678 / 98765-4321",
        "99987-4321 / 31 91234-5678",
        "+351 910 000 123 / 31 91234-5678",
        "31 3222-1100 e 31 3222-1101",
        "204800000000017",
        "31912345678@lid",
        "912345678",
        "(20) 91234-5678",
        "não tem",
        "",
    ] {
        assert_eq!(stored(text), None, "{text}");
    }
}

#[test]
fn whatsapps_extra_digit_makes_no_other_phone() {
    let phone = |text| Phone::parse(text).unwrap();
    for (plain, extra) in [("+54 11 5550-0199", "+54 9 11 5550-0199"), ("+52 55 5550 0199", "+52 1 55 5550 0199")] {
        assert!(phone(plain) == phone(extra) && phone(extra) == phone(plain));
    }
    assert!(phone("+54 11 5550-0199") != phone("+54 1 11 5550-0199"));
    assert!(phone("+53 11 5550-0199") != phone("+53 9 11 5550-0199"));
}

#[test]
fn a_cpf_gets_back_the_zeros_that_it_lost() {
    for (given, expected) in [("1234567890", "01234567890"), ("1.234.567-97", "00123456797")] {
        assert_eq!(Cpf::parse(given).unwrap().digits(), expected);
    }
    assert!(Cpf::parse("1234567891").is_err() && Cpf::parse("191").is_err());
}

fn written(subscriber: &'static str) -> impl Strategy<Value = (String, String)> {
    let forms = (select(&["", "55", "+55 ", "0"]), select(&["", " "]), select(&["", "-", " ", "."]), any::<bool>());
    (select(&["11", "31", "55", "99"]), subscriber, forms).prop_map(|(area, number, (prefix, gap, mark, brackets))| {
        let (front, back) = number.split_at(number.len() - 4);
        let shown = if brackets { format!("({area})") } else { area.to_owned() };
        (format!("{prefix}{shown}{gap}{front}{mark}{back}"), format!("55{area}{number}"))
    })
}

const BETWEEN: &[&str] = &[" / ", "/", ", ", "; ", " ou ", " - ", " ", "\n", " (casa) cel: "];

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_note_or_a_landline_beside_a_mobile_changes_nothing(
        (mobile, canonical) in written("9[6-9][0-9]{7}"),
        (landline, _) in written("[2-5][0-9]{7}"),
        between in select(BETWEEN),
        note in select(&["(mãe)", "recado após 18h", "Tel.", "📱", "WhatsApp:"]),
    ) {
        for text in [
            format!("{mobile} {note}"),
            format!("{note} {mobile}"),
            format!("{landline}{between}{mobile}"),
            format!("{mobile}{between}{landline} {note}"),
        ] {
            prop_assert_eq!(stored(&text), Some(canonical.clone()), "{}", text);
        }
    }

    #[test]
    fn two_mobiles_are_nobodys(one in written("9[6-9][0-9]{7}"), other in written("9[6-9][0-9]{7}"), between in select(BETWEEN)) {
        prop_assume!(one.1 != other.1);
        prop_assert_eq!(stored(&format!("{}{between}{}", one.0, other.0)), None);
    }
}
