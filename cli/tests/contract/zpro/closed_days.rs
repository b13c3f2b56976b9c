//! Holidays, closures, leave, and long entries in Z-PRO's agenda.

use crate::practice::*;

const EVERY_DAY: (&str, &str) = ("ZPRO_OPENING_HOURS", "seg-dom 10:00-10:30");

fn days_of(slots: &Value) -> Vec<String> {
    each(slots, "startAt").into_iter().map(|start| start[..10].to_owned()).collect()
}

#[tokio::test]
async fn the_national_holidays_are_closed_unless_the_profile_says_otherwise() {
    let (year, rules) = (today().year() + 1, "[rules]\nhorizon_days = 800\nper_sender = 10\n");
    let on = |day: &str| json!({"startAt": format!("{day}/{year} 10:00")});
    let (closed, open) = (rules.to_owned(), format!("{rules}{}", Zpro::NO_HOLIDAYS));
    for settings in [&[][..], &[EVERY_DAY]] {
        let (closed, open) =
            (Rig::<Zpro>::with_profile(&closed, settings).await, Rig::<Zpro>::with_profile(&open, settings).await);
        for holiday in ["01/01", "21/04", "01/05", "07/09", "12/10", "02/11", "15/11", "20/11", "25/12"] {
            closed.book(on(holiday)).await.refused("CLINIC_CLOSED");
            open.book(on(holiday)).await.written();
        }
        closed.book(on("24/12")).await.written();
    }
}

#[tokio::test]
async fn the_profiles_closed_days_add_to_the_settings_and_its_hours_replace_them() {
    let closed = format!("[\"{} a {}\", \"{}\"]", brazilian(day(1)), brazilian(day(2)), day(4).strftime("%d/%m"));
    let profile = format!("{}hours = \"seg-sab 15:00-15:30\"\nclosed = {closed}", Zpro::NO_HOLIDAYS);
    let first = day(0).to_string();
    let rig = Rig::<Zpro>::with_profile(&profile, &[EVERY_DAY, ("ZPRO_CLOSED_DATES", &first)]).await;
    let found = search(&rig, json!({"endDate": day(6)})).await.success();
    assert_eq!(each(&found["slots"], "startAt"), [at(3, "15:00"), at(5, "15:00")]);
    let refusal = rig.book(json!({"startAt": at(1, "15:00")})).await.refused("CLINIC_CLOSED");
    assert_eq!(days_of(&refusal["alternatives"]), [3, 5, 7].map(|offset| day(offset).to_string()));
}

#[tokio::test]
async fn with_no_hours_a_closed_day_still_takes_no_booking_and_no_move() {
    let rig = zpro_with(&format!("closed = [{}]", day(1))).await;
    let id = rig.booked(HER_PHONE, booking(&RENATA, 0, "22:30")).await;
    for time in ["06:00", "22:30"] {
        rig.agendar(HER_PHONE, booking(&RENATA, 1, time)).await.refused("CLINIC_CLOSED");
        rig.call_with(HER_PHONE, "remarcar", moving(&RENATA, id, 1, time)).await.refused("CLINIC_CLOSED");
    }
}

#[tokio::test]
async fn a_professional_on_leave_is_not_offered_and_the_others_are() {
    let leave = format!("user_id = 21\naway = [\"{} a {}\"]", brazilian(day(0)), brazilian(day(1)));
    let rig = zpro_with(&PRACTICE.replace("user_id = 21", &leave)).await;
    let found = search(&rig, json!({"service": "Avaliação", "endDate": day(1)})).await.success();
    assert_eq!(each(&found["slots"], "professional"), [TEO; 8]);
    let refusal = rig.agendar(NOBODY, visit(&RENATA, "08:00", "Avaliação", Some(IARA))).await.refused("CLINIC_CLOSED");
    assert_eq!(refusal["alternatives"][0]["startAt"], at(2, "08:00"));
    assert_eq!(rig.agendar(NOBODY, visit(&RENATA, "08:00", "Avaliação", None)).await.written()["professional"], TEO);
}

#[tokio::test]
async fn a_long_entry_blocks_a_time_if_it_began_within_the_longest_block() {
    for (setting, seen, unseen) in [("", -30, -33), ("longest_block_days = 2", -1, -3)] {
        let rig = zpro_with(&format!("hours = \"seg 10:00-11:00\"\n{setting}")).await;
        rig.add(row(seen, "09:00").until(instant(0, "10:30")));
        rig.add(row(unseen, "09:00").until(instant(0, "11:00")));
        assert_eq!(times(&search(&rig, json!({})).await.success()["slots"]), ["10:30"]);
        rig.book(json!({"startAt": at(0, "10:00")})).await.refused("SLOT_TAKEN");
        rig.book(json!({"startAt": at(0, "10:30")})).await.written();
    }
}
