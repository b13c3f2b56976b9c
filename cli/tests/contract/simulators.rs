//! The simulators' page and the controls that scripts use.

use agenda_simulators::klingo::Patient;

use crate::support::*;

async fn get<C: agenda_simulators::Clinic>(rig: &Rig<C>, path: &str) -> String {
    rig.server.client.get(format!("{}{path}", rig.provider.url())).send().await.unwrap().text().await.unwrap()
}

#[tokio::test]
async fn the_page_shows_a_booking_and_keeps_patients_text_as_text() {
    let markup = "<script>alert(1)</script>";
    let rig = zpro(&[]).await;
    assert!(get(&rig, "/").await.contains("Nenhum agendamento"));
    rig.book(json!({"patient": {"name": markup}, "title": markup})).await.written();
    let page = get(&rig, "/").await;
    assert!(page.contains("às 10:00") && page.matches("&lt;script&gt;").count() == 2 && !page.contains("<script"));

    let rig = klingo(&[]).await;
    rig.provider.clinic().add_patient(Patient { id: 1, name: markup.into(), ..VERA });
    let page = get(&rig, "/").await;
    assert!(page.contains(&*MARINA.phone) && page.contains("&lt;script&gt;") && !page.contains("<script"));
}

#[tokio::test]
async fn a_script_can_set_a_fault_heal_it_and_read_what_happened() {
    let rig = zpro(&[]).await;
    let url = |path| format!("{}/_sim/{path}", rig.provider.url());
    let fail = async |path, fault| rig.server.client.post(url(path)).json(&fault).send().await.unwrap().status();
    assert_eq!(fail("faults/criar", json!({})).await, 400);
    assert_eq!(fail("faults/create", json!({"status": 42})).await, 400);
    assert_eq!(fail("faults/create", json!({"dorp": true})).await, 422);
    assert_eq!(fail("faults/create", json!({"status": 401, "commit": true, "writeDelayMs": 50})).await, 204);

    rig.book(json!({})).await.refused("AUTHENTICATION_ERROR");
    eventually(|| rig.standing().len() == 1).await;
    rig.server.client.delete(url("faults")).send().await.unwrap();
    rig.book(json!({"startAt": at(1, "10:00")})).await.written();

    let read = async |path| serde_json::from_str::<Value>(&get(&rig, path).await).unwrap();
    assert_eq!(each(&read("/_sim/agenda").await["appointments"], "startAt"), [utc(0, "10:00"), utc(1, "10:00")]);
    assert_eq!(read("/_sim/requests").await["counts"], json!({"create": 2, "list": 2}));
}
