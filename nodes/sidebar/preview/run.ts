// Compares the flows that a browser sends with those that are deployed. Both run in other processes.
import type { NodeAPI } from 'node-red';
import { diff, replayVersions, type DiffOptions } from '../../../app/jobs/diff';
import type { Source } from '../../../lib/base/input/files';
import { InputError } from '../../../lib/base/input/input-error';
import type { Both } from '../../../lib/kernel/comparison/versions';
import { isMoment, type Excerpt, type Replay } from '../../../lib/kernel/replay/model';
import { outlineOf, wordsOf } from '../../../lib/report/diff/outline';
import { Deployment } from '../../shared/deployed';
import type { Call } from '../tab/routes';
import type { Preview } from './protocol';

/** Someone is waiting, with Deploy in mind. */
const DEFAULT_TIME_MS = 10_000;

function versionsFor(RED: NodeAPI, { input: { flows }, signal }: Call): [Both<Source>, DiffOptions] {
  if (!Array.isArray(flows)) throw new InputError('"flows" must be a list of nodes');
  const deployment = new Deployment(RED);
  const configured = deployment.options('diff');
  const sourceOf = (nodes: unknown[]): Source => ({ name: deployment.flowFile, text: JSON.stringify(nodes) });
  const time = configured.time ?? (configured.tries === undefined ? DEFAULT_TIME_MS : undefined);
  // Deploy is for all tabs, whichever the tests are for.
  const options = { ...deployment.installation, ...configured, tab: undefined, time, signal };
  return [{ old: sourceOf(deployment.flow), new: sourceOf(flows) }, options];
}

export async function preview(RED: NodeAPI, call: Call): Promise<Preview> {
  const [sources, options] = versionsFor(RED, call);
  const comparison = await diff(sources, [], options);
  const { groups, ...outline } = outlineOf(comparison);
  return {
    ...outline,
    verdict: comparison.proved ? 'same' : groups.length > 0 ? 'differs' : 'none found',
    groups: groups.map(({ cause, differences }) => ({
      cause,
      items: differences.map((difference) => {
        const { node, place, witness } = difference;
        return {
          node,
          place,
          words: wordsOf(difference),
          scenario: witness && 'aligned' in witness ? witness.aligned : undefined,
        };
      }),
    })),
    warnings: comparison.warnings,
  };
}

export function replay(RED: NodeAPI, call: Call): Promise<Replay | Excerpt> {
  const { scenario, around } = call.input;
  if (typeof scenario !== 'string') throw new InputError('"scenario" must be the lines of a scenario');
  if (around !== undefined && !isMoment(around))
    throw new InputError('"around" must be a time and a count of events, such as [5000, 3]');
  const [sources, options] = versionsFor(RED, call);
  return replayVersions(sources, { name: 'scenario', text: scenario }, { ...options, around });
}
