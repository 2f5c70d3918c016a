import type { TextError } from './code-editor.browser';
import { RED, type EditorNode } from './editor-kit.browser';

export const TYPING_PAUSE_MS = 300;

/** Asks a node type's `check` route about a form's texts, and remembers the answers. */
export class Checker<Texts extends object, Findings extends { error?: TextError }> {
  private readonly answers = new Map<string, Findings>();

  constructor(private readonly name: string) {}

  /** Validators cannot wait, so they look up what has been answered. */
  known(texts: Texts): Findings | undefined {
    return this.answers.get(JSON.stringify(texts));
  }

  /** With `wait`, the answer is there when this returns. Nothing is called if the runtime cannot be reached. */
  ask(texts: Texts, heard: (findings: Findings) => void, wait = false): void {
    const findings = this.known(texts);
    if (findings) return heard(findings);
    const data = JSON.stringify(texts);
    $.ajax({
      url: `shakedown/${this.name}/check`,
      method: 'POST',
      contentType: 'application/json',
      data,
      async: !wait,
      success: (answer: Findings) => {
        this.answers.set(data, answer);
        heard(answer);
      },
    });
  }

  /** Marks a node that was loaded or imported with a wrong text, once the runtime has said so. */
  checkSaved(node: EditorNode, texts: Texts): void {
    this.ask(texts, ({ error }) => {
      if (!error || !RED.nodes.node(node.id)) return;
      RED.editor.validateNode(node as never);
      Object.assign(node, { dirty: true });
      RED.view.redraw();
    });
  }
}

export function showFindings(selector: string, text: string, level: 'error' | 'warning' | 'success'): void {
  $(selector).text(text).css('color', `var(--red-ui-text-color-${level})`);
}
