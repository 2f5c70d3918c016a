// The process that hosted-red.ts drives. It listens on no port.
import crypto from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import path from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import vm from 'node:vm';
import nodeRed, { type Node, type NodeDef, type NodeMessage } from 'node-red';
import { StepLog } from '../../app/node-logic/epl/step-log';
import { LiveKeeper, SAVE_EVERY_MS } from '../../app/node-logic/shared/keep/live-keeper';
import { processorTime } from '../../lib/base/time/processor-time';

export interface Load {
  from: number;
  count: number;
  burst: number;
  /** Whether a burst waits for the last one to be dealt with, or only for a millisecond. */
  waits: boolean;
}

export interface Measurements {
  /** In MB, after a collection. */
  heap: number;
  buffers: number;
  /** In ms of processor time: of the main thread, where the system tells it apart. */
  longestPause: number;
  processor: number;
}

/** What Node-RED's own types leave out. */
interface Runtime {
  init(server: http.Server, settings: object): void;
  start(): Promise<void>;
  stop(): Promise<void>;
  events: NodeJS.EventEmitter;
  hooks: { add(name: string, hook: (event: { node: { node: Node } }) => void): void };
  nodes: {
    registerType(set: string, type: string, construct: (this: Node, config: NodeDef) => void): void;
    createNode(node: Node, config: NodeDef): void;
    getNode(id: string): Node;
  };
  runtime: { flows: { setFlows(options: object): Promise<unknown> } };
}

const RED = nodeRed as unknown as Runtime;
const WARN = 30;
const systemTime = Date.now;
/** While there is a load, only the last of each sink is told. */
let held: Map<string, unknown> | undefined;
let unfinished = 0;

function tell(sink: string, value: unknown): void {
  if (held) held.set(sink, value);
  else process.send?.({ sink, value });
}

function sink(this: Node, config: NodeDef): void {
  RED.nodes.createNode(this, config);
  this.on('input', (msg) =>
    tell(this.id, this.id === 'errors' ? (msg as { error?: Error }).error?.message : msg),
  );
}

function give(id: string, msg: object): void {
  unfinished += 1;
  RED.nodes.getNode(id).receive(msg as NodeMessage);
}

async function finished(): Promise<void> {
  while (unfinished > 0) await nextTurn();
  for (let hop = 0; hop < 4; hop++) await nextTurn();
}

/** The function that it gives ends the watch, and gives the longest pause. */
function watchPauses(): () => Promise<number> {
  let [last, longest] = [processorTime(), 0];
  const timer = setInterval(() => {
    const now = processorTime();
    [last, longest] = [now, Math.max(longest, now - last)];
  }, 2);
  return async () => {
    await sleep(5);
    clearInterval(timer);
    return longest;
  };
}

export const commands = {
  stepClock(milliseconds: number): void {
    Date.now = (): number => systemTime() + milliseconds;
  },

  async start(settings: object): Promise<void> {
    const log = (entry: { level: number; id?: string; msg: unknown }): void => {
      if (entry.level === WARN && entry.id) tell('warnings', String(entry.msg));
    };
    RED.init(http.createServer(), {
      flowFile: 'flows.json',
      nodesDir: [path.resolve(__dirname, '../../..')],
      nodesExcludes: ['node-red-contrib-home-assistant-websocket'],
      httpAdminRoot: '/',
      credentialSecret: false,
      telemetry: { enabled: false, updateNotification: false },
      externalModules: { palette: { allowInstall: false } },
      editorTheme: { palette: { catalogues: [] } },
      logging: { host: { level: 'warn', handler: () => log } },
      ...settings,
    });
    RED.hooks.add('onComplete', ({ node }) => {
      if (node.node.type.startsWith('shakedown')) unfinished -= 1;
    });
    const started = once(RED.events, 'flows:started');
    await RED.start();
    RED.nodes.registerType('sinks', 'sink', sink);
    await started;
  },

  async deploy(flows: object[]): Promise<void> {
    const started = once(RED.events, 'flows:started');
    await RED.runtime.flows.setFlows({ flows: { flows }, deploymentType: 'full' });
    await started;
  },

  async pauseOfDeploy(flows: object[], id: string, msg: object): Promise<number> {
    const stopWatching = watchPauses();
    await commands.deploy(flows);
    await commands.send(id, [msg]);
    return stopWatching();
  },

  async stop(): Promise<void> {
    await RED.stop();
  },

  send(id: string, messages: object[]): Promise<void> {
    for (const msg of messages) give(id, msg);
    return finished();
  },

  /** `keep: false` is not enough for a baseline: an epl node would still note its events, and a buffer is always kept. */
  switchOffSaving(): void {
    Object.assign(LiveKeeper.prototype, { changed() {}, record() {}, reset() {} });
    Object.assign(StepLog.prototype, { add() {}, addEvent() {} });
  },

  /** On a shared machine, a node would else save more often for the same work. With a free core this changes nothing. */
  saveByProcessorTime(): void {
    const onWallClock = setTimeout;
    const byProcessor = (callback: () => void, delay: number, ...args: []): NodeJS.Timeout => {
      if (delay !== SAVE_EVERY_MS) return onWallClock(callback, delay, ...args);
      const due = processorTime() + delay;
      const timer = setInterval(() => processorTime() >= due && (clearInterval(timer), callback()), 20);
      return timer;
    };
    Object.assign(globalThis, { setTimeout: byProcessor });
  },

  async load(id: string, { from, count, burst, waits }: Load, source: string): Promise<Measurements> {
    const make = (
      vm.runInThisContext(`(crypto) => ${source}`) as (module: object) => (index: number) => object
    )(crypto);
    const start = processorTime();
    const stopWatching = watchPauses();
    const latest = (held = new Map<string, unknown>());
    for (let index = from; index < from + count; index++) {
      give(id, make(index));
      if ((index + 1) % burst === 0) await (waits ? finished() : sleep(1));
    }
    await finished();
    const longestPause = await stopWatching();
    const processor = processorTime() - start;
    held = undefined;
    for (const [name, value] of latest) tell(name, value);
    global.gc?.();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return {
      heap: heapUsed / 1e6,
      buffers: arrayBuffers / 1e6,
      longestPause,
      processor,
    };
  },
};

async function obey({
  id,
  command,
  args,
}: {
  id: number;
  command: keyof typeof commands;
  args: unknown[];
}): Promise<void> {
  try {
    process.send?.({ id, result: await (Reflect.apply(commands[command], commands, args) as unknown) });
  } catch (error) {
    process.send?.({ id, error: (error as Error).stack });
  }
}

process.on('message', (request: Parameters<typeof obey>[0]) => void obey(request));
process.on('disconnect', () => process.exit());
