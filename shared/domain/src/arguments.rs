use serde_json::{Map, Value};

use crate::{
    Code, ToolError,
    values::{Cpf, Problem, fold, is_digits, trim},
};

/// Reads a model's sloppy arguments, and gathers every problem so that one error names them all.
pub struct Arguments {
    fields: Map<String, Value>,
    problems: Vec<(&'static str, String)>,
}

impl Arguments {
    pub fn new(arguments: Value) -> Self {
        Self { fields: object(arguments).unwrap_or_default(), problems: Vec::new() }
    }

    /// Makes the fields of the object `name` readable as `name.field`.
    pub fn open_object(&mut self, name: &'static str) {
        self.fields.retain(|key, _| !key.contains('.'));
        let Some(value) = self.fields.remove(name).filter(|value| !is_blank(value)) else { return };
        match object(value) {
            Some(inner) => self.fields.extend(inner.into_iter().map(|(key, value)| (format!("{name}.{key}"), value))),
            None => self.refuse(name, "deve ser um objeto"),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.fields.get(name).is_some_and(|value| !is_blank(value))
    }

    /// `None` for an absent argument, and for a bad one, which is noted.
    pub fn optional<T>(&mut self, name: &'static str, parse: impl FnOnce(&str) -> Result<T, Problem>) -> Option<T> {
        let parsed = match self.fields.get(name).filter(|value| !is_blank(value))? {
            Value::String(text) => parse(trim(text)),
            other => whole_number(other).ok_or("deve ser um texto").and_then(|number| parse(&number)),
        };
        parsed.map_err(|problem| self.refuse(name, problem)).ok()
    }

    pub fn required<T>(&mut self, name: &'static str, parse: impl FnOnce(&str) -> Result<T, Problem>) -> Option<T> {
        if !self.has(name) {
            self.refuse(name, "é obrigatório");
        }
        self.optional(name, parse)
    }

    pub fn cpf(&mut self, name: &'static str) -> Option<Cpf> {
        // A JSON number has lost its leading zeros.
        let width = if self.fields.get(name).is_some_and(Value::is_number) { 11 } else { 0 };
        self.optional(name, |text| Cpf::parse(&format!("{text:0>width$}")))
    }

    pub fn choice<T: Copy>(&mut self, name: &'static str, choices: &[(&str, T)]) -> Option<T> {
        let given = self.optional(name, |text| Ok(fold(text)))?;
        let chosen = choices.iter().find(|(word, _)| *word == given).map(|(_, value)| *value);
        if chosen.is_none() {
            let words: Vec<_> = choices.iter().map(|(word, _)| *word).collect();
            self.refuse(name, format!("deve ser um destes: {}", words.join(", ")));
        }
        chosen
    }

    pub fn refuse(&mut self, name: &'static str, problem: impl Into<String>) {
        self.problems.push((name, problem.into()));
    }

    /// `values` is what was read. It is `None` only when a required argument was refused.
    pub fn finish<T>(self, values: Option<T>) -> Result<T, ToolError> {
        values.filter(|_| self.problems.is_empty()).ok_or_else(|| {
            let problems: Vec<_> = self.problems.iter().map(|(name, problem)| format!("{name} {problem}")).collect();
            let message = format!("Argumentos inválidos: {}. Corrija e chame de novo.", problems.join(". "));
            ToolError::unchanged(Code::ValidationError, message)
        })
    }

    /// A parser for free text and opaque ids.
    pub fn text(text: &str) -> Result<String, Problem> {
        if text.chars().count() > 255 { Err("deve ter no máximo 255 caracteres") } else { Ok(text.to_owned()) }
    }

    /// A parser for numeric ids and counts.
    pub fn integer(text: &str) -> Result<u64, Problem> {
        text.parse().ok().filter(|_| is_digits(text)).ok_or("deve ser um número inteiro, só com dígitos")
    }
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| trim(text).is_empty())
}

fn object(value: Value) -> Option<Map<String, Value>> {
    match value {
        Value::Object(fields) => Some(fields),
        Value::String(json) => serde_json::from_str(&json).ok(),
        _ => None,
    }
}

fn whole_number(value: &Value) -> Option<String> {
    // Beyond 2^53 a float has lost digits, and would name another id.
    let exact_float = value.as_f64().filter(|float| float.fract() == 0.0 && float.abs() < 2f64.powi(53));
    value.as_u64().map(|number| number.to_string()).or(exact_float.map(|float| float.to_string()))
}
