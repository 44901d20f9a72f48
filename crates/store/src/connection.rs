//! Runs a [`Statement`] on a connection to either database. All of a service's queries end here.

use std::{fmt::Write, mem};

use futures_util::{Stream, TryStreamExt};
use sqlx::{
    AssertSqlSafe, Either, Encode, Executor, PgConnection, SqliteConnection, Type, query::Query,
};

use crate::{Row, Rows, Statement, Value, statement::Parameters};

/// Keeps a statement well within both databases' limits on parameters.
const MAX_ROWS_PER_RUN: usize = 500;

pub(crate) enum Connection<'a> {
    Sqlite(&'a mut SqliteConnection),
    Postgres(&'a mut PgConnection),
}

impl Connection<'_> {
    pub(crate) async fn run(
        mut self,
        Statement { sql, parameters }: Statement,
    ) -> sqlx::Result<Rows> {
        let mut found = Rows::default();
        match parameters {
            Parameters::Values(values) => self.fetch(sql.into(), values, true, &mut found).await?,
            Parameters::Rows { mut rows, is_padded } => {
                while let Some(columns) = rows.first().map(Vec::len) {
                    let rest = rows.split_off(rows.len().min(MAX_ROWS_PER_RUN));
                    let count = if is_padded { rows.len().next_power_of_two() } else { rows.len() };
                    let mut values =
                        Vec::from_iter(mem::replace(&mut rows, rest).into_iter().flatten());
                    values.resize(count * columns, Value::Integer(None));
                    let sql = sql.replace("{rows}", &self.values_table(count, columns));
                    // Caching a statement for each number of rows would evict the useful ones.
                    self.fetch(sql, values, is_padded || count == 1, &mut found).await?;
                }
            }
            Parameters::Arrays(rows) if rows.is_empty() => {}
            Parameters::Arrays(rows) => {
                let Self::Postgres(connection) = self else { unreachable!("SQLite has no arrays") };
                let query = bind_arrays(sqlx::query(sql), &rows);
                fetch_postgres(connection, query, &mut found).await?;
            }
        }
        Ok(found)
    }

    async fn fetch(
        &mut self,
        sql: String,
        values: Vec<Value>,
        is_cached: bool,
        found: &mut Rows,
    ) -> sqlx::Result<()> {
        let sql = AssertSqlSafe(sql);
        match self {
            Self::Sqlite(connection) => {
                let query = bind(sqlx::query(sql).persistent(is_cached), values);
                let steps = connection.fetch_many(query);
                collect(
                    steps.map_ok(|step| step.map_either(|done| done.rows_affected(), Row::Sqlite)),
                    found,
                )
                .await
            }
            Self::Postgres(connection) => {
                let query = bind(sqlx::query(sql).persistent(is_cached), values);
                fetch_postgres(connection, query, found).await
            }
        }
    }

    fn values_table(&self, rows: usize, columns: usize) -> String {
        let mut table = String::from("VALUES (");
        for number in 1..=rows * columns {
            match self {
                // SQLite looks numbered parameters up one by one, which for thousands is slow.
                Self::Sqlite(_) => table.push('?'),
                Self::Postgres(_) => _ = write!(table, "${number}"),
            }
            table += match number % columns {
                _ if number == rows * columns => ")",
                0 => "), (",
                _ => ", ",
            };
        }
        table
    }
}

type PgQuery = Query<'static, sqlx::Postgres, sqlx::postgres::PgArguments>;

async fn fetch_postgres(
    connection: &mut PgConnection,
    query: PgQuery,
    found: &mut Rows,
) -> sqlx::Result<()> {
    let steps = connection.fetch_many(query);
    collect(steps.map_ok(|step| step.map_either(|done| done.rows_affected(), Row::Postgres)), found)
        .await
}

/// Each step is a count of affected rows, or a row.
async fn collect(
    mut steps: impl Stream<Item = sqlx::Result<Either<u64, Row>>> + Unpin,
    found: &mut Rows,
) -> sqlx::Result<()> {
    while let Some(step) = steps.try_next().await? {
        step.either(|affected| found.affected += affected, |row| found.rows.push(row));
    }
    Ok(())
}

fn bind<D: sqlx::Database>(
    query: Query<'static, D, D::Arguments>,
    values: Vec<Value>,
) -> Query<'static, D, D::Arguments>
where
    Option<i64>: for<'a> Encode<'a, D> + Type<D>,
    Option<f64>: for<'a> Encode<'a, D> + Type<D>,
    Option<String>: for<'a> Encode<'a, D> + Type<D>,
    Option<Vec<u8>>: for<'a> Encode<'a, D> + Type<D>,
{
    values.into_iter().fold(query, |query, value| match value {
        Value::Integer(number) => query.bind(number),
        Value::Real(number) => query.bind(number),
        Value::Text(text) => query.bind(text),
        Value::Bytes(bytes) => query.bind(bytes),
    })
}

/// Binds one array for each column, with the type that the column has in the first row.
fn bind_arrays(query: PgQuery, rows: &[Vec<Value>]) -> PgQuery {
    rows[0].iter().enumerate().fold(query, |query, (column, first)| {
        macro_rules! array_of {
            ($variant:ident) => {
                query.bind(Vec::from_iter(rows.iter().map(|row| match &row[column] {
                    Value::$variant(value) => value,
                    _ => unreachable!("a column has one type"),
                })))
            };
        }
        match first {
            Value::Integer(_) => array_of!(Integer),
            Value::Real(_) => array_of!(Real),
            Value::Text(_) => array_of!(Text),
            Value::Bytes(_) => array_of!(Bytes),
        }
    })
}
