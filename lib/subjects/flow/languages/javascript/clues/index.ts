import type { ConditionLog } from '../../../analysis/conditions/log';
import type { FlowNode } from '../../../model/flow-node';
import { instrument, type Marks } from '../instrument';
import { syntaxOf } from '../syntax';
import { planConditions } from './conditions';
import { planDemands } from './demands';
import { CodeListener, LISTENER, SitePlan } from './sites';
import { planTexts } from './texts';

/** Inside `with`, reading a variable a second time may run a getter. */
const HAS_WITH = /(?<![.\w])with\s*\(/;

/** A message handler that reports its conditions. */
export interface CodeClues {
  /** With the calls that report coverage, and those that watch it if they are given. */
  code(watching?: Marks): string;
  /** What the code gets from `__shakedown.listenerOf` in one run. */
  listener(log: ConditionLog): object;
}

/** Undefined if the code has no conditions, or does not parse. */
export function codeClues(node: FlowNode): CodeClues | undefined {
  const syntax = syntaxOf(node, 'func');
  if (!syntax || HAS_WITH.test(syntax.code)) return undefined;
  const plan = new SitePlan(node.id, syntax);
  planConditions(plan);
  planDemands(plan);
  planTexts(plan);
  if (plan.sites.length === 0) return undefined;
  // A local name is found many times as fast as a global of a sandbox.
  const opening = `const ${LISTENER}=__shakedown.listenerOf(${JSON.stringify(node.id)});`;
  const texts = new Map<Marks | undefined, string>();
  return {
    code(watching) {
      const layers = watching ? [plan.marks, watching] : [plan.marks];
      const text = texts.get(watching) ?? opening + instrument(syntax, node.id, ...layers);
      texts.set(watching, text);
      return text;
    },
    listener: (log) => new CodeListener(plan.sites, log),
  };
}
