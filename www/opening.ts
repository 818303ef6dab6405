// The ways in which a model or a scenario comes to the page. Whatever fails leaves the current work alone.

import { signal } from "@preact/signals";
import { checkScenario, playScenario } from "tokenway";
import { compilationOf } from "./code/compilation.js";
import { BLANK, FIRST_EXAMPLE } from "./examples/index.js";
import { openHistory, withoutHistories } from "./history/recording.js";
import { attempt, notice, tell, warn } from "./notices.js";
import { kept, lastKept } from "./project/library.js";
import { bytesOfBase64, isModelLink, readLink } from "./project/link.js";
import { type Code, newProject, type Project, STEP_LIMIT, withRunSetAside } from "./project/project.js";
import {
  type Drawing,
  digestOf,
  drawingOf,
  isCode,
  projectOf,
  readFile,
  type Source,
  titleOfCode,
} from "./project/read.js";
import { reportLeftOut } from "./project/reports.js";
import { counted } from "./words.js";
import type { Workbench } from "./workbench.js";

const SERVED = "tokenway.served";

/** The name of the file that is being read and laid out. */
export const opening = signal<string | undefined>(undefined);

export const firstProject = (): Project => lastKept() ?? FIRST_EXAMPLE;

/** Opens a project afresh. What was done with it before stays among its earlier runs. */
export function openAfresh(bench: Workbench, project: Project): void {
  const before = kept(project.id);
  const { earlier, breakpoints, batch } = before ? withRunSetAside(before) : project;
  notice.value = undefined;
  bench.open({ ...project, earlier, breakpoints, batch, inputs: { ...before?.inputs, ...project.inputs } });
}

/** Code that does not compile opens all the same, to be mended, with the diagram that it came with if it has one. */
export function openCode(bench: Workbench, code: Code, given: Partial<Project> = {}): Promise<boolean> {
  return whileOpening(code.name, async () => {
    const { xml } = await compilationOf(code);
    const drawing = xml === undefined ? undefined : await drawingOf(code, xml);
    const files = drawing ? [drawing.file] : given.files?.length ? given.files : BLANK.files;
    const id = `opened:${digestOf([code.name, code.text])}`;
    const drawn = { ...code, digest: drawing?.digest ?? code.digest };
    openAfresh(bench, newProject({ id, title: titleOfCode(code), ...given, files, code: drawn }));
    if (drawing) reportLeftOut(drawing);
  });
}

/** Models that come together may call each other, and a scenario that comes with them is played on them. */
export async function openFiles(bench: Workbench, files: File[]): Promise<void> {
  const [scenario, second] = files.filter(({ name }) => /\.json$/i.test(name));
  if (second) return warn("Only one scenario or history can be opened at a time", "None of the files was opened.");
  const models = files.filter(({ name }) => !/\.json$/i.test(name));
  await attempt("The file could not be read", async () => {
    const read = async (file: File) => ({ name: file.name, content: new Uint8Array(await file.arrayBuffer()) });
    if (models.length > 0 && !(await openModels(bench, await Promise.all(models.map(read))))) return;
    if (!scenario || (await openHistory(await scenario.text()))) return;
    await openScenario(bench, scenario.name, await scenario.text());
  });
}

export const isPastedCode = (text: string) => !/^\s*[<{]/.test(text) && text.includes("defineProcess");

export function openPasted(bench: Workbench, text: string): Promise<boolean> {
  if (text.trimStart().startsWith("{")) return openScenario(bench, "The pasted scenario", text);
  return openModels(bench, [{ name: isPastedCode(text) ? "pasted.ts" : "pasted.bpmn", content: text }]);
}

export async function openLink(bench: Workbench): Promise<void> {
  const { hash } = location;
  if (!isModelLink(hash)) return;
  // With the fragment gone, a reload keeps the user's edits.
  history.replaceState(null, "", location.pathname + location.search);
  await attempt("The link could not be opened", async () => {
    const { files, code, settings, batch, ...rest } = await readLink(hash);
    const shared = { ...rest, settings: { ...settings, stepLimit: limited(settings.stepLimit) } };
    const sources = files.map(({ name, xml }) => ({ name, content: xml }));
    const isOpen = await (code ? openCode(bench, code, { ...shared, files }) : openModels(bench, sources, shared));
    if (isOpen && Object.keys(batch).length > 0) bench.update({ batch });
  });
}

/** `tokenway playground FILE` serves its files in place of an empty list. A reload opens them only if they changed. */
export async function openServedFiles(bench: Workbench): Promise<void> {
  await attempt("The served file could not be read", async () => {
    const response = await fetch("opened.json");
    if (!response.ok) throw new Error(await response.text());
    const files = (await response.json()) as { name: string; base64: string }[];
    if (files.length === 0 || sessionStorage.getItem(SERVED) === digestOf(files)) return;
    const sources = await withoutHistories(files.map(({ name, base64 }) => ({ name, content: bytesOfBase64(base64) })));
    if (sources.length > 0 && (await openModels(bench, sources))) sessionStorage.setItem(SERVED, digestOf(files));
  });
}

/** Reads one file, or says what went wrong. */
export async function readReporting(source: Source): Promise<Drawing | undefined> {
  let result: Drawing | undefined;
  await whileOpening(source.name, async () => {
    result = await readFile(source);
  });
  return result;
}

async function whileOpening(name: string, action: () => Promise<void>): Promise<boolean> {
  opening.value = name;
  const isOpen = await attempt(`${name} could not be opened`, action);
  opening.value = undefined;
  return isOpen;
}

async function openModels(bench: Workbench, sources: Source[], changes: Partial<Project> = {}): Promise<boolean> {
  const code = sources.find(isCode);
  if (code && sources.length > 1) {
    warn(`${code.name} must be opened by itself`, "Here, processes that call each other go in one TypeScript file.");
    return false;
  }
  if (code) {
    const { name, content } = code;
    return openCode(bench, { name, text: typeof content === "string" ? content : new TextDecoder().decode(content) });
  }
  const results = [];
  for (const source of sources) {
    const result = await readReporting(source);
    if (!result) return false;
    results.push(result);
  }
  const files = results.map(({ file }) => file);
  const isOpen = await attempt("The files could not be opened", () =>
    openAfresh(bench, { ...projectOf(files), ...changes }),
  );
  for (const result of results) reportLeftOut(result);
  return isOpen;
}

function openScenario(bench: Workbench, name: string, text: string): Promise<boolean> {
  return attempt(`${name} could not be replayed`, () => {
    const scenario = checkScenario(JSON.parse(text));
    const { steps, now } = scenario;
    const stepLimit = limited(scenario.stepLimit);
    const result = playScenario(bench.model.peek(), { ...scenario, stepLimit });
    if (!result.passed && result.step === 0 && result.error) {
      throw new Error(`${result.error.message} It is for ${[scenario.model].flat().join(" and ")}: open that first.`);
    }
    bench.playScenario(scenario, { now, stepLimit });
    if (result.passed) return tell(`Replaying ${counted(steps.length, "step")}`, "Every expectation holds.");
    const differences = result.differences.map(
      ({ what, expected, found }) =>
        `${what}: expected ${JSON.stringify(expected)}, found ${JSON.stringify(found) ?? "nothing"}.`,
    );
    warn(`The scenario fails at step ${result.step + 1}`, result.error?.message ?? differences.join("\n"));
  });
}

/** What comes from elsewhere may lower the page's limit, but not raise it. */
const limited = (stepLimit = STEP_LIMIT) => Math.min(stepLimit, STEP_LIMIT);
