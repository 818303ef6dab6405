//! What only a Rust caller of the simulation does. Its behaviour is tested in `tests/simulation` and by the scenarios.

use tokenway::instance::{Completion, IncidentCode, Selector, Status};
use tokenway::simulation::{Options, RunId, Simulation, Start};
use tokenway::value::Object;
use tokenway::{ErrorCode, Model};

fn started(content: &str, options: Options) -> (Simulation, RunId) {
    let xml = format!(
        r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="main">{content}</process></definitions>"#
    );
    let mut simulation = Simulation::new(&Model::from_xml(&xml).unwrap(), options).unwrap();
    let run = simulation.start("main", Object::new(), Start::default()).unwrap();
    (simulation, run)
}

fn with_jobs() -> Options {
    Options { jobs: true, ..Options::default() }
}

#[test]
fn each_open_task_is_offered_once_oldest_first() {
    let (mut simulation, run) = started(r#"<task id="a"/><task id="b"/><task id="c"/>"#, with_jobs());
    simulation.complete(run, Selector::Element("b", None), Completion::default()).unwrap();
    let jobs: Vec<_> = std::iter::from_fn(|| simulation.next_job()).collect();
    let instance = simulation.instance(run).unwrap();
    let ids: Vec<_> =
        jobs.iter().map(|job| instance.task(simulation.library(), job.work).unwrap().element_id).collect();
    assert_eq!(ids, ["a", "c"]);
}

#[test]
fn no_job_is_offered_unless_asked_for() {
    assert!(started(r#"<task id="a"/>"#, Options::default()).0.next_job().is_none());
}

#[test]
fn a_failed_job_is_offered_again_once_resolved() {
    let (mut simulation, run) = started(r#"<task id="a"/>"#, with_jobs());
    let job = simulation.next_job().unwrap();
    simulation.fail(job, "It is down.");
    let codes: Vec<_> = simulation.instance(run).unwrap().incidents(simulation.library()).map(|it| it.code).collect();
    assert_eq!((codes, simulation.is_open(job)), (vec![IncidentCode::HandlerFailed], false));

    simulation.resolve(run, Selector::Work(job.work), Completion::default()).unwrap();
    assert_eq!(simulation.next_job().map(|it| it.work), Some(job.work));
    simulation.complete(run, Selector::Work(job.work), Completion::default()).unwrap();
    assert_eq!(simulation.instance(run).unwrap().status(), Status::Completed);
}

#[test]
fn a_run_that_does_not_exist_is_refused() {
    let (mut simulation, _) = started(r#"<task id="a"/>"#, Options::default());
    let refusal = simulation.complete(RunId(u32::MAX), Selector::Element("a", None), Completion::default());
    assert_eq!(refusal.unwrap_err().code, ErrorCode::NotFound);
}

#[test]
fn the_deepest_scopes_fit_a_small_stack() {
    let recurse = || {
        let (simulation, run) = started(r#"<callActivity id="again" calledElement="main"/>"#, Options::default());
        simulation.instance(run).unwrap().incidents(simulation.library()).map(|it| it.code).collect::<Vec<_>>()
    };
    let thread = std::thread::Builder::new().stack_size(256 * 1024).spawn(recurse).unwrap();
    assert_eq!(thread.join().unwrap(), [IncidentCode::LimitExceeded]);
}
