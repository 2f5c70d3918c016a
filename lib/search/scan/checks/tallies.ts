// A count, a toggle or a day that a part keeps for itself starts afresh after a restart. No device can give it again.
import type { Access, Effect } from '../../../kernel/subject/evidence';
import type { Play, Probe, Suspicion } from '../check';
import { isAction, weightiest, type Observed } from '../observed';
import { IN_MEMORY, restartingAfter, restartTime, ROUGH } from '../restarts';
import { calmed } from '../steps';
import { comes, meaningOf, never, shown } from '../values';
import { twice } from '../warm-ups';

const MOST_ACCESSES = 100;
/** Counts that are meant to start again. */
const PASSING =
  /retr|tries|attempt|fail|err|miss|seq|ind[ei]x|idx|step|tick|beat|uptime|blink|flash|sample|\.(i|id)$/i;

const A_DAY = /^(\d{4}-\d\d-\d\d|\w{3} \w{3} \d\d \d{4}|\d\d?[./]\d\d?[./]\d{4})$/;
const LOST = {
  kind: 'restart',
  severity: 'warning',
  cause: IN_MEMORY,
  cure: 'Keep it in a persistent context store.',
} as const;

const writesOf = ({ evidence }: Observed, key: string): Access[] =>
  evidence.accesses.filter((access) => access.isWrite && access.key === key);

const resultOf = (run: Observed, write?: Access): Effect | undefined =>
  write && weightiest(run.after(write.hop, run.effects).filter(({ role }) => !/debug|query/.test(role)));

async function judge({ key, element, label }: Access, run: Observed, play: Play): Promise<Suspicion[]> {
  const calm = await play(calmed(run.script));
  if (!calm) return [];
  const [first, second] = writesOf(calm, key).map(({ value }) => value);
  // A mean comes nearer to its reading, and a timestamp starts far from zero.
  const isToggle = typeof first === 'boolean' && second === !first;
  if (!isToggle && !(typeof first === 'number' && second === 2 * first)) return [];
  const [now, usual] = [run, calm].map((each) =>
    writesOf(each, key).find(({ time }) => time > restartTime(run)),
  );
  const [output, wanted] = [resultOf(run, now), resultOf(calm, usual)];
  if (!output || !wanted || now?.value === usual?.value || meaningOf(output) === meaningOf(wanted)) return [];
  if (isToggle && !isAction(output)) return [];
  return [
    {
      ...LOST,
      element,
      output,
      message: `The value that ${run.placeOf(element)} keeps in \`${label}\` starts afresh when ${ROUGH}, so ${run.placeOf(output.element)} gets ${shown(output.value)} in place of ${shown(wanted.value)}`,
      expectation: comes(wanted),
    },
  ];
}

/** What is done once a day is done again, as the note of it is gone. */
async function judgeDaily({ key, element, label }: Access, run: Observed, play: Play): Promise<Suspicion[]> {
  const again = writesOf(run, key).find(({ time }) => time > restartTime(run));
  const output = resultOf(run, again);
  const calm = output && isAction(output) && (await play(calmed(run.script)));
  if (!calm || calm.effects.filter((effect) => meaningOf(effect) === meaningOf(output)).length !== 1)
    return [];
  return [
    {
      ...LOST,
      element,
      output,
      message: `The day that ${run.placeOf(element)} keeps in \`${label}\` is lost when ${ROUGH}, so ${run.placeOf(output.element)} gets ${shown(output.value)} twice on one day`,
      expectation: never(output),
    },
  ];
}

export function* tallyProbes(base: Observed): Generator<Probe> {
  const accesses = base.script.steps.length > 1 ? [] : base.evidence.accesses.slice(0, MOST_ACCESSES);
  for (const write of accesses) {
    const { hop, key, value, isWrite, label, time } = write;
    const isOwn = accesses.some((read) => !read.isWrite && read.hop === hop && read.key === key);
    if (!isWrite || !isOwn || PASSING.test(label) || !resultOf(base, write)) continue;
    // A timer that switches over only makes something blink.
    const mayBeToggle = typeof value === 'boolean' && base.stepOf(hop) !== -1;
    const mayBeCount = typeof value === 'number' && value > 0;
    const isDay = A_DAY.test(String(value));
    if (!(mayBeToggle || mayBeCount || isDay) || base.traitsOf(base.sourceOf(hop)).sort === 'button')
      continue;
    yield {
      key: `tally ${key}`,
      script: restartingAfter(twice(base.script), time),
      rough: ROUGH,
      judge: (run, play) => (isDay ? judgeDaily : judge)(write, run, play),
    };
  }
}
