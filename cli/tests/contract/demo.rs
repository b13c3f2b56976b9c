use std::io::{BufRead, BufReader};

use crate::support::*;

#[test]
fn once_tours_both_clinics_and_exits_whatever_the_environment_holds() {
    let (_port, dead_proxy) = refusing_port();
    let leftovers = [("PROVIDER", "outro"), ("LEDGER_TABLE", "uma-tabela"), ("HTTP_PROXY", &dead_proxy)];
    let output = agenda(&["demo", "--once", "--free-ports"]).envs(leftovers).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));
    for step in ["consultar_horarios", "remarcar", "cancelar", "consultar_agendamentos", "holds one appointment"] {
        assert_eq!(printed.matches(step).count(), 2, "{step} in:\n{printed}");
    }
    assert!(!printed.contains('{') && output.stderr.is_empty(), "log lines came between the results:\n{printed}");
}

#[tokio::test]
async fn what_the_demo_prints_reaches_both_clinics_and_their_pages() {
    let mut demo = Running(agenda(&["demo", "--free-ports"]).spawn().unwrap());
    let mut lines = BufReader::new(demo.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let printed: Vec<String> = lines.by_ref().take_while(|line| !line.starts_with("Serving")).collect();
    let after = |label: &str| {
        let rest = printed.iter().find_map(|line| line.split_once(label)).unwrap_or_else(|| panic!("{printed:#?}")).1;
        rest.split_whitespace().next().unwrap()
    };
    let client = http_client();
    for provider in ["Z-PRO", "Klingo"] {
        let post = client.post(after(&format!("{provider} endpoint"))).bearer_auth(after("Bearer"));
        let list = request("tools/call", json!({"name": "consultar_agendamentos"}));
        let response = post.header("x-patient-phone", after("X-Patient-Phone")).json(&list).send().await.unwrap();
        let reply: Value = response.json().await.unwrap();
        let [id] = each(&reply["result"]["structuredContent"]["appointments"], "id")[..] else { panic!("{reply}") };
        let page = client.get(after(&format!("{provider} agenda"))).send().await.unwrap().text().await.unwrap();
        assert!(page.contains(&format!("<td>{id}</td>")), "{page}");
        assert!(lines.next().unwrap().contains("consultar_agendamentos"));
    }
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
