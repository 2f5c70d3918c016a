// Tells whether two machines, or two attempts, are at the same campaign.
import type { RunSettings, Scenario } from '../base/events/event';
import { readChunks } from '../base/input/files';
import type { PoolOptions } from '../kernel/workers/pool';
import type { Identity } from './results';
import { withoutSecrets } from '../base/secrets/variables';
import { longDigest } from '../base/structures/digests';
import type { SubjectDescription } from '../kernel/subject';

/** A campaign, apart from the machine that it was started on. */
export interface Portable {
  /** With no path of that machine in it. */
  subject: SubjectDescription;
  /** A digest of the code that runs and judges. */
  build: string;
  /** As in the subject's dependencies. Absent if runs may rest on what no digest covers. */
  platform?: string;
}

export const contentOf = (scenario: Scenario): string =>
  longDigest('file' in scenario ? readChunks(scenario.file) : [scenario.text]);

interface Setup extends PoolOptions {
  scenarios: Scenario[];
  settings?: Partial<RunSettings>;
  oracle?: string;
  ignoreErrors?: boolean;
  strict?: boolean;
}

export function identityOf({ subject, build, platform }: Portable, options: Setup): Identity {
  const {
    scenarios,
    specification,
    settings,
    oracle,
    ignoreErrors,
    stallLimit,
    memoryLimitMb,
    strict = true,
  } = options;
  const facets = {
    'version of Shakedown': build,
    subject: [subject.kind, subject.source.text],
    'set of scenarios': scenarios.map((scenario) => [scenario.name, contentOf(scenario)]),
    specification: specification?.text,
    'set of options': [
      subject.options,
      settings && withoutSecrets(settings),
      oracle,
      ignoreErrors,
      strict,
      stallLimit,
      memoryLimitMb,
    ],
    'runtime, such as the version of Node-RED': platform,
  };
  return Object.fromEntries(Object.entries(facets).map(([name, facet]) => [name, digestOf(facet)]));
}

export const digestOf = (value: unknown): string => longDigest([JSON.stringify([value])]);
