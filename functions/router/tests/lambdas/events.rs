//! Every file in `events/`, with the environment that `sam local invoke` would give it.

use std::{collections::BTreeSet, fs, path::PathBuf};

use agenda_aws::ToolFunction;
use agenda_simulators::{Clinicall, Feegow, Google, Klingo, Simulator, Zpro};
use serde_json::Value;

use crate::{fake_aws::FakeAws, route};

/// In the order of `docs/development.md`: the confirmation, the move and the cancel act on the booking before them.
const TOOL_EVENTS: [(&str, &str, &str, &str); 25] = [
    ("zpro-agendar", "book", "/appointment/status", "pending"),
    ("klingo-agendar", "book", "/appointment/status", "confirmed"),
    ("consultar", "slots", "/slots/1/startAt", "2099-03-02T10:00:00-03:00"),
    ("consultar", "catalog", "/items/0/specialty", "225120"),
    ("consultar", "appointments", "/appointments/0/startAt", "2099-03-02T08:30:00-03:00"),
    ("consultar", "self-check", "/selfCheck/1/0", "provider"),
    ("confirmar", "confirm", "/appointment/status", "confirmed"),
    ("remarcar", "move", "/appointment/startAt", "2099-03-03T15:00:00-03:00"),
    ("cancelar", "cancel", "/appointment/status", "cancelled"),
    ("clinicall-agendar", "book", "/appointment/id", "209903027010830"),
    ("google-agendar", "book", "/appointment/status", "pending"),
    ("feegow-agendar", "book", "/appointment/status", "confirmed"),
    ("google-agendar", "bad-input", "/error/code", "VALIDATION_ERROR"),
    ("feegow-agendar", "bad-input", "/error/code", "VALIDATION_ERROR"),
    ("cadastrar", "register", "/success", "true"),
    ("clinicall-agendar", "bad-input", "/error/code", "VALIDATION_ERROR"),
    ("encaminhar", "hand-over", "/duplicate", "false"),
    ("encaminhar", "bad-input", "/error/code", "VALIDATION_ERROR"),
    ("cadastrar", "bad-input", "/error/code", "VALIDATION_ERROR"),
    ("confirmar", "bad-input", "/error/code", "VALIDATION_ERROR"),
    ("zpro-agendar", "bad-input", "/error/code", "VALIDATION_ERROR"),
    ("klingo-agendar", "bad-input", "/error/code", "VALIDATION_ERROR"),
    ("consultar", "bad-input", "/error/code", "VALIDATION_ERROR"),
    ("remarcar", "bad-input", "/error/code", "VALIDATION_ERROR"),
    ("cancelar", "bad-input", "/error/code", "VALIDATION_ERROR"),
];
const ROUTER_EVENTS: [(&str, &str, &str); 3] = [
    ("initialize", "/result/serverInfo/name", "\"agenda-mcp\""),
    ("tools-list", "/result/tools/5/name", "\"remarcar\""),
    ("bad-input", "/error/code", "-32700"),
];
const STAFF_EVENTS: [(&str, &str, u16, &str, &str); 4] = [
    ("lembretes", "tomorrow", 200, "/reminders", "[]"),
    ("lembretes", "bad-input", 400, "/error/code", "VALIDATION_ERROR"),
    ("recepcao", "inbox", 200, "/items", "[]"),
    ("recepcao", "bad-input", 400, "/error/code", "VALIDATION_ERROR"),
];

/// A text without its quotes, or any other value as JSON.
fn found(answer: &Value, pointer: &str) -> Option<String> {
    answer.pointer(pointer).map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../../events", name].iter().collect()
}

pub(crate) fn event(name: &str) -> Value {
    serde_json::from_str(&fs::read_to_string(path(name)).unwrap()).unwrap()
}

#[tokio::test]
async fn every_event_gets_its_answer_with_no_call_to_aws() {
    let (zpro, klingo) =
        (Simulator::start(Zpro::default()).await.unwrap(), Simulator::start(Klingo::default()).await.unwrap());
    let clinicall = Simulator::start(Clinicall::default()).await.unwrap();
    let feegow = Simulator::start(Feegow::default()).await.unwrap();
    let google = Simulator::start(Google::default()).await.unwrap();
    let ((fake, aws), mut file) = (FakeAws::start().await, event("env.json"));
    // No key is committed, so whoever runs Google's events fills these in.
    for (name, value) in google.settings() {
        *file["GoogleAgendar"].get_mut(&name).expect(&name) = value.into();
    }
    file["GoogleAgendar"]["CLINIC_PROFILE"] = path("profile.toml").to_str().unwrap().into();
    let variable = |resource: &str, name: &str| {
        let value = if name == "AWS_SAM_LOCAL" { "true" } else { file[resource][name].as_str()? };
        Some(
            value
                .replace("http://host.docker.internal:8090", zpro.url())
                .replace("http://host.docker.internal:8091", klingo.url())
                .replace("http://host.docker.internal:8092", clinicall.url())
                .replace("http://host.docker.internal:8094", feegow.url()),
        )
    };
    let mut ran = BTreeSet::new();

    let router = router::endpoint(&|name| variable("Router", name), &aws).unwrap();
    for (name, pointer, expected) in ROUTER_EVENTS {
        let name = format!("router/{name}.json");
        let (_, answer) = route(&router, &event(&name)).await;
        assert_eq!(answer.pointer(pointer).map(Value::to_string).as_deref(), Some(expected), "{name}: {answer}");
        ran.insert(path(&name));
    }
    for (function, name, pointer, expected) in TOOL_EVENTS {
        let name = format!("{function}/{name}.json");
        let resource: String = function.split('-').map(|word| word[..1].to_uppercase() + &word[1..]).collect();
        let handler = ToolFunction::new(function, &|name| variable(&resource, name), &aws).unwrap();
        let result = handler.handle(event(&name)).await;
        assert_eq!(found(&result, pointer).as_deref(), Some(expected), "{name}: {result}");
        ran.insert(path(&name));
    }
    let lembretes = lembretes::Handler::new(&|name| variable("Lembretes", name), &aws).unwrap();
    let recepcao = recepcao::Handler::new(&|name| variable("Recepcao", name), &aws).unwrap();
    for (function, name, status, pointer, expected) in STAFF_EVENTS {
        let name = format!("{function}/{name}.json");
        let response = match function {
            "lembretes" => lembretes.handle(event(&name)).await.unwrap(),
            _ => recepcao.handle(event(&name)).await.unwrap(),
        };
        let answer = serde_json::from_str(response["body"].as_str().unwrap()).unwrap();
        assert_eq!(found(&answer, pointer).as_deref(), Some(expected), "{name}: {answer}");
        assert!(response["statusCode"] == status && response["headers"]["cache-control"] == "no-store", "{response}");
        ran.insert(path(&name));
    }

    let folders = fs::read_dir(path("")).unwrap().filter_map(|entry| fs::read_dir(entry.unwrap().path()).ok());
    assert_eq!(BTreeSet::from_iter(folders.flatten().map(|file| file.unwrap().path())), ran, "an event is never run");
    assert_eq!(fake.take_calls(), [""; 0]);
}
