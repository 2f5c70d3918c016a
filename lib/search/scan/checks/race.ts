// Messages that overlap get mixed up through the subject's memory.
import { isDeepStrictEqual } from 'node:util';
import { objectIn, type Json } from '../../../base/input/json';
import type { Access } from '../../../kernel/subject/evidence';
import { joined, SECOND, type Script, type Step } from '../../inputs/script';
import type { CheckMaker, Play, Probe, Suspicion } from '../check';
import { weightiest, type Observed } from '../observed';
import { othersOf, settled, settlingTime } from '../steps';
import { beyond, comes, never, shown } from '../values';

const ANSWER_TIME = 500;
const MOST_RIVALS = 4;
const CURE = 'Carry the value on the message, and not in context. Read and write a count in one node.';

/** One message uses a key twice, and another changes it in between. */
interface Mix {
  first: Access;
  foreign: Access;
  second: Access;
}

/** The pairs of accesses that one message makes with something in between: it stores and reads back, or reads and stores. */
function* spansOf(run: Observed): Generator<[Access, Access, between: Access[]]> {
  const accesses = run.evidence.accesses.slice(0, 200);
  for (const [end, second] of accesses.entries()) {
    const start = accesses.findLastIndex(
      (each, at) => at < end && each.key === second.key && run.leadsTo(each.hop, second.hop),
    );
    const first = accesses[start];
    if (first && first.isWrite !== second.isWrite && (first.hop !== second.hop || first.time < second.time))
      yield [first, second, accesses.slice(start + 1, end)];
  }
}

function mixesOf(run: Observed): Mix[] {
  return [...spansOf(run)].flatMap(([first, second, between]) => {
    const foreign = between.findLast(
      ({ key, isWrite, value }) => isWrite && key === first.key && !isDeepStrictEqual(value, first.value),
    );
    return foreign ? { first, foreign, second } : [];
  });
}

function suspicionOf(
  run: Observed,
  { first, second }: Mix,
  when: string,
  output = run.outputAfter(second.hop),
): Suspicion {
  const [one, other] = [run.placeOf(first.element), run.placeOf(second.element)];
  const mixed = first.isWrite
    ? `${other} reads the \`${first.label}\` that ${one} has stored for the other`
    : `${other} stores \`${first.label}\` from a value that is out of date`;
  const result = output ? `, and ${run.placeOf(output.element)} gets ${shown(output.value)}` : '';
  return {
    kind: 'race',
    severity: 'warning',
    element: first.element,
    cause: first.key,
    output,
    message: `${when}, ${mixed}${result}`,
    cure: CURE,
  };
}

async function judge(run: Observed, play: Play): Promise<Suspicion[]> {
  const { steps } = run.script;
  const [mix] = mixesOf(run);
  const last = steps.at(-1) as Step;
  // A flag that says "busy" may be taken back in the end, so the other message comes as soon as it is set.
  const gap =
    mix && !mix.first.isWrite && mix.second.value === true
      ? Math.ceil(mix.second.time - mix.first.time) + ANSWER_TIME
      : settlingTime(run.script) + 2 * SECOND;
  const apart = mix && (await play({ ...run.script, steps: steps.with(-1, { ...last, gap }) }));
  if (!mix || !apart || apart.evidence.errors.length > 0) return [];
  const output = weightiest(
    beyond(run.effects, apart.effects).filter(({ hop }) => run.stepOf(hop) >= steps.length - 2),
  );
  const stored = ({ evidence }: Observed): Json | undefined =>
    evidence.accesses.findLast(({ key, isWrite }) => isWrite && key === mix.first.key)?.value;
  const { first, foreign, second } = mix;
  const adds = [first, foreign, second].every(
    ({ value = 0 }) => typeof value === 'number' || Array.isArray(value),
  );
  const isLost =
    !first.isWrite &&
    adds &&
    !isDeepStrictEqual(stored(run), stored(apart)) &&
    !/\d{10}/.test(shown(stored(run)));
  // Both have passed a test that only one was to pass.
  const isDouble = output?.role === 'command' && isDeepStrictEqual(foreign.value, second.value);
  const isMixed = first.isWrite ? output && output.role !== 'debug' : isLost || isDouble;
  if (!isMixed || run.hasSort(run.chainOf(second.hop), 'stand-in')) return [];
  const isTelling = output && !apart.effects.some(({ data }) => isDeepStrictEqual(data, output.data));
  const [lacking] = beyond(apart.effects, run.effects);
  const expectation = isTelling ? never(output) : lacking && comes(lacking);
  return [{ ...suspicionOf(run, mix, 'When two messages overlap', output), expectation }];
}

/** A real answer takes time. */
const withSlowAnswers = (script: Script): Script => ({
  ...script,
  scene: script.scene?.map((step) =>
    step.kind?.input.kind === 'reply'
      ? { ...step, data: { ...objectIn(step.data), delay: `${ANSWER_TIME}ms` } }
      : step,
  ),
});

