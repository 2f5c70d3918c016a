import { createRequire } from 'node:module';

/**
 * Loads a module on first use, so that the pack adds little to Node-RED's start. By `require`, because a virtual clock
 * would run on past an `import()` that it cannot see. `path` counts from the file `from`.
 */
export function lazy<Module>(path: string, from = __filename): () => Module {
  const load = createRequire(from);
  return () => load(path) as Module;
}

export const specEngine = lazy<typeof import('../../../lib/spec')>('../../../lib/spec');
export const ruleTemplates = lazy<typeof import('../../../lib/spec/templates')>(
  '../../../lib/spec/templates',
);
export const scenarioReader = lazy<typeof import('../../../lib/base/events/scenario')>(
  '../../../lib/base/events/scenario',
);
export const instantReader = lazy<typeof import('../../../lib/base/time/instant')>(
  '../../../lib/base/time/instant',
);
export const eplEngine = lazy<typeof import('../../../lib/subjects/epl/embed')>(
  '../../../lib/subjects/epl/embed',
);
export const classEngine = lazy<typeof import('../../../lib/subjects/classes/live')>(
  '../../../lib/subjects/classes/live',
);
export const eventGenerator = lazy<typeof import('../../../lib/generate')>('../../../lib/generate');
