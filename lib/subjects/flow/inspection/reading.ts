// What the text of a flow tells a scan.
import type { Doubt, PartTraits, Reading } from '../../../kernel/subject/evidence';
import { sharedAcrossWait } from '../languages/javascript/shared-variables';
import { isWiredNode } from '../model/complete-flow';
import { mapFlow, numberIn, type MutationContext } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { nodeTypeOf } from '../node-types';
import type { FlowPlan } from '../plan';
import type { ContextKeys } from './context-keys';
import { readProperties } from './properties';
import { sourcesIn } from './sources';
import { unmetControls } from './controls';

const SORTS: [RegExp, PartTraits['sort']][] = [
  [/^http in$/, 'route'],
  [/^http response$/, 'answerer'],
  [/^link call$/, 'call'],
  [/^ui[_-]|^telegram (receiver|command)/, 'widget'],
  [/^mqtt in$/, 'subscriber'],
  [/^function$/, 'code'],
];
const READS_DATE =
  /\.get(UTC)?(Date|Day|Month|FullYear)\b|\.to(Locale)?DateString|\.toISOString|\$now|\$moment/;
const READS_TIME = /\.(get|set)(UTC)?(Hours|Minutes)\b|\.to(Locale)?TimeString/;

function sortOf(node: FlowNode, standIns: Set<string>): PartTraits['sort'] {
  if (standIns.has(node.type)) return 'stand-in';
  if (node.type === 'inject')
    return node.once || node.crontab || numberIn(node.repeat) ? undefined : 'button';
  return SORTS.find(([types]) => types.test(node.type))?.[1];
}

function clockOf(node: FlowNode): PartTraits['clock'] {
  if ((node.type === 'inject' && node.crontab && !numberIn(node.repeat)) || node.type === 'ha-time')
    return 'schedule';
  const text = /^(function|change|switch)$/.test(node.type) ? JSON.stringify(node) : '';
  return READS_DATE.test(text) ? 'date' : READS_TIME.test(text) ? 'time' : undefined;
}

/** `given`: the keys of the global context that the user has set. */
export function readForScan(
  plan: FlowPlan,
  context: MutationContext,
  keys: ContextKeys,
  given: ReadonlySet<string>,
): Reading {
  const { live } = mapFlow(plan.flow, context);
  const nodes = [...live.values()].filter((node) => isWiredNode(node) && !plan.isHarness(node));
  const scripted = Object.entries(plan.options.nodes ?? {}).flatMap(([type, choice]) =>
    choice === 'real' ? [] : type,
  );
  const standIns = new Set([...plan.undecidedTypes, ...scripted]);
  const traitsOf = (node: FlowNode): PartTraits => ({
    place: plan.placeOf(node.id),
    channel: plan.channels.of(node.id),
    sort: plan.isCalledFromOutside(node) ? 'stand-in' : sortOf(node, standIns),
    clock: clockOf(node),
    sources: sourcesIn(node),
    ...(node.type === 'function' && { sharedVariables: sharedAcrossWait(node) }),
    ...(/^(ui_toast|ui-notification)$/.test(node.type) && { isDialog: true }),
  });
  const properties = readProperties(nodes, plan);
  const doubts: Doubt[] = [
    ...nodes
      .flatMap((node) => nodeTypeOf(node).doubts?.(node) ?? [])
      .map((doubt) => ({ ...doubt, key: `${doubt.element} ${doubt.key}` })),
    ...keys.doubts(live, given),
    ...properties.doubts,
    ...unmetControls(nodes, plan),
  ];
  return {
    parts: Object.fromEntries(nodes.map((node) => [node.id, traitsOf(node)])),
    doubts,
    unset: properties.unset,
  };
}
