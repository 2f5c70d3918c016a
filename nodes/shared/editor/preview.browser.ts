import { describeError, markErrors, type CodeEditor, type TextError } from './code-editor.browser';
import { current, type EditorNode } from './editor-kit.browser';
import { afterTyping, onForm, postJson } from './open-form.browser';

type Failure = { error: string } & Omit<TextError, 'reason'>;

/** Asks a node type's `preview` route about its form. The node's catalogue has `error.empty` and `error.noPreview`. */
export class Previewer<Setting extends string, Answer extends object> {
  /** The last text that the runtime refused, and why. */
  private refused?: { text: string; reason: string };

  /** The route is sent these settings, of which the first is the one in the code editor. */
  constructor(private readonly settings: [Setting, ...Setting[]]) {}

  validate(node: EditorNode, text = ''): string | true {
    if (!text.trim()) return node._('error.empty');
    return this.refused?.text === text ? this.refused.reason : true;
  }

  /** Shows the answer, or a fault in words, whenever typing pauses. Gives a function that asks for that too. */
  follow(
    node: EditorNode<Record<Setting, string>>,
    editor: CodeEditor,
    show: (answer: Answer | string) => void,
  ): () => void {
    let request: JQuery.jqXHR | undefined;
    const askSoon = afterTyping(() => {
      const body = Object.fromEntries(this.settings.map((setting) => [setting, current(node, setting)]));
      const text = current(node, this.settings[0]);
      const success = (answer: Answer | Failure): void => {
        const fault = 'error' in answer ? { ...answer, reason: answer.error } : undefined;
        markErrors(editor, fault);
        this.refused = fault?.line ? { text, reason: describeError(node, fault) } : undefined;
        show(fault ? describeError(node, fault) : (answer as Answer));
      };
      const error = ({ status, statusText }: JQuery.jqXHR): void => {
        if (statusText !== 'abort') success({ error: node._('error.noPreview', { status }) });
      };
      request = postJson(`${node.type.replace('-', '/')}/preview`, body, { success, error });
    });
    const refresh = (): void => {
      request?.abort();
      askSoon();
    };
    this.refused = undefined;
    onForm('close', () => request?.abort());
    editor.on('change', refresh);
    refresh();
    return refresh;
  }
}
