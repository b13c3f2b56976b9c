use super::*;

on_every_calendar!(
    a_phone_sees_its_own_and_an_id_only_what_it_booked,
    what_is_underway_cancelled_or_unsettled_is_told_apart,
    sisters_who_share_a_first_name_get_their_second,
    a_foreign_number_that_we_wrote_stays_foreign_when_the_ledger_is_lost,
    ten_wrong_guesses_at_a_phone_end_the_guessing,
);

async fn a_phone_sees_its_own_and_an_id_only_what_it_booked<C: Staff>() {
    let rig = clinic::<C>().await;
    rig.provider.clinic().books("Heloísa", NAME, PHONE, instant(0, "08:00"));
    rig.provider.clinic().books("Gaspar", STRANGER, STRANGERS_PHONE, instant(0, "09:00"));
    book(&rig, A_VISITOR, hers(ten())).await.written();
    assert_eq!(times(&list(&rig, HER_PHONE).await["appointments"]), ["08:00", "10:00"]);
    assert_eq!(times(&list(&rig, A_VISITOR).await["appointments"]), ["10:00"]);
    assert_eq!(times(&list(&rig, A_STRANGER).await["appointments"]), ["09:00"]);
}

async fn what_is_underway_cancelled_or_unsettled_is_told_apart<C: Staff>() {
    let rig = clinic::<C>().await;
    let began = Timestamp::from_second(Timestamp::now().as_second() - 600).unwrap();
    rig.provider.clinic().books("Heloísa", NAME, PHONE, began);
    rig.provider.clinic().books("Heloísa", NAME, PHONE, near("09:00"));
    rig.provider.clinic().cancels_the_newest();
    rig.provider.fail(C::CREATES, Fault::reply(504, UPSTREAM_TEXT));
    let lost = book(&rig, HER_PHONE, hers(ten())).await.unknown(C::API_ERROR);

    let own = list(&rig, HER_PHONE).await;
    assert_eq!((&own["appointments"], times(&own["underway"]).len()), (&json!([]), 1));
    assert_eq!((times(&own["cancelled"]), times(&own["unsettled"])), (vec!["09:00"], vec!["10:00"]));
    assert_eq!(own["unsettled"][0]["reference"], lost["reference"]);
    let others = list(&rig, A_STRANGER).await;
    assert!(["underway", "cancelled", "unsettled"].iter().all(|name| others.get(name).is_none()), "{others}");
}

async fn sisters_who_share_a_first_name_get_their_second<C: Staff>() {
    let rig = clinic::<C>().await;
    for (offset, name) in (0..).zip(["Maria Clara Prado", "Maria Luísa Prado", "Sra. Odete Prado"]) {
        rig.provider.clinic().books(name, name, PHONE, instant(offset, "10:00"));
    }
    let own = list(&rig, HER_PHONE).await;
    assert_eq!(each(&own["appointments"], "patientFirstName"), ["Maria Clara", "Maria Luísa", "Odete"]);
}

async fn a_foreign_number_that_we_wrote_stays_foreign_when_the_ledger_is_lost<C: Staff>() {
    let (american, brazilian) = (&[by_phone("+1 197 654 0011")], &[by_phone("5511976540011")]);
    let mut rig = clinic::<C>().await;
    book(&rig, american, with(hers(ten()), json!({"patient": {"name": "Kelly Moore"}}))).await.written();
    rig.provider.clinic().books("Consulta - Rita Melo", "Rita Melo", "11976540011", instant(0, "15:00"));
    rig.restart(&[Profile::new(Lines::default().profile()).setting(), SELF_SERVICE]);
    assert_eq!(times(&list(&rig, american).await["appointments"]), ["10:00"]);
    assert_eq!(times(&list(&rig, brazilian).await["appointments"]), ["15:00"]);
}

async fn ten_wrong_guesses_at_a_phone_end_the_guessing<C: Staff>() {
    let rig = clinic_with::<C>(Lines::default(), &[("SELF_SERVICE", "unverified")]).await;
    let own = booked(&rig, hers(ten())).await;
    let guess = async |tool, name: &str| {
        rig.call(tool, with(own.clone(), json!({"patientPhone": PHONE, "patientName": name}))).await
    };
    for name in ["Ana", "Bia", "Clara", "Dora", "Eva"] {
        assert_eq!(times(&guess("consultar_agendamentos", NAME).await.success()["appointments"]), ["10:00"]);
        assert_eq!(guess("consultar_agendamentos", name).await.success()["appointments"], json!([]));
        guess("cancelar", name).await.refused("NOT_FOUND");
    }
    rig.provider.forget_requests();
    guess("consultar_agendamentos", NAME).await.refused("LIMIT_REACHED");
    rig.assert_provider_was_not_called();
    assert_eq!(times(&list(&rig, HER_PHONE).await["appointments"]), ["10:00"]);
}
