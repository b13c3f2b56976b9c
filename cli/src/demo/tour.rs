//! What an agent would do for one patient. The steps are the same on either provider.

use agenda_simulators::{Clinic, Fault, Simulator, time_zone};
use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::client::Client;

pub(super) struct Tour<'a> {
    pub(super) client: Client,
    pub(super) sender: &'a str,
    /// What this provider's `consultar_horarios` needs.
    pub(super) search: Value,
    /// What this provider's `agendar` needs besides a slot and the sender.
    pub(super) patient: Value,
}

impl Tour<'_> {
    /// Leaves one appointment standing. `booking_route` is the simulator's name for the call that books.
    pub(super) async fn run(&self, simulator: &Simulator<impl Clinic>, booking_route: &str) -> Result<()> {
        self.client.connect().await?;
        // From tomorrow, so that no slot can pass during the tour.
        let tomorrow = time_zone().to_datetime(Timestamp::now()).date().tomorrow()?;
        let search = merged(&self.search, &json!({"startDate": tomorrow, "limit": 3}));
        let found = self.step("Find free times", "consultar_horarios", search).await?;
        let [first, second, third] = items(&found["slots"]) else { anyhow::bail!("expected three slots: {found}") };

        let booked = self.step("Book the first", "agendar", merged(first, &self.patient)).await?;
        let again = self.step("Book it again", "agendar", merged(first, &self.patient)).await?;
        ensure!(again["duplicate"] == true && again["appointment"] == booked["appointment"], "the repeat booked again");

        self.step("Move it", "remarcar", merged(second, &naming(&booked)?)).await?;

        simulator.fail(booking_route, Fault::drop_connection().committed().times(1));
        let recovered = self.step("Book; reply is lost", "agendar", merged(third, &self.patient)).await?;
        self.step("Cancel that one", "cancelar", naming(&recovered)?).await?;

        let listed = self.step("List appointments", "consultar_agendamentos", json!({})).await?;
        let is_the_moved_one = matches!(items(&listed["appointments"]), [only] if only["startAt"] == second["startAt"]);
        ensure!(is_the_moved_one, "expected the moved appointment alone: {listed}");
        Ok(())
    }

    async fn step(&self, title: &str, tool: &str, arguments: Value) -> Result<Value> {
        let result = self.client.call(tool, arguments, Some(self.sender)).await?;
        ensure!(result["success"] == true, "{tool} failed: {}", result["error"]);
        let entries = [&result["slots"], &result["appointments"]].into_iter().flat_map(items);
        let mut lines: Vec<_> = entries.chain(result.get("appointment")).map(describe).collect();
        if result["duplicate"] == true {
            lines.push("already in the agenda: not written twice".to_owned());
        }
        println!("  {title:<20} {tool:<23} {}", lines.join(&format!("\n{:47}", "")));
        Ok(result)
    }
}

/// A slot or an appointment, on one line.
fn describe(entry: &Value) -> String {
    let text = |field| entry[field].as_str();
    match (text("id"), text("when").unwrap_or_default()) {
        (Some(id), when) => format!("{when}  #{id} {}", text("status").unwrap_or_default()),
        (None, when) => [when].into_iter().chain(text("professional")).collect::<Vec<_>>().join("  "),
    }
}

/// The argument that names a result's appointment.
fn naming(result: &Value) -> Result<Value> {
    let id = result["appointment"].get("id").with_context(|| format!("the appointment has no id: {result}"))?;
    Ok(json!({"appointmentId": id}))
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn merged(first: &Value, second: &Value) -> Value {
    Value::Object(
        [first, second]
            .into_iter()
            .filter_map(Value::as_object)
            .flatten()
            .map(|(k, v)| (k.clone(), v.clone()))
            .collect(),
    )
}
