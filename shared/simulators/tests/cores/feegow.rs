use agenda_simulators::{
    Clinic, Feegow,
    feegow::{self, MARINA, MOVED, MoveStyle, NEWCOMER, RENATA, TIAGO},
};
use jiff::civil::{DateTime, date};

use crate::support::*;

const THAT_DAY: &str = "data_start=14-03-2034&data_end=14-03-2034";

fn at(hour: i8, minute: i8) -> DateTime {
    date(2034, 3, 14).at(hour, minute, 0, 0)
}

/// The status, and the `content` if there is one.
fn ask(clinic: &mut Feegow, method: &str, path: &str, body: Value) -> (u16, Value) {
    let mut request = request(method, &format!("/v1/api{path}"), "", &body);
    request.headers_mut().insert("x-access-token", feegow::TOKEN.parse().unwrap());
    let (status, body) = read(clinic.handle(&request, today()));
    (status, body.get("content").cloned().unwrap_or(body))
}

fn get(clinic: &mut Feegow, path: &str) -> (u16, Value) {
    ask(clinic, "GET", path, Value::Null)
}

fn book(clinic: &mut Feegow, patient: u64, professional: u64, time: &str) -> (u16, Value) {
    let body = json!({
        "paciente_id": patient, "profissional_id": professional, "especialidade_id": 96, "procedimento_id": 5005,
        "local_id": 15, "data": "14-03-2034", "horario": time, "valor": 25_000, "plano": 0, "notas": "ref",
    });
    ask(clinic, "POST", "/appoints/new-appoint", body)
}

#[test]
fn feegow_needs_its_token_and_calls_an_unknown_route_unprocessable() {
    let mut clinic = Feegow::default();
    assert_eq!(clinic.handle(&request("GET", "/v1/api/patient/list", "", &Value::Null), today()).status(), 401);
    assert_eq!(get(&mut clinic, "/nada"), (422, json!({"success": false, "cod_erro": 0, "message": ""})));
}

#[test]
fn patients_are_found_by_national_digits_and_all_of_them_by_none() {
    let mut clinic = Feegow::default();
    assert_eq!(each(&get(&mut clinic, "/patient/list?telefone=41954320033").1, "/patient_id"), [RENATA.id, TIAGO.id]);
    assert_eq!(get(&mut clinic, "/patient/list?telefone=5541954320033"), (409, json!("Paciente não existe")));
    assert_eq!(each(&get(&mut clinic, "/patient/list?telefone=").1, "/patient_id").len(), 5);
    assert_eq!(get(&mut clinic, "/patient/search?paciente_id=7005").1["nascimento"], "30-11--0001");
    clinic.ids_as_text = true;
    assert_eq!(get(&mut clinic, "/patient/search?paciente_cpf=27461809369").1["id"], "7001");
}

#[test]
fn registering_a_known_cpf_answers_whoever_has_it() {
    let mut clinic = Feegow::default();
    let mut register = |cpf: &str| {
        let body = json!({"nome_completo": NEWCOMER.name, "cpf": cpf, "data_nascimento": "1993-04-21"});
        ask(&mut clinic, "POST", "/patient/create", body).1["paciente_id"].clone()
    };
    assert_eq!([register(&MARINA.cpf), register(&NEWCOMER.cpf), register(&NEWCOMER.cpf)], [7001, 7006, 7006]);
}

#[test]
fn free_times_come_by_room_and_include_a_professional_who_has_left() {
    let mut clinic = Feegow::default();
    clinic.add(MARINA.id, 901, at(8, 15));
    let search = format!("/appoints/available-schedule?tipo=E&especialidade_id=96&{THAT_DAY}");
    let found = &get(&mut clinic, &search).1["profissional_id"];
    assert_eq!(Vec::from_iter(found.as_object().unwrap().keys()), ["901", "902", "905"]);
    assert_eq!(found["901"]["local_id"], json!({"15": {"2034-03-14": ["11:30:00", "15:00:00"]}}));
    assert_eq!(found["902"]["local_id"], json!([{"2034-03-14": ["08:00:00", "10:00:00", "18:00:00"]}]));
    assert_eq!(get(&mut clinic, &format!("{search}&unidade_id=3")), (200, json!([])));
    assert_eq!(get(&mut clinic, &search.replace("end=14-03", "end=14-10")).0, 409);
}

