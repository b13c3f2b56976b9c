//! A slow ClinicAll.

use std::time::Duration;

use agenda_simulators::{
    Clinicall,
    clinicall::{MARINA, Patient},
};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::rig::{Rig, verdict};

const PHONE: &str = "61998880004";

/// A clinic with so many patients of one first name, in pages of 50. The one on [`PHONE`] comes last.
fn with_namesakes(first_name: &str, count: u64, shows_totals: bool, delay_ms: u64) -> Rig<Clinicall> {
    let mut clinic = Clinicall::default();
    clinic.pages_show_totals = shows_totals;
    for number in 1..=count {
        let (surname, phone) = if number == count { ("ZAMBELLI", PHONE) } else { ("MELO", "61997770000") };
        let name = format!("{first_name} {surname}").into();
        clinic.add_patient(Patient { id: 10_000 + number, name, phone: phone.into(), ..MARINA });
    }
    Rig::new(clinic, delay_ms, &[])
}

async fn search(rig: &Rig<Clinicall>) -> Value {
    rig.call(PHONE, "consultar_horarios", json!({"specialty": "cardiologia", "startDate": rig.monday(), "limit": 5}))
        .await
}

async fn book(rig: &Rig<Clinicall>, name: &str) -> Value {
    let slot_id = search(rig).await["slots"][0]["slotId"].clone();
    // So that the booking pays for a login too.
    rig.world().clinic.expire_sessions();
    let began = Instant::now();
    let result = rig.call(PHONE, "agendar", json!({"slotId": slot_id, "patientName": name})).await;
    println!("{name}: {:?}, {} searches", began.elapsed(), rig.count("patients"));
    result
}

#[tokio::test(start_paused = true)]
async fn a_first_name_with_3_000_records_is_booked_at_a_second_a_request() {
    for shows_totals in [false, true] {
        for (on_record, typed) in [("MARIA", "Maria"), ("JOSÉ", "José"), ("JOSÉ", "Jose")] {
            let result =
                book(&with_namesakes(on_record, 3_000, shows_totals, 1_000), &format!("{typed} Zambelli")).await;
            assert_eq!((verdict(&result), &result["mappingPending"]), ("written", &json!(false)), "{result}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_search_that_cannot_end_in_time_books_nobody_and_says_not_to_repeat_it() {
    let rig = with_namesakes("MARIA", 3_000, false, 3_000);
    let result = book(&rig, "Maria Zambelli").await;
    assert_eq!((verdict(&result), &result["error"]["outcome"]), ("CLINICALL_TIMEOUT", &json!("unchanged")));
    assert!(result["error"]["message"].as_str().unwrap().contains("repeti-la não adianta"), "{result}");
    assert_eq!(rig.count("book"), 0);
}

#[tokio::test(start_paused = true)]
async fn a_search_of_lists_that_are_cut_short_ends_in_time() {
    let rig = with_namesakes("MARIA", 0, false, 1_000);
    rig.world().clinic.row_cap = 10;
    assert_eq!(verdict(&search(&rig).await), "read");
}

#[tokio::test(start_paused = true)]
async fn a_call_does_not_wait_past_its_time_for_a_later_calls_login() {
    let rig = with_namesakes("MARIA", 0, false, 0);
    search(&rig).await;
    rig.world().clinic.expire_sessions();
    rig.world().delay = Duration::from_secs(14);
    let slow_refusal = search(&rig);
    let later_call = async {
        sleep(Duration::from_secs(13)).await;
        rig.world().delay = Duration::from_millis(10);
        let refused_at_once = search(&rig);
        let stall_its_login = async { rig.world().delay = Duration::from_secs(60) };
        tokio::join!(biased; refused_at_once, stall_its_login).0
    };
    let (first, second) = tokio::join!(slow_refusal, later_call);
    assert_eq!([verdict(&first), verdict(&second)], ["CLINICALL_TIMEOUT"; 2]);
}

#[tokio::test(start_paused = true)]
async fn after_three_refused_logins_one_is_tried_each_30_seconds_until_one_works() {
    let rig = with_namesakes("MARIA", 0, false, 10);
    let logins_after_a_crowd = async |seconds| {
        sleep(Duration::from_secs(seconds)).await;
        let results = futures_util::future::join_all((0..50).map(|_| search(&rig))).await;
        assert!(results.iter().all(|result| verdict(result) == "AUTHENTICATION_ERROR"), "{results:?}");
        rig.count("login")
    };
    rig.world().refuser = |route| (route == "login").then_some(401);
    for (seconds, logins) in [(0, 3), (29, 3), (1, 4), (29, 4), (1, 5)] {
        assert_eq!(logins_after_a_crowd(seconds).await, logins);
    }
    rig.world().refuser = |_| None;
    sleep(Duration::from_secs(30)).await;
    assert_eq!(verdict(&search(&rig).await), "read");

    rig.world().clinic.expire_sessions();
    rig.world().refuser = |route| (route == "login").then_some(401);
    assert_eq!(logins_after_a_crowd(0).await, 6 + 3, "a success starts the count afresh");
}
