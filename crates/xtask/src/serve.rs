//! A static file server on the loopback address, for trying the page and for the browser tests.

use std::path::Path;

use anyhow::{Context, Result};
use axum::Router;
use axum::http::HeaderValue;
use axum::http::header::CACHE_CONTROL;
use tokio::net::TcpListener;
use tower_http::services::ServeDir;
use tower_http::set_header::SetResponseHeaderLayer;

use crate::shell::announce;

pub fn serve(folder: &Path, port: u16) -> Result<()> {
    let always_ask =
        SetResponseHeaderLayer::overriding(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    let files = Router::new().fallback_service(ServeDir::new(folder)).layer(always_ask);
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = TcpListener::bind(("127.0.0.1", port))
            .await
            .with_context(|| format!("cannot listen on port {port}; choose another with --port"))?;
        announce(&format!("Serving at http://127.0.0.1:{port}/ (Ctrl-C stops it)"));
        Ok(axum::serve(listener, files).await?)
    })
}
