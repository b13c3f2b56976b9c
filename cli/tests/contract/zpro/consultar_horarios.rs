use agenda_simulators::zpro::Envelope;

use crate::support::*;

const MORNINGS: (&str, &str) = ("ZPRO_OPENING_HOURS", "seg-sex 09:00-12:00");

async fn search(rig: &Rig<Zpro>, first: i32, last: i32) -> Answer {
    rig.call("consultar_horarios", json!({"startDate": day(first), "endDate": day(last)})).await
}

#[tokio::test]
async fn without_opening_hours_there_are_no_slots() {
    let rig = zpro(&[]).await;
    search(&rig, 0, 1).await.refused("NOT_SUPPORTED");
    rig.assert_provider_was_not_called();
}

#[tokio::test]
async fn slots_are_the_hours_cut_to_length_less_closed_dates() {
    let closed = format!("{}, {}", day(1), brazilian(day(2)));
    let hours = ("ZPRO_OPENING_HOURS", "Seg-QUA 08:00-09:30,17:30-18:10; Sáb 08:00-08:40");
    let rig = zpro(&[hours, ("ZPRO_SLOT_MINUTES", "40"), ("ZPRO_CLOSED_DATES", &closed)]).await;
    let slots = &search(&rig, 0, 6).await.success()["slots"];
    assert_eq!(each(slots, "startAt"), [at(0, "08:00"), at(0, "08:40"), at(0, "17:30"), at(5, "08:00")]);
    assert_eq!(each(slots, "endAt"), [at(0, "08:40"), at(0, "09:20"), at(0, "18:10"), at(5, "08:40")]);
    for offer in slots.as_array().unwrap() {
        assert_eq!(rig.book(offer.clone()).await.written()["when"], offer["when"]);
    }
    assert_eq!(search(&rig, 0, 6).await.success()["slots"], json!([]));
}

#[tokio::test]
async fn every_appointment_but_a_cancelled_one_takes_its_time_in_every_envelope_and_page_size() {
    let rig = zpro(&[MORNINGS]).await;
    rig.add(row(-1, "22:00").until(instant(0, "09:01")).of(STRANGER, STRANGERS_PHONE));
    rig.add(Appointment { status: "cancelled".into(), ..row(0, "09:30") });
    rig.add(row(0, "10:15").of(STRANGER, STRANGERS_PHONE));
    rig.add(Appointment { status: "no_show".into(), ..row(0, "11:30").until(instant(0, "11:40")) });
    for envelope in Envelope::ALL {
        for page_cap in [100, 3, 2, 1] {
            rig.provider.clinic().envelope = envelope;
            rig.provider.clinic().page_cap = page_cap;
            let found = search(&rig, 0, 0).await.success();
            assert_eq!(each(&found["slots"], "startAt"), [at(0, "09:30"), at(0, "11:00")], "{envelope:?} {page_cap}");
            assert_discreet(&found.to_string());
        }
    }
}

#[tokio::test]
async fn by_default_the_first_20_slots_from_now_are_given() {
    let profile = Profile::new("[rules]\nnotice_minutes = 0\n[agenda]\nnational_holidays = false");
    let rig = zpro(&[("ZPRO_OPENING_HOURS", "seg-dom 00:00-23:30"), profile.setting()]).await;
    let started = jiff::Timestamp::now();
    let found = rig.call("consultar_horarios", json!({})).await.success();
    let starts: Vec<jiff::Timestamp> = each(&found["slots"], "startAt").iter().map(|at| at.parse().unwrap()).collect();
    assert_eq!((starts.len(), &found["hasMore"]), (20, &json!(true)));
    assert!(starts.is_sorted() && (0..=61).contains(&starts[0].duration_since(started).as_mins()), "{starts:?}");
}

#[tokio::test]
async fn no_more_than_100_slots_are_ever_given() {
    let rig = zpro(&[("ZPRO_OPENING_HOURS", "seg-sex 08:00-20:00")]).await;
    let found =
        rig.call("consultar_horarios", json!({"limit": 100, "period": "tarde", "startDate": day(0)})).await.success();
    let starts = each(&found["slots"], "startAt");
    assert_eq!(
        (starts.len(), starts[0], starts[11], starts[12]),
        (100, &*at(0, "12:00"), &*at(0, "17:30"), &*at(1, "12:00"))
    );
    let too_many = rig.call("consultar_horarios", json!({"limit": 500})).await.success();
    assert_eq!(each(&too_many["slots"], "startAt").len(), 100);
}

#[tokio::test]
async fn an_agenda_that_cannot_be_read_is_never_a_free_one() {
    let rig = zpro(&[MORNINGS]).await;
    let pagination = json!({"total": 3, "page": 1, "limit": 100, "totalPages": 1});
    for body in [
        json!(UPSTREAM_TEXT),
        json!({"success": true}),
        json!({"success": true, "data": {"appointments": []}}),
        json!({"success": false, "data": []}),
        json!([{"id": 1, "status": "pending", "startAt": UPSTREAM_TEXT}]),
        json!({"data": [], "pagination": pagination}),
    ] {
        rig.provider.fail("list", Fault::reply(200, body));
        search(&rig, 0, 0).await.refused("ZPRO_API_ERROR");
        rig.book(json!({})).await.refused("ZPRO_API_ERROR");
    }
    assert_eq!(rig.provider.count("create"), 0);
}

#[tokio::test]
async fn an_agenda_read_in_part_is_an_error_and_a_429_is_ridden_out() {
    let rig = zpro(&[MORNINGS]).await;
    rig.provider.clinic().page_cap = 1;
    rig.add(row(0, "09:00"));
    rig.add(row(0, "10:00"));
    rig.provider.fail("list", Fault::reply(502, UPSTREAM_TEXT).every(2));
    search(&rig, 0, 0).await.refused("ZPRO_API_ERROR");
    rig.provider.fail("list", Fault::reply(429, UPSTREAM_TEXT).times(1));
    assert_eq!(each(&search(&rig, 0, 0).await.success()["slots"], "startAt").len(), 4);
}
