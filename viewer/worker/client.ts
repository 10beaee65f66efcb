// The page's end of a worker.

import type { Diagnostic } from 'relicmesh';
import { CORE, PIPELINE, SELECT } from 'relicmesh/toolkit';
import type { Library } from '../library/library.js';
import type { OnProgress } from './progress.js';
import { type Call, type Failure, type Method, type Reply, type Result, STOP } from './protocol.js';
import type { Service } from './service.js';

export class WorkerError extends Error {
  readonly diagnostic?: Diagnostic;

  constructor({ message, diagnostic }: Failure) {
    super(message);
    this.diagnostic = diagnostic;
  }

  /** Whether a server that has stopped would explain an error. It also serves the worker's own code. */
  static mayBeOffline(error: unknown): boolean {
    return !(error instanceof WorkerError && error.diagnostic && error.diagnostic.code !== CORE.FILE_UNREADABLE.code);
  }

  /** An archive with many models, or with none, is sound but has nothing to show. */
  get isSound(): boolean {
    const { code } = this.diagnostic ?? {};
    return code === SELECT.AMBIGUOUS.code || code === PIPELINE.NO_MODEL.code;
  }
}

/** The call gave way to other work. */
export class Cancelled extends Error {}

interface PendingCall extends Call {
  resolve(value: unknown): void;
  reject(error: Error): void;
}

/** Runs calls one at a time, in order. */
export class WorkerClient {
  #worker?: Worker;
  #library?: Library;
  /** The first is being worked on. */
  #calls: PendingCall[] = [];

  constructor(private readonly onProgress?: OnProgress) {}

  /** A worker never asks again for a module that it could not fetch, so after that it has to start `afresh`. */
  setLibrary(library: Library, afresh = false): void {
    if (afresh) this.#end(new Cancelled('It was cancelled.'));
    this.cancel();
    this.#library = library;
    if (this.#worker) this.#sendLibrary(library);
  }

  call<Name extends Method>(method: Name, ...args: Parameters<Service[Name]>): Promise<Result<Name>> {
    if (!this.#worker) this.#start();
    return new Promise((resolve, reject) => this.#enqueue({ method, args, resolve, reject }));
  }

  /** A parser cannot be interrupted, so a busy worker is ended, and the next call starts another. */
  cancel(): void {
    if (this.#calls.some(({ method }) => method !== 'setLibrary')) this.#end(new Cancelled('It was cancelled.'));
  }

  /** Unlike `cancel`, it lets the call end by itself, so that no file is left half written. */
  askToStop(): void {
    this.#worker?.postMessage(STOP);
  }

  #start(): void {
    this.#worker = new Worker('worker.js', { type: 'module' });
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>): void => this.#receive(data);
    this.#worker.onmessageerror = (): void => this.#end(new Error('The model is too large for this browser.'));
    this.#worker.onerror = ({ message }): void => this.#end(new Error(message || 'The reader could not be started.'));
    if (this.#library) this.#sendLibrary(this.#library);
  }

  #sendLibrary(library: Library): void {
    // If this fails, so does the call after it, which has someone to tell.
    this.#enqueue({ method: 'setLibrary', args: [library], resolve() {}, reject() {} });
  }

  #end(reason: Error): void {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { reject } of this.#calls.splice(0)) reject(reason);
  }

  #enqueue(call: PendingCall): void {
    if (this.#calls.push(call) === 1) this.#sendNext();
  }

  #sendNext(): void {
    const [next] = this.#calls;
    if (next) this.#worker?.postMessage({ method: next.method, args: next.args } satisfies Call);
  }

  #receive(reply: Reply): void {
    if ('progress' in reply) {
      this.onProgress?.(reply.progress);
      return;
    }
    const call = this.#calls.shift();
    this.#sendNext();
    if ('failure' in reply) call?.reject(new WorkerError(reply.failure));
    else call?.resolve(reply.value);
  }
}
