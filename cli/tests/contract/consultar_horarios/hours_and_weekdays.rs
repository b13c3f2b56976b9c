//! Searching by hours and weekdays, on every provider, with or without a profile.

use crate::practice::*;

async fn assert_filters_apply<C: Staff>(rig: Rig<C>) {
    let starts = async |filters| {
        let found = search(&rig, with(json!({"endDate": day(6)}), filters)).await.success();
        Vec::from_iter(each(&found["slots"], "startAt").into_iter().map(str::to_owned))
    };
    for (from, until) in [("11:30", "12:00"), ("11h30", "12h"), ("11h15", "11:31")] {
        let each_day = Vec::from_iter((0..5).map(|offset| at(offset, "11:30")));
        assert_eq!(starts(json!({"startTime": from, "endTime": until})).await, each_day);
    }
    for (weekdays, offsets) in [
        (json!("seg,qua"), &[0, 2][..]),
        (json!("ter a qui"), &[1, 2, 3]),
        (json!(["sexta-feira", "Terça"]), &[1, 4]),
        (json!("sex a seg"), &[0, 4]),
        (json!(r#"["seg", "qua"]"#), &[0, 2]),
        (json!("domingo"), &[]),
    ] {
        let expected = Vec::from_iter(offsets.iter().map(|offset| at(*offset, "08:00")));
        assert_eq!(starts(json!({"weekdays": weekdays, "endTime": "8h30"})).await, expected);
    }
    assert_eq!(starts(json!({"weekdays": "qui", "period": "manha", "startTime": "11:30"})).await, [at(3, "11:30")]);

    let first =
        search(&rig, json!({"endDate": day(30), "weekdays": "qua", "endTime": "8h30", "limit": 4})).await.success();
    assert_eq!(each(&first["slots"], "startAt"), [2, 9, 16, 23].map(|offset| at(offset, "08:00")));
    assert_eq!(first["hasMore"], true);

    rig.provider.forget_requests();
    for (filters, named) in [
        (json!({"startTime": "de tarde"}), "startTime"),
        (json!({"startTime": "15h", "endTime": "14h"}), "endTime"),
        (json!({"startTime": "15h", "period": "manha"}), "period"),
        (json!({"weekdays": "feriado"}), "weekdays"),
        (json!({"weekdays": "ter"}), "weekdays"),
    ] {
        search(&rig, filters).await.invalid(&[named]);
    }
    rig.assert_provider_was_not_called();
}

#[tokio::test]
async fn hours_and_weekdays_narrow_a_search_and_a_filter_that_nothing_can_pass_is_refused() {
    assert_filters_apply(zpro(&[HOURS]).await).await;
    assert_filters_apply(ruled::<Zpro>("", &[HOURS]).await).await;
    assert_filters_apply(klingo(&[]).await).await;
    assert_filters_apply(ruled::<Klingo>("", &[]).await).await;
}

#[tokio::test]
async fn on_klingo_a_professional_alone_is_enough_where_the_catalogue_tells_the_specialty() {
    let rig = klingo(&[]).await;
    let alone = async |name| search(&rig, json!({"specialty": null, "professional": name})).await;
    let found = alone("Dra. Lúcia").await.success();
    assert_eq!(each(&found["slots"], "professional"), ["LÚCIA INVENTADA AMARAL"; 4]);
    for untold in ["Dr. Ivo", "Inventada", "Zuleide", "qualquer"] {
        alone(untold).await.invalid(&["specialty"]);
    }
}
