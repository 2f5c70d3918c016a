// A branch, a reset or a rule can never take effect. What the subject's text alone shows comes as doubts.
import { objectIn, valueAt, type Json } from '../../../base/input/json';
import { countBy } from '../../../base/structures/groups';
import { ANY_NAME, type Clue } from '../../../kernel/subject/clues';
import type { Compared } from '../../../kernel/subject/evidence';
import { fieldsOf, numberIn } from '../../inputs/fields';
import { inputsOf, misreadText } from '../blame';
import type { CheckMaker, Suspicion } from '../check';
import type { Observed } from '../observed';
import { isOrder } from '../thresholds';
import { shown } from '../values';
import { flawedEffects, PARSE_FIRST } from './bad-value';

const plain = (value: Json | undefined): string => String(value).trim().toLowerCase();

/** Such as "ON" for "on", or "true" for true. */
const isNearMiss = ({ operator, outcome, actual, other }: Compared): boolean =>
  operator === '=' &&
  !outcome &&
  [actual, other].every((value) => /^(string|boolean)$/.test(typeof value)) &&
  actual !== other &&
  plain(actual) === plain(other);

const HOLDS: Record<string, (value: number, limit: number) => boolean> = {
  '<': (value, limit) => value < limit,
  '<=': (value, limit) => value <= limit,
  '>': (value, limit) => value > limit,
  '>=': (value, limit) => value >= limit,
  '=': (value, limit) => value === limit,
};

/** Whether no number that went the way of `gate` makes `test` true. Both change only at their limits. */
function excludes(gate: Compared, test: Compared): boolean {
  const [first, second] = [HOLDS[gate.operator], HOLDS[test.operator]];
  const [one, other] = [numberIn(gate.other), numberIn(test.other)];
  if (!first || !second || one === undefined || other === undefined) return false;
  const values = [one, other, (one + other) / 2, Math.min(one, other) - 1, Math.max(one, other) + 1];
  return !values.some((value) => first(value, one) && second(value, other));
}

const isOwn = (run: Observed, hop: number): boolean =>
  run.isOrdinary && !run.hasSort(run.trailOf(hop), 'stand-in');

/** It stands unless some run reaches the point. */
const suspicionOf = (
  element: string,
  key: string,
  point: string,
  message: string,
  cure: string,
): Suspicion => ({
  kind: 'dead',
  severity: 'warning',
  element,
  cause: `${element} ${key}`,
  unless: [point],
  message,
  cure,
});

/** Whether the value is from a line, and the search could as well have given the wanted one there. */
const isMadeUp = (run: Observed, { hop, actual, other }: Compared): boolean =>
  inputsOf(run, run.trailOf(hop)).some(({ kind, data = null }) => {
    const field = fieldsOf(data).find(({ value }) => value === actual);
    return field && typeof actual === typeof other && kind?.allows(field.path, other ?? null);
  });

/** The same for a test that takes any type as text. What comes from memory may have been stored anywhere. */
const couldBeGiven = (run: Observed, { hop, actual, other = null }: Compared): boolean =>
  run.evidence.accesses.some(
    (read) => !read.isWrite && run.leadsTo(read.hop, hop) && read.value === actual,
  ) ||
  inputsOf(run, run.trailOf(hop)).some(({ kind, data = null }) =>
    fieldsOf(data).some(
      ({ path, value }) =>
        plain(value) === plain(actual) &&
        [other, numberIn(other) ?? other === 'true'].some(
          (wanted) => plain(wanted) === plain(other) && kind?.allows(path, wanted),
        ),
    ),
  );

/** It tests the topic of a subscription for one that the subscription does not take. */
const isUnsubscribed = (run: Observed, { hop, operator, actual, other }: Compared): boolean => {
  const { kind, data } = run.script.steps[run.stepOf(hop)] ?? {};
  return (
    operator === '=' &&
    typeof other === 'string' &&
    run.traitsOf(run.sourceOf(hop)).sort === 'subscriber' &&
    valueAt(data, ['topic']) === actual &&
    kind?.allows(['topic'], other) === false
  );
};

