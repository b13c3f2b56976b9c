use agenda_domain::{Answer, Arguments, Slot, SlotQuery, SlotSearch, sender::Sender, values::Zone};
use jiff::{
    Timestamp, ToSpan,
    civil::{Date, date},
};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::values::settings;

/// It is 20/12/2040.
fn query(given: Value) -> Result<SlotQuery, String> {
    let (read, now) = (|arguments: &mut Arguments| Some(SlotQuery::read(arguments)), "2040-12-20T03:00:00Z".parse());
    Arguments::parse(read, given, &settings(), &Sender::default(), now.unwrap()).map_err(|error| error.message)
}

fn range(given: Value) -> (Date, Date) {
    query(given).unwrap().windows(99).next().unwrap()
}

#[test]
fn a_date_with_no_year_is_the_next_such_day() {
    for (given, day) in [
        ("20/12", date(2040, 12, 20)),
        ("15/01", date(2041, 1, 15)),
        ("15 de janeiro", date(2041, 1, 15)),
        ("15/01/41", date(2041, 1, 15)),
        ("29/02", date(2044, 2, 29)),
    ] {
        assert_eq!(range(json!({"date": given})), (day, day), "{given}");
    }
    assert_eq!(range(json!({"startDate": "28/12", "endDate": "03/01"})), (date(2040, 12, 28), date(2041, 1, 3)));
}

#[test]
fn what_is_no_date_is_never_dropped() {
    for given in [json!("amanhã"), json!("31/02"), json!(15), json!(["15/01"])] {
        assert!(query(json!({"date": given})).is_err_and(|message| message.contains("date deve")), "{given}");
    }
    assert_eq!(range(json!({"date": "qualquer"})), range(json!({})));
}

fn start(day: i8, half_hour: i32) -> Timestamp {
    Zone::default().instant(date(2040, 12, day), jiff::civil::Time::midnight()) + (30 * half_hour).minutes()
}

fn found(query: &SlotQuery, listed: impl IntoIterator<Item = Timestamp>) -> (Vec<Timestamp>, bool) {
    let zone = Zone::default();
    let mut search = SlotSearch::new(query, None, &zone);
    for (id, start) in listed.into_iter().enumerate() {
        search.sift(Slot { start, slot_id: Some(id.to_string()), ..Slot::default() });
    }
    let is_full = search.is_full();
    let Ok(Answer::Slots { slots, has_more, .. }) = search.answer(None) else { panic!("a search gives slots") };
    assert_eq!(is_full, has_more);
    (slots.iter().map(|slot| slot.start).collect(), has_more)
}

#[test]
fn per_day_spreads_different_starts_from_the_first_to_the_last() {
    let listed = || [21, 22].into_iter().flat_map(|day| (16..=24).flat_map(move |half| [start(day, half); 2]));
    let spread = |given| found(&query(given).unwrap(), listed());
    let expected = vec![start(21, 16), start(21, 20), start(21, 24), start(22, 16)];
    assert_eq!(spread(json!({"perDay": 3, "limit": 4})), (expected, true));
    assert_eq!(spread(json!({"perDay": "1"})), (vec![start(21, 16), start(22, 16)], false));
    assert_eq!(spread(json!({"perDay": 50})).0.len(), 18);
    assert_eq!(spread(json!({"perDay": 0, "limit": 2})).0, [start(21, 16); 2]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_search_that_forgets_gives_what_one_that_kept_everything_would(
        listed in prop::collection::vec((21..27_i8, 16..24), 0..40),
        (per_day, limit) in (0..4, 1..9_usize),
    ) {
        let (query, zone) = (query(json!({"perDay": per_day, "limit": limit})).unwrap(), Zone::default());
        let mut listed = Vec::from_iter(listed.into_iter().map(|(day, half)| start(day, half)));
        let answer = found(&query, listed.clone());
        listed.sort();
        let days = listed.chunk_by(|one, next| zone.date(*one) == zone.date(*next));
        let all = days.flat_map(|day| query.of_one_day(day.iter().map(|start| Slot { start: *start, ..Slot::default() }), &zone));
        let all = Vec::from_iter(all.map(|slot| slot.start));
        prop_assert_eq!(answer, (all[..all.len().min(limit)].to_vec(), all.len() > limit));
    }
}