#[test]
fn a_booking_clashes_only_with_an_equal_start_or_the_patients_own() {
    let mut clinic = Feegow::default();
    assert_eq!(book(&mut clinic, MARINA.id, 901, "08:00:00"), (200, json!({"agendamento_id": 55_001})));
    assert!(book(&mut clinic, MARINA.id, 901, "15:00:00").1.as_str().unwrap().contains("já possui"));
    assert!(book(&mut clinic, RENATA.id, 901, "08:00:00").1.as_str().unwrap().starts_with("Já existe"));
    assert_eq!(book(&mut clinic, RENATA.id, 901, "08:00:30").0, 200);
    assert_eq!(book(&mut clinic, MARINA.id, 902, "08:00:00").0, 200);
    assert_eq!(book(&mut clinic, RENATA.id, 904, "10:30:00").0, 409);
}

#[test]
fn a_search_needs_dates_has_cancelled_rows_and_may_ignore_its_patient() {
    let mut clinic = Feegow::default();
    let search = format!("/appoints/search?paciente_id={}&{THAT_DAY}", MARINA.id);
    assert_eq!(get(&mut clinic, &search), (409, json!("Agendamento não existe")));
    assert_eq!(get(&mut clinic, "/appoints/search?paciente_id=7001").0, 422);
    let [own, _] = [MARINA.id, RENATA.id].map(|patient| clinic.add(patient, 901, at(8, 0)).unwrap());
    clinic.cancel(own);
    assert_eq!(each(&get(&mut clinic, &search).1, "/status_id"), [11]);
    clinic.ignores_row_filters = true;
    assert_eq!(each(&get(&mut clinic, &search).1, "/paciente_id"), [MARINA.id, RENATA.id]);
}

#[test]
fn status_15_may_be_the_row_that_stands_or_the_one_that_was_left() {
    let after_a_move = MoveStyle::ALL.map(|style| {
        let mut clinic = Feegow::default();
        clinic.move_style = style;
        let id = clinic.add(MARINA.id, 901, at(8, 0));
        let body = json!({"agendamento_id": id, "motivo_id": 1, "data": "14-03-2034", "horario": "15:00:00"});
        assert_eq!(ask(&mut clinic, "POST", "/appoints/reschedule", body).0, 200);
        Vec::from_iter(clinic.appointments().map(|row| (row.status_id, row.start.hour(), row.stands())))
    });
    assert_eq!(after_a_move, [vec![(1, 15, true)], vec![(MOVED, 15, true)], vec![(MOVED, 8, false), (1, 15, true)]]);
}

#[test]
fn a_cancellation_needs_a_note_and_a_confirmation_undoes_it() {
    let mut clinic = Feegow::default();
    let id = clinic.add(MARINA.id, 901, at(8, 0));
    let mut cancel = |note| {
        ask(&mut clinic, "POST", "/appoints/cancel-appoint", json!({"agendamento_id": id, "motivo_id": 1, "obs": note}))
            .0
    };
    assert_eq!([cancel(""), cancel("Pedido")], [422, 200]);
    assert_eq!(clinic.standing().count(), 0);
    ask(&mut clinic, "POST", "/appoints/statusUpdate", json!({"AgendamentoID": id, "StatusID": 7}));
    assert!(clinic.page().render().contains("<tr class=\"confirmado\">"));
}

#[test]
fn a_specialtys_own_visit_may_be_an_exam_and_a_professional_changes_a_price() {
    let mut clinic = Feegow::default();
    assert_eq!(get(&mut clinic, "/specialties/list").1[2]["consulta_id"], 5030);
    assert_eq!(each(&get(&mut clinic, "/procedures/list?tipo_procedimento=3").1, "/procedimento_id"), [5030]);
    assert_eq!(get(&mut clinic, "/procedures/list?profissional_id=902").1[0]["valor"], 32_050);
}
