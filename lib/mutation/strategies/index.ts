// Strategies are pure and seeded, and know no worker, so a study can replay the code that campaigns use.
export { fitnessAmong, type Fitness } from './fitness';
export { Budget, replay, STRATEGIES, strategyKind } from './search';
export type { FitnessName, StrategyKind, StrategyName, Trial } from './search';
export { candidateOf } from './strategy';
export type { Candidate, KillRow, SearchSpace, Strategy } from './strategy';
