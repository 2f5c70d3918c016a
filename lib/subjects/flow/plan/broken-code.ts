import vm from 'node:vm';
import { InputError, messageOf } from '../../../base/input/input-error';
import type { FlowPlan } from '.';

const CODE_FIELDS = { func: 'code', initialize: '"On Start" code', finalize: '"On Stop" code' };

/**
 * The function nodes whose code does not compile, by id. Node-RED runs the rest of such a flow and so do we,
 * until a message reaches one of them.
 */
export function findBrokenCode(plan: FlowPlan): Map<string, InputError> {
  const broken = new Map<string, InputError>();
  for (const node of plan.flow.filter(({ type }) => type === 'function')) {
    for (const [field, label] of Object.entries(CODE_FIELDS)) {
      const fault = typeof node[field] === 'string' ? syntaxFault(node[field]) : undefined;
      if (!fault) continue;
      const reason = `${plan.placeOf(node.id)}: line ${fault.line} of its ${label} does not compile: ${fault.cause}`;
      broken.set(node.id, new InputError(reason, plan.file.placeOf(node.id, field)));
    }
  }
  return broken;
}

function syntaxFault(code: string): { line: number; cause: string } | undefined {
  try {
    new vm.Script(`(async function (msg) {${code}\n})`, { filename: 'code' });
    return undefined;
  } catch (error) {
    const line = Number(/^code:(\d+)/.exec((error as Error).stack ?? '')?.[1] ?? 1);
    return { line: Math.min(line, code.split('\n').length), cause: messageOf(error) };
  }
}
