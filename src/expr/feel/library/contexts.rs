//! Contexts, and JSON text.

use crate::error::ErrorCode;
use crate::expr::Budget;
use crate::expr::datum::{Context, ContextBuilder, Datum, List, ListBuilder};
use crate::expr::failure::{Failure, Outcome, invalid};
use crate::expr::function::{Call, Function, function};
use crate::limits::VALUE_DEPTH;
use crate::value::{Value, excerpt};

pub static FUNCTIONS: &[Function] = &[
    function("get value(m,key)", get_value),
    function("get value(context,key)", get_value),
    function("get value(context,keys)", get_value),
    function("get entries(m)", get_entries),
    function("get entries(context)", get_entries),
    function("context(entries)", from_entries),
    function("context put(context,keys,value)", put),
    function("context put(context,key,value)", |call| call.text(1).and_then(|_| put(call))),
    function("put(context,key,value)", put),
    function("context merge(contexts*)", merge),
    function("put all(contexts*)", merge),
    function("to json(value)", to_json),
    function("from json(value)", from_json),
];

fn get_value(call: &mut Call) -> Outcome {
    let mut found = Datum::Context(call.context(0)?.clone());
    for key in call.whole_list(1)?.iter() {
        let key = key.text()?;
        call.budget.charge_text(key.len())?;
        found = if let Datum::Context(context) = &found { context.get(key) } else { None }.unwrap_or(Datum::Null);
    }
    Ok(found)
}

fn get_entries(call: &mut Call) -> Outcome {
    let (key_name, value_name, mut entries) = ("key".into(), "value".into(), ListBuilder::new(call.budget));
    for (key, value) in call.context(0)?.entries(call.budget)? {
        let mut entry = ContextBuilder::new(call.budget);
        entry.insert(&key_name, Datum::Text(key))?;
        entry.insert(&value_name, value)?;
        entries.push(entry.finish())?;
    }
    Ok(entries.finish())
}

fn from_entries(call: &mut Call) -> Outcome {
    let mut context = ContextBuilder::new(call.budget);
    for entry in call.list(0)?.iter() {
        let part = |name| entry.context()?.get(name).ok_or_else(|| invalid!("an entry has no `{name}`"));
        let key = part("key")?.text()?.clone();
        if context.get(&key).is_some() {
            return Err(invalid!("the key \"{}\" occurs twice", excerpt(&key)));
        }
        context.insert(&key, part("value")?)?;
    }
    Ok(context.finish())
}

fn put(call: &mut Call) -> Outcome {
    let path = call.list(1)?;
    if path.len() > VALUE_DEPTH {
        return Err(Failure::too_deep());
    }
    put_at(Some(call.context(0)?), &path, 0, call.any(2), call.budget)
}

/// A copy of `context` with `value` at the rest of `path` from `index`. Contexts that are missing on the way are made.
fn put_at(context: Option<&Context>, path: &List, index: usize, value: &Datum, budget: &Budget) -> Outcome {
    let key = path.get(index).ok_or_else(|| invalid!("the path has no keys"))?.text()?.clone();
    let mut copy = ContextBuilder::new(budget);
    context.map(|context| copy.extend(context)).transpose()?;
    let entry = if index + 1 == path.len() {
        value.clone()
    } else {
        let inner = copy.get(&key).filter(|inner| !inner.is_null()).map(Datum::context).transpose()?;
        put_at(inner, path, index + 1, value, budget)?
    };
    copy.insert(&key, entry).map(|()| copy.finish())
}

fn merge(call: &mut Call) -> Outcome {
    let mut merged = ContextBuilder::new(call.budget);
    call.items()?.iter().try_for_each(|context| merged.extend(context.context()?))?;
    Ok(merged.finish())
}

fn to_json(call: &mut Call) -> Outcome {
    let json = call.any(0).to_value(call.budget)?.to_string();
    call.budget.charge(json.len() as u64 / 2)?;
    call.new_text(&json)
}

fn from_json(call: &mut Call) -> Outcome {
    let json = call.text(0)?;
    call.budget.charge(2 * json.len() as u64)?;
    Value::from_json(json).map(Datum::from).map_err(|error| match error.code {
        ErrorCode::LimitExceeded => Failure::too_deep(),
        _ => invalid!("\"{}\" is not JSON", excerpt(json)),
    })
}
