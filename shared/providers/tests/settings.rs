use std::collections::HashMap;

use agenda_domain::{SettingError, Settings};
use agenda_providers::Setup;

fn read(changes: &[(&str, &str)]) -> Result<Settings, SettingError> {
    let usual =
        [("CLINIC_ID", "c-1"), ("PROVIDER", "zpro"), ("ZPRO_BASE_URL", "https://zpro.example/"), ("ZPRO_API_ID", "a")];
    let variables: HashMap<_, _> = usual.iter().chain(changes).copied().collect();
    Setup::read(&|name| variables.get(name).map(|value| value.to_string())).map(|setup| setup.settings)
}

#[test]
fn a_bad_setting_is_named() {
    for setting in [
        ("CLINIC_ID", " "),
        ("CLINIC_ID", "Clínica"),
        ("CLINIC_TIMEZONE", "Etc/Unknown"),
        ("ZPRO_BASE_URL", "zpro.example"),
        ("ZPRO_BASE_URL", "http://zpro.example"),
        ("ZPRO_BASE_URL", "http://127.0.0.1.example"),
        ("ZPRO_BASE_URL", "https://user:secret@zpro.example"),
        ("ZPRO_SLOT_MINUTES", "0"),
        ("ZPRO_OPENING_HOURS", "sempre"),
        ("ZPRO_CLOSED_DATES", "2040-12-25, 31/02/2040"),
        ("SELF_SERVICE", "true"),
        ("UPSTREAM_TIMEOUT_MS", "15s"),
        ("SETTLE_SECONDS", "-1"),
    ] {
        assert_eq!(read(&[setting]).unwrap_err().name, setting.0, "{setting:?}");
    }
    assert_eq!(read(&[("PROVIDER", "klingo")]).unwrap_err().name, "KLINGO_BASE_URL");
}

#[test]
fn plain_http_is_for_loopback_and_sam_local() {
    for url in ["http://localhost:1", "http://127.0.0.2", "http://[::1]:1/"] {
        assert!(read(&[("ZPRO_BASE_URL", url)]).is_ok(), "{url}");
    }
    assert!(read(&[("ZPRO_BASE_URL", "http://host.docker.internal:8090"), ("AWS_SAM_LOCAL", "true")]).is_ok());
}

#[test]
fn an_empty_setting_takes_its_default() {
    let settings = read(&[("SETTLE_SECONDS", ""), ("UPSTREAM_TIMEOUT_MS", " "), ("LEDGER_TABLE", "")]).unwrap();
    assert_eq!(
        (settings.settle.as_secs(), settings.upstream_timeout.as_secs(), settings.ledger_table),
        (300, 15, None)
    );
}
