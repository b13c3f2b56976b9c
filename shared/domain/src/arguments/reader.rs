use jiff::Timestamp;
use serde_json::{Map, Value, json};

use super::given::{Given, is_blank, text_of};
use crate::{
    Code, Settings, ToolError,
    sender::Sender,
    values::{Cpf, Problem, fold, parse_integer},
};

/// Reads a model's sloppy arguments, and gathers every problem so that one error names them all.
pub struct Arguments<'a> {
    pub settings: &'a Settings,
    pub sender: &'a Sender,
    pub now: Timestamp,
    given: Given,
    properties: Map<String, Value>,
    required: Vec<&'static str>,
    problems: Vec<String>,
    forbidden: Option<ToolError>,
}

/// An argument that was declared, and is yet to be read.
#[must_use]
pub struct Argument<'r, 'a> {
    arguments: &'r mut Arguments<'a>,
    name: &'static str,
    value: Option<Value>,
}

impl<'a> Arguments<'a> {
    /// `read` declares and reads every argument, whatever the others hold: the tool's schema is what it declares when
    /// it is given nothing. It gives `None` only when an argument was refused.
    pub fn parse<R>(
        read: impl Fn(&mut Arguments) -> Option<R>,
        given: Value,
        settings: &Settings,
        sender: &Sender,
        now: Timestamp,
    ) -> Result<R, ToolError> {
        let mut given = Given::from(given).unwrap_or_default();
        given.unwrap(|| {
            Arguments::declare_all(&read, settings, &Sender::default()).properties.keys().cloned().collect()
        });
        let mut arguments = Arguments::new(given, settings, sender, now);
        let request = read(&mut arguments);
        if let Some(forbidden) = arguments.forbidden {
            return Err(forbidden);
        }
        request.filter(|_| arguments.problems.is_empty()).ok_or_else(|| {
            let message = format!("Argumentos inválidos: {}. Corrija e chame de novo.", arguments.problems.join(". "));
            ToolError::unchanged(Code::ValidationError, message)
        })
    }

    /// Keeps to the few keywords that survive n8n and every model behind it.
    pub fn schema<R>(read: impl Fn(&mut Arguments) -> Option<R>, settings: &Settings) -> Value {
        Arguments::declare_all(read, settings, &Sender::default()).declared()
    }

    fn declare_all<R>(read: impl Fn(&mut Arguments) -> Option<R>, settings: &'a Settings, nobody: &'a Sender) -> Self {
        let mut arguments = Self::new(Given::default(), settings, nobody, Timestamp::UNIX_EPOCH);
        read(&mut arguments);
        arguments
    }

    fn new(given: Given, settings: &'a Settings, sender: &'a Sender, now: Timestamp) -> Self {
        let (properties, required, problems) = Default::default();
        Self { settings, sender, now, given, properties, required, problems, forbidden: None }
    }

    fn declared(self) -> Value {
        let mut schema = json!({"type": "object", "properties": self.properties});
        if !self.required.is_empty() {
            schema["required"] = self.required.into();
        }
        schema
    }

    pub fn declare(&mut self, name: &'static str, description: &str) -> Argument<'_, 'a> {
        self.properties.insert(name.to_owned(), json!({"type": "string", "description": description}));
        self.undeclared(name)
    }

    /// An argument that models send though the schema does not list it.
    pub(crate) fn undeclared(&mut self, name: &'static str) -> Argument<'_, 'a> {
        Argument { value: self.given.get(name).cloned(), arguments: self, name }
    }

