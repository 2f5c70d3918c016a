import type { SourceFile } from '../analysis/mutations/excerpt';
import { splice } from '../model/edits';
import { textIn, type MutationContext } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { nodePoint } from '../model/points';

/** The text in another language that a node holds, if any, with the mutations that that language finds in it. */
export function embeddedFiles(node: FlowNode, { languages }: MutationContext): SourceFile[] {
  const embedded = languages?.get(node.type);
  if (!embedded) return [];
  const { setting, suffix, highlighting } = embedded;
  const text = textIn(node[setting]);
  const mutations = embedded.mutants(text).map((mutant) => ({
    ...mutant,
    identity: mutant.id,
    edits: [splice(node, [setting], mutant)],
    reachedBy: embedded.waitsForInput(mutant) ? [nodePoint(node.id)] : undefined,
  }));
  return [{ suffix, language: highlighting, text, mutations }];
}
