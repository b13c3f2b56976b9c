//! `ledger.sqlite` is the file that the release's server left: [`NAME`] booked at 08:30 by the sender `web:7f3a`, and
//! [`STRANGER`]'s booking for 15:00 answered by a 504.

use super::{
    ledger::on_the_day,
    zpro_ledger::{ID, add_row},
    *,
};

/// The reference of the stranger's booking.
const LOST: &str = "d547677ebfa055a695b3";

#[tokio::test]
async fn the_released_file_opens_under_its_own_key_with_its_bookings_and_senders() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ledger.sqlite");
    std::fs::copy(fixture("ledger.sqlite"), &path).unwrap();
    let settings = [("LEDGER_FILE", path.to_str().unwrap()), SELF_SERVICE];
    let rig = zpro(&settings).await;
    let booking = |time, name, phone| json!({"startAt": on_the_day(time), "patient": {"name": name, "phone": phone}});

    let mut list = agenda(&["pending", "list", "--local"]);
    assert_ends(&outcome(list.envs(environment::<Zpro>(rig.provider.url(), &settings))).await, 0, &[LOST]);
    rig.blind();
    let lost = rig.call("agendar", booking("15:00", STRANGER, STRANGERS_PHONE)).await.unknown("OUTCOME_UNKNOWN");
    assert_eq!(lost["reference"], LOST);
    rig.provider.heal();

    add_row(&rig, "08:30", NAME, PHONE);
    let sender = [by_id("web:7f3a")];
    assert_eq!(rig.call_with(&sender, "agendar", booking("08:30", NAME, PHONE)).await.duplicate()["id"], ID);
    assert_eq!(rig.call_with(&sender, "cancelar", json!({"appointmentId": ID})).await.written()["status"], "cancelled");
    assert_eq!(rig.provider.count("create"), 0);
}
