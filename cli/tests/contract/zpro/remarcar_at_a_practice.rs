//! `remarcar` at a practice with professionals and services.

use crate::practice::*;

async fn move_to(rig: &Rig<Zpro>, id: u64, time: &str, professional: Option<&str>) -> Answer {
    let more = json!({"professional": professional, "endAt": at(0, "17:45")});
    rig.call_with(HER_PHONE, "remarcar", with(moving(&RENATA, id, 0, time), more)).await
}

#[tokio::test]
async fn a_move_keeps_the_length_and_the_professional() {
    let rig = zpro_with(PRACTICE).await;
    let id = rig.booked(HER_PHONE, visit(&RENATA, "08:00", "Limpeza", Some(TEO))).await;
    rig.add(row(0, "10:30").titled(TEO));
    let refusal = move_to(&rig, id, "10:00", None).await.refused("SLOT_TAKEN");
    assert_eq!(each(&refusal["alternatives"], "endAt"), [at(0, "12:00"), at(2, "09:00"), at(2, "09:30")]);
    assert_eq!(each(&refusal["alternatives"], "professional"), [TEO; 3]);
    move_to(&rig, id, "14:00", Some("qualquer")).await.refused("CLINIC_CLOSED");

    let moved = move_to(&rig, id, "08:30", None).await.written();
    assert_eq!([&moved["professional"], &moved["service"]], [TEO, "Limpeza"]);
    assert_eq!(rig.last_body("update"), json!({"startAt": utc(0, "08:30"), "endAt": utc(0, "09:30")}));
    move_to(&rig, id, "08:30", Some("Téo")).await.duplicate();
}

#[tokio::test]
async fn a_move_to_another_professional_replaces_the_name_and_the_user() {
    let rig = zpro_with(PRACTICE).await;
    let id = rig.booked(HER_PHONE, visit(&RENATA, "08:00", "Limpeza", Some(IARA))).await;
    for (professional, user) in [(TEO, json!(null)), (IARA, json!(21))] {
        assert_eq!(move_to(&rig, id, "08:00", Some(professional)).await.written()["professional"], professional);
        let title = format!("Limpeza - {} - {professional}", RENATA.name);
        let body = json!({"startAt": utc(0, "08:00"), "endAt": utc(0, "09:00"), "title": title, "userId": user});
        let mut sent = rig.last_body("update");
        let stamp = sent.as_object_mut().unwrap().remove("description").unwrap();
        assert!(stamp.as_str().unwrap().contains(professional), "{stamp}");
        assert_eq!(sent, body);
        move_to(&rig, id, "08:00", Some(professional)).await.duplicate();
        rig.agendar(HER_PHONE, visit(&RENATA, "08:00", "Limpeza", Some(professional))).await.duplicate();
    }
    rig.booked(NOBODY, visit(&OTAVIO, "08:00", "Limpeza", Some(TEO))).await;
    move_to(&rig, id, "08:00", Some(TEO)).await.refused("SLOT_TAKEN");
}

#[tokio::test]
async fn a_row_that_staff_titled_is_handed_over_in_its_own_words() {
    let rig = zpro_with(PRACTICE).await;
    for (title, user, expected) in [
        ("dra iara: retorno", None, format!("{TEO}: retorno")),
        ("Retorno", Some(21), format!("Retorno - {TEO}")),
        ("Retorno", None, format!("Retorno - {TEO}")),
        (&format!("{} IB", "x".repeat(252)), None, format!("{} - {TEO}", "x".repeat(238))),
    ] {
        let staffs = row(1, "08:00").until(instant(1, "08:45")).titled(title).of(&RENATA.name, &RENATA.phone);
        let id = rig.add(Appointment { user_id: user, ..staffs });
        assert_eq!(move_to(&rig, id, "09:00", Some(TEO)).await.written()["endAt"], at(0, "09:45"));
        let row = rig.provider.clinic().remove(id).unwrap();
        assert_eq!((row.title, row.user_id), (expected, None));
    }
}

#[tokio::test]
async fn a_move_goes_to_nobody_who_does_not_give_the_service() {
    let rig = zpro_with(PRACTICE).await;
    let id = rig.booked(HER_PHONE, with(visit(&RENATA, "08:00", "canal", None), json!({"title": "Dor"}))).await;
    move_to(&rig, id, "10:00", Some(TEO)).await.invalid(&[IARA]);
    move_to(&rig, id, "10:00", Some("Zuleide")).await.invalid(&[IARA, TEO]);
    assert_eq!(rig.provider.count("update"), 0);
}

#[tokio::test]
async fn a_row_that_is_nobodys_moves_only_to_where_everybody_is_free() {
    let rig = zpro_with(PRACTICE).await;
    let id = rig.provider.clinic().books(&RENATA, 1, "08:00");
    rig.add(row(0, "09:00").titled(TEO));
    move_to(&rig, id, "09:00", None).await.refused("SLOT_TAKEN");
    assert_eq!(move_to(&rig, id, "09:30", None).await.written().get("professional"), None);
}

#[tokio::test]
async fn a_move_does_not_put_the_patient_in_two_chairs() {
    let rig = zpro_with(PRACTICE).await;
    rig.booked(HER_PHONE, visit(&RENATA, "08:00", "Limpeza", Some(IARA))).await;
    let id = rig.booked(HER_PHONE, visit(&RENATA, "10:00", "Avaliação", Some(TEO))).await;
    for time in ["08:00", "08:30"] {
        move_to(&rig, id, time, None).await.refused("SLOT_TAKEN");
    }
}
