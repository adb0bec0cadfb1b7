//! Kaitai Struct measures from the start of a stream, which is the file or the nearest record with a size. A schema
//! measures from the start of the file, so a record that asks about its stream is told where that is.

use super::Carried;
use super::shape::{ROOT, Stream};
use super::spec::{Kind, Need};
use super::translate::{Scope, Translator};
use super::value::{Ty, Value};

impl Translator<'_> {
    /// The record that stands for the type around `record`, and what its stream is.
    pub fn stream(&self, record: &Value) -> Carried<(Value, Stream)> {
        let owner = self.unwrapped(record);
        let (_, found) = self.record(&owner);
        let unknown = || {
            self.need(found, Need::Stream);
            "its stream is not known".to_owned()
        };
        found.variant.stream.ok_or_else(unknown).map(|stream| (owner, stream))
    }

    /// The offset of the stream of a record in the file.
    pub fn stream_start(&self, record: &Value) -> Carried<Value> {
        let (owner, stream) = self.stream(record)?;
        let (_, found) = self.record(&owner);
        Ok(match stream {
            Stream::File => Value::int(0),
            Stream::Own => self.start(&owner),
            Stream::Outer => {
                self.need(found, Need::StreamStart);
                owner.dot(&found.extra.stream_start, Ty::Natural)
            }
        })
    }

    pub fn stream_size(&self, record: &Value) -> Carried<Value> {
        let (owner, stream) = self.stream(record)?;
        if stream == Stream::File {
            return Ok(Value::atom("file_size()", Ty::Natural));
        }
        let (_, found) = self.record(&owner);
        self.need(found, Need::StreamSize);
        Ok(owner.dot(&found.extra.stream_size, Ty::Natural))
    }

    /// The offset of a record in the file.
    fn start(&self, record: &Value) -> Value {
        if record.ty == Ty::Record(ROOT) {
            Value::int(0)
        } else {
            Value::atom(format!("start({})", record.text), Ty::Natural)
        }
    }

    /// `_io.pos`: how far into its stream the row of the scope starts.
    pub fn stream_position(&self, scope: &Scope) -> Carried<Value> {
        let row = scope.row.ok_or("`_io.pos` and `_io.eof` have no fixed meaning outside a row of `seq`")?;
        let (_, record) = self.record(&scope.record);
        let offset = match row.checked_sub(1).map(|before| &record.members[before]) {
            Some(before) if matches!(self.spec.attributes[before.attribute].kind, Kind::Bits { .. }) => {
                return Err("it asks for the position behind a bit field".into());
            }
            Some(before) => Value::atom(format!("end({})", scope.record.dot(&before.name, Ty::Int).text), Ty::Natural),
            None if record.wraps.is_none() && record.variant.stream == Some(Stream::Own) => return Ok(Value::int(0)),
            None => self.start(&scope.record),
        };
        Ok(offset.binary("-", &self.stream_start(&scope.record)?, Ty::Natural))
    }

    /// A member of the `_io` of the scope.
    pub fn own_stream(&self, name: &str, scope: &Scope) -> Carried<Value> {
        match name {
            "size" => self.stream_size(&scope.record),
            "pos" => self.stream_position(scope),
            "eof" => Ok(self.stream_position(scope)?.binary(">=", &self.stream_size(&scope.record)?, Ty::Bool)),
            _ => Err(format!("a stream has no `{name}`")),
        }
    }
}
