import { isJsonObject, type Json } from '../base/input/json';
import type { Refusal } from './link';

const REMEMBERED = 10_000;
const KEY_LENGTH = 200;

/** What a monitor needs of a running probe. */
export interface RunningProbe {
  /** Whether anything is wired to its violations. */
  isWired(): boolean;
  report(violation: Refusal, topic: unknown): void;
  /** The link has gone away or come back. */
  refresh(): void;
}

/** The running probes of one monitor. They go by id, as a verdict may come after a deploy has replaced its probe. */
export class ProbeHub {
  private readonly probes = new Map<string, RunningProbe>();
  private readonly byEvent = new Recent();
  private readonly byName = new Recent();
  /** Whether the monitor's service checks other rules than those in its node. */
  rulesDiffer = false;

  constructor(
    /** Gets the violations that have no probe to come out of. */
    private readonly unclaimed: (violation: Refusal) => void,
  ) {}

  /** Gives the function that takes the probe off again. */
  attach(id: string, probe: RunningProbe): () => void {
    this.probes.set(id, probe);
    return () => void (this.probes.get(id) === probe && this.probes.delete(id));
  }

  posted(id: string, event: Json): void {
    if (this.probes.size < 2) return;
    this.byEvent.set(keyOf(event), id);
    this.byName.set(nameOf(event), id);
  }

  refused(id: string, violation: Refusal, topic: unknown): void {
    this.deliver(this.probes.get(id), violation, topic);
  }

  /** A missed deadline comes out once: of the probe that posted the last event of its history, unless only others are wired. */
  missed(violation: Refusal): void {
    const last = violation.history?.at(-1)?.event;
    const topic = violation.topic ?? (last !== undefined && isJsonObject(last) ? last.topic : undefined);
    const id = last === undefined ? '' : (this.byEvent.get(keyOf(last)) ?? this.byName.get(nameOf(last)));
    const choices = [this.probes.get(id ?? '') ?? [], ...this.probes.values()].flat();
    const probe = choices.find((choice) => choice.isWired()) ?? choices[0];
    this.deliver(probe, violation, topic);
  }

  setRulesDiffer(rulesDiffer: boolean): void {
    if (rulesDiffer === this.rulesDiffer) return;
    this.rulesDiffer = rulesDiffer;
    this.refresh();
  }

  refresh(): void {
    for (const probe of this.probes.values()) probe.refresh();
  }

  private deliver(probe: RunningProbe | undefined, violation: Refusal, topic: unknown): void {
    if (probe) probe.report(violation, topic);
    else this.unclaimed(violation);
  }
}

// Through a buffer, because a slice of a string keeps the whole string alive.
function keyOf(value: Json): string {
  const json = JSON.stringify(value);
  return json.length > KEY_LENGTH ? Buffer.from(json.slice(0, KEY_LENGTH)).toString() : json;
}

/** Tells the probe of an event that is too old to be remembered itself. */
const nameOf = (event: Json): string =>
  keyOf(isJsonObject(event) ? (event.event ?? Object.keys(event)) : null);

/** A map that keeps at least the last `REMEMBERED` keys, and at most twice as many. */
class Recent {
  private newer = new Map<string, string>();
  private older = new Map<string, string>();

  set(key: string, value: string): void {
    if (this.newer.size >= REMEMBERED) [this.older, this.newer] = [this.newer, new Map<string, string>()];
    this.newer.set(key, value);
  }

  get(key: string): string | undefined {
    return this.newer.get(key) ?? this.older.get(key);
  }
}
