// What the choice of a part needs to know of one node.
import { syntaxOf } from '../../languages/javascript/syntax';
import { numberIn, textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import { linksOf } from '../../model/select-tab';
import { nodeTypeOf } from '../../node-types';
import type { FlowPlan } from '../../plan';
import { contextInCode, contextInSettings, type ContextUse } from './context-use';
import { entitiesIn, isHomeNode, signalsOf, topicsSetBy, type Signal, type Signals } from './signals';

export interface Facts extends Signals {
  /** The ids that its wires and links lead to. */
  targets: string[];
  /** The ids of the `link in` nodes that it calls, or `ANY_LINK`. */
  calls: string[];
  /** For a `link in` node: the ids that it lists. */
  linked: string[];
  /** It says these if its messages come to a node that `publishesAny`. */
  topics: Signal[];
  publishesAny: boolean;
  /** What its On Start code writes. */
  initialises: Signal[];
  startsItself: boolean;
  /** What it sends depends on the messages before. */
  remembers: boolean;
  /** The texts in its settings that may be the ids of configuration nodes. */
  names: string[];
}

export const ANY_LINK = '*';
export const HOME_SERVER = 'server';

const REMEMBERS = /^(join|batch|sort|rbe|trigger|delay|csv|ha-wait-until|trigger-state|ha-switch)$/;
const STARTS = /^(poll-state|ha-time|ha-events-calendar|shakedown-(sensor|device|replay|generator))$/;
const OWN_CONTEXT = /\bcontext\s*(?!\s|\.\s*(flow|global)\b)[.[]|\bset(Timeout|Interval)\b/;

export function factsOf(node: FlowNode, plan: FlowPlan, isInSubflow: boolean): Facts {
  const { type } = node;
  const isReal = plan.runsForReal(node);
  const isCode = type === 'function';
  const uses = isCode ? contextInCode(node, 'func') : contextInSettings(node, isReal);
  const atStart = isCode ? contextInCode(node, 'initialize') : [];
  // An instance has a flow context of its own.
  const isOwn = ({ scope, prefix }: ContextUse): boolean =>
    isInSubflow && scope === 'flow' && !prefix.startsWith('$parent');
  const signals = (some: ContextUse[], how: 'reads' | 'writes'): Signal[] =>
    some
      .filter((use) => use[how] && !isOwn(use))
      .map(({ scope, prefix }) => ({ medium: scope, key: prefix.replace(/^(\$parent\.)+/, '') }));
  const { says = [], hears = [], reads = [], writes = [] } = signalsOf(node);
  const read = signals([...uses, ...atStart], 'reads');
  const readsHome = read.some(
    ({ medium, key }) => medium === 'global' && 'homeassistant.'.startsWith(key.slice(0, 14)),
  );
  const callsAny = node.linkType === 'dynamic' || (isCode && textIn(node.func).includes('linkcall'));
  const sendsOn = node.wires?.some((port) => port.length > 0) === true || isInSubflow;
  return {
    targets: type === 'link out' ? (node.mode === 'return' ? [] : linksOf(node)) : (node.wires?.flat() ?? []),
    calls: callsAny ? [ANY_LINK] : type === 'link call' ? linksOf(node) : [],
    linked: type === 'link in' ? linksOf(node) : [],
    says,
    hears,
    reads: [...reads, ...read, ...(readsHome ? entitiesIn(JSON.stringify(node)) : [])],
    writes: [...writes, ...signals(uses, 'writes')],
    initialises: signals(atStart, 'writes'),
    topics: topicsSetBy(node),
    publishesAny: type === 'mqtt out' && !node.topic,
    startsItself: startsItself(node, plan),
    remembers:
      uses.some(isOwn) ||
      (sendsOn && (REMEMBERS.test(type) || isReal || plan.pack.logic.has(type))) ||
      (isCode && OWN_CONTEXT.test(textIn(node.func))),
    names: [...namesIn(node), ...(readsHome || isHomeNode(node) ? [HOME_SERVER] : [])],
  };
}

export function startsItself(node: FlowNode, plan: FlowPlan): boolean {
  const { type } = node;
  if (type === 'inject') return Boolean(node.once || node.crontab) || (numberIn(node.repeat) ?? 0) > 0;
  if (type === 'function') {
    const code = /\bsend\b/.test(textIn(node.initialize)) ? syntaxOf(node, 'initialize') : undefined;
    return code?.nodes.some((part) => part.type === 'Identifier' && part.name === 'send') ?? false;
  }
  if (type === 'status') return Array.isArray(node.scope);
  if (plan.runsForReal(node)) return plan.isSource(node) || nodeTypeOf(node).ties?.startsItself === true;
  return STARTS.test(type) || (isHomeNode(node) && Boolean(node.outputInitially ?? node.outputinitially));
}

/** Ids are short, and those of a node's place and wires name no configuration. */
export function namesIn(node: FlowNode): string[] {
  const names: string[] = [];
  JSON.stringify({ ...node, id: 0, type: 0, name: 0, wires: 0 }, (_key, value: unknown) => {
    if (typeof value === 'string' && value.length < 100) names.push(value);
    return value;
  });
  return names;
}
