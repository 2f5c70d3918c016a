import { InputError } from '../base/input/input-error';
import { isJsonObject, type Json } from '../base/input/json';
import type { Condition, InputHint, InputHints } from '../kernel/subject/hints';
import type { Shape } from './shape';

export interface RouteOptions {
  channel?: string;
  /** Publishes the events to a flow's broker, unless there is a channel too. */
  topic?: string;
  /** Whether an event is a line's `data`, as EPL takes it, or that data's `payload`, as a flow does. */
  flat?: boolean;
  hints?: InputHints;
}

/** The way by which one block's events go into a subject. */
export interface Route {
  /** What the definition calls these events. */
  name: string;
  /** Where the event stands in `data`. */
  prefix: string[];
  conditions: Condition[];
  /** Throws if it is not clear which way in is meant. */
  addresser(): (event: Json) => { channel?: string; data: Json };
}

const topicOf = ({ example }: InputHint): Json | undefined =>
  isJsonObject(example) ? example.topic : undefined;
const labelOf = (input: InputHint): string =>
  input.channel === undefined
    ? `--topic ${JSON.stringify(topicOf(input))}`
    : `--channel ${JSON.stringify(input.channel)}`;

/** `names` are what the definition calls these events, best first. */
export function routeFor(shape: Shape, names: [string, string], options: RouteOptions): Route {
  const { topic, hints } = options;
  const isAddressed = options.channel !== undefined || topic !== undefined;
  const has = (field: string): boolean => shape.fields?.some(({ name }) => name === field) ?? false;
  const isMessage = has('payload');
  const prefix = isMessage || (options.flat ?? !isAddressed) ? [] : ['payload'];
  const inputs = hints?.inputs ?? [];
  const input = isAddressed ? addressed(inputs, options) : likeliest(inputs, names, shape);
  const conditions = (hints?.conditions ?? []).filter(
    (condition) => !input || condition.input === undefined || inputs[condition.input] === input,
  );
  return {
    name: names[0],
    prefix,
    conditions,
    addresser() {
      if (!isAddressed && !input && inputs.length > 0)
        throw new InputError(
          `say where the events of ${names[0]} go in: ${inputs.map(labelOf).join(', or ')}`,
        );
      const byDefault = isMessage && has('topic') ? undefined : names[0];
      const channel = isAddressed ? options.channel : input ? input.channel : byDefault;
      // A message keeps what the way in needs, such as a topic or a URL.
      const example = !options.flat && isJsonObject(input?.example) ? input.example : {};
      const envelope = { ...example, ...(topic !== undefined && { topic }) };
      const isBare = Object.keys(envelope).length === 0;
      return (event) => {
        const data = prefix.length > 0 ? { payload: event } : event;
        return { channel, data: isBare || !isJsonObject(data) ? data : { ...envelope, ...data } };
      };
    },
  };
}

function addressed(inputs: InputHint[], { channel, topic }: RouteOptions): InputHint | undefined {
  return inputs.find(
    (input) => input.channel === channel && (channel !== undefined || topicOf(input) === topic),
  );
}

/** The input of the same name, the only one, or the one that reads the most of these fields. */
function likeliest(inputs: InputHint[], names: string[], shape: Shape): InputHint | undefined {
  for (const name of names) {
    const namesake = inputs.find(({ channel }) => channel === name);
    if (namesake) return namesake;
  }
  if (inputs.length === 1) return inputs[0];
  const fields = new Set(shape.fields?.map(({ name }) => name));
  const shared = (value: Json | undefined): number =>
    isJsonObject(value)
      ? Object.keys(value).filter((name) => fields.has(name)).length + shared(value.payload)
      : 0;
  const [best, next] = inputs
    .map((input) => ({ input, score: shared(input.example) }))
    .sort((a, b) => b.score - a.score);
  return best && next && best.score > next.score ? best.input : undefined;
}
