// The case studies of Gutiérrez-Madroñal et al., with suites of the sizes that their section 4.4.1 gives, and DiaMH.
import fs from 'node:fs';
import path from 'node:path';
import { describeSubject, withPool } from '../../app/subjects';
import type { Scenario } from '../../lib/base/events/event';
import { seededRandom } from '../../lib/base/random/seeded';
import { Generation, readDefinitionFile, scenarioLines, type GeneratedLine } from '../../lib/generate';
import { importCapture } from '../../lib/import';
import { readSource } from '../../lib/base/input/files';
import type { JsonObject } from '../../lib/base/input/json';
import { withScratchFolder } from '../../lib/base/input/scratch';
import type { SubjectDescription } from '../../lib/kernel/subject';
import { Dice } from '../epl/generator/dice';
import { diamh } from '../support/diamh';
import { simulateBin } from './simulators/bins';
import { simulateTerminals } from './simulators/terminals';
import { simulateBruteForce, simulateCongestion } from './simulators/traffic';

export interface CaseStudy {
  id: string;
  title: string;
  subject: SubjectDescription;
  suites: Record<string, () => Promise<Scenario[]>>;
}

const fromRoot = (file: string): string => path.resolve(__dirname, '../../..', file);
const queries = (file: string): SubjectDescription => describeSubject(readSource(fromRoot(file)));

/** Each scenario has random numbers of its own. */
function suite(
  kind: string,
  size: number,
  make: (dice: Dice, number: number) => object[] | Promise<object[]>,
): CaseStudy['suites'] {
  const scenario = async (number: number): Promise<Scenario> => {
    const lines = await make(new Dice(seededRandom(number, kind)), number);
    return { name: `${kind}-${number}`, text: lines.map((line) => `${JSON.stringify(line)}\n`).join('') };
  };
  return { [kind]: () => Promise.all(Array.from({ length: size }, (_, index) => scenario(index + 1))) };
}

function imported(capture: Buffer, fields: string[]): Promise<object[]> {
  return withScratchFolder(async (folder) => {
    const file = path.join(folder, 'capture');
    fs.writeFileSync(file, capture);
    const addressed = ['timestamp', 'source', 'destination', ...fields];
    return [
      ...importCapture(file, { channel: 'Packet', flat: true, relative: true, fields: addressed }).lines,
    ];
  });
}

/** Events of an IoT-TEG definition, aimed at the subject's conditions. */
async function generated(
  subject: SubjectDescription,
  definition: string,
  { interval, ...options }: { seed: number; interval: number; count?: number },
): Promise<GeneratedLine[]> {
  const hints = await withPool({ subject }, (pool) => pool.ask('hints'));
  if (!hints) throw new Error(`${subject.source.name} has no conditions to aim at`);
  const eventType = readDefinitionFile(fromRoot(`bench/emt/definitions/${definition}.xml`));
  return [...scenarioLines(new Generation(eventType, { ...options, hints, flat: true }), { interval })];
}

const sentAsItsType = (line: GeneratedLine): object => ({ ...line, channel: (line.data as JsonObject).type });

const island = queries('examples/smart-bin/alerts.epl');
const terminal = queries('bench/emt/queries/terminal.epl');
const bruteForce = queries('bench/emt/queries/brute-force.epl');
const congestion = queries('bench/emt/queries/congestion.epl');

export const CASE_STUDIES: CaseStudy[] = [
  {
    id: 'island',
    title: 'Island',
    subject: island,
    suites: {
      ...suite('simulated', 5, (dice, number) => simulateBin(dice, number, 100)),
      ...suite('generated', 5, (_, seed) => generated(island, 'island', { seed, interval: 15 * 60_000 })),
    },
  },
  {
    id: 'terminal',
    title: 'Terminal',
    subject: terminal,
    suites: {
      ...suite('simulated', 5, (dice) => simulateTerminals(dice, dice.between(350, 370))),
      ...suite('generated', 5, async (dice, seed) => {
        const lines = await generated(terminal, 'terminal', {
          seed,
          interval: 5000,
          count: dice.between(350, 370),
        });
        return lines.map(sentAsItsType);
      }),
    },
  },
  {
    id: 'brute-force',
    title: 'BruteForce',
    subject: bruteForce,
    suites: {
      ...suite('simulated', 1, (dice) =>
        imported(simulateBruteForce(dice, 6917), ['sourcePort', 'destinationPort', 'tcpFlags']),
      ),
      ...suite('generated', 1, (_, seed) => generated(bruteForce, 'brute-force', { seed, interval: 80 })),
    },
  },
  {
    id: 'congestion',
    title: 'SnifferCongestion',
    subject: congestion,
    suites: {
      ...suite('simulated', 1, (dice) => imported(simulateCongestion(dice, 133), ['icmpType'])),
      ...suite('generated', 1, (_, seed) => generated(congestion, 'congestion', { seed, interval: 10 })),
    },
  },
  { id: 'diamh', title: 'DiaMH', subject: diamh.subject, suites: { written: async () => diamh.scenarios } },
];
