//! Changes of the files under a running server.

use super::*;

async fn has_slots(server: &Server, name: &str, count: usize) -> bool {
    count_slots(post_to(server, name)).await == count
}

/// Returns once the server has seen all that was saved before: a folder made afterwards is served.
async fn let_it_look(clinics: &mut Clinics, server: &Server, marker: &'static str) {
    clinics.add(marker).await;
    within_five_seconds(async || ping(server, marker).await == 200).await;
}

#[tokio::test]
async fn a_new_folder_is_served_and_a_removed_one_is_not() {
    let mut clinics = Clinics::of(&[]).await;
    let server = clinics.serve();
    let_it_look(&mut clinics, &server, "sul").await;
    fs::remove_dir_all(clinics.path("sul")).unwrap();
    within_five_seconds(async || ping(&server, "sul").await == 401).await;
}

#[tokio::test]
async fn an_edit_is_in_force_and_the_ledger_goes_on() {
    let clinics = Clinics::of(&["norte"]).await;
    let server = clinics.serve();
    clinics.providers["norte"].fail("create", Fault::reply(504, "").times(1));
    book(&server, "norte", "14:00").await.unknown("ZPRO_API_ERROR");

    // As editors save: another file takes the name.
    clinics.write("norte", "profile.toml~", TWO_HOURS);
    fs::rename(clinics.path("norte/profile.toml~"), clinics.path("norte/profile.toml")).unwrap();
    within_five_seconds(async || count_slots(post_to(&server, "norte")).await > 2).await;
    book(&server, "norte", "14:00").await.unknown("OUTCOME_UNKNOWN");

    clinics.set("norte", &[("MCP_TOKEN", MCP_TOKEN)]);
    within_five_seconds(async || ping_with(&server, "/norte/mcp", MCP_TOKEN).await == 200).await;
    assert_eq!(ping(&server, "norte").await, 401);
}

#[tokio::test]
async fn a_profile_outside_the_folder_is_followed_too() {
    let (clinics, profile) = (Clinics::of(&["norte"]).await, Profile::new(TWO_HOURS));
    clinics.set("norte", &[profile.setting()]);
    let server = clinics.serve();
    assert!(has_slots(&server, "norte", 4).await);
    fs::write(profile.path(), ONE_HOUR).unwrap();
    within_five_seconds(async || has_slots(&server, "norte", 2).await).await;
}

#[tokio::test]
async fn a_wrong_edit_leaves_the_last_good_settings_and_is_logged_once() {
    let edited = ["perfil-vazio", "perfil-errado", "ajustes-vazios", "sem-ajustes", "token-curto"];
    let mut clinics = Clinics::of(&edited).await;
    let mut server = clinics.serve();
    for name in edited {
        assert_eq!(ping(&server, name).await, 200);
    }
    clinics.write("perfil-vazio", "profile.toml", "");
    clinics.write("perfil-errado", "profile.toml", "[agenda]\nhour = 3\n");
    clinics.write("ajustes-vazios", "agenda.env", "");
    fs::remove_file(clinics.path("sem-ajustes/agenda.env")).unwrap();
    clinics.set("token-curto", &[("MCP_TOKEN", "123")]);
    let_it_look(&mut clinics, &server, "marca").await;
    // Past the time after which a failed load is tried again.
    tokio::time::sleep(Duration::from_millis(3_500)).await;
    for name in edited {
        assert!(has_slots(&server, name, 2).await, "{name}");
    }
    clinics.write("perfil-errado", "profile.toml", TWO_HOURS);
    within_five_seconds(async || has_slots(&server, "perfil-errado", 4).await).await;

    let log = log_of(&mut server);
    for name in edited {
        assert_eq!(log.iter().filter(|line| line["clinic"] == name && line["level"] == "ERROR").count(), 1, "{log:?}");
    }
}

#[tokio::test]
async fn a_clinic_that_was_wrong_is_served_once_it_is_mended() {
    let clinics = Clinics::of(&["norte"]).await;
    clinics.set("norte", &[("ZPRO_API_TOKEN", "")]);
    let server = clinics.serve();
    assert_eq!(ping(&server, "norte").await, 503);
    clinics.set("norte", &[]);
    within_five_seconds(async || ping(&server, "norte").await == 200).await;
}

#[tokio::test]
async fn a_running_call_finishes_though_its_clinic_is_edited() {
    let clinics = Clinics::of(&["norte"]).await;
    let (server, provider) = (clinics.serve(), &clinics.providers["norte"]);
    provider.fail("create", Fault::slow_reply(Duration::from_secs(3)));
    let edit = async {
        eventually(|| provider.count("create") == 1).await;
        clinics.set("norte", &[("MCP_TOKEN", MCP_TOKEN)]);
        within_five_seconds(async || ping(&server, "norte").await == 401).await;
    };
    tokio::join!(book(&server, "norte", "14:00"), edit).0.written();
    answer_to(ask(&server, Method::POST, "/norte/mcp", MCP_TOKEN), "agendar", booking("14:00")).await.duplicate();
}

#[tokio::test]
async fn an_edit_does_not_replace_a_deleted_ledger_with_an_empty_one() {
    let mut clinics = Clinics::of(&["norte"]).await;
    let server = clinics.serve();
    book(&server, "norte", "14:00").await.written();
    for suffix in ["", "-wal", "-shm"] {
        fs::remove_file(clinics.path(&format!("norte/ledger.sqlite{suffix}"))).unwrap();
    }
    clinics.write("norte", "profile.toml", TWO_HOURS);
    let_it_look(&mut clinics, &server, "marca").await;
    assert!(!clinics.path("norte/ledger.sqlite").exists());
    book(&server, "norte", "14:30").await.refused("SERVICE_UNAVAILABLE");
}

#[tokio::test]
async fn a_folder_that_takes_anothers_name_is_a_new_clinic() {
    let mut clinics = Clinics::of(&["norte"]).await;
    let server = clinics.serve();
    book(&server, "norte", "14:00").await.written();
    fs::rename(clinics.path("norte"), clinics.path(".norte")).unwrap();
    clinics.add("norte").await;
    within_five_seconds(async || clinics.path("norte/ledger.sqlite").exists()).await;
    book(&server, "norte", "14:00").await.written();
}

#[tokio::test]
async fn a_server_of_one_clinic_follows_its_profile() {
    let profile = Profile::new(ONE_HOUR);
    let rig = zpro(&[profile.setting()]).await;
    fs::write(profile.path(), TWO_HOURS).unwrap();
    within_five_seconds(async || count_slots(rig.server.post()).await == 4).await;
    fs::write(profile.path(), "").unwrap();
    tokio::time::sleep(Duration::from_secs(3)).await;
    assert_eq!(count_slots(rig.server.post()).await, 4);
}
