//! A state stored in parts, so that a step in a wide scope writes only what it has touched.
//!
//! A narrow state is one part: its JSON. One with many or large things in it is wide, and keeps these in pages instead:
//!
//! | Name | Holds |
//! |---|---|
//! | `t` page | Tokens, without their lists |
//! | `c` page | The compensation log |
//! | `l` token, page | The outputs of a loop, or what a compensation has yet to undo |
//! | `l` token `i` | The collection of a loop |
//!
//! A page of the log or of a list is cut around each large record, and each piece has the number of its first.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::json::{Stored, damaged};
use super::{Compensable, CompensationRun, Loop, Role, State, Token};
use crate::Error;
use crate::collections::{List, PAGE, Table, pages_of};
use crate::graph::Graph;
use crate::json::{Parts, Sealed, Shelf, numbered, parts_under, write};
use crate::value::Value;

/// The most that the values of one list or log may take in a narrow state, which each step writes whole.
const NARROW_BYTES: usize = 1024;

impl State {
    /// Writes what has changed since the last call, under names that begin with `name`.
    pub(crate) fn shelve(&mut self, name: &str, shelf: &mut dyn Shelf) {
        if self.is_narrow() {
            if self.tokens.table_mut().journal.close() {
                shelf.remove(name);
            }
            return shelf.put(name.to_owned(), self.to_json());
        }
        let tokens = self.tokens.table_mut();
        let touched = tokens.journal.take().filter(|_| shelf.has(name));
        let is_whole = touched.is_none();
        let touched = touched.unwrap_or_else(|| tokens.iter().map(|(id, _)| id).collect());
        for &id in &touched {
            shelve_lists(tokens.peek_mut(id), &numbered(&format!("{name}l"), id), is_whole, shelf);
        }
        for page in pages_of(touched.into_iter()) {
            let bare: Vec<_> = tokens.page(page).map(|(id, token)| (id, without_lists(token))).collect();
            shelve_page(&format!("{name}t"), page, &bare, shelf);
        }
        self.shelve_log(&format!("{name}c"), is_whole, shelf);
        shelf.put(name.to_owned(), self.bare().write());
    }

    /// Reads what [`shelve`](Self::shelve) wrote, if it wrote anything under `name`.
    pub(crate) fn unshelve(graph: &Graph, name: &str, parts: &Parts) -> Result<Option<Self>, Error> {
        let Some(json) = parts.get(name) else { return Ok(None) };
        let mut stored = Stored::read(json)?;
        let is_wide = parts_under(parts, name).len() > 1;
        if is_wide {
            let mut tokens = Table::default();
            for (id, mut token) in read_pages::<(u64, Token)>(parts, &format!("{name}t"))? {
                unshelve_lists(&mut token, &numbered(&format!("{name}l"), id), parts)?;
                tokens.insert(id, token);
            }
            (stored.tokens, stored.compensables) = (Cow::Owned(tokens), read_pages(parts, &format!("{name}c"))?);
        }
        let mut state = Self::from_stored(graph, stored)?;
        if is_wide {
            state.tokens.table_mut().journal.take();
            state.compensables.table_mut().map(|log| log.journal.take());
        }
        Ok(Some(state))
    }

    fn is_narrow(&self) -> bool {
        let values = |values: &[Value]| {
            values.len() <= PAGE as usize
                && values.iter().try_fold(NARROW_BYTES, |room, it| it.room_after(room)).is_some()
        };
        let is_light = |token: &Token| match &token.role {
            Role::Loop(progress) => values(&progress.outputs) && progress.items.as_ref().is_none_or(|it| values(it)),
            Role::Run(run) => run.remaining.len() <= PAGE as usize && are_light(run.remaining.iter()),
            _ => true,
        };
        self.tokens.table().len() + self.compensables.len() <= PAGE as usize
            && are_light(self.compensables.iter())
            && self.tokens.iter().all(|(_, token)| is_light(token))
    }

    fn shelve_log(&mut self, name: &str, is_whole: bool, shelf: &mut dyn Shelf) {
        let Some(log) = self.compensables.table_mut() else { return shelf.remove(name) };
        let touched = log.journal.take().filter(|_| !is_whole).unwrap_or_else(|| {
            shelf.remove(name);
            log.iter().map(|(id, _)| id).collect()
        });
        for page in pages_of(touched.iter().copied()) {
            shelve_pieces(name, page, log.page(page).collect(), &touched, shelf);
        }
    }
}

/// What a log or a list holds.
trait Record: Serialize {
    fn is_large(&self) -> bool;
}

