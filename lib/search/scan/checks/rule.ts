// One of the user's rules is broken.
import { allStepsOf } from '../../inputs/script';
import type { CheckMaker } from '../check';
import type { Observed } from '../observed';
import { isRestart } from '../steps';
import { describeStep } from '../values';

function roughOf({ rough, script, isOrdinary }: Observed): string | undefined {
  if (rough ?? isOrdinary) return rough;
  const step = allStepsOf(script).find((each) => isRestart(each) || each.kind?.isRough(each.data));
  return !step ? 'a request fails' : isRestart(step) ? 'Node-RED restarts' : describeStep(step);
}

export const rule: CheckMaker = () => ({
  watch: (run) =>
    (run.trial.isWhole ? run.trial.violations : []).map(({ key, reason }) => {
      const [output, rough] = [run.effects.findLast(({ role }) => role !== 'debug'), roughOf(run)];
      const sender = output && run.hop(run.hop(output.hop).from ?? output.hop).element;
      const [first = ''] = reason.split('\n');
      return {
        kind: 'rule',
        severity: rough ? 'warning' : 'error',
        element: sender ?? run.evidence.hops.at(-1)?.element ?? '',
        cause: key,
        output,
        rough,
        message:
          first.charAt(0).toUpperCase() + first.slice(1) + (rough ? `. It takes a rough step: ${rough}` : ''),
        cure: 'Change the flow so that the rule holds, or change the rule if it asks too much.',
        // The rule itself judges the test.
        expectation: { type: 'no error' },
      };
    }),
});
