// Writes calls: of methods, of global functions, and of a callback's own functions.

import type { Node } from "@babel/types";
import type { Refusal } from "../report.js";
import { bare, type Call, isMember, type Member, nameOf } from "../source/syntax.js";
import { inspect, write } from "./expression.js";
import { FUNCTIONS, METHODS, type Signature } from "./library.js";
import { writeItem } from "./literals.js";
import { dotted, extend, writeSubject } from "./members.js";
import { globalNameOf, isVariable } from "./names.js";
import { checkPower } from "./operators.js";
import { COMPUTED_CALL, REPLACER, UNKNOWN_FUNCTION, unknownMethod, wrongArguments } from "./refusals.js";
import type { Scope } from "./scope.js";
import { primary, type Written } from "./written.js";

export function writeCall(node: Call, scope: Scope): Written {
  const [callee, global] = [bare(node.callee), globalNameOf(node.callee, scope)];
  if (global === undefined && isMember(callee)) return writeMethodCall(node, callee, scope);
  const signature = global === undefined ? undefined : FUNCTIONS.get(global);
  if (global !== undefined && signature) return writeGlobalCall(node, global, signature, scope);
  const subject = writeFunction(callee, "A call", scope);
  const items = node.arguments.map((item) =>
    item.type === "SpreadElement" ? writeItem(item, scope) : write(item, scope).text,
  );
  return extend(subject, node, `${node.optional ? "?." : ""}(${items.join(", ")})`, "unknown");
}

function writeGlobalCall(node: Call, name: string, signature: Signature, scope: Scope): Written {
  const [first, second] = node.arguments;
  if (name === "Math.pow" && first && second) checkPower(node, first, second, scope);
  if (name === "JSON.stringify" && second && /^(Array|ArrowFunction)Expression$/.test(bare(second).type)) {
    return refuseCall(node, second, REPLACER, scope);
  }
  const kind = signature.gives === "receiver" ? "unknown" : signature.gives;
  return primary(name + writeArguments(node, name, signature, scope), kind);
}

function writeMethodCall(node: Call, callee: Member, scope: Scope): Written {
  const [subject, name] = [writeSubject(callee, scope), nameOf(callee.property, callee.computed)];
  const isCutOff = node.type === "CallExpression" && callee.type === "OptionalMemberExpression";
  if (name === undefined || node.optional || isCutOff) return refuseCall(node, callee, COMPUTED_CALL, scope);
  const method = METHODS.get(name);
  if (!method) return refuseCall(node, callee.property, unknownMethod(name, subject.kind), scope);
  scope.expect(callee.property, subject.kind, method.receivers, `\`${name}\``);
  const suffix = dotted(callee, name) + writeArguments(node, name, method, scope);
  return extend(subject, callee, suffix, method.gives === "receiver" ? subject.kind : method.gives);
}

function refuseCall(call: Call, culprit: Node, refusal: Refusal, scope: Scope): Written {
  const refused = scope.refuse(culprit, refusal);
  inspect(call.arguments, scope);
  return refused;
}

function writeArguments(node: Call, name: string, signature: Signature, scope: Scope): string {
  const [[fewest, most], given] = [signature.counts, node.arguments.length];
  const hasSpread = node.arguments.some((item) => item.type === "SpreadElement");
  if (hasSpread ? Number.isFinite(most) : given < fewest || given > most) {
    return refuseCall(node, node, wrongArguments(name, signature), scope).text;
  }
  const items = node.arguments.map((item, index) => {
    if (index === signature.callback) return writeFunction(item, `\`${name}\``, scope).text;
    return index === signature.replacer ? write(item, scope).text : writeItem(item, scope);
  });
  return `(${items.join(", ")})`;
}

/** What `user` will call. */
function writeFunction(node: Node, user: string, scope: Scope): Written {
  if (isVariable(node, scope)) return scope.refuse(node, UNKNOWN_FUNCTION);
  const written = write(node, scope);
  scope.expect(node, written.kind, ["function"], user);
  return written;
}
