// A real Node-RED in a process of its own, which a test can feed, deploy, kill, starve of memory and give a bad clock.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { folderWith } from './paths';
import { until } from './processes';

const SINKS = ['out', 'second'];

/** Puts the nodes on a tab. What is wired to "out" and "second" is collected, as is what Catch sees. */
export const onTab = (...nodes) => [
  { id: 'tab', type: 'tab', label: 'Tab' },
  ...[
    ...nodes,
    { id: 'catch', type: 'catch', scope: null, wires: [['errors']] },
    ...[...SINKS, 'errors'].map((id) => ({ id, type: 'sink', wires: [] })),
  ].map((node) =>
    node.type === 'shakedown-monitor'
      ? node
      : { z: 'tab', x: 0, y: 0, wires: SINKS.map((id) => [id]), ...node },
  ),
];

export async function startProductionRed(flows, { files = {}, settings = {}, heap = 256 } = {}) {
  const userDir = folderWith({ 'flows.json': flows, ...files });
  let child, exited;
  let asked = 0;
  const answers = new Map();
  const ask = (command, ...args) =>
    new Promise<Record<string, number>>((resolve, reject) => {
      answers.set(++asked, ({ result, error }) => (error ? reject(new Error(error)) : resolve(result)));
      child.send({ id: asked, command, args });
    });

  const red = {
    userDir,
    got: { out: [], second: [], errors: [], warnings: [] },
    async start(clockStep = 0) {
      child = fork(path.join(__dirname, 'production-host.js'), {
        execArgv: ['--expose-gc', `--max-old-space-size=${heap}`],
        serialization: 'advanced',
      });
      child.on('message', (message) => {
        if (message.sink) return red.got[message.sink].push(message.value);
        answers.get(message.id)(message);
        answers.delete(message.id);
      });
      exited = once(child, 'close').then(([code, signal]) => {
        for (const answer of answers.values()) answer({ error: `Node-RED ended with ${code ?? signal}` });
        answers.clear();
      });
      await ask('stepClock', clockStep);
      await ask('start', { userDir, ...settings });
    },
    async stop() {
      await ask('stop');
      await red.kill();
    },
    async kill() {
      child.kill('SIGKILL');
      await exited;
    },
    /** Gives the process no processor time, as a machine that swaps does. */
    async freeze(milliseconds) {
      child.kill('SIGSTOP');
      await sleep(milliseconds);
      child.kill('SIGCONT');
    },
    async restart() {
      await red.stop();
      await red.start();
    },
    /** A full deploy, as the editor's button makes by default. */
    deploy: (edited = flows) => ask('deploy', (flows = edited)),
    /** Resolves when the node has dealt with them all, and what it sent has arrived. */
    send: (id, ...messages) => ask('send', id, messages),
    /**
     * Sends `make(0)` to `make(count - 1)`, `burst` at a time. `make` runs in the other process, so it sees no variable
     * but `crypto`. Only the last of what comes out is collected. Gives the heap in MB, and processor times in ms.
     */
    load: (id, { from = 0, count, burst = 100, waits = true }, make) =>
      ask('load', id, { from, count, burst, waits }, String(make)),
    /** Moves the system's clock, as NTP does. */
    stepClock: (milliseconds) => ask('stepClock', milliseconds),
    stateFile: (id) => path.join(userDir, '.shakedown-state', 'flows.json', `${id}.state`),
    /** Does the work, and waits until the node has written to its file. */
    async saving(id, work) {
      const read = () => (fs.existsSync(red.stateFile(id)) ? fs.readFileSync(red.stateFile(id), 'utf8') : '');
      const before = read();
      await work();
      await until(() => read() !== before && /\n#.*\n$/.test(read()));
    },
  };
  await red.start();
  return red;
}
