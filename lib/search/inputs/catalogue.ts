// The kinds of input that a search can make: what the subject's text suggests, outranked by what the user gives.
import { InputError } from '../../base/input/input-error';
import { isJsonObject, objectIn, valueAt, type Json } from '../../base/input/json';
import { topicMatches } from '../../base/mqtt/topic';
import type { Random } from '../../base/random/seeded';
import { addTo } from '../../base/structures/groups';
import type { Comparison } from '../../kernel/subject/hints';
import type { World, WorldInput } from '../../kernel/subject/world';
import { DistinctValues } from './distinct-values';
import { fieldsOf, withField } from './fields';
import { InputKind, type InputDomain } from './kind';
import { inputOf, type Input, type Script, type Step } from './script';

const DRAWN_FROM_A_DOMAIN = 20;

const topicOf = (data: Json | undefined): Json | undefined => valueAt(data, ['topic']);

export class Catalogue {
  kinds: InputKind[] = [];
  /** The user's scenarios, with a kind for each line that may be varied. */
  readonly seeds: Script[];
  /** Those of the user's scenarios. */
  readonly gaps = new DistinctValues<number>();
  /** The conditions that are tied to no one kind. */
  readonly looseConditions: Comparison[][] = [];
  private readonly byChannel = new Map<string | undefined, InputKind[]>();
  private readonly unwanted = new Set<InputKind>();

  constructor(
    readonly world: World,
    scripts: Script[],
    domains: InputDomain[],
    random: Random,
  ) {
    const guessed = world.inputs.map((input) => this.create(input));
    for (const { input, terms } of world.conditions)
      (guessed[input ?? -1]?.conditions ?? this.looseConditions).push(terms);
    for (const domain of domains) {
      for (const { channel, data = {} } of Array.from({ length: DRAWN_FROM_A_DOMAIN }, () =>
        domain.draw(random),
      )) {
        const kind = Object.assign(this.kindOfEvent(channel, data), { domain, isKnown: true });
        kind.input = { ...kind.input, slots: undefined };
        kind.learn(data);
      }
    }
    this.seeds = scripts.map((script) => this.adopt(script));
    for (const kind of guessed.filter(({ domain }) => !domain)) guess(kind);
  }

  /** One that a run asked for. Undefined if it was known, and known to be asked for there. */
  add(input: WorldInput): InputKind | undefined {
    const identity = JSON.stringify(input.key);
    const known = this.byChannel
      .get(input.channel)
      ?.find((kind) => JSON.stringify(kind.input.key) === identity);
    if (!known) return guess(this.create(input));
    const readBy = [...new Set([...(known.input.readBy ?? []), ...(input.readBy ?? [])])];
    if (readBy.length === known.input.readBy?.length) return undefined;
    known.input = { ...known.input, readBy };
    return known;
  }

  /** Whether new events of this kind may be made. */
  isWanted(kind: InputKind): boolean {
    return !this.unwanted.has(kind);
  }

  keepOnly(names: string[]): void {
    const unknown = names.find((name) => !this.kinds.some((kind) => kind.names.includes(name)));
    if (unknown !== undefined) {
      const known = [...new Set(this.kinds.flatMap((kind) => kind.names))].map((name) =>
        JSON.stringify(name),
      );
      throw new InputError(`there is no input "${unknown}"; there are ${known.join(', ')}`);
    }
    for (const kind of this.kinds)
      if (!kind.names.some((name) => names.includes(name))) this.unwanted.add(kind);
  }

  private create(input: WorldInput): InputKind {
    const kind = new InputKind(input, this.world.wholes);
    this.kinds.push(kind);
    addTo(this.byChannel, input.channel, kind);
    return kind;
  }

