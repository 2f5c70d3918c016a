import { RED, type EditorNode } from '../shared/editor/editor-kit.browser';

const LIST = '#shakedown-probe-nodes';

interface CanvasNode {
  id: string;
  type: string;
  z: string;
  highlighted?: boolean;
  dirty?: boolean;
}

interface Item {
  label: string;
  sublabel: string;
  node: CanvasNode;
  checkbox: true;
  selected: boolean;
  /** Added by the list. */
  treeList?: { select(selected: boolean): void };
}

// The published types leave these parts of the editor out.
interface Widgets {
  treeList(action: 'selected'): Item[];
  treeList(action: string | object, value?: unknown): JQuery;
  searchBox(options: object): JQuery;
}
const widget = (selector: string): Widgets => $(selector) as unknown as Widgets;
const editor = RED as unknown as {
  nodes: {
    filterNodes(filter: object): CanvasNode[];
    workspace(id: string): { label: string } | undefined;
    subflow(id: string): { name: string } | undefined;
  };
  utils: { getNodeLabel(node: CanvasNode, fallback: string): string };
  view: { redraw(): void; selectNodes(options: object): void };
  tray: { hide(): void; show(): void };
};

/** Lists the nodes that a probe can watch: those of every tab, its own first, or those of its subflow. */
export function showPicker(probe: EditorNode<{ scope: string[]; z?: string }>): void {
  const onTab = ({ z = '' }: { z?: string }): boolean => editor.nodes.workspace(z) !== undefined;
  const canTap = (node: CanvasNode): boolean =>
    node.id !== probe.id && node.type !== 'comment' && (node.z === probe.z || (onTab(probe) && onTab(node)));
  const items = editor.nodes
    .filterNodes({})
    .filter(canTap)
    .map((node): Item => {
      const kind = editor.nodes.subflow(node.type.replace('subflow:', ''))?.name ?? node.type;
      return {
        node,
        label: editor.utils.getNodeLabel(node, kind) || kind,
        sublabel: node.z === probe.z ? kind : `${editor.nodes.workspace(node.z)?.label}: ${kind}`,
        checkbox: true,
        selected: probe.scope?.includes(node.id) ?? false,
      };
    });
  const rank = ({ selected, node }: Item): number => (selected ? 0 : node.z === probe.z ? 1 : 2);
  items.sort((one, other) => rank(one) - rank(other));

  const highlight = (highlighted: boolean) => (_: unknown, item: Item) => {
    Object.assign(item.node, { highlighted, dirty: true });
    editor.view.redraw();
  };
  widget(LIST)
    .treeList({ multi: true })
    .on('treelistitemmouseover', highlight(true))
    .on('treelistitemmouseout', highlight(false));
  widget(LIST).treeList('data', items);

  const filter = (): void => {
    const wanted = String($('#shakedown-probe-filter').val()).trim().toLowerCase();
    const matches = ({ label, sublabel }: Item): boolean =>
      `${label} ${sublabel}`.toLowerCase().includes(wanted);
    widget(LIST).treeList('filter', wanted ? matches : null);
  };
  widget('#shakedown-probe-filter').searchBox({ style: 'compact', delay: 200, change: filter });

  $('#shakedown-probe-select').on('click', () => {
    editor.tray.hide();
    editor.view.selectNodes({
      selected: pickedNodes(),
      filter: canTap,
      oncancel: () => editor.tray.show(),
      onselect(selection: CanvasNode[]) {
        editor.tray.show();
        const ids = new Set(selection.map(({ id }) => id));
        for (const item of items) item.treeList?.select(ids.has(item.node.id));
      },
    });
  });
}

export const pickedNodes = (): string[] =>
  widget(LIST)
    .treeList('selected')
    .map(({ node }) => node.id);
