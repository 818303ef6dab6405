// Moves the tokens of a recording on a diagram of its own.

import { signal } from "@preact/signals";
import type { TokenOverlay } from "tokenway/bpmn-js";
import type { Sheet } from "../diagram/atlas.js";
import { Surface } from "../diagram/surface.js";
import { Tokens } from "../diagram/tokens.js";
import { createViewer } from "../diagram/viewer.js";
import { attempt } from "../notices.js";
import type { Frame, Recording } from "./recording.js";

export class Playback {
  readonly surface = new Surface(createViewer());
  /** The number of frames that have been shown. */
  readonly position = signal(0);
  readonly isPlaying = signal(false);
  readonly sheet = signal<Sheet | undefined>(undefined);
  readonly #recording: Recording;
  readonly #tokens: Tokens;
  /** Counts what the user has asked for, so that playing stops when something else is. */
  #requests = 0;

  constructor(recording: Recording) {
    this.#recording = recording;
    this.#tokens = new Tokens(this.surface.viewer.get<TokenOverlay>("tokens"), signal(recording.atlas));
  }

  async open(holder: HTMLElement): Promise<void> {
    const { atlas, status } = this.#recording;
    this.surface.viewer.attachTo(holder);
    await this.enter(atlas.sheetOfProcess(status.processId) ?? atlas.sheets[0]);
  }

  close(): void {
    this.pause();
    this.surface.destroy();
  }

  async enter(sheet: Sheet | undefined): Promise<void> {
    const file = sheet && this.#recording.files[sheet.file];
    if (!file || sheet === this.sheet.peek()) return;
    this.sheet.value = sheet;
    await attempt("The diagram could not be drawn", () => this.surface.show(file.xml, sheet));
  }

  pause(): void {
    this.#requests++;
    this.isPlaying.value = false;
  }

  async seek(position: number): Promise<void> {
    this.pause();
    const frame = this.#recording.frames[position - 1];
    this.position.value = position;
    this.#showUntil(position);
    if (frame) await this.#follow(frame);
  }

  async step(): Promise<void> {
    this.pause();
    await this.#advance();
  }

  async play(): Promise<void> {
    const { length } = this.#recording.frames;
    if (this.position.peek() === length) this.position.value = 0;
    const request = ++this.#requests;
    this.isPlaying.value = true;
    while (request === this.#requests && this.position.peek() < length) await this.#advance();
    if (request === this.#requests) this.pause();
  }

  async #advance(): Promise<void> {
    const [position, request] = [this.position.peek(), this.#requests];
    const frame = this.#recording.frames[position];
    if (!frame) return;
    this.position.value = position + 1;
    await this.#follow(frame);
    if (request !== this.#requests) return this.#showUntil(this.position.peek());
    this.#showUntil(position, frame.attempt);
    await this.#tokens.play(frame.beat);
  }

  /** A restart begins on an empty diagram. */
  #showUntil(position: number, attempt = this.#recording.frames[position - 1]?.attempt): void {
    const frames = this.#recording.frames.slice(0, position).filter((frame) => frame.attempt === attempt);
    this.#tokens.show(frames.flatMap(({ beat }) => beat));
  }

  /** Turns to another diagram if nothing of the frame happens on this one. */
  async #follow({ beat }: Frame): Promise<void> {
    const sheets = beat.flatMap((event) => this.#recording.atlas.sheetOf(event) ?? []);
    if (!sheets.some((sheet) => sheet === this.sheet.peek())) await this.enter(sheets.at(-1));
  }
}
