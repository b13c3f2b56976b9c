//! Our requests and the simulator's replies, against Google's own description of its API.

use std::{fs, path::Path};

use agenda_simulators::google::SCOPE;

use super::*;

struct Discovery(Value);

impl Discovery {
    fn installed() -> Self {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../.tools/discovery/calendar.v3.json");
        Self(serde_json::from_slice(&fs::read(path).expect("run scripts/install-tools discovery")).unwrap())
    }

    fn method(&self, route: &str) -> &Value {
        &self.0["resources"]["events"]["methods"][route]
    }

    /// Why `value` is not as `schema` says. A null is how a patch clears a field.
    fn misfit(&self, value: &Value, schema: &Value) -> Option<String> {
        let schema = schema["$ref"].as_str().map_or(schema, |name| &self.0["schemas"][name]);
        match (value, schema["type"].as_str()) {
            (Value::Object(fields), Some("object")) => fields.iter().find_map(|(name, field)| {
                let declared = schema["properties"].get(name).unwrap_or(&schema["additionalProperties"]);
                self.misfit(field, declared).map(|why| format!("{name}: {why}"))
            }),
            (Value::Array(items), Some("array")) => items.iter().find_map(|item| self.misfit(item, &schema["items"])),
            (Value::String(text), Some("string")) => {
                let fits = match schema["format"].as_str() {
                    Some("date-time") => text.parse::<jiff::Timestamp>().is_ok(),
                    Some("date") => text.parse::<jiff::civil::Date>().is_ok(),
                    _ => true,
                };
                (!fits).then(|| format!("{text} is no {}", schema["format"]))
            }
            (Value::Bool(_), Some("boolean")) | (Value::Number(_), Some("integer")) | (Value::Null, Some(_)) => None,
            (_, declared) => Some(format!("{value} is not {declared:?}")),
        }
    }
}

#[tokio::test]
#[ignore = "needs scripts/install-tools discovery"]
async fn requests_and_replies_fit_the_discovery_document() {
    let (discovery, rig) = (Discovery::installed(), clinic::<Google>().await);
    let an_event = &json!({"$ref": "Event"});
    assert!(discovery.misfit(&json!({"start": {"datetime": at(0, "10:00")}}), an_event).is_some());
    {
        let mut google = rig.provider.clinic();
        google.page_cap = 2;
        google.add(Event::all_day(day(1), 1));
        google.add(Event { declined: true, ..event("08:00", "09:00") });
        google.add_weekly(event("16:00", "17:00"), 2);
    }
    let own = booked(&rig, hers(ten())).await;
    list(&rig, HER_PHONE).await;
    for tool in ["confirmar", "remarcar", "cancelar"] {
        rig.call_with(HER_PHONE, tool, with(own.clone(), json!({"startAt": at(0, "11:00")}))).await.written();
    }

    for route in ["list", "get", "insert", "patch", "delete"] {
        let (method, requests) = (discovery.method(route), rig.provider.seen(route));
        assert!(!requests.is_empty() && method["scopes"].as_array().unwrap().contains(&SCOPE.into()), "{route}");
        for request in requests {
            assert_eq!(method["httpMethod"], request.method);
            let declared = format!("{}{}", discovery.0["basePath"].as_str().unwrap(), method["path"].as_str().unwrap());
            let fits = |(part, declared): (&str, &str)| part == declared || declared.starts_with('{');
            assert_eq!(request.path.split('/').count(), declared.split('/').count());
            assert!(request.path.split('/').zip(declared.split('/')).all(fits), "{}", request.path);
            for (name, text) in &request.query {
                let parameter = &method["parameters"][name];
                let value = if parameter["type"] == "string" { json!(text) } else { text.parse().unwrap() };
                assert_eq!(discovery.misfit(&value, parameter), None, "{route}: {name}");
            }
            assert_eq!(request.body.is_null(), method["request"].is_null());
            if !request.body.is_null() {
                assert_eq!(discovery.misfit(&request.body, &method["request"]), None, "{route}");
            }
            if request.method == "GET" {
                let query = Vec::from_iter(request.query.iter().filter(|(name, _)| *name != "pageToken"));
                let url = reqwest::Url::parse_with_params(&format!("{}{}", rig.provider.url(), request.path), query);
                let again =
                    rig.server.client.get(url.unwrap()).header("authorization", &request.headers["authorization"]);
                let reply: Value = again.send().await.unwrap().json().await.unwrap();
                assert_eq!(discovery.misfit(&reply, &method["response"]), None, "{route}");
            }
        }
    }
    for event in rig.provider.clinic().events() {
        assert_eq!(discovery.misfit(&event.resource(), an_event), None);
    }
}
