// The bytes of an XML file as text. The file states its encoding (XML 1.0, 4.3.3), and nothing is guessed.

import { TokenwayError } from "./errors.js";

const UTF_16_MARKS = new Map([
  ["\xfe\xff", "UTF-16BE"],
  ["\xff\xfe", "UTF-16LE"],
]);

/** It does not match after the byte order mark of UTF-8, so that decides too. */
const DECLARED_ENCODING = /^\s*<\?xml\s[^>]*?\bencoding\s*=\s*["']([^"']*)["']/;

export function decode(bytes: Uint8Array): string {
  const head = String.fromCharCode(...bytes.subarray(0, 1024));
  const label = UTF_16_MARKS.get(head.slice(0, 2)) ?? declaredIn(head) ?? "UTF-8";
  const decoder = new TextDecoder(label, { fatal: true });
  try {
    // Streamed, because some releases of Node otherwise take windows-1252 for Latin-1 and lose "€".
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    const [readable = ""] = new TextDecoder(label).decode(bytes).split("\ufffd", 1);
    const line = readable.split(/\r\n?|\n/).length;
    throw refusal(
      `The file should be ${label}, but line ${line} has bytes that are not. ` +
        `Save it as ${label}, or name its real encoding in the XML declaration, such as encoding="windows-1252".`,
      line,
    );
  }
}

function declaredIn(head: string): string | undefined {
  const label = DECLARED_ENCODING.exec(head)?.[1];
  // The declaration has just been read at one byte a character, which UTF-16 does not allow.
  if (label !== undefined && canonicalName(label).startsWith("utf-16")) {
    throw refusal(`The file declares ${label}, but is not written in it. Declare its real encoding, such as UTF-8.`, 1);
  }
  return label;
}

function canonicalName(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    throw refusal(`The file declares the unknown encoding "${label}". Save it as UTF-8, and declare that.`, 1);
  }
}

function refusal(message: string, line: number): TokenwayError {
  return new TokenwayError({ code: "invalid-xml", message, line });
}