    /// A required object, whose own arguments `read` declares. Each of `strays` is an argument of the object, and a
    /// name under which models put it outside.
    pub fn object<T>(
        &mut self,
        (name, description): (&'static str, &str),
        strays: &[(&str, &str)],
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let given = self.given.get(name).cloned().map_or(Some(Given::default()), Given::from);
        if given.is_none() {
            self.refuse(name, "deve ser um objeto");
        }
        let mut given = given.unwrap_or_default();
        for (inside, outside) in strays {
            given.fill_in(inside, self.given.get(outside));
        }
        let mut inner = Self::new(given, self.settings, self.sender, self.now);
        let value = read(&mut inner);
        self.problems.extend(inner.problems.iter().map(|problem| format!("{name}.{problem}")));
        let mut schema = inner.declared();
        schema["description"] = description.into();
        self.properties.insert(name.to_owned(), schema);
        self.required.push(name);
        value
    }

    /// The text of an argument, declared or not. No problem with it is noted.
    pub fn peek(&self, name: &str) -> Option<String> {
        self.given.get(name).and_then(text_of).filter(|text| text != "0")
    }

    pub fn refuse(&mut self, name: &str, problem: impl AsRef<str>) {
        self.problems.push(format!("{name} {}", problem.as_ref()));
    }

    /// Ends the call for who is asking, whatever else is wrong with it.
    pub fn forbid(&mut self, cause: &str) {
        self.forbidden = Some(ToolError::forbidden(cause));
    }

    /// Refuses a start that has passed. Models often assume the wrong year, so the message tells them the date.
    pub fn refuse_if_past(&mut self, name: &str, start: Timestamp) {
        if start < self.now {
            self.refuse(name, self.settings.zone.past_problem(self.now));
        }
    }
}

impl Argument<'_, '_> {
    pub fn required(self) -> Self {
        self.required_unless(false)
    }

    /// Listed as required, though a call that is `excused` may leave it out.
    pub fn required_unless(self, excused: bool) -> Self {
        self.arguments.required.push(self.name);
        if self.value.is_none() && !excused {
            self.arguments.refuse(self.name, "é obrigatório");
        }
        self
    }

    /// Takes the words by which a patient leaves the choice open as no value.
    pub fn or_any(mut self) -> Self {
        let is_any =
            |text: &str| ["qualquer", "qualquer um", "qualquer uma", "tanto faz"].contains(&fold(text).as_str());
        self.value.take_if(|value| value.as_str().is_some_and(is_any));
        self
    }

    /// Takes a list of texts as one text, with commas between them.
    pub fn or_list(mut self) -> Self {
        if let Some(Value::Array(items)) = &self.value
            && let Some(texts) = items.iter().map(Value::as_str).collect::<Option<Vec<_>>>()
        {
            self.value = Some(texts.join(",").into()).filter(|joined| !is_blank(joined));
        }
        self
    }

    /// `None` for an absent argument, and for a bad one, which is noted. Models fill in 0 for an optional id or count.
    pub fn read<T>(self, parse: impl FnOnce(&str) -> Result<T, Problem>) -> Option<T> {
        let text = text_of(&self.value?);
        if text.as_deref() == Some("0") && !self.arguments.required.contains(&self.name) {
            return None;
        }
        let parsed = text.ok_or("deve ser um texto").and_then(|text| parse(&text));
        parsed.map_err(|problem| self.arguments.refuse(self.name, problem)).ok()
    }

    /// Listed for the callers that send it, and never looked at.
    pub fn unused(self) {}

    pub fn count(self) -> Option<u64> {
        self.arguments.properties[self.name]["type"] = "integer".into();
        self.read(parse_integer)
    }

    /// False when absent.
    pub fn flag(mut self) -> bool {
        self.arguments.properties[self.name]["type"] = "boolean".into();
        self.value = self.value.map(|value| value.as_bool().map_or(value, |flag| flag.to_string().into()));
        self.read(|text| fold(text).parse().map_err(|_| "deve ser true ou false")).unwrap_or(false)
    }

    pub fn cpf(self) -> Option<Cpf> {
        // A JSON number has lost its leading zeros.
        let width = if self.value.as_ref().is_some_and(Value::is_number) { 11 } else { 0 };
        self.read(|text| Cpf::parse(&format!("{text:0>width$}")))
    }

    /// Lists these words in the schema, and refuses no other.
    pub fn suggesting(self, words: &[&str]) -> Self {
        self.arguments.properties[self.name]["enum"] = words.into();
        self
    }

    pub fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Option<T> {
        let words: Vec<_> = choices.iter().map(|(word, _)| *word).collect();
        let Self { arguments, name, value } = self.suggesting(&words);
        let given = Argument { arguments, name, value }.read(|text| Ok(fold(text)))?;
        let chosen = choices.iter().find(|(word, _)| *word == given).map(|(_, value)| *value);
        if chosen.is_none() {
            arguments.refuse(name, format!("deve ser um destes: {}", words.join(", ")));
        }
        chosen
    }
}
