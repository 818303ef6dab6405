//! Beginning each kind of work. All is evaluated before anything is stored, so an incident can simply begin it again.

use std::sync::Arc;

use super::mappings::Vantage;
use super::{Activation, Attempt, Item};
use crate::graph::{CallWork, Policy, TaskWork, Template, TimerType, TimerValue, Work};
use crate::instance::library::GraphId;
use crate::instance::unit::{Incident, MessageWait, Question, Scope, Stage, TaskDetails, Timer};
use crate::instance::variables::merge;
use crate::instance::{Effect, IncidentCode, Sending, Unit, WorkId, check_input};
use crate::interpreter::{Entry, Fault, FaultCode, Handle, Input, State, TokenId};
use crate::limits::{CHECKPOINT_BYTES, MEMORY_MIB, OPEN_WORK, SCOPE_DEPTH};
use crate::time::{Period, Schedule};
use crate::value::{Object, Value};

/// What the copy takes in memory, at the eight bytes that a unit of the budget stands for.
const UNITS_PER_COPIED_VARIABLE: u64 = 5;

/// How work goes on, once its inputs and its own expressions have their values.
enum Plan {
    Wait(Stage),
    Timer(Timer),
    /// With whether it has just fired, and so must first turn false.
    Watch(bool),
    Finish(Object),
    /// A subprocess, or with its variables a called process.
    Run(GraphId, Entry, Option<Object>),
    Resume(Handle),
    Release(Handle, TokenId),
    Hold(Box<Incident>),
    Send(Sending),
    Cut,
}

