use serde_json::Value;

use super::{assert_discreet, schema::assert_fits};

/// A tool's result object. Each method asserts what kind it is, and returns the part that matters.
#[derive(Debug)]
#[must_use = "assert what kind of answer it is"]
pub(crate) struct Answer(pub(crate) Value);

impl Answer {
    /// Checks what every MCP result shares.
    pub(super) fn from_result(result: &Value, output_schema: &Value) -> Self {
        let Some([block]) = result["content"].as_array().map(Vec::as_slice) else { panic!("not one block: {result}") };
        assert_eq!(block["type"], "text");
        let text = block["text"].as_str().unwrap();
        let object: Value = serde_json::from_str(text).unwrap();
        if object["success"] == true {
            assert_ne!(result["isError"], true);
            assert_eq!(result["structuredContent"], object);
            assert_fits(&object, output_schema);
        } else {
            assert_eq!((&object["success"], &result["isError"]), (&false.into(), &true.into()));
            assert_eq!(result.get("structuredContent"), None);
            assert!(object["error"].as_object().unwrap().values().all(|value| !value.is_null()), "{text}");
            assert!(!object["error"]["message"].as_str().unwrap().is_empty());
            assert_discreet(text);
        }
        Self(object)
    }

    #[track_caller]
    pub(crate) fn success(self) -> Value {
        assert_eq!(self.0["success"], true, "{}", self.0);
        self.0
    }

    /// The appointment that this call wrote.
    #[track_caller]
    pub(crate) fn written(self) -> Value {
        self.appointment(false, false)
    }

    /// The appointment that already stood.
    #[track_caller]
    pub(crate) fn duplicate(self) -> Value {
        self.appointment(true, false)
    }

    /// The appointment of a write that was accepted with a reply of unknown shape.
    #[track_caller]
    pub(crate) fn unmapped(self) -> Value {
        self.appointment(false, true)
    }

    /// The error of a call that changed nothing.
    #[track_caller]
    pub(crate) fn refused(self, code: &str) -> Value {
        self.error(code, "unchanged")
    }

    /// The error of a call that may have changed the agenda.
    #[track_caller]
    pub(crate) fn unknown(self, code: &str) -> Value {
        self.error(code, "unknown")
    }

    /// A `VALIDATION_ERROR` that names these arguments.
    #[track_caller]
    pub(crate) fn invalid(self, arguments: &[&str]) {
        assert_says(&self.refused("VALIDATION_ERROR"), arguments);
    }

    #[track_caller]
    fn appointment(self, duplicate: bool, mapping_pending: bool) -> Value {
        let result = self.success();
        assert!(result["duplicate"] == duplicate && result["mappingPending"] == mapping_pending, "{result}");
        result["appointment"].clone()
    }

    #[track_caller]
    fn error(self, code: &str, outcome: &str) -> Value {
        let error = &self.0["error"];
        assert!(error["code"] == code && error["outcome"] == outcome, "not {code}, {outcome}: {}", self.0);
        error.clone()
    }
}

/// The `message` of a result or an error holds all these words, in any case.
#[track_caller]
pub(crate) fn assert_says(object: &Value, words: &[&str]) {
    let message = object["message"].as_str().unwrap();
    for word in words {
        assert!(message.to_lowercase().contains(&word.to_lowercase()), "{word:?} is not in {message:?}");
    }
}

#[track_caller]
pub(crate) fn assert_holds_none(text: &str, secrets: &[&str]) {
    let lower = text.to_lowercase();
    let found = Vec::from_iter(secrets.iter().filter(|secret| lower.contains(&secret.to_lowercase())));
    assert!(found.is_empty(), "{found:?} leaked in:\n{text}");
}

#[track_caller]
pub(crate) fn keys_of(object: &Value) -> String {
    let mut keys = Vec::from_iter(object.as_object().expect("an object").keys().map(String::as_str));
    keys.sort();
    keys.join(" ")
}
