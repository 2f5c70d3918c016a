import type { EplEvent } from '../types';
import type { Update } from '../runtime/contracts';
import { ExternalTimeBatch, LengthBatch, TimeBatch, TimeLengthBatch } from './kinds/batches';
import { compileExpressionBatch, compileExpressionWindow } from './kinds/conditional';
import { FirstLengthWindow, FirstTimeWindow, FirstWindow, UniqueWindow } from './kinds/keyed';
import type { Parameters } from './parameters';
import { FixedPeriod, type Period } from './period';
import { AccumulatingWindow, ExternalTimeWindow, LengthWindow, TimeWindow } from './kinds/sliding';
import { byTime, RankWindow, SortWindow, TimeOrderWindow } from './kinds/sorted';
import type { OpenWindow, Window, WindowHost } from './window';

export interface DataWindow {
  /** For the older spelling, as in `.win:time(…)`. */
  namespace: string;
  /** Its parameters, for messages. */
  usage: string;
  /** The least and the most parameters. */
  takes: [number, number];
  batch?: true;
  /** Whether it may refuse an event. */
  choosy?: true;
  /** Whether it has no order for `prev` to count in. */
  unordered?: true;
  /** Whether it has `swap`. */
  swaps?: true;
  compile(parameters: Parameters): OpenWindow;
}

const oneKey = (): null => null;

type WindowClass<Limit> = new (host: WindowHost, output: Update<EplEvent>, limit: Limit) => Window;

function withOneLimit<Limit>(
  usage: string,
  Kind: WindowClass<Limit>,
  read: (parameters: Parameters) => () => Limit,
): DataWindow {
  const compile = (parameters: Parameters): OpenWindow => {
    const limit = read(parameters);
    return (host, output) => new Kind(host, output, limit());
  };
  return { namespace: 'win', usage, takes: [1, 1], compile };
}

const bySize = (Kind: WindowClass<number>): DataWindow =>
  withOneLimit('(size)', Kind, (given) => given.count(0));
const byPeriod = (Kind: WindowClass<Period>): DataWindow =>
  withOneLimit('(period)', Kind, (given) => given.period(0));

export const DATA_WINDOWS: Record<string, DataWindow> = {
  length: { ...bySize(LengthWindow), swaps: true },
  keepall: {
    namespace: 'win',
    usage: '',
    takes: [0, 0],
    compile: () => (host, output) => new LengthWindow(host, output, Infinity),
  },
  time: { ...byPeriod(TimeWindow), swaps: true },
  ext_timed: {
    namespace: 'win',
    usage: '(timestamp, period)',
    takes: [2, 2],
    compile(parameters) {
      const [timestamp, period] = [parameters.timestamp(0), parameters.period(1)];
      return (host, output) => new ExternalTimeWindow(host, output, timestamp, period());
    },
  },
  time_accum: byPeriod(AccumulatingWindow),
  length_batch: { ...bySize(LengthBatch), batch: true },
  time_batch: {
    namespace: 'win',
    usage: "(period[, reference point][, 'words'])",
    takes: [1, 3],
    batch: true,
    compile(parameters) {
      const period = parameters.period(0);
      const wordsOnly = parameters.args.length === 2 && parameters.kindOf(1) === 'string';
      const reference = parameters.reference(wordsOnly ? 2 : 1);
      const flow = parameters.flow(wordsOnly ? 1 : 2);
      return (host, output) => new TimeBatch(host, output, period(), flow, reference());
    },
  },
  time_length_batch: {
    namespace: 'win',
    usage: "(period, size[, 'words'])",
    takes: [2, 3],
    batch: true,
    compile(parameters) {
      const [period, size, flow] = [parameters.period(0), parameters.count(1), parameters.flow(2)];
      return (host, output) => new TimeLengthBatch(host, output, period(), size(), flow);
    },
  },
  ext_timed_batch: {
    namespace: 'win',
    usage: '(timestamp, period[, reference point])',
    takes: [2, 3],
    batch: true,
    compile(parameters) {
      const [timestamp, period, reference] = [
        parameters.timestamp(0),
        parameters.period(1),
        parameters.reference(2),
      ];
      return (host, output) => new ExternalTimeBatch(host, output, timestamp, period(), reference());
    },
  },
  lastevent: {
    namespace: 'std',
    usage: '',
    takes: [0, 0],
    unordered: true,
    swaps: true,
    compile: () => (host, output) => new UniqueWindow(host, output, oneKey),
  },
  unique: {
    namespace: 'std',
    usage: '(key, …)',
    takes: [1, Infinity],
    unordered: true,
    swaps: true,
    compile(parameters) {
      const key = parameters.key();
      return (host, output) => new UniqueWindow(host, output, key);
    },
  },
  firstevent: {
    namespace: 'std',
    usage: '',
    takes: [0, 0],
    choosy: true,
    unordered: true,
    compile: () => (host, output) => new FirstWindow(host, output, oneKey, 1),
  },
  firstunique: {
    namespace: 'std',
    usage: '(key, …)',
    takes: [1, Infinity],
    choosy: true,
    unordered: true,
    compile(parameters) {
      const key = parameters.key();
      return (host, output) => new FirstWindow(host, output, key, Infinity);
    },
  },
  firstlength: { ...bySize(FirstLengthWindow), choosy: true, unordered: true },
  firsttime: {
    ...byPeriod(FirstTimeWindow),
    // It releases no batches, but Esper combines it with other windows as if it did.
    batch: true,
    choosy: true,
    unordered: true,
  },
  sort: {
    namespace: 'ext',
    usage: '(size, value [desc], …)',
    takes: [2, Infinity],
    compile(parameters) {
      const [size, ordering] = [parameters.count(0), parameters.ordering(1, 'newest first')];
      return (host, output) => new SortWindow(host, output, ordering, size());
    },
  },
  rank: {
    namespace: 'ext',
    usage: '(key, …, size, value [desc], …)',
    takes: [3, Infinity],
    compile(parameters) {
      const at = parameters.args.findIndex((_, index) => parameters.isCount(index));
      if (at < 1 || at === parameters.args.length - 1)
        throw parameters.misuse('needs a size between keys and values');
      const [key, size, ordering] = [
        parameters.key(0, at),
        parameters.count(at),
        parameters.ordering(at + 1, 'oldest first'),
      ];
      return (host, output) => new RankWindow(host, output, ordering, size(), key);
    },
  },
  time_order: {
    namespace: 'ext',
    usage: '(timestamp, period)',
    takes: [2, 2],
    compile(parameters) {
      const [timestamp, period] = [byTime(parameters.timestamp(0)), parameters.period(1)];
      return (host, output) => new TimeOrderWindow(host, output, timestamp, period());
    },
  },
  timetolive: {
    namespace: 'ext',
    usage: '(timestamp)',
    takes: [1, 1],
    compile(parameters) {
      const timestamp = byTime(parameters.timestamp(0));
      return (host, output) => new TimeOrderWindow(host, output, timestamp, new FixedPeriod(0));
    },
  },
  expr: { namespace: 'win', usage: '(condition)', takes: [1, 1], compile: compileExpressionWindow },
  expr_batch: {
    namespace: 'win',
    usage: '(condition[, include the last event])',
    takes: [1, 2],
    batch: true,
    compile: compileExpressionBatch,
  },
};
