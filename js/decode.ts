import { TokenwayError } from "./errors.js";

const BYTE_ORDER_MARKS = [
  { label: "UTF-8", mark: [0xef, 0xbb, 0xbf] },
  { label: "UTF-16BE", mark: [0xfe, 0xff] },
  { label: "UTF-16LE", mark: [0xff, 0xfe] },
];

const DECLARED_ENCODING = /^\s*<\?xml\s[^>]*?\bencoding\s*=\s*["']([^"']*)["']/;
const DECLARATION_BYTES = 1024;

/**
 * The text of an XML file, in the encoding that its byte order mark or its declaration gives, and otherwise UTF-8.
 *
 * There is no fallback: a wrong guess would change names and conditions unnoticed.
 */
export function decode(bytes: Uint8Array): string {
  const marked = BYTE_ORDER_MARKS.find(({ mark }) => mark.every((byte, index) => bytes[index] === byte));
  const label = marked?.label ?? declaredEncoding(bytes) ?? "UTF-8";
  const text = decodeAs(label, bytes, "whole");
  if (text !== undefined) return text;
  const line = readablePrefix(label, bytes).split("\n").length;
  throw refusal(
    `The file should be ${label}, but line ${line} has bytes that are not. ` +
      `Save it as ${label}, or name its real encoding in the XML declaration, such as encoding="windows-1252".`,
    line,
  );
}

function declaredEncoding(bytes: Uint8Array): string | undefined {
  const label = DECLARED_ENCODING.exec(String.fromCharCode(...bytes.subarray(0, DECLARATION_BYTES)))?.[1];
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

/** Gives `undefined` for bytes that are not in the encoding. A prefix may end in the middle of a character. */
function decodeAs(label: string, bytes: Uint8Array, extent: "whole" | "prefix"): string | undefined {
  const decoder = new TextDecoder(label, { fatal: true });
  try {
    // Always streamed, because some releases of Node otherwise take windows-1252 for Latin-1 and lose "€".
    const text = decoder.decode(bytes, { stream: true });
    return extent === "whole" ? text + decoder.decode() : text;
  } catch {
    return undefined;
  }
}

/** The text before the first bad byte, found by bisection since a decoder does not say where it failed. */
function readablePrefix(label: string, bytes: Uint8Array): string {
  let [text, good, bad] = ["", 0, bytes.length + 1];
  while (bad - good > 1) {
    const middle = Math.floor((good + bad) / 2);
    const decoded = decodeAs(label, bytes.subarray(0, middle), "prefix");
    if (decoded === undefined) bad = middle;
    else [text, good] = [decoded, middle];
  }
  return text;
}

function refusal(message: string, line: number): TokenwayError {
  return new TokenwayError({ code: "invalid-xml", message, line });
}
