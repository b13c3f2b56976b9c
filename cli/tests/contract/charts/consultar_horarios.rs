//! How a search spreads its slots, and what each slot names.

use super::*;

on!(per_day_gives_each_days_first_and_last_time: on_klingo Klingo, on_clinicall Clinicall, on_feegow Feegow);
async fn per_day_gives_each_days_first_and_last_time<C: Clinic + Default>() {
    let rig = Rig::<C>::start(&[]).await;
    let search = async |arguments| {
        let usual = json!({"specialty": "cardiologia", "startDate": day(0)});
        rig.call("consultar_horarios", with(usual, arguments)).await.success()["slots"].clone()
    };
    let whole_day = search(json!({"endDate": day(0)})).await;
    let last = &each(&whole_day, "startAt").last().unwrap()[11..16];
    let expected = [at(0, "08:00"), at(0, last), at(1, "08:00"), at(1, last)];
    assert_eq!(each(&search(json!({"perDay": 2, "limit": 4})).await, "startAt"), expected);
}

#[tokio::test]
async fn a_klingo_slot_names_its_procedure_unless_the_catalogue_cannot_be_read() {
    let rig = klingo(&[]).await;
    rig.provider.fail("visits", Fault::reply(500, "").times(1));
    assert_eq!(free_slot(&rig, 0, "08:30").await.get("procedure"), None);
    assert_eq!(free_slot(&rig, 0, "08:30").await["procedure"], "CONSULTA CARDIOLÓGICA");
    let exam = rig.call("consultar_horarios", json!({"exam": "2210", "date": day(0)})).await.success();
    let listed = rig.call("consultar_catalogo", json!({"kind": "exames"})).await.success();
    let item = listed["items"].as_array().unwrap().iter().find(|item| item["exam"] == "2210").unwrap();
    assert_eq!(exam["slots"][0]["procedure"], item["name"]);
}