impl Activation<'_> {
    pub(super) fn begin(&mut self, id: WorkId) {
        let (plan, locals) = match self.plan(id) {
            Ok(Some(planned)) => planned,
            Ok(None) => return,
            Err(incident) => return self.raise(id, incident),
        };
        if let Some((unit, locals)) = self.instance.units.get_mut(id).zip(locals) {
            unit.locals = locals;
        }
        match plan {
            Plan::Wait(stage) => self.set_stage(id, stage),
            Plan::Timer(timer) => self.arm_timer(id, timer),
            Plan::Send(sending) => self.begin_sending(id, sending),
            Plan::Cut => {
                let (schedule, now) = (Schedule::after(Period::default()), self.runtime.now);
                self.set_stage(
                    id,
                    Stage::Timer(Box::new(Timer { schedule, armed_at: now, occurrence: 0, due: Some(now) })),
                );
            }
            Plan::Watch(has_fired) => self.watch(id, has_fired),
            Plan::Finish(variables) => self.finish(id, variables.into()),
            Plan::Run(graph, entry, variables) => self.run(id, graph, entry, variables),
            Plan::Resume(handle) => self.resume(id, &handle),
            Plan::Release(handle, token) => self.release(id, &handle, token),
            Plan::Hold(incident) => {
                self.set_stage(id, Stage::Idle);
                self.raise(id, incident);
            }
        }
    }

    pub(super) fn arm_timer(&mut self, id: WorkId, timer: Timer) {
        if timer.due.is_some_and(|due| due <= self.runtime.now) {
            match self.instance.policy(self.library, id) {
                Some(Policy { ranked: true, .. }) => self.runtime.effects.push(Effect::Overdue(id)),
                _ => self.runtime.agenda.push_back(Item::Fire(id)),
            }
        }
        self.set_stage(id, Stage::Timer(Box::new(timer)));
    }

    /// The plan for pending work, and its locals if they have changed.
    fn plan(&self, id: WorkId) -> Attempt<Option<(Plan, Option<Object>)>> {
        let Some(unit) = self.instance.units.get(id) else { return Ok(None) };
        let Stage::Pending(input) = &unit.stage else { return Ok(None) };
        let input = input.as_deref();
        if let Some(Input::Resume(handle)) = input {
            return Ok(Some((Plan::Resume(handle.clone()), None)));
        }
        if !matches!(input, Some(Input::Incident(..) | Input::Release(..))) {
            self.check_size(unit)?;
        }
        let planned = self.map_inputs(unit, input).and_then(|locals| {
            Ok((self.plan_work(id, &self.vantage(unit, locals.as_ref().unwrap_or(&unit.locals)), input)?, locals))
        });
        planned.or_else(|incident| Ok((self.ask_instead(unit, incident)?, None))).map(Some)
    }

    fn plan_work(&self, id: WorkId, vantage: &Vantage, input: Option<&Input>) -> Attempt<Plan> {
        Ok(match (&vantage.unit.binding(self.library).work, input) {
            (Work::Task(task), _) => Plan::Wait(Stage::Task(task_details(vantage, task)?)),
            (Work::Script(work), _) => {
                let value = vantage.optional("its script", Some(&work.script))?;
                Plan::Finish(work.result_variable.clone().zip(value).into_iter().collect())
            }
            (Work::SubProcess(work), _) => {
                self.check_room(vantage)?;
                let entry =
                    if let Some(&Input::StartElement(start)) = input { Entry::Trigger(start) } else { Entry::Default };
                Plan::Run(self.library.body(vantage.unit.graph, &work.body), entry, None)
            }
            (Work::Call(call), _) => self.plan_call(id, vantage, call)?,
            (Work::ThrowMessage, _) => match vantage.unit.policy(self.library) {
                Some(policy) => Plan::Send(self.plan_sending(id, vantage, policy)?),
                None => Plan::Finish(Object::new()),
            },
            (Work::Cut, _) if self.runtime.is_durable => Plan::Cut,
            (Work::Timer(work), _) => work.timer.as_ref().map_or(Ok(ASK), |timer| self.plan_timer(vantage, timer))?,
            (Work::Message(message), _) => {
                let name = vantage.text("its message name", message.message.as_ref())?;
                let key = vantage.text("its correlation key", message.correlation_key.as_ref())?;
                Plan::Wait(Stage::Message(Box::new(MessageWait { name, key })))
            }
            (Work::Signal(signal), _) => {
                Plan::Wait(Stage::Signal(vantage.text("its signal name", signal.signal.as_ref())?))
            }
            (Work::Condition(work), _) if work.condition.is_some() => Plan::Watch(input.is_some()),
            (Work::Condition(_) | Work::Trigger, _) => ASK,
            (_, Some(Input::Options { options, several })) => {
                Plan::Wait(Stage::Question(Some(Box::new(Question { options: options.clone(), several: *several }))))
            }
            (_, Some(Input::Assign(name, value))) => {
                value.check_limits().map_err(|error| vantage.failure("its output collection", &error))?;
                Plan::Finish([(name.clone(), value.clone())].into_iter().collect())
            }
            (_, Some(Input::Incident(fault, _))) => Plan::Hold(Box::new(fault.clone()).into()),
            (_, Some(Input::Release(handle, token))) => Plan::Release(handle.clone(), *token),
            (Work::AwaitCompensation, _) => Plan::Wait(Stage::Idle),
            _ => Plan::Finish(Object::new()),
        })
    }

    fn plan_call(&self, id: WorkId, vantage: &Vantage, call: &CallWork) -> Attempt<Plan> {
        self.check_room(vantage)?;
        let Some(target) = vantage.text("the process to call", call.process.as_ref())? else { return Ok(ASK) };
        let cannot = |reason: &str| {
            let message = format!("{} calls {target:?}. {reason}", vantage.describe());
            Incident::new(IncidentCode::StartFailed, message)
        };
        let process = self.library.find(&target).ok_or_else(|| cannot("That process is not in the model."))?;
        let graph = self.library.entry(process).map_err(|error| cannot(&error.message))?;
        let policy = vantage.unit.policy(self.library);
        let mut variables = vantage.variables("its input", policy.and_then(|policy| policy.payload.as_ref()))?;
        if call.passes_all {
            variables = self.instance.variables_from(vantage.view.frame).into_owned();
            merge(&mut variables, vantage.locals());
            self.runtime.budget.spend(variables.len() as u64 * UNITS_PER_COPIED_VARIABLE);
        }
        for assignment in &call.passes {
            let assigned = vantage.assign(assignment, &variables)?;
            variables.extend(assigned);
        }
        check_input(self.library.graph(graph), &variables).map_err(|error| cannot(&error.message))?;
        if policy.and_then(|policy| policy.child.as_ref()).is_some_and(|child| child.detached) {
            return Ok(Plan::Send(Sending::Start { process: target, variables, parent: self.instance.reply_to(id) }));
        }
        Ok(Plan::Run(graph, Entry::Default, Some(variables)))
    }

    fn plan_timer(&self, vantage: &Vantage, timer: &TimerValue) -> Attempt<Plan> {
        let schedule = match &timer.schedule {
            Some(schedule) => schedule.clone(),
            None if vantage.graph.is_authored() => authored_schedule(vantage, timer)?,
            None => {
                let text = vantage.text("its time", Some(&timer.value))?.unwrap_or_default();
                timer.timer_type.read(&text).map_err(|error| vantage.failure("its time", &error))?
            }
        };
        let now = self.runtime.now;
        let has_fired = self.instance.last_point.as_ref().is_some_and(|last| last.has_fired(vantage.unit, now));
        let occurrence = u32::from(has_fired && schedule.occurrence(now, 0) == Some(now));
        let due = schedule.occurrence(now, occurrence);
        if due.is_none() && timer.timer_type != TimerType::Cycle {
            return Err(vantage.fault(FaultCode::LimitExceeded, "is due beyond the end of the calendar."));
        }
        Ok(Plan::Timer(Timer { schedule, armed_at: now, occurrence, due }))
    }

    /// In a sketch, work that cannot be worked out from the variables is one more thing to ask the caller about.
    fn ask_instead(&self, unit: &Unit, incident: Box<Incident>) -> Attempt<Plan> {
        match unit.binding(self.library).work {
            _ if !self.library.is_sketch() || incident.code == IncidentCode::LimitExceeded => Err(incident),
            Work::Task(_) | Work::Script(_) => Ok(Plan::Wait(Stage::Task(None))),
            Work::Call(_) | Work::Timer(_) | Work::Message(_) | Work::Signal(_) => Ok(ASK),
            _ => Err(incident),
        }
    }

    /// An instance that keeps growing, with or without waits, must stop before it takes all the memory that there is.
    fn check_size(&self, unit: &Unit) -> Attempt {
        let excess = if self.instance.units.len() > OPEN_WORK {
            format!("its instance is past the limit of {OPEN_WORK} pieces of open work")
        } else if self.runtime.stored_bytes > CHECKPOINT_BYTES {
            format!("its instance is past the limit of {} MiB in its store", CHECKPOINT_BYTES >> 20)
        } else if self.runtime.is_out_of_memory() {
            format!("the memory in use is past the limit of {MEMORY_MIB} MiB")
        } else {
            return Ok(());
        };
        let predicate = format!("cannot start, as {excess}.");
        Err(self.vantage(unit, &unit.locals).fault(FaultCode::LimitExceeded, &predicate))
    }

    /// Recursion has no merge for the interpreter to stop at, so its limits are checked here.
    fn check_room(&self, vantage: &Vantage) -> Attempt {
        if self.instance.scope(vantage.unit.scope).is_some_and(|scope| scope.depth >= SCOPE_DEPTH) {
            let predicate = format!("is past the limit of {SCOPE_DEPTH} scopes inside one another.");
            return Err(vantage.fault(FaultCode::LimitExceeded, &predicate));
        }
        if self.runtime.budget.is_spent() {
            return Err(Fault::of_budget(vantage.graph, vantage.unit.node, &self.runtime.budget).into());
        }
        Ok(())
    }

    fn run(&mut self, id: WorkId, graph: GraphId, entry: Entry, variables: Option<Object>) {
        let depth =
            self.instance.units.get(id).and_then(|unit| self.instance.scope(unit.scope)).map_or(0, |it| it.depth);
        let written = variables.as_ref().map(|_| Box::default());
        let state = State::without_history(self.library.graph(graph));
        let child = Scope { written, ..Scope::new(graph, Some(state), depth + 1, variables.unwrap_or_default()) };
        self.enter(id, Box::new(child), Stage::Scope, entry);
    }

    /// The finished scope, with its variables and what it retains in turn, moves under the work that compensates it.
    fn resume(&mut self, id: WorkId, handle: &Handle) {
        let retained = WorkId::of(handle).and_then(|old| Some((old, self.instance.units.get_mut(old)?)));
        let Some((old, locals, Some(child))) =
            retained.map(|(old, it)| (old, std::mem::take(&mut it.locals), it.child.take()))
        else {
            return self.report(id, &[]);
        };
        self.tear_down(old);
        for (_, &inner) in child.units.0.iter() {
            if let Some(unit) = self.instance.units.get_mut(inner) {
                unit.scope = id;
            }
        }
        if let Some(unit) = self.instance.units.get_mut(id) {
            unit.locals = locals;
        }
        self.enter(id, child, Stage::Undoing, Entry::Compensate);
    }

    fn enter(&mut self, id: WorkId, child: Box<Scope>, stage: Stage, entry: Entry) {
        let Some(unit) = self.instance.units.get_mut(id) else { return };
        unit.child = Some(child);
        let pending = std::mem::replace(&mut unit.stage, stage);
        if let Err(error) = self.start_scope(id, entry) {
            if let Some(unit) = self.instance.units.get_mut(id) {
                (unit.child, unit.stage) = (None, pending);
            }
            self.raise(id, Incident::new(IncidentCode::StartFailed, error.message));
        }
    }

    fn release(&mut self, id: WorkId, handle: &Handle, token: TokenId) {
        let waiting = WorkId::of(handle).and_then(|scope| self.instance.scope(scope)?.units.0.get(token).copied());
        self.report(id, &[]);
        if let Some(waiting) = waiting {
            self.report(waiting, &[]);
        }
    }
}

