//! Tokens as people save them.

use std::{collections::BTreeMap, sync::Arc};

use jiff::{SignedDuration, Timestamp};
use secrecy::{ExposeSecret, SecretString};

use crate::{
    Cached, Code, SecretError, SecretSource, ToolError,
    values::{trim, unquote},
};

const SHORTEST_CLIENT_TOKEN: usize = 16;
const TOO_SHORT: &str = "is too short: a token needs 16 characters or more, such as those of `openssl rand -hex 24`";

/// Reads a saved text as one or more credentials.
pub type CredentialParser = fn(&str) -> Result<Vec<SecretString>, SecretError>;

/// The AWS console saves a secret as a JSON object.
fn unwrapped(saved: &str) -> Result<String, SecretError> {
    let text = unquote(saved);
    if !text.starts_with('{') {
        return Ok(text.to_owned());
    }
    let mut object: BTreeMap<String, String> = serde_json::from_str(text).map_err(|_| SecretError::Malformed)?;
    Ok(object.pop_first().filter(|_| object.is_empty()).ok_or(SecretError::Malformed)?.1)
}

/// A password, which unlike a token may hold spaces, accents and braces.
pub fn parse_password(saved: &str) -> Result<Vec<SecretString>, SecretError> {
    match trim(&unwrapped(saved).unwrap_or_else(|_| unquote(saved).to_owned())) {
        "" => Err(SecretError::NotSet),
        lines if lines.contains('\n') => Err(SecretError::Malformed),
        password => Ok(vec![password.into()]),
    }
}

/// The tokens in a saved text, one a line. There is at least one.
pub fn parse_tokens(saved: &str) -> Result<Vec<SecretString>, SecretError> {
    let text = unwrapped(saved)?;
    let mut tokens = Vec::new();
    for line in text.lines() {
        let mut words = unquote(line)
            .split_whitespace()
            .skip_while(|word| word.eq_ignore_ascii_case("bearer"))
            .map(unquote)
            .filter(|word| !word.is_empty());
        match (words.next(), words.next()) {
            (None, _) => {}
            (Some(token), None) if is_a_token(token) => tokens.push(token.into()),
            _ => return Err(SecretError::Malformed),
        }
    }
    if tokens.is_empty() { Err(SecretError::NotSet) } else { Ok(tokens) }
}

/// The tokens that clients present to us. A short one could be guessed.
pub fn parse_client_tokens(saved: &str) -> Result<Vec<SecretString>, SecretError> {
    let tokens = parse_tokens(saved)?;
    let is_short = |token: &SecretString| token.expose_secret().len() < SHORTEST_CLIENT_TOKEN;
    if tokens.iter().any(is_short) { Err(SecretError::Invalid(TOO_SHORT)) } else { Ok(tokens) }
}

/// A quote that is left at one end came along with half a selection.
fn is_a_token(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_graphic()) && word.trim_matches(['"', '\'', '`']) == word
}

#[derive(Clone)]
pub struct Secret(Arc<Cached<Arc<[SecretString]>>>);

impl Secret {
    /// `name` is what the logs call it.
    pub fn new(name: impl Into<String>, source: impl SecretSource + 'static) -> Self {
        Self::parsed_by(parse_tokens, name, source)
    }

    pub fn parsed_by(parse: CredentialParser, name: impl Into<String>, source: impl SecretSource + 'static) -> Self {
        Self(Arc::new(Cached::new(name, Box::new(source), move |saved| parse(saved).map(Arc::from))))
    }

    pub async fn tokens(&self, max_age: SignedDuration, now: Timestamp) -> Result<Arc<[SecretString]>, SecretError> {
        self.0.get(max_age, now).await
    }

    /// For a secret that holds a single token.
    pub async fn token(&self, max_age: SignedDuration, now: Timestamp) -> Result<SecretString, SecretError> {
        match &*self.tokens(max_age, now).await? {
            [token] => Ok(token.clone()),
            _ => Err(SecretError::Malformed),
        }
    }
}

impl From<SecretError> for ToolError {
    fn from(error: SecretError) -> Self {
        let state = match error {
            SecretError::Unreadable => {
                return Self::transient(Code::ServiceUnavailable, "Não foi possível ler as credenciais.");
            }
            SecretError::NotSet => "ainda não foi configurado",
            SecretError::Malformed | SecretError::Invalid(_) => "foi salvo em um formato inválido",
        };
        let message = format!(
            "O token de acesso ao sistema da clínica {state}. Esta chamada não alterou a agenda. Encaminhe o paciente à \
             recepção; depois que o responsável técnico salvar o token, repita a mesma chamada."
        );
        Self::unchanged(Code::ServiceUnavailable, message)
    }
}
