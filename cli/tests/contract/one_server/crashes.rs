//! `kill -9` at each step of a write. A lock on the file or a stalled reply holds the server at that step.

use super::*;

/// Long enough for the server to reach the step at which it is held, which gives no sign.
const TO_REACH_THE_LOCK: Duration = Duration::from_millis(300);

async fn kill_and_restart(rig: &mut Rig<Zpro>, disk: &Disk, call: JoinHandle<reqwest::Result<Answer>>) {
    rig.server.kill();
    assert!(call.await.unwrap().is_err(), "the call was answered before the kill");
    rig.provider.heal();
    rig.restart(&[disk.setting()]);
}

#[tokio::test]
async fn before_the_claim_is_on_disk_nothing_is_sent_and_the_repeat_books() {
    let disk = Disk::new();
    let mut rig = zpro(&[disk.setting()]).await;
    let lock = disk.lock();
    let call = start_booking(&rig.server, &at(0, "10:00"));
    tokio::time::sleep(TO_REACH_THE_LOCK).await;
    kill_and_restart(&mut rig, &disk, call).await;
    drop(lock);
    assert_eq!((rig.provider.count("create"), disk.records()), (0, 0));
    rig.book(json!({})).await.written();
}

#[tokio::test]
async fn after_a_write_that_never_landed_the_repeat_books_once_the_claim_has_settled() {
    let disk = Disk::new();
    let mut rig = zpro(&[disk.setting()]).await;
    rig.provider.fail("create", Fault { stall: true, ..Fault::drop_connection() });
    let call = start_booking(&rig.server, &at(0, "10:00"));
    eventually(|| rig.provider.count("create") == 1).await;
    kill_and_restart(&mut rig, &disk, call).await;

    age_claims(&disk, 30);
    rig.book(json!({})).await.unknown("OUTCOME_UNKNOWN");
    assert_eq!(rig.provider.count("create"), 1);
    age_claims(&disk, 300);
    rig.book(json!({})).await.written();
    assert_eq!(rig.standing(), [instant(0, "10:00")]);
}

#[tokio::test]
async fn after_the_write_landed_the_repeat_is_unknown_until_the_agenda_shows_it() {
    let disk = Disk::new();
    let mut rig = zpro(&[disk.setting()]).await;
    rig.provider.fail("create", Fault::stall());
    let call = start_booking(&rig.server, &at(0, "10:00"));
    eventually(|| rig.standing().len() == 1).await;
    kill_and_restart(&mut rig, &disk, call).await;

    age_claims(&disk, 3_600);
    rig.blind();
    rig.book(json!({})).await.unknown("OUTCOME_UNKNOWN");
    rig.provider.heal();
    rig.book(json!({})).await.duplicate();
    assert_eq!(rig.provider.count("create"), 1);
}

#[tokio::test]
async fn between_the_reply_and_its_record_an_immediate_repeat_is_a_duplicate() {
    let disk = Disk::new();
    let mut rig = zpro(&[disk.setting()]).await;
    rig.provider.fail("create", Fault::stall());
    let call = start_booking(&rig.server, &at(0, "10:00"));
    eventually(|| rig.standing().len() == 1).await;
    let lock = disk.lock();
    rig.provider.heal();
    tokio::time::sleep(TO_REACH_THE_LOCK).await;
    kill_and_restart(&mut rig, &disk, call).await;
    drop(lock);
    rig.book(json!({})).await.duplicate();
    assert_eq!(rig.provider.count("create"), 1);
}

#[tokio::test]
async fn after_the_answer_the_repeat_is_a_duplicate_with_no_agenda_to_ask() {
    let disk = Disk::new();
    let mut rig = zpro(&[disk.setting()]).await;
    let booked = rig.book(json!({})).await.written();
    rig.server.kill();
    rig.restart(&[disk.setting()]);
    rig.blind();
    assert_eq!(rig.book(json!({})).await.duplicate()["id"], booked["id"]);
    assert_eq!(rig.provider.count("create"), 1);
}

#[tokio::test]
async fn at_any_moment_of_many_writes_the_file_opens_again_and_every_write_has_its_claim() {
    let disk = Disk::new();
    let profile = Profile::new("[rules]\nper_sender = 100\nsecond_booking = \"allow\"");
    let settings = &[disk.setting(), profile.setting(), ("SETTLE_SECONDS", "600")];
    let mut rig = zpro(settings).await;
    for round in 0..8 {
        let sent_before = rig.provider.count("create");
        let calls =
            Vec::from_iter((8..18).map(|hour| start_booking(&rig.server, &at(round, &format!("{hour:02}:00")))));
        eventually(|| rig.provider.count("create") > sent_before + round as u64 % 4).await;
        rig.server.kill();
        join_all(calls).await;
        age_claims(&disk, 30);
        rig.restart(settings);
    }
    rig.blind();
    for start in rig.standing() {
        let Answer(repeat) = rig.book(json!({"startAt": start})).await;
        assert!(repeat["duplicate"] == true || repeat["error"]["outcome"] == "unknown", "{repeat}");
    }
    let mut starts = rig.standing();
    starts.sort();
    assert!(starts.windows(2).all(|pair| pair[0] != pair[1]), "{starts:?}");
}

/// As if every write had ended so many seconds earlier, which spares waiting out a dead call's deadline.
fn age_claims(disk: &Disk, seconds: u64) {
    let database = disk.database();
    let mut query = database.prepare("SELECT id, claims FROM records").unwrap();
    let records: Vec<(String, String)> =
        query.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect();
    assert_ne!(records, []);
    for (id, claims) in records {
        let mut claims: Vec<Value> = serde_json::from_str(&claims).unwrap();
        for claim in &mut claims {
            let ends_at: jiff::Timestamp = claim["ends_at"].as_str().unwrap().parse().unwrap();
            claim["ends_at"] = json!(ends_at - Duration::from_secs(seconds));
        }
        database.execute("UPDATE records SET claims = ? WHERE id = ?", (json!(claims).to_string(), id)).unwrap();
    }
}
