//! No write names its patient, so each row is seen to be the sender's first, and is read back after.

use jiff::ToSpan;

use super::*;
use crate::reminders::{REMINDERS, STAFF_TOKEN, soon};

async fn change(rig: &Rig<Feegow>, tool: &str, id: u64, arguments: Value) -> Answer {
    rig.call_with(HER_PHONE, tool, with(arguments, json!({"appointmentId": id}))).await
}

async fn list(rig: &Rig<Feegow>, sender: Headers<'_>) -> Value {
    rig.call_with(sender, "consultar_agendamentos", json!({})).await.success()
}

async fn listed_ids(rig: &Rig<Feegow>) -> Vec<u64> {
    list(rig, HER_PHONE).await["appointments"].as_array().unwrap().iter().map(id_of).collect()
}

#[tokio::test]
async fn a_family_reaches_the_rows_of_all_its_charts_and_no_others() {
    let rig = feegow(&[REMINDERS, STAFF_TOKEN]).await;
    make_unruly(&rig);
    let ids = [(&TIAGO, "08:00"), (&RENATA, "08:30"), (&MARINA, "11:30")]
        .map(|(patient, time)| add(&rig, patient, 901, on(soon(3), time)));
    assert_eq!(each(&list(&rig, FAMILYS_PHONE).await["appointments"], "patientFirstName"), ["TIAGO", "RENATA"]);
    let slot = free_slot(&rig, 0, "15:00").await;
    for tool in ["cancelar", "confirmar", "remarcar"] {
        let ask =
            async |id: u64| rig.call_with(FAMILYS_PHONE, tool, with(slot.clone(), json!({"appointmentId": id}))).await;
        assert_eq!(ask(ids[2]).await.refused("NOT_FOUND"), ask(1).await.refused("NOT_FOUND"));
        change(&rig, tool, ids[0], slot.clone()).await.refused("NOT_FOUND");
    }
    assert_eq!(writes(&rig), 0);

    let cancel = || rig.call_with(FAMILYS_PHONE, "cancelar", json!({"appointmentId": ids[0]}));
    assert_eq!(cancel().await.written()["status"], "cancelled");
    cancel().await.duplicate();
    let listed = list(&rig, FAMILYS_PHONE).await;
    assert_eq!(
        ["appointments", "cancelled"].map(|key| each(&listed[key], "patientFirstName")),
        [["RENATA"], ["TIAGO"]]
    );
    assert_eq!(writes(&rig), 1);
}

#[tokio::test]
async fn a_move_leaves_one_appointment_whichever_way_feegow_makes_it() {
    for style in MoveStyle::ALL {
        let rig = feegow(&[]).await;
        rig.provider.clinic().move_style = style;
        let first = id_of(&book(&rig, &free_slot(&rig, 0, "08:30").await, json!({})).await.written());
        let slot = free_slot(&rig, 1, "15:00").await;
        let moved = change(&rig, "remarcar", first, slot.clone()).await.written();
        assert_eq!((&moved["startAt"], listed_ids(&rig).await), (&slot["startAt"], vec![id_of(&moved)]));
        assert_eq!(change(&rig, "remarcar", first, slot.clone()).await.duplicate()["id"], moved["id"]);
        assert_eq!(book(&rig, &slot, json!({})).await.duplicate()["id"], moved["id"]);

        change(&rig, "cancelar", id_of(&moved), json!({})).await.written();
        assert_eq!((listed_ids(&rig).await, writes(&rig)), (vec![], 3));
    }
}

#[tokio::test]
async fn a_move_keeps_its_professional_unit_plan_and_procedure_and_says_so() {
    let rig = feegow(&[]).await;
    let id = add(&rig, &MARINA, 901, on(day(0), "08:00"));
    let error = change(&rig, "remarcar", id, free_slot(&rig, 1, "10:00").await).await.refused("NOT_SUPPORTED");
    assert_says(&error, &["additional", "cancele"]);
    let slot = free_slot(&rig, 1, "08:30").await;
    rig.provider.clinic().edit(id, |row| row.room_id = 21);
    assert_says(&change(&rig, "remarcar", id, slot.clone()).await.refused("NOT_SUPPORTED"), &["unidade"]);
    assert_eq!(writes(&rig), 0);

    rig.provider.clinic().edit(id, |row| (row.room_id, row.procedure_id) = (15, 5006));
    let moved = change(&rig, "remarcar", id, with(slot, json!({"planId": 160_000_002}))).await.success();
    assert_says(&moved, &["convênio (planId) não mudou", "tipo de consulta não mudou"]);
    assert_eq!((&moved["appointment"]["specialtyId"], moved["appointment"].get("planId")), (&json!("5006"), None));
}

#[tokio::test]
async fn a_move_to_a_time_that_is_no_longer_free_is_not_sent() {
    let rig = feegow(&[]).await;
    let (id, slot) = (add(&rig, &MARINA, 901, on(day(0), "08:00")), free_slot(&rig, 1, "08:30").await);
    add(&rig, &OTAVIO, 901, on(day(1), "08:20"));
    change(&rig, "remarcar", id, slot).await.refused("SLOT_TAKEN");
    assert_eq!(writes(&rig), 0);
}

