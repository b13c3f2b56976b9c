//! `confirmar` on Klingo, whose route checks nobody and revives a cancelled voucher.

use jiff::civil::Date;

use crate::{reminders::*, support::*};

async fn confirm(rig: &Rig<Klingo>, id: u64) -> Answer {
    rig.ask("confirmar", json!({"appointmentId": id})).await
}

fn is_confirmed(rig: &Rig<Klingo>, id: u64) -> bool {
    rig.provider.clinic().voucher(id).unwrap().is_confirmed()
}

#[tokio::test]
async fn a_voucher_is_confirmed_with_c_and_once() {
    let rig = klingo(&ON).await;
    let id = id_of(&rig.book(json!({})).await.written());
    assert!(!is_confirmed(&rig, id));
    let confirmed = confirm(&rig, id).await.written();
    assert_eq!(
        (id_of(&confirmed), &confirmed["status"], &confirmed["startAt"]),
        (id, &json!("confirmed"), &json!(at(0, "08:30")))
    );
    let sent = rig.last_body("confirm");
    assert_eq!((&sent["id_marcacao"], &sent["status"]), (&json!(id), &json!("C")));
    assert!(is_confirmed(&rig, id));
    confirm(&rig, id).await.duplicate();
    rig.book(json!({})).await.duplicate();

    let by_staff = rig.add(MARINA.id, slot(1, "08:00"));
    rig.provider.clinic().confirm(by_staff);
    confirm(&rig, by_staff).await.duplicate();
    assert_eq!(rig.provider.count("confirm"), 1);
}

#[tokio::test]
async fn a_voucher_that_is_not_upcoming_in_the_patients_own_list_is_never_sent() {
    let rig = klingo(&ON).await;
    let [ours, by_staff, given_away] = ["08:00", "08:30", "11:30"].map(|time| rig.add(MARINA.id, slot(0, time)));
    for id in [ours, by_staff, given_away] {
        confirm(&rig, id).await.written();
    }
    rig.ask("cancelar", json!({"appointmentId": ours})).await.written();
    rig.provider.clinic().cancel(by_staff);
    rig.provider.clinic().reassign(given_away, VERA.id);
    let (anothers, past) = (rig.add(OTAVIO.id, slot(0, "15:00")), rig.add(MARINA.id, slot(-28, "08:00")));
    let missing = confirm(&rig, 1).await.refused("NOT_FOUND");
    for id in [ours, by_staff, given_away, anothers, past] {
        assert_eq!(confirm(&rig, id).await.refused("NOT_FOUND"), missing);
    }
    let own = rig.add(MARINA.id, slot(1, "08:00"));
    rig.call("confirmar", json!({"appointmentId": own, "patientPhone": MARINA.phone})).await.refused("FORBIDDEN");
    rig.blind();
    confirm(&rig, own).await.refused("KLINGO_API_ERROR");
    assert_eq!(rig.provider.count("confirm"), 3);
}

#[tokio::test]
async fn relatives_and_sender_ids_reach_only_their_own() {
    let rig = klingo(&ON).await;
    let sons = rig.add(TIAGO.id, slot(0, "08:00"));
    let phone = format!("55{}", RENATA.phone);
    let born = |date: Option<Date>| {
        rig.call_from(Some(&phone), "confirmar", json!({"appointmentId": sons, "patientBirthDate": date}))
    };
    born(None).await.refused("PATIENT_AMBIGUOUS");
    born(Some(RENATA.birth_date)).await.refused("NOT_FOUND");
    born(Some(TIAGO.birth_date)).await.written();

    let by_staff = rig.add(MARINA.id, slot(1, "08:00"));
    let visitor = |tool, arguments| {
        rig.call_with(const { &[by_id("web:visita")] }, tool, with(json!({"patientPhone": MARINA.phone}), arguments))
    };
    let facts = json!({"patientName": MARINA.name, "patientBirthDate": MARINA.birth_date});
    let booked =
        visitor("agendar", with(facts, json!({"slotId": slot(2, "08:00"), "specialtyId": 6101}))).await.written();
    visitor("confirmar", json!({"appointmentId": by_staff})).await.refused("NOT_FOUND");
    visitor("confirmar", json!({"appointmentId": booked["id"]})).await.written();
    assert_eq!(
        each(&visitor("consultar_agendamentos", json!({})).await.success()["appointments"], "id"),
        [&booked["id"]]
    );
}

