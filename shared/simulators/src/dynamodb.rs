//! The part of DynamoDB that the ledger uses. As in the real one, an expired item stays in the table.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

/// The one table that there is.
pub const TABLE: &str = "agenda-clinica-de-teste-ledger";
const MOST_IN_A_TRANSACTION: usize = 100;

/// The body of a 200, or of a 400.
pub type Reply = Result<Value, Value>;

#[derive(Default)]
pub struct Table(BTreeMap<String, Value>);

impl Table {
    pub fn insert(&mut self, item: Value) {
        self.0.insert(item["id"]["S"].as_str().expect("an id").to_owned(), item);
    }

    pub fn items(&self) -> Vec<Value> {
        self.0.values().cloned().collect()
    }

    pub fn answer(&mut self, operation: &str, request: &Value) -> Reply {
        match operation {
            "GetItem" => self.get(request),
            "PutItem" => self.put(request),
            "TransactGetItems" => {
                let gets = transaction(request, "Get", "Key")?.into_iter().map(|get| self.get(get));
                Ok(json!({"Responses": gets.collect::<Result<Vec<_>, _>>()?}))
            }
            "TransactWriteItems" => self.put_all(&transaction(request, "Put", "Item")?),
            "Scan" => {
                check_table(request)?;
                Ok(json!({"Items": self.items(), "Count": self.0.len(), "ScannedCount": self.0.len()}))
            }
            _ => Err(error("UnknownOperationException", operation)),
        }
    }

    fn get(&self, get: &Value) -> Reply {
        Ok(self.0.get(id(get, "Key")?).map_or(json!({}), |item| json!({"Item": item})))
    }

    fn put(&mut self, put: &Value) -> Reply {
        if !self.allows(put)? {
            let failure = error("ConditionalCheckFailedException", "The conditional request failed");
            return Err(with(failure, self.old_item_if_asked(put)?));
        }
        self.insert(put["Item"].clone());
        Ok(json!({}))
    }

    fn put_all(&mut self, puts: &[&Value]) -> Reply {
        let reason = |put: &&Value| match self.allows(put)? {
            true => Ok(json!({"Code": "None"})),
            false => Ok(with(json!({"Code": "ConditionalCheckFailed"}), self.old_item_if_asked(put)?)),
        };
        let reasons = puts.iter().map(reason).collect::<Result<Vec<_>, Value>>()?;
        if reasons.iter().any(|reason| reason["Code"] != "None") {
            let failure = error("TransactionCanceledException", "Transaction cancelled");
            return Err(with(failure, json!({"CancellationReasons": reasons})));
        }
        puts.iter().for_each(|put| self.insert(put["Item"].clone()));
        Ok(json!({}))
    }

    /// Knows the ledger's two conditions, and tells them apart by `:seen`:
    ///
    /// - `revision = :own OR attribute_not_exists(id) OR expires_at <= :now`
    /// - `revision = :own OR (revision = :seen AND expires_at > :now)`
    fn allows(&self, put: &Value) -> Result<bool, Value> {
        let stored = self.0.get(id(put, "Item")?);
        let Some(condition) = put["ConditionExpression"].as_str() else { return Ok(true) };
        let (values, replaces) = (&put["ExpressionAttributeValues"], condition.contains(":seen"));
        let given: BTreeSet<_> = values.as_object().into_iter().flatten().map(|(name, _)| name.as_str()).collect();
        if given != [":now", ":own"].into_iter().chain(replaces.then_some(":seen")).collect() {
            return Err(invalid("the values are not those that the condition uses"));
        }
        let now = number(&values[":now"]).ok_or_else(|| invalid(":now is not a number"))?;
        let Some(stored) = stored else { return Ok(!replaces) };
        let (revision, expires_at) = (&stored["revision"], number(&stored["expires_at"]));
        Ok(*revision == values[":own"]
            || match replaces {
                true => *revision == values[":seen"] && expires_at.is_some_and(|expires_at| expires_at > now),
                false => expires_at.is_some_and(|expires_at| expires_at <= now),
            })
    }

    fn old_item_if_asked(&self, put: &Value) -> Reply {
        let old = self.0.get(id(put, "Item")?).filter(|_| put["ReturnValuesOnConditionCheckFailure"] == "ALL_OLD");
        Ok(old.map_or(json!({}), |item| json!({"Item": item})))
    }
}

/// The parts of a transaction, which must all be of one `kind` and each on another item.
fn transaction<'a>(request: &'a Value, kind: &str, id_holder: &str) -> Result<Vec<&'a Value>, Value> {
    let parts = request["TransactItems"].as_array().into_iter().flatten().map(|part| part.get(kind));
    let parts: Vec<_> = parts.collect::<Option<_>>().ok_or_else(|| invalid(&format!("only {kind} is stood in for")))?;
    let ids = parts.iter().map(|part| id(part, id_holder)).collect::<Result<BTreeSet<_>, _>>()?;
    if ids.len() != parts.len() || !(1..=MOST_IN_A_TRANSACTION).contains(&parts.len()) {
        return Err(invalid("a transaction takes 1 to 100 items, each once"));
    }
    Ok(parts)
}

fn id<'a>(request: &'a Value, holder: &str) -> Result<&'a str, Value> {
    check_table(request)?;
    request[holder]["id"]["S"].as_str().filter(|id| !id.is_empty()).ok_or_else(|| invalid("the key is missing"))
}

fn check_table(request: &Value) -> Result<(), Value> {
    if request["TableName"] == TABLE { Ok(()) } else { Err(error("ResourceNotFoundException", "no such table")) }
}

fn number(attribute: &Value) -> Option<i64> {
    attribute["N"].as_str()?.parse().ok()
}

fn with(mut object: Value, more: Value) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut object, more) {
        fields.extend(more);
    }
    object
}

fn invalid(message: &str) -> Value {
    error("ValidationException", message)
}

pub fn error(code: &str, message: &str) -> Value {
    json!({"__type": code, "message": message})
}
