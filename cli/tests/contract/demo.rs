use std::{
    io::{BufRead, BufReader, Lines},
    process::ChildStdout,
};

use crate::support::*;

/// A demo that has finished its tour.
struct Demo {
    printed: Vec<String>,
    log: Lines<BufReader<ChildStdout>>,
    _process: Running,
}

impl Demo {
    fn start() -> Self {
        let mut process = Running(agenda(&["demo", "--free-ports"]).spawn().unwrap());
        let mut log = BufReader::new(process.0.stdout.take().unwrap()).lines();
        let printed = log.by_ref().map(Result::unwrap).take_while(|line| !line.starts_with("Serving")).collect();
        Self { printed, log, _process: process }
    }

    /// The word that was printed after `label`.
    fn after(&self, label: &str) -> &str {
        let found = self.printed.iter().find_map(|line| line.split_once(label));
        found.unwrap_or_else(|| panic!("no {label} in {:#?}", self.printed)).1.split_whitespace().next().unwrap()
    }

    async fn call(&self, provider: &str, tool: &str, arguments: Value) -> Value {
        let post = http_client().post(self.after(&format!("{provider} endpoint"))).bearer_auth(self.after("Bearer"));
        let call = request("tools/call", json!({"name": tool, "arguments": arguments}));
        let response = post.header("x-patient-phone", self.after("X-Patient-Phone")).json(&call).send().await.unwrap();
        let reply: Value = response.json().await.unwrap();
        serde_json::from_str(reply["result"]["content"][0]["text"].as_str().unwrap()).unwrap()
    }

    async fn page(&self, provider: &str) -> String {
        http_client().get(self.after(&format!("{provider} agenda"))).send().await.unwrap().text().await.unwrap()
    }
}

#[test]
fn once_tours_the_clinics_and_exits_whatever_the_environment_and_the_folder_hold() {
    let ((_port, dead_proxy), empty) = (refusing_port(), tempfile::tempdir().unwrap());
    let leftovers = [
        ("PROVIDER", "outro"),
        ("LEDGER_TABLE", "uma-tabela"),
        ("CLINIC_PROFILE", "sumiu.toml"),
        ("HTTP_PROXY", &dead_proxy),
    ];
    let output = agenda(&["demo", "--once", "--free-ports"]).envs(leftovers).current_dir(&empty).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));
    for (step, clinics) in [
        ("consultar_horarios", 5),
        ("not written twice", 3),
        ("reply is lost", 4),
        ("holds one appointment", 4),
        ("ALREADY_BOOKED", 3),
        ("remarcar", 4),
        ("GET /reminders", 3),
        ("consultar_agendamentos", 4),
        ("confirmar", 3),
        ("cancelar", 1),
        ("cadastrar", 1),
        ("Rua Inventada", 1),
        ("underway: ", 1),
        ("cancelled: ", 1),
        ("unsettled: ", 1),
        ("clashes: ", 1),
        ("encaminhar", 1),
        ("GET /inbox", 1),
    ] {
        assert_eq!(printed.matches(step).count(), clinics, "{step} in:\n{printed}");
    }
    assert!(!printed.contains('{') && output.stderr.is_empty(), "log lines came between the results:\n{printed}");
}

#[tokio::test]
async fn what_the_demo_prints_reaches_the_confirmed_appointment_by_mcp_by_the_days_list_and_on_the_page() {
    let mut demo = Demo::start();
    for (provider, before_the_id) in [("Z-PRO", "Nº "), ("Klingo", "<td>")] {
        let listed = demo.call(provider, "consultar_agendamentos", json!({})).await;
        let [id] = each(&listed["appointments"], "id")[..] else { panic!("{listed}") };
        assert!(demo.log.next().unwrap().unwrap().contains("consultar_agendamentos"));

        let date = &each(&listed["appointments"], "startAt")[0][..10];
        let get = http_client().get(format!("{}?date={date}", demo.after(&format!("{provider} reminders"))));
        let list: Value = get.bearer_auth(demo.after("Staff token")).send().await.unwrap().json().await.unwrap();
        let confirmed = list["reminders"].as_array().unwrap().iter().filter(|entry| entry["confirmed"] == true);
        assert_eq!(Vec::from_iter(confirmed.map(|entry| &entry["appointmentId"])), [id]);
        assert!(demo.log.next().unwrap().unwrap().contains("lembretes"));

        let page = demo.page(provider).await;
        assert!(page.contains(&format!("{before_the_id}{id}")), "{page}");
        assert_eq!(page.matches(">confirmado<").count(), 1, "{page}");
    }
}

#[tokio::test]
async fn the_practices_page_has_a_column_for_each_professional_of_its_profile() {
    let demo = Demo::start();
    let catalogue = demo.call("Z-PRO", "consultar_catalogo", json!({"kind": "profissionais"})).await;
    let (names, page) = (each(&catalogue["items"], "name"), demo.page("Z-PRO").await);
    assert_eq!(names.len(), 3);
    assert!(names.iter().all(|name| page.contains(&format!("<th>{name}</th>"))), "{page}");
    assert!(!page.contains("Sem profissional"), "{page}");
}

#[tokio::test]
async fn a_booking_at_the_printed_clinicall_endpoint_shows_on_its_page() {
    let demo = Demo::start();
    let found = demo.call("ClinicAll", "consultar_horarios", json!({"specialty": "dermatologia"})).await;
    let slot = each(&found["slots"], "slotId").pop().unwrap();
    let booking = json!({"slotId": slot, "patientName": "Marina Simulada Tavares", "additional": true});
    let booked = demo.call("ClinicAll", "agendar", booking).await;
    let id = booked["appointment"]["id"].as_str().unwrap_or_else(|| panic!("{booked}"));
    assert!(demo.page("ClinicAll").await.contains(&format!("<td>{id}</td>")));
}

#[tokio::test]
async fn the_printed_reception_page_says_that_its_items_and_numbers_are_invented() {
    let demo = Demo::start();
    let page = demo.after("Z-PRO reception");
    assert!(http_client().get(page).send().await.unwrap().text().await.unwrap().contains("são inventados"));
    let read = async |route| {
        let get = http_client().get(page.replace("recepcao", route)).bearer_auth(demo.after("Staff token"));
        get.send().await.unwrap().json::<Value>().await.unwrap()
    };
    assert_eq!(read("inbox").await["items"][0]["reason"], "urgencia");
    assert_eq!(each(&read("report").await["days"], "date")[0], today().first_of_month().to_string());
}

#[test]
fn a_busy_port_gives_an_error_that_names_the_remedy() {
    // If this fails, something else has the port, which serves as well.
    let _busy = std::net::TcpListener::bind("127.0.0.1:8080");
    let output = agenda(&["demo", "--once"]).output().unwrap();
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(complaint.contains("127.0.0.1:8080") && complaint.contains("--free-ports"), "{complaint}");
}

#[test]
fn a_bind_address_that_the_demo_cannot_use_is_bad_usage() {
    let output = agenda(&["demo", "--once", "--bind", "my-laptop"]).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("0.0.0.0"));
}
