import { readSource, type Source } from '../../lib/base/input/files';
import type { Both } from '../../lib/kernel/comparison/versions';
import { writeComparison, type WrittenComparison } from '../../lib/report/diff';
import * as job from '../jobs/diff';
import { configured, toScenarios, toSource, type ConfigOption, type ScenarioInput } from './inputs';

export type { WrittenComparison as Comparison, WrittenDifference as Difference } from '../../lib/report/diff';

/** A flow's file, or its nodes. */
export type FlowInput = string | readonly object[];

/** Files are written only if `out` names a folder. */
export type DiffOptions = job.DiffOptions & ConfigOption & { scenarios?: string | ScenarioInput[] };

function sourceOf(flow: FlowInput): Source {
  const source = toSource(flow);
  return typeof source === 'string' ? readSource(source) : source;
}

/** With one flow, give `since`, `oldNodeRed` or `oldUserDir`. */
export function diff(old: FlowInput, now: FlowInput, options?: DiffOptions): Promise<WrittenComparison>;
export function diff(flow: FlowInput, options: DiffOptions): Promise<WrittenComparison>;
export async function diff(
  first: FlowInput,
  second: FlowInput | DiffOptions,
  third: DiffOptions = {},
): Promise<WrittenComparison> {
  const isFlow = (given: FlowInput | DiffOptions): given is FlowInput =>
    typeof given === 'string' || Array.isArray(given);
  const options = configured('diff', isFlow(second) ? third : second);
  const sources = isFlow(second)
    ? { old: sourceOf(first), new: sourceOf(second) }
    : ofOneFlow(first, options);
  if (isFlow(second) && third.since !== undefined) throw new TypeError('give two flows, or one with "since"');
  const scenarios = options.scenarios ?? (options as { scenario?: string[] }).scenario ?? [];
  return writeComparison(await job.diff(sources, toScenarios(scenarios), options), sources, options.out);
}

function ofOneFlow(flow: FlowInput, options: DiffOptions): Both<Source> {
  if (options.since === undefined && !job.isUpgrade(options))
    throw new TypeError('give two flows, or one with "since", "oldNodeRed" or "oldUserDir"');
  if (typeof flow === 'string') return job.versionsOf(flow, options.since);
  if (options.since !== undefined)
    throw new TypeError('"since" reads a file from git, so give the flow as its path');
  return { old: sourceOf(flow), new: sourceOf(flow) };
}
