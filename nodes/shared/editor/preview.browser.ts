import { describeError, markErrors, type CodeEditor, type TextError } from './code-editor.browser';
import { current, type EditorNode } from './editor-kit.browser';
import { validateAgain } from './checker.browser';
import { afterTyping, isEditing, onForm, postJson } from './open-form.browser';

type Failure = { error: string } & Omit<TextError, 'reason'>;

/** Asks a node type's `preview` route about its form. The node's catalogue has `error.empty` and `error.noPreview`. */
export class Previewer<Setting extends string, Answer extends object> {
  /** By the settings that were sent: why the runtime refused them, or true. */
  private readonly verdicts = new Map<string, string | true>();

  /** The route is sent these settings, of which the first is the one in the code editor. */
  constructor(private readonly settings: [Setting, ...Setting[]]) {}

  /** A node that was loaded or imported with a wrong text is marked once the runtime has said so. */
  validate(node: EditorNode<Record<Setting, string>>, text = ''): string | true {
    if (!text.trim()) return node._('error.empty');
    const key = JSON.stringify(this.bodyOf(node));
    if (!this.verdicts.has(key) && !isEditing()) {
      this.verdicts.set(key, true);
      this.ask(node, (_, fault) => fault && validateAgain(node));
    }
    return this.verdicts.get(key) ?? true;
  }

  /** Shows the answer, or a fault in words, whenever typing pauses. Gives a function that asks for that too. */
  follow(
    node: EditorNode<Record<Setting, string>>,
    editor: CodeEditor,
    show: (answer: Answer | string) => void,
  ): () => void {
    let request: JQuery.jqXHR | undefined;
    const askSoon = afterTyping(() => {
      request = this.ask(node, (answer, fault) => {
        markErrors(editor, fault);
        show(fault ? describeError(node, fault) : (answer as Answer));
      });
      void request.fail(
        ({ status, statusText }) => statusText === 'abort' || show(node._('error.noPreview', { status })),
      );
    });
    const refresh = (): void => {
      request?.abort();
      askSoon();
    };

    onForm('close', () => request?.abort());
    editor.on('change', refresh);
    refresh();
    return refresh;
  }

  private bodyOf(node: EditorNode<Record<Setting, string>>): object {
    return Object.fromEntries(this.settings.map((setting) => [setting, current(node, setting)]));
  }

  private ask(
    node: EditorNode<Record<Setting, string>>,
    heard: (answer: Answer | Failure, fault: TextError | undefined) => void,
  ): JQuery.jqXHR {
    const body = this.bodyOf(node);
    const success = (answer: Answer | Failure): void => {
      const fault = 'error' in answer ? { ...answer, reason: answer.error } : undefined;
      this.verdicts.set(JSON.stringify(body), fault ? describeError(node, fault) : true);
      heard(answer, fault);
    };
    return postJson(`${node.type.replace('-', '/')}/preview`, body, { success });
  }
}