#[tokio::test]
async fn a_lost_confirmation_is_looked_up_in_the_days_list() {
    let rig = klingo(&ON).await;
    for (time, fault) in [("08:00", Fault::drop_connection()), ("08:30", Fault::reply(200, json!({"ok": 1})))] {
        rig.provider.fail("confirm", fault.committed());
        confirm(&rig, rig.add(MARINA.id, slot(0, time))).await.success();
    }
    // Somebody else's confirmation that day proves nothing.
    rig.provider.fail("confirm", Fault::reply(200, "ERRO"));
    confirm(&rig, rig.add(MARINA.id, slot(0, "11:30"))).await.unknown("KLINGO_API_ERROR");

    let id = rig.add(MARINA.id, slot(0, "15:00"));
    rig.provider.fail("confirm", Fault::reply(504, "").committed());
    rig.provider.fail("day_list", Fault::reply(500, ""));
    confirm(&rig, id).await.unknown("KLINGO_API_ERROR");
    confirm(&rig, id).await.unknown("OUTCOME_UNKNOWN");
    rig.ask("cancelar", json!({"appointmentId": id})).await.unknown("OUTCOME_UNKNOWN");
    rig.provider.heal();
    confirm(&rig, id).await.duplicate();
    assert_eq!((rig.provider.count("confirm"), rig.provider.count("cancel")), (4, 0));
}

#[tokio::test]
async fn once_settled_a_lost_confirmation_blocks_nothing_even_with_the_list_unreadable() {
    let rig = klingo(&on_with(&[QUICK_SETTLE])).await;
    let ids = ["08:00", "08:30", "11:30"].map(|time| rig.add(MARINA.id, slot(0, time)));
    rig.provider.fail("day_list", Fault::reply(500, ""));
    rig.provider.fail("confirm", Fault::reply(504, "").times(3));
    for id in ids {
        confirm(&rig, id).await.unknown("KLINGO_API_ERROR");
    }
    settle().await;
    rig.ask("cancelar", json!({"appointmentId": ids[0]})).await.written();
    rig.ask("remarcar", json!({"appointmentId": ids[1], "slotId": slot(1, "08:00"), "specialtyId": 6101}))
        .await
        .written();
    confirm(&rig, ids[2]).await.written();
}

#[tokio::test]
async fn a_confirmation_keeps_the_plan_and_the_moved_voucher_is_asked_about_afresh() {
    let rig = klingo(&ON).await;
    let old = id_of(&rig.book(json!({"planId": 510})).await.written());
    confirm(&rig, old).await.written();
    let to = json!({"appointmentId": old, "slotId": slot(1, "08:00"), "specialtyId": 6101});
    let new = rig.ask("remarcar", to).await.written();
    assert_eq!(new["planId"], "510");
    confirm(&rig, old).await.refused("NOT_FOUND");
    confirm(&rig, id_of(&new)).await.written();
    assert_eq!(rig.standing(), [(MARINA.id, slot(1, "08:00"))]);
}

#[tokio::test]
async fn a_cancel_and_confirmations_at_once_always_end_cancelled() {
    let rig = klingo(&ON).await;
    rig.provider.fail("confirm", Fault::default().committed_after(Duration::from_millis(60)));
    for (offset, delay) in [(0, 0), (1, 20), (2, 70)] {
        let id = rig.add(MARINA.id, slot(offset, "08:00"));
        let cancel = async {
            tokio::time::sleep(Duration::from_millis(delay)).await;
            rig.ask("cancelar", json!({"appointmentId": id})).await.written()
        };
        let (_, confirmations) = tokio::join!(cancel, join_all((0..3).map(|_| confirm(&rig, id))));
        assert!(confirmations.iter().filter(|answer| answer.0["duplicate"] == false).count() <= 1);
        assert_eq!(rig.standing(), []);
    }
}

#[tokio::test]
async fn where_confirmation_is_off_it_is_not_supported_and_blocks_nothing() {
    let rig = klingo(&ON).await;
    rig.provider.clinic().has_confirmation = false;
    let id = rig.add(MARINA.id, slot(0, "08:00"));
    assert_says(&confirm(&rig, id).await.refused("NOT_SUPPORTED"), &["recepção"]);
    rig.ask("cancelar", json!({"appointmentId": id})).await.written();
}
