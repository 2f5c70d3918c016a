import type { Row } from '../../../lib/kernel/replay/model';
import { drawnNode, nodeLabel } from '../base/nodes.browser';
import { currentTab, nearNames } from '../base/shell.browser';

const LIT = 'shakedown-lit';
const DIFFERS = 'shakedown-lit-differs';

/** Lights the nodes that act in a row, and no others. For a node in a subflow, its instance is lit too. */
export function lightUp(row?: Row): void {
  $(`.${LIT}`).removeClass([LIT, DIFFERS]);
  for (const id of [row?.mutant, row?.original].flatMap((step) => step?.elements ?? [])) {
    const drawn = document.getElementById(id);
    if (!drawn?.closest('#red-ui-workspace-chart')) continue;
    drawn.classList.add(LIT);
    drawn.classList.toggle(DIFFERS, row?.differs === true);
    drawn.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }
}

/** A place without its tab, if that is the sidebar's. With its node's id, it is called as on the canvas. */
export function nearName(place: string, id = ''): string {
  const node = drawnNode(id);
  return node && node.z === currentTab() ? nodeLabel(node) : nearNames(place);
}
