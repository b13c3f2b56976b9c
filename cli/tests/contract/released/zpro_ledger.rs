//! Format 1 on Z-PRO, which takes any write that it is sent.

use jiff::{SignedDuration, Timestamp};

use super::{ledger::*, *};

/// The id of every scene's row.
pub(super) const ID: &str = "3001";
const HOURS: (&str, &str) = ("ZPRO_OPENING_HOURS", "seg-sex 08:00-18:00");
pub(super) const FOREIGNER: &str = "Ximena Quispe Huamán";
/// +51 961 482 735 in Peru. The same digits are (51) 96148-2735 in Porto Alegre, whose sender is [`TWINS_PHONE`].
pub(super) const FOREIGN_PHONE: &str = "51961482735";
pub(super) const TWINS_PHONE: &str = "5551961482735";

async fn clinic(scene: &Scene) -> Rig<Zpro> {
    zpro(&scene.aws.settings(&[SELF_SERVICE])).await
}

pub(super) fn add_row(rig: &Rig<Zpro>, time: &str, name: &str, phone: &str) {
    let start: Timestamp = on_the_day(time).parse().unwrap();
    let row = Appointment::at(start).until(start + SignedDuration::from_mins(30)).of(name, phone);
    // The title that the release gave it.
    assert_eq!(rig.add(row.titled(&format!("Consulta - {name}"))).to_string(), ID);
}

fn booking(time: &str) -> Value {
    json!({"startAt": on_the_day(time), "patient": {"name": NAME, "phone": PHONE}})
}

fn foreign_booking() -> Value {
    json!({"startAt": on_the_day("10:00"), "patient": {"name": FOREIGNER}})
}

fn writes(rig: &Rig<Zpro>) -> u64 {
    ["create", "update", "delete"].iter().map(|route| rig.provider.count(route)).sum()
}

#[tokio::test]
async fn a_booking_is_a_duplicate_whether_or_not_the_agenda_can_be_read() {
    let scene = Scene::load("zpro booked").await;
    let rig = clinic(&scene).await;
    add_row(&rig, "10:00", NAME, PHONE);
    rig.blind();
    scene.assert_duplicate(rig.ask("agendar", booking("10:00")).await);
    scene.assert_duplicate(rig.call("agendar", booking("10:00")).await);
    rig.provider.heal();
    scene.assert_duplicate(rig.ask("agendar", booking("10:00")).await);
    assert_eq!(writes(&rig), 0);
}

#[tokio::test]
async fn a_booking_does_not_stop_a_namesake_on_another_phone() {
    let scene = Scene::load("zpro booked").await;
    let rig = zpro(&scene.aws.settings(&[OVERLAPS])).await;
    add_row(&rig, "10:00", NAME, PHONE);
    rig.blind();
    let namesake = with(booking("10:00"), json!({"patient": {"name": NAME, "phone": STRANGERS_PHONE}}));
    assert_ne!(rig.call("agendar", namesake).await.written()["id"], ID);
}

#[tokio::test]
async fn a_booking_that_is_cancelled_can_be_booked_again() {
    let scene = Scene::load("zpro booked").await;
    let rig = clinic(&scene).await;
    add_row(&rig, "10:00", NAME, PHONE);
    assert_eq!(rig.ask("cancelar", json!({"appointmentId": ID})).await.written()["status"], "cancelled");
    rig.blind();
    assert_ne!(rig.ask("agendar", booking("10:00")).await.written()["id"], ID);
    assert_eq!(rig.standing().len(), 1);
}

#[tokio::test]
async fn a_move_is_a_duplicate_at_its_new_time_and_has_freed_the_old_one() {
    let scene = Scene::load("zpro moved").await;
    let rig = clinic(&scene).await;
    add_row(&rig, "14:00", NAME, PHONE);
    rig.blind();
    scene.assert_duplicate(rig.ask("agendar", booking("14:00")).await);
    rig.provider.heal();
    scene.assert_duplicate(rig.ask("remarcar", json!({"appointmentId": ID, "startAt": on_the_day("14:00")})).await);
    assert_eq!(writes(&rig), 0);
    rig.blind();
    assert_ne!(rig.ask("agendar", booking("10:00")).await.written()["id"], ID);
}

#[tokio::test]
async fn an_unknown_booking_is_not_sent_again_and_is_found_when_it_lands() {
    let scene = Scene::load("zpro unknown").await;
    let rig = clinic(&scene).await;
    scene.assert_still_unknown(rig.ask("agendar", booking("10:00")).await);
    scene.assert_still_unknown(rig.call("agendar", booking("10:00")).await);
    add_row(&rig, "10:00", NAME, PHONE);
    assert_eq!(rig.ask("agendar", booking("10:00")).await.duplicate()["id"], ID);
    assert_eq!(writes(&rig), 0);
}

