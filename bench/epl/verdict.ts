import vm from 'node:vm';
import { InputError, messageOf } from '../../lib/base/input/input-error';
import { DIFFERENCES } from './differences';
import type { Trial } from './generator';
import { render } from './generator/draft';
import type { Answer, Oracle } from './oracle';
import { type Row, rowsOf, textOfRow } from './rows';

export const AGREEMENTS = ['same rows', 'both give no rows', 'both refuse'] as const;
/** Esper failed inside, with a NullPointerException or the like, or the difference is one that the docs list. */
export const COUNTED_APART = ['Esper crashes', 'deliberate'] as const;
export const DISAGREEMENTS = [
  'other rows',
  'other order',
  'only we refuse',
  'only Esper refuses',
  'we crash',
] as const;
export type Outcome = (typeof AGREEMENTS | typeof COUNTED_APART | typeof DISAGREEMENTS)[number];

export interface Verdict {
  outcome: Outcome;
  esper: Answer;
  /** Undefined if our engine crashed or hung. */
  ours?: Answer;
  crash?: string;
  /** The title of a deliberate difference. */
  difference?: string;
}

const PATIENCE_MS = 10_000;
/** How Esper's compiler words a failure of its own, as opposed to a fault in the query. */
const COMPILER_CRASH =
  /Unexpected error compiling|CompileException|Cannot invoke|No codeblock|EPTypeNull cannot be cast|No schedule callback|Fatal exception during code-generation|Invalid key stream/;

function run(text: string, scenario: Trial['scenario']): Answer {
  try {
    return rowsOf(text, scenario);
  } catch (error) {
    if (error instanceof InputError) return { error: true, message: error.message };
    throw error;
  }
}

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
  const [epl, { scenario }] = [render(trial.draft), trial];
  const esper = await oracle.ask(epl, scenario);
  const { ours, crash } = attempt(trial);
  if (!ours) return { outcome: 'we crash', esper, crash };
  const outcome = outcomeOf(ours, esper, trial);
  if (!DISAGREEMENTS.some((kind) => kind === outcome)) return { outcome, esper, ours };
  const agreesOn = async (reworded: string): Promise<boolean> => {
    const second = outcomeOf(ours, await oracle.ask(reworded, scenario), trial);
    return AGREEMENTS.some((kind) => kind === second);
  };
  for (const difference of DIFFERENCES) {
    if (await difference.explains({ epl, scenario, ours, esper, agreesOn }))
      return { outcome: 'deliberate', esper, ours, difference: difference.title };
  }
  return { outcome, esper, ours };
}
