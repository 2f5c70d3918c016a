import type { FlowNode } from '../model/flow-node';
import { nodePoint } from '../model/points';
import { splice } from '../model/edits';
import { textIn, type MutationContext } from '../model/flow-map';
import type { Passage } from './passage';

/** The text in another language that a node holds, if any, with the faults that that language finds in it. */
export function embeddedFiles(
  node: FlowNode,
  { languages }: MutationContext,
): { suffix: string; language: string; passage: Passage }[] {
  const embedded = languages?.get(node.type);
  if (!embedded) return [];
  const { setting, suffix, highlighting } = embedded;
  const text = textIn(node[setting]);
  const faults = embedded.mutants(text).map((mutant) => ({
    ...mutant,
    identity: mutant.id,
    edits: [splice(node, [setting], mutant)],
    reachedBy: embedded.waitsForInput(mutant) ? [nodePoint(node.id)] : undefined,
  }));
  return [{ suffix, language: highlighting, passage: { text, faults } }];
}
