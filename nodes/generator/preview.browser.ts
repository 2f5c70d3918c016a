import { markErrors } from '../shared/editor/code-editor.browser';
import { FormPreview } from '../shared/editor/preview.browser';

type Answer = { events: string[]; total: number; warnings: string[] } | { error: string; line?: number };

/** The part of the form that shows the first events, or the fault that prevents them. */
export class Preview extends FormPreview<Answer> {
  /** The last definition that the runtime refused, and why. */
  refused?: { definition: string; reason: string };

  protected settings(): Record<string, string> {
    return this.fields('definition', 'seed', 'count');
  }

  protected show(answer: Answer, { definition = '' }: Record<string, string>): void {
    const box = $('#shakedown-generator-preview').toggleClass('shakedown-generator-fault', 'error' in answer);
    const heading = $('#shakedown-generator-heading');
    this.refused = undefined;
    markErrors(this.editor, 'error' in answer ? { reason: answer.error, line: answer.line } : undefined);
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
