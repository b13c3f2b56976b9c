//! The day's list, which looks each patient up.

use std::time::Instant;

use super::*;
use crate::reminders::{REMINDERS, STAFF_TOKEN, soon};

async fn day_list(rig: &Rig<Feegow>, date: Date) -> Value {
    let url = rig.server.url.replace("/mcp", &format!("/reminders?date={date}"));
    rig.server.client.get(url).bearer_auth(STAFF_TOKEN.1).send().await.unwrap().json().await.unwrap()
}

#[tokio::test]
async fn it_holds_what_stands_that_day_and_tells_who_has_confirmed() {
    let (rig, date) = (feegow(&[REMINDERS, STAFF_TOKEN]).await, soon(3));
    let rows = [(&MARINA, "08:00"), (&OTAVIO, "08:30"), (&RENATA, "09:00"), (&TIAGO, "09:30"), (&VERA, "10:00")];
    let [_, confirmed, cancelled, moved_away, moved_in_place] =
        rows.map(|(patient, time)| add(&rig, patient, 901, on(date, time)));
    {
        let clinic = &mut *rig.provider.clinic();
        clinic.set_status(confirmed, feegow::CONFIRMED);
        clinic.cancel(cancelled);
        clinic.move_style = MoveStyle::NewRow;
        clinic.move_to(moved_away, on(day(14), "08:00")).unwrap();
        clinic.set_status(moved_in_place, feegow::MOVED);
    }
    let listed = day_list(&rig, date).await;
    assert_eq!(each(&listed["reminders"], "patientFirstName"), ["MARINA", "OTÁVIO", "VERA"]);
    assert_eq!(each(&listed["reminders"], "phone"), ["5511976540011", "552165430022", "5555983210044"]);
    assert_eq!([0, 1, 2].map(|position| listed["reminders"][position]["confirmed"] == true), [false, true, false]);
    assert_holds_none(&listed.to_string(), &["Tavares", &MARINA.cpf, "cardiologia"]);

    for fault in [Fault::reply(500, "").every(3), content(json!({"id": 1, "nome": "OUTRA PESSOA"}))] {
        rig.provider.fail("patient", fault);
        Answer(day_list(&rig, date).await).refused("FEEGOW_API_ERROR");
    }
}

#[tokio::test]
async fn it_answers_in_time_for_150_patients_at_300_ms_each() {
    let (rig, date) = (feegow(&[REMINDERS, STAFF_TOKEN]).await, soon(3));
    for number in 0..150 {
        let patient = feegow::Patient { id: 9_000 + number, phone: format!("31988880{number:03}").into(), ..VERA };
        rig.provider.clinic().add_patient(patient.clone());
        add(&rig, &patient, 901, on(date, &format!("{:02}:{:02}", 8 + number / 30, number % 30 * 2)));
    }
    rig.provider.fail("patient", Fault::slow_reply(Duration::from_millis(300)));
    let began = Instant::now();
    assert_eq!(each(&day_list(&rig, date).await["reminders"], "phone").len(), 150);
    assert!(began.elapsed() < Duration::from_secs(15) && rig.provider.most_at_once() <= 8);
}