/** The entity whose state it tests for a text that this entity never has. */
function entityLacking(run: Observed, { hop, operator, actual, other }: Compared): string | undefined {
  const isState = /^(on|off|(above|below)_horizon)$/.test(String(actual));
  if (!isState || operator !== '=' || typeof other !== 'string') return undefined;
  if (/^(on|off|unavailable|unknown|)$/.test(other)) return undefined;
  const [kind, ...others] = inputsOf(run, run.trailOf(hop)).flatMap(({ kind }) => kind ?? []);
  const states = kind?.input.kind === 'state' ? kind.input.slots?.[0]?.values : undefined;
  const isTested = kind?.conditions.flat().some(({ value }) => value === other);
  return others.length === 0 && isTested && states?.includes(actual ?? null) && !states.includes(other)
    ? kind?.label
    : undefined;
}

/** A test in the part before, which lets through only values that this one turns down. */
function gateOf(run: Observed, test: Compared): Compared | undefined {
  const { from } = run.hop(test.hop);
  const [gate, other] = run.evidence.comparisons.filter(({ hop, outcome }) => hop === from && outcome);
  const isPlain = [test, gate].every((each) => each && run.traitsOf(each.element).sort !== 'code');
  return gate && !other && isPlain && gate.actual === test.actual && excludes(gate, test) ? gate : undefined;
}

/** `feeders`: how many wires lead to each part. */
function neverTrue(run: Observed, test: Compared, feeders: Map<string, number>): Suspicion | undefined {
  const hasOneWay = (part: string): boolean => (feeders.get(part) ?? 0) <= 1;
  const { element, hop, point, words, ifNever, actual, other, isUnheard } = test;
  const place = run.placeOf(element);
  const found = (text: string, cure: string): Suspicion | undefined =>
    isOwn(run, hop) ? suspicionOf(element, words, point, `${place} ${text}`, cure) : undefined;
  if (ifNever) return found(ifNever.text, ifNever.cure);
  const gate = hasOneWay(element) ? gateOf(run, test) : undefined;
  if (gate) {
    const text = `never meets ${words}, because ${run.placeOf(gate.element)} lets through only ${gate.words}`;
    const isOvernight =
      [gate, test].every((each) => isOrder(each) && Number(each.other) >= 0 && Number(each.other) <= 24) &&
      run.elementsOf(run.chainOf(hop)).some((part) => run.traitsOf(part).clock === 'time');
    const suspicion = found(
      text,
      isOvernight
        ? 'For hours that run past midnight, let a message pass if either test holds.'
        : 'Check the two limits, and the output that the wire leaves from.',
    );
    return suspicion && isOvernight ? { ...suspicion, kind: 'clock' } : suspicion;
  }
  if (isUnsubscribed(run, test) && run.elementsOf(run.chainOf(hop)).every(hasOneWay))
    return found(
      `looks for the topic ${shown(other)}, which ${run.placeOf(run.sourceOf(hop))} does not subscribe to`,
      'Check the spelling of the topic, or widen the subscription.',
    );
  const entity = entityLacking(run, test);
  if (entity && !isNearMiss(test) && run.elementsOf(run.chainOf(hop)).every(hasOneWay))
    return found(
      `tests ${entity} for ${shown(other)}, a state that it never has`,
      `Use the state itself, such as ${shown(actual)}, and not the word that a dashboard shows.`,
    );
  if (test.isOtherType && !couldBeGiven(run, test)) {
    const type = typeof actual === 'number' ? 'numbers' : 'true or false';
    const suspicion = found(
      `gets only ${type}, so ${words} never happens`,
      'Use a value that the nodes before it send.',
    );
    return suspicion && { ...suspicion, unless: [point, `typed ${point}`] };
  }
  if (!(isNearMiss(test) || isUnheard) || isMadeUp(run, test)) return undefined;
  const text = `gets ${shown(actual)} and looks for ${shown(other)}, so ${words} is never true`;
  if (isNearMiss(test)) return found(text, 'Use the same spelling and type on both sides.');
  // What code makes, or what comes from memory, may be spelt anywhere.
  const isByWire =
    run.traitsOf(element).sort !== 'code' &&
    !run.evidence.accesses.some((read) => !read.isWrite && run.leadsTo(read.hop, hop));
  const suspicion = isByWire
    ? found(
        `looks for ${shown(other)}, which no node before it sends`,
        'Look for a value that the nodes before it send.',
      )
    : undefined;
  return suspicion && { ...suspicion, unless: [point, `steered ${point}`] };
}