#[tokio::test]
async fn a_change_succeeds_only_when_the_row_shows_it() {
    for (tool, route) in [("cancelar", "cancel"), ("remarcar", "move"), ("confirmar", "status")] {
        let rig = feegow(&[REMINDERS, STAFF_TOKEN]).await;
        let [ignored, lost] = ["08:00", "08:30"].map(|time| add(&rig, &MARINA, 901, on(day(0), time)));
        let (slot, other) = (free_slot(&rig, 1, "15:00").await, free_slot(&rig, 2, "15:00").await);
        rig.provider.fail(route, Fault::reply(200, json!({"success": false, "content": UPSTREAM_TEXT})));
        change(&rig, tool, ignored, slot.clone()).await.refused("FEEGOW_API_ERROR");
        rig.provider.fail(route, content(json!("Feito")));
        change(&rig, tool, ignored, slot.clone()).await.unknown("FEEGOW_API_ERROR");
        change(&rig, tool, ignored, slot).await.unknown("OUTCOME_UNKNOWN");
        rig.provider.fail(route, Fault::drop_connection().committed());
        change(&rig, tool, lost, other).await.written();
        assert_eq!(writes(&rig), 3, "{tool}");
    }
}

#[tokio::test]
async fn a_confirmation_is_sent_once_and_never_for_a_cancelled_row() {
    let rig = feegow(&[REMINDERS, STAFF_TOKEN]).await;
    let id = add(&rig, &MARINA, 901, on(day(0), "08:00"));
    change(&rig, "confirmar", id, json!({})).await.written();
    change(&rig, "confirmar", id, json!({})).await.duplicate();
    assert_eq!(rig.provider.clinic().appointment(id).unwrap().status_id, feegow::CONFIRMED);
    rig.provider.clinic().cancel(id);
    change(&rig, "confirmar", id, json!({})).await.refused("NOT_FOUND");
    assert_eq!(writes(&rig), 1);
}

#[tokio::test]
async fn what_we_booked_more_than_a_year_ahead_is_listed_and_can_be_cancelled() {
    let rig = feegow(&[]).await;
    let far = id_of(&book(&rig, &free_slot(&rig, 7 * 80, "08:30").await, json!({})).await.written());
    let by_staff = add(&rig, &MARINA, 902, on(today() + 350.days(), "10:00"));
    assert_eq!(listed_ids(&rig).await, [by_staff, far]);
    change(&rig, "cancelar", far, json!({})).await.written();
}

#[tokio::test]
async fn a_list_that_cannot_be_read_is_never_an_empty_one() {
    let rig = feegow(&[]).await;
    for fault in unknown_shapes() {
        rig.provider.fail("rows", fault);
        rig.call_with(HER_PHONE, "consultar_agendamentos", json!({})).await.refused("FEEGOW_API_ERROR");
    }
    rig.provider.fail("rows", conflict("Agendamento não existe"));
    assert_eq!(listed_ids(&rig).await, [0; 0]);
}

#[tokio::test]
async fn the_old_half_of_a_staff_row_does_not_stand_again_when_the_new_one_is_cancelled() {
    let rig = feegow(&[]).await;
    rig.provider.clinic().move_style = MoveStyle::NewRow;
    let old = add(&rig, &MARINA, 901, on(day(0), "08:00"));
    let new = id_of(&change(&rig, "remarcar", old, free_slot(&rig, 1, "15:00").await).await.written());
    change(&rig, "cancelar", new, json!({})).await.written();
    assert_eq!(listed_ids(&rig).await, [0; 0]);
    add(&rig, &OTAVIO, 901, on(day(0), "08:00"));
    assert_eq!(listed_ids(&rig).await, [0; 0]);

    // One that was moved in place still takes its time, whatever was cancelled after it.
    let [in_place, later] = [2, 3].map(|offset| add(&rig, &MARINA, 901, on(day(offset), "08:00")));
    assert!(rig.provider.clinic().set_status(in_place, feegow::MOVED));
    rig.provider.clinic().cancel(later);
    assert_eq!(listed_ids(&rig).await, [in_place]);
}

#[tokio::test]
async fn a_call_that_its_own_repeat_overtakes_is_a_duplicate_and_not_a_taken_time() {
    for (tool, sender) in [("agendar", FAMILYS_PHONE), ("remarcar", HER_PHONE)] {
        let rig = feegow(&[]).await;
        rig.provider.clinic().one_booking_per_professional = false;
        let id = add(&rig, &MARINA, 901, on(day(0), "08:00"));
        let facts = json!({
            "appointmentId": id, "patientPhone": MARINA.phone, "patientName": MARINA.name, "patientBirthDate": MARINA.birth_date,
        });
        let (asked, searches) = (with(free_slot(&rig, 1, "08:30").await, facts), rig.provider.count("slots"));
        // The first call's look at the free times is answered only after the second call has ended.
        rig.provider.fail("slots", Fault::default().committed_after(Duration::from_secs(3)).times(1));
        let overtaking = async {
            eventually(|| rig.provider.count("slots") > searches).await;
            rig.call_with(sender, tool, asked.clone()).await
        };
        let (first, second) = tokio::join!(rig.call_with(sender, tool, asked.clone()), overtaking);
        assert_eq!((&first.success()["appointment"]["id"], writes(&rig)), (&second.success()["appointment"]["id"], 1));
    }
}
