import vm from 'node:vm';
import { createEngine } from '../../lib/epl';
import { rowToJson } from '../../lib/epl/json';
import type { EplEvent } from '../../lib/epl/types';
import { InputError, messageOf } from '../../lib/input/input-error';
import type { Trial } from './generator';
import { render } from './generator/draft';
import type { Step } from './generator/events';
import type { Answer, Oracle, Row } from './oracle';

export const AGREEMENTS = ['same rows', 'both give no rows', 'both refuse'] as const;
/** Esper gave no answer that could be followed: it failed inside, with a NullPointerException or the like. */
export const UNDECIDED = ['Esper crashes'] as const;
export const DISAGREEMENTS = [
  'other rows',
  'other order',
  'only we refuse',
  'only Esper refuses',
  'we crash',
] as const;
export type Outcome = (typeof AGREEMENTS | typeof UNDECIDED | typeof DISAGREEMENTS)[number];

export interface Verdict {
  outcome: Outcome;
  esper: Answer;
  /** Undefined if our engine crashed or hung. */
  ours?: Answer;
  crash?: string;
}

const PATIENCE_MS = 10_000;
/** How Esper's compiler words a failure of its own, as opposed to a fault in the query. */
const COMPILER_CRASH =
  /Unexpected error compiling|CompileException|Cannot invoke|No codeblock|Invalid key stream/;

function run(text: string, scenario: Step[]): Answer {
  const expected: Row[] = [];
  const runtimeErrors: string[] = [];
  let now = (): number => 0;
  const record = (channel: string, rows: readonly EplEvent[], mark: object): void => {
    for (const row of rows) expected.push({ time: now(), channel, data: rowToJson(row), ...mark });
  };
  let engine;
  try {
    engine = createEngine(
      { name: 'query.epl', text },
      {
        onRows({ name }, inserted, removed) {
          if (!name.startsWith('q')) return;
          record(name, inserted, {});
          record(name, removed, { removed: true });
        },
        onError: (message) => runtimeErrors.push(message),
      },
    );
  } catch (error) {
    if (error instanceof InputError) return { error: true, message: error.message };
    throw error;
  }
  now = () => engine.time;
  for (const { time, channel, data } of scenario) {
    engine.advance(time);
    if (channel) engine.send(channel, data);
  }
  return { expected, runtimeErrors };
}

/** Keys in order, and ten digits of each number but a large whole one, which has to be exact. */
function canonical(_key: string, value: unknown): unknown {
  if (typeof value === 'number') return Number.isSafeInteger(value) ? value : Number(value.toPrecision(10));
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export const textOfRow = ({ time, channel, data, removed }: Row): string =>
  `${time} ${channel} ${removed ? '-' : '+'} ${JSON.stringify(data, canonical)}`;

function compareRows(ours: Row[], esper: Row[], { ordered, feature }: Trial): Outcome {
  const same = (arrange: (rows: Row[]) => string[]): boolean =>
    arrange(ours).join('\n') === arrange(esper).join('\n');
  if (!same((rows) => rows.map(textOfRow).sort())) return 'other rows';
  // Without priorities, Esper promises no order between statements.
  const byStatement = (a: Row, b: Row): number =>
    feature === 'priorities' ? 0 : a.channel.localeCompare(b.channel);
  if (ordered && !same((rows) => rows.toSorted(byStatement).map(textOfRow))) return 'other order';
  return esper.length > 0 ? 'same rows' : 'both give no rows';
}

function outcomeOf(ours: Answer, esper: Answer, trial: Trial): Outcome {
  if (esper.error) {
    if (COMPILER_CRASH.test(esper.message)) return 'Esper crashes';
    return ours.error ? 'both refuse' : 'only Esper refuses';
  }
  if (ours.error) return 'only we refuse';
  const outcome = compareRows(ours.expected, esper.expected, trial);
  const crashed = esper.runtimeErrors.some((error) => !error.includes('ArithmeticException'));
  return crashed && outcome !== 'same rows' ? 'Esper crashes' : outcome;
}

/** Our engine's half of a verdict. */
export function attempt({ draft, scenario }: Trial): Pick<Verdict, 'ours' | 'crash'> {
  try {
    const task = (): Answer => run(render(draft), scenario);
    return { ours: vm.runInNewContext('task()', { task }, { timeout: PATIENCE_MS }) as Answer };
  } catch (error) {
    return { crash: error instanceof Error ? error.stack?.split('\n', 3).join('') : messageOf(error) };
  }
}

export async function judge(trial: Trial, oracle: Oracle): Promise<Verdict> {
  const esper = await oracle.ask(render(trial.draft), trial.scenario);
  const { ours, crash } = attempt(trial);
  return { outcome: ours ? outcomeOf(ours, esper, trial) : 'we crash', esper, ours, crash };
}
