// What a host of the engine needs, in one module, so that the node can load it on first use.
export { createEngine, createEngineInSteps } from '.';
export { inputTypes } from './inputs';
export { addPiece, emptyState } from './state/format';

export { rowToJson } from './json';
export { parseModule } from './syntax/parse';
export { hasBoundedSteps } from './bounded';
