// One running device, with its faults. A headless run and the canvas differ only in the surroundings that they give it.
import { isDeepStrictEqual } from 'node:util';
import type { Json, JsonObject } from '../../../base/input/json';
import { gaussian } from '../../../base/random/gaussian';
import type { Random } from '../../../base/random/seeded';
import { clip } from '../../../base/text/clip';
import { readDeclaration, type Declaration } from './declaration';
import type { Command, Device } from './device-type';
import { levelOf, textOf, tidy } from './values';

export interface Surroundings {
  /** In milliseconds. */
  now(): number;
  /** With no delay, the task still waits for the messages that are on their way. */
  after(milliseconds: number, task: () => void): void;
  random: Random;
  say(output: string, value: Json, topic?: string): void;
  /** Called after each thing that the device does. */
  show(state: JsonObject, changed: string[]): void;
  /** It has gone offline. */
  lost?(): void;
  warn(text: string): void;
  /** The type's own code threw. */
  fail(error: unknown): void;
}

export class Simulation {
  private state: JsonObject;
  private shown: JsonObject = {};
  /** Up to when the state is worked out. Undefined before the start. */
  private time?: number;
  private cancelReport?: () => void;
  /** What a stuck sensor repeats, by output. */
  private readonly said = new Map<string, Json>();
  private isAnnouncing = false;
  private readonly device: Device;

  constructor(
    public declared: Declaration,
    private readonly around: Surroundings,
  ) {
    this.state = declared.state;
    const [settings, state] = [(): JsonObject => this.declared.settings, (): JsonObject => this.state];
    this.device = {
      get settings(): JsonObject {
        return settings();
      },
      get state(): JsonObject {
        return state();
      },
      set: (changes) => {
        if (this.isPlant || !this.declared.stuck) this.state = { ...this.state, ...(changes as JsonObject) };
      },
      say: (output, value, topic) => this.say(output, value, topic),
      measure: (value) => this.measure(value) as typeof value,
      level: (command) => this.level(command),
      after: (seconds, task) => this.later((1000 * seconds) / this.declared.speed, task),
      random: around.random,
    };
  }

  private get isPlant(): boolean {
    return this.declared.type.advance !== undefined;
  }

  start(): void {
    this.time = this.around.now();
    this.act(() => {
      this.announce();
      this.report();
    });
  }

  hear(command: Command): void {
    const { type, slow, offline } = this.declared;
    const obey = (): void => type.hear?.(this.device, command);
    if (this.isPlant) this.act(obey);
    else if (offline) return;
    else if (slow > 0) this.later(slow, obey);
    else this.act(obey);
  }

  /** Takes new settings, faults, or values of the state. */
  change(changes: JsonObject): void {
    const before = this.declared;
    const declared = readDeclaration({ ...before.written, ...changes }, [before.type]);
    const given = Object.entries(declared.state).filter(([key]) => key in changes);
    const apply = (): void => {
      this.declared = declared;
      this.state = { ...this.state, ...Object.fromEntries(given) };
    };
    if (this.time === undefined) return apply();
    this.act(() => {
      apply();
      if (declared.offline !== before.offline) this.announce();
      const isBack = before.offline && !declared.offline;
      if (given.length > 0 || isBack || declared.every !== before.every) this.report();
    });
  }

  private report(): void {
    const { type, every } = this.declared;
    this.cancelReport?.();
    if (every !== undefined) this.cancelReport = this.later(every, () => this.report());
    type.report?.(this.device);
  }

  /** A broker tells of a lost connection in the device's place, so this gets through when it is offline. */
  private announce(): void {
    if (this.declared.offline) this.around.lost?.();
    this.isAnnouncing = true;
    try {
      this.declared.type.connection?.(this.device, !this.declared.offline);
    } finally {
      this.isAnnouncing = false;
    }
  }

  private later(milliseconds: number, task: () => void): () => void {
    let isCancelled = false;
    this.around.after(milliseconds, () => isCancelled || this.act(task));
    return () => void (isCancelled = true);
  }

  /** Brings the state up to now first, so that a result does not depend on how often the device reports. */
  private act(task: () => void): void {
    const now = this.around.now();
    const seconds = ((now - (this.time ?? now)) * this.declared.speed) / 1000;
    this.time = now;
    try {
      if (seconds > 0) this.declared.type.advance?.(this.device, seconds);
      task();
    } catch (error) {
      this.around.fail(error);
    }
    const state: JsonObject = {};
    for (const [key, value] of Object.entries(this.state))
      state[key] = typeof value === 'number' ? tidy(value) : value;
    const changed = Object.keys(state).filter((key) => !isDeepStrictEqual(state[key], this.shown[key]));
    this.shown = state;
    this.around.show(state, changed);
  }

  private say(output: string, value: Json, topic?: string): void {
    const { type, offline, stuck, slow } = this.declared;
    if (!type.outputs?.includes(output)) throw new Error(`"${output}" is not among its outputs`);
    if (this.isAnnouncing) return this.around.say(output, value, topic);
    if (offline) return;
    if (!(this.isPlant && stuck && this.said.has(output))) this.said.set(output, structuredClone(value));
    const sent = this.said.get(output) as Json;
    if (this.isPlant && slow > 0) this.around.after(slow, () => this.around.say(output, sent, topic));
    else this.around.say(output, sent, topic);
  }

  private measure(value: Json): Json {
    const { noise, decimals } = this.declared;
    if (typeof value === 'boolean') return noise > 0 && this.around.random() < noise ? !value : value;
    if (typeof value !== 'number') return value;
    // Adding zero turns -0 into 0.
    return Number((value + (noise && noise * gaussian(this.around.random))).toFixed(decimals)) + 0;
  }

  private level({ input, value }: Command): number | undefined {
    const level = levelOf(value);
    if (level === undefined)
      this.around.warn(
        `"${input}" got ${clip(textOf(value), 40) || 'no value'}, which is neither on, off nor a number; give it a "field" or a "map"`,
      );
    return level;
  }
}
