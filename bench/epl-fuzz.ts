// Random EPL queries and events, through our engine and through Esper. Exits 1 if they disagree.
// Options: --seed 1, --count 3000, --only patterns (a feature, or a query's name; may be repeated),
// --shrink 2 (how many disagreements of each feature and outcome to shrink and show), --out FILE (those, as cases).
import fs from 'node:fs';
import { parseArgs } from 'node:util';
import { DIFFERENCES } from './epl/differences';
import { FEATURES, generate, type Trial } from './epl/generator';
import { render } from './epl/generator/draft';
import { Oracle, type Answer } from './epl/oracle';
import { textOfRow } from './epl/rows';
import { shrink } from './epl/shrink';
import {
  AGREEMENTS,
  attempt,
  DISAGREEMENTS,
  judge,
  COUNTED_APART,
  type Outcome,
  type Verdict,
} from './epl/verdict';
import { benchmark, printTable } from './support/measure';

const { values: flags } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    count: { type: 'string', default: '3000' },
    only: { type: 'string', multiple: true },
    shrink: { type: 'string', default: '2' },
    out: { type: 'string' },
  },
});

interface Result {
  trial: Trial;
  outcome: Outcome;
  difference?: string;
}

function describe(answer: Answer): string {
  if (answer.error) return `refuses: ${answer.message}`;
  return [...answer.expected.map(textOfRow), ...new Set(answer.runtimeErrors)].join('\n       ');
}

function show(
  { name, draft, scenario, ordered, feature }: Trial,
  { outcome, esper, ours, crash }: Verdict,
): void {
  const epl = render(draft);
  const steps = scenario.map(
    ({ time, channel, data }) => `${time} ${channel ? `${channel} ${JSON.stringify(data)}` : ''}`,
  );
  console.log(
    [
      `${name}: ${outcome}`,
      epl,
      ...steps,
      `Esper: ${describe(esper)}`,
      `We:    ${ours ? describe(ours) : crash}`,
      '',
    ].join('\n'),
  );
  const oneStatement = (epl.match(/@name\('q/g) ?? []).length < 2 || feature === 'priorities';
  const expectation = esper.error
    ? { error: true }
    : { ordered: ordered && oneStatement, scenario, expected: esper.expected };
  if (flags.out) fs.appendFileSync(flags.out, `${JSON.stringify({ name, feature, epl, ...expectation })}\n`);
}

async function shrinkAndShow({ trial, outcome }: Result, oracle: Oracle): Promise<void> {
  const refused = attempt(trial).ours?.error;
  // Our engine answers at once, and Esper does not.
  const stillFails = async (candidate: Trial): Promise<boolean> =>
    attempt(candidate).ours?.error === refused && (await judge(candidate, oracle)).outcome === outcome;
  const small = await shrink(trial, stillFails);
  show(small, await judge(small, oracle));
}

function summarise(results: Result[]): void {
  const outcomes = [...AGREEMENTS, ...COUNTED_APART, ...DISAGREEMENTS];
  const row = (title: string, among: Result[]): (string | number)[] => [
    title,
    among.length,
    among.filter(({ trial }) => trial.ordered).length,
    ...outcomes.map((wanted) => among.filter(({ outcome }) => outcome === wanted).length),
  ];
  const features = [...new Set(results.map(({ trial }) => trial.feature))];
  printTable([
    [`Seed ${flags.seed}`, 'queries', 'order compared', ...outcomes],
    ...features.map((feature) =>
      row(
        feature,
        results.filter(({ trial }) => trial.feature === feature),
      ),
    ),
    row('all', results),
  ]);
  for (const { title } of DIFFERENCES) {
    const names = results.flatMap(({ trial, difference }) => (difference === title ? [trial.name] : []));
    if (names.length > 0) console.log(`${title}: ${names.length}, such as ${names.slice(0, 3).join(', ')}`);
  }
}

benchmark(async () => {
  const trials = Array.from({ length: Number(flags.count) }, (_, index) =>
    generate(Number(flags.seed), index),
  ).filter(
    ({ name, feature }) => flags.only?.some((wanted) => wanted === name || wanted === feature) ?? true,
  );
  if (trials.length === 0)
    throw new Error(`no query was chosen; the features are ${Object.keys(FEATURES).join(', ')}`);
  if (flags.out) fs.writeFileSync(flags.out, '');
  const oracle = new Oracle();
  const results: Result[] = [];
  for (const trial of trials) {
    const { outcome, difference } = await judge(trial, oracle);
    results.push({ trial, outcome, difference });
  }
  for (const outcome of DISAGREEMENTS) {
    for (const feature of Object.keys(FEATURES)) {
      const found = results.filter(
        (result) => result.outcome === outcome && result.trial.feature === feature,
      );
      if (found.length > 0) process.exitCode = 1;
      found.sort((a, b) => a.trial.draft.length - b.trial.draft.length);
      for (const result of found.slice(0, Number(flags.shrink))) await shrinkAndShow(result, oracle);
    }
  }
  oracle.stop();
  summarise(results);
});