/** A property that is always missing: from a message, from an object that the flow made, or from text that holds it. */
function neverSet(run: Observed, clue: Clue, unset: string[]): Suspicion | undefined {
  const { element, goal, need } = clue;
  if (need.kind !== 'member' || !need.path || need.path[0] === ANY_NAME) return undefined;
  const [name = ''] = need.missing;
  const hop =
    unset.includes(name) || typeof need.owner === 'string'
      ? run.evidence.hops.findIndex((each) => each.element === element)
      : -1;
  if (hop === -1 || !isOwn(run, hop)) return undefined;
  const inputs = inputsOf(run, run.trailOf(hop));
  const start = `${run.placeOf(element)} reads \`msg.${[...need.path, name].join('.')}\``;
  if (misreadText(clue, inputs)) {
    // Where it leads to an error or a bad value, that is what is reported.
    const message = `${start}, which is never there, because it gets JSON as text`;
    return {
      ...suspicionOf(element, 'text', goal, message, PARSE_FIRST),
      unless: [goal, `flawed ${element}`],
    };
  }
  const keys = Object.keys(objectIn(need.owner));
  const given = JSON.stringify(inputs.map(({ data }) => data));
  const isMadeHere =
    need.path.length === 0 ||
    (need.path[0] !== 'data' &&
      need.path[0] !== 'req' &&
      keys.length > 0 &&
      keys.every((key) => !given.includes(key)));
  const suspicion = suspicionOf(
    element,
    name,
    goal,
    `${start}, which nothing sets`,
    'Check the name, and set it in a node before this one.',
  );
  return isMadeHere && unset.includes(name) ? { ...suspicion, output: run.outputAfter(hop) } : undefined;
}

/** A property that an object in memory never has, where the subject itself has made that object. */
function neverStored(run: Observed, { element, goal, need }: Clue, unset: string[]): Suspicion | undefined {
  if (need.kind !== 'member' || need.path?.[0] !== ANY_NAME) return undefined;
  const [[name = ''], keys] = [need.missing, Object.keys(objectIn(need.owner))];
  if (!unset.includes(name) || keys.length === 0) return undefined;
  const label = need.path.slice(1).join('.');
  const read = run.evidence.accesses.find(
    (each) => each.element === element && !each.isWrite && each.label === label,
  );
  const write = read?.value !== undefined && run.writeBefore(read);
  if (
    !read ||
    !write ||
    !isOwn(run, read.hop) ||
    inputsOf(run, run.trailOf(write.hop)).some(({ kind }) => kind?.input.slots?.length !== 0)
  )
    return undefined;
  const message = `${run.placeOf(element)} reads \`${name}\` of \`${label}\`, which nothing sets`;
  return suspicionOf(
    element,
    name,
    goal,
    message,
    `Check the name against what ${run.placeOf(write.element)} stores.`,
  );
}

export const dead: CheckMaker = ({ reading, search }) => {
  const feeders = countBy([...search.map.successors.values()].flat(), (element) => element);
  return {
    points: (run) => [
      ...run.evidence.comparisons.flatMap(({ point, operator, isUnheard }) =>
        operator === '=' && !isUnheard ? `steered ${point}` : [],
      ),
      ...run.evidence.comparisons.flatMap(({ point, isOtherType }) =>
        isOtherType === false ? `typed ${point}` : [],
      ),
      ...[...run.evidence.errors, ...flawedEffects(run)].flatMap(({ hop }) =>
        run.elementsOf(run.chainOf(hop)).map((element) => `flawed ${element}`),
      ),
    ],
    watch: (run) => [
      ...run.evidence.comparisons.flatMap((test) =>
        test.outcome ? [] : (neverTrue(run, test, feeders) ?? []),
      ),
      ...run.trial.clues.flatMap(
        (clue) => neverSet(run, clue, reading.unset) ?? neverStored(run, clue, reading.unset) ?? [],
      ),
    ],
  };
};
