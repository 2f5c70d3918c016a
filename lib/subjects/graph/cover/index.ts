import { InputError } from '../../../base/input/input-error';
import { exitsOf, LIMITS, type Model } from '../model';
import { eventsOnFrom, eventsTo, pathsFromStart, pathsToFinal } from '../paths';
import { checkEventCount, postmanTours, type Fewest } from './postman';
import { unroll } from './unroll';

export interface CoverOptions {
  /** Covers every sequence of this many events. By default every arc, which is 2 events in a graph and 1 in a machine. */
  length?: number;
  /** What to have the fewest of; by default `events`. */
  fewest?: Fewest;
  /** Adds tests with the events that must be refused. */
  negative?: boolean;
}

export interface ModelTest {
  name: string;
  events: string[];
}

export function testsFor(model: Model, { length = 1, fewest, negative }: CoverOptions = {}): ModelTest[] {
  if (!Number.isInteger(length) || length < 1 || length > LIMITS.sequenceLength)
    throw new InputError(`the length must be a whole number from 1 to ${LIMITS.sequenceLength}`);
  if (fewest !== undefined && fewest !== 'events' && fewest !== 'tests')
    throw new InputError('"fewest" must be events or tests');
  const memory = Math.max(0, length - (model.kind === 'esg' ? 2 : 1));
  const tours = named('cover', postmanTours(unroll(model, memory), fewest));
  return negative ? [...tours, ...named('negative', negativeTests(model))] : tours;
}

function named(kind: string, tests: string[][]): ModelTest[] {
  const digits = `${tests.length}`.length;
  return tests.map((events, index) => ({ name: `${kind}-${`${index + 1}`.padStart(digits, '0')}`, events }));
}

/** For each state: the way there, every event that it refuses, and the way out, which shows that it was not left. */
function negativeTests(model: Model): string[][] {
  const [fromStart, toFinal] = [pathsFromStart(model), pathsToFinal(model)];
  let total = 0;
  return [...fromStart.keys()].flatMap((state) => {
    const illegal = model.events.filter((event) => !exitsOf(model, state).has(event));
    if (illegal.length === 0) return [];
    const events = [...eventsTo(fromStart, state), ...illegal, ...eventsOnFrom(toFinal, state)];
    checkEventCount((total += events.length));
    return [events];
  });
}
