//! What crosses the pipe to and from `golly.py`.
//!
//! A *frame* is its length and then some values. A value is a letter for its kind, and then its contents.
//! Lengths have 32 bits and numbers 64, in the machine's own order.

use std::io::{self, BufRead};

use crate::script::value::Value;

fn damaged() -> io::Error {
    io::Error::other("Python sent something that is not a call")
}

fn take<const COUNT: usize>(bytes: &mut &[u8]) -> io::Result<[u8; COUNT]> {
    let (taken, rest) = bytes.split_first_chunk().ok_or_else(damaged)?;
    *bytes = rest;
    Ok(*taken)
}

fn take_sized<'a>(bytes: &mut &'a [u8]) -> io::Result<&'a [u8]> {
    let length = u32::from_ne_bytes(take(bytes)?) as usize;
    bytes.split_off(..length).ok_or_else(damaged)
}

/// Reads the values of the next frame. Returns `None` if the pipe has been closed.
pub fn read_frame(pipe: &mut impl BufRead) -> io::Result<Option<Vec<Value>>> {
    let mut length = [0; 4];
    if pipe.read_exact(&mut length).is_err() {
        return Ok(None);
    }
    let mut frame = vec![0; u32::from_ne_bytes(length) as usize];
    pipe.read_exact(&mut frame)?;
    let mut bytes = &frame[..];
    let mut values = Vec::new();
    while let Some(kind) = bytes.split_off_first() {
        values.push(match kind {
            b'n' => Value::Nothing,
            b'i' => i64::from_ne_bytes(take(&mut bytes)?).into(),
            b's' => String::from_utf8_lossy(take_sized(&mut bytes)?).into_owned().into(),
            b'l' => Value::Integers(
                take_sized(&mut bytes)?
                    .as_chunks()
                    .0
                    .iter()
                    .map(|bytes| i64::from_ne_bytes(*bytes))
                    .collect(),
            ),
            b'b' => Value::Bytes(take_sized(&mut bytes)?.into()),
            _ => return Err(damaged()),
        });
    }
    Ok(Some(values))
}

fn push_sized(frame: &mut Vec<u8>, kind: u8, bytes: &[u8]) {
    frame.push(kind);
    frame.extend((bytes.len() as u32).to_ne_bytes());
    frame.extend(bytes);
}

fn push(frame: &mut Vec<u8>, value: &Value) {
    match value {
        Value::Nothing => frame.push(b'n'),
        Value::Flag(flag) => frame.push(if *flag { b't' } else { b'f' }),
        Value::Integer(integer) => frame.extend([b'i'].into_iter().chain(integer.to_ne_bytes())),
        Value::Number(number) => frame.extend([b'd'].into_iter().chain(number.to_ne_bytes())),
        Value::Text(text) => push_sized(frame, b's', text.as_bytes()),
        Value::Texts(texts) => {
            push_sized(frame, b'S', texts.iter().flat_map(|text| [text, "\0"]).collect::<String>().as_bytes())
        }
        Value::Bytes(bytes) => push_sized(frame, b'b', bytes),
        Value::Integers(integers) => push_sized(frame, b'l', bytemuck::cast_slice(integers)),
        Value::Several(values) => {
            let mut inner = Vec::new();
            for value in values {
                push(&mut inner, value);
            }
            push_sized(frame, b'm', &inner);
        }
    }
}

/// How a call went.
#[derive(Clone, Copy)]
pub enum Status {
    Done,
    /// The call failed, and the reply's value is the error message.
    Failed,
    /// The script is to end.
    Ending,
}

pub fn reply(status: Status, value: &Value) -> Vec<u8> {
    let mut body = vec![status as u8];
    push(&mut body, value);
    [&(body.len() as u32).to_ne_bytes()[..], &body].concat()
}
