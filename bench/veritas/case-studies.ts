// The two systems of the paper, with what their tests measure and the faults that can be put into them.
import { MOTOR_NAMES } from './systems/machine';
import { Mirroring, MIRRORING_STEPS } from './systems/mirroring';
import { Vacuum, VACUUM_STEPS } from './systems/vacuum';
import type { Conditions, Reading } from './systems/world';

type Limits = { lower?: number; upper?: number } | { expected: number };

export interface CaseStudy {
  name: string;
  steps: number;
  start(conditions: Conditions): { step(): Reading };
  /** How many of the most different configurations its replicates share. Without it, each has its own. */
  configurations?: number;
  /** The measures of the ranged tests that may adapt, under the utility that vouches for them. */
  ranged: Record<string, string[]>;
  exact: { measure: string; utility: string; expected: number; safety: [number, number] }[];
  invariants: Record<string, Limits>;
  /** Each fault, with the tests that bear on it. Only a fault that one of these raises counts as catching it. */
  faults: Record<string, string[]>;
  /** What the last reading says of the system's own job, in per cent. */
  goal: { measure: string; label: string };
}

const ofMotors = (...kinds: string[]): string[] =>
  MOTOR_NAMES.flatMap((motor) => kinds.map((kind) => motor + kind));
const words = (text: string): string[] => text.split(' ');

export const MIRRORING: CaseStudy = {
  name: 'Remote data mirroring',
  steps: MIRRORING_STEPS,
  start: (conditions) => new Mirroring(conditions),
  ranged: {
    timely: words(
      'diffusionTime slowestDiffusion copyTime firstCopyTime writeLatency exposure hops linkLatency slowestLink',
    ),
    unloaded: words(
      'bandwidth traffic transfers linkLoad busiestLink messagesIn messageSize mirrorLoad busiestMirror diskWriteTime',
    ),
    reliable: words('dropRate delayRate corruptRate'),
    affordable: words('activeLinks linkCost trafficCost'),
    connected: words('failedLinks backlog'),
  },
  exact: [
    { measure: 'activeMirrors', utility: 'connected', expected: 15, safety: [10, 15] },
    { measure: 'partitions', utility: 'connected', expected: 1, safety: [1, 2] },
  ],
  invariants: {
    lostMessages: { expected: 0 },
    storedCorrupt: { expected: 0 },
    workingMirrors: { lower: 10 },
    oldestMessage: { upper: 20 },
    diskUsed: { upper: 100 },
    cost: { upper: 400 },
    delivered: { lower: 10 },
  },
  faults: {
    congestion: ['bandwidth', 'linkLoad'],
    'link storm': ['failedLinks'],
    'no checksums': ['safe storedCorrupt'],
    'creeping latency': ['linkLatency', 'diffusionTime'],
    'lossy links': ['dropRate'],
    'failing disks': ['diskWriteTime'],
  },
  goal: { measure: 'delivered', label: 'of the messages had reached every mirror' },
};

export const VACUUM: CaseStudy = {
  name: 'Smart vacuum',
  steps: VACUUM_STEPS,
  start: (conditions) => new Vacuum(conditions),
  configurations: 15,
  ranged: {
    cool: [...ofMotors('Current', 'Temperature', 'Vibration'), 'ambientTemperature', 'noise'],
    powered: [
      ...ofMotors('Power'),
      ...words(
        'batteryVoltage batteryCurrent batteryPower batteryDrain batteryResistance batteryTemperature',
      ),
    ],
    mobile: words(
      'leftWheelSpeed rightWheelSpeed speed distance turns bumps slip odometryError energyPerMetre wheelBalance',
    ),
    sucking: words('brushSpeed sideBrushSpeed fanSpeed airflow suction filterPressure'),
    cleaning: words('pickup newCells avoided'),
    sensing: words('clearance objectEcho floorEcho fuzzed loopTime'),
  },
  exact: [
    { measure: 'workingSensors', utility: 'sensing', expected: 5, safety: [3, 5] },
    { measure: 'runningMotors', utility: 'mobile', expected: 5, safety: [3, 5] },
    { measure: 'planSeconds', utility: 'cleaning', expected: 30, safety: [25, 35] },
  ],
  invariants: {
    falls: { expected: 0 },
    wettings: { expected: 0 },
    petHits: { expected: 0 },
    blindDistance: { expected: 0 },
    inRoom: { expected: 1 },
    batteryCharge: { lower: 5 },
    batteryVoltage: { lower: 11, upper: 18 },
    batteryCurrent: { upper: 6 },
    batteryTemperature: { upper: 60 },
    ...Object.fromEntries(ofMotors('Temperature').map((measure) => [measure, { upper: 90 }])),
    speed: { upper: 0.5 },
    binFill: { upper: 100 },
    noise: { upper: 85 },
  },
  faults: {
    'jammed wheel': ['leftWheelCurrent', 'leftWheelSpeed'],
    'blocked hose': ['airflow', 'suction'],
    'blind cliff sensor': ['safe falls'],
    'failing bearing': ['brushCurrent', 'brushTemperature'],
    'clogging filter': ['airflow', 'suction'],
    'failing cell': ['batteryResistance', 'batteryVoltage'],
  },
  goal: { measure: 'cleaned', label: 'of the dirt had been collected' },
};

export const CASE_STUDIES = [MIRRORING, VACUUM];
