import { isInterval } from '../../app/node-logic/shared/interval';
import { optional } from '../shared/editor/checks.browser';
import { codeEditor, fillForm, highlight, type CodeEditor } from '../shared/editor/code-editor.browser';
import { actionButton, registerNode, settingsFrom } from '../shared/editor/editor-kit.browser';
import { Picture } from './picture.browser';
import { DEFAULTS } from '../../app/node-logic/graph/settings';

const EDITOR = 'shakedown-graph-editor';
const STARTER = `{
  "initial": "off",
  "states": {
    "off": { "on": { "start": "running" } },
    "running": { "on": { "stop": "off", "fault": "tripped" } },
    "tripped": { "on": { "acknowledge": "off" } }
  }
}
`;

let editor: CodeEditor | undefined;
let picture: Picture | undefined;

const languageOf = (model = ''): string => (/^\s*</.test(model) ? 'xml' : 'json');

registerNode<typeof DEFAULTS>('graph', {
  defaults: {
    ...settingsFrom(DEFAULTS),
    model: {
      value: STARTER,
      validate(value) {
        if (!value?.trim()) return this._('error.empty');
        return picture?.refused?.model === value ? picture.refused.reason : true;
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
    const opened = (editor = codeEditor(EDITOR, this.model ?? '', languageOf(this.model)));
    const shown = (picture = new Picture(this, opened));
    actionButton('#shakedown-graph-reset', this, 'reset');
    $('#shakedown-graph-reset').on('click', () => shown.refreshSoon());
    opened.on('change', () => {
      $('#node-input-model').val(opened.getValue());
      highlight(opened, languageOf(opened.getValue()));
      shown.refreshSoon();
    });
    shown.refreshSoon();
  },
  oneditresize: ({ height }) => fillForm(EDITOR, editor, height),
  onclose() {
    picture?.stop();
    editor?.destroy();
    editor = undefined;
  },
});
