//! gRPC's health protocol. tonic's own service ends a `Watch` of an unknown name, which the protocol
//! leaves open.

use futures_util::{StreamExt, stream};
use tokio::sync::watch;
use tonic::{Request, Response, Status, codec::CompressionEncoding, codegen::BoxStream};
use tonic_health::pb::{
    HealthCheckRequest, HealthCheckResponse,
    health_check_response::ServingStatus,
    health_server::{Health, HealthServer},
};

use crate::Reply;

const MAX_REQUEST_BYTES: usize = 1024;

pub struct GrpcHealth {
    services: Vec<&'static str>,
    is_failing: watch::Receiver<bool>,
}

impl GrpcHealth {
    /// The whole server, which has the empty name, and each of `services` have the same status.
    pub fn server(
        services: Vec<&'static str>,
        is_failing: watch::Receiver<bool>,
    ) -> HealthServer<Self> {
        HealthServer::new(Self { services, is_failing })
            .accept_compressed(CompressionEncoding::Gzip)
            .max_decoding_message_size(MAX_REQUEST_BYTES)
    }

    fn knows(&self, request: &Request<HealthCheckRequest>) -> bool {
        let name = &*request.get_ref().service;
        name.is_empty() || self.services.contains(&name)
    }
}

#[tonic::async_trait]
impl Health for GrpcHealth {
    type WatchStream = BoxStream<HealthCheckResponse>;

    async fn check(&self, request: Request<HealthCheckRequest>) -> Reply<HealthCheckResponse> {
        if !self.knows(&request) {
            return Err(Status::not_found("This server has no such service."));
        }
        Ok(Response::new(response(*self.is_failing.borrow())))
    }

    async fn watch(&self, request: Request<HealthCheckRequest>) -> Reply<Self::WatchStream> {
        let mut is_failing = self.is_failing.clone();
        is_failing.mark_changed();
        let statuses = if self.knows(&request) {
            let next = async |mut is_failing: watch::Receiver<bool>| {
                is_failing.changed().await.ok()?;
                let status = response(*is_failing.borrow_and_update());
                Some((status, is_failing))
            };
            stream::unfold(is_failing, next).boxed()
        } else {
            stream::iter([HealthCheckResponse { status: ServingStatus::ServiceUnknown.into() }])
                .boxed()
        };
        Ok(Response::new(statuses.chain(stream::pending()).map(Ok).boxed()))
    }
}

fn response(is_failing: bool) -> HealthCheckResponse {
    let status = if is_failing { ServingStatus::NotServing } else { ServingStatus::Serving };
    HealthCheckResponse { status: status.into() }
}
