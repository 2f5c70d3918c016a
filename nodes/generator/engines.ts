import { createRequire } from 'node:module';

// Loaded on first use, as those in shared/engines.ts are.
const load = createRequire(__filename);

export const eventGenerator = (): typeof import('../../lib/generate') =>
  load('../../lib/generate') as typeof import('../../lib/generate');
export const aimLoader = (): typeof import('./aim') => load('./aim') as typeof import('./aim');