const ASK: Plan = Plan::Wait(Stage::Question(None));

/// Code may also give a time or a duration in milliseconds.
fn authored_schedule(vantage: &Vantage, timer: &TimerValue) -> Attempt<Schedule> {
    let value = vantage.value("its time", &timer.value)?;
    let Some(schedule) = timer.timer_type.schedule_of(&value, true) else {
        let predicate = format!("needs ISO 8601 text or milliseconds for its time, but got {}.", value.type_name());
        return Err(vantage.fault(FaultCode::ExpressionFailed, &predicate));
    };
    schedule.map_err(|error| vantage.failure("its time", &error))
}

fn task_details(vantage: &Vantage, task: &TaskWork) -> Attempt<Option<Box<TaskDetails>>> {
    let TaskWork { task_type, assignee, candidate_users, candidate_groups, .. } = task;
    if task_type.fixed().is_some() && [assignee, candidate_users, candidate_groups].iter().all(|it| it.is_none()) {
        return Ok(None);
    }
    Ok(Some(Box::new(TaskDetails {
        task_type: vantage.text("its type", Some(task_type))?.unwrap_or_default(),
        assignee: names(vantage, "its assignee", assignee.as_ref(), false)?.pop().map(Arc::from),
        candidate_users: names(vantage, "its candidate users", candidate_users.as_ref(), true)?,
        candidate_groups: names(vantage, "its candidate groups", candidate_groups.as_ref(), true)?,
    })))
}

/// Nobody for null. If there may be `several`, they are a list, or text with commas.
fn names(vantage: &Vantage, role: &str, template: Option<&Template>, several: bool) -> Attempt<Vec<String>> {
    let name = |value: &Value| match value {
        Value::Text(text) => Ok(text.to_string()),
        Value::Number(_) => Ok(value.to_string()),
        other => Err(vantage
            .fault(FaultCode::ExpressionFailed, &format!("needs a name for {role}, but got {}.", other.type_name()))),
    };
    match template.map(|template| vantage.value(role, template)).transpose()?.unwrap_or_default() {
        Value::Null => Ok(Vec::new()),
        Value::List(items) if several => items.iter().map(name).collect(),
        Value::Text(text) if several => {
            Ok(text.split(',').map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned).collect())
        }
        single => Ok(vec![name(&single)?]),
    }
}
