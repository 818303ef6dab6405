//! Every file in `tests/scenarios`, played natively. `docs/scenarios.md` has the format.

#![cfg(not(target_arch = "wasm32"))]

use std::fs;
use std::path::Path;

use serde::Deserialize;
use tokenway::graph::Mode;
use tokenway::instance::{BusinessError, Completion, Selector, Status};
use tokenway::simulation::{Options, RunId, Simulation, Start};
use tokenway::time::Period;
use tokenway::value::Object;
use tokenway::{Error, Model};

/// It has the keys that the files use. Any other is refused, so that none is passed over.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Scenario {
    name: String,
    model: String,
    #[serde(default)]
    sketch: bool,
    steps: Vec<Step>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Step {
    start: Option<String>,
    complete: Option<String>,
    choose: Option<String>,
    error: Option<String>,
    message: Option<String>,
    signal: Option<String>,
    advance: Option<String>,
    set: Option<Object>,
    resolve: Option<String>,
    trigger: Option<String>,
    activate: Option<Vec<String>>,
    variables: Object,
    loop_index: Option<u32>,
    outcomes: Option<Vec<String>>,
    code: String,
    correlation_key: Option<String>,
    run: Option<String>,
    expect: Option<Expectation>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Expectation {
    status: Option<Status>,
    tasks: Option<Vec<String>>,
    incidents: Option<usize>,
    variables: Object,
}

#[test]
fn every_scenario_passes() {
    play_all(false);
}

#[test]
fn every_scenario_passes_when_restored_after_each_step() {
    play_all(true);
}

fn play_all(is_restoring: bool) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scenarios");
    let paths = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths.filter(|path| path.to_string_lossy().ends_with(".scenario.json")).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let scenario: Scenario = serde_json::from_str(&fs::read_to_string(&path).unwrap())
            .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let model = Model::from_xml(&fs::read_to_string(folder.join(&scenario.model)).unwrap()).unwrap();
        play(&model, &scenario, is_restoring);
    }
}

fn play(model: &Model, scenario: &Scenario, is_restoring: bool) {
    let options = Options { mode: if scenario.sketch { Mode::Sketch } else { Mode::Strict }, ..Options::default() };
    let mut simulation = Simulation::new(model, options).unwrap();
    let mut started = None;
    for (number, step) in (1..).zip(&scenario.steps) {
        let place = format!("{}, step {number}: {}", scenario.model, scenario.name);
        take(&mut simulation, step, &mut started).unwrap_or_else(|error| panic!("{place}\n{error}"));
        if is_restoring {
            simulation = Simulation::restore(model, &simulation.save().unwrap(), options).unwrap();
        }
        if let Some(expectation) = &step.expect {
            check(&simulation, subject(&simulation, step, started), expectation, &place);
        }
    }
}

/// The instance that the step names, else the one that a step last started, else the newest.
fn subject(simulation: &Simulation, step: &Step, started: Option<RunId>) -> RunId {
    let named = |id: &String| simulation.runs().find(|&run| simulation.id_of(run) == *id);
    step.run.as_ref().map_or(started.or(simulation.runs().last()), named).expect("The instance exists.")
}

fn take(simulation: &mut Simulation, step: &Step, started: &mut Option<RunId>) -> Result<(), Error> {
    let variables = step.variables.clone();
    match step {
        Step { start: Some(process), .. } => *started = Some(simulation.start(process, variables, Start::default())?),
        Step { message: Some(name), .. } => _ = simulation.publish(name, step.correlation_key.as_deref(), variables)?,
        Step { signal: Some(name), .. } => _ = simulation.broadcast(Some(name), variables)?,
        Step { advance: Some(duration), .. } => simulation.advance(Period::parse(duration)?)?,
        _ => act_on(simulation, subject(simulation, step, *started), step)?,
    }
    Ok(())
}

fn act_on(simulation: &mut Simulation, run: RunId, step: &Step) -> Result<(), Error> {
    let at = |id| Selector::Element(id, step.loop_index);
    let variables = step.variables.clone();
    let completion = Completion { variables: variables.clone(), outcomes: step.outcomes.clone() };
    match step {
        Step { complete: Some(id), .. } | Step { choose: Some(id), .. } => simulation.complete(run, at(id), completion),
        Step { error: Some(id), .. } => {
            simulation.throw_error(run, at(id), BusinessError { code: step.code.clone(), message: None, variables })
        }
        Step { set: Some(variables), .. } => simulation.set_variables(run, None, variables.clone()),
        Step { resolve: Some(id), .. } => simulation.resolve(run, at(id), completion),
        Step { trigger: Some(id), .. } => simulation.trigger(run, at(id), variables),
        Step { activate: Some(ids), .. } => simulation.activate_elements(run, ids.clone()),
        _ => panic!("A step has no action."),
    }
}

fn check(simulation: &Simulation, run: RunId, expected: &Expectation, place: &str) {
    let (instance, library) = (simulation.instance(run).unwrap(), simulation.library());
    if let Some(status) = expected.status {
        assert_eq!(instance.status(), status, "{place}");
    }
    if let Some(mut tasks) = expected.tasks.clone() {
        let mut found: Vec<_> = instance.tasks(library).map(|task| task.element_id).collect();
        tasks.sort();
        found.sort_unstable();
        assert_eq!(found, tasks, "{place}");
    }
    if let Some(count) = expected.incidents {
        assert_eq!(instance.incidents(library).count(), count, "{place}");
    }
    for (name, value) in expected.variables.iter() {
        assert_eq!(instance.variables().get(name), Some(value), "{name} in {place}");
    }
}
