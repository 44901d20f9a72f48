//! One table in both databases. Rows are sent and compared in PostgreSQL's binary `COPY` format.

use futures_util::{Stream, TryStreamExt};
use ring::digest::{SHA256, digest};
use sqlx::{AssertSqlSafe, Executor, PgConnection, SqlitePool};

use crate::{Row, Schema, secrets, sqlite::Sqlite};

const HEADER: &[u8] = b"PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0";
const TRAILER: &[u8] = b"\xff\xff";
const CHUNK_BYTES: usize = 256 * 1024;

pub(super) struct Table {
    source: SqlitePool,
    name: String,
    /// The table's name in PostgreSQL, with its schema.
    pub target: String,
    columns: String,
    kinds: Vec<Kind>,
    pub rows: u64,
    /// See [`Schema::written_at_start`].
    pub is_replaced: bool,
}

/// Every type that a schema may give a column in PostgreSQL.
#[derive(Clone, Copy)]
enum Kind {
    Boolean,
    BigInt,
    Double,
    Text,
    Bytes,
}

/// A checksum of a set of rows that does not depend on their order.
#[derive(Default, PartialEq)]
pub(super) struct Digest {
    pub rows: u64,
    sum_of_hashes: u128,
}

impl Table {
    /// The tables are the source's, so that none is forgotten. The columns are the target's, which
    /// leaves out a key that only SQLite needs. The record of secrets is not among them, since a
    /// server that has only been started on the target has written one there.
    pub(super) async fn all_of(
        source: &Sqlite,
        schema: &Schema,
        target: &mut PgConnection,
    ) -> sqlx::Result<Vec<Self>> {
        let source = &source.readers;
        let names = "SELECT name FROM sqlite_schema WHERE type = 'table'
                     AND name NOT GLOB '_sqlx_*' AND name NOT GLOB 'sqlite_*' AND name <> $1 ORDER BY name";
        let names = sqlx::query_scalar::<_, String>(names).bind(secrets::TABLE);
        let mut tables = Vec::new();
        for name in names.fetch_all(source).await? {
            let is_replaced = schema.written_at_start.contains(&&*name);
            let (schema, name) = (schema.postgres_name(), quoted(&name));
            let columns: Vec<(String, String)> = sqlx::query_as(
                "SELECT attname::text, atttypid::regtype::text FROM pg_attribute
                 WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum",
            )
            .bind(format!("{schema}.{name}"))
            .fetch_all(&mut *target)
            .await?;
            let kinds = columns.iter().map(|(_, kind)| Kind::named(kind));
            let count = AssertSqlSafe(format!("SELECT count(*) FROM {name}"));
            tables.push(Self {
                source: source.clone(),
                target: format!("{schema}.{name}"),
                name,
                is_replaced,
                columns: Vec::from_iter(columns.iter().map(|(name, _)| quoted(name))).join(", "),
                kinds: kinds.collect::<Result<_, _>>()?,
                rows: sqlx::query_scalar(count).fetch_one(source).await?,
            });
        }
        Ok(tables)
    }

    /// The lock keeps out a running service, and a second copy.
    pub(super) async fn lock_and_find_empty(
        &self,
        target: &mut PgConnection,
    ) -> sqlx::Result<bool> {
        let table = &self.target;
        target.execute(AssertSqlSafe(format!("LOCK TABLE {table} IN EXCLUSIVE MODE"))).await?;
        let is_empty = AssertSqlSafe(format!("SELECT NOT EXISTS (SELECT FROM {table})"));
        sqlx::query_scalar(is_empty).fetch_one(target).await
    }

    /// Gives the digest of what was read from the source.
    pub(super) async fn copy(
        &self,
        target: &mut PgConnection,
        mut on_row: impl FnMut(),
    ) -> sqlx::Result<Digest> {
        if self.is_replaced {
            target.execute(AssertSqlSafe(format!("DELETE FROM {}", self.target))).await?;
        }
        let copy = format!("COPY {} ({}) FROM STDIN (FORMAT binary)", self.target, self.columns);
        let mut sink = target.copy_in_raw(&copy).await?;
        let mut rows = self.source_rows();
        let (mut chunk, mut sent) = (HEADER.to_vec(), Digest::default());
        while let Some(row) = rows.try_next().await? {
            let row = self.encode(&row)?;
            sent.add(&row);
            chunk.extend(row);
            if chunk.len() >= CHUNK_BYTES {
                sink.send(std::mem::take(&mut chunk)).await?;
            }
            on_row();
        }
        sink.send([&chunk, TRAILER].concat()).await?;
        sink.finish().await?;
        Ok(sent)
    }

    pub(super) async fn source_digest(&self) -> sqlx::Result<Digest> {
        self.digest(self.source_rows(), || {}).await
    }

    pub(super) async fn target_digest(
        &self,
        target: &mut PgConnection,
        on_row: impl FnMut(),
    ) -> sqlx::Result<Digest> {
        let rows = sqlx::query(self.select(&self.target)).fetch(target);
        self.digest(rows.map_ok(Row::Postgres), on_row).await
    }

    fn source_rows(&self) -> impl Stream<Item = sqlx::Result<Row>> + Unpin {
        sqlx::query(self.select(&self.name)).fetch(&self.source).map_ok(Row::Sqlite)
    }

    async fn digest(
        &self,
        mut rows: impl Stream<Item = sqlx::Result<Row>> + Unpin,
        mut on_row: impl FnMut(),
    ) -> sqlx::Result<Digest> {
        let mut digest = Digest::default();
        while let Some(row) = rows.try_next().await? {
            digest.add(&self.encode(&row)?);
            on_row();
        }
        Ok(digest)
    }

    fn select(&self, table: &str) -> AssertSqlSafe<String> {
        AssertSqlSafe(format!("SELECT {} FROM {table}", self.columns))
    }

    fn encode(&self, row: &Row) -> sqlx::Result<Vec<u8>> {
        let mut encoded = (self.kinds.len() as i16).to_be_bytes().to_vec();
        for (index, kind) in self.kinds.iter().enumerate() {
            let value: Option<Vec<u8>> = match kind {
                Kind::Boolean => row.decode::<Option<bool>>(index)?.map(|it| vec![it.into()]),
                Kind::BigInt => row.decode::<Option<i64>>(index)?.map(|it| it.to_be_bytes().into()),
                Kind::Double => row.decode::<Option<f64>>(index)?.map(|it| it.to_be_bytes().into()),
                Kind::Text => row.decode::<Option<String>>(index)?.map(String::into_bytes),
                Kind::Bytes => row.decode(index)?,
            };
            encoded.extend(value.as_ref().map_or(-1, |value| value.len() as i32).to_be_bytes());
            encoded.extend(value.unwrap_or_default());
        }
        Ok(encoded)
    }
}

impl Kind {
    fn named(name: &str) -> sqlx::Result<Self> {
        match name {
            "boolean" => Ok(Self::Boolean),
            "bigint" => Ok(Self::BigInt),
            "double precision" => Ok(Self::Double),
            "text" => Ok(Self::Text),
            "bytea" => Ok(Self::Bytes),
            _ => Err(sqlx::Error::TypeNotFound { type_name: name.into() }),
        }
    }
}

impl Digest {
    fn add(&mut self, row: &[u8]) {
        let hash = *digest(&SHA256, row).as_ref().first_chunk().expect("it has 32 bytes");
        self.rows += 1;
        self.sum_of_hashes = self.sum_of_hashes.wrapping_add(u128::from_be_bytes(hash));
    }
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
