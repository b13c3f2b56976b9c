//! From one clinic's variables to a folder.

use super::*;

#[tokio::test]
async fn the_ledger_and_the_address_of_a_clinic_that_ran_alone_are_kept() {
    let clinics = Clinics::of(&["aurora"]).await;
    let (provider, old_disk) = (&clinics.providers["aurora"], TempDir::new().unwrap());
    let settings = [("CLINIC_ID", "aurora"), ("REMINDERS", "off"), ("STAFF_TOKEN", "")];
    let mut serve = agenda(&["serve", "--listen", "127.0.0.1:0"]);
    serve.envs(clinics.variables("aurora", &settings)).env("LEDGER_FILE", old_disk.path().join("ledger.sqlite"));
    let mut alone = Server::spawn(&mut serve).unwrap();
    provider.fail("create", Fault::reply(504, "").times(1));
    let post = alone.post_without_token().bearer_auth(token_of("aurora"));
    let lost = answer_to(post, "agendar", booking("14:00")).await.unknown("ZPRO_API_ERROR");
    alone.stop();

    for file in fs::read_dir(&old_disk).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), clinics.path("aurora").join(file.file_name())).unwrap();
    }
    clinics.set("aurora", &settings);
    let server = serve_folder(clinics.folder.path(), &[("AGENDA_DEFAULT_CLINIC", "aurora")]).unwrap();
    let repeat = answer_to(ask(&server, Method::POST, "/mcp", &token_of("aurora")), "agendar", booking("14:00")).await;
    assert_eq!(repeat.unknown("OUTCOME_UNKNOWN")["reference"], lost["reference"]);
    assert_eq!(provider.count("create"), 1);
}
