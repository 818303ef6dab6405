//! Who should or may do a task, from the vendors' settings and from BPMN's resource roles.

use super::{
    reader::Reader,
    tag::{Namespace, Tag, filled},
    template,
};
use crate::model::Task;

pub fn read<'a>(reader: &mut Reader<'_, 'a>, holder: Tag<'a>, task: &mut Task) {
    let zeebe = reader.extension(holder, Namespace::Zeebe, "assignmentDefinition");
    let settings = [
        ("assignee", &mut task.assignee),
        ("candidateUsers", &mut task.candidate_users),
        ("candidateGroups", &mut task.candidate_groups),
    ];
    for (name, setting) in settings {
        let activiti = reader.setting(holder, Namespace::Activiti, name).map(template::from_activiti);
        *setting =
            zeebe.and_then(|zeebe| zeebe.attribute(name)).map(template::from_zeebe).or(activiti).or(setting.take());
    }
    if task.assignee.is_none() {
        let performer = holder.all("humanPerformer").find_map(expression_of);
        task.assignee = performer.map(|name| argument_of("user(", &name).unwrap_or(&name).to_owned());
    }
    for owners in holder.all("potentialOwner").filter_map(expression_of) {
        for owner in entries(&owners) {
            match argument_of("user(", owner) {
                Some(user) => append(reader, &mut task.candidate_users, user),
                None => append(reader, &mut task.candidate_groups, argument_of("group(", owner).unwrap_or(owner)),
            }
        }
    }
    // Flowable takes a resource for a group. Camunda's files name one beside their own settings, and mean only those.
    if task.assignee.is_none() && task.candidate_users.is_none() && task.candidate_groups.is_none() {
        for reference in holder.all("potentialOwner").filter_map(|role| role.child("resourceRef")) {
            let Some(id) = reference.text() else { continue };
            let name = reader.index.find(reference, &id).and_then(Tag::name_or_id).unwrap_or(&id);
            if reader.report.afford(name.len()) {
                append(reader, &mut task.candidate_groups, &template::from_activiti(name));
            }
        }
    }
}

fn expression_of(role: Tag) -> Option<String> {
    let assignment = role.child("resourceAssignmentExpression")?;
    assignment.child("formalExpression").or_else(|| assignment.child("expression"))?.text()
}

/// Splits `user(a), group(b), c` at the commas that are not part of an expression.
fn entries(owners: &str) -> impl Iterator<Item = &str> {
    let mut depth = usize::from(owners.starts_with('='));
    let separates = move |character| {
        match character {
            '(' | '{' => depth += 1,
            ')' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == ',' && depth == 0
    };
    owners.split(separates).filter_map(filled)
}

fn argument_of<'t>(opening: &str, entry: &'t str) -> Option<&'t str> {
    filled(entry.strip_prefix(opening)?.strip_suffix(')')?)
}

fn append(reader: &mut Reader, list: &mut Option<String>, name: &str) {
    match list {
        None => *list = Some(name.to_owned()),
        Some(names) if names.starts_with('=') || name.starts_with('=') => {
            reader.defect("conflicting-settings", "has other candidates beside a FEEL expression for them".to_owned());
        }
        Some(names) => names.extend([",", name]),
    }
}
