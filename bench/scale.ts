// A 1,000-node flow on scenarios of growing length, to show that memory does not grow with them.
import fs from 'node:fs';
import path from 'node:path';
import { describeFlow, withPool } from '../app/subjects';
import { DEFAULT_SETTINGS } from '../lib/base/events/event';
import { checkScenario } from '../lib/base/events/scenario';
import type { FlowNode } from '../lib/subjects/flow/model/flow-node';
import { withScratchFolder } from '../lib/base/input/scratch';
import { benchmark, megabytes, printTable, seconds } from './support/measure';

const ROOMS = 200;
const LENGTHS = [10_000, 100_000, 1_000_000];
const BATCH = 10_000;

/** Five nodes: a sensor's topic, a running mean in context, a threshold, a delay and a relay's topic. */
function room(index: number): FlowNode[] {
  const steps = [
    { type: 'mqtt in', topic: `room/${index}`, datatype: 'auto-detect' },
    {
      type: 'function',
      func: "const mean = 0.5 * (context.get('mean') ?? 20) + 0.5 * msg.payload;\ncontext.set('mean', mean);\nreturn { payload: mean };",
    },
    { type: 'switch', property: 'payload', rules: [{ t: 'gt', v: '22', vt: 'num' }] },
    { type: 'delay', pauseType: 'delay', timeout: '1', timeoutUnits: 'seconds' },
    { type: 'mqtt out', topic: `fan/${index}` },
  ];
  const wiresOf = (step: number): string[][] => (step + 1 < steps.length ? [[`${index}.${step + 1}`]] : []);
  return steps.map(
    (settings, step) => ({ ...settings, id: `${index}.${step}`, wires: wiresOf(step) }) as FlowNode,
  );
}

function writeScenario(file: string, length: number): void {
  const line = (index: number): string =>
    `${JSON.stringify({ time: index * 50, data: { topic: `room/${index % ROOMS}`, payload: 15 + (index % 13) } })}\n`;
  for (let first = 0; first < length; first += BATCH) {
    fs.appendFileSync(file, Array.from({ length: BATCH }, (_, offset) => line(first + offset)).join(''));
  }
}

const flow = Array.from({ length: ROOMS }, (_, index) => room(index)).flat();
const subject = describeFlow({ name: 'rooms', text: JSON.stringify(flow) });

async function measure(folder: string, length: number): Promise<(string | number)[]> {
  const [file, saveTrace] = [path.join(folder, `${length}.jsonl`), path.join(folder, 'trace')];
  writeScenario(file, length);
  const request = { scenario: { name: 'rooms', file }, settings: DEFAULT_SETTINGS };
  return withPool({ subject, concurrency: 1 }, async (pool) => {
    let outputs = 0;
    const time = await seconds(async () => {
      checkScenario(request.scenario, request.settings);
      const result = await pool.run({ ...request, saveTrace });
      if (result.failures[0] || result.outputs === 0)
        throw new Error(result.failures[0]?.reason ?? 'no output');
      outputs = result.outputs;
    });
    const { peakRss, heapUsed } = await pool.memory();
    return [
      length,
      outputs,
      time.toFixed(1),
      Math.round(length / time),
      megabytes(peakRss),
      megabytes(heapUsed),
    ];
  });
}

benchmark(() =>
  withScratchFolder(async (folder) => {
    const rows: (string | number)[][] = [
      [
        `Events (${flow.length} nodes)`,
        'Outputs',
        'Seconds',
        'Events/s',
        "Worker's peak, MB",
        'Heap after, MB',
      ],
    ];
    for (const length of LENGTHS) rows.push(await measure(folder, length));
    printTable(rows);
  }),
);
