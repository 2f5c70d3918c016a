import type { StatementInfo } from '../../lib/subjects/epl/engine';
import { Checker, showFindings } from '../shared/editor/checker.browser';
import { codeEditor, describeError, markErrors, type TextError } from '../shared/editor/code-editor.browser';
import {
  current,
  RED,
  registerNode,
  settingsFrom,
  showDefaults,
  showRowsFor,
  typedField,
  typedValidator,
} from '../shared/editor/editor-kit.browser';
import { EPL } from './language.browser';
import { OutputList } from './output-list.browser';
import {
  DEFAULTS,
  defaultOutputs,
  MOST_RETAINED,
  TIME_LIMIT,
  type EplSettings,
} from '../../app/node-logic/epl/settings';
import { isDurationIn, limit, optional } from '../shared/editor/checks.browser';
import { onForm } from '../shared/editor/open-form.browser';

type Settings = EplSettings & { outputs: number };

/** What the runtime says of a query. */
interface Findings {
  error?: TextError;
  statements?: StatementInfo[];
  inputs?: string[];
  types?: string[];
}

const checker = new Checker<Settings, Findings>(['query']);
const STARTER = `// A number in msg.payload is called value. An object's properties keep their names.
@name('average')
select topic, avg(value) as average
from Reading#time(5 min)
group by topic;
`;

registerNode<Settings>('epl', {
  defaults: {
    ...settingsFrom(DEFAULTS),
    outputs: { value: 1 },
    query: {
      value: STARTER,
      validate(query) {
        if (!query?.trim()) return this._('error.noQuery');
        const error = checker.knownOrAsked(this)?.error;
        return error ? describeError(this, error) : true;
      },
    },
    eventType: {
      value: '',
      validate(value, options) {
        if (current(this, 'eventTypeType') !== 'str') {
          return typedValidator<Settings>('eventTypeType').call(this, value, options);
        }
        const types = checker.known(this)?.types;
        const type = value?.trim() ?? '';
        return !type || type.startsWith('${') || !types || types.includes(type) || this._('error.eventType');
      },
    },
    property: {
      value: DEFAULTS.property,
      validate: typedValidator('propertyType', (node) =>
        ['full', ''].includes(current(node, 'propertyType')),
      ),
    },
    time: {
      value: DEFAULTS.time,
      validate: typedValidator('timeType', (node) => current(node, 'clock') !== 'event'),
    },
    maxRetained: limit(String(DEFAULTS.maxRetained), 'error.maxRetained', MOST_RETAINED),
    timeLimit: optional(DEFAULTS.timeLimit, 'error.timeLimit', isDurationIn(TIME_LIMIT)),
  },
  inputs: 1,
  outputs: ['rows'],
  outputLabels(index) {
    const usual = defaultOutputs(checker.known(this)?.statements ?? []);
    return (this.statements?.length ? this.statements : usual)[index] ?? this._('output.rows');
  },
  oneditprepare() {
    showDefaults(this, DEFAULTS);
    typedField('eventType', ['str', 'msg', 'env', 'jsonata']);
    typedField('property', [
      'msg',
      { value: 'full', label: this._('label.full'), hasValue: false },
      'jsonata',
    ]);
    typedField('time', ['msg', 'jsonata']);
    $('#node-input-eventType').next().find('input').attr('placeholder', this._('placeholder.eventType'));
    showRowsFor($('#node-input-clock'));
    $('#node-input-clock').on('change', () => RED.tray.resize());

    const editor = codeEditor('shakedown-epl-editor', EPL);
    const outputs = new OutputList($('#shakedown-epl-outputs'), this.statements ?? [], this.outputs ?? 1);
    const checkNow = checker.follow(this, [editor], ({ error, inputs, statements }) => {
      const reads = inputs?.length ? ` ${this._('check.reads')} ${inputs.join(', ')}.` : '';
      const text = error ? describeError(this, error) : this._('check.valid') + reads;
      showFindings('#shakedown-epl-findings', text, error ? 'error' : 'success');
      markErrors(editor, error);
      if (statements) outputs.follow(statements);
      $('#node-input-eventType').trigger('change');
    });
    onForm('save', () => {
      // Saving cannot wait for an answer, and the outputs have to fit the text as it is now.
      checkNow();
      const keepsDefault = !this.statements?.length && outputs.unmoved && editor.getValue() === this.query;
      if (!keepsDefault) this.statements = outputs.chosen;
    });
  },
});
