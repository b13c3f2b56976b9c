//! `agenda init`, for every provider.

use std::os::unix::fs::PermissionsExt;

use agenda_simulators::{Clinic, Clinicall, Feegow, Google};

use super::*;

async fn init(folder: &Path, flags: &[&str]) -> (i32, String) {
    outcome(agenda(&["init"]).arg(folder).args(flags)).await
}

fn text_of(path: PathBuf) -> String {
    fs::read_to_string(path).unwrap()
}

fn value_in(folder: &Path, name: &str) -> String {
    let text = text_of(folder.join("agenda.env"));
    text.lines().find_map(|line| line.strip_prefix(&format!("{name}='"))).expect(name).trim_end_matches('\'').into()
}

/// Gives each variable on the line that the file has for it, as an operator would. A key goes in a file of its own.
fn fill_in(folder: &Path, variables: &BTreeMap<String, String>) {
    let mut lines = Vec::from_iter(text_of(folder.join("agenda.env")).lines().map(str::to_owned));
    for (name, value) in variables {
        let line = lines.iter_mut().find(|line| line.trim_start_matches('#').starts_with(&format!("{name}=")));
        let is_a_key = value.starts_with('{');
        if is_a_key {
            fs::write(folder.join("key.json"), value).unwrap();
        }
        *line.expect(name) = format!("{name}='{}'", if is_a_key { "key.json" } else { value });
    }
    fs::write(folder.join("agenda.env"), lines.join("\n")).unwrap();
}

/// Makes a clinic, fills in only its provider's lines, and searches it. Gives the names of its tools.
async fn go_live<C: Clinic + Default>(search: Value) -> Vec<String> {
    let (clinics, provider) = (TempDir::new().unwrap(), Simulator::start(C::default()).await.unwrap());
    let (folder, variables) = (clinics.path().join("sorriso"), provider.settings());
    let made = init(&folder, &["--provider", &variables["PROVIDER"]]).await;
    let own = format!("{}_", variables["PROVIDER"].to_uppercase());
    assert_ends(&made, 0, &[&format!("fill in {own}"), "http://agenda:8080/sorriso/mcp"]);
    let check = async || outcome(agenda(&["check", "--dir"]).arg(&folder)).await;
    assert_ends(&check().await, 1, &[&own]);
    assert_ends(&outcome(agenda(&["profile", "check"]).arg(folder.join("profile.toml"))).await, 0, &[]);

    fill_in(&folder, &variables);
    assert_ends(&check().await, 0, &["ok    profile"]);
    let (server, token) = (serve_folder(clinics.path(), &[]).unwrap(), value_in(&folder, "MCP_TOKEN"));
    let post = || ask(&server, Method::POST, "/sorriso/mcp", &token);
    assert_ne!(answer_to(post(), "consultar_horarios", search).await.success()["slots"], json!([]));
    let listed: Value = post().json(&request("tools/list", json!({}))).send().await.unwrap().json().await.unwrap();
    let tools = Vec::from_iter(each(&listed["result"]["tools"], "name").into_iter().map(str::to_owned));
    for (tool, workflow) in [("agendar", "agente"), ("confirmar", "lembretes"), ("encaminhar", "recepcao")] {
        assert_eq!(folder.join(format!("n8n/{workflow}.json")).exists(), tools.iter().any(|it| it == tool), "{tool}");
    }

    // Each example in the profile is right once its `#` is gone.
    let examples = text_of(folder.join("profile.toml")).replace("\n# ", "\n## ").replace("\n#", "\n");
    fs::write(folder.join("profile.toml"), examples).unwrap();
    assert_ends(&check().await, 0, &["ok    profile"]);
    tools
}

#[tokio::test]
async fn a_new_clinic_lacks_only_its_providers_lines_and_has_all_that_the_provider_can() {
    let (any, specialty) = (json!({}), json!({"specialty": "cardiologia"}));
    for (tools, has_self_service) in [
        (go_live::<Zpro>(any.clone()).await, true),
        (go_live::<Google>(any).await, true),
        (go_live::<Klingo>(specialty.clone()).await, true),
        (go_live::<Feegow>(specialty.clone()).await, true),
        (go_live::<Clinicall>(specialty).await, false),
    ] {
        let has = |name: &str| tools.iter().any(|tool| tool == name);
        assert_eq!([has("cancelar"), has("confirmar")], [has_self_service; 2], "{tools:?}");
        assert!(has("encaminhar"), "{tools:?}");
    }
}

#[tokio::test]
async fn its_tokens_are_fresh_and_stand_only_in_a_private_file() {
    let parent = TempDir::new().unwrap();
    let mut tokens = Vec::new();
    for name in ["clinics/norte", "clinics/sul"] {
        let folder = parent.path().join(name);
        let (_, mut elsewhere) = init(&folder, &["--provider", "ZPRO"]).await;
        elsewhere.extend(fs::read_dir(folder.join("n8n")).unwrap().map(|file| text_of(file.unwrap().path())));
        assert_eq!(folder.join("agenda.env").metadata().unwrap().permissions().mode() & 0o777, 0o600);
        for token in ["MCP_TOKEN", "STAFF_TOKEN"].map(|name| value_in(&folder, name)) {
            assert!(token.len() >= 32 && !elsewhere.contains(&token) && !tokens.contains(&token));
            tokens.push(token);
        }
    }
}

#[tokio::test]
async fn its_workflows_have_the_clinics_address_and_time_zone() {
    for url in ["https://a.example.com/x", "https://a.example.com/x/", "https://a.example.com/x/norte/mcp"] {
        let parent = TempDir::new().unwrap();
        let folder = parent.path().join("norte");
        assert_ends(
            &init(&folder, &["--provider", "zpro", "--url", url, "--timezone", "america/manaus"]).await,
            0,
            &[],
        );
        let agent = text_of(folder.join("n8n/agente.json"));
        assert!(agent.contains("\"https://a.example.com/x/norte/mcp\"") && agent.contains("America/Manaus"), "{url}");
        assert_eq!(value_in(&folder, "CLINIC_TIMEZONE"), "America/Manaus");
    }
}

#[tokio::test]
async fn it_writes_nothing_over_a_file_or_after_a_mistake() {
    let parent = TempDir::new().unwrap();
    for (name, flags, code, cause) in [
        ("Clínica Sorriso", &["--provider", "zpro"][..], 1, "lower-case"),
        ("norte", &["--provider", "outro"], 2, "feegow"),
        ("norte", &["--provider", "zpro", "--url", "agenda:8080"], 2, "http://"),
        ("norte", &["--provider", "zpro", "--timezone", "America/Brasilia"], 2, "IANA"),
    ] {
        assert_ends(&init(&parent.path().join(name), flags).await, code, &[cause]);
    }
    assert_eq!(fs::read_dir(&parent).unwrap().count(), 0);

    for existing in ["agenda.env", "profile.toml"] {
        let folder = parent.path().join(existing.replace('.', "-"));
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join(existing), "meu").unwrap();
        assert_ends(&init(&folder, &["--provider", "zpro"]).await, 1, &[existing, "nothing was written"]);
        assert_eq!((fs::read_dir(&folder).unwrap().count(), text_of(folder.join(existing))), (1, "meu".to_owned()));
    }
}
