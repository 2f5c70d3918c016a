import { markFaults, type CodeEditor } from '../shared/code-editor.browser';
import type { EditorNode } from '../shared/editor-kit.browser';

type Answer = { events: string[]; total: number; warnings: string[] } | { error: string; line?: number };

const TYPING_PAUSE_MS = 300;

/** The part of the form that shows the first events, or the fault that prevents them. */
export class Preview {
  /** The last definition that the runtime refused, and why. */
  refused?: { definition: string; reason: string };
  private pause?: number;
  private request?: JQuery.jqXHR;

  constructor(
    private readonly node: EditorNode,
    private readonly editor: CodeEditor,
  ) {}

  refreshSoon(): void {
    this.stop();
    this.pause = window.setTimeout(() => this.refresh(), TYPING_PAUSE_MS);
  }

  stop(): void {
    window.clearTimeout(this.pause);
    this.request?.abort();
  }

  private refresh(): void {
    const [definition = '', seed, count] = ['definition', 'seed', 'count'].map((name) =>
      String($(`#node-input-${name}`).val()),
    );
    this.request = $.ajax({
      url: 'shakedown/generator/preview',
      method: 'POST',
      contentType: 'application/json',
      data: JSON.stringify({ definition, seed, count }),
      success: (answer: Answer) => this.show(answer, definition),
      error: ({ status, statusText }) => {
        if (statusText !== 'abort')
          this.show({ error: this.node._('error.noPreview', { status }) }, definition);
      },
    });
  }

  private show(answer: Answer, definition: string): void {
    const box = $('#shakedown-generator-preview').toggleClass('shakedown-generator-fault', 'error' in answer);
    const heading = $('#shakedown-generator-heading');
    this.refused = undefined;
    markFaults(this.editor, 'error' in answer ? { reason: answer.error, line: answer.line } : undefined);
    if ('error' in answer) {
      const { error, line } = answer;
      const reason = line ? `${this.node._('label.line', { line })} ${error}` : error;
      if (line) this.refused = { definition, reason };
      heading.text(this.node._('label.preview'));
      box.text(reason);
    } else {
      heading.text(this.node._('label.first', { shown: answer.events.length, total: answer.total }));
      box.text([...answer.warnings, ...answer.events].join('\n'));
    }
  }
}
