//! Nothing of one clinic reaches another.

use super::*;

#[tokio::test]
async fn each_clinic_books_in_its_own_agenda_and_ledger() {
    let clinics = Clinics::of(&["norte", "sul"]).await;
    let server = clinics.serve();
    for name in ["norte", "sul"] {
        book(&server, name, "14:00").await.written();
        book(&server, name, "14:00").await.duplicate();
        assert_eq!(clinics.providers[name].count("create"), 1);
        assert!(clinics.path(name).join("ledger.sqlite").is_file());
    }
    assert_eq!(server.client.get(format!("{}/healthz", server.url)).send().await.unwrap().status(), 200);
}

#[tokio::test]
async fn a_token_opens_only_its_clinic_by_any_path() {
    let clinics = Clinics::of(&["norte", "sul"]).await;
    let staff = |name| format!("equipe-{}", token_of(name));
    for name in ["norte", "sul"] {
        clinics.set(name, &[SELF_SERVICE, ("REMINDERS", "on"), ("STAFF_TOKEN", &staff(name))]);
    }
    let server = clinics.serve();
    for path in ["/sul/mcp", "/sul/norte/mcp", "/mcp", "/", "/Norte/mcp", "/norte%2f/mcp"] {
        assert_eq!(ping_with(&server, path, &token_of("norte")).await, 401, "{path}");
    }
    for (path, status) in [("/norte/reminders", 200), ("/sul/reminders", 401), ("/reminders", 401)] {
        assert_eq!(ask(&server, Method::GET, path, &staff("norte")).send().await.unwrap().status(), status, "{path}");
    }
    assert_eq!(clinics.providers["sul"].requests().len(), 0);
}

#[tokio::test]
async fn an_unknown_clinic_answers_as_a_wrong_token_does() {
    let clinics = Clinics::of(&["norte"]).await;
    let server = clinics.serve();
    let seen = async |request: RequestBuilder| {
        let mut response = request.send().await.unwrap();
        response.headers_mut().remove("date");
        (response.status(), response.headers().clone(), response.text().await.unwrap())
    };
    for route in ["mcp", "outra", ".well-known/oauth-authorization-server"] {
        let [known, unknown] = ["norte", "leste"].map(|name| format!("/{name}/{route}"));
        let wrong_token = |path| ask(&server, Method::POST, path, &token_of("sul"));
        assert_eq!(seen(wrong_token(&known)).await, seen(wrong_token(&unknown)).await);
        let no_token = |path| server.client.get(format!("{}{path}", server.url));
        assert_eq!(seen(no_token(&known)).await, seen(no_token(&unknown)).await);
    }
}

#[tokio::test]
async fn the_processs_variables_reach_no_clinic() {
    let clinics = Clinics::of(&["norte", "sul"]).await;
    clinics.set("sul", &[("MCP_TOKEN", "")]);
    let stray = clinics.path("stray.sqlite");
    let variables = [("MCP_TOKEN", MCP_TOKEN), ("LEDGER_FILE", stray.to_str().unwrap()), ("ZPRO_SLOT_MINUTES", "10")];
    let server = serve_folder(clinics.folder.path(), &variables).unwrap();
    assert_eq!(ping_with(&server, "/norte/mcp", MCP_TOKEN).await, 401);
    assert_eq!(ping_with(&server, "/sul/mcp", MCP_TOKEN).await, 503);
    assert_eq!(count_slots(post_to(&server, "norte")).await, 2);
    assert!(!stray.exists());
    let checked = outcome(agenda(&["check", "--dir"]).arg(clinics.path("sul")).envs(variables)).await;
    assert_ends(&checked, 1, &["MCP_TOKEN is not set"]);
}

