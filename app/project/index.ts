import path from 'node:path';
import { DEFAULT_SETTINGS, type RunSettings } from '../../lib/base/events/event';
import { mergeSettings } from '../../lib/base/events/settings';
import { readSource, type Source } from '../../lib/base/input/files';
import { InputError } from '../../lib/base/input/input-error';
import type { PoolOptions } from '../../lib/kernel/workers/pool';
import { parseSpecification } from '../../lib/spec';
import { expandRules, readSpecification, type Rule } from '../../lib/spec/templates';
import { readFlow } from '../../lib/subjects/flow/model/read-flow';
import { todaysTab } from './renamed-tab';
import { describeSubject } from '../subjects';
import type { OptionsOf } from '../options/commands';
import type { SUITE } from '../options/commands/shared';
import type { JobValues } from '../options/declaration';

/** What describes a subject and how it runs. */
export interface ProjectOptions
  extends JobValues<typeof SUITE>, Pick<OptionsOf<'mutate'>, 'sample' | 'compareTimes'> {
  /** In place of `spec`. */
  rules?: Rule[];
}

export interface Project extends PoolOptions {
  settings: RunSettings;
  /** About the specification. */
  warnings: string[];
}

/** Reads and checks what the options name. */
export function loadProject(
  subject: string | Source,
  options: ProjectOptions & { nodeRedNear?: string; scenario?: string | string[] },
): Project {
  const source = typeof subject === 'string' ? readSource(subject) : subject;
  const nodeRedNear = options.nodeRedNear ?? options.userDir ?? path.dirname(source.name);
  const tab = todaysTab(() => readFlow(source).nodes, options.tab, options.scenario);
  const specification = specificationOf(options);
  return {
    subject: describeSubject(source, { ...options, tab, nodeRedNear }),
    specification,
    settings: mergeSettings(DEFAULT_SETTINGS, options),
    warnings: specification ? parseSpecification(specification).warnings : [],
    concurrency: options.concurrency,
    stallLimit: options.timeout,
    memoryLimitMb: options.memory,
  };
}

function specificationOf({ spec, rules }: ProjectOptions): Source | undefined {
  if (rules === undefined) return spec === undefined ? undefined : readSpecification(spec);
  if (spec !== undefined) throw new InputError('give "rules" or "spec", not both');
  return { name: 'rules (expanded)', text: expandRules(rules) };
}
