// What the page has to tell the user.

import { signal } from "@preact/signals";
import { TokenwayError } from "tokenway";

export interface Notice {
  /** Good news fades. A problem stays until it is dismissed. */
  tone: "done" | "problem";
  title: string;
  detail?: string | undefined;
  action?: { label: string; run(): void } | undefined;
}

export const notice = signal<Notice | undefined>(undefined);

export function tell(title: string, detail?: string): void {
  notice.value = { tone: "done", title, detail };
}

export function warn(title: string, detail?: string, action?: Notice["action"]): void {
  notice.value = { tone: "problem", title, detail, action };
}

export function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const line = error instanceof TokenwayError && !/\bline \d/i.test(error.message) ? error.line : undefined;
  return line ? `Line ${line}: ${error.message}` : error.message;
}

/** Runs what the user asked for, says why if it fails, and gives whether it succeeded. */
export async function attempt(failure: string, action: () => unknown): Promise<boolean> {
  try {
    await action();
    return true;
  } catch (error) {
    warn(failure, reasonOf(error));
    return false;
  }
}
