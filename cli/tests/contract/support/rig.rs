//! A simulated clinic with its own server in front, and the calls that most tests make.

use std::collections::BTreeMap;

use agenda_simulators::{Clinic, Simulator};

use super::*;

pub(crate) struct Rig<C> {
    pub(crate) server: Server,
    pub(crate) provider: Simulator<C>,
    pub(crate) tools: BTreeMap<String, Value>,
}

pub(crate) type Headers<'a> = &'a [(&'a str, &'a str)];

pub(crate) const fn by_phone(phone: &str) -> (&str, &str) {
    ("x-patient-phone", phone)
}

pub(crate) const fn by_id(id: &str) -> (&str, &str) {
    ("x-sender-id", id)
}

pub(crate) async fn zpro(settings: Settings<'_>) -> Rig<Zpro> {
    Rig::start(settings).await
}

/// A Z-PRO clinic whose cap, question and holidays stand in no test's way.
pub(crate) async fn roomy_zpro(settings: Settings<'_>) -> Rig<Zpro> {
    let profile = "[rules]\nper_sender = 100\nsecond_booking = \"allow\"\n[agenda]\nnational_holidays = false";
    Rig::with_profile(profile, settings).await
}

pub(crate) async fn klingo(settings: Settings<'_>) -> Rig<Klingo> {
    Rig::start(settings).await
}

impl<C: Clinic + Default> Rig<C> {
    pub(crate) async fn start(settings: Settings<'_>) -> Self {
        let provider = Simulator::start(C::default()).await.unwrap();
        let server = Server::start::<C>(provider.url(), settings).unwrap();
        let listed = server.rpc("tools/list", json!({})).await;
        let named = |tool: &Value| (tool["name"].as_str().unwrap().to_owned(), tool.clone());
        let tools = listed["result"]["tools"].as_array().unwrap().iter().map(named).collect();
        Self { server, provider, tools }
    }

    pub(crate) async fn with_profile(text: &str, settings: Settings<'_>) -> Self {
        let profile = Profile::new(text);
        let mut rig = Self::start(&[&[profile.setting()], settings].concat()).await;
        rig.server.profile = Some(profile);
        rig
    }

    /// A new server, with an empty ledger, for the same clinic.
    pub(crate) fn restart(&mut self, settings: Settings) {
        self.server = Server::start::<C>(self.provider.url(), settings).unwrap();
    }

    pub(crate) async fn call(&self, tool: &str, arguments: Value) -> Answer {
        self.call_from(None, tool, arguments).await
    }

    /// `sender` is the `X-Patient-Phone` header.
    pub(crate) async fn call_from(&self, sender: Option<&str>, tool: &str, arguments: Value) -> Answer {
        self.call_with(sender.map(by_phone).as_slice(), tool, arguments).await
    }

    pub(crate) async fn call_with(&self, headers: Headers<'_>, tool: &str, arguments: Value) -> Answer {
        self.call_on(&self.server, headers, tool, arguments).await
    }

    /// `server` offers the same tools as the rig's own.
    pub(crate) async fn call_on(&self, server: &Server, headers: Headers<'_>, tool: &str, arguments: Value) -> Answer {
        let mut post = server.post().json(&request("tools/call", json!({"name": tool, "arguments": arguments})));
        for (name, value) in headers {
            post = post.header(*name, value.as_bytes());
        }
        let response = post.send().await.unwrap();
        assert_eq!(response.status(), 200);
        let reply: Value = response.json().await.unwrap();
        assert_eq!(reply.get("error"), None);
        Answer::from_result(&reply["result"], &self.tools[tool]["outputSchema"])
    }

    /// The route of every request so far, in order.
    pub(crate) fn routes(&self) -> Vec<&'static str> {
        self.provider.requests().iter().map(|request| request.route).collect()
    }

    #[track_caller]
    pub(crate) fn last_body(&self, route: &str) -> Value {
        self.provider.seen(route).pop().expect("the route was called").body
    }

    #[track_caller]
    pub(crate) fn assert_provider_was_not_called(&self) {
        assert_eq!(self.routes(), [""; 0]);
    }
}

impl Rig<Zpro> {
    /// Books [`NAME`] on day 0 at 10:00, whatever else she has, unless `changes` say otherwise.
    pub(crate) async fn book(&self, changes: Value) -> Answer {
        let usual = json!({"startAt": at(0, "10:00"), "patient": {"name": NAME, "phone": "(31) 97531-0246"}});
        self.call("agendar", with(additional(usual), changes)).await
    }

    /// A call from [`PHONE`].
    pub(crate) async fn ask(&self, tool: &str, arguments: Value) -> Answer {
        self.call_from(Some(PHONE), tool, arguments).await
    }

    pub(crate) fn add(&self, row: Appointment) -> u64 {
        self.provider.clinic().add(row)
    }

    /// The last `create`, without the description, whose reference is new each time.
    pub(crate) fn last_created(&self) -> Value {
        let mut body = self.last_body("create");
        let description = body.as_object_mut().unwrap().remove("description").unwrap();
        assert!(description.as_str().unwrap().starts_with("Agendado pelo assistente | ref: "), "{description}");
        body
    }

    /// Adds the row as Z-PRO would, had it carried out the last `create` after all.
    pub(crate) fn land_late(&self, row: Appointment) -> u64 {
        self.add(row.described(self.last_body("create")["description"].as_str().unwrap()))
    }

    /// The starts of the rows that stand, oldest first.
    pub(crate) fn standing(&self) -> Vec<jiff::Timestamp> {
        self.provider.clinic().standing().map(|row| row.start_at).collect()
    }

    /// Makes the agenda unreadable, as on a server too old to have these routes.
    pub(crate) fn blind(&self) {
        self.provider.fail("list", Fault::reply(404, UPSTREAM_TEXT));
        self.provider.fail("show", Fault::reply(404, UPSTREAM_TEXT));
    }
}

impl Rig<Klingo> {
    /// Books [`MARINA`] on day 0 at 08:30, unless `changes` say otherwise.
    pub(crate) async fn book(&self, changes: Value) -> Answer {
        let usual = json!({"patientPhone": MARINA.phone, "slotId": slot(0, "08:30"), "specialtyId": "6101"});
        self.call("agendar", with(usual, changes)).await
    }

    /// A call from [`MARINA`]'s phone.
    pub(crate) async fn ask(&self, tool: &str, arguments: Value) -> Answer {
        self.call_from(Some(&format!("55{}", MARINA.phone)), tool, arguments).await
    }

    pub(crate) fn add(&self, patient_id: u64, slot: agenda_simulators::klingo::Slot) -> u64 {
        self.provider.clinic().add(patient_id, slot)
    }

    /// The patient and slot of the vouchers that stand, oldest first.
    pub(crate) fn standing(&self) -> Vec<(u64, agenda_simulators::klingo::Slot)> {
        self.provider.clinic().standing().map(|voucher| (voucher.patient_id, voucher.slot)).collect()
    }

    /// Makes the vouchers unreadable.
    pub(crate) fn blind(&self) {
        self.provider.fail("vouchers", Fault::reply(500, UPSTREAM_TEXT));
    }
}

/// The id of an appointment in a result.
#[track_caller]
pub(crate) fn id_of(appointment: &Value) -> u64 {
    appointment["id"].as_str().expect("an id, as a string").parse().unwrap()
}
