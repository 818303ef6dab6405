import { RawModel } from "../pkg/tokenway.js";
import type { Definition, Finding, ProcessInfo } from "../pkg/types.js";
import type { Declaration, Process } from "./author/declarations.js";
import { declarationsUsedBy, definitionOf, isProcess } from "./author/linking.js";
import { checkText, checkUnicode, cross, utf8 } from "./boundary.js";
import { decode } from "./decode.js";
import { writeDefinition } from "./definitions.js";
import { errorOf, invalidArgument, TokenwayError } from "./errors.js";
import { definitionToJson } from "./json.js";
import { Renewable } from "./renewable.js";

/** A BPMN file as text or bytes, a definition, or a process written as code. */
export type Source = Document | Process;

type Document = string | Uint8Array | ArrayBuffer | Definition;

/** A source as the wasm reads it. */
type Content = { isXml: boolean; text: string };

/** The processes of one or more files, with what is wrong in them. */
export interface Model {
  readonly processes: readonly ProcessInfo[];
  /** By file and line. A process with an error among them is refused by whatever would run it. */
  readonly findings: readonly Finding[];
  /** The canonical JSON document of a process. The id may be left out if there is only one that it could mean. */
  definition(processId?: string): Definition;
  /**
   * The text of the file that holds a process, or else of the first source. For a process that came from no file, it
   * writes BPMN that loads with the same fingerprint: with no id, one file of all such processes.
   */
  toXml(processId?: string): string;
}

/** The wasm refuses by exact size. This spares it a copy of what is certainly too large. */
const MAX_LENGTH = 64 * 1024 * 1024;

const FILE_NAME = /^[^<\n]{0,4096}\.(bpmn|xml)$/i;

const raws = new WeakMap<Model, Renewable<RawModel>>();
const declarations = new WeakMap<Model, readonly Declaration[]>();
const modelsOfProcesses = new WeakMap<Process, Model>();

/**
 * Reads BPMN files, definitions or processes; pass an array for models that call each other.
 * A process written as code brings in those of its kind that it calls.
 * It throws only when an input is not BPMN, has not been compiled or is past a limit.
 */
export function load(input: Source | readonly Source[]): Model {
  const given: readonly Source[] = Array.isArray(input) ? input : [input as Source];
  if (given.length === 0) throw errorOf({ code: "invalid-argument", message: "There is nothing to load." });
  const used = declarationsUsedBy(given.filter(isProcess));
  const sources = documentsOf([...given, ...used.filter(isProcess)]);
  const contents: Content[] = [];
  const raw = cross(() => new Renewable(() => contents.reduce(add, new RawModel())));
  for (const [position, source] of sources.entries()) {
    try {
      const content = contentOf(source);
      cross(() => add(raw.current, content));
      contents.push(content);
    } catch (error) {
      raw.free();
      if (error instanceof TokenwayError && sources.length > 1) {
        Object.assign(error, {
          source: position,
          message: `Source ${position + 1} of ${sources.length}: ${error.message}`,
        });
      }
      throw error;
    }
  }
  const texts = contents.map(({ isXml, text }) => (isXml ? text : undefined));
  const checkId = (id: string) => checkText(id, "The process id");
  const model: Model = {
    processes: cross(() => raw.current.processes()),
    findings: cross(() => raw.current.findings()),
    definition: (id) =>
      JSON.parse(
        cross(() => writeDefinition(raw.current.definition(id === undefined ? id : checkId(id)))),
      ) as Definition,
    toXml(id) {
      const source = id === undefined ? 0 : cross(() => raw.current.sourceOf(checkId(id)));
      const written = id === undefined ? [...texts.keys()].filter((it) => texts[it] === undefined) : [source];
      return texts[source] ?? cross(() => raw.current.writeXml(Uint32Array.from(written)));
    },
  };
  raws.set(model, raw);
  declarations.set(model, used);
  return model;
}

/** For whatever takes a process in place of a model. */
export function modelOf(source: Model | Process): Model {
  if (!isProcess(source)) return source;
  const model = modelsOfProcesses.get(source) ?? load(source);
  modelsOfProcesses.set(source, model);
  return model;
}

/** The model's processes that were written as code, and all that they use. */
export function declarationsOf(model: Model): readonly Declaration[] {
  return declarations.get(model) ?? [];
}

/** The wasm's side of a model. */
export function rawModelOf(model: Model): RawModel {
  const raw = raws.get(model);
  if (raw === undefined) throw invalidArgument("The model", "what load() returned", model);
  return raw.current;
}

/** Each process becomes its definition, the first time that it is met. */
function documentsOf(sources: readonly Source[]): Document[] {
  const fingerprints = new Set<string | undefined>();
  return sources.flatMap((source) => {
    if (!isProcess(source)) return [source];
    const definition = definitionOf(source);
    if (fingerprints.has(definition.fingerprint)) return [];
    fingerprints.add(definition.fingerprint);
    return [definition];
  });
}

function add(raw: RawModel, { isXml, text }: Content): RawModel {
  if (isXml) raw.addXml(utf8(text));
  else raw.addDefinition(utf8(text));
  return raw;
}

function contentOf(source: Document): Content {
  if (source instanceof URL || (typeof source === "string" && FILE_NAME.test(source))) {
    const message = "load takes a file's text or bytes, and not its path or URL. Read or fetch the file first.";
    throw errorOf({ code: "invalid-argument", message });
  }
  const content = source instanceof ArrayBuffer ? new Uint8Array(source) : source;
  if (typeof content === "string" || ArrayBuffer.isView(content)) {
    if (content.length > MAX_LENGTH) {
      throw errorOf({ code: "limit-exceeded", message: "The file is past the limit of 64 MiB." });
    }
    return { isXml: true, text: typeof content === "string" ? checkUnicode(content, "The file") : decode(content) };
  }
  // A promise, a response, a blob and a module's namespace all have that tag.
  if (typeof content !== "object" || content === null || Symbol.toStringTag in content) {
    throw invalidArgument("What is loaded", "BPMN text, bytes or a definition", content);
  }
  return { isXml: false, text: definitionToJson(content) };
}
