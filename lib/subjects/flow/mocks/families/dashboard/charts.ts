// What the charts send on.
import type { Node } from 'node-red';
import type { FlowNode } from '../../../model/flow-node';
import type { Message } from '../../../runtime/internals';
import { fieldsOf } from '../../fields';

interface Point {
  x: number;
  y: number | null;
}

interface Plotted {
  series: unknown[];
  data: unknown[][];
  labels?: unknown[];
}

function placeIn(list: unknown[], item: unknown): number {
  return list.includes(item) ? list.indexOf(item) : list.push(item) - 1;
}

/** The data of a Dashboard 1 chart, which it sends whole after each message. */
export class Plot {
  private plotted?: Plotted;
  private readonly isLine: boolean;
  private sweptAt = Date.now();

  constructor(private readonly config: FlowNode) {
    this.isLine = (config.chartType || 'line') === 'line';
  }

  /** Undefined if the message has nothing to plot. */
  add(msg: Message, node: Node): Plotted[] | undefined {
    const { payload } = msg;
    if (Array.isArray(payload)) return this.load(payload, node);
    const value = payload === null || payload === false ? null : parseFloat(String(payload));
    if (Number.isNaN(value)) return undefined;
    const plotted = (this.plotted ??= { series: [], data: [], labels: [] });
    const labels = (plotted.labels ??= []);
    const size = labels.length + plotted.series.length;
    const row = (plotted.data[placeIn(plotted.series, msg.series || (this.isLine && msg.topic) || '')] ??=
      []);
    const column = placeIn(labels, this.isLine ? '' : (!msg.series && msg.topic) || msg.label || ' ');
    if (this.isLine) {
      const x = new Date((msg.timestamp as number | undefined) ?? Date.now()).getTime();
      this.extend(plotted, row as Point[], { x, y: value });
    } else {
      row[column] = value;
      if (column > 0 && labels.length + plotted.series.length > size)
        plotted.data = plotted.data.map((cells) => labels.map((_, index) => cells[index] || null));
    }
    return [plotted];
  }

  private extend(plotted: Plotted, line: Point[], point: Point): void {
    const { removeOlder, removeOlderUnit, removeOlderPoints } = this.config;
    const oldest = point.x - parseInt(String(removeOlder)) * parseInt(String(removeOlderUnit)) * 1000;
    const dropOld = (points: Point[]): void => {
      const firstKept = points.findIndex(({ x }) => x >= oldest);
      points.splice(0, firstKept === -1 ? points.length : firstKept);
    };
    line.push(point);
    dropOld(line);
    if (removeOlderPoints) line.splice(0, line.length - Number(removeOlderPoints));
    line.sort((one, other) => one.x - other.x);
    // The other lines lose their old points once a minute.
    if (Date.now() <= this.sweptAt + 60_000) return;
    this.sweptAt = Date.now();
    (plotted.data as Point[][]).forEach(dropOld);
  }

  private load(list: unknown[], node: Node): Plotted[] | undefined {
    if (list.length === 0) {
      this.plotted = undefined;
      return [];
    }
    const { series, data } = fieldsOf(list[0]);
    if (!Array.isArray(series) || !Array.isArray(data)) return void node.warn('Bad data inject');
    const plotted = (this.plotted = structuredClone(list[0]) as Plotted);
    const hasNoRowsOfNumbers = plotted.data.every((row) => Number.isNaN(Number(row[0])));
    if (this.isLine) {
      if (hasNoRowsOfNumbers) delete plotted.labels;
      plotted.data = plotted.data.map((row) => row.slice(-Number(this.config.removeOlderPoints)));
    } else if (hasNoRowsOfNumbers && /bar/i.test(String(this.config.chartType))) {
      Object.assign(plotted, {
        series: plotted.labels,
        labels: series,
        data: plotted.data.map((cell) => [cell]),
      });
    }
    return [plotted];
  }
}

type Evaluate = (value: unknown, type: unknown, msg: Message) => unknown;

/** The `_datapoint` that a Dashboard 2 chart adds to a message. */
export function datapoint(config: FlowNode, msg: Message, evaluate: Evaluate): unknown {
  const { category, categoryType, xAxisProperty, xAxisPropertyType, yAxisProperty, yAxisPropertyType } =
    config;
  const read = (key: unknown, type: unknown, item: unknown): unknown =>
    type === 'property' ? key && evaluate(key, 'msg', fieldsOf(item)) : evaluate(key ?? '', type, msg);
  const pointOf = (item: unknown, series: unknown): Message => {
    const isPlain = typeof item === 'number' || typeof item === 'string';
    if (!isPlain && typeof item !== 'object') return { category: series };
    const readsX =
      xAxisProperty && (isPlain ? /^(msg|str)$/ : /^(msg|str|property)$/).test(String(xAxisPropertyType));
    const x = readsX ? read(xAxisProperty, xAxisPropertyType, item) : Date.now();
    if (isPlain) return { category: series, x, y: item };
    if (Array.isArray(series))
      return { category: series, x, y: series.map((key) => read(key, 'property', item)) };
    const [key, type] = categoryType === 'json' ? [series] : [yAxisProperty, yAxisPropertyType];
    return { category: series, x, y: read(key, type === 'msg' ? type : 'property', item) };
  };
  const { payload } = msg;
  if (Array.isArray(payload)) return payload.map((item) => pointOf(item, read(category, categoryType, item)));
  const series = read(category, categoryType, payload);
  if (!Array.isArray(series) || categoryType !== 'json') return pointOf(payload, series);
  return series
    .filter((key) => read(key, 'property', payload) !== undefined)
    .map((key) => pointOf(payload, key));
}
