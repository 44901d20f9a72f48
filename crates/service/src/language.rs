//! The caller's language, and errors in it.

use http::{HeaderMap, header::ACCEPT_LANGUAGE};
use http_body::Frame;
use http_body_util::BodyExt;
use noughts_locales::{Catalogue, Locales};
use noughts_proto::translate;
use tonic::{Code, Status, body::Body};

use crate::{Handler, Response};

/// Takes a request's headers, or its gRPC metadata.
pub fn language_of<'a>(headers: &HeaderMap, locales: &'a Locales) -> &'a Catalogue {
    let accepted = headers.get(ACCEPT_LANGUAGE).and_then(|accepted| accepted.to_str().ok());
    accepted.map_or(locales.english(), |accepted| locales.best_for(accepted))
}

/// Words the error of a gRPC response in its request's language.
pub fn translate_errors(inner: Handler, locales: &'static Locales) -> Handler {
    Handler::new(move |request| {
        let language = language_of(request.headers(), locales);
        let answer = inner.answer(request);
        if language.is_original {
            return answer;
        }
        Box::pin(async move { translate_response(answer.await, language) })
    })
}

fn translate_response(mut response: Response, language: &'static Catalogue) -> Response {
    translate_headers(response.headers_mut(), language);
    // An error with no body must keep the body that it has, which is known to be empty.
    if response.headers().contains_key(Status::GRPC_STATUS) {
        return response;
    }
    let translate_frame = move |mut frame: Frame<_>| {
        frame.trailers_mut().into_iter().for_each(|it| translate_headers(it, language));
        frame
    };
    response.map(|body| Body::new(body.map_frame(translate_frame)))
}

fn translate_headers(headers: &mut HeaderMap, language: &Catalogue) {
    if let Some(error) = Status::from_header_map(headers).filter(|it| it.code() != Code::Ok) {
        // If this fails, the English is still there.
        let _ = translate(error, language).add_header(headers);
    }
}
