import { TYPING_PAUSE_MS } from './checker.browser';
import type { EditorNode } from './editor-kit.browser';
import type { CodeEditor } from './code-editor.browser';

/** Asks the runtime about a form's settings whenever typing pauses. The node's catalogue has `error.noPreview`. */
export abstract class FormPreview<Answer> {
  private pause?: number;
  private request?: JQuery.jqXHR;

  constructor(
    protected readonly node: EditorNode,
    protected readonly editor: CodeEditor,
  ) {}

  refreshSoon(): void {
    this.stop();
    this.pause = window.setTimeout(() => this.refresh(), TYPING_PAUSE_MS);
  }

  stop(): void {
    window.clearTimeout(this.pause);
    this.request?.abort();
  }

  /** What the route is sent. */
  protected abstract settings(): Record<string, string>;
  protected abstract show(answer: Answer | { error: string }, settings: Record<string, string>): void;

  protected fields(...names: string[]): Record<string, string> {
    return Object.fromEntries(names.map((name) => [name, String($(`#node-input-${name}`).val())]));
  }

  private refresh(): void {
    const settings = this.settings();
    this.request = $.ajax({
      url: `${this.node.type.replace('-', '/')}/preview`,
      method: 'POST',
      contentType: 'application/json',
      data: JSON.stringify(settings),
      success: (answer: Answer) => this.show(answer, settings),
      error: ({ status, statusText }) => {
        if (statusText !== 'abort')
          this.show({ error: this.node._('error.noPreview', { status }) }, settings);
      },
    });
  }
}
