use agenda_domain::{
    Arguments, SlotQuery,
    sender::Sender,
    values::{Zone, parse_integer, parse_text},
};
use proptest::{prelude::*, sample::select};
use serde_json::{Value, json};

use crate::values::settings;

#[derive(Debug, Default, PartialEq)]
struct Sample {
    slot_id: Option<String>,
    plan_id: Option<u64>,
    additional: bool,
    full_name: Option<String>,
}

impl Sample {
    fn read(arguments: &mut Arguments) -> Option<Self> {
        Some(Self {
            slot_id: arguments.declare("slotId", "").read(parse_text),
            plan_id: arguments.declare("planId", "").read(parse_integer),
            additional: arguments.declare("additional", "").flag(),
            full_name: arguments.object(("patient", ""), &[("fullName", "patientName")], |patient| {
                patient.declare("fullName", "").read(parse_text)
            }),
        })
    }
}

struct Search(SlotQuery);

impl Search {
    fn read(arguments: &mut Arguments) -> Option<Self> {
        Some(Self(SlotQuery::read(arguments)))
    }
}

/// It is a Monday, 12/03/2040.
fn parse<R>(read: fn(&mut Arguments) -> Option<R>, given: Value) -> Result<R, String> {
    let now = "2040-03-12T03:00:00Z".parse().unwrap();
    Arguments::parse(read, given, &settings(), &Sender::default(), now).map_err(|error| error.message)
}

fn slot_id(given: Value) -> Option<String> {
    parse(Sample::read, given).unwrap().slot_id
}

fn respelt(key: &'static str) -> impl Strategy<Value = String> {
    prop::collection::vec((any::<bool>(), select(&["", "", "_", "-"])), key.len()).prop_map(move |changes| {
        let letter = |(letter, (upper, gap)): (char, (bool, &str))| {
            format!("{}{gap}", if upper { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() })
        };
        key.chars().zip(changes).map(letter).collect()
    })
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_key_is_read_in_any_case_with_any_dashes_at_any_depth_and_in_any_wrapper(
        keys in (respelt("slotId"), respelt("patient"), respelt("fullName")),
        wrapper in prop::option::of(select(&["arguments", "input", "args", "params"])),
        as_text in any::<bool>(),
    ) {
        let given = json!({keys.0: "a", keys.1: {keys.2: "Lia"}});
        let given = wrapper.map_or(given.clone(), |wrapper| json!({wrapper: if as_text { json!(given.to_string()) } else { given }}));
        let clean = Sample { slot_id: Some("a".into()), full_name: Some("Lia".into()), ..Sample::default() };
        prop_assert_eq!(parse(Sample::read, given), Ok(clean));
    }

    #[test]
    fn the_exact_key_wins(key in respelt("slotId")) {
        let mut given = json!({key: "respelt"});
        given["slotId"] = "exact".into();
        prop_assert_eq!(slot_id(given), Some("exact".into()));
    }
}

#[test]
fn a_wrapper_is_opened_only_when_no_declared_argument_stands_beside_it() {
    assert_eq!(slot_id(json!({"input": {"slotId": "a"}, "chatId": 1, "planId": null})), Some("a".into()));
    assert_eq!(slot_id(json!({"input": {"slotId": "a"}, "plan_id": 1})), None);
    assert_eq!(slot_id(json!({"input": "quero marcar", "dados": {"slotId": "a"}})), None);
}

#[test]
fn a_stray_fills_in_only_what_the_object_lacks() {
    let name =
        |patient| parse(Sample::read, json!({"patient": patient, "patient_name": "Fora"})).unwrap().full_name.unwrap();
    assert_eq!([name(json!({"full_name": "Dentro"})), name(json!({"fullName": "null"}))], ["Dentro", "Fora"]);
}

#[test]
fn placeholders_and_an_id_of_zero_are_absent_and_words_that_hold_them_are_not() {
    for absent in [json!("null"), json!(" Undefined "), json!("NONE"), json!(0), json!("0"), json!(0.0)] {
        assert_eq!(
            parse(Sample::read, json!({"slotId": absent, "planId": absent, "additional": absent})),
            Ok(Sample::default())
        );
    }
    assert_eq!(slot_id(json!({"slotId": "nonetheless"})), Some("nonetheless".into()));
}

#[test]
fn a_boolean_may_come_as_text_and_nothing_else_is_taken_for_true() {
    let flag = |value| parse(Sample::read, json!({"additional": value})).map(|sample| sample.additional).ok();
    assert_eq!([json!(true), json!(" True")].map(flag), [Some(true); 2]);
    assert_eq!([json!(false), json!("FALSE")].map(flag), [Some(false); 2]);
    assert_eq!([json!("não"), json!([]), json!(2)].map(flag), [None; 3]);
}

/// Which of these days of March, at these times, a search wants.
fn wanted<'a>(given: Value, starts: &[&'a str]) -> Vec<&'a str> {
    let (Search(query), zone) = (parse(Search::read, given).unwrap(), Zone::default());
    let wants = |start: &&str| query.wants(zone.parse_instant(&format!("2040-03-{start}")).unwrap(), &zone);
    starts.iter().copied().filter(wants).collect()
}

#[test]
fn a_lone_date_is_the_whole_range_when_it_reads_as_one() {
    let starts = ["13 09:00", "14 09:00", "15 09:00"];
    assert_eq!(wanted(json!({"date": "14/03/2040"}), &starts), ["14 09:00"]);
    assert_eq!(wanted(json!({"Date": "2040-03-14", "startDate": "null"}), &starts), ["14 09:00"]);
    assert_eq!(wanted(json!({"date": "2040-03-13", "endDate": "2040-03-14"}), &starts), starts[..2]);
    assert!(parse(Search::read, json!({"date": "2039-03-14"})).is_err_and(|message| message.contains("12/03/2040")));
}

#[test]
fn a_slot_begins_from_the_first_time_and_before_the_second() {
    let starts = ["13 14:59", "13 15:00", "14 15:29", "14 15:30", "14 23:59"];
    for from in [json!("15:00"), json!("15h"), json!("15H00"), json!("15:00:00"), json!(15)] {
        assert_eq!(wanted(json!({"startTime": from, "endTime": "15h30"}), &starts), starts[1..3]);
    }
    for midnight in ["24:00", "00:00", "24h", "qualquer"] {
        assert_eq!(wanted(json!({"startTime": "15h30", "endTime": midnight}), &starts), starts[3..]);
    }
}

#[test]
fn a_list_of_weekdays_that_names_none_leaves_the_choice_open() {
    let starts = ["13 09:00", "18 09:00"];
    for open in [json!([]), json!([""]), json!(["qualquer"]), json!("tanto faz")] {
        assert_eq!(wanted(json!({"weekdays": open}), &starts), starts, "{open}");
    }
}
