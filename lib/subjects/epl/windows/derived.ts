// Views that turn a stream into one row of statistics, which each change replaces.
import { compileExpression } from '../expressions';
import type { Typed } from '../expressions/scope';
import { propertyReader, recordCode } from '../values/records';
import type { Expression } from '../syntax/expression-tree';
import { printExpression } from '../syntax/print';
import type { EplEvent, EplType, EventType, Value } from '../types';
import type { Parameters } from './parameters';
import type { OpenWindow } from './window';
import { noteWhole } from '../values/usage';
import { generate, js, literal } from '../values/code';

class Sums {
  n = 0;
  x = 0;
  y = 0;
  xx = 0;
  yy = 0;
  xy = 0;

  add(x: number, y: number, sign: 1 | -1): void {
    this.n += sign;
    if (this.n <= 0) {
      this.n = this.x = this.y = this.xx = this.yy = this.xy = 0;
      return;
    }
    this.x += sign * x;
    this.y += sign * y;
    this.xx += sign * x * x;
    this.yy += sign * y * y;
    this.xy += sign * x * y;
  }
}

type Statistic = (sums: Sums) => number;

/** For a quotient that is undefined, and not infinite, when the divisor is zero. */
const over = (dividend: number, divisor: number): number => (divisor === 0 ? NaN : dividend / divisor);
const spreadX: Statistic = ({ xx, x, n }) => xx - (x * x) / n;
const spreadY: Statistic = ({ yy, y, n }) => yy - (y * y) / n;
const spreadXY: Statistic = ({ xy, x, y, n }) => xy - (x * y) / n;
const varianceX: Statistic = (sums) => over(spreadX(sums), sums.n - 1);
const varianceY: Statistic = (sums) => over(spreadY(sums), sums.n - 1);
const slope: Statistic = (sums) => over(spreadXY(sums), spreadX(sums));
const count: Statistic = (sums) => sums.n;

export interface DerivedView {
  namespace: string;
  usage: string;
  /** How many numbers it reads from each event. Further parameters are copied from the latest event. */
  inputs: number;
  statistics: Record<string, Statistic>;
}

export const DERIVED_VIEWS: Record<string, DerivedView> = {
  size: { namespace: 'std', usage: '', inputs: 0, statistics: { size: count } },
  uni: {
    namespace: 'stat',
    usage: '(value)',
    inputs: 1,
    statistics: {
      datapoints: count,
      total: (sums) => sums.x,
      stddev: (sums) => Math.sqrt(varianceX(sums)),
      stddevpa: (sums) => Math.sqrt(spreadX(sums) / sums.n),
      variance: varianceX,
      average: (sums) => sums.x / sums.n,
    },
  },
  weighted_avg: {
    namespace: 'stat',
    usage: '(value, weight)',
    inputs: 2,
    statistics: { average: (sums) => over(sums.xy, sums.y) },
  },
  correl: {
    namespace: 'stat',
    usage: '(x, y)',
    inputs: 2,
    statistics: { correlation: (sums) => over(spreadXY(sums), Math.sqrt(spreadX(sums) * spreadY(sums))) },
  },
  linest: {
    namespace: 'stat',
    usage: '(x, y)',
    inputs: 2,
    statistics: {
      slope,
      YIntercept: (sums) => sums.y / sums.n - (slope(sums) * sums.x) / sums.n,
      XAverage: (sums) => sums.x / sums.n,
      XStandardDeviationPop: (sums) => Math.sqrt(spreadX(sums) / sums.n),
      XStandardDeviationSample: (sums) => Math.sqrt(varianceX(sums)),
      XSum: (sums) => sums.x,
      XVariance: varianceX,
      YAverage: (sums) => sums.y / sums.n,
      YStandardDeviationPop: (sums) => Math.sqrt(spreadY(sums) / sums.n),
      YStandardDeviationSample: (sums) => Math.sqrt(varianceY(sums)),
      YSum: (sums) => sums.y,
      YVariance: varianceY,
      dataPoints: count,
      n: count,
      sumX: (sums) => sums.x,
      sumXSq: (sums) => sums.xx,
      sumXY: (sums) => sums.xy,
      sumY: (sums) => sums.y,
      sumYSq: (sums) => sums.yy,
    },
  },
};

/** Columns named after their expressions. `*` stands for every property. */
export function compileCopied(args: Expression[], parameters: Parameters): Map<string, Typed> {
  const columns = new Map<string, Typed>();
  for (const arg of args) {
    if (arg.kind !== 'wildcard') {
      columns.set(printExpression(arg), compileExpression(arg, parameters.eventScope));
      continue;
    }
    noteWhole({ kind: 'event', event: parameters.type });
    for (const [name, type] of parameters.type.properties) {
      const read = propertyReader(name);
      columns.set(name, { type, evaluate: (frame) => read(frame[0] as EplEvent) });
    }
  }
  return columns;
}

export function compileDerived(
  view: DerivedView,
  parameters: Parameters,
): { type: EventType; open: OpenWindow } {
  const zero = (): number => 0;
  const readX = view.inputs > 0 ? parameters.number(0) : zero;
  const readY = view.inputs > 1 ? parameters.number(1) : zero;
  const properties = new Map<string, EplType>();
  for (const [name, statistic] of Object.entries(view.statistics)) {
    properties.set(name, { kind: statistic === count ? 'long' : 'double' });
  }
  const copied = compileCopied(parameters.args.slice(view.inputs), parameters);
  for (const [name, { type }] of copied) {
    if (properties.has(name))
      throw parameters.misuse(`has a property "${name}" of its own, and cannot copy another`);
    properties.set(name, type);
  }
  const cells = [
    ...Object.values(view.statistics).map((statistic) => js`${statistic}(sums)`),
    ...[...copied].map((_, index) => js`latest[${literal(index)}]`),
  ];
  const build = generate<(sums: Sums, latest: Value[]) => EplEvent>(
    js`sums, latest`,
    js`return ${recordCode([...properties.keys()], cells)};`,
  );
  const copiers = [...copied.values()];

  const open: OpenWindow = (_host, output) => {
    const sums = new Sums();
    let latest: Value[] = copiers.map(() => null);
    const describe = (): EplEvent => build(sums, latest);
    let row = describe();
    const add = (event: EplEvent, sign: 1 | -1): void => {
      const x = readX(event);
      const y = readY(event);
      if (x !== null && y !== null) sums.add(x, y, sign);
    };
    return {
      update(inserted, removed) {
        for (const event of inserted) add(event, 1);
        for (const event of removed) add(event, -1);
        const last = inserted.at(-1);
        if (last && copiers.length > 0) latest = copiers.map((copier) => copier.evaluate([last]));
        // Only `size` is silent when nothing changes.
        if (view.inputs === 0 && inserted.length === removed.length) return;
        const before = row;
        row = describe();
        output([row], [before]);
      },
      contents: () => [row],
      cancel: () => undefined,
      persist(archive) {
        Object.assign(sums, archive.value({ ...sums }));
        latest = archive.value(latest);
        row = archive.value(row);
      },
    };
  };
  return { type: { name: parameters.type.name, properties, supertypes: [], open: false }, open };
}
