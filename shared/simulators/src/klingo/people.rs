//! The clinic's invented patients and doctors.

use std::borrow::Cow;

use jiff::civil::{Date, Time, date, time};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Patient {
    pub id: u64,
    pub name: Cow<'static, str>,
    /// Area code and number, with no 55.
    pub phone: Cow<'static, str>,
    pub cpf: Cow<'static, str>,
    pub birth_date: Date,
}

const fn patient(id: u64, name: &'static str, phone: &'static str, cpf: &'static str, birth_date: Date) -> Patient {
    Patient { id, name: Cow::Borrowed(name), phone: Cow::Borrowed(phone), cpf: Cow::Borrowed(cpf), birth_date }
}

pub const MARINA: Patient = patient(4101, "MARINA SIMULADA TAVARES", "11976540011", "27461809369", date(1986, 2, 17));
pub const OTAVIO: Patient = patient(4102, "OTÁVIO SIMULADO BRAGA", "21965430022", "60395271886", date(1979, 11, 5));
/// Shares her phone with her son, [`TIAGO`].
pub const RENATA: Patient = patient(4103, "RENATA SIMULADA QUEIROZ", "41954320033", "41830527690", date(1984, 7, 29));
pub const TIAGO: Patient = patient(4104, "TIAGO SIMULADO QUEIROZ", "41954320033", "93017462552", date(2016, 3, 12));
/// Her area code is 55, and her CPF begins with a zero.
pub const VERA: Patient = patient(4105, "VERA SIMULADA FONTES", "55983210044", "05284736117", date(1957, 9, 8));

pub const PATIENTS: [Patient; 5] = [MARINA, OTAVIO, RENATA, TIAGO, VERA];

/// Sees patients at the same times from Monday to Friday, in every year.
#[derive(Clone, Debug, PartialEq)]
pub struct Doctor {
    pub id: u64,
    pub name: String,
    /// The specialty that finds this doctor. One who only does an exam has none, and the exam's id as `procedure`.
    pub cbos: Option<&'static str>,
    /// The `procedimento` that a booking must carry.
    pub procedure: u64,
    pub times: Vec<Time>,
    /// A first-come schedule (`ordem_chegada`).
    pub walk_in: bool,
}

/// The CBOS code of cardiology, which has two doctors and a walk-in schedule.
pub const CARDIOLOGY: &str = "225120";

pub(super) fn doctors() -> Vec<Doctor> {
    let doctor = |id, name: &str, cbos, procedure, times: &[(i8, i8)]| Doctor {
        id,
        name: name.into(),
        cbos,
        procedure,
        times: times.iter().map(|&(hour, minute)| time(hour, minute, 0, 0)).collect(),
        walk_in: false,
    };
    vec![
        doctor(311, "LÚCIA INVENTADA AMARAL", Some(CARDIOLOGY), 6101, &[(8, 0), (8, 30), (11, 30), (15, 0)]),
        doctor(312, "SÉRGIO INVENTADO PAIVA", Some(CARDIOLOGY), 6102, &[(10, 0), (12, 0), (18, 0)]),
        Doctor { walk_in: true, ..doctor(313, "PLANTÃO DE CARDIOLOGIA", Some(CARDIOLOGY), 6101, &[(7, 0)]) },
        doctor(321, "NÁDIA INVENTADA COUTO", Some("225125"), 6201, &[(9, 0), (9, 30), (14, 0), (14, 30), (16, 0)]),
        doctor(331, "IVO INVENTADO MOURA", Some("225135"), 6301, &[(13, 0), (13, 30), (17, 0)]),
        doctor(341, "CLARA INVENTADA SERPA", Some("225124"), 6401, &[(8, 0), (10, 30), (16, 30)]),
        doctor(351, "RUI INVENTADO VALE", None, 2210, &[(7, 30), (13, 15)]),
    ]
}
