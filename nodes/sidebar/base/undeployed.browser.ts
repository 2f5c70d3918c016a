import type { FlowNode } from '../../../lib/subjects/flow/model/flow-node';
import { RED } from '../../shared/editor/editor-kit.browser';
import { behaviourOf } from '../tab/behaviour';
import { currentTab, isInView, onTabChange, onViewChange } from './shell.browser';

const SETTLE_MS = 250;

const editorNodes = RED.nodes as unknown as {
  dirty(): boolean;
  createCompleteNodeSet(options: { credentials: false }): FlowNode[];
};

/** What Deploy would send, without credentials. */
export const flowNow = (): FlowNode[] => editorNodes.createCompleteNodeSet({ credentials: false });

/** Tells whether the current tab would behave otherwise if it were deployed. A moved node does not count. */
export function onUndeployedChange(listener: (changed: boolean) => void): void {
  // As the editor writes it, which may differ from the file by settings that it fills in.
  let clean = '[]';
  let timer: number | undefined;

  const differs = (tab: string): boolean => {
    const flows = [JSON.parse(clean) as FlowNode[], flowNow()];
    if (!flows.every((flow) => flow.some(({ id }) => id === tab))) return true;
    return new Set(flows.map((flow) => behaviourOf(flow, tab))).size > 1;
  };
  const check = (): void => {
    const tab = currentTab();
    if (isInView()) listener(tab !== undefined && editorNodes.dirty() && differs(tab));
  };
  const onEdit = (): void => {
    if (!editorNodes.dirty()) clean = JSON.stringify(flowNow());
    window.clearTimeout(timer);
    timer = window.setTimeout(check, SETTLE_MS);
  };
  for (const event of ['workspace:dirty', 'flows:loaded']) RED.events.on(event, onEdit);
  onTabChange(check);
  onViewChange(check);
}