#[tokio::test]
async fn an_unknown_booking_that_has_settled_is_sent_again_only_when_it_is_seen_to_be_absent() {
    let scene = Scene::load_aged("zpro unknown", SETTLED).await;
    let rig = clinic(&scene).await;
    rig.blind();
    scene.assert_still_unknown(rig.ask("agendar", booking("10:00")).await);
    rig.provider.heal();
    rig.ask("agendar", booking("10:00")).await.written();
    assert_eq!(writes(&rig), 1);
}

#[tokio::test]
async fn an_accepted_booking_is_a_duplicate_and_gains_its_id_from_the_agenda() {
    let scene = Scene::load("zpro accepted").await;
    let rig = clinic(&scene).await;
    scene.assert_duplicate(rig.ask("agendar", booking("10:00")).await);
    add_row(&rig, "10:00", NAME, PHONE);
    assert_eq!(rig.ask("agendar", booking("10:00")).await.duplicate()["id"], ID);
    assert_eq!(writes(&rig), 0);
}

#[tokio::test]
async fn an_unknown_cancel_holds_back_a_cancel_a_move_and_a_booking_until_it_lands() {
    let scene = Scene::load("zpro unknown cancel").await;
    let rig = clinic(&scene).await;
    add_row(&rig, "10:00", NAME, PHONE);
    let own = json!({"appointmentId": ID});
    scene.assert_still_unknown(rig.ask("cancelar", own.clone()).await);
    scene.assert_still_unknown(rig.ask("remarcar", with(own.clone(), json!({"startAt": on_the_day("14:00")}))).await);
    scene.assert_still_unknown(rig.ask("agendar", booking("10:00")).await);
    assert!(rig.provider.clinic().cancel(ID.parse().unwrap()));
    assert_eq!(rig.ask("cancelar", own).await.duplicate()["status"], "cancelled");
    assert_eq!(writes(&rig), 0);
    assert_ne!(rig.ask("agendar", booking("10:00")).await.written()["id"], ID);
}

#[tokio::test]
async fn a_days_record_keeps_an_unknown_bookings_interval_from_another_patient_until_it_settles() {
    let strangers =
        |time| json!({"startAt": on_the_day(time), "patient": {"name": STRANGER, "phone": STRANGERS_PHONE}});
    let scene = Scene::load("zpro day").await;
    let rig = zpro(&scene.aws.settings(&[HOURS])).await;
    rig.call("agendar", strangers("10:15")).await.refused("SLOT_TAKEN");
    assert_eq!(writes(&rig), 0);
    rig.call("agendar", strangers("10:30")).await.written();
    // That booking rewrote the day's record, and must have kept the older claim in it.
    rig.call("agendar", strangers("10:00")).await.refused("SLOT_TAKEN");
    scene.assert_still_unknown(rig.ask("agendar", booking("10:00")).await);
    assert_eq!(writes(&rig), 1);

    let scene = Scene::load_aged("zpro day", SETTLED).await;
    zpro(&scene.aws.settings(&[HOURS])).await.call("agendar", strangers("10:15")).await.written();
}

#[tokio::test]
async fn a_foreign_senders_booking_is_a_duplicate_to_them_and_theirs_to_cancel() {
    let scene = Scene::load("zpro foreign sender").await;
    let rig = clinic(&scene).await;
    add_row(&rig, "10:00", FOREIGNER, FOREIGN_PHONE);
    rig.blind();
    scene.assert_duplicate(rig.call_from(Some(FOREIGN_PHONE), "agendar", foreign_booking()).await);
    assert_eq!(writes(&rig), 0);
    rig.provider.heal();
    rig.call_from(Some(FOREIGN_PHONE), "cancelar", json!({"appointmentId": ID})).await.written();
    assert_eq!(rig.standing(), []);
}

#[tokio::test]
async fn the_brazilian_twin_of_a_foreign_sender_cannot_see_cancel_or_move_their_booking() {
    let scene = Scene::load("zpro foreign sender").await;
    let rig = clinic(&scene).await;
    add_row(&rig, "10:00", FOREIGNER, FOREIGN_PHONE);
    let twin = async |tool, arguments| rig.call_from(Some(TWINS_PHONE), tool, arguments).await;
    for facts in [json!({}), json!({"patientName": STRANGER}), json!({"patientName": FOREIGNER})] {
        assert_eq!(twin("consultar_agendamentos", facts.clone()).await.success()["appointments"], json!([]));
        let theirs = with(facts, json!({"appointmentId": ID}));
        twin("cancelar", theirs.clone()).await.refused("NOT_FOUND");
        twin("remarcar", with(theirs, json!({"startAt": on_the_day("14:00")}))).await.refused("NOT_FOUND");
    }
    let owners = rig.call_from(Some(FOREIGN_PHONE), "consultar_agendamentos", json!({})).await.success();
    assert_eq!(each(&owners["appointments"], "id"), [ID]);
    assert_eq!(writes(&rig), 0);
}
