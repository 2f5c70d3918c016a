// A branch, a reset or a rule can never take effect. What the subject's text alone shows comes as doubts.
import type { Json } from '../../../base/input/json';
import { addTo } from '../../../base/structures/groups';
import type { Compared } from '../../../kernel/subject/evidence';
import { fieldsOf, numberIn } from '../../inputs/fields';
import { inputsOf } from '../blame';
import type { CheckMaker, Suspicion } from '../check';
import type { Observed } from '../observed';
import { shown } from '../values';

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

export const dead: CheckMaker = ({ reading, search }) => {
  const feeders = new Map<string, string[]>();
  for (const [from, targets] of search.map.successors) for (const to of targets) addTo(feeders, to, from);

  /** A test in the part before, which lets through only values that this one turns down. */
  function gateOf(run: Observed, test: Compared): Compared | undefined {
    const { from } = run.hop(test.hop);
    const passed = run.evidence.comparisons.filter(({ hop, outcome }) => hop === from && outcome);
    const [gate, other] = passed;
    const isPlain = [test, gate].every((each) => each && run.traitsOf(each.element).sort !== 'code');
    const isOnlyWay = feeders.get(test.element)?.length === 1;
    return gate && !other && isPlain && isOnlyWay && gate.actual === test.actual && excludes(gate, test)
      ? gate
      : undefined;
  }

  return {
    watch(run) {
      const isOwn = (hop: number): boolean => run.isOrdinary && !run.hasSort(run.trailOf(hop), 'stand-in');
      const about = (element: string, point: string, key: string): Omit<Suspicion, 'message' | 'cure'> => ({
        kind: 'dead',
        severity: 'warning',
        element,
        cause: `${element} ${key}`,
        unless: point,
      });
      const tests = run.evidence.comparisons.flatMap((test): Suspicion | [] => {
        const { element, hop, point, words, outcome, ifNever, actual, other } = test;
        const gate = outcome || ifNever ? undefined : gateOf(run, test);
        if (outcome || !(ifNever ?? gate ?? isNearMiss(test)) || !isOwn(hop)) return [];
        const place = run.placeOf(element);
        if (ifNever)
          return { ...about(element, point, words), message: `${place} ${ifNever.text}`, cure: ifNever.cure };
        if (gate) {
          const message = `${place} never meets ${words}, because ${run.placeOf(gate.element)} lets through only ${gate.words}`;
          return {
            ...about(element, point, words),
            message,
            cure: 'Check the two limits, and the output that the wire leaves from.',
          };
        }
        const isMadeUp = inputsOf(run, run.trailOf(hop)).some(({ kind, data = null }) => {
          const field = fieldsOf(data).find(({ value }) => value === actual);
          return field && typeof actual === typeof other && kind?.allows(field.path, other ?? null);
        });
        const message = `${place} gets ${shown(actual)} and looks for ${shown(other)}, so ${words} is never true`;
        return isMadeUp
          ? []
          : {
              ...about(element, point, words),
              message,
              cure: 'Use the same spelling and type on both sides.',
            };
      });
      const unset = run.trial.clues.flatMap(({ element, goal, need }): Suspicion | [] => {
        const [name = ''] = need.kind === 'member' && need.path?.length === 0 ? need.missing : [];
        const hop = reading.unset.includes(name)
          ? run.evidence.hops.findIndex((each) => each.element === element)
          : -1;
        if (hop === -1 || !isOwn(hop)) return [];
        const message = `${run.placeOf(element)} reads \`msg.${name}\`, which nothing sets`;
        return {
          ...about(element, goal, name),
          output: run.outputAfter(hop),
          message,
          cure: 'Check the name, and set it in a node before this one.',
        };
      });
      return [...tests, ...unset];
    },
  };
};
