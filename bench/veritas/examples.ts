// Writes the case studies' example flows, whose function nodes hold the very code that the study runs.
// After a change to a system or its tests: node dist/bench/veritas/examples.js
import fs from 'node:fs';
import path from 'node:path';
import { format } from 'prettier';
import ts from 'typescript';
import { MIRRORING, VACUUM, type CaseStudy } from './case-studies';
import { testFileOf } from './test-files';

const ROOT = path.resolve(__dirname, '../../..');

interface Example {
  study: CaseStudy;
  /** The first digits of each node's id. */
  id: string;
  /** The files of `systems/`, with the one that exports the system last. */
  files: string[];
  system: string;
  fault: string;
  watch: string;
}

export const EXAMPLES: Example[] = [
  {
    study: MIRRORING,
    id: '7c1e9a40ada1',
    files: ['network', 'mirroring'],
    system: 'Mirroring',
    fault: 'creeping latency',
    watch: 'diffusionTime',
  },
  {
    study: VACUUM,
    id: '7c1e9a40ada2',
    files: ['room', 'machine', 'vacuum'],
    system: 'Vacuum',
    fault: 'blocked hose',
    watch: 'airflow',
  },
];

export const fileOf = ({ study }: Example): string => path.join(ROOT, 'examples', `${study.name}.json`);

/** A function node has no modules, so the files are joined, without their types, imports and exports. */
async function codeOf({ study, files, system }: Example): Promise<string> {
  const sources = [
    'lib/base/random/gaussian',
    ...['distributions', 'world', ...files].map((name) => `bench/veritas/systems/${name}`),
  ];
  const compilerOptions = { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.ESNext };
  const parts = sources.map((name) => {
    // The compiler drops empty lines, and keeps comments.
    const text = fs
      .readFileSync(path.join(ROOT, `${name}.ts`), 'utf8')
      .replace(/\n\n(?!import|(export )?(interface|type) )/g, '\n//EMPTY\n');
    const { outputText } = ts.transpileModule(text, { compilerOptions });
    return outputText.replace(/^import .*\n|^export |^ *\/\/EMPTY$/gm, '');
  });
  const run = `
// One run, with a message for each step. The payload gives its seed, its drift, and a fault if it has one.
let state = msg.payload.seed;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
const system = new ${system}({ random, setup: [], distribution: 'Gaussian', ...msg.payload });
for (let step = 0; step < ${study.steps}; step++) node.send({ payload: system.step() });
return null;`;
  return format([...parts, run].join('\n'), { parser: 'babel', singleQuote: true, printWidth: 110 });
}

async function flowOf(example: Example): Promise<object[]> {
  const { study, fault, watch } = example;
  const id = (number: number): string => example.id + String(number).padStart(4, '0');
  const node = (
    number: number,
    type: string,
    name: string,
    [x, y]: number[],
    settings: object,
    ...wires: number[][]
  ): { id: string; g: string } & Record<string, unknown> => ({
    id: id(number),
    type,
    z: id(1),
    g: id(number < 20 ? 2 : 3),
    name,
    ...settings,
    x,
    y,
    wires: wires.map((targets) => targets.map(id)),
  });
  const button = (property: string, value: unknown): object => ({
    props: [property === 'payload' ? { p: property } : { p: property, v: JSON.stringify(value), vt: 'bool' }],
    repeat: '',
    crontab: '',
    once: false,
    onceDelay: 0.1,
    topic: '',
    ...(property === 'payload' && { payload: JSON.stringify(value), payloadType: 'json' }),
  });
  const run = { seed: 20180528, drift: 1, ...(study === MIRRORING && { outages: false }) };
  const rate = {
    pauseType: 'rate',
    timeout: '1',
    timeoutUnits: 'seconds',
    rate: '20',
    nbRateUnits: '1',
    rateUnits: 'second',
    randomFirst: '1',
    randomLast: '5',
    randomUnits: 'seconds',
    drop: false,
    allowrate: false,
    outputs: 1,
  };
  const actuator = { version: 1, property: 'topic', propertyType: 'msg' };
  const nodes = [
    node(10, 'comment', 'Deploy, then start a run', [170, 60], {
      info: `A run has ${study.steps} steps, in which the system wears and its surroundings drift. The second button adds a fault, "${fault}", half way through.`,
    }),
    node(11, 'inject', 'healthy run', [150, 120], button('payload', run), [13]),
    node(
      12,
      'inject',
      'run with a fault',
      [160, 180],
      button('payload', { ...run, fault: { kind: fault, step: study.steps / 2 } }),
      [13],
    ),
    node(
      13,
      'function',
      study.name.toLowerCase(),
      [380, 120],
      {
        func: await codeOf(example),
        outputs: 1,
        timeout: 0,
        noerr: 0,
        initialize: '',
        finalize: '',
        libs: [],
      },
      [14],
    ),
    node(14, 'delay', '20 steps a second', [390, 180], rate, [22]),
    node(20, 'comment', `Open the tests, and watch ${watch} under Live`, [770, 60], {
      info: 'The bounds follow the drift with a false alarm now and then, and do not follow the fault.',
    }),
    node(21, 'inject', 'forget', [650, 120], button('reset', true), [22]),
    node(
      22,
      'shakedown-adaptive-test',
      `${example.system.toLowerCase()} tests`,
      [700, 180],
      { version: 1, tests: testFileOf(study), keep: true, store: '' },
      [],
      [23],
      [24],
    ),
    node(23, 'shakedown-actuator', 'faults', [930, 140], actuator),
    node(24, 'shakedown-actuator', 'adaptations', [950, 200], actuator),
  ];
  const group = (number: number, name: string, fill: string, x: number, w: number): object => ({
    id: id(number),
    type: 'group',
    z: id(1),
    name,
    style: { label: true, fill, 'fill-opacity': '0.25' },
    nodes: nodes.filter(({ g }) => g === id(number)).map((member) => member.id),
    x,
    y: 19,
    w,
    h: 232,
  });
  const info =
    'A case study of Fredericks, "An Empirical Analysis of the Mutation Operator for Run-Time Adaptive Testing in Self-Adaptive Systems" (2018), simulated from its description.';
  return [
    { id: id(1), type: 'tab', label: study.name, disabled: false, info },
    group(2, 'Simulated system', '#bfdbef', 34, 492),
    group(3, 'Adaptive tests', '#ffefbf', 554, 512),
    ...nodes,
  ];
}

export const textOf = async (example: Example): Promise<string> =>
  `${JSON.stringify(await flowOf(example), null, 4)}\n`;

if (require.main === module)
  for (const example of EXAMPLES)
    void textOf(example).then((text) => fs.writeFileSync(fileOf(example), text));
