import type { BlockStatement, Statement } from "@babel/types";
import { type Frame, isolated, isReachable, leave } from "../frame.js";
import { isIdle, namesDeclaredIn } from "../source/syntax.js";
import { lowerConst } from "./const.js";
import { lowerExpressionStatement } from "./expression.js";
import { lowerIf } from "./if.js";
import { lowerReturn } from "./return.js";
import { lowerSwitch } from "./switch.js";
import { lowerThrow } from "./throw.js";
import { lowerTry } from "./try.js";
import { refuseStatement } from "./unsupported.js";

export function lowerBlock(block: BlockStatement, outer: Frame): void {
  const names = outer.names.inner();
  names.reserve(namesDeclaredIn(block));
  lowerStatements(block.body, { ...outer, names });
}

export function lowerStatements(statements: readonly Statement[], reached: Frame): void {
  let frame = reached;
  for (const statement of statements.filter((it) => !isIdle(it))) {
    if (!isReachable(frame)) {
      // Many end every arm of a switch with one, even after a return.
      if (statement.type === "BreakStatement" && !statement.label) continue;
      if (frame === reached) {
        frame.names.refuse(
          statement,
          "unreachable-code",
          "No path leads here.",
          "Remove it, or the `return` or `throw` before it.",
        );
      }
      frame = isolated(frame);
    }
    lowerStatement(statement, frame);
  }
}

export function lowerStatement(statement: Statement, frame: Frame): void {
  if (statement.type === "BlockStatement") lowerBlock(statement, frame);
  else if (statement.type === "VariableDeclaration") lowerConst(statement, frame);
  else if (statement.type === "ExpressionStatement") lowerExpressionStatement(statement, frame);
  else if (statement.type === "IfStatement") lowerIf(statement, frame);
  else if (statement.type === "SwitchStatement") lowerSwitch(statement, frame);
  else if (statement.type === "ReturnStatement") lowerReturn(statement, statement.argument ?? undefined, frame);
  else if (statement.type === "ThrowStatement") lowerThrow(statement, frame);
  else if (statement.type === "TryStatement") lowerTry(statement, frame);
  else if (statement.type === "BreakStatement" && !statement.label) frame.breaks?.push(leave(frame));
  else if (!isIdle(statement)) refuseStatement(statement, frame);
}
