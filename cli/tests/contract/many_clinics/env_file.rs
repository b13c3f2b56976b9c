//! `agenda.env` as people save it.

use super::*;

#[tokio::test]
async fn every_way_of_saving_it_gives_the_same_clinic() {
    type Line = fn(&str, &str) -> String;
    type Encoding = fn(String) -> Vec<u8>;
    let utf8 = |text: String| text.into_bytes();
    let utf16 = |text: String| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let forms: [(&str, &str, Line, Encoding); 6] = [
        ("nua", "", |name, value| format!("{name}={value}\n"), utf8),
        ("notepad", "\u{feff}", |name, value| format!("{name}=\"{value}\"\r\n"), utf8),
        ("powershell", "\u{feff}", |name, value| format!("{name}='{value}'\r\n"), utf16),
        ("shell", "#!/bin/sh\n", |name, value| format!("export {name}='{value}'\n"), utf8),
        ("comentada", "", |name, value| format!("{name}={value}  # it's the clinic's \"own\n  \n"), utf8),
        ("espacada", "\n", |name, value| format!("\t{name} = {value} \n"), utf8),
    ];
    let clinics = Clinics::of(&forms.map(|form| form.0)).await;
    let token = "um$HOME${TZ}$$token#com;sinais=";
    for (name, beginning, line, encode) in forms {
        clinics.write(name, "profile.toml", "[agenda]\nnational_holidays = false");
        let settings = [("MCP_TOKEN", token), ("ZPRO_OPENING_HOURS", "seg-sex 14h às 15h30; sab 08:00-12:00")];
        let lines = String::from_iter(clinics.variables(name, &settings).iter().map(|(name, value)| line(name, value)));
        clinics.write(name, "agenda.env", encode(format!("{beginning}{lines}")));
    }
    let server = clinics.serve();
    for (name, ..) in forms {
        assert_ends(&clinics.operate(name, &["check"]).await, 0, &["ok    settings"]);
        assert_eq!(count_slots(ask(&server, Method::POST, &format!("/{name}/mcp"), token)).await, 3, "{name}");
    }
}

#[tokio::test]
async fn two_tokens_may_stand_on_two_lines() {
    let clinics = Clinics::of(&["norte"]).await;
    clinics.set("norte", &[("MCP_TOKEN", &format!("{MCP_TOKEN}\r\n{}", token_of("norte")))]);
    let server = clinics.serve();
    assert_eq!([ping(&server, "norte").await, ping_with(&server, "/norte/mcp", MCP_TOKEN).await], [200; 2]);
}

#[tokio::test]
async fn a_mistake_is_named_and_no_line_is_quoted() {
    let clinics = Clinics::of(&["norte"]).await;
    for (text, cause) in [
        (format!("PROVIDER=zpro\nMCP_TOKEN='{MCP_TOKEN}\n").into_bytes(), "line 2: unterminated"),
        (format!("PROVIDER=zpro\n\n{MCP_TOKEN}\n").into_bytes(), "line 3: expected `=`"),
        (format!("MCP_TOKEN: {MCP_TOKEN}\n").into_bytes(), "NAME='value'"),
        (b"# nada\n".to_vec(), "sets no variable"),
        (b"ZPRO_OPENING_HOURS='s\xe1b 8h-12h'".to_vec(), "not UTF-8"),
        (vec![b'#'; 1 << 20], "over 64 KiB"),
    ] {
        clinics.write("norte", "agenda.env", text);
        assert_ends(&clinics.operate("norte", &["check"]).await, 1, &["norte/agenda.env", cause]);
    }
}

#[tokio::test]
async fn an_unknown_variable_is_an_error_that_says_what_was_meant() {
    let (clinics, (_port, url)) = (Clinics::of(&["norte"]).await, refusing_port());
    let check_process = async |name| outcome(agenda(&["check"]).envs(environment::<Zpro>(&url, &[(name, "x")]))).await;
    for (name, meant) in [
        ("ZPRO_CLOSED_DAYS", "ZPRO_CLOSED_DATES"),
        ("ZPRO_HOURS", "ZPRO_OPENING_HOURS"),
        ("REMINDER", "REMINDERS"),
        ("CLINIC_TIME_ZONE", "CLINIC_TIMEZONE"),
        ("self_service", "SELF_SERVICE"),
        ("KLINGO_NEW_PATIENT", "KLINGO_NEW_PATIENTS"),
    ] {
        clinics.set("norte", &[(name, "x")]);
        for checked in [clinics.operate("norte", &["check"]).await, check_process(name).await] {
            assert_ends(&checked, 1, &[&format!("{name} is no setting; you probably meant {meant}")]);
        }
    }
    // A process has other programs' variables, and a clinic's file has none.
    let pasted_token = MCP_TOKEN;
    for (name, cause) in [
        ("GOOGLE_CLOUD_PROJECT", "remove it"),
        ("AWS_REGION", "the server's process"),
        (pasted_token, "no setting's name"),
    ] {
        clinics.set("norte", &[(name, "x")]);
        assert_ends(&clinics.operate("norte", &["check"]).await, 1, &[cause]);
        assert_ends(&check_process(name).await, 0, &["ok    settings"]);
    }
    assert_eq!(ping(&clinics.serve(), "norte").await, 503);
}
