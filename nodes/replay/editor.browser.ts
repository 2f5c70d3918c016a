import { checked, isTimezone } from '../shared/editor/checks.browser';
import { codeEditor, markErrors } from '../shared/editor/code-editor.browser';
import {
  actionButton,
  current,
  registerNode,
  showRowsFor,
  typedField,
  typedValidator,
} from '../shared/editor/editor-kit.browser';
import { JSON_LINES, scenarioError } from '../shared/editor/scenario-text.browser';

type Settings = Record<'source' | 'scenario' | 'file' | 'fileType' | 'channel' | 'speed', string> & {
  autostart: boolean;
} & Record<'timeField' | 'fields' | 'timezone' | 'importFlags', string>;

const STARTER = `{"time": 0, "data": {"payload": 20}}
{"time": 1000, "data": {"payload": 21}}
`;

registerNode<Settings>('replay', {
  defaults: {
    source: { value: 'text' },
    scenario: {
      value: STARTER,
      validate(value) {
        return current(this, 'source') === 'file' || (scenarioError(this, value ?? '')?.reason ?? true);
      },
    },
    file: {
      value: '',
      validate(value, options) {
        if (current(this, 'source') !== 'file') return true;
        if (!value?.trim()) return this._('error.noFile');
        return typedValidator<Settings>('fileType').call(this, value, options);
      },
    },
    fileType: { value: 'str' },
    timeField: { value: '' },
    fields: { value: '' },
    timezone: {
      value: '',
      validate(value) {
        if (current(this, 'source') !== 'file' || !value?.trim()) return true;
        return isTimezone(value.trim()) || this._('error.timezone');
      },
    },
    importFlags: { value: '' },
    channel: { value: '' },
    speed: checked(1, 'error.speed', (text) => Number(text) > 0),
    autostart: { value: false },
  },
  inputs: 1,
  outputs: ['events', 'end'],
  action: 'play',
  oneditprepare() {
    typedField('file', ['str', 'msg', 'env']);
    showRowsFor($('#node-input-source'));
    actionButton('#shakedown-replay-stop', this, 'cancel');
    const editor = codeEditor('shakedown-replay-editor', JSON_LINES);
    const check = (): void => {
      const fault = scenarioError(this, editor.getValue());
      $('#shakedown-replay-fault').text(fault?.reason ?? '');
      markErrors(editor, fault);
    };
    editor.on('change', check);
    check();
  },
});