#[tokio::test]
async fn wrong_files_of_any_kind_answer_503_and_stop_no_other() {
    let wrong = ["ajuste", "perfil", "livro", "vazia", "outro-id", "cano"];
    let clinics = Clinics::of(&[&["norte"][..], &wrong].concat()).await;
    clinics.set("ajuste", &[("PROVIDER", "outro")]);
    clinics.write("perfil", "profile.toml", "[agenda]\nhour = 3\n");
    clinics.write("livro", "ledger.sqlite", "no ledger ".repeat(500));
    fs::remove_file(clinics.path("vazia").join("agenda.env")).unwrap();
    clinics.set("outro-id", &[("CLINIC_ID", "norte")]);
    fs::remove_file(clinics.path("cano/profile.toml")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(clinics.path("cano/profile.toml")).status().unwrap().success());
    let mut server = clinics.serve();
    for name in wrong {
        assert_eq!(ping(&server, name).await, 503, "{name}");
    }
    book(&server, "norte", "14:00").await.written();

    let log = log_of(&mut server);
    for (name, cause) in
        wrong.into_iter().zip(["PROVIDER", "line 2", "not a ledger", "agenda.env", "CLINIC_ID", "not a file"])
    {
        let errors = Vec::from_iter(log.iter().filter(|line| line["clinic"] == name));
        assert!(errors.len() == 1 && errors[0]["cause"].as_str().unwrap().contains(cause), "{name}: {errors:?}");
    }
}

#[tokio::test]
async fn a_stalled_provider_or_a_locked_ledger_delays_no_other() {
    let clinics = Clinics::of(&["lenta", "presa", "norte"]).await;
    clinics.providers["lenta"].fail("list", Fault::stall());
    let ledger = clinics.path("presa").join("ledger.sqlite");
    drop(agenda_sqlite::LedgerFile::open_or_create(&ledger, "presa").unwrap());
    let lock = rusqlite::Connection::open(&ledger).unwrap();
    lock.execute_batch("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE").unwrap();

    let server = clinics.serve();
    tokio::select! {
        _ = join_all((0..40).map(|_| book(&server, "lenta", "14:00"))) => panic!("the provider answered"),
        _ = ping(&server, "presa") => panic!("the other clinic waited for the lock"),
        answer = book(&server, "norte", "14:00") => drop(answer.written()),
    }
    drop(lock);
    within_five_seconds(async || ping(&server, "presa").await == 200).await;
}

#[tokio::test]
async fn every_line_about_a_clinic_names_it() {
    let (clinics, (_port, nowhere)) = (Clinics::of(&["norte"]).await, refusing_port());
    clinics.set("norte", &[("ZPRO_BASE_URL", &nowhere)]);
    let mut server = clinics.serve();
    book(&server, "norte", "14:00").await.refused("ZPRO_API_ERROR");
    let log = log_of(&mut server);
    assert!(log.iter().any(|line| line["message"] == "no connection to the provider"), "{log:?}");
    assert!(log[1..log.len() - 1].iter().all(|line| line["clinic"] == "norte"), "{log:?}");
}

#[tokio::test]
async fn the_default_clinic_keeps_the_address_that_it_had_alone() {
    let clinics = Clinics::of(&["norte", "sul"]).await;
    let server = serve_folder(clinics.folder.path(), &[("AGENDA_DEFAULT_CLINIC", "norte")]).unwrap();
    for (path, name, status) in
        [("/mcp", "norte", 200), ("/norte/mcp", "norte", 200), ("/mcp", "sul", 401), ("/leste/mcp", "norte", 401)]
    {
        assert_eq!(ping_with(&server, path, &token_of(name)).await, status, "{path} {name}");
    }
    let refusal = serve_folder(clinics.folder.path(), &[("AGENDA_DEFAULT_CLINIC", "leste")]).err().unwrap();
    assert!(refusal.contains("no such clinic"), "{refusal}");
}

#[tokio::test]
async fn a_folder_that_is_missing_or_is_one_clinic_stops_start_up() {
    let clinics = Clinics::of(&["norte"]).await;
    for (name, cause) in [("norte", "the folder that holds it"), ("leste", "cannot read the folder")] {
        let refusal = serve_folder(&clinics.path(name), &[]).err().unwrap();
        assert!(refusal.contains(cause), "{refusal}");
    }
}
