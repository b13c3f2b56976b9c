//! The clinic's invented patients.

use std::borrow::Cow;

use jiff::civil::{Date, date};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Patient {
    pub id: u64,
    pub name: Cow<'static, str>,
    /// As staff typed it, with no 55.
    pub phone: Cow<'static, str>,
    /// Empty when the clinic does not have it.
    #[serde(default)]
    pub cpf: Cow<'static, str>,
    pub birth_date: Option<Date>,
}

const fn chart(id: u64, [name, phone, cpf]: [&'static str; 3], birth_date: Option<Date>) -> Patient {
    Patient { id, name: Cow::Borrowed(name), phone: Cow::Borrowed(phone), cpf: Cow::Borrowed(cpf), birth_date }
}

pub const MARINA: Patient =
    chart(7001, ["MARINA SIMULADA TAVARES", "11976540011", "27461809369"], Some(date(1986, 2, 17)));
/// Filed before mobiles had a ninth digit, so a search for 21965430022 misses him.
pub const OTAVIO: Patient =
    chart(7002, ["OTÁVIO SIMULADO BRAGA", "2165430022", "60395271886"], Some(date(1979, 11, 5)));
/// Shares her phone with her son, [`TIAGO`].
pub const RENATA: Patient =
    chart(7003, ["RENATA SIMULADA QUEIROZ", "41954320033", "41830527690"], Some(date(1984, 7, 29)));
pub const TIAGO: Patient =
    chart(7004, ["TIAGO SIMULADO QUEIROZ", "41954320033", "93017462552"], Some(date(2016, 3, 12)));
/// Her area code is 55, and her chart has no birth date.
pub const VERA: Patient = chart(7005, ["VERA SIMULADA FONTES", "55983210044", "05284736117"], None);

pub const PATIENTS: [Patient; 5] = [MARINA, OTAVIO, RENATA, TIAGO, VERA];

/// Has no chart until she is registered, so her id means nothing.
pub const NEWCOMER: Patient =
    chart(0, ["LÍVIA SIMULADA PRATES", "31943210055", "73820451617"], Some(date(1993, 4, 21)));
