//! Many calls at once in one process.

use std::time::Duration;

use agenda_simulators::{
    Clinic, Klingo, Zpro,
    klingo::{MARINA, Patient, RateLimit, Slot},
};
use futures_util::future::join_all;
use jiff::ToSpan;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::rig::{Rig, verdict};

fn phone(number: usize) -> String {
    format!("3198{number:07}")
}

/// Each number has a name, a phone and a time of its own.
async fn book_on_zpro(rig: &Rig<Zpro>, number: usize) -> Value {
    let start = format!("{} {:02}:00", rig.monday() + (number as i64 / 10 * 7).days(), 8 + number % 10);
    let arguments = json!({"startAt": start, "patient": {"name": format!("Pessoa {number}"), "phone": phone(number)}});
    rig.call_named(number.to_string(), &phone(number), "agendar", arguments).await
}

fn is_told_to_repeat(result: &Value) -> bool {
    result["error"]["outcome"] == "unchanged"
        && result["error"]["message"].to_string().contains("Repita a mesma chamada")
}

/// How many were booked. Every other one must have been told to repeat, or have asked for a holiday.
#[track_caller]
fn booked(results: &[Value]) -> usize {
    let failed = Vec::from_iter(results.iter().filter(|result| verdict(result) != "written"));
    assert_eq!(failed.iter().find(|result| !is_told_to_repeat(result) && verdict(result) != "CLINIC_CLOSED"), None);
    results.len() - failed.len()
}

fn most_open<C: Clinic>(rig: &Rig<C>) -> usize {
    let world = rig.world();
    let starts = Vec::from_iter(world.requests.iter().map(|(_, at)| *at));
    let open_at =
        |(last, at): (usize, &Instant)| last + 1 - starts.partition_point(|began| *began + world.delay <= *at);
    starts.iter().enumerate().map(open_at).max().unwrap()
}

#[tokio::test(start_paused = true)]
async fn of_300_patients_the_first_are_booked_and_the_rest_told_to_repeat_with_32_requests_open() {
    for (delay_ms, at_least) in [(500, 200), (2_000, 60)] {
        let rig = Rig::new(Zpro::default(), delay_ms, &[]);
        let results = join_all((0..300).map(|number| book_on_zpro(&rig, number))).await;
        let count = booked(&results);
        println!("at {delay_ms} ms: {count} booked, {} requests", rig.world().requests.len());
        assert!(count >= at_least, "{count} at {delay_ms} ms");
        assert!(!results[..at_least].iter().any(is_told_to_repeat), "a younger call went first");
        assert_eq!((most_open(&rig), rig.world().clinic.standing().count()), (32, count));
    }
}

#[tokio::test(start_paused = true)]
async fn on_a_busy_agenda_a_call_that_lost_its_time_to_others_is_told_to_repeat() {
    let rig = Rig::new(Zpro::default(), 1_000, &[("SELF_SERVICE", "on")]);
    let today = rig.monday() - 14.days();
    rig.world().clinic.fill_busy(today, 40);
    let list = async |number| rig.call(&phone(number), "consultar_agendamentos", json!({})).await;
    let results = join_all((0..200).map(list)).await;
    let served = results.iter().take_while(|result| verdict(result) == "read").count();
    assert!((4..200).contains(&served), "{served}");
    assert_eq!(results.iter().find(|result| verdict(result) != "read" && !is_told_to_repeat(result)), None);
    assert_eq!(most_open(&rig), 32);
}

#[tokio::test(start_paused = true)]
async fn calls_beyond_the_line_are_told_at_once_and_one_that_is_dropped_leaves_it() {
    let rig = Rig::new(Zpro::default(), 10_000, &[]);
    let late = async {
        sleep(Duration::from_secs(1)).await;
        let began = Instant::now();
        assert!(is_told_to_repeat(&book_on_zpro(&rig, 0).await) && began.elapsed().is_zero());
    };
    tokio::select! {
        _ = join_all((1..=432).map(|number| book_on_zpro(&rig, number))) => panic!("the crowd ended first"),
        () = late => {}
    }
    rig.world().delay = Duration::from_millis(10);
    assert_eq!(verdict(&book_on_zpro(&rig, 0).await), "written");
}

#[tokio::test(start_paused = true)]
async fn under_klingos_limit_six_of_twelve_book_at_the_first_call_and_all_by_the_second() {
    for delay_ms in [1, 20, 100, 300, 500, 700] {
        let mut klingo = Klingo::default();
        klingo.rate_limit = Some(RateLimit { burst: 5, refill_ms: 800 });
        for number in 0..12 {
            klingo.add_patient(Patient { id: 9_000 + number as u64, phone: phone(number).into(), ..MARINA });
        }
        let rig = Rig::new(klingo, delay_ms, &[]);
        let book = async |number: usize| {
            let time = ["08:00", "08:30", "11:30"][number / 4].parse().unwrap();
            let slot = Slot { date: rig.monday() + (number as i64 % 4).days(), doctor_id: 311, time };
            rig.call(&phone(number), "agendar", json!({"slotId": slot, "specialtyId": "6101"})).await
        };
        let first = join_all((0..12).map(&book)).await;
        println!("at {delay_ms} ms: {} booked, {} requests", booked(&first), rig.world().requests.len());
        assert!(booked(&first) >= 6 && booked(&first[..4]) == 4, "at {delay_ms} ms: {first:?}");
        let again = join_all((0..12).filter(|number| verdict(&first[*number]) != "written").map(&book)).await;
        assert_eq!(booked(&again), again.len(), "at {delay_ms} ms");
        let now = rig.now();
        let klingo = &rig.world().clinic;
        assert_eq!((klingo.standing().count(), klingo.holds(now).count()), (12, 0));
    }
}
