//! The keys and types of a provider's reply, with no values: fit for a public bug report.

use std::collections::BTreeSet;

use serde_json::Value;

const MAX_VARIANTS: usize = 4;

pub(super) fn shape(body: &[u8]) -> String {
    serde_json::from_slice(body).map_or_else(|_| format!("not JSON ({} bytes)", body.len()), |json| outline(&json))
}

fn outline(value: &Value) -> String {
    match value {
        Value::Null => "null".to_owned(),
        Value::Bool(_) => "boolean".to_owned(),
        Value::Number(_) => "number".to_owned(),
        Value::String(_) => "string".to_owned(),
        Value::Array(items) => {
            let variants = BTreeSet::from_iter(items.iter().map(outline));
            format!("[{}]", Vec::from_iter(variants.into_iter().take(MAX_VARIANTS)).join(" | "))
        }
        Value::Object(fields) => {
            let fields = BTreeSet::from_iter(
                fields.iter().map(|(key, value)| format!("{}: {}", field_name(key), outline(value))),
            );
            format!("{{{}}}", Vec::from_iter(fields).join(", "))
        }
    }
}

/// A map's keys may be data, such as slot ids, phones or names.
fn field_name(key: &str) -> &str {
    let is_identifier = key.starts_with(|first: char| first.is_ascii_lowercase() || first == '_')
        && key.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
    if is_identifier { key } else { "<key>" }
}

#[cfg(test)]
mod tests {
    use super::shape;

    #[test]
    fn a_shape_has_keys_and_types_but_no_values() {
        let body = r#"{"rows": [{"id": 7, "nome": "Lia Teste"}, {"id": 8, "nome": "Rui Teste"}, {"id": 9, "nome": null}],
                       "porTelefone": {"5511912340001": true, "Lia Teste": true}}"#;
        assert_eq!(
            shape(body.as_bytes()),
            "{porTelefone: {<key>: boolean}, rows: [{id: number, nome: null} | {id: number, nome: string}]}"
        );
        assert_eq!(shape(b"<h1>Lia Teste</h1>"), "not JSON (18 bytes)");
    }
}
