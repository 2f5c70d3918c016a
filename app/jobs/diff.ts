import os from 'node:os';
import path from 'node:path';
import type { Scenario } from '../../lib/base/events/event';
import { readSource, type Source } from '../../lib/base/input/files';
import { readAtRevision } from '../../lib/base/input/git';
import { InputError } from '../../lib/base/input/input-error';
import { both, runsIn, VERSIONS, type Both, type Versions } from '../../lib/kernel/comparison/versions';
import type { Excerpt, Moment, Replay } from '../../lib/kernel/replay/model';
import type { PoolOptions } from '../../lib/kernel/workers/pool';
import { conductComparison, type ComparisonOptions } from '../../lib/search/diff';
import { provedTheSame, type Comparison } from '../../lib/search/diff/result';
import { compareFlows } from '../../lib/subjects/flow/versions';
import type { OptionsOf } from '../options/commands';
import { loadProject, type Project } from '../project';
import { describeSubject, withPool } from '../subjects';
import { timeFor } from './improve';
import { runReplay } from './replay';
import { readFlow } from '../../lib/subjects/flow/model/read-flow';
import { insistOnImports } from '../../lib/subjects/flow/plan/contributed/modules';

export type DiffOptions = OptionsOf<'diff'> &
  Pick<ComparisonOptions, 'interrupt' | 'onProgress' | 'onDifference'> &
  Pick<PoolOptions, 'signal'> & { nodeRedNear?: string };

/** About what it takes to draw the flow and write the report, in milliseconds. */
const WRITING = { always: 150, forEachPart: 0.6 };

/** Two versions that are ready to run. */
interface VersionedProject {
  versions: Versions;
  projects: Both<Project>;
  isUpgrade: boolean;
}

export const isUpgrade = ({ oldNodeRed, oldUserDir }: DiffOptions): boolean =>
  oldNodeRed !== undefined || oldUserDir !== undefined;

/** A flow's file beside its version in git, which is an empty flow if the file is new. With no `since`, beside itself. */
export function versionsOf(file: string, since: string | undefined): Both<Source> {
  const now = readSource(file);
  if (since === undefined) return { old: now, new: now };
  return { old: readAtRevision(file, since) ?? { name: `${since}:${file}`, text: '[]' }, new: now };
}

function loadVersions(sources: Both<Source>, options: DiffOptions): VersionedProject {
  for (const source of Object.values(sources))
    if (describeSubject(source, { nodeRedNear: path.dirname(sources.new.name), ...options }).kind !== 'flow')
      throw new InputError('only Node-RED flows can be compared', { file: source.name });
  const { tab, ...compared } = compareFlows(sources, options.tab);
  for (const source of Object.values(compared.sources)) {
    const nodes = new Map(readFlow(source).nodes.map((node) => [node.id, node]));
    // With a stand-in in its place, the edit could show no difference.
    for (const { element, place, change } of compared.edits) {
      const node = change === 'rewired' || change === 'reordered' ? undefined : nodes.get(element);
      if (node) insistOnImports(node, place, options.allowModules, { file: source.name });
    }
  }
  // Packages are looked for beside the flow, and both versions are to find the same.
  const name = `${sources.new.name} (old version)`;
  const versions = { ...compared, sources: { ...compared.sources, old: { ...compared.sources.old, name } } };
  const shared = {
    ...options,
    tab,
    spec: undefined,
    nodeRedNear: options.nodeRedNear ?? options.userDir ?? path.dirname(sources.new.name),
    concurrency: Math.max(1, Math.floor((options.concurrency ?? os.availableParallelism()) / 2)),
  };
  const { oldNodeRed: nodeRed = options.nodeRed, oldUserDir: userDir = options.userDir } = options;
  const projects = both((version) =>
    loadProject(versions.sources[version], { ...shared, ...(version === 'old' && { nodeRed, userDir }) }),
  );
  return { versions, projects, isUpgrade: isUpgrade(options) };
}

/** Searches for differences. The caller writes their scenarios, and any report. */
export async function diff(
  sources: Both<Source>,
  scenarios: Scenario[],
  options: DiffOptions,
): Promise<Comparison> {
  const [time, began] = [timeFor(options), performance.now()];
  const { versions, projects, isUpgrade } = loadVersions(sources, options);
  if (versions.edits.length === 0 && !isUpgrade) return provedTheSame();
  const { signal } = options;
  const reserve = WRITING.always + WRITING.forEachPart * versions.parts.size;
  return withPool({ ...projects.old, signal }, (old) =>
    withPool({ ...projects.new, signal }, (now) =>
      conductComparison({ old, new: now }, versions, {
        ...options,
        settings: projects.new.settings,
        scenarios,
        isUpgrade,
        draws: options.out !== undefined,
        time: time && Math.max(0, began + time - reserve - performance.now()),
      }),
    ),
  ).catch((error: unknown) => {
    // What ran is a copy, whose lines are not those of the file.
    const place = error instanceof InputError ? error.place : undefined;
    const version = VERSIONS.find((each) => versions.sources[each].name === place?.file);
    throw version ? new InputError((error as InputError).reason, { file: sources[version].name }) : error;
  });
}

/** Takes the `aligned` scenario of a difference. The old version is the replay's original. */
export function replayVersions(
  sources: Both<Source>,
  scenario: Scenario,
  options: DiffOptions & { around?: Moment },
): Promise<Replay | Excerpt> {
  const { versions, projects } = loadVersions(sources, options);
  const { settings } = projects.old;
  const unshared = [...versions.parts.values()].filter(
    (part) => part.role === 'debug' && !VERSIONS.every((version) => runsIn(part, version)),
  );
  const ignore = [...(settings.ignore ?? []), ...unshared.map(({ channels }) => `${channels.new}:*`)];
  const variant = { id: 'new', place: '', element: '', description: '', subject: projects.new.subject };
  const { around, signal } = options;
  return runReplay({ ...projects.old, settings: { ...settings, ignore }, scenario, variant, around, signal });
}
