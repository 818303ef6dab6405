// An engine from its opening to its close, behind the checks that `Engine` makes of each call.

import type { RawEngine } from "../../pkg/tokenway.js";
import type { EngineInput, InstanceResult, Joinable, ReceiptData } from "../../pkg/types.js";
import { errorOf, type TokenwayError } from "../errors.js";
import type { Outgoing } from "../json.js";
import type { Renewable } from "../renewable.js";
import { join } from "./joined.js";
import type { Settings } from "./options.js";
import { type Page, type PageOptions, type PageQuery, readPage } from "./pages.js";
import { Scheduler, sweep } from "./scheduler.js";
import { takeBack } from "./take-back.js";
import { asStoreFailure, closed } from "./turns.js";
import type { Receipt } from "./types.js";

/** Variables come as JSON. */
export class Core {
  readonly #raw: Renewable<RawEngine>;
  readonly #settings: Settings;
  readonly #scheduler: Scheduler;
  #closing: Promise<void> | undefined;
  #isClosed = false;

  constructor(raw: Renewable<RawEngine>, settings: Settings) {
    this.#raw = raw;
    this.#settings = settings;
    this.#scheduler = new Scheduler(raw, settings);
  }

  async open(): Promise<void> {
    const { store, passive, report } = this.#settings;
    try {
      await store.open();
    } catch (error) {
      this.#raw.free();
      throw asStoreFailure(error);
    }
    await this.ask("deploy").catch(async (error) => {
      await this.close(0).catch(() => {});
      throw error;
    });
    if (!passive) await takeBack(this).catch(report);
    // An input that joins a transaction is checked with no look at the store.
    else if (store.join) await this.ask("follow").catch(report);
    this.#scheduler.open();
  }

  ask<T>(input: Outgoing<EngineInput>, variables?: string): Promise<T> {
    this.#checkOpen();
    return this.#scheduler.turns.ask(input, variables);
  }

  page<T extends object>(options: PageOptions, query: PageQuery, hidden?: string): Promise<Page<T>> {
    return readPage<T>(this, options, query, hidden);
  }

  /** Gives an input that is answered with a receipt. */
  async send(input: Outgoing<EngineInput>, variables?: string): Promise<Receipt> {
    const { relay, refusal, ...receipt } = await this.ask<ReceiptData>(input, variables);
    this.#settings.telemetry?.countInput(Object.keys(input)[0] as string, receipt.disposition);
    if (refusal !== undefined) {
      throw Object.assign(errorOf({ code: "not-found", message: refusal }), { disposition: receipt.disposition });
    }
    // If this fails, the rest of the audience is reached from the queue, but the caller's next input could come first.
    while (relay !== undefined && !(await this.ask({ relay })));
    return receipt;
  }

  /** Like `send`, but inside the user's own `transaction` if there is one. */
  sendIn(transaction: object | undefined, input: Outgoing<Joinable>, variables?: string): Promise<Receipt> {
    if (transaction === undefined) return this.send(input, variables);
    const send = () => {
      this.#checkOpen();
      return join(this.#raw.current, this.#settings, transaction, input, variables);
    };
    return send().catch((error: TokenwayError) => {
      // The process may be newer than the models that a passive engine last saw.
      if (error.code !== "not-found" || !this.#settings.passive) throw error;
      return this.ask("follow").then(send);
    });
  }

  ending(instanceId: string, signal: AbortSignal | undefined): Promise<InstanceResult> {
    this.#checkOpen();
    return this.#scheduler.endings.wait(instanceId, signal);
  }

  purgeBefore(time: number): Promise<number> {
    return sweep(this, time);
  }

  async idle(): Promise<void> {
    this.#checkOpen();
    await this.#scheduler.settle(Infinity);
  }

  close(graceMs: number): Promise<void> {
    this.#closing ??= this.#close(graceMs);
    return this.#closing;
  }

  async #close(graceMs: number): Promise<void> {
    // Until then, handlers that are finishing may still call the engine.
    await this.#scheduler.windDown(graceMs);
    this.#isClosed = true;
    try {
      await this.#scheduler.close();
    } finally {
      this.#raw.free();
      await this.#settings.store.close?.();
    }
  }

  #checkOpen(): void {
    if (this.#isClosed) throw closed();
  }
}
