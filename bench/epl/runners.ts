import { fork } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createEngine } from '../../lib/subjects/epl';
import { digest, startJava, TARGET, versionOf } from './java';
import { moduleOf, RING_SIZE, ringOf } from './workload-events';
import type { Workload } from './workloads';

export interface Round {
  /** Since the start, and not only in this round. */
  rows: number;
  seconds: number;
  /** Of the whole process, so the collector's and the compiler's threads count. */
  cpuSeconds: number;
}

/** An engine that runs a workload. Before every tenth event, its clock jumps to that event's number in milliseconds. */
export interface Runner {
  send(events: number): Promise<Round>;
  stop(): void;
}

export function ourRunner(workload: Workload): Runner {
  const ring = ringOf(workload);
  // Two lists, as on Esper's side.
  const [types, events] = [ring.map(({ type }) => type), ring.map(({ data }) => data)];
  let [sent, rows] = [0, 0];
  const engine = createEngine(
    { name: workload.name, text: moduleOf(workload, 'ours') },
    {
      onRows(_statement, inserted) {
        rows += inserted.length;
      },
      onError(message) {
        throw new Error(message);
      },
    },
  );
  return {
    send(count) {
      const mask = RING_SIZE - 1;
      const [began, cpuBefore] = [performance.now(), process.cpuUsage()];
      for (let next = sent, end = (sent += count); next < end; next++) {
        if (next % 10 === 0) engine.jump(next);
        engine.send(types[next & mask] as string, events[next & mask]);
      }
      const { user, system } = process.cpuUsage(cpuBefore);
      return Promise.resolve({
        rows,
        seconds: (performance.now() - began) / 1e3,
        cpuSeconds: (user + system) / 1e6,
      });
    },
    stop: () => undefined,
  };
}

/** Our engine in a new process, which runs this file. */
export function ourRunnerApart(workload: Workload): Runner {
  const child = fork(__filename, [JSON.stringify(workload)]);
  return {
    async send(events) {
      child.send(events);
      return ((await once(child, 'message')) as [Round])[0];
    },
    stop: () => void child.kill(),
  };
}

/** Each workload has a JVM of its own, so that no other has shaped its compiled code. */
export async function esperRunner(workload: Workload): Promise<Runner> {
  const java = startJava('Throughput');
  const epl = moduleOf(workload, 'esper');
  const jar = path.join(TARGET, `module-${digest(versionOf('Esper') + epl)}.jar`);
  await java.ask({ epl, jar, ring: ringOf(workload) });
  return { send: (events) => java.ask({ events }), stop: () => java.stop() };
}

if (require.main === module) {
  const runner = ourRunner(JSON.parse(process.argv[2] as string) as Workload);
  process.on('message', (events: number) => void runner.send(events).then((round) => process.send?.(round)));
}
