import { createRequire } from 'node:module';

// Loaded on first use, so that the pack adds little to Node-RED's start. By `require`, because
// a virtual clock would run on past an `import()` that it cannot see.
const load = createRequire(__filename);

export const specEngine = (): typeof import('../../lib/spec') =>
  load('../../lib/spec') as typeof import('../../lib/spec');
export const ruleTemplates = (): typeof import('../../lib/spec/templates') =>
  load('../../lib/spec/templates') as typeof import('../../lib/spec/templates');
export const scenarioReader = (): typeof import('../../lib/events/scenario') =>
  load('../../lib/events/scenario') as typeof import('../../lib/events/scenario');
export const instantReader = (): typeof import('../../lib/events/instant') =>
  load('../../lib/events/instant') as typeof import('../../lib/events/instant');
export const userFiles = (): typeof import('./user-files') =>
  load('./user-files') as typeof import('./user-files');
export const eplEngine = (): typeof import('../../lib/epl/embed') =>
  load('../../lib/epl/embed') as typeof import('../../lib/epl/embed');
export const queryWatching = (): typeof import('../epl/watch') =>
  load('../epl/watch') as typeof import('../epl/watch');
export const graphParts = (): typeof import('../graph/follow') =>
  load('../graph/follow') as typeof import('../graph/follow');
