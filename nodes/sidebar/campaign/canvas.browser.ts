import { RED } from '../../shared/editor/editor-kit.browser';

export interface CanvasNode {
  id: string;
  type: string;
  dirty?: boolean;
}

// The published types lack these.
export const canvas = RED as unknown as {
  hooks: { add(name: string, hook: (event: { node: CanvasNode; el?: Element }) => void): void };
  view: {
    annotations: { register(id: string, options: object): void };
    getActiveNodes(): CanvasNode[];
    redraw(): void;
  };
};

/** Keeps the class `shakedown-NAME` on the nodes that pass a test, as of their last drawing. */
export function classifyNodes(name: string, test: (id: string) => boolean): void {
  canvas.hooks.add(`viewRedrawNode.shakedown-${name}`, ({ node, el }) => {
    el?.classList.toggle(`shakedown-${name}`, test(node.id));
  });
}

export function redrawNodes(): void {
  for (const node of canvas.view.getActiveNodes()) node.dirty = true;
  canvas.view.redraw();
}

let outlined: string | undefined;

export const outlinedNode = (): string | undefined => outlined;

/** For the node of the open mutant, as the editor's own flash is soon over. */
export function outlineNode(id: string | undefined): void {
  outlined = id;
  redrawNodes();
}