impl Record for Value {
    fn is_large(&self) -> bool {
        Self::is_large(self)
    }
}

impl Record for Compensable {
    fn is_large(&self) -> bool {
        !are_light([self].into_iter())
    }
}

fn are_light<'a>(mut entries: impl Iterator<Item = &'a Compensable>) -> bool {
    entries.try_fold(NARROW_BYTES, |room, entry| entry.locals.room_after(room)).is_some()
}

fn without_lists(token: &Token) -> Token {
    let role = match &token.role {
        Role::Loop(progress) => {
            let (outcomes, standing) = (progress.outcomes.clone(), progress.standing.clone());
            Role::Loop(Box::new(Loop { items: None, outputs: List::default(), outcomes, standing, ..**progress }))
        }
        Role::Run(run) => {
            let releases = run.releases.clone();
            Role::Run(Box::new(CompensationRun { remaining: List::default(), releases, ..**run }))
        }
        other => other.clone(),
    };
    Token { role, ..*token }
}

fn shelve_lists(token: Option<&mut Token>, name: &str, is_whole: bool, shelf: &mut dyn Shelf) {
    match token.map(|token| &mut token.role) {
        Some(Role::Loop(progress)) => {
            let is_new = shelve_list(&mut progress.outputs, name, is_whole, shelf);
            if let Some(items) = progress.items.as_ref().filter(|_| is_new) {
                shelf.put(format!("{name}i"), write(items));
            }
        }
        Some(Role::Run(run)) => drop(shelve_list(&mut run.remaining, name, is_whole, shelf)),
        Some(_) => {}
        None => shelf.remove(name),
    }
}

/// Says whether it had to write the whole list.
fn shelve_list<T: Record>(list: &mut List<T>, name: &str, is_whole: bool, shelf: &mut dyn Shelf) -> bool {
    let touched = list.journal.take().filter(|_| !is_whole);
    let is_whole = touched.is_none();
    let touched = touched.unwrap_or_else(|| (0..list.len() as u64).collect());
    for page in pages_of(touched.iter().copied()) {
        shelve_pieces(name, page, (page * PAGE..).zip(list.page(page)).collect(), &touched, shelf);
    }
    is_whole
}

/// Writes a page, but for its large records that are not among the `touched`, which are in order.
fn shelve_pieces<T: Record>(name: &str, page: u64, records: Vec<(u64, &T)>, touched: &[u64], shelf: &mut dyn Shelf) {
    let mut pieces = records.chunk_by(|(_, one), (_, next)| !one.is_large() && !next.is_large()).peekable();
    for number in page * PAGE..(page + 1) * PAGE {
        match pieces.next_if(|piece| piece[0].0 == number) {
            Some([(_, only)]) if only.is_large() && touched.binary_search(&number).is_err() => {}
            piece => {
                let records = piece.unwrap_or_default().iter().map(|(_, record)| record);
                shelve_page(name, number, &records.collect::<Vec<_>>(), shelf);
            }
        }
    }
}

fn unshelve_lists(token: &mut Token, name: &str, parts: &Parts) -> Result<(), Error> {
    match &mut token.role {
        Role::Loop(progress) => {
            progress.items =
                parts.get(&*format!("{name}i")).map(|json| read(json)).transpose()?.map(|it| Arc::new(it.into()));
            progress.outputs.append(read_pages(parts, name)?);
            progress.outputs.journal.take();
        }
        Role::Run(run) => {
            run.remaining.append(read_pages(parts, name)?);
            run.remaining.journal.take();
        }
        _ => {}
    }
    Ok(())
}

/// Writes one page of a collection. An empty page is no part.
pub(crate) fn shelve_page<T: Serialize>(name: &str, page: u64, records: &[T], shelf: &mut dyn Shelf) {
    let name = numbered(name, page);
    if records.is_empty() { shelf.remove(&name) } else { shelf.put(name, write(&records)) }
}

/// The records of all the pages under `name`, in order.
pub(crate) fn read_pages<T: DeserializeOwned>(parts: &Parts, name: &str) -> Result<Vec<T>, Error> {
    let mut records = Vec::new();
    for (_, json) in parts_under(parts, name).into_iter().filter(|(page, _)| page.starts_with(char::is_uppercase)) {
        records.append(&mut read(json)?);
    }
    Ok(records)
}

fn read<T: DeserializeOwned>(json: &str) -> Result<Vec<T>, Error> {
    serde_json::from_str(json).map_err(|cause| damaged(&cause.to_string()))
}
