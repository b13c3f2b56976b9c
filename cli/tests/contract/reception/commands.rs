//! `agenda inbox` and `agenda report`, and what the other commands do with reception on.

use super::*;

struct OnFile {
    rig: Rig<Zpro>,
    path: String,
    _folder: tempfile::TempDir,
}

impl OnFile {
    async fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("ledger.sqlite").to_str().unwrap().to_owned();
        let rig = zpro(&on_with(&[("LEDGER_FILE", &path), ("ZPRO_OPENING_HOURS", "seg-dom 08:00-18:00")])).await;
        Self { rig, path, _folder: folder }
    }

    fn command(&self, arguments: &[&str]) -> std::process::Command {
        let mut command = agenda(&[arguments, &["--local"]].concat());
        command.envs(environment::<Zpro>(self.rig.provider.url(), &on_with(&[("LEDGER_FILE", &self.path)])));
        command
    }

    fn printed(&self, arguments: &[&str]) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }
}

#[tokio::test]
async fn inbox_and_report_print_what_the_routes_give() {
    let clinic = OnFile::start().await;
    assert!(clinic.printed(&["inbox"]).contains("No item is open"));
    let arguments = handover(json!({"patientName": NAME, "summary": "Liga \u{1b}[2J pra mim"}));
    clinic.rig.ask("encaminhar", arguments).await.success();
    for name in ["inbox", "report"] {
        let printed: Value = serde_json::from_str(&clinic.printed(&[name, "--json"])).unwrap();
        assert_eq!(printed, read(&clinic.rig.server, &format!("/{name}")).await);
    }
    let text = clinic.printed(&["inbox"]);
    assert!(
        [NAME, PHONE, "atendente", "pra mim"].iter().all(|part| text.contains(part)) && !text.contains('\u{1b}'),
        "{text}"
    );
    assert!(clinic.printed(&["report"]).contains("handedOver"));
    assert!(clinic.printed(&["report", "--month", "2020-01", "--json"]).contains("2020-01"));
    assert_ends(&outcome(&mut clinic.command(&["report", "--month", "x"])).await, 2, &["2040-03"]);
    assert_ends(&outcome(clinic.command(&["inbox"]).env("RECEPTION", "off")).await, 1, &["RECEPTION"]);
}

#[tokio::test]
async fn resolving_a_write_from_the_shell_closes_its_item() {
    let clinic = OnFile::start().await;
    clinic.rig.provider.fail("create", Fault::reply(504, UPSTREAM_TEXT));
    let error = book_as_sender(&clinic.rig).await.unknown("ZPRO_API_ERROR");
    assert_eq!(only_item(&clinic.rig.server).await["reference"], error["reference"]);
    clinic.printed(&["pending", "resolve", error["reference"].as_str().unwrap(), "--booked"]);
    assert_eq!((inbox(&clinic.rig.server).await, counted(&clinic.rig.server).await), (vec![], json!({"booked": 1})));
}

#[tokio::test]
async fn the_doctor_reads_the_inbox_and_neither_files_nor_counts() {
    let clinic = OnFile::start().await;
    let ended = outcome(&mut clinic.command(&["doctor", "--url", &clinic.rig.server.url])).await;
    assert_ends(&ended, 0, &["ok    reception", "0 open", "/recepcao"]);
    assert_eq!((inbox(&clinic.rig.server).await, counted(&clinic.rig.server).await), (vec![], json!({})));
}
