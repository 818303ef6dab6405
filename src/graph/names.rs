//! Variables with fixed names: those that the interpreter supplies to conditions, and those that a process written as
//! code shares with whatever runs it, which `docs/lowering.md` lists.

/// At a complex gateway: the incoming flows that hold a token.
pub const ACTIVATION_COUNT: &str = "activationCount";
/// At a complex gateway: whether it has yet to fire.
pub const WAITING_FOR_START: &str = "waitingForStart";
/// In the condition of a standard loop: the passes so far.
pub const LOOP_COUNTER: &str = "loopCounter";
/// In a member of a multi-instance activity: its position, from 0.
pub const LOOP_INDEX: &str = "loopIndex";

/// In the completion condition of a multi-instance activity: a count of its members.
#[derive(Clone, Copy)]
pub enum Counter {
    All,
    Completed,
    Active,
    Terminated,
}

impl Counter {
    /// The counter that has this name in BPMN or in Camunda 7.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name.strip_prefix("numberOf").or_else(|| name.strip_prefix("nrOf"))? {
            "Instances" => Self::All,
            "CompletedInstances" => Self::Completed,
            "ActiveInstances" => Self::Active,
            "TerminatedInstances" => Self::Terminated,
            _ => return None,
        })
    }
}

/// What every name that is not one of the process's start variables begins with. By itself, it is all of those.
pub const INPUT: &str = "$";
/// The value of a process, a branch, an item or a pass.
pub const RETURN: &str = "$$return";
/// The position of a branch in its fork.
pub const BRANCH: &str = "$$branch";
/// The message that a guard looks at.
pub const VALUE: &str = "$$value";
/// The address of the instance.
pub const SELF: &str = "$$self";
/// What a handler gets.
pub const TASK_INPUT: &str = "$$input";
/// What a transition is of.
pub const SUBJECT: &str = "$$subject";
/// In the result of some work: a list that holds its value, which may be any, or else nothing.
pub const RESULT: &str = "$$result";
/// In a message: where the reply goes.
pub const REQUEST: &str = "$$request";
