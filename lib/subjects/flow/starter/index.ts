import { isJsonObject, objectIn, type Json } from '../../../base/input/json';
import type { Starter, StarterLine } from '../../../kernel/subject';
import type { WorldInput } from '../../../kernel/subject/world';
import { secondTopic } from '../analysis/inputs/topics';
import type { FlowPlan } from '../plan';
import type { FlowWorld } from '../world';

const GAPS_MS = [1000, 100, 10, 1];
const MAX_WAIT_MS = 3_600_000;
/** Of those that the flow's own timers cause. */
const MAX_MESSAGES = 2000;

/** In the order of their lines. The inputs of a kind that has no channel share a line. */
const NEEDS = [
  { kind: 'variable', plural: 'environment variables', comment: 'the variables that the flow names' },
  { kind: 'state', plural: 'entities', comment: 'the entities that the flow reads' },
  { kind: 'file', plural: 'files', comment: 'the files that the flow reads' },
  { kind: 'context', plural: 'context keys', comment: 'context that the flow reads and never writes' },
  { kind: 'reply', plural: 'replies', comment: 'the answer to' },
];

/** A first scenario: what the flow needs around it, and then each input once. */
export function starterFor(plan: FlowPlan, { world, pace }: FlowWorld): Starter {
  const needs = NEEDS.map((need) => ({
    ...need,
    inputs: world.inputs.filter(({ kind }) => kind === need.kind),
  }));
  const opening = needs.flatMap(({ kind, comment, inputs }) =>
    merged(inputs).map(({ channel, example, label }): StarterLine => ({
      time: 0,
      ...(channel !== undefined && { channel }),
      control: example,
      comment: kind === 'reply' ? `${comment} ${label}` : comment,
    })),
  );
  const events = world.inputs.filter((input) => input.fires && !isSecondTopic(input));
  const affordable = MAX_MESSAGES / pace;
  const gap = GAPS_MS.find((each) => (events.length + 1) * each <= affordable) ?? 1;
  const last = (events.length + 1) * gap;
  const waits = world.durations.filter((duration) => duration <= Math.min(MAX_WAIT_MS, affordable - last));
  return {
    lines: [
      ...opening,
      ...events.map((input, index) => ({ time: (index + 1) * gap, ...eventFor(input, plan) })),
      { time: last + (waits.at(-1) ?? 0), comment: 'the end, after time for the timers' },
    ],
    fires: Object.fromEntries(events.map(({ fires = [] }, index) => [(index + 1) * gap, fires])),
    needs: needs
      .filter(({ inputs }) => inputs.length > 0)
      .map(({ plural, inputs }) => ({
        kind: plural,
        names: [...new Set(inputs.map(({ label = '' }) => label))],
      })),
    undecidedTypes: plan.undecidedTypes,
    reasons: plan.standInReasons,
  };
}

/** A subscription whose topics the flow does not name gets two, and one is enough here. */
const isSecondTopic = ({ slots, example }: WorldInput): boolean =>
  (slots ?? []).some(({ filter }) => filter && objectIn(example).topic === secondTopic(filter));

function eventFor(
  { kind, channel, example, others, fires = [] }: WorldInput,
  plan: FlowPlan,
): Omit<StarterLine, 'time'> {
  const comment = plan.placeOf(fires[0] ?? '');
  const addressed = channel === undefined ? {} : { channel };
  if (kind === 'signal') return { ...addressed, control: example, comment };
  // A node hears only of a change.
  if (kind !== 'event') return { ...addressed, control: others?.[0] ?? example, comment };
  return { ...addressed, data: example, comment };
}

function merged(inputs: WorldInput[]): WorldInput[] {
  const lines = new Map<string, WorldInput>();
  for (const input of inputs) {
    const key = JSON.stringify([input.channel, objectIn(input.example).store]);
    const before = lines.get(key);
    lines.set(key, before ? { ...before, example: union(before.example, input.example) } : input);
  }
  return [...lines.values()];
}

function union(one: Json | undefined, other: Json): Json {
  if (!isJsonObject(one) || !isJsonObject(other)) return other;
  return {
    ...one,
    ...Object.fromEntries(Object.entries(other).map(([key, part]) => [key, union(one[key], part)])),
  };
}
