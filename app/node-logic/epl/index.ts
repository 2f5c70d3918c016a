import v8 from 'node:v8';
import type { NodeAPI, NodeStatus } from 'node-red';
import type { Engine } from '../../../lib/subjects/epl/engine';
import type { HeadlessHost } from '../../../lib/subjects/flow/runtime/node-pack';
import type { Source } from '../../../lib/base/input/files';
import { InputError } from '../../../lib/base/input/input-error';
import { isJsonObject, type Json, type JsonObject } from '../../../lib/base/input/json';
import { defineNode, type Message, type NodeParts } from '../shared/define-node';
import { eplEngine, lazy } from '../shared/engines';
import { eventReader } from './event-reader';
import { EngineDriver } from './engine-driver';
import type { Rows } from './job-runner';
import { DEFAULTS, defaultOutputs, MOST_RETAINED, TIME_LIMIT, type EplSettings } from './settings';
import { CutOff, TimeLimit } from '../shared/time-limit';
import { readDuration } from '../../../lib/base/time/duration';
import { countUpTo } from '../shared/whole-number';
import type { EplEvent } from '../../../lib/subjects/epl/types';
import { shallowCopy } from './shallow-copy';

export const TYPE = 'shakedown-epl';
const COMPILE_LIMIT_MS = 5000;
const NEARLY_FULL = 0.8;
const HEAP_LIMIT = v8.getHeapStatistics().heap_size_limit;
const MOST_BYTES = 256e6;

/** The live nodes, which share a sixth of the heap. The estimate can be half the truth, and restoring takes as much again. */
let nodeCount = 0;
const shareOfHeap = (): number => Math.min(HEAP_LIMIT / 6 / Math.max(nodeCount, 2), MOST_BYTES);

const queryWatching = lazy<typeof import('./watch')>('./watch', __filename);

export function defineEpl(RED: NodeAPI, host?: HeadlessHost): void {
  defineNode(RED, host, { type: TYPE, defaults: DEFAULTS, build: (parts) => build(RED, parts, host) });
}

function build(RED: NodeAPI, parts: NodeParts<EplSettings>, host?: HeadlessHost): void {
  const { node, settings, show, onInput } = parts;
  const live = !host;
  const maxRetained = countUpTo(MOST_RETAINED, settings.maxRetained, DEFAULTS.maxRetained);
  if (!maxRetained)
    throw new InputError(`the limit on what is kept must be a whole number from 1 to ${MOST_RETAINED}`);
  const timeLimit = Math.round(
    readDuration(String(settings.timeLimit).trim() || DEFAULTS.timeLimit, 'the time limit', TIME_LIMIT),
  );
  const source = { name: 'query', text: settings.query };
  const { engine, inputs, isBounded } = inspect(source, live);
  const ports = portsOf(settings.statements, engine);

  const read = eventReader(RED, node, settings, {
    inputs,
    known: engine.eventTypes,
    properties: live ? engine.propertiesRead() : undefined,
  });

  const watch = host && queryWatching().watchQuery(host, node, settings.query);
  const counts = { events: 0, rows: 0, errors: 0 };
  const driver = new EngineDriver(parts, {
    createEngine(text, options) {
      // A mutant's twin would start with no state.
      if (options.state) watch?.spoil();
      return eplEngine().createEngineInSteps(
        { ...source, text },
        {
          ...options,
          maxRetained,
          // A test's result must not depend on the machine.
          maxBytes: live ? shareOfHeap() : undefined,
          watchedVariants: options.state ? undefined : watch?.watchedVariants(),
        },
      );
    },
    // A time limit starts a thread for each turn, which costs several times what a message does.
    timeLimit: new TimeLimit(live && !isBounded ? timeLimit : undefined),
    wants: ({ name }) => ports.has(name),
    send(rows) {
      // A mutant's other timers could change the turn of this one among the flow's.
      if (!rows.cause && settings.clock !== 'event') watch?.spoil();
      counts.rows += rows.rows.length;
      const port = ports.get(rows.statement) ?? 0;
      const msg = messageFor(RED, rows, settings.rows === 'batch');
      if (driver.dropped > 0) msg.dropped = driver.dropped;
      node.send(port === 0 ? msg : [...new Array<null>(port).fill(null), msg]);
    },
    error(text) {
      counts.errors += 1;
      // An error quotes a position, which an edit may move.
      watch?.spoil();
      node.error(text, {});
    },
    warn: (text) => node.warn(text),
    changed: () => show(status),
  });
  nodeCount += 1;
  node.on('close', () => (nodeCount -= 1));

  const status = (): NodeStatus => {
    const say = (key: string, values: Record<string, number>): string =>
      RED._(key, Object.fromEntries(Object.entries(values).map(([name, count]) => [name, compact(count)])));
    const { events, rows, errors } = counts;
    if (driver.isStopped) return { fill: 'red', shape: 'ring', text: RED._('status.stopped') };
    if (driver.retained >= NEARLY_FULL * maxRetained) {
      return {
        fill: 'yellow',
        shape: 'ring',
        text: say('status.full', { kept: driver.retained, most: maxRetained }),
      };
    }
    if (errors > 0) return { fill: 'red', shape: 'dot', text: say('status.errors', { events, errors }) };
    if (driver.late > 0)
      return { fill: 'yellow', shape: 'dot', text: say('status.late', { events, late: driver.late }) };
    return {
      fill: 'green',
      shape: events > 0 ? 'dot' : 'ring',
      text: say('status.counts', { events, rows }),
    };
  };
  show(status);

  onInput(async (msg) => {
    try {
      const reading = read(msg);
      const job = reading instanceof Promise ? await reading : reading;
      if (job.reset) counts.events = counts.rows = counts.errors = 0;
      if (job.event) counts.events += 1;
      const errors = await new Promise<string[]>((settle) =>
        driver.add({ time: job.time, event: job.event, reset: job.reset, settle }),
      );
      if (errors.length > 0) throw new Error([...new Set(errors)].join('\n'));
    } catch (error) {
      counts.errors += 1;
      watch?.spoil();
      show(status);
      throw error;
    }
  });
}

