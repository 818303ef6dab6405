// What is kept out of the output: passwords always, and payloads unless --payloads asks for them.

/** The fields that hold a variable's value, or a sentence that may quote one. */
const PAYLOADS = new Set(["variables", "input", "subject", "correlationKey", "message", "failure", "text"]);
/** Their members are named by the model. */
const MODELLED = new Set(["findings", "headers"]);

export const MESSAGES_WITHHELD = "--payloads shows the messages, which may quote values.";

export function withoutPayloads<T>(data: T): T {
  if (Array.isArray(data)) return data.map(withoutPayloads) as T;
  if (typeof data !== "object" || data === null) return data;
  const kept = Object.entries(data).filter(([name]) => !PAYLOADS.has(name));
  return Object.fromEntries(kept.map(([name, it]) => [name, MODELLED.has(name) ? it : withoutPayloads(it)])) as T;
}

/** What is wrong with a stored record may be told by quoting it. */
export function withoutStoredText(message: string): string {
  return message.replace(/( is set aside| is damaged)[.:].*/s, "$1. --payloads shows why.");
}

/** Takes out of a message the passwords in some words. A URL may be mistyped, or stand where a file or an id belongs. */
export function concealerOf(words: string[]): (text: string) => string {
  const found = words.flatMap((word) => [
    /^(?:[^:]*:\/+)?[^:/]*(:.+@)/s.exec(word)?.[1],
    /password\s*(=\s*(?:'[^']*'|[^&\s]+))/i.exec(word)?.[1],
  ]);
  const secrets = found.flatMap((it) => (it === undefined ? [] : [JSON.stringify(it).slice(1, -1), it]));
  return (text) => secrets.reduce((rest, it) => rest.replaceAll(it, it.startsWith(":") ? ":***@" : "=***"), text);
}
