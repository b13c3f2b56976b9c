use super::*;

on_every_calendar!(the_clinics_facts_and_its_rules_are_told_with_no_request);

async fn the_clinics_facts_and_its_rules_are_told_with_no_request<C: Staff>() {
    let rig = clinic_with::<C>(Lines { agenda: &format!("closed = [{}]", day(1)), ..Lines::default() }, &[]).await;
    let ask = async |query: Option<&str>| {
        rig.call("consultar_catalogo", json!({"kind": "informacoes", "query": query})).await.success()["items"].clone()
    };
    let all = ask(None).await;
    assert_eq!(each(&all, "name"), ["Endereço", "Convênios", "Horários", "Dias sem atendimento"]);
    assert!(all[3]["text"].as_str().unwrap().contains(&brazilian(day(1))[..5]), "{all}");
    assert_eq!(each(&ask(Some("endereco")).await, "text"), ["Rua das Flores, 100."]);
    assert_eq!(ask(Some("elevador")).await, all);
    rig.assert_provider_was_not_called();
}
