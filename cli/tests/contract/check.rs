//! `agenda check`, on the environment and on `samconfig.toml`.

use std::fs;

use crate::support::*;

async fn check_environment(settings: Settings<'_>) -> (i32, String) {
    let (_port, url) = refusing_port();
    outcome(agenda(&["check"]).envs(environment::<Zpro>(&url, settings))).await
}

async fn check_file(samconfig: &str, flags: &[&str]) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("samconfig.toml"), samconfig).unwrap();
    outcome(agenda(&["check"]).args(flags).current_dir(&folder)).await
}

async fn check_overrides(overrides: &str) -> (i32, String) {
    check_file(&format!("[aurora.deploy.parameters]\nparameter_overrides = {overrides}"), &["--all"]).await
}

/// The same clinic, with these opening hours, in each form that SAM takes.
fn forms(hours: &str) -> [String; 6] {
    let pairs = [
        ("ClinicId", "aurora"),
        ("Provider", "zpro"),
        ("ZproBaseUrl", "https://zpro.example.com"),
        ("ZproApiId", "a1"),
        ("ZproOpeningHours", hours),
    ];
    let joined = |between, write: fn(&str, &str) -> String| pairs.map(|(name, value)| write(name, value)).join(between);
    let table = joined(", ", |name, value| format!("{name} = '{value}'"));
    [
        format!(
            "{{ {table}, ZproSlotMinutes = 20, ReuseKeptData = 'false', ZproClosedDates = ['2040-12-24', 2040-12-25] }}"
        ),
        format!("[{{ {table} }}, 'SettleSeconds=60 AlarmEmail=\"\"']"),
        format!("[{}]", joined(", ", |name, value| format!("\"{name}='{value}'\""))),
        format!("'{}'", joined(" ", |name, value| format!("{name}=\"{value}\""))),
        format!("'{}'", joined(" ", |name, value| format!("{name}={}", value.replace(' ', "\\ ")))),
        format!("'{}'", joined(" ", |name, value| format!("ParameterKey={name},ParameterValue=\"{value}\""))),
    ]
}

#[tokio::test]
async fn the_environments_mistakes_are_named() {
    assert_ends(&check_environment(&[]).await, 0, &["ok    settings", "ok    ledger"]);
    for setting @ (name, _) in [
        ("CLINIC_TIMEZONE", "America/Brasilia"),
        ("ZPRO_CLOSED_DATES", "31/02/2040"),
        ("MCP_TOKEN", ""),
        ("ZPRO_API_TOKEN", "duas palavras"),
        ("LEDGER_FILE", env!("CARGO_MANIFEST_DIR")),
    ] {
        assert_ends(&check_environment(&[setting]).await, 1, &["FAIL", name]);
    }
    assert_ends(&check_environment(&[("LEDGER_FILE", "a"), ("LEDGER_TABLE", "b")]).await, 1, &["both set"]);
}

#[tokio::test]
async fn the_ledgers_file_is_looked_at_and_nothing_is_made() {
    let folder = tempfile::tempdir().unwrap();
    let (path, files) = (folder.path().join("ledger.sqlite"), || fs::read_dir(&folder).unwrap().count());
    let ledger = ("LEDGER_FILE", path.to_str().unwrap());
    assert_ends(&check_environment(&[ledger]).await, 0, &["will be made"]);
    assert_eq!(files(), 0);
    drop(agenda_sqlite::LedgerFile::open_or_create(&path, "clinica-de-teste").unwrap());
    assert_ends(&check_environment(&[ledger]).await, 0, &["this clinic's"]);
    assert_ends(&check_environment(&[ledger, ("CLINIC_ID", "vizinha")]).await, 1, &["LEDGER_FILE", "clinica-de-teste"]);
    assert_eq!(files(), 1);
}

#[tokio::test]
async fn the_example_clinics_pass() {
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/../samconfig.toml");
    let checked = outcome(&mut agenda(&["check", "--all", "--config-file", example])).await;
    assert_ends(&checked, 0, &["ok    clinica-aurora", "ok    clinica-boreal", "ok    clinica-cedro"]);
}

