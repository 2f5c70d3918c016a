// Puts fake timers and dates in the place of the process's own.
import FakeTimers from '@sinonjs/fake-timers';
import { Snapshot } from './snapshot';

export interface FakeTime {
  clock: ReturnType<typeof FakeTimers.createClock>;
  remove(): void;
}

const GLOBALS = [
  'setTimeout',
  'clearTimeout',
  'setInterval',
  'clearInterval',
  'Date',
  'Intl',
  'performance',
] as const;

/** Also in Node.js's modules, from which a package may take them. */
export function fakeTimeEverywhere(now: number): FakeTime {
  const toFake = [...GLOBALS, 'hrtime' as const];
  const clock = FakeTimers.install({ now, toFake, shouldClearNativeTimers: true });
  return { clock, remove: () => clock.uninstall() };
}

let kept: { clock: FakeTime['clock']; fakes: object; snapshot: Snapshot } | undefined;

const globalsOf = (owner: object): object =>
  Object.fromEntries(GLOBALS.map((name) => [name, Reflect.get(owner, name) as unknown]));

/**
 * Only the globals, which is all that Node-RED's nodes and our mocks use. The clock is kept until code changes its
 * `Date`, as a new class of dates for each run would keep undoing V8's optimisations.
 */
export function fakeTimeInGlobals(now: number): FakeTime {
  if (!kept?.snapshot.holds) {
    const clock = Object.assign(FakeTimers.createClock(0), { shouldClearNativeTimers: true });
    const snapshot = new Snapshot([clock.Date, clock.Date.prototype, clock.Intl ?? {}]);
    kept = { clock, fakes: globalsOf(clock), snapshot };
  }
  const { clock, fakes } = kept;
  const [reals, { hrtime }] = [globalsOf(globalThis), process];
  clock.reset();
  clock.setSystemTime(now);
  Object.assign(globalThis, fakes);
  process.hrtime = clock.hrtime as typeof hrtime;
  return {
    clock,
    remove(): void {
      Object.assign(globalThis, reals);
      process.hrtime = hrtime;
    },
  };
}
