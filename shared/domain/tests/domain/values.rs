use agenda_domain::{
    Arguments, Settings, ToolError,
    sender::Sender,
    settings::Variables,
    values::{Cpf, Name, parse_integer, parse_text},
};
use jiff::Timestamp;
use proptest::prelude::*;
use serde_json::{Value, json};

struct Sample {
    cpf: Option<Cpf>,
    id: Option<u64>,
}

impl Sample {
    fn read(arguments: &mut Arguments) -> Option<Self> {
        arguments.declare("count", "How many.").count();
        arguments.declare("flag", "A text.").read(parse_text);
        let id = arguments.object(("patient", "Who."), &[], |patient| {
            patient.declare("name", "A name.").required().read(parse_text);
            patient.declare("id", "An id.").read(parse_integer)
        });
        Some(Self { cpf: arguments.declare("cpf", "A CPF.").cpf(), id })
    }
}

pub(crate) fn settings() -> Settings {
    Settings::read(&Variables(&|name| ["CLINIC_ID", "PROVIDER"].contains(&name).then(|| "teste".to_owned()))).unwrap()
}

fn parse(given: Value) -> Result<Sample, ToolError> {
    Arguments::parse(Sample::read, given, &settings(), &Sender::default(), Timestamp::UNIX_EPOCH)
}

/// The rule as the Receita Federal states it, which is not how the product computes it.
fn with_check_digits(base: &str) -> String {
    (0..2).fold(base.to_owned(), |digits, _| {
        let weights = (2..=digits.len() + 1).rev();
        let sum: usize = digits.bytes().zip(weights).map(|(digit, weight)| usize::from(digit - b'0') * weight).sum();
        format!("{digits}{}", if sum % 11 < 2 { 0 } else { 11 - sum % 11 })
    })
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_cpf_is_read_plain_punctuated_or_as_a_number(base in "0{0,3}[0-9]{9}".prop_map(|digits| digits[..9].to_owned())) {
        prop_assume!(base.bytes().any(|digit| digit != base.as_bytes()[0]));
        let cpf = with_check_digits(&base);
        let punctuated = format!(" {}.{}.{}-{} ", &cpf[..3], &cpf[3..6], &cpf[6..9], &cpf[9..]);
        for given in [json!(cpf), json!(punctuated), json!(cpf.parse::<u64>().unwrap())] {
            let read = parse(json!({"cpf": given, "patient": {"name": "Lia"}})).unwrap().cpf.unwrap();
            prop_assert_eq!(read.digits(), &cpf);
        }
    }

    #[test]
    fn a_cpf_with_other_check_digits_is_refused(base in "[0-9]{9}", check in "[0-9]{2}") {
        let cpf = base.clone() + &check;
        prop_assert!(Cpf::parse(&cpf).is_err() || cpf == with_check_digits(&base));
    }
}

#[test]
fn a_cpf_of_one_repeated_digit_is_refused() {
    assert!(Cpf::parse("222.222.222-22").is_err());
}

#[test]
fn names_are_compared_without_case_accents_spacing_or_particles() {
    let name = Name::parse(" José da Conceição e Teste\u{200b} \0").unwrap();
    assert_eq!(name.as_given(), "José da Conceição e Teste");
    assert!(name == Name::parse("JOSE\u{301}  conceicao\u{a0}TESTE").unwrap());
    assert!(name != Name::parse("José Teste").unwrap());
    assert!(Name::parse(&"ã".repeat(200)).is_ok() && Name::parse(&"ã".repeat(201)).is_err());
}

#[test]
fn one_error_names_every_bad_argument_and_repeats_none() {
    assert_eq!(parse(json!({"patient": "{\"id\": 4.0, \"name\": \"Lia\"}"})).unwrap().id, Some(4));
    let message = parse(json!({"count": "sigiloso", "flag": true, "patient": {"name": " "}})).err().unwrap().message;
    assert!(["count", "flag", "patient.name"].iter().all(|name| message.contains(name)), "{message}");
    assert!(!message.contains("sigiloso"));
}

#[test]
fn a_schema_holds_what_the_request_reads() {
    let text = |description| json!({"type": "string", "description": description});
    let patient = json!({
        "type": "object", "description": "Who.", "required": ["name"],
        "properties": {"name": text("A name."), "id": text("An id.")},
    });
    let count = json!({"type": "integer", "description": "How many."});
    let properties = json!({"count": count, "flag": text("A text."), "patient": patient, "cpf": text("A CPF.")});
    assert_eq!(
        Arguments::schema(Sample::read, &settings()),
        json!({"type": "object", "properties": properties, "required": ["patient"]})
    );
}
