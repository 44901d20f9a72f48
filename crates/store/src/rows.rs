//! The result of a statement, from either database.

use noughts_base::Time;
use sqlx::{Decode, Postgres, Row as _, Sqlite, Type, postgres::PgRow, sqlite::SqliteRow};

use crate::error::{Result, StoreError};

#[derive(Default)]
pub struct Rows {
    pub(crate) rows: Vec<Row>,
    /// How many rows were inserted, updated or deleted.
    pub affected: u64,
}

pub enum Row {
    Sqlite(SqliteRow),
    Postgres(PgRow),
}

/// A tuple of columns, or the first column alone.
pub trait FromRow: Sized {
    fn from_row(row: &Row) -> Result<Self>;
}

/// A type that one column can be read as.
pub trait Column: Sized {
    fn read(row: &Row, index: usize) -> sqlx::Result<Self>;
}

impl Rows {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn all<T: FromRow>(&self) -> Result<Vec<T>> {
        self.rows.iter().map(T::from_row).collect()
    }

    pub fn first<T: FromRow>(&self) -> Result<Option<T>> {
        self.rows.first().map(T::from_row).transpose()
    }

    /// For a query that always gives a row, such as a count.
    pub fn one<T: FromRow>(&self) -> Result<T> {
        self.first()?.ok_or(sqlx::Error::RowNotFound.into())
    }
}

impl Row {
    pub fn get<T: Column>(&self, index: usize) -> Result<T> {
        T::read(self, index).map_err(StoreError::from).inspect_err(StoreError::log)
    }

    pub(crate) fn decode<'r, T>(&'r self, index: usize) -> sqlx::Result<T>
    where
        T: Decode<'r, Sqlite> + Decode<'r, Postgres> + Type<Sqlite> + Type<Postgres>,
    {
        match self {
            Self::Sqlite(row) => row.try_get(index),
            Self::Postgres(row) => row.try_get(index),
        }
    }
}

macro_rules! columns {
    ($($type:ty = $stored:ty: $convert:expr),* $(,)?) => {$(
        impl Column for $type {
            fn read(row: &Row, index: usize) -> sqlx::Result<Self> {
                row.decode::<$stored>(index).map($convert)
            }
        }

        impl Column for Option<$type> {
            fn read(row: &Row, index: usize) -> sqlx::Result<Self> {
                Ok(row.decode::<Option<$stored>>(index)?.map($convert))
            }
        }
    )*};
}

columns! {
    bool = bool: From::from,
    i64 = i64: From::from,
    f64 = f64: From::from,
    String = String: From::from,
    Vec<u8> = Vec<u8>: From::from,
    Time = i64: Time,
}

impl<T: Column> FromRow for T {
    fn from_row(row: &Row) -> Result<Self> {
        row.get(0)
    }
}

macro_rules! tuples {
    ($(($($column:ident $index:literal),*)),* $(,)?) => {$(
        impl<$($column: Column),*> FromRow for ($($column),*) {
            fn from_row(row: &Row) -> Result<Self> {
                Ok(($(row.get::<$column>($index)?),*))
            }
        }
    )*};
}

// A wider row is clearer as a struct with its own `FromRow`.
tuples! {
    (A 0, B 1),
    (A 0, B 1, C 2),
    (A 0, B 1, C 2, D 3),
    (A 0, B 1, C 2, D 3, E 4),
    (A 0, B 1, C 2, D 3, E 4, F 5),
}
