//! One odd row, of anybody, must not close a Z-PRO clinic.

use crate::cast::*;

fn one_day(offset: i32) -> Value {
    json!({"startDate": day(offset), "endDate": day(offset), "limit": 2})
}

#[tokio::test]
async fn a_row_with_any_odd_field_but_its_id_and_start_takes_its_time_and_no_other() {
    let rig = zpro(&[HOURS, SELF_SERVICE]).await;
    let fields = ["status", "endAt", "title", "userId", "contactName", "contactPhone", "contactId", "contact"];
    let odd = [json!(null), json!(""), json!("?"), json!(-1.5), json!(true), json!([1]), json!({"name": {}})];
    let hers = rig.add(row(1, "10:00").of(NAME, PHONE));
    for (field, value) in fields.into_iter().flat_map(|field| odd.iter().map(move |value| (field, value))) {
        let id = rig.add(row(0, "08:00").of(STRANGER, STRANGERS_PHONE));
        rig.provider.clinic().garble(id, field, value.clone());
        let found = rig.call("consultar_horarios", one_day(0)).await.0;
        assert_eq!(found["slots"][0]["startAt"], at(0, "08:30"), "{field} as {value}: {found}");
        rig.provider.clinic().remove(id);
    }

    let id = rig.add(row(0, "08:00"));
    for field in fields {
        rig.provider.clinic().garble(id, field, json!([]));
    }
    assert_eq!(rig.listed(&[by_phone(PHONE)], json!({})).await, [hers]);
    rig.book(json!({"startAt": at(0, "08:00")})).await.refused("SLOT_TAKEN");
    rig.book(json!({"startAt": at(0, "08:30")})).await.written();
}

#[tokio::test]
async fn her_own_row_with_no_status_is_still_hers() {
    let rig = zpro(&[SELF_SERVICE]).await;
    let id = id_of(&rig.book(json!({})).await.written());
    rig.provider.clinic().garble(id, "status", json!(null));
    rig.provider.clinic().garble(id, "endAt", json!("logo"));
    assert_eq!(rig.book(json!({})).await.duplicate().get("endAt"), None);
    assert_eq!(rig.listed(&[by_phone(PHONE)], json!({})).await, [id]);
    rig.ask("cancelar", json!({"appointmentId": id})).await.written();
}

#[tokio::test]
async fn a_row_with_no_readable_id_or_start_fails_the_read() {
    let rig = zpro(&[HOURS]).await;
    for (field, value) in [("id", json!(null)), ("id", json!({})), ("startAt", json!(null)), ("startAt", json!("cedo"))]
    {
        let id = rig.add(row(0, "08:00"));
        rig.provider.clinic().garble(id, field, value);
        rig.call("consultar_horarios", one_day(0)).await.refused("ZPRO_API_ERROR");
        rig.book(json!({})).await.refused("ZPRO_API_ERROR");
        rig.provider.clinic().remove(id);
    }
    assert_eq!(rig.bookings_sent(), 0);
}

#[tokio::test]
async fn a_row_that_does_not_tell_whose_it_is_leaves_doubt_only_at_its_own_start() {
    let rig = zpro(&[QUICK_SETTLE]).await;
    rig.lose(NOBODY, named(NAME, Some(PHONE), 0)).await;
    rig.lose(NOBODY, named(STRANGER, Some(STRANGERS_PHONE), 1)).await;
    let bare = json!({"data": [{"id": 1, "startAt": utc(0, "10:00")}], "pagination": {"total": 1}});
    rig.provider.fail("list", Fault::reply(200, bare));
    settle().await;
    rig.agendar(NOBODY, named(NAME, Some(PHONE), 0)).await.unknown("OUTCOME_UNKNOWN");
    rig.booked(NOBODY, named(STRANGER, Some(STRANGERS_PHONE), 1)).await;
}