/** Compares what the last message but one led to, with the last one close behind it and long after it. */
async function judgeVariable(element: string, run: Observed, play: Play): Promise<Suspicion[]> {
  const { steps } = run.script;
  const gap = settlingTime(run.script) + run.script.tail;
  const apart = await play({ ...run.script, steps: steps.with(-1, { ...(steps.at(-1) as Step), gap }) });
  if (!apart || apart.evidence.errors.length > 0) return [];
  const effectsOf = (each: Observed): Observed['effects'] =>
    each.effects.filter(
      ({ hop, role }) =>
        role !== 'debug' &&
        each.stepOf(hop) === steps.length - 2 &&
        each.elementsOf(each.chainOf(hop)).includes(element),
    );
  const output = weightiest(beyond(effectsOf(run), effectsOf(apart)));
  const [lacking] = beyond(effectsOf(apart), effectsOf(run));
  if (!output || run.hasSort(run.chainOf(output.hop), 'stand-in')) return [];
  const names = (run.traitsOf(element).sharedVariables ?? []).map((name) => `\`${name}\``).join(', ');
  return [
    {
      kind: 'race',
      severity: 'warning',
      element,
      output,
      message: `When two messages overlap, they share ${names} in ${run.placeOf(element)}, which the code never declares, and ${run.placeOf(output.element)} gets ${shown(output.value)} for the wrong one`,
      cure: 'Declare each variable with `const` or `let`, so that each message has its own.',
      expectation: lacking && comes(lacking),
    },
  ];
}

/** Sends another message while the last one waits in code that has shared variables. */
function* variableProbes(base: Observed): Generator<Probe> {
  const { script, evidence } = base;
  const step = script.steps.at(-1);
  for (const [hop, { element, time }] of step && evidence.errors.length === 0
    ? evidence.hops.entries()
    : []) {
    if (!base.traitsOf(element).sharedVariables?.length || base.stepOf(hop) !== script.steps.length - 1)
      continue;
    const late = base.after(hop, base.effects).find((effect) => effect.time > time);
    if (!late) continue;
    const gap = Math.min(Math.ceil((late.time - time) / 2), SECOND);
    for (const [index, other] of [...othersOf(step as Step)].entries())
      yield {
        key: `variables ${element} ${step?.kind?.label} ${index}`,
        script: { ...script, steps: [...script.steps, { ...other, gap }] },
        rough: 'two messages overlap',
        judge: (run, play) => judgeVariable(element, run, play),
      };
  }
}

export const race: CheckMaker = () => {
  /** By key: the runs of one step that use it twice. */
  const users = new Map<string, Script[]>();
  return {
    // The parts of one message follow each other with no gap at all.
    watch: (run) =>
      (run.isOrdinary ? mixesOf(run) : [])
        .filter(({ first, foreign, second }) => {
          const counts = run.evidence.accesses.some(
            ({ hop, key, isWrite }) => hop === first.hop && key === first.key && !isWrite,
          );
          const isTwin =
            foreign.element === first.element && run.rootOf(foreign.hop) === run.rootOf(first.hop);
          return (
            first.isWrite &&
            isTwin &&
            !counts &&
            run.after(second.hop, run.effects).some(({ role }) => role !== 'debug')
          );
        })
        .slice(0, 1)
        .map((mix) => suspicionOf(run, mix, 'When two messages follow each other at once')),

    *probes(base) {
      yield* variableProbes(base);
      const step = base.script.steps.at(-1);
      for (const [first, second] of step && base.evidence.errors.length === 0 ? spansOf(base) : []) {
        const asks = base.effects.some(
          ({ hop, role }) =>
            role !== 'debug' && hop > first.hop && hop < second.hop && base.leadsTo(hop, second.hop),
        );
        const wait = second.time - first.time || (asks ? ANSWER_TIME : 0);
        if (!step || wait === 0 || base.stepOf(first.hop) !== base.script.steps.length - 1) continue;
        const known = users.get(first.key) ?? [];
        const rivals: Script[] = [
          ...[...othersOf(step)].map((other) => ({ ...base.script, steps: [other] })),
          ...known.filter(
            ({ steps }) =>
              !isDeepStrictEqual(steps.at(-1)?.data, step.data) || steps.at(-1)?.kind !== step.kind,
          ),
        ];
        if (known.length < MOST_RIVALS) users.set(first.key, [...known, base.script]);
        for (const [index, rival] of rivals.entries()) {
          const next = { ...(rival.steps.at(-1) as Step), gap: Math.min(Math.ceil(wait / 2), SECOND) };
          const both = joined(
            { ...base.script, tail: 0 },
            {
              ...rival,
              scene: rival.scene?.filter(({ kind }) => !base.script.scene?.some((own) => own.kind === kind)),
              steps: [next],
            },
          );
          const script = settled(withSlowAnswers({ ...both, tail: 2 * SECOND }));
          yield {
            key: `${first.key} ${first.element} ${second.element} ${step.kind?.label} ${known.length} ${index}`,
            script,
            rough: 'two messages overlap',
            judge,
          };
        }
      }
    },
  };
};
