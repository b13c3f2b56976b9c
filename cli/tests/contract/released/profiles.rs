//! Profiles that the release took, which between them have every key that it knew, mean what they meant.

use super::*;

#[tokio::test]
async fn a_zpro_profile_keeps_its_hours_people_services_and_rules() {
    let rig = zpro(&[("CLINIC_PROFILE", &fixture("zpro.toml"))]).await;
    let cleaning = json!({"service": "Limpeza", "professional": "Cecília"});
    let search = with(cleaning.clone(), json!({"startDate": day(0), "endDate": day(1), "limit": 10}));
    rig.add(row(0, "11:30").titled("Retorno com Dra Ciça"));
    let found = rig.ask("consultar_horarios", search).await.success();
    assert_eq!(each(&found["slots"], "startAt"), ["09:00", "09:30", "10:00", "10:30"].map(|time| at(0, time)));

    let booking =
        |start, phone| with(cleaning.clone(), json!({"startAt": start, "patient": {"name": NAME, "phone": phone}}));
    rig.ask("agendar", booking(at(0, "09:00"), STRANGERS_PHONE)).await.refused("FORBIDDEN");
    rig.ask("agendar", booking(at(140, "09:00"), PHONE)).await.refused("TIME_NOT_OFFERED");
    let booked = rig.ask("agendar", booking(at(0, "09:00"), PHONE)).await.written();
    assert_eq!(
        (&booked["endAt"], &booked["instructions"]),
        (&json!(at(0, "10:00")), &json!("Escove os dentes antes."))
    );
    assert_eq!(rig.last_body("create")["userId"], 4);
    rig.ask("agendar", booking(at(2, "09:00"), PHONE)).await.refused("LIMIT_REACHED");
}

#[tokio::test]
async fn a_klingo_profile_keeps_its_self_pay_plan() {
    let rig = klingo(&[("CLINIC_PROFILE", &fixture("klingo.toml"))]).await;
    rig.book(json!({})).await.written();
    assert_eq!(Vec::from_iter(rig.provider.clinic().standing().map(|voucher| voucher.plan_id)), [Some(510)]);
}
