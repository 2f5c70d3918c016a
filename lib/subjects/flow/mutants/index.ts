import { digest, disambiguator } from '../../../base/structures/digests';
import { memoizedWeakly } from '../../../base/structures/memo';
import type { Mutant, MutantList } from '../../../kernel/subject/mutant';
import { concat, type Excerpt, type Mutation, type SourceFile } from '../analysis/mutations/excerpt';
import { pointsThatWake } from '../connections';
import { isContainer } from '../model/complete-flow';
import { mapFlow, subflowOf, type FlowMap, type MutationContext } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { nameNodes } from '../names';
import { nodeTypeOf } from '../node-types';
import { SettingsMutator, type Mutate } from '../settings/mutator';
import { embeddedFiles } from './embedded';
import { environmentLines } from './environment';
import { Wiring } from './wiring';

export { applyMutant } from '../model/edits';
export type { MutationContext } from '../model/flow-map';

/** Makes the code in a flow's nodes report its loops and, with `coverage`, what it reaches. */
export function instrumentFlow(flow: FlowNode[], { coverage }: { coverage: boolean }): FlowNode[] {
  return flow.map(coverage ? withCoverage : withLoopsCounted);
}

const instrumenter = (coverage: boolean): ((node: FlowNode) => FlowNode) =>
  memoizedWeakly((node: FlowNode) => nodeTypeOf(node).code?.instrument(node, coverage) ?? node);
const [withCoverage, withLoopsCounted] = [instrumenter(true), instrumenter(false)];

/** Every mutant of a flow, in the order of its nodes. docs/reference/flow-mutants.md lists the operators. */
export function listFlowMutants(flow: FlowNode[], context: MutationContext): MutantList {
  const list: MutantList = { sources: {}, mutants: [] };
  const addMutantsOf = mutantLister(flow, context);
  for (const id of mapFlow(flow, context).live.keys()) addMutantsOf(id, list);
  return list;
}

/** Adds the mutants of one node to a list. Their ids do not depend on which other nodes were asked for. */
export function mutantLister(
  flow: FlowNode[],
  context: MutationContext,
): (nodeId: string, list: MutantList) => MutantList {
  const map = mapFlow(flow, context);
  const names = nameNodes(map);
  const wiring = new Wiring(map, names);
  const observed = new Set([...map.live.values()].map((node) => nodeTypeOf(node).ties?.observes));
  const uniquePath = disambiguator((path, count) =>
    count === 0 ? path : path.replace('/', `/${count + 1} `),
  );

  return (nodeId, list) => {
    const [node, name] = [map.live.get(nodeId), names.get(nodeId)];
    if (!node || !name || map.isHarness(node)) return list;
    const uniqueId = disambiguator((seed, count) => digest(`${seed} ${count}`));
    const lines = [wiring.heading(node), ...settingLines(node, map, wiring), wiring.outputs(node)];
    const shown = lines.filter(({ text }) => text !== '');
    const files: SourceFile[] = [
      ...(nodeTypeOf(node).code?.files(node, observed) ?? []),
      ...embeddedFiles(node, context),
      { suffix: '.txt', language: 'text', ...concat(shown, '\n') },
    ];
    for (const { suffix, language, ...excerpt } of files) {
      const mutations = distinct(excerpt);
      if (mutations.length === 0) continue;
      const source = uniquePath(name.path + suffix);
      list.sources[source] = { language, text: excerpt.text };
      for (const mutation of mutations) {
        const seed = (identity?: string): string =>
          JSON.stringify([node.id, suffix, mutation.operator, identity]);
        const id = uniqueId(seed(mutation.identity));
        const likeness = (mutation.likeness ?? [mutation.identity]).map((each) => digest(seed(each)));
        list.mutants.push(toMutant(mutation, { id, likeness, place: name.place, element: node.id, source }));
      }
    }
    return list;
  };
}

/** A node's settings, a line each, with their mutations. */
function settingLines(node: FlowNode, map: FlowMap, wiring: Wiring): Excerpt[] {
  const mutate: Mutate = (operator) => new SettingsMutator(node, operator, map);
  if (isContainer(node) || node.type === 'group' || subflowOf(node) !== undefined)
    return environmentLines(node, map, mutate);
  if (map.ignoresSettings(node)) return [];
  const lines =
    nodeTypeOf(node)
      .mutants?.(node, mutate, wiring.isFed(node))
      .filter((line) => line !== false) ?? [];
  const reachedBy = pointsThatWake(node, map);
  return lines.map(({ text, mutations }) => ({
    text,
    mutations: mutations.map((mutation) => ({ ...mutation, reachedBy })),
  }));
}

/** In reading order, without those that change nothing or repeat another. */
function distinct({ text, mutations }: Excerpt): Mutation[] {
  const byEffect = new Map<string, Mutation>();
  for (const mutation of mutations) {
    const effect = JSON.stringify(mutation.edits);
    const changesText = text.slice(mutation.start, mutation.end) !== mutation.replacement;
    if (changesText && !byEffect.has(effect)) byEffect.set(effect, mutation);
  }
  return [...byEffect.values()].sort((one, other) => one.start - other.start);
}

const OPTIONAL = ['invalid', 'equivalent', 'reachedBy'] as const;

/** With no spread, which was a fifth of the time for a large flow. */
function toMutant(
  mutation: Mutation,
  where: Pick<Mutant, 'id' | 'likeness' | 'place' | 'element' | 'source'>,
): Mutant {
  const mutant = where as Mutant;
  mutant.operator = mutation.operator;
  if (mutation.site !== undefined) mutant.site = mutation.site;
  mutant.description = mutation.description ?? mutation.operator;
  mutant.start = mutation.start;
  mutant.end = mutation.end;
  mutant.replacement = mutation.replacement;
  for (const key of OPTIONAL)
    if (mutation[key] !== undefined) Object.assign(mutant, { [key]: mutation[key] });
  mutant.change = mutation.edits;
  return mutant;
}
