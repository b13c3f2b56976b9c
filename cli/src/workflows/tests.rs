use std::{collections::BTreeSet, env, fs, path::Path};

use agenda_providers::Setup;
use serde_json::Value;

use super::{File, for_clinic, prompt};

type Variables = &'static [(&'static str, &'static str)];

const SELF_SERVICE: Variables = &[("SELF_SERVICE", "on"), ("REMINDERS", "on")];
const PROFILE_AND_RECEPTION: Variables = &[("CLINIC_PROFILE", "on"), ("RECEPTION", "on")];
const ZPRO: Variables = &[("PROVIDER", "zpro"), ("ZPRO_BASE_URL", "https://zpro.example"), ("ZPRO_API_ID", "a")];
const KLINGO: Variables = &[("PROVIDER", "klingo"), ("KLINGO_BASE_URL", "https://klingo.example/api")];
const CLINICALL: Variables = &[
    ("PROVIDER", "clinicall"),
    ("CLINICALL_BASE_URL", "https://clinicall.example"),
    ("CLINICALL_TENANT_ID", "a"),
    ("CLINICALL_LOGIN", "a"),
    ("CLINICALL_INSURANCE_ID", "1"),
    ("CLINICALL_PROCEDURE_ID", "1"),
];
const GOOGLE: Variables = &[("PROVIDER", "google"), ("GOOGLE_CALENDAR_ID", "agenda@clinica.example")];
const FEEGOW: Variables = &[("PROVIDER", "feegow")];

/// The demo's clinics, by their ports.
const EXAMPLES: &[(u16, &[Variables])] = &[
    (8080, &[ZPRO, PROFILE_AND_RECEPTION, SELF_SERVICE]),
    (8081, &[KLINGO, PROFILE_AND_RECEPTION, SELF_SERVICE, &[("KLINGO_NEW_PATIENTS", "on")]]),
    (8082, &[CLINICALL, PROFILE_AND_RECEPTION]),
    (8083, &[GOOGLE, PROFILE_AND_RECEPTION, SELF_SERVICE]),
    (8084, &[FEEGOW, PROFILE_AND_RECEPTION, SELF_SERVICE, &[("FEEGOW_NEW_PATIENTS", "on")]]),
];

fn setup(variables: &[Variables]) -> Setup {
    let variables = [variables.concat(), vec![("CLINIC_ID", "exemplo")]].concat();
    Setup::read(&|name| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| (*value).to_owned())).unwrap()
}

fn workflows(variables: &[Variables]) -> Vec<Value> {
    let files = for_clinic(&setup(variables), "http://agenda:8080/a/");
    files.iter().map(|file| serde_json::from_str(&file.text).unwrap()).collect()
}

/// An agent for each provider, and the first one's other workflows.
fn examples() -> Vec<(String, String)> {
    let mut examples = Vec::new();
    for (position, (port, variables)) in EXAMPLES.iter().enumerate() {
        let setup = setup(variables);
        for File { name, text } in for_clinic(&setup, &format!("http://127.0.0.1:{port}")) {
            if name == "agente.json" {
                examples.push((format!("{}.json", setup.settings.provider), text));
            } else if position == 0 {
                examples.push((name.to_owned(), text));
            }
        }
    }
    examples
}

#[test]
fn the_examples_are_what_the_generator_makes() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/n8n");
    let examples = examples();
    for (name, text) in &examples {
        if env::var_os("REWRITE_EXAMPLES").is_some() {
            fs::write(folder.join(name), text).unwrap();
        }
        let kept = fs::read_to_string(folder.join(name)).unwrap_or_default();
        assert!(kept == *text, "examples/n8n/{name} is stale: run this test with REWRITE_EXAMPLES=1");
    }
    assert_eq!(fs::read_dir(folder).unwrap().count(), examples.len(), "examples/n8n has a file that nothing makes");
}

#[test]
fn a_prompt_names_only_tools_and_arguments_that_its_clinic_lists() {
    let mut offers = Vec::from_iter(EXAMPLES.iter().map(|(_, variables)| setup(variables)));
    offers.extend([setup(&[ZPRO]), setup(&[ZPRO, SELF_SERVICE]), setup(&[KLINGO]), setup(&[CLINICALL])]);
    let names =
        ["consultar_catalogo", "consultar_agendamentos", "informacoes", "notes", "visit", "procedureId", "slotId"];
    let calls = ["cadastrar", "encaminhar", "confirmar", "remarcar"];
    for setup in offers {
        let prompt = prompt::for_tools(&setup);
        let listed =
            String::from_iter(setup.tools.iter().map(|definition| {
                format!("\"{}\"{}", definition.tool.name(), definition.input_schema(&setup.settings))
            }));
        let lists = |name| listed.contains(&format!("\"{name}\""));
        let provider = &setup.settings.provider;
        for name in names {
            assert_eq!(prompt.contains(name), lists(name), "{name} on {provider}");
        }
        // These are plain verbs too.
        for name in calls {
            let is_called =
                ["chame", "use"].iter().any(|verb| prompt.to_lowercase().contains(&format!("{verb} {name}")));
            assert_eq!(is_called, lists(name), "{name} on {provider}");
        }
        assert_eq!(prompt.contains("data de nascimento"), lists("patientBirthDate"), "{provider}");
    }
}

#[test]
fn a_clinic_gets_only_the_workflows_that_its_settings_serve() {
    let names = |variables| Vec::from_iter(for_clinic(&setup(variables), "").iter().map(|file| file.name));
    assert_eq!(names(&[ZPRO]), ["agente.json", "whatsapp.json"]);
    assert_eq!(names(&[ZPRO, SELF_SERVICE]), ["agente.json", "whatsapp.json", "lembretes.json"]);
}

#[test]
fn workflows_have_their_clinics_zone_and_address_and_call_only_each_other() {
    let manaus: Variables = &[("CLINIC_ID", "norte"), ("CLINIC_TIMEZONE", "America/Manaus")];
    let own = workflows(&[manaus, ZPRO, PROFILE_AND_RECEPTION, SELF_SERVICE]);
    let ids = |workflows: &[Value]| BTreeSet::from_iter(workflows.iter().map(|workflow| workflow["id"].to_string()));
    assert!(ids(&own).is_disjoint(&ids(&workflows(EXAMPLES[0].1))));

    let nodes = own.iter().flat_map(|workflow| workflow["nodes"].as_array().unwrap());
    let called = Vec::from_iter(nodes.filter_map(|node| node.pointer("/parameters/workflowId/value")));
    assert_eq!(called.len(), own.len() - 1);
    assert!(called.iter().all(|id| ids(&own).contains(&id.to_string())));

    let text = Value::from(own).to_string();
    assert!(text.contains("\"http://agenda:8080/a/mcp\"") && text.contains("\"http://agenda:8080/a/reminders\""));
    assert!(text.contains("America/Manaus") && !text.contains("Sao_Paulo"));
}
