import { describeError, markErrors } from '../shared/editor/code-editor.browser';
import { FormPreview } from '../shared/editor/preview.browser';
import type { Preview } from '../../app/node-logic/graph/settings';

/** The part of the form that draws the model, or names the fault in it. */
export class Picture extends FormPreview<Preview> {
  /** The last model that the runtime refused, and why. */
  refused?: { model: string; reason: string };

  protected settings(): Record<string, string> {
    return { id: this.node.id, ...this.fields('model') };
  }

  protected show(answer: Preview, { model = '' }: Record<string, string>): void {
    const verdict = $('#shakedown-graph-verdict').toggleClass('shakedown-graph-fault', 'error' in answer);
    const image = $('#shakedown-graph-picture img').toggleClass('shakedown-graph-stale', 'error' in answer);
    const fault = 'error' in answer ? { ...answer, reason: answer.error } : undefined;
    markErrors(this.editor, fault);
    this.refused = fault?.line ? { model, reason: describeError(this.node, fault) } : undefined;
    if ('error' in answer) return void verdict.text(this.refused?.reason ?? answer.error);
    const { summary, warnings, image: svg } = answer;
    verdict.text([summary, ...(svg ? [] : [this.node._('label.tooLarge')]), ...warnings].join(' '));
    // As an image, in which nothing can run.
    image
      .toggle(svg !== undefined)
      .attr({ src: `data:image/svg+xml,${encodeURIComponent(svg ?? '')}`, alt: summary });
  }
}
