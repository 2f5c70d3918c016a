// Which findings to show on which part of a drawing.
import { addTo } from '../../base/structures/groups';
import type { Drawing } from '../../kernel/drawing';
import type { Finding } from '../../search/scan/finding';

/** By element: the findings that it is at fault for. A part that opens a sheet has those inside it too. */
export function findingsByElement<Found extends Finding>(
  findings: Found[],
  drawing?: Drawing,
): Map<string, Found[]> {
  const owners = new Map<string, string[]>();
  const openers = new Map<string, string[]>();
  for (const { id, shapes } of drawing?.sheets ?? []) {
    for (const { element, opens } of shapes) {
      addTo(owners, element, id);
      if (opens !== undefined) addTo(openers, opens, element);
    }
  }
  const byElement = new Map<string, Found[]>();
  for (const finding of findings) {
    const elements = new Set(finding.nodes.slice(0, 1));
    // The set grows while it is walked.
    for (const element of elements) {
      addTo(byElement, element, finding);
      for (const sheet of owners.get(element) ?? [])
        for (const opener of openers.get(sheet) ?? []) elements.add(opener);
    }
  }
  return byElement;
}
