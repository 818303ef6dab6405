//! Makes and calls function values (DMN 10.3.2.13).

use std::mem;
use std::sync::Arc;

use super::names::Frame;
use super::{CALL_COST, Evaluator};
use crate::expr::datum::{Closure, ContextBuilder, Datum};
use crate::expr::failure::{Failure, Outcome, invalid};
use crate::expr::tree::{Argument, Lambda};

impl Evaluator<'_> {
    /// Copies the locals that the body mentions. Variables are still read only when the body reaches them.
    #[inline(never)]
    pub(super) fn closure(&mut self, lambda: &Arc<Lambda>) -> Outcome {
        let mut captured = ContextBuilder::new(self.budget);
        self.budget.charge(lambda.captures.len() as u64)?;
        for name in &lambda.captures {
            if let Some(value) = self.local(name)? {
                captured.insert(name, value)?;
            }
        }
        Ok(Datum::Function(Arc::new(Closure { lambda: lambda.clone(), captured: captured.into_context() })))
    }

    #[inline(never)]
    pub(super) fn invoke(&mut self, callee: &Datum, arguments: &[Argument]) -> Outcome {
        let parameters = &closure_of(callee)?.lambda.parameters;
        self.budget.charge(arguments.len() as u64 / 2)?;
        let mut values = vec![Datum::Null; arguments.len()];
        for (index, Argument { name, value }) in arguments.iter().enumerate() {
            let position = name.as_ref().map_or(Ok(index), |name| {
                self.budget.charge(parameters.len() as u64 * (1 + name.len() as u64 / 32))?;
                let position = parameters.iter().position(|(parameter, _)| parameter == name);
                values.resize(parameters.len(), Datum::Null);
                position.ok_or_else(|| invalid!("the function has no parameter `{name}`"))
            })?;
            values[position] = self.evaluate(value)?;
        }
        self.apply_function(callee, &values)
    }

    /// Calls a function value with its arguments in order.
    #[inline(never)]
    pub fn apply_function(&mut self, callee: &Datum, arguments: &[Datum]) -> Outcome {
        let Closure { lambda, captured } = closure_of(callee)?;
        self.check_arguments(lambda, arguments)?;
        self.descend()?;
        let caller_base = mem::replace(&mut self.base, self.frames.len());
        self.enter(Frame::Captured(captured.clone()));
        if let Some(name) = &lambda.name {
            self.enter(Frame::Named(name.clone(), callee.clone()));
        }
        for ((name, _), argument) in lambda.parameters.iter().zip(arguments) {
            self.enter(Frame::Named(name.clone(), argument.clone()));
        }
        let result = self.evaluate(&lambda.body);
        self.frames.truncate(mem::replace(&mut self.base, caller_base));
        self.depth -= 1;
        result
    }

    fn check_arguments(&self, lambda: &Lambda, arguments: &[Datum]) -> Outcome<()> {
        self.budget.charge(CALL_COST)?;
        if arguments.len() != lambda.parameters.len() {
            return Err(invalid!("a function of {} parameters was given {}", lambda.parameters.len(), arguments.len()));
        }
        for ((name, expected), argument) in lambda.parameters.iter().zip(arguments) {
            if !expected.admits(argument, self.budget)? {
                return Err(invalid!("the parameter `{name}` cannot be {}", argument.describe()));
            }
        }
        Ok(())
    }
}

fn closure_of(callee: &Datum) -> Outcome<&Closure> {
    match callee {
        Datum::Function(closure) => Ok(closure),
        Datum::Null => Err(invalid!("expected a function, but found null")),
        other => Err(Failure::mismatch("a function", other)),
    }
}
