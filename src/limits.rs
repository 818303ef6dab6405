//! The stated limits. Past one, the answer is a quick refusal that names it.

/// The size of one BPMN file or definition document, in bytes of UTF-8.
pub const FILE_BYTES: usize = 64 * 1024 * 1024;
/// Flow nodes and sequence flows in one file.
pub const FILE_ELEMENTS: usize = 200_000;
/// Subprocesses inside one another in one file.
pub const FILE_DEPTH: usize = 256;
/// Event definitions on one flow node.
pub const ELEMENT_EVENTS: usize = 256;
/// What the expressions and findings of one file are reckoned to take once it is compiled, in bytes of memory.
pub const COMPILED_BYTES: usize = 512 * 1024 * 1024;
/// The nesting of an expression, and of a variable's value.
pub const VALUE_DEPTH: usize = 100;
/// The variables of one call, and a value that an expression computes, in bytes of JSON.
pub const VALUE_BYTES: usize = 16 * 1024 * 1024;
/// Members of one multi-instance activity.
pub const LOOP_MEMBERS: u32 = 1_000_000;
/// Scopes inside one another at run time.
pub const SCOPE_DEPTH: u32 = 10_000;
/// Tasks, waits, scopes and incidents that one instance has at once.
pub const OPEN_WORK: usize = 3_500_000;
/// The checkpoint of one instance of an engine, in bytes of JSON.
pub const CHECKPOINT_BYTES: usize = 512 * 1024 * 1024;
/// The memory in use, of the wasm's 4 GiB, past which no simulation moves. The rest is for stopping cleanly.
pub const MEMORY_MIB: usize = 2560;
/// The records that one commit of an engine writes, in bytes. They cross as one text, and V8 has none of 512 MiB.
pub const COMMIT_BYTES: usize = 400 * 1024 * 1024;
/// Element visits without waiting. Expression steps draw on the same budget.
pub const VISITS_WITHOUT_WAITING: u32 = 1_500_000;
/// Timers that fire in one advance of a simulation's clock.
pub const TIMERS_IN_ONE_ADVANCE: u32 = 1_000_000;
/// Events in the trace of one instance. The last then says that the trace was cut short.
pub const TRACE_EVENTS: usize = 4_000_000;
/// A saved simulation, in bytes of JSON.
pub const SAVED_BYTES: usize = 256 * 1024 * 1024;
/// The id of an engine's instance, in bytes of UTF-8.
pub const ID_BYTES: usize = 1024;
/// Messages that wait in the inbox of one instance.
pub const INBOX_MESSAGES: usize = 1000;
/// The most that the `maxStates` of a check may be.
pub const CHECKED_STATES: u32 = 5_000_000;
/// Runs in one batch.
pub const BATCH_RUNS: u32 = 10_000_000;
/// Tasks, events and choices in one run of a batch.
pub const STEPS_IN_ONE_RUN: u32 = 2_000_000;
/// Instances in one run of a batch.
pub const INSTANCES_IN_ONE_RUN: usize = 1000;
