import { DEFAULT_DEFINITION } from '../../lib/subjects/flow/devices/default-definition';
import { Checker, showFindings } from '../shared/editor/checker.browser';
import { codeEditor, describeError, markErrors, type TextError } from '../shared/editor/code-editor.browser';
import { registerNode, showDefaults } from '../shared/editor/editor-kit.browser';
import { onForm } from '../shared/editor/open-form.browser';

interface Settings {
  definition: string;
}

interface Findings {
  error?: TextError;
  inputs?: string[];
  settings?: object;
  state?: object;
}

const checker = new Checker<Settings, Findings>(['definition']);

const listed = (values: object): string =>
  Object.entries(values)
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
    .join(', ');

registerNode<Settings>('device', {
  defaults: {
    definition: {
      value: DEFAULT_DEFINITION,
      validate(value) {
        const { error } = (value !== undefined && checker.knownOrAsked(this)) || {};
        return error ? describeError(this, error) : true;
      },
    },
  },
  inputs: 1,
  outputs: ['says'],
  oneditprepare() {
    showDefaults(this, { definition: DEFAULT_DEFINITION });
    const editor = codeEditor('shakedown-device-definition', 'yaml');
    const checkNow = checker.follow(this, [editor], ({ error, inputs = [], settings = {}, state = {} }) => {
      const parts = { inputs: inputs.join(', '), state: listed(state), settings: listed(settings) };
      const summary = Object.entries(parts).flatMap(([key, text]) =>
        text ? `${this._(`check.${key}`)} ${text}` : [],
      );
      showFindings(
        '#shakedown-device-findings',
        error ? describeError(this, error) : summary.join('\n'),
        error ? 'error' : 'success',
      );
      markErrors(editor, error);
    });
    onForm('save', checkNow);
  },
});
