import type { CodeEditor, TextError } from './code-editor.browser';
import { current, RED, type EditorNode } from './editor-kit.browser';
import { afterTyping, isEditing, onForm, postJson } from './open-form.browser';

/** Asks a node type's `check` route about the texts of some settings, and remembers the answers. */
export class Checker<Settings, Findings extends { error?: TextError }> {
  private readonly answers = new Map<string, Findings>();

  constructor(private readonly settings: (keyof Settings & string)[]) {}

  /** Validators cannot wait, so they look up what has been answered. */
  known(node: EditorNode<Settings>): Findings | undefined {
    return this.answers.get(JSON.stringify(this.textsOf(node)));
  }

  /** The same, and it marks a node that was loaded or imported with a wrong text, once the runtime has said so. */
  knownOrAsked(node: EditorNode<Settings>): Findings | undefined {
    const mark = ({ error }: Findings): void => {
      if (!error || !RED.nodes.node(node.id)) return;
      RED.editor.validateNode(node as never);
      Object.assign(node, { dirty: true });
      RED.view.redraw();
    };
    if (!this.known(node) && !isEditing()) this.ask(node, mark);
    return this.known(node);
  }

  /** Checks the open form now and whenever typing pauses. Gives a function that checks it, and waits for the answer. */
  follow(node: EditorNode<Settings>, editors: CodeEditor[], show: (findings: Findings) => void): () => void {
    let isOpen = true;
    onForm('close', () => (isOpen = false));
    const check = (wait = false): void =>
      this.ask(node, (findings) => isOpen && findings === this.known(node) && show(findings), wait);
    const checkSoon = afterTyping(() => check());
    for (const editor of editors) editor.on('change', checkSoon);
    check();
    return () => check(true);
  }

  private textsOf(node: EditorNode<Settings>): object {
    return Object.fromEntries(this.settings.map((setting) => [setting, current(node, setting)]));
  }

  /** Nothing is called if the runtime cannot be reached. */
  private ask(node: EditorNode<Settings>, heard: (findings: Findings) => void, wait = false): void {
    const [texts, findings] = [this.textsOf(node), this.known(node)];
    if (findings) return heard(findings);
    const success = (answer: Findings): void => {
      this.answers.set(JSON.stringify(texts), answer);
      heard(answer);
    };
    postJson(`${node.type.replace('-', '/')}/check`, texts, { async: !wait, success });
  }
}

export function showFindings(selector: string, text: string, level: 'error' | 'warning' | 'success'): void {
  $(selector).text(text).css('color', `var(--red-ui-text-color-${level})`);
}
