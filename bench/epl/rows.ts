// Our engine's answer to a query, in the form of Esper's. The fuzzer and the conformance test both compare these.
import { createEngine } from '../../lib/subjects/epl';
import { rowToJson } from '../../lib/subjects/epl/json';
import type { EplEvent } from '../../lib/subjects/epl/types';
import { fromTagged } from '../../lib/base/events/tagged';
import type { Json } from '../../lib/base/input/json';
import type { Step } from './generator/events';

export interface Row {
  time: number;
  channel: string;
  data: Json;
  removed?: boolean;
}

export interface Rows {
  expected: Row[];
  runtimeErrors: string[];
  /** When the first of them came. Esper does not say. */
  failedAt?: number;
}

/** The rows of the statements named q…. Throws an InputError if the module is refused. */
export function rowsOf(text: string, scenario: Step[] = []): Rows {
  const expected: Row[] = [];
  const runtimeErrors: string[] = [];
  let failedAt: number | undefined;
  let now = (): number => 0;
  const record = (channel: string, rows: readonly EplEvent[], mark: object): void => {
    for (const row of rows) expected.push({ time: now(), channel, data: rowToJson(row), ...mark });
  };
  const engine = createEngine(
    { name: 'query.epl', text },
    {
      onRows({ name }, inserted, removed) {
        if (!name.startsWith('q')) return;
        record(name, inserted, {});
        record(name, removed, { removed: true });
      },
      onError(message) {
        runtimeErrors.push(message);
        failedAt ??= now();
      },
    },
  );
  now = () => engine.time;
  for (const { time, channel, data = {} } of scenario) {
    engine.advance(time);
    if (channel) engine.send(channel, fromTagged(data));
  }
  return { expected, runtimeErrors, failedAt };
}

/** Keys in order, and ten digits of each number but a large whole one, which has to be exact. */
function canonical(_key: string, value: unknown): unknown {
  if (typeof value === 'number') return Number.isSafeInteger(value) ? value : Number(value.toPrecision(10));
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export const textOfRow = ({ time, channel, data, removed }: Row): string =>
  `${time} ${channel} ${removed ? '-' : '+'} ${JSON.stringify(data, canonical)}`;

/** The same for the same rows in any order. */
export const texts = (rows: Row[]): string => rows.map(textOfRow).sort().join();
