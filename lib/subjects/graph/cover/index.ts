import { InputError } from '../../../base/input/input-error';
import { LIMITS, type Model } from '../model';
import { guardedTours } from './guarded-tours';
import { negativeTests } from './negative';
import { postmanTours, type Fewest } from './postman';
import { simplePathTests } from './simple-paths';
import { unfold } from './unfold';
import { unroll } from './unroll';
import { describeUntaken } from './untaken';

export interface CoverOptions {
  /** Covers every sequence of this many events. By default every arc, which is 2 events in a graph and 1 in a machine. */
  length?: number;
  /** What to have the fewest of; by default `events`. */
  fewest?: Fewest;
  /** Adds tests with the events that must be refused. */
  negative?: boolean;
  /** A test for each path that repeats no transition, in place of the shortest tests. */
  paths?: boolean;
  /** How many inputs the search through a model with guards may try. */
  mostTries?: number;
}

export interface ModelTest {
  name: string;
  events: string[];
}

export interface Cover {
  tests: ModelTest[];
  /** For each arc that guards keep every test from, a sentence that says so. */
  untaken: string[];
}

export const testsFor = (model: Model, options?: CoverOptions): ModelTest[] => coverOf(model, options).tests;

export function coverOf(model: Model, options: CoverOptions = {}): Cover {
  const { length = 1, fewest, negative, paths, mostTries } = options;
  if (!Number.isInteger(length) || length < 1 || length > LIMITS.sequenceLength)
    throw new InputError(`the length must be a whole number from 1 to ${LIMITS.sequenceLength}`);
  if (fewest !== undefined && fewest !== 'events' && fewest !== 'tests')
    throw new InputError('"fewest" must be events or tests');
  const memory = Math.max(0, length - (model.kind === 'esg' ? 2 : 1));
  if (paths && memory > 0) throw new InputError('ask for paths or for a length, not both');
  const unfolding =
    model.guarded || negative || paths
      ? unfold(model, { memory: model.guarded ? memory : 0, mostTries })
      : undefined;
  const tours =
    unfolding && (paths || model.guarded)
      ? (paths ? simplePathTests : guardedTours)(unfolding)
      : postmanTours(unroll(model, memory), fewest);
  return {
    tests: [
      ...named('cover', tours),
      ...(unfolding && negative ? named('negative', negativeTests(unfolding)) : []),
    ],
    untaken: unfolding ? describeUntaken(unfolding) : [],
  };
}

function named(kind: string, tests: string[][]): ModelTest[] {
  const digits = `${tests.length}`.length;
  return tests.map((events, index) => ({ name: `${kind}-${`${index + 1}`.padStart(digits, '0')}`, events }));
}
