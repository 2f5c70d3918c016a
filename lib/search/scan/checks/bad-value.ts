// NaN, undefined, "[object Object]" or an invalid date reaches an output, or stays in memory.
import type { Access, Effect, Flaw } from '../../../kernel/subject/evidence';
import { blameAt, hasMadeUpText, inputsOf, lacksOf, mayBeClock, misreadText, unsetBefore } from '../blame';
import type { CheckMaker, Suspicion } from '../check';
import { weightOf, type Observed } from '../observed';
import { amidOrdinary, isNumeric, roughLinesOf, roughProbe, wayOf, type RoughLine } from '../rough';
import { describeStep, never } from '../values';

const MOST_OUTPUTS = 12;

export const PARSE_FIRST =
  'Parse the text first: choose "a parsed JSON object" in the node that gives it, or add a JSON node.';

const CURES: Record<Flaw, string> = {
  NaN: 'Test the value with `Number.isFinite` before you use it or store it, and give sums a first value.',
  Infinity: 'Test for zero before you divide.',
  undefined: 'Check the name of the property, and handle the case in which it is missing.',
  '[object Object]': 'Put one field of the object into the text, or use `JSON.stringify`.',
  'Invalid Date': 'Check the form of the date before you use it.',
};

/** The outputs that got a flawed value, the weightiest first. */
export const flawedEffects = (run: Observed): Effect[] =>
  run.effects
    .filter(({ flaw, role }) => flaw && role !== 'debug')
    .sort((one, other) => weightOf(one) - weightOf(other));

export function flawOf({ flaw = 'NaN', flawedField = 'payload', isLost }: Effect): string {
  if (isLost) return 'a message with no payload';
  return flawedField === 'payload' ? flaw : `${flaw} in \`${flawedField}\``;
}

/** The last write of a key that is flawed because it was so before, after an earlier event. */
function stuckWrite(run: Observed): Access | undefined {
  const { accesses } = run.evidence;
  const latest = new Map(accesses.filter(({ isWrite }) => isWrite).map((write) => [write.key, write]));
  return [...latest.values()].find((write) => {
    const read =
      write.flaw &&
      accesses.find((each) => each.hop === write.hop && each.key === write.key && !each.isWrite);
    const earlier = read && read.flaw && run.writeBefore(read);
    // A list that keeps the last few values gets rid of it by itself.
    return earlier && run.rootOf(earlier.hop) !== run.rootOf(write.hop) && !Array.isArray(write.value);
  });
}

/** The part at fault is no output: that only shows what it was given. */
export function makerElement(run: Observed, flawed: Effect | Access): string {
  const maker = run.makerOf(flawed);
  return run.hop('role' in flawed && maker === flawed.hop ? (run.hop(maker).from ?? maker) : maker).element;
}

function suspicionOf(
  run: Observed,
  output: Effect | undefined,
  stuck: Access | undefined,
  when: string,
): Omit<Suspicion, 'severity'> {
  const flawed = (stuck ?? output) as Effect | Access;
  const [element, flaw = 'NaN'] = [makerElement(run, flawed), flawed.flaw];
  const maker = run.placeOf(element);
  const stays = stuck && `${maker} stores ${flaw} in \`${stuck.label}\`${when}, and it stays there for good`;
  const gets = output && `${run.placeOf(output.element)} gets ${flawOf(output)}`;
  return {
    kind: 'bad-value',
    element,
    output,
    message: stays ? [stays, gets].filter(Boolean).join(', so ') : `${gets} from ${maker}${when}`,
    cure: CURES[flaw],
    isLasting: stuck !== undefined,
    expectation: output && never(output),
  };
}

/** A sum with a missing field matters if it lasts, or if a device gets it. Text with a gap in it does not. */
function matters({ sort, step }: RoughLine, { role, flaw }: Effect): boolean {
  if (sort === 'dropout')
    return role !== 'query' && (role !== 'display' || !isNumeric(step) || flaw !== 'NaN');
  return role === 'command' && (sort === 'empty' || flaw === 'NaN' || flaw === 'Invalid Date');
}

export const badValue: CheckMaker = (scope) => ({
  watch(run) {
    const stuck = stuckWrite(run);
    const stuckMaker = stuck && makerElement(run, stuck);
    const outputs = flawedEffects(run).slice(0, MOST_OUTPUTS);
    const all = [
      ...outputs,
      ...(stuck && !outputs.some((each) => makerElement(run, each) === stuckMaker) ? [stuck] : []),
    ];
    return all.flatMap((flawed): Suspicion | [] => {
      const maker = run.makerOf(flawed);
      const blame = run.hasSort(run.trailOf(flawed.hop), 'stand-in') ? undefined : blameAt(run, maker, scope);
      if (!blame || run.hop(maker).starts || unsetBefore(run, maker) || mayBeClock(run, maker, scope))
        return [];
      const trail = run.trailOf(maker);
      const inputs = inputsOf(run, trail);
      const isMisread = lacksOf(run, trail).some((clue) => misreadText(clue, inputs));
      const needsNumbers = flawed.flaw === 'NaN' || flawed.flaw === 'Invalid Date';
      const isUnset = run.evidence.accesses.some(({ hop, writers }) => hop === maker && writers);
      if (blame === 'likely' && needsNumbers && !isMisread && !isUnset && hasMadeUpText(run, maker))
        return [];
      // A count with no first value is NaN whatever comes in.
      const isBare =
        run.evidence.accesses.every(({ hop, isWrite, writers }) => hop !== maker || isWrite || writers) &&
        !hasMadeUpText(run, maker);
      const output = 'role' in flawed ? flawed : undefined;
      const cause = inputs.at(-1);
      const when = isMisread
        ? ', which reads text as if it were an object'
        : cause
          ? ` when ${describeStep(cause)}`
          : '';
      const isStuck = makerElement(run, flawed) === stuckMaker;
      return {
        ...suspicionOf(run, output, isStuck ? stuck : undefined, when),
        severity:
          (isStuck && isUnset && isBare) ||
          (blame === 'certain' && output?.role !== 'display' && !output?.isLost)
            ? 'error'
            : 'warning',
        ...(isMisread && {
          cure: PARSE_FIRST,
        }),
      };
    });
  },

  *probes(base) {
    if (wayOf(base) === '' || flawedEffects(base).length > 0) return;
    for (const line of roughLinesOf(base, scope)) {
      if (['failure', 'other text', 'null reading', 'no items'].includes(line.sort)) continue;
      const outputsOf = (run: Observed): Effect[] =>
        flawedEffects(run).filter((effect) => matters(line, effect));
      const compare = (run: Observed, calm: Observed): Suspicion[] => {
        const stuck = stuckWrite(run);
        const [output] = stuck ? run.after(stuck.hop, flawedEffects(run)) : outputsOf(run);
        const flawed = stuck ?? output;
        if (
          !flawed ||
          stuckWrite(calm) ||
          flawedEffects(calm).length > 0 ||
          run.hasSort(run.trailOf(flawed.hop), 'stand-in')
        )
          return [];
        const isGrave = line.isCertain && (stuck ?? (output?.role === 'command' && !output.isLost));
        const when = stuck ? ` after ${line.words} once` : ` when ${line.words}`;
        return [{ ...suspicionOf(run, output, stuck, when), severity: isGrave ? 'error' : 'warning' }];
      };
      const shows = (run: Observed): boolean => stuckWrite(run) !== undefined || outputsOf(run).length > 0;
      yield roughProbe(base, line, amidOrdinary(base, line), shows, compare);
    }
  },
});
