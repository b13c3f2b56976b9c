//! `agenda doctor --local` and `agenda pending --local`.

use super::*;
use crate::aws_stand_in::AwsStandIn;

const LIST: &[&str] = &["pending", "list", "--local"];

/// The reference of a booking whose reply is lost, in an agenda that cannot be read.
async fn lose_booking(rig: &Rig<Zpro>, fault: Fault) -> String {
    rig.blind();
    rig.provider.fail("create", fault.times(1));
    rig.book(json!({})).await.unknown("ZPRO_API_ERROR")["reference"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn a_booking_resolved_as_booked_is_a_duplicate_for_the_running_server() {
    let (disk, aws) = (Disk::new(), AwsStandIn::start().await);
    for settings in [vec![disk.setting()], aws.settings(&[])] {
        let rig = zpro(&settings).await;
        let reference = lose_booking(&rig, Fault::reply(504, "").committed()).await;
        assert_ends(&operate(&rig, &settings, LIST).await, 0, &[&reference, &at(0, "10:00")]);
        rig.provider.heal();
        let doctor = operate(&rig, &settings, &["doctor", "--local"]).await;
        assert_ends(&doctor, 0, &["1 pending; see `agenda pending list --local`"]);

        rig.blind();
        let resolve = ["pending", "resolve", &reference, "--local", "--booked", "--appointment-id", "77"];
        assert_ends(&operate(&rig, &settings, &resolve).await, 0, &["Resolved as booked"]);
        assert_ends(&operate(&rig, &settings, LIST).await, 0, &["Nothing is pending"]);
        assert_eq!(rig.book(json!({})).await.duplicate()["id"], "77");
    }
}

#[tokio::test]
async fn a_booking_resolved_as_not_booked_is_sent_again() {
    let disk = Disk::new();
    let settings = [disk.setting(), QUICK_SETTLE];
    let rig = zpro(&settings).await;
    let reference = lose_booking(&rig, Fault::reply(504, "")).await;
    settle().await;
    let resolve = ["pending", "resolve", &reference, "--local", "--not-booked"];
    assert_ends(&operate(&rig, &settings, &resolve).await, 0, &["Resolved as not booked"]);
    rig.book(json!({})).await.written();
}

#[tokio::test]
async fn the_doctor_passes_a_healthy_server_and_writes_nothing() {
    let disk = Disk::new();
    let rig = zpro(&[disk.setting(), SELF_SERVICE]).await;
    rig.add(row(0, "09:00"));
    let checked =
        operate(&rig, &[disk.setting(), SELF_SERVICE], &["doctor", "--local", "--url", &rig.server.url]).await;
    assert_ends(&checked, 0, &["ok    endpoint", "ok    ledger", "ok    provider token"]);
    assert!(rig.routes().contains(&"list") && rig.routes().iter().all(|route| ["list", "show"].contains(route)));
    assert_eq!(disk.records(), 0);
    assert_ends(&operate(&rig, &[disk.setting()], &["doctor", "--local"]).await, 0, &["skip  endpoint", "--url"]);
}

#[tokio::test]
async fn the_doctors_remedies_name_variables_and_no_stack() {
    let rig = zpro(&[]).await;
    let two_tokens = format!("{MCP_TOKEN}\no0token0antigo0de0teste");
    for (setting, code, remedy) in [
        (("ZPRO_API_TOKEN", "renovado"), 1, "correct ZPRO_API_TOKEN and restart"),
        (("ZPRO_API_TOKEN", ""), 1, "ZPRO_API_TOKEN is not set"),
        (("MCP_TOKEN", "outro0token0de0teste"), 1, "MCP_TOKEN"),
        (("MCP_TOKEN", &two_tokens), 0, "remove it from MCP_TOKEN"),
        (("CLINIC_ID", ""), 1, "the same variables as `agenda serve`"),
    ] {
        let checked = operate(&rig, &[setting], &["doctor", "--local", "--url", &rig.server.url]).await;
        assert_ends(&checked, code, &[remedy]);
        assert!(!checked.1.contains("--clinic") && !checked.1.contains("stack"), "{}", checked.1);
    }
}

#[tokio::test]
async fn a_missing_file_is_named_and_not_made() {
    let (disk, rig) = (Disk::new(), zpro(&[]).await);
    for command in [LIST, &["doctor", "--local"], &["pending", "resolve", "abc", "--local", "--booked"]] {
        assert_ends(&operate(&rig, &[disk.setting()], command).await, 1, &["LEDGER_FILE", "does not exist"]);
    }
    assert_eq!(disk.files(), [""; 0]);
}

#[tokio::test]
async fn the_default_ledger_is_found_in_the_state_folder_and_its_absence_is_said() {
    let rig = zpro(&[]).await;
    let reference = lose_booking(&rig, Fault::reply(504, "")).await;
    assert_ends(&operate(&rig, &[rig.server.state()], LIST).await, 0, &[&reference]);
    let path = format!("{}/agenda/clinica-de-teste.sqlite", rig.server.state().1);
    assert_ends(&operate(&rig, &[rig.server.state()], &["check"]).await, 0, &[&format!("ok    ledger: {path} is")]);

    rig.provider.heal();
    assert_ends(&operate(&rig, &[], LIST).await, 1, &["no ledger at", "home/.local/state/agenda/"]);
    assert_ends(&operate(&rig, &[], &["doctor", "--local"]).await, 0, &["warn  ledger", "another user"]);
}

#[tokio::test]
async fn a_command_takes_one_kind_of_clinic() {
    for flags in [&[][..], &["--local", "--clinic", "aurora"], &["--local", "--profile", "outro"]] {
        assert_ends(&outcome(agenda(&["doctor"]).args(flags)).await, 2, &["--local"]);
    }
}
