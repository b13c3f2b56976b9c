//! The sender's rules and the profile's, on a provider that cannot list a patient's rows.

use super::*;

const HER_PHONE: Headers = &[by_phone("5511976540011")];
const A_VISITOR: Headers = &[by_id("web:visita")];

async fn ruled_by(rules: &str) -> Rig<Clinicall> {
    clinicall(&[Profile::new(format!("[rules]\n{rules}")).setting()]).await
}

/// With all that a stranger must know.
fn known_booking_of(patient: &Patient, row: &Offered) -> Value {
    with(booking_of(patient, row), json!({"patientBirthDate": patient.birth_date}))
}

async fn book_as(rig: &Rig<Clinicall>, sender: Headers<'_>, patient: &Patient, row: &Offered) -> Answer {
    rig.call_with(sender, "agendar", known_booking_of(patient, row)).await
}

#[tokio::test]
async fn a_stranger_who_types_her_details_learns_only_that_the_time_is_taken() {
    let rig = clinicall(&[many_bookings().setting()]).await;
    let mut rows = Vec::new();
    for offset in 0..4 {
        rows.push(offered(&rig, offset).await);
    }
    book_as(&rig, HER_PHONE, &MARINA, &rows[0]).await.written();
    rig.provider.clinic().book(rows[1].id, MARINA.id);
    rig.provider.clinic().book(rows[2].id, OTAVIO.id);
    rig.provider.fail("book", Fault::reply(504, ""));
    book_as(&rig, HER_PHONE, &MARINA, &rows[3]).await.unknown("CLINICALL_API_ERROR");
    for stranger in [&[by_phone(STRANGERS_PHONE)], A_VISITOR] {
        let any_taken_time = book_as(&rig, stranger, &MARINA, &rows[2]).await.refused("SLOT_TAKEN");
        for row in &rows {
            assert_eq!(book_as(&rig, stranger, &MARINA, row).await.refused("SLOT_TAKEN"), any_taken_time);
        }
    }
    book_as(&rig, HER_PHONE, &MARINA, &rows[1]).await.duplicate();
    assert_eq!(rig.provider.count("book"), 2);
}

#[tokio::test]
async fn whoever_booked_for_her_hears_of_that_booking_and_so_does_she() {
    let rig = clinicall(&[]).await;
    let row = offered(&rig, 0).await;
    book_as(&rig, A_VISITOR, &MARINA, &row).await.written();
    book_as(&rig, A_VISITOR, &MARINA, &row).await.duplicate();
    book_as(&rig, HER_PHONE, &MARINA, &row).await.duplicate();
    book_as(&rig, &[by_id("web:outra")], &MARINA, &row).await.refused("SLOT_TAKEN");
}

#[tokio::test]
async fn ids_in_latin_1_that_differ_in_one_accent_are_two_senders() {
    let rig = clinicall(&[]).await;
    let row = offered(&rig, 0).await;
    book_as(&rig, &[by_id("web:andré")], &MARINA, &row).await.written();
    let repeat = request("tools/call", json!({"name": "agendar", "arguments": known_booking_of(&MARINA, &row)}));
    for (id, is_refused) in [(b"web:andr\xe9", false), (b"web:andr\xea", true)] {
        let response = rig.server.post().header("x-sender-id", &id[..]).json(&repeat).send().await.unwrap();
        assert_eq!(response.json::<Value>().await.unwrap()["result"]["isError"] == true, is_refused);
    }
}

#[tokio::test]
async fn the_notice_and_the_horizon_hold_for_searches_and_bookings_but_not_for_a_repeat() {
    let mut rig = clinicall(&[]).await;
    let [soon, far, standing] = [offered(&rig, -4).await, offered(&rig, 40).await, offered(&rig, 41).await];
    rig.provider.clinic().book(standing.id, MARINA.id);
    // Twelve days' notice.
    rig.restart(&[Profile::new("[rules]\nnotice_minutes = 17280\nhorizon_days = 30").setting()]);
    for (offset, row, rule) in [(-4, &soon, "antecedência"), (40, &far, "30 dias")] {
        assert_says(&book(&rig, &MARINA, row).await.refused("TIME_NOT_OFFERED"), &[rule]);
        assert_eq!(
            search(&rig, json!({"startDate": day(offset), "endDate": day(offset)})).await.success()["slots"],
            json!([])
        );
    }
    book(&rig, &MARINA, &standing).await.duplicate();
    assert_eq!(rig.provider.count("book"), 0);
}

#[tokio::test]
async fn a_clinic_may_book_only_for_the_senders_own_phone() {
    let rig = ruled_by("other_phones = false").await;
    let row = offered(&rig, 0).await;
    rig.provider.forget_requests();
    book_as(&rig, HER_PHONE, &OTAVIO, &row).await.refused("FORBIDDEN");
    rig.assert_provider_was_not_called();
    book_as(&rig, HER_PHONE, &MARINA, &row).await.written();
}

