import { digest, disambiguator } from '../../../base/structures/digests';
import type { Mutant, MutantList } from '../../../kernel/subject/mutant';
import type { FlowNode } from '../model/flow-node';
import { codePassages } from './code';
import { findObservers } from './code/unobserved';
import { embeddedFiles } from './embedded';
import { mapFlow, type MutationContext } from '../model/flow-map';
import { nameNodes } from '../model/names';
import { concat, type Fault, type Passage } from './passage';
import { settingLines } from './settings';
import { Wiring } from './wiring';

export { instrumentFlow } from './code/instrument';
export { applyMutant } from '../model/edits';
export type { MutationContext } from '../model/flow-map';

interface VirtualFile {
  suffix: string;
  language: string;
  passage: Passage;
}

/** Every mutant of a flow, in the order of its nodes. docs/reference/flow-mutants.md lists the operators. */
export function listFlowMutants(flow: FlowNode[], context: MutationContext): MutantList {
  const map = mapFlow(flow, context);
  const names = nameNodes(map);
  const wiring = new Wiring(map, names);
  const observers = findObservers(map);
  const uniqueId = disambiguator((seed, count) => digest(`${seed} ${count}`));
  const uniquePath = disambiguator((path, count) =>
    count === 0 ? path : path.replace('/', `/${count + 1} `),
  );
  const list: MutantList = { sources: {}, mutants: [] };

  for (const node of map.live.values()) {
    const name = names.get(node.id);
    if (!name || map.isHarness(node)) continue;
    const sheet = [wiring.heading(node), ...settingLines(node, map), wiring.outputs(node)];
    const files: VirtualFile[] = [
      ...codePassages(node, observers).map((code) => ({ ...code, language: 'javascript' })),
      ...embeddedFiles(node, context),
      {
        suffix: '.txt',
        language: 'text',
        passage: concat(
          sheet.filter(({ text }) => text !== ''),
          '\n',
        ),
      },
    ];
    for (const { suffix, language, passage } of files) {
      const faults = distinct(passage);
      if (faults.length === 0) continue;
      const source = uniquePath(name.path + suffix);
      list.sources[source] = { language, text: passage.text };
      for (const fault of faults) {
        const seed = (identity?: string): string =>
          JSON.stringify([node.id, suffix, fault.operator, identity]);
        const id = uniqueId(seed(fault.identity));
        const likeness = (fault.likeness ?? [fault.identity]).map((each) => digest(seed(each)));
        list.mutants.push(toMutant(fault, { id, likeness, place: name.place, element: node.id, source }));
      }
    }
  }
  return list;
}

/** In reading order, without those that change nothing or repeat another. */
function distinct({ text, faults }: Passage): Fault[] {
  const byEffect = new Map<string, Fault>();
  for (const fault of faults) {
    const effect = JSON.stringify(fault.edits);
    const changesText = text.slice(fault.start, fault.end) !== fault.replacement;
    if (changesText && !byEffect.has(effect)) byEffect.set(effect, fault);
  }
  return [...byEffect.values()].sort((one, other) => one.start - other.start);
}

function toMutant(
  fault: Fault,
  where: Pick<Mutant, 'id' | 'likeness' | 'place' | 'element' | 'source'>,
): Mutant {
  const { operator, description = operator, start, end, replacement, invalid, equivalent, reachedBy } = fault;
  return {
    ...where,
    operator,
    ...(fault.site !== undefined && { site: fault.site }),
    description,
    start,
    end,
    replacement,
    ...(invalid !== undefined && { invalid }),
    ...(equivalent !== undefined && { equivalent }),
    ...(reachedBy !== undefined && { reachedBy }),
    change: fault.edits,
  };
}
