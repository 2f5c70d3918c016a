import { createRequire } from 'node:module';

// Loaded on first use, so that the pack adds little to Node-RED's start. By `require`, because
// a virtual clock would run on past an `import()` that it cannot see.
const load = createRequire(__filename);

function lazy<Module>(path: string): () => Module {
  return () => load(path) as Module;
}

export const specEngine = lazy<typeof import('../../lib/spec')>('../../lib/spec');
export const ruleTemplates = lazy<typeof import('../../lib/spec/templates')>('../../lib/spec/templates');
export const scenarioReader = lazy<typeof import('../../lib/base/events/scenario')>(
  '../../lib/base/events/scenario',
);
export const instantReader = lazy<typeof import('../../lib/base/time/instant')>(
  '../../lib/base/time/instant',
);
export const eplEngine = lazy<typeof import('../../lib/subjects/epl/embed')>('../../lib/subjects/epl/embed');
export const classEngine = lazy<typeof import('../../lib/subjects/classes/live')>(
  '../../lib/subjects/classes/live',
);
export const eventGenerator = lazy<typeof import('../../lib/generate')>('../../lib/generate');
export const userFiles = lazy<typeof import('./user-files')>('./user-files');
export const queryWatching = lazy<typeof import('../epl/watch')>('../epl/watch');
export const aimLoader = lazy<typeof import('../generator/aim')>('../generator/aim');
export const graphParts = lazy<typeof import('../graph/follow')>('../graph/follow');
export const adaptiveEngine = lazy<typeof import('../adaptive-test/engine')>('../adaptive-test/engine');
