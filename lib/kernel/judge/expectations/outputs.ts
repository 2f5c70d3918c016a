// What came out of a run, in all the forms by which a test may name it.
import type { TraceEvent } from '../../../base/events/event';
import { fieldOf, isJsonObject, type Json } from '../../../base/input/json';
import type { EventDetails, RunError } from '../../subject';
import type { Aliases } from '../aliases';

export interface Output {
  /** A `state` is an entity's, and a `device` a field of a simulated one. Only the first two are lines of the trace. */
  kind: 'line' | 'debug' | 'state' | 'device' | 'probe' | 'error';
  time: number;
  channel: string;
  names: string[];
  /** As the trace has it, with placeholders for secrets. Of an error, its text. */
  data: Json;
  /** The same with its secrets, and as an event of each entity that it concerns. */
  forms: Json[];
  removed?: boolean;
  isText?: boolean;
  showsTopic?: boolean;
  /** Whether it is a call of a Home Assistant service. */
  isCall?: boolean;
  error?: RunError;
  /** How many inputs, and how many waits, came before it. */
  input: number;
  wait: number;
}

const MOST_TOPICS = 10_000;

const entityOf = (form: Json): Json | undefined => fieldOf(form, 'entity_id');

export class Outputs {
  /** Those that a step may still look at, in order. */
  list: Output[] = [];
  readonly latestStates = new Map<string, Json>();
  /** By `device.field`. */
  readonly latestFields = new Map<string, Json>();
  /** The topics and names that anything came under. */
  readonly seen = { names: new Set<string>(), topics: new Set<string>() };
  readonly position = { input: 0, wait: 0 };
  /** The entities that the present step sets. Their new states are inputs. */
  ownEntities = new Set<string>();
  /** A line of the trace comes a second time, as rules see it. */
  private unobserved?: Output;

  constructor(
    private readonly aliases: Aliases,
    /** The names in the test. A device's or a probe's event is seen only by its name. */
    private readonly named: ReadonlySet<string>,
  ) {}

  addLine({ time, channel, data, removed }: TraceEvent): void {
    const kind = this.aliases.isDebug(channel) ? 'debug' : 'line';
    const [names, showsTopic] = [this.aliases.of(channel), this.aliases.showsTopic(channel)];
    this.unobserved = this.add({ kind, time, channel, names, data, removed, showsTopic });
  }

  addError(error: RunError): void {
    const { time, element, channel = element, message } = error;
    this.add({ kind: 'error', time, channel, names: this.aliases.of(channel), data: message, error });
  }

  observe(event: Json, time: number, details: EventDetails): void {
    if (!isJsonObject(event)) return;
    const { origin = 'line', also = [] } = details;
    const [channel, data = null] = [String(event.channel ?? event.event), event.data];
    if (origin === 'state') return this.addState(channel, data, time, details);
    if (origin === 'probe') {
      const message = { ...event, payload: event.value ?? null };
      if (this.named.has(channel))
        this.add({ kind: 'probe', time, channel, names: [channel], data: message });
    } else if (details.isOptional) {
      const names = [channel, ...also.map((form) => String(fieldOf(form.event, 'channel')))];
      for (const name of names) this.latestFields.set(name, fieldOf(data, 'payload') ?? null);
      if (names.some((name) => this.named.has(name)))
        this.add({ kind: 'device', time, channel, names, data });
    } else if (this.unobserved?.channel === channel) {
      const line = this.unobserved;
      this.unobserved = undefined;
      if (data !== line.data) line.forms.push(data);
      line.forms.push(...also.map((form) => fieldOf(form.event, 'data') ?? null));
      line.names = [...line.names, ...also.map((form) => String(fieldOf(form.event, 'channel')))];
      Object.assign(line, { isText: details.isText, isCall: also.length > 0 });
      for (const name of line.names) this.seen.names.add(name);
    }
  }

  private addState(
    entity: string,
    data: Json,
    time: number,
    { isStanding, heardBy = [] }: EventDetails,
  ): void {
    this.latestStates.set(entity, data);
    this.seen.names.add(entity);
    if (this.ownEntities.delete(entity) || isStanding) return;
    // A call, and the state that follows from it at once, are one output.
    for (let at = this.list.length - 1; this.list[at]?.time === time; at--) {
      const call = this.list[at] as Output;
      if (
        call.isCall &&
        call.input === this.position.input &&
        call.forms.some((form) => entityOf(form) === entity)
      )
        return void call.forms.push(data);
    }
    const names = [entity, ...heardBy.flatMap((channel) => this.aliases.of(channel))];
    this.add({ kind: 'state', time, channel: entity, names, data, isText: true });
  }

  private add(given: Omit<Output, 'forms' | 'input' | 'wait'>): Output {
    const output = { ...given, forms: [given.data], ...this.position };
    const topic = fieldOf(given.data, 'topic');
    if (given.kind !== 'error') for (const name of given.names) this.seen.names.add(name);
    if (typeof topic === 'string' && this.seen.topics.size < MOST_TOPICS) this.seen.topics.add(topic);
    this.list.push(output);
    return output;
  }
}
