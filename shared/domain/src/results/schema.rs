//! The schema of each kind of success. A failure has no structured content.

use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::Value;

use super::handover::HandoverResult;
use super::shown::{AppointmentsResult, CatalogResult, RegistrationResult, SlotsResult, WriteResult};

pub fn write() -> Value {
    schema_of::<WriteResult>()
}

pub fn registration() -> Value {
    schema_of::<RegistrationResult>()
}

pub fn handover() -> Value {
    schema_of::<HandoverResult>()
}

pub fn slots() -> Value {
    schema_of::<SlotsResult>()
}

pub fn catalog() -> Value {
    schema_of::<CatalogResult>()
}

pub fn own_appointments() -> Value {
    schema_of::<AppointmentsResult>()
}

pub fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    settings.with_transform(RecursiveTransform(make_plain)).into_generator().into_root_schema_for::<T>().to_value()
}

/// Leaves the keywords that every client reads. An absent value is left out, so no type admits `null`.
fn make_plain(schema: &mut Schema) {
    let keywords = schema.ensure_object();
    keywords.retain(|keyword, _| ["type", "properties", "required", "items"].contains(&keyword.as_str()));
    if let Some(kind) = keywords.get("type").and_then(|nullable| nullable.get(0)).cloned() {
        keywords.insert("type".to_owned(), kind);
    }
}
