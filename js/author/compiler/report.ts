import type { Node } from "@babel/types";
import type { Diagnostic, SourceFile } from "./types.js";

/** What is wrong, and what to write instead. */
export type Refusal = Pick<Diagnostic, "code" | "reason" | "instead">;

interface Position {
  line: number;
  /** From 0, as the parser counts. */
  column: number;
}

const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/;

/** The diagnostics of one compilation. A refusal never stops it, so that all are found at once. */
export class Report {
  readonly #found: Diagnostic[] = [];
  readonly #lines = new Map<SourceFile, string[]>();

  get count(): number {
    return this.#found.length;
  }

  refuse(source: SourceFile, node: Node, refusal: Refusal): void {
    this.refuseAt(source, node.loc?.start ?? { line: 1, column: 0 }, (node.end ?? 0) - (node.start ?? 0), refusal);
  }

  refuseAt(source: SourceFile, { line, column }: Position, span: number, { code, reason, instead }: Refusal): void {
    const lines = this.#lines.get(source) ?? source.text.split(LINE_BREAK);
    this.#lines.set(source, lines);
    const sourceLine = lines[line - 1] ?? "";
    const length = Math.max(1, Math.min(span, sourceLine.length - column));
    this.#found.push({ code, file: source.file, line, column: column + 1, sourceLine, length, reason, instead });
  }

  /** Takes back those that were found since there were `count`. */
  withdraw(count: number): Diagnostic[] {
    return this.#found.splice(count);
  }

  /** By file and position. What was read twice is reported once. */
  diagnostics(): Diagnostic[] {
    const keyOf = ({ file, line, column, code, reason }: Diagnostic) => [file, line, column, code, reason].join("\n");
    const distinct = [...new Map(this.#found.map((found) => [keyOf(found), found])).values()];
    return distinct.sort(
      (a, b) => Number(a.file > b.file) - Number(a.file < b.file) || a.line - b.line || a.column - b.column,
    );
  }
}

/** `a`, `b` or `c`. */
export function listed(names: readonly string[], conjunction = "or"): string {
  const quoted = names.map((name) => `\`${name}\``);
  return quoted.length < 2 ? quoted.join("") : `${quoted.slice(0, -1).join(", ")} ${conjunction} ${quoted.at(-1)}`;
}