#[tokio::test]
async fn the_cap_counts_the_rows_that_still_stand_and_holds_for_calls_at_once() {
    let rig = ruled_by("per_sender = 2\nsecond_booking = \"allow\"").await;
    let rows = join_all((0..5).map(|offset| offered(&rig, offset))).await;
    book_as(&rig, A_VISITOR, &MARINA, &rows[0]).await.written();
    book_as(&rig, A_VISITOR, &OTAVIO, &rows[1]).await.written();
    book_as(&rig, A_VISITOR, &RENATA, &rows[2]).await.refused("LIMIT_REACHED");
    book_as(&rig, A_VISITOR, &MARINA, &rows[0]).await.duplicate();

    rig.provider.clinic().cancel(rows[0].id);
    book_as(&rig, A_VISITOR, &RENATA, &rows[2]).await.written();
    rig.provider.clinic().reassign(rows[1].id, TIAGO.id);
    let at_once = join_all(rows[3..].iter().map(async |row| book_as(&rig, A_VISITOR, &MARINA, row).await)).await;
    let mut codes = Vec::from_iter(at_once.iter().map(|answer| answer.0["error"]["code"].as_str()));
    codes.sort();
    assert_eq!(codes, [None, Some("LIMIT_REACHED")]);
}

#[tokio::test]
async fn a_row_that_cannot_be_read_still_counts_and_calls_with_no_sender_count_by_phone() {
    let rig = ruled_by("per_sender = 1").await;
    let (first, second) = (offered(&rig, 0).await, offered(&rig, 1).await);
    book(&rig, &RENATA, &first).await.written();
    rig.provider.clinic().cancel(first.id);
    // The row that is asked for is read first, and then the one that is counted.
    rig.provider.fail("rows", Fault::reply(500, "").every(2).times(1));
    book(&rig, &TIAGO, &second).await.refused("LIMIT_REACHED");
    book(&rig, &TIAGO, &second).await.written();
}

#[tokio::test]
async fn a_second_booking_is_asked_about_whoever_made_the_first_through_us() {
    let rig = ruled_by("").await;
    let rows = join_all((0..5).map(|offset| offered(&rig, offset))).await;
    book_as(&rig, A_VISITOR, &MARINA, &rows[0]).await.written();
    for sender in [A_VISITOR, HER_PHONE] {
        let error = book_as(&rig, sender, &MARINA, &rows[1]).await.refused("ALREADY_BOOKED");
        assert_eq!(each(&error["appointments"], "id"), [rows[0].id.to_string()]);
        assert_says(&error, &["recepção", "additional"]);
        assert_holds_none(&error.to_string(), &["remarcar"]);
    }
    rig.provider.clinic().cancel(rows[0].id);
    book_as(&rig, HER_PHONE, &MARINA, &rows[1]).await.written();
    rig.call_with(HER_PHONE, "agendar", with(booking_of(&MARINA, &rows[2]), json!({"additional": true})))
        .await
        .written();
    // A stranger is shown nothing, and neither is a call with no sender.
    book_as(&rig, &[by_phone(STRANGERS_PHONE)], &MARINA, &rows[3]).await.written();
    book(&rig, &MARINA, &rows[4]).await.written();
}

#[tokio::test]
async fn a_relative_is_another_patient_and_of_two_times_at_once_one_is_booked() {
    let rig = ruled_by("").await;
    let rows = join_all((0..5).map(|offset| offered(&rig, offset))).await;
    let mother = &[by_phone("5541954320033")];
    book_as(&rig, mother, &RENATA, &rows[0]).await.written();
    let mut at_once = join_all(rows[1..3].iter().map(async |row| book_as(&rig, mother, &TIAGO, row).await)).await;
    at_once.sort_by_key(|answer| answer.0["success"] == true);
    at_once.pop().unwrap().written();
    at_once.pop().unwrap().refused("ALREADY_BOOKED");

    rig.provider.fail("book", Fault::reply(504, "").times(1));
    book_as(&rig, HER_PHONE, &MARINA, &rows[3]).await.unknown("CLINICALL_API_ERROR");
    let one_more = with(booking_of(&MARINA, &rows[4]), json!({"additional": true}));
    rig.call_with(HER_PHONE, "agendar", one_more).await.unknown("OUTCOME_UNKNOWN");
}

#[tokio::test]
async fn what_another_sender_booked_for_her_is_not_shown_once_it_cannot_be_checked() {
    let rig = clinicall(&[QUICK_SETTLE]).await;
    let (first, second) = (offered(&rig, 0).await, offered(&rig, 1).await);
    book_as(&rig, A_VISITOR, &MARINA, &first).await.written();
    rig.provider.clinic().reassign(first.id, OTAVIO.id);
    settle().await;
    // The new day is read first.
    rig.provider.fail("rows", Fault::reply(500, UPSTREAM_TEXT).every(2));
    assert_eq!(book_as(&rig, HER_PHONE, &MARINA, &second).await.refused("ALREADY_BOOKED").get("appointments"), None);
}
