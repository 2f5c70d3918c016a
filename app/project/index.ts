import path from 'node:path';
import { DEFAULT_SETTINGS, type RunSettings } from '../../lib/base/events/event';
import { mergeSettings, type WrittenSettings } from '../../lib/base/events/settings';
import { readSource, type Source } from '../../lib/base/input/files';
import { InputError } from '../../lib/base/input/input-error';
import type { PoolOptions } from '../../lib/kernel/workers/pool';
import { parseSpecification } from '../../lib/spec';
import { expandRules, readSpecification, type Rule } from '../../lib/spec/templates';
import { describeSubject, type SubjectOptions } from '../subjects';

/** The options that the commands, the config file and the library share. */
export interface ProjectOptions extends WrittenSettings, Omit<SubjectOptions, 'nodeRedNear'> {
  /** The file of a specification, or of rules. */
  spec?: string;
  /** In place of `spec`. */
  rules?: Rule[];
  /** A folder from which the Node-RED to run on is found. */
  nodeRed?: string;
  concurrency?: number;
  /** Milliseconds of processor time that one message may take. */
  timeout?: number;
  /** Megabytes that a worker may use. */
  memory?: number;
}

export interface Project extends PoolOptions {
  settings: RunSettings;
  /** About the specification. */
  warnings: string[];
}

/** Reads and checks what the options name. */
export function loadProject(subject: string | Source, options: ProjectOptions): Project {
  const { tab, monitor, settings, contextStores, globalContext, allowModules, nodes, userDir } = options;
  const source = typeof subject === 'string' ? readSource(subject) : subject;
  const nodeRedNear = options.nodeRed ?? userDir ?? path.dirname(source.name);
  const specification = specificationOf(options);
  return {
    subject: describeSubject(source, {
      tab,
      monitor,
      settings,
      contextStores,
      globalContext,
      allowModules,
      nodes,
      userDir,
      nodeRedNear,
      compareTimes: options.compareTimes,
      sample: options.sample,
      seed: options.seed,
    }),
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
