import { EventEmitter } from 'node:events';
import type { Node } from 'node-red';
import type { Answer } from '../replies';
import type { Message } from '../../runtime/internals';
import { sentPayload, toBytes } from '../bytes';
import { reportingCreation, type Mock } from '../mock';
import { traceData } from './shapes';

interface Exit {
  code: number | null;
  signal?: string;
  message?: string;
}

class ProcessIds {
  last = 1000;
}

/** As much of a child process as the exec node uses. */
class Child extends EventEmitter {
  readonly stdout = new EventEmitter();
  readonly stderr = new EventEmitter();
  private running = true;

  constructor(readonly pid: number) {
    super();
  }

  kill(signal = 'SIGTERM'): void {
    setImmediate(() => this.exit({ code: null, signal }));
  }

  /** After a timeout it hangs, until the node's own limit or a message kills it. */
  play(answer: Answer, spawned: boolean): void {
    if (answer.kind === 'timeout' || !this.running) return;
    if (answer.kind === 'error') {
      const isMissing = answer.message === 'ENOENT';
      if (isMissing && spawned) return this.exit({ code: -2 });
      this.print(this.stderr, isMissing ? 'command not found\n' : answer.message);
      return this.exit({ code: isMissing ? 127 : 1 });
    }
    const [out, error, end] = answer.outputs;
    this.print(this.stdout, sentPayload(out));
    this.print(this.stderr, sentPayload(error));
    if (!end && (out?.running || error?.running)) return;
    const rc = end?.payload ?? out?.rc ?? error?.rc ?? 0;
    this.exit(typeof rc === 'object' ? { code: 0, ...rc } : { code: Number(rc) });
  }

  private print(stream: EventEmitter, payload: unknown): void {
    const bytes = toBytes(payload);
    if (bytes.length > 0) stream.emit('data', bytes);
  }

  private exit({ code, signal, message }: Exit): void {
    if (!this.running) return;
    this.running = false;
    this.emit('close', code, signal, message);
  }
}

type OnExit = (error: Error | null, stdout: string, stderr: string) => void;

/** Collects what a child prints, as `child_process.exec` does. */
function collect(child: Child, command: unknown, onExit: OnExit): Child {
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const)
    child[name].on('data', (bytes: Buffer) => (printed[name] += bytes.toString('binary')));
  return child.on('close', (code: number | null, signal?: string, message?: string) => {
    const failure = new Error(message ?? `Command failed: ${String(command)}\n${printed.stderr}`);
    onExit(code === 0 ? null : Object.assign(failure, { code, signal }), printed.stdout, printed.stderr);
  });
}

/** Node-RED's own exec node, on processes that only the scenario plays. */
export const execMock: Mock = {
  types: ['exec'],
  replacement: 'commands that the scenario plays',

  register({ nodeRed, run }) {
    // Our listener comes just before the node's own, which starts its process at once.
    let starting: { node: Node; data: Message };
    const api = reportingCreation(nodeRed.api, (node, config) => {
      node.on('input', (msg) => {
        starting = { node, data: traceData(config, msg) as Message };
        if ('kill' in msg) run().output(node, starting.data);
      });
    });
    const start = (spawned: boolean): Child => {
      const child = new Child(++run().shared(ProcessIds).last);
      run().request(starting.node, starting.data, (answer) => child.play(answer, spawned));
      return child;
    };
    const modules = {
      child_process: {
        spawn: () => start(true),
        exec: (_command: string, _options: object, onExit: OnExit) =>
          collect(start(false), starting.data.command, onExit),
      },
      fs: { existsSync: () => false },
      'is-utf8': 'real',
    } as const;
    nodeRed.loadCoreNodes('function/90-exec.js', modules, api);
  },
};
