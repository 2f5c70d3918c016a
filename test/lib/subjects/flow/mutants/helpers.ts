import assert from 'node:assert/strict';
import { applyMutant, listFlowMutants } from '../../../../../lib/subjects/flow/mutants';

const { util } = require('@node-red/util');

export const CONTEXT = {
  isHarness: ({ type }) => type.startsWith('shakedown-'),
  isSource: ({ type }) => ['inject', 'mqtt in'].includes(type),
  ignoresSettings: () => false,
  jsonataError(expression) {
    try {
      util.prepareJSONataExpression(expression, null);
      return undefined;
    } catch (error) {
      return error.message;
    }
  },
};

export const TAB = { id: 't', type: 'tab', label: 'Home' };
export const node = (id, type, settings = {}) => ({ id, type, z: 't', x: 0, y: 0, wires: [], ...settings });

export function mutantsOf(flow, operator?) {
  const { mutants } = listFlowMutants(flow, CONTEXT);
  return mutants.filter((mutant) => !operator || new RegExp(`^(${operator})$`).test(mutant.operator));
}

/** What each mutant changes in a lone node: its top-level settings that differ. */
export function changesOf(type, settings, operator?) {
  const flow = [TAB, node('n', type, settings)];
  return mutantsOf(flow, operator).map((mutant) =>
    Object.fromEntries(
      Object.entries(applyMutant(flow, mutant)[1]).filter(
        ([key, value]) => JSON.stringify(value) !== JSON.stringify(flow[1][key]),
      ),
    ),
  );
}

export function assertSameMembers(actual, expected) {
  const sorted = (items) => items.map((item) => JSON.stringify(item)).sort();
  assert.deepEqual(sorted(actual), sorted(expected));
}
