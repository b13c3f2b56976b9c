use agenda_domain::{Code, ToolError, values::format_price};
use http::Method;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::api::{CATALOG, Klingo};

#[derive(Deserialize)]
struct Price {
    /// A number, or a string of one.
    #[serde(default)]
    valor: Option<Box<RawValue>>,
}

impl Klingo<'_> {
    pub(super) async fn read_price(&self, procedure: &str, plan: Option<u64>) -> Result<Option<String>, ToolError> {
        let no_plan = "planId é obrigatório para um preço. Ache-o com consultar_catalogo, kind convenios; particular costuma ser um deles.";
        let plan = plan.ok_or_else(|| ToolError::unchanged(Code::ValidationError, no_plan))?;
        let query = [("id_procedimento", procedure), ("id_plano", &plan.to_string())];
        let reply = self.ask(CATALOG, self.request(Method::GET, &["preco"], &query)).await?;
        // An empty object may come as `[]`. The first item of any other list is not known to be the price.
        let priced = CATALOG.body::<Price>(&reply)?.filter(|price| reply.is_an_object() || price.valor.is_none());
        let Price { valor } = priced.ok_or_else(|| CATALOG.unreadable())?;
        Ok(valor.and_then(|amount| format_price(amount.get().trim_matches('"'))))
    }
}
