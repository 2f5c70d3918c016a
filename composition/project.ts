import path from 'node:path';
import { DEFAULT_SETTINGS, type RunSettings } from '../lib/events/event';
import { mergeSettings, type WrittenSettings } from '../lib/events/settings';
import { readSource, type Source } from '../lib/input/files';
import type { PoolOptions } from '../lib/mutation/workers/pool';
import { parseSpecification } from '../lib/spec';
import { describeFlow, type SubjectOptions } from '.';

/** The options that the commands, the config file and the library share. */
export interface ProjectOptions extends WrittenSettings, Omit<SubjectOptions, 'nodeRedNear'> {
  /** A specification's file. */
  spec?: string;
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
  const { tab, settings, contextStores, globalContext, allowModules, nodes, userDir } = options;
  const source = typeof subject === 'string' ? readSource(subject) : subject;
  const nodeRedNear = options.nodeRed ?? userDir ?? path.dirname(source.name);
  const specification = options.spec === undefined ? undefined : readSource(options.spec);
  return {
    subject: describeFlow(source, {
      tab,
      settings,
      contextStores,
      globalContext,
      allowModules,
      nodes,
      userDir,
      nodeRedNear,
    }),
    specification,
    settings: mergeSettings(DEFAULT_SETTINGS, options),
    warnings: specification ? parseSpecification(specification).warnings : [],
    concurrency: options.concurrency,
    stallLimit: options.timeout,
    memoryLimitMb: options.memory,
  };
}