/** Compiles a query to learn what it reads and gives. */
export function inspect(
  source: Source,
  live: boolean,
): { engine: Engine; inputs: string[]; isBounded: boolean } {
  if (source.text.trim() === '') throw new InputError('this node has no query');
  const { createEngine, hasBoundedSteps, inputTypes, parseModule } = eplEngine();
  let engine: Engine;
  try {
    const limit = new TimeLimit(live ? COMPILE_LIMIT_MS : undefined);
    engine = limit.compute(() => createEngine(source, { onRows: () => undefined }));
  } catch (error) {
    throw error instanceof CutOff ? new InputError('this query takes too long to start') : error;
  }
  if (!engine.statements.some(({ hasOutput }) => hasOutput)) {
    throw new InputError('no statement gives rows; add a "select"');
  }
  const module = parseModule(source.text);
  return { engine, inputs: inputTypes(module), isBounded: hasBoundedSteps(module) };
}

function portsOf(chosen: string[], { statements }: Engine): Map<string, number> {
  const giving = statements.filter(({ hasOutput }) => hasOutput).map(({ name }) => name);
  const missing = chosen.find((name) => !giving.includes(name));
  if (missing !== undefined) {
    throw new InputError(
      `an output is set to the statement "${missing}", but the query has ${giving.join(', ')}`,
    );
  }
  return new Map((chosen.length > 0 ? chosen : defaultOutputs(statements)).map((name, port) => [name, port]));
}

function messageFor(RED: NodeAPI, { statement, rows, removed, time, cause }: Rows, batch: boolean): Message {
  const msg: Message = cause ? withoutPayload(RED, cause) : {};
  const valueOf = (row: EplEvent): Json =>
    isFlat(row) ? { ...(row as JsonObject) } : withPlainLongs(eplEngine().rowToJson(row));
  msg.topic = statement;
  msg.payload = batch ? rows.map(valueOf) : valueOf(rows[0] as EplEvent);
  msg.time = time;
  if (removed) msg.removed = true;
  else if ('removed' in msg) delete msg.removed;
  return msg;
}

/** A copy. Cloning is slow, and most messages hold nothing else that needs it. */
function withoutPayload(RED: NodeAPI, cause: Message): Message {
  const msg = shallowCopy(cause);
  msg.payload = undefined;
  for (const name in msg) if (typeof msg[name] === 'object') return RED.util.cloneMessage(msg);
  return msg;
}

/** Whether JSON holds each of its values as it is. */
function isFlat(row: EplEvent): boolean {
  for (const name in row) {
    const value = row[name];
    const isPlain =
      typeof value === 'number' ? Number.isFinite(value) && !Object.is(value, -0) : typeof value !== 'bigint';
    if (!isPlain || (typeof value === 'object' && value !== null)) return false;
  }
  return Object.getOwnPropertySymbols(row).length === 0;
}

/** A long past 2^53 goes out as its digits, because a BigInt makes `mqtt out` and `json` throw. */
function withPlainLongs(value: Json): Json {
  if (Array.isArray(value)) return value.map(withPlainLongs);
  if (!isJsonObject(value)) return value;
  if (typeof value.$bigint === 'string' && Object.keys(value).length === 1) return value.$bigint;
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, withPlainLongs(child)]));
}

const compact = (count: number): string =>
  count < 1000 ? String(count) : count.toLocaleString('en', { notation: 'compact' });
