use super::*;

on_every_calendar!(
    a_row_takes_the_time_of_whom_it_names_or_else_everybodys,
    a_search_for_a_move_takes_its_length_and_ignores_its_time,
    a_search_of_closed_days_says_why_and_when_to_come,
    an_unreadable_agenda_is_never_a_free_one,
);

async fn a_row_takes_the_time_of_whom_it_names_or_else_everybodys<C: Staff>() {
    let rig = clinic::<C>().await;
    rig.provider.clinic().blocks("Reunião", instant(0, "08:00"), instant(0, "09:00"));
    rig.provider.clinic().blocks(&format!("Curso {IARA}"), instant(0, "09:00"), instant(0, "10:00"));
    for (professional, first) in [(IARA, "10:00"), (TEO, "09:00")] {
        assert_eq!(times(&search(&rig, json!({"professional": professional})).await.success()["slots"])[0], first);
    }
    assert_eq!(times(&search(&rig, json!({"perDay": 2})).await.success()["slots"]), ["10:00", "17:30"]);
}

async fn a_search_for_a_move_takes_its_length_and_ignores_its_time<C: Staff>() {
    let rig = clinic::<C>().await;
    let own = booked(&rig, with(hers(instant(0, "08:00")), json!({"service": "Limpeza"}))).await;
    let asked = with(own, json!({"date": day(0)}));
    let first = &rig.call_with(HER_PHONE, "consultar_horarios", asked.clone()).await.success()["slots"][0];
    assert_eq!([&first["startAt"], &first["endAt"], &first["professional"]], [&*at(0, "08:00"), &at(0, "09:00"), IARA]);
    rig.call_with(A_STRANGER, "consultar_horarios", asked).await.refused("NOT_FOUND");
}

async fn a_search_of_closed_days_says_why_and_when_to_come<C: Staff>() {
    let (closed, away) = (format!("closed = [{}]", day(0)), format!("away = [{}, {}]", day(1), day(2)));
    let rig = clinic_with::<C>(Lines { agenda: &closed, iara: &away, teo: "" }, &[]).await;
    let next = &brazilian(day(3))[..5];
    assert_says(&search(&rig, json!({})).await.success(), &["fechad", next]);
    assert_says(&search(&rig, json!({"date": day(1)})).await.success(), &["ausente", next]);
}

async fn an_unreadable_agenda_is_never_a_free_one<C: Staff>() {
    let rig = clinic::<C>().await;
    for fault in [Fault::reply(500, UPSTREAM_TEXT), Fault::reply(200, json!({})), Fault::drop_connection()] {
        rig.provider.fail("list", fault);
        search(&rig, json!({})).await.refused(C::API_ERROR);
    }
}
