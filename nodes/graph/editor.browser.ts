import { isInterval } from '../../app/node-logic/shared/interval';
import { optional } from '../shared/editor/checks.browser';
import { codeEditor } from '../shared/editor/code-editor.browser';
import { actionButton, registerNode, settingsFrom } from '../shared/editor/editor-kit.browser';
import { DEFAULTS, type Preview } from '../../app/node-logic/graph/settings';
import { Previewer } from '../shared/editor/preview.browser';

const STARTER = `{
  "initial": "off",
  "states": {
    "off": { "on": { "start": "running" } },
    "running": { "on": { "stop": "off", "fault": "tripped" } },
    "tripped": { "on": { "acknowledge": "off" } }
  }
}
`;

const previewer = new Previewer<'model' | 'id', Exclude<Preview, { error: string }>>(['model', 'id']);

const languageOf = (model = ''): string => (/^\s*</.test(model) ? 'xml' : 'json');

registerNode<typeof DEFAULTS>('graph', {
  defaults: {
    ...settingsFrom(DEFAULTS),
    model: {
      value: STARTER,
      validate(value) {
        return previewer.validate(this, value);
      },
    },
    property: {
      value: DEFAULTS.property,
      validate(value) {
        return value?.trim() !== '' || this._('error.property');
      },
    },
    interval: optional(DEFAULTS.interval, 'error.interval', isInterval),
  },
  inputs: 1,
  outputs: ['legal', 'illegal', 'tests'],
  action: 'cover',
  oneditprepare() {
    const refresh = previewer.follow(this, codeEditor('shakedown-graph-editor', languageOf), (answer) => {
      const isFault = typeof answer === 'string';
      const verdict = $('#shakedown-graph-verdict').toggleClass('shakedown-graph-fault', isFault);
      const image = $('#shakedown-graph-picture img').toggleClass('shakedown-graph-stale', isFault);
      if (isFault) return void verdict.text(answer);
      const { summary, warnings, image: svg } = answer;
      verdict.text([summary, ...(svg ? [] : [this._('label.tooLarge')]), ...warnings].join(' '));
      // As an image, in which nothing can run.
      image
        .toggle(svg !== undefined)
        .attr({ src: `data:image/svg+xml,${encodeURIComponent(svg ?? '')}`, alt: summary });
    });
    actionButton('#shakedown-graph-reset', this, 'reset');
    $('#shakedown-graph-reset').on('click', refresh);
  },
});
