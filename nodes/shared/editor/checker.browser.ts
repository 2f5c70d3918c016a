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
    if (!this.known(node) && !isEditing()) this.ask(node, ({ error }) => error && validateAgain(node));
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

/** For when the runtime has refused a setting that passed while its answer was awaited. */
export function validateAgain({ id }: EditorNode): void {
  const node = RED.nodes.node(id) as { users?: object[] } | null;
  // A config node is not on the canvas, so the nodes that use it show its mark.
  for (const each of node ? [node, ...(node.users ?? [])] : []) {
    RED.editor.validateNode(each as never);
    Object.assign(each, { dirty: true });
  }
  RED.view.redraw();
}

export function showFindings(selector: string, text: string, level: 'error' | 'warning' | 'success'): void {
  $(selector).text(text).css('color', `var(--red-ui-text-color-${level})`);
}
