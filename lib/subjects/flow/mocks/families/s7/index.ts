import { isDeepStrictEqual } from 'node:util';
import type { FlowNode } from '../../../model/flow-node';
import type { Message } from '../../../runtime/internals';
import {
  answerTo,
  exchange,
  obey,
  onInput,
  scriptFor,
  send,
  sendEvent,
  trace,
  type ActiveFamily,
  type Mocked,
} from '../behaviour';
import { fieldsOf } from '../../fields';
import { configNodes, Refusal, type Scope } from '../kind';
import { Poller } from '../polling';
import { Controllers, variableAt, type Variable } from './memory';

const SHORTEST_CYCLE = 50;
const FUNCTIONS = [
  'cycletime',
  'trigger',
  'ssl',
  'list-blocks',
  'upload-block',
  'upload-all-blocks',
  'all-block-info',
];

/** The live node has the addresses of its endpoint's variables here, so a mock puts them here too. */
interface Connected {
  endpoint?: { _vars?: Record<string, string> };
}

/** Those of the running `s7 in` nodes, each with the id of its endpoint. */
class Pollers extends Map<Poller, unknown> {}

function addressesOf({ linked }: Mocked): Record<string, string> | undefined {
  const { vartable } = linked('endpoint');
  if (!Array.isArray(vartable)) return undefined;
  const rows = vartable.map(fieldsOf).filter(({ name, addr }) => name && addr);
  return Object.fromEntries(rows.map(({ name, addr }) => [String(name), String(addr)]));
}

/** An export without its endpoint has only the names that its nodes give. */
function variablesOf(mocked: Mocked, names: string[]): Map<string, Variable> {
  const { address, rack, slot } = mocked.linked('endpoint');
  const addresses = addressesOf(mocked) ?? Object.fromEntries(names.map((name) => [name, `"${name}"`]));
  const controller = [address ?? mocked.config.endpoint, rack, slot].join();
  return new Map(Object.entries(addresses).map(([name, at]) => [name, variableAt(controller, at)]));
}

/** A list is a value for each variable, even where there is one variable. */
function assignments(config: FlowNode, { variable, payload }: Message): [names: string[], values: unknown[]] {
  return [[config.variable || variable].flat().map(String), Array.isArray(payload) ? payload : [payload]];
}

function written(config: FlowNode, msg: Message, { node }: Scope): Message {
  const variable = config.variable || msg.variable;
  const addresses = (node as Connected).endpoint?._vars;
  const [names, values] = assignments(config, msg);
  if (Array.isArray(variable) && !(Array.isArray(msg.payload) && values.length === names.length))
    throw new Refusal('Amount of variables and data mismatch', 'log');
  if (addresses) {
    const unknown = names.find((name) => !addresses[name]);
    if (unknown !== undefined) throw new Refusal(`Unknown variable '${unknown}'`, 'log');
    if (values.length !== names.length) throw new Error('Number of tags must match the number of values');
    names.forEach((name, index) => variableAt('', addresses[name] as string).encode(values[index]));
  }
  return { variable, payload: msg.payload };
}

function write(mocked: Mocked): void {
  let known: Map<string, Variable> | undefined;
  onInput(mocked, async (msg) => {
    const { _vars } = ((mocked.node as Connected).endpoint ??= { _vars: addressesOf(mocked) });
    const data = (await trace(mocked, msg)) as Message;
    const answer = scriptFor(mocked, data) && (await answerTo(mocked, msg, data));
    if (answer && answer.kind !== 'reply') return obey(mocked, msg, answer);
    const [names, values] = assignments(mocked.config, msg);
    const variables = _vars ? (known ??= variablesOf(mocked, [])) : variablesOf(mocked, names);
    const memory = mocked.run.shared(Controllers);
    names.forEach((name, index) => memory.write(variables.get(name) as Variable, values[index]));
  });
}

function read(mocked: Mocked): void {
  const { mode, variable, diff, endpoint } = mocked.config;
  const memory = mocked.run.shared(Controllers);
  const all = [...variablesOf(mocked, mode === 'single' ? [String(variable)] : [])];
  const variables = new Map(all.filter(([name]) => mode !== 'single' || name === variable));
  const isWritten = (): boolean => [...variables.values()].some((one) => memory.isWritten(one));
  const isSplit = mode === 'single' || mode === 'all-split';
  const seen = new Map<string, unknown>();

  mocked.onEvent = (data) => {
    const msg = { topic: mode === 'single' ? variable : '', ...data };
    const values = isSplit
      ? { [String(mode === 'single' ? variable : msg.topic)]: data.payload }
      : data.payload;
    for (const [name, value] of Object.entries(fieldsOf(values))) {
      const one = variables.get(name);
      if (!one) continue;
      memory.note(one, value);
      seen.set(name, memory.read(one));
    }
    sendEvent(mocked, [msg]);
  };

  const cycle = (): void => {
    if (!isWritten()) return;
    if (diff) poller.rest();
    const values = [...variables]
      .filter(([name, one]) => !isSplit || seen.has(name) || memory.isWritten(one))
      .map(([name, one]) => [name, memory.read(one)] as const);
    const due = values.filter(([name, value]) => !diff || !isDeepStrictEqual(value, seen.get(name)));
    for (const [name, value] of values) seen.set(name, structuredClone(value));
    if (isSplit) for (const [topic, payload] of due) send(mocked, [{ payload, topic }]);
    else if (due.length > 0) send(mocked, [{ payload: Object.fromEntries(values), topic: '' }]);
  };
  const poller = new Poller(mocked.node, memory, isWritten, cycle);
  poller.setPeriod(cycleTime(mocked.linked('endpoint').cycletime ?? 1000));
  const pollers = mocked.run.shared(Pollers).set(poller, endpoint);
  mocked.node.on('close', () => pollers.delete(poller));
}

function cycleTime(setting: unknown): number {
  const time = parseInt(String(setting));
  return time && Math.max(time, SHORTEST_CYCLE);
}

function control(mocked: Mocked): void {
  const { config, run } = mocked;
  onInput(mocked, async (msg) => {
    const [name, time] = [config.function || msg.function, cycleTime(msg.payload)];
    await exchange(mocked, msg);
    for (const [poller, endpoint] of run.shared(Pollers)) {
      if (endpoint !== config.endpoint) continue;
      if (name === 'trigger') poller.poll();
      if (name === 'cycletime') poller.setPeriod(time);
    }
  });
}

/** node-red-contrib-s7 */
export const s7: ActiveFamily = {
  replacement: 'an S7 controller in memory',
  kinds: {
    ...configNodes('s7 endpoint'),
    's7 in': { direction: 'source' },
    's7 out': { direction: 'sink', trace: written },
    's7 control': {
      direction: 'request',
      trace(config, { payload, ...msg }) {
        const name = String(config.function || msg.function);
        if (!FUNCTIONS.includes(name))
          throw new Refusal(`Invalid control function "${String(config.function ?? '')}"`);
        if (name === 'cycletime' && !(parseInt(String(payload)) >= 0))
          throw new Refusal(`Invalid time interval for cycle time of "${String(payload)}"`);
        return { function: name, payload };
      },
      acknowledge: ({ config, msg }) =>
        /^(cycletime|trigger)$/.test(String(config.function || msg.function)) ? {} : undefined,
    },
  },
  behaviours: { 's7 in': read, 's7 out': write, 's7 control': control },
};
