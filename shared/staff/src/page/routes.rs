use std::error::Error;

use agenda_domain::{Call, SecretError, parse_tokens};
use agenda_endpoint::{find_token, is_token};
use http::{HeaderValue, Method, Response, StatusCode, header, request::Parts};
use http_body::Body;
use secrecy::ExposeSecret;
use serde_json::json;

use super::{
    render::{Page, View, back_to_page},
    session::{self, Passes},
};
use crate::{
    Staff,
    request::{Fields, PageRoute, read_body},
};

impl Staff {
    pub(crate) async fn serve_page(
        &self,
        route: PageRoute,
        request: &Parts,
        body: impl Body<Error: Into<Box<dyn Error + Send + Sync>>>,
        call: &Call,
    ) -> Response<Vec<u8>> {
        let is_form = !matches!(route, PageRoute::View | PageRoute::Folder);
        let answer = match request.method {
            Method::GET | Method::HEAD if route == PageRoute::View => self.view(request, call).await,
            Method::GET | Method::HEAD => Ok(back_to_page("", None)),
            Method::POST if is_form => self.take_form(route, request, body, call).await,
            _ => Err(trouble(StatusCode::METHOD_NOT_ALLOWED, "Este endereço não aceita esse tipo de pedido.")),
        };
        let mut response =
            answer.unwrap_or_else(|page| self.render(&Page { is_nested: route != PageRoute::View, ..*page }));
        if response.status() == StatusCode::METHOD_NOT_ALLOWED {
            response
                .headers_mut()
                .insert(header::ALLOW, HeaderValue::from_static(if is_form { "POST" } else { "GET" }));
        }
        response
    }

    async fn view(&self, request: &Parts, call: &Call) -> Result<Response<Vec<u8>>, Box<Page>> {
        let query = Fields::of_query(request);
        let view = query.get("ver").filter(|view| ["dias", "numeros"].contains(view));
        let page = match (view, &self.days) {
            _ if !self.is_signed_in(request, call).await? => {
                // The browser brings its cookie when this page itself leads to the address.
                let again = (0, format!("recepcao?ver={}&de=link", view.unwrap_or("pendencias")));
                Page { refresh: session::may_have_withheld_its_cookie(request).then_some(again), ..sign_in_form(false) }
            }
            (Some("dias"), Some(days)) => self.days_page(&**days, call).await,
            (Some("numeros"), _) => self.numbers_page(query.get("mes"), call).await,
            _ => self.inbox_page(&query, call).await,
        };
        Ok(self.render(&page))
    }

    async fn take_form(
        &self,
        route: PageRoute,
        request: &Parts,
        body: impl Body<Error: Into<Box<dyn Error + Send + Sync>>>,
        call: &Call,
    ) -> Result<Response<Vec<u8>>, Box<Page>> {
        if !session::is_from_this_page(request) {
            return Err(trouble(StatusCode::FORBIDDEN, "O pedido veio de outro site, e por isso nada foi feito."));
        }
        let body = read_body(body).await;
        let form = body.map(|body| Fields::parse(&body));
        let form = form.ok_or_else(|| trouble(StatusCode::PAYLOAD_TOO_LARGE, "O texto enviado é grande demais."))?;
        match route {
            PageRoute::SignIn => self.sign_in(form.get("token").unwrap_or_default(), request, call).await,
            PageRoute::SignOut => Ok(back_to_page("", Some(session::closing_cookie(request)))),
            _ if self.is_signed_in(request, call).await? => Ok(back_to_page(&self.close_item(&form, call).await, None)),
            _ => Err(sign_in_form(false).with_status(StatusCode::UNAUTHORIZED).into()),
        }
    }

    async fn sign_in(&self, typed: &str, request: &Parts, call: &Call) -> Result<Response<Vec<u8>>, Box<Page>> {
        let wrong = || Box::new(sign_in_form(true).with_status(StatusCode::UNAUTHORIZED));
        let [typed] = &parse_tokens(typed).unwrap_or_default()[..] else { return Err(wrong()) };
        let token = find_token(&self.tokens, |token| is_token(token, typed.expose_secret())).await;
        let token = token.map_err(unreadable_token)?.ok_or_else(wrong)?;
        Ok(back_to_page("", Some(session::opening_cookie(&token, &self.settings.clinic_id, request, call.now()))))
    }

    async fn is_signed_in(&self, request: &Parts, call: &Call) -> Result<bool, Box<Page>> {
        let Some(passes) = Passes::of(request, call.now()) else { return Ok(false) };
        let token = find_token(&self.tokens, |token| passes.has_one_of(token, &self.settings.clinic_id)).await;
        Ok(token.map_err(unreadable_token)?.is_some())
    }
}

fn sign_in_form(was_wrong: bool) -> Page {
    Page::new(View::SignIn, "Entrar", json!({"was_wrong": was_wrong}))
}

fn trouble(status: StatusCode, text: &str) -> Box<Page> {
    Page::new(View::Trouble, "Não deu certo", json!({"text": text})).with_status(status).into()
}

fn unreadable_token(_: SecretError) -> Box<Page> {
    let text = "Não foi possível conferir o acesso agora. Tente de novo em instantes; se continuar, avise o responsável técnico.";
    trouble(StatusCode::SERVICE_UNAVAILABLE, text)
}
