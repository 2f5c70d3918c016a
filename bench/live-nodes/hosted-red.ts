// A real Node-RED in a process of its own, which can be fed, deployed, killed, starved of memory and given a bad clock.
import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { commands, Load, Measurements } from './host';

type Commands = typeof commands;
type Reply = { id: number; result?: unknown; error?: string };
type Sink = 'out' | 'second' | 'errors' | 'warnings';

const OUTPUTS = ['out', 'second'];

/** Puts the nodes on a tab. What is wired to "out" and "second" is collected, as is what Catch sees. */
export function onTab(...nodes: Record<string, unknown>[]): object[] {
  const sinks = [...OUTPUTS, 'errors'].map((id) => ({ id, type: 'sink', wires: [] }));
  const placed = [...nodes, { id: 'catch', type: 'catch', scope: null, wires: [['errors']] }, ...sinks].map(
    (node) =>
      node.type === 'shakedown-monitor'
        ? node
        : { z: 'tab', x: 0, y: 0, wires: OUTPUTS.map((id) => [id]), ...node },
  );
  return [{ id: 'tab', type: 'tab', label: 'Tab' }, ...placed];
}

export class HostedRed {
  readonly got: Record<Sink, unknown[]> = { out: [], second: [], errors: [], warnings: [] };
  private child!: ChildProcess;
  private exited!: Promise<void>;
  private asked = 0;
  private readonly answers = new Map<number, (reply: Omit<Reply, 'id'>) => void>();

  /** `flows` are those of `flows.json` in `userDir`. The heap's limit is in MB. */
  constructor(
    readonly userDir: string,
    private flows: object[],
    private readonly settings: object = {},
    private readonly heap = 256,
  ) {}

  async start(clockStep = 0): Promise<void> {
    this.child = fork(path.join(__dirname, 'host.js'), {
      execArgv: ['--expose-gc', `--max-old-space-size=${this.heap}`],
      serialization: 'advanced',
    });
    this.child.on('message', (message: Reply | { sink: Sink; value: unknown }) => {
      if ('sink' in message) return void this.got[message.sink].push(message.value);
      this.answers.get(message.id)?.(message);
      this.answers.delete(message.id);
    });
    this.exited = once(this.child, 'close').then(([code, signal]) => {
      for (const answer of this.answers.values())
        answer({ error: `Node-RED ended with ${String(code ?? signal)}` });
      this.answers.clear();
    });
    await this.stepClock(clockStep);
    await this.ask('start', { userDir: this.userDir, ...this.settings });
  }

  async stop(): Promise<void> {
    await this.ask('stop');
    await this.kill();
  }

  async kill(): Promise<void> {
    this.child.kill('SIGKILL');
    await this.exited;
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  /** Gives the process no processor time, as a machine that swaps does. */
  async freeze(milliseconds: number): Promise<void> {
    this.child.kill('SIGSTOP');
    await sleep(milliseconds);
    this.child.kill('SIGCONT');
  }

  /** A full deploy, as the editor's button makes by default. */
  deploy(edited = this.flows): Promise<void> {
    return this.ask('deploy', (this.flows = edited));
  }

  /** The longest pause from a full deploy until the node has dealt with a message, and so has its state again. */
  pauseOfDeploy(id: string, msg: object): Promise<number> {
    return this.ask('pauseOfDeploy', this.flows, id, msg);
  }

  /** Resolves when the node has dealt with them all, and what it sent has arrived. */
  send(id: string, ...messages: object[]): Promise<void> {
    return this.ask('send', id, messages);
  }

  /**
   * Sends `make(from)` and those after it, `burst` at a time. `make` runs in the other process, so it sees no variable
   * but `crypto`. Only the last of what comes out is collected.
   */
  load(
    id: string,
    load: Partial<Load> & { count: number },
    make: (index: number) => object,
  ): Promise<Measurements> {
    return this.ask('load', id, { from: 0, burst: 100, waits: true, ...load }, String(make));
  }

  /** Moves the system's clock, as NTP does. */
  stepClock(milliseconds: number): Promise<void> {
    return this.ask('stepClock', milliseconds);
  }

  setSaving(saves: boolean): Promise<void> {
    return this.ask(saves ? 'saveByProcessorTime' : 'switchOffSaving');
  }

  stateFile(id: string): string {
    return path.join(this.userDir, '.shakedown-state', 'flows.json', `${id}.state`);
  }

  private ask<Name extends keyof Commands>(
    command: Name,
    ...args: Parameters<Commands[Name]>
  ): Promise<Awaited<ReturnType<Commands[Name]>>> {
    return new Promise((resolve, reject) => {
      this.answers.set(++this.asked, ({ result, error }) =>
        error ? reject(new Error(error)) : resolve(result as never),
      );
      this.child.send({ id: this.asked, command, args });
    });
  }
}
