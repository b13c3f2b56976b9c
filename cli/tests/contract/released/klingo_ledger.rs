//! Format 1 on a Klingo that lets a patient book one slot twice, so that its refusal stops nothing.

use agenda_simulators::klingo::Slot;

use super::{ledger::*, *};

/// The voucher of a scene's booking, and the one that its move gave.
pub(super) const BOOKED: u64 = 81002;
pub(super) const MOVED: u64 = 81004;
const HOLD: (&str, &str) = ("KLINGO_FLOW", "hold");

async fn clinic(scene: &Scene) -> Rig<Klingo> {
    let rig = klingo(&scene.aws.settings(&[SELF_SERVICE])).await;
    rig.provider.clinic().books_twice = true;
    rig
}

fn slot_at(time: &str) -> Slot {
    Slot { date: DAY.parse().unwrap(), ..slot(0, time) }
}

/// The simulator counts ids up, so those before `id` are spent first.
pub(super) fn add_voucher(rig: &Rig<Klingo>, id: u64, time: &str) {
    let mut clinic = rig.provider.clinic();
    loop {
        let issued = clinic.add(MARINA.id, slot_at(time));
        if issued >= id {
            return assert_eq!(issued, id);
        }
        clinic.remove(issued);
    }
}

fn booking(time: &str) -> Value {
    json!({"patientPhone": MARINA.phone, "slotId": slot_at(time), "specialtyId": "6101"})
}

fn cancel() -> Value {
    json!({"appointmentId": BOOKED.to_string()})
}

fn move_to(time: &str) -> Value {
    with(cancel(), json!({"slotId": slot_at(time), "specialtyId": "6101"}))
}

fn writes(rig: &Rig<Klingo>) -> u64 {
    ["hold", "book", "cancel"].iter().map(|route| rig.provider.count(route)).sum()
}

/// A booking that the ledger still held would be a duplicate, or an error with its reference.
async fn assert_is_not_known_while_blind(rig: &Rig<Klingo>) {
    rig.blind();
    assert_eq!(rig.ask("agendar", booking("08:30")).await.refused("KLINGO_API_ERROR").get("reference"), None);
    rig.provider.heal();
}

#[tokio::test]
async fn a_booking_is_a_duplicate_whether_or_not_the_vouchers_can_be_read() {
    let scene = Scene::load("klingo booked").await;
    let rig = clinic(&scene).await;
    add_voucher(&rig, BOOKED, "08:30");
    rig.blind();
    scene.assert_duplicate(rig.ask("agendar", booking("08:30")).await);
    scene.assert_brief_duplicate(rig.call("agendar", booking("08:30")).await);
    rig.provider.heal();
    scene.assert_duplicate(rig.ask("agendar", booking("08:30")).await);
    assert_eq!(writes(&rig), 0);
}

#[tokio::test]
async fn a_booking_that_is_cancelled_can_be_booked_again() {
    let scene = Scene::load("klingo booked").await;
    let rig = clinic(&scene).await;
    add_voucher(&rig, BOOKED, "08:30");
    assert_eq!(rig.ask("cancelar", cancel()).await.written()["status"], "cancelled");
    assert_is_not_known_while_blind(&rig).await;
    assert_ne!(id_of(&rig.ask("agendar", booking("08:30")).await.written()), BOOKED);
    assert_eq!(rig.standing(), [(MARINA.id, slot_at("08:30"))]);
}

#[tokio::test]
async fn a_move_is_a_duplicate_at_its_new_time_and_has_freed_the_old_one() {
    let scene = Scene::load("klingo moved").await;
    let rig = clinic(&scene).await;
    add_voucher(&rig, MOVED, "15:00");
    // The old voucher is gone, so only the ledger can tell this from a move of an unknown id.
    scene.assert_duplicate(rig.ask("remarcar", move_to("15:00")).await);
    rig.blind();
    scene.assert_duplicate(rig.ask("agendar", booking("15:00")).await);
    assert_eq!(writes(&rig), 0);
    assert_is_not_known_while_blind(&rig).await;
    rig.ask("agendar", with(booking("08:30"), json!({"additional": true}))).await.written();
}

#[tokio::test]
async fn an_unknown_booking_is_not_sent_again_and_is_found_when_it_lands() {
    let scene = Scene::load("klingo unknown").await;
    let rig = clinic(&scene).await;
    scene.assert_still_unknown(rig.ask("agendar", booking("08:30")).await);
    scene.assert_still_unknown(rig.call("agendar", booking("08:30")).await);
    add_voucher(&rig, BOOKED, "08:30");
    assert_eq!(id_of(&rig.ask("agendar", booking("08:30")).await.duplicate()), BOOKED);
    assert_eq!(writes(&rig), 0);
}

#[tokio::test]
async fn an_unknown_booking_that_has_settled_is_sent_again_only_when_it_is_seen_to_be_absent() {
    let scene = Scene::load_aged("klingo unknown", SETTLED).await;
    let rig = clinic(&scene).await;
    rig.blind();
    scene.assert_still_unknown(rig.ask("agendar", booking("08:30")).await);
    rig.provider.heal();
    rig.ask("agendar", booking("08:30")).await.written();
    assert_eq!(rig.provider.count("book"), 1);
}

#[tokio::test]
async fn an_accepted_booking_is_a_duplicate_and_gains_its_id_from_the_vouchers() {
    let scene = Scene::load("klingo accepted").await;
    let rig = clinic(&scene).await;
    scene.assert_duplicate(rig.ask("agendar", booking("08:30")).await);
    add_voucher(&rig, BOOKED, "08:30");
    assert_eq!(id_of(&rig.ask("agendar", booking("08:30")).await.duplicate()), BOOKED);
    assert_eq!(writes(&rig), 0);
}

#[tokio::test]
async fn an_unknown_cancel_holds_back_a_cancel_a_move_and_a_booking_until_it_lands() {
    let scene = Scene::load("klingo unknown cancel").await;
    let rig = clinic(&scene).await;
    add_voucher(&rig, BOOKED, "08:30");
    scene.assert_still_unknown(rig.ask("cancelar", cancel()).await);
    scene.assert_still_unknown(rig.ask("remarcar", move_to("15:00")).await);
    scene.assert_still_unknown(rig.ask("agendar", booking("08:30")).await);
    assert!(rig.provider.clinic().cancel(BOOKED));
    assert_eq!(rig.ask("cancelar", cancel()).await.duplicate()["status"], "cancelled");
    assert_eq!(writes(&rig), 0);
    assert_ne!(id_of(&rig.ask("agendar", booking("08:30")).await.written()), BOOKED);
}

#[tokio::test]
async fn a_hold_is_a_duplicate_for_its_ten_minutes() {
    let scene = Scene::load("klingo hold").await;
    let rig = klingo(&scene.aws.settings(&[HOLD])).await;
    scene.assert_duplicate(rig.ask("agendar", booking("08:30")).await);
    assert_eq!(writes(&rig), 0);

    let scene = Scene::load_aged("klingo hold", jiff::SignedDuration::from_mins(11)).await;
    let rig = klingo(&scene.aws.settings(&[HOLD])).await;
    assert_eq!(rig.ask("agendar", booking("08:30")).await.written()["status"], "held");
}