#[tokio::test]
async fn parameters_are_read_in_every_form_and_a_wrong_one_is_named() {
    for overrides in forms("seg-sex 08:00-12:00; sab 08:00-10:00") {
        assert_ends(&check_overrides(&overrides).await, 0, &["ok    aurora"]);
    }
    for overrides in forms("seg-sex 08:00-12:00; sab 10:00-08:00") {
        assert_ends(&check_overrides(&overrides).await, 1, &["FAIL  aurora: ZproOpeningHours (ZPRO_OPENING_HOURS)"]);
    }
}

#[tokio::test]
async fn what_sam_would_drop_in_silence_is_refused() {
    let [table, ..] = forms("seg 08:00-12:00");
    for (more, named) in [
        ("{ ZproOpeningHour = 'seg 08:00-12:00' }", "ZproOpeningHour is not a parameter"),
        ("'ZproOpeningHours=seg 08:00-12:00'", "would drop \"08:00-12:00\""),
        ("{ ZproSlotMinutes = 0 }", "ZproSlotMinutes"),
        ("7", "a table, a list or a string"),
    ] {
        assert_ends(&check_overrides(&format!("[{table}, {more}]")).await, 1, &[named]);
    }
}

#[tokio::test]
async fn what_only_the_template_would_refuse_is_named() {
    let [table, ..] = forms("seg 08:00-12:00");
    let clinicall = "Provider=clinicall ClinicallBaseUrl=https://c.example.com ClinicallTenantId=a ClinicallLogin=b \
                     ClinicallInsuranceId=1 ClinicallProcedureId=2";
    for (more, named) in [
        ("{ ClinicProfile = true }", r#"ClinicProfile must be exactly one of ["off", "on"], since SAM sends"#),
        ("{ ReuseKeptData = false }", "TOML's false as False"),
        ("{ SelfService = 'ON' }", "SelfService must be exactly one of"),
        ("{ LogRetentionDays = 31 }", "LogRetentionDays must be exactly one of"),
        ("{ MemoryMb = 64 }", "MemoryMb must be 128 or more"),
        ("{ SettleSeconds = '' }", "SettleSeconds must be a number"),
        ("{ AlarmEmail = 'plantao' }", "AlarmEmail must be one e-mail address"),
        (&format!("{{ ClinicId = '{}' }}", "a".repeat(41)), "ClinicId must be up to 40"),
        (&format!("'{clinicall} ClinicId={}'", "a".repeat(40)), "ClinicId is too long"),
    ] {
        assert_ends(&check_overrides(&format!("[{table}, {more}]")).await, 1, &[named]);
    }
    let longest = format!("'{clinicall} ClinicId={}'", "a".repeat(39));
    assert_ends(&check_overrides(&longest).await, 0, &["ok    aurora"]);
}

#[tokio::test]
async fn parameters_in_another_file_are_said_to_be_unchecked() {
    for overrides in ["'file://aurora.yaml'", "{ '$include' = ['file://aurora.yaml'] }"] {
        assert_ends(&check_overrides(overrides).await, 0, &["skip  aurora"]);
    }
}

#[tokio::test]
async fn one_clinic_or_all_are_checked_with_their_global_parameters() {
    let [table, ..] = forms("seg 08:00-12:00");
    let file = format!(
        "version = 0.1\n[vazia.deploy.parameters]\n[aurora.global.parameters]\nparameter_overrides = {table}\n[aurora.deploy.parameters]"
    );
    assert_ends(&check_file(&file, &["--all"]).await, 1, &["FAIL  vazia: ClinicId", "ok    aurora"]);
    assert_eq!(check_file(&file, &["--clinic", "aurora"]).await, (0, "ok    aurora: valid\n".to_owned()));
    assert_ends(&check_file(&file, &["--clinic", "boreal"]).await, 1, &["\"boreal\"", "vazia, aurora"]);
}

#[tokio::test]
async fn a_file_that_is_missing_broken_or_empty_is_named() {
    assert_ends(&check_file("", &["--all", "--config-file", "outro.toml"]).await, 1, &["cannot read outro.toml"]);
    assert_ends(&check_file("version = 0.1\n[aurora", &["--all"]).await, 1, &["samconfig.toml is not TOML", "line 2"]);
    assert_ends(&check_file("version = 0.1", &["--all"]).await, 1, &["no [<clinic>.deploy.parameters]"]);
}
