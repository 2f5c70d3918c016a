// The figures of Granda, Condori-Fernández, Vos and Pastor, "Effectiveness Assessment of an Early Testing Technique
// using Model-Level Mutants" (EASE 2017). Each list is in the order of SCHEMAS.
import type { FaultType } from '../../lib/subjects/classes/faults';

export const SCHEMAS = [
  { code: 'VC', file: 'video-club' },
  { code: 'MT', file: 'medical-treatment' },
  { code: 'SG', file: 'sudoku-game' },
  { code: 'ER', file: 'expense-report' },
  { code: 'OCR', file: 'conference-review' },
  { code: 'SS', file: 'super-stationery' },
  { code: 'IM', file: 'incident-management' },
];

export type Order = 'firstOrder' | 'higherOrder';
export type ByOrder = Record<Order, number[]>;

/** Table 2. */
export const SIZES = {
  Classes: [5, 6, 11, 7, 10, 9, 6],
  Attributes: [19, 26, 32, 42, 62, 45, 29],
  Operations: [6, 13, 19, 24, 16, 32, 13],
  Parameters: [22, 43, 48, 75, 77, 91, 51],
  Associations: [4, 5, 11, 8, 10, 9, 4],
  Constraints: [17, 9, 19, 21, 14, 12, 8],
  Generalizations: [0, 0, 4, 0, 3, 0, 0],
};

/** Table 5: the faults that were detected. Its rows of extraneous elements are left out: which columns they fill is unclear. */
export const FAULTS: Partial<Record<FaultType, ByOrder>> = {
  'Missing Class': { firstOrder: [5, 6, 11, 7, 10, 9, 6], higherOrder: [1, 3, 2, 2, 2, 3, 3] },
  'Missing Constraint': { firstOrder: [52, 15, 50, 36, 37, 19, 21], higherOrder: [0, 0, 10, 2, 1, 0, 0] },
  'Missing Operation': { firstOrder: [0, 7, 14, 17, 6, 23, 7], higherOrder: [13, 2, 4, 6, 3, 4, 2] },
  'Missing Association': { firstOrder: [4, 8, 0, 0, 13, 12, 8], higherOrder: [0, 0, 0, 0, 0, 0, 0] },
  'Incorrect Operation': { firstOrder: [1, 0, 0, 0, 0, 0, 2], higherOrder: [6, 9, 9, 12, 13, 8, 9] },
  'Incorrect Parameter': { firstOrder: [3, 27, 29, 58, 16, 82, 20], higherOrder: [0, 1, 0, 2, 1, 1, 1] },
};

/** Table 5's last two rows, and Table 7, each with the test that the paper reports on it. It gives z for the first only. */
export const MEASURES = {
  faultDetectionRate: {
    title: 'FDR',
    firstOrder: [0.71, 0.74, 0.63, 0.71, 0.61, 0.74, 0.58],
    higherOrder: [1, 1, 0.93, 1, 0.9, 1, 1],
    test: { u: 0, z: -3.209, p: 0.001 },
  },
  faultTypeDetectionRate: {
    title: 'FTDR',
    firstOrder: [0.83, 0.8, 0.86, 0.8, 1, 0.75, 0.86],
    higherOrder: [1, 1, 1, 1, 0.88, 1, 1],
    test: { u: 4, z: undefined, p: 0.005 },
  },
  score: {
    title: 'Mutation score',
    firstOrder: [0.87, 0.8, 0.75, 0.9, 0.75, 0.82, 0.74],
    higherOrder: [1, 1, 0.89, 1, 0.96, 1, 1],
    test: { u: 1, z: undefined, p: 0.002 },
  },
};