  private adopt(script: Script): Script {
    const steps = script.steps.flatMap((step): Step[] => {
      this.gaps.add(step.gap);
      const inputs = step.control === undefined ? [this.adoptEvent(step)] : this.adoptControl(step);
      return inputs.map((input, at) => ({ ...input, gap: at === 0 ? step.gap : 0 }));
    });
    const isScene = ({ gap, control, kind }: Step): boolean =>
      gap === 0 && (kind?.isStanding ?? (control !== undefined && valueAt(control, ['send']) === undefined));
    const first = steps.findIndex((step) => !isScene(step));
    const end = first === -1 ? steps.length : first;
    return { ...script, scene: steps.slice(0, end), steps: steps.slice(end) };
  }

  private adoptEvent({ channel, data = {} }: Step): Input {
    const kind = this.kindOfEvent(channel, data);
    if (fieldsOf(data).every(({ path, value }) => kind.domain?.allows(path, value) ?? true)) {
      kind.isKnown = true;
      kind.learn(data);
    }
    return inputOf(kind, data);
  }

  /** A line that sets several things becomes a step for each. With anything unknown in it, it stays as it is. */
  private adoptControl({ channel, control = null }: Step): Input[] {
    const isPlain = !['when', 'once'].some((option) => option in objectIn(control));
    const parts = (isPlain ? (this.byChannel.get(channel) ?? []) : []).flatMap((kind) => {
      const { key = [], example } = kind.input;
      const value = kind.isStanding ? valueAt(control, key) : undefined;
      const rest = { ...objectIn(control), [key[0] ?? '']: null };
      if (value === undefined || valueAt(example, ['tab']) !== valueAt(control, ['tab'])) return [];
      return { kind, value, data: withField(rest, key, value) };
    });
    const covered = parts.reduce((sum, { value }) => sum + fieldsOf(value).length, 0);
    const verb = parts[0]?.kind.input.key?.[0];
    if (verb === undefined || covered !== fieldsOf(valueAt(control, [verb]) ?? null).length) {
      for (const { kind, data } of parts) kind.learn(data);
      return [{ channel, control }];
    }
    return parts.map(({ kind, data }) => {
      kind.isKnown = true;
      kind.learn(data);
      return inputOf(kind, data);
    });
  }

  private kindOfEvent(channel: string | undefined, data: Json): InputKind {
    const topic = topicOf(data);
    const events = (this.byChannel.get(channel) ?? []).filter((kind) => kind.isEvent);
    // The user may send what the subject's own source cannot, as in giving an inject node a payload.
    const takes = ({ input }: InputKind): boolean =>
      input.slots?.length !== 0 || JSON.stringify(input.example) === JSON.stringify(data);
    const same = events.find((kind) => topicOf(kind.input.example) === topic && takes(kind));
    if (same) return same;
    const hears = (filter?: string): boolean =>
      filter !== undefined && typeof topic === 'string' && topicMatches(filter, topic);
    const alike = events.filter(
      ({ input }) => channel !== undefined || input.slots?.some(({ filter }) => hears(filter)),
    );
    const fires = [...new Set(alike.flatMap(({ input }) => input.fires ?? []))];
    const kind = this.create({
      channel,
      example: data,
      label: alike[0]?.input.label,
      ...(fires.length > 0 && { fires }),
    });
    kind.conditions.push(...alike.flatMap(({ conditions }) => conditions));
    return kind;
  }
}

/** What was seen outweighs the subject's guess, which only adds the fields that it lacks. */
function guess(kind: InputKind): InputKind {
  const { example, others = [] } = kind.input;
  const [seen] = kind.ordinary;
  for (const data of [seen === undefined ? example : completed(seen, example), ...others]) kind.learn(data);
  return kind;
}

function completed(seen: Json | undefined, guessed: Json): Json {
  if (seen === undefined || (isJsonObject(guessed) && typeof seen === 'number')) return guessed;
  if (!isJsonObject(seen) || !isJsonObject(guessed)) return seen;
  const own = new Map(Object.entries(seen));
  const added = Object.entries(guessed).map(([name, value]): [string, Json] => [
    name,
    completed(own.get(name), value),
  ]);
  return { ...seen, ...Object.fromEntries(added) };
}
