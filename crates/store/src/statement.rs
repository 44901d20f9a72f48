//! SQL with its parameters, written once for both databases.

use noughts_base::Time;

/// `sql!("… WHERE id = $1", id)` makes a [`Statement`].
#[macro_export]
macro_rules! sql {
    ($sql:expr $(, $value:expr)* $(,)?) => { $crate::Statement::new($sql, $crate::row![$($value),*]) };
}

/// `row![id, 7]` is the values of one row.
#[macro_export]
macro_rules! row {
    ($($value:expr),* $(,)?) => { vec![$($crate::ToValue::to_value(&$value)),*] };
}

pub struct Statement {
    pub(crate) sql: &'static str,
    pub(crate) parameters: Parameters,
}

pub(crate) enum Parameters {
    Values(Vec<Value>),
    Rows { rows: Vec<Vec<Value>>, is_padded: bool },
    Arrays(Vec<Vec<Value>>),
}

/// A parameter. PostgreSQL needs to know the type of a NULL too.
#[derive(Clone)]
pub enum Value {
    Integer(Option<i64>),
    Real(Option<f64>),
    Text(Option<String>),
    Bytes(Option<Vec<u8>>),
}

pub trait ToValue {
    const NULL: Value;

    fn to_value(&self) -> Value;
}

impl Statement {
    pub fn new(sql: &'static str, values: Vec<Value>) -> Self {
        Self { sql, parameters: Parameters::Values(values) }
    }

    /// `{rows}` in the SQL stands for a `VALUES` table, whose columns are `column1` and so on. Very
    /// many rows take several runs. With no rows nothing is run.
    pub fn with_rows(sql: &'static str, rows: impl IntoIterator<Item = Vec<Value>>) -> Self {
        Self { sql, parameters: Parameters::Rows { rows: Vec::from_iter(rows), is_padded: false } }
    }

    /// [`with_rows`](Self::with_rows) for SQLite's hot statements. Rows of NULLs, which the SQL
    /// must skip, pad the table to a power of two, so a few prepared statements serve every size.
    pub fn with_padded_rows(sql: &'static str, rows: impl IntoIterator<Item = Vec<Value>>) -> Self {
        Self { sql, parameters: Parameters::Rows { rows: Vec::from_iter(rows), is_padded: true } }
    }

    /// For PostgreSQL only: each column of the rows is one array, `$1` and so on, so that one
    /// prepared statement serves every size. With no rows nothing is run.
    pub fn with_arrays(sql: &'static str, rows: impl IntoIterator<Item = Vec<Value>>) -> Self {
        Self { sql, parameters: Parameters::Arrays(Vec::from_iter(rows)) }
    }

    /// OpenTelemetry's `db.query.summary`: the verb and the tables, such as `SELECT seats rooms`.
    pub(crate) fn summary(&self) -> String {
        let words = Vec::from_iter(self.sql.split_whitespace());
        let mut summary = vec![words[0]];
        for pair in words.windows(2).filter(|pair| matches!(pair[0], "FROM" | "JOIN")) {
            let table = pair[1].trim_end_matches([')', ',']);
            if !table.starts_with('(') && !summary.contains(&table) {
                summary.push(table);
            }
        }
        summary.join(" ")
    }
}

macro_rules! to_value {
    ($($type:ty => $variant:ident($convert:expr)),* $(,)?) => {$(
        impl ToValue for $type {
            const NULL: Value = Value::$variant(None);

            fn to_value(&self) -> Value {
                Value::$variant(Some($convert(self)))
            }
        }
    )*};
}

to_value! {
    i64 => Integer(i64::clone),
    i32 => Integer(|&number| i64::from(number)),
    u32 => Integer(|&number| i64::from(number)),
    // As 0 or 1, since SQLite has no booleans.
    bool => Integer(|&flag| i64::from(flag)),
    Time => Integer(|time: &Time| time.0),
    f64 => Real(f64::clone),
    str => Text(str::to_owned),
    String => Text(String::clone),
    [u8] => Bytes(<[u8]>::to_vec),
    Vec<u8> => Bytes(Vec::clone),
}

impl<T: ToValue + ?Sized> ToValue for &T {
    const NULL: Value = T::NULL;

    fn to_value(&self) -> Value {
        T::to_value(self)
    }
}

impl<T: ToValue> ToValue for Option<T> {
    const NULL: Value = T::NULL;

    fn to_value(&self) -> Value {
        self.as_ref().map_or(T::NULL, T::to_value)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_summary_names_each_table_once_and_no_value() {
        let statement = sql!(
            "SELECT (SELECT 1 FROM seats), 'Ana' FROM (SELECT * FROM seats JOIN rooms ON id = $1)",
            "Ana"
        );
        assert_eq!(statement.summary(), "SELECT seats rooms");
    }
}
