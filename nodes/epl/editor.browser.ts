import type { StatementInfo } from '../../lib/subjects/epl/engine';
import { Checker, showFindings, TYPING_PAUSE_MS } from '../shared/editor/checker.browser';
import {
  codeEditor,
  describeError,
  fillForm,
  markErrors,
  type CodeEditor,
  type TextError,
} from '../shared/editor/code-editor.browser';
import {
  current,
  RED,
  registerNode,
  settingsFrom,
  showDefaults,
  showRowsFor,
  typedField,
  typedValidator,
  type EditorNode,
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

type Settings = EplSettings & { outputs: number };
type EplNode = EditorNode<Settings>;

/** What the runtime says of a query. */
interface Findings {
  error?: TextError;
  statements?: StatementInfo[];
  inputs?: string[];
  types?: string[];
}

const checker = new Checker<{ query: string }, Findings>('epl');
const EDITOR = 'shakedown-epl-editor';
const STARTER = `// A number in msg.payload is called value. An object's properties keep their names.
@name('average')
select topic, avg(value) as average
from Reading#time(5 min)
group by topic;
`;

let form: { editor: CodeEditor; outputs: OutputList; pause?: number } | undefined;

function errorIn(node: EplNode, { error }: Findings): string | undefined {
  return error && describeError(node, error);
}

function check(node: EplNode, wait = false): void {
  const query = form?.editor.getValue() ?? '';
  const show = (findings: Findings): void => {
    if (form?.editor.getValue() !== query) return;
    const fault = errorIn(node, findings);
    const reads = findings.inputs?.length ? ` ${node._('check.reads')} ${findings.inputs.join(', ')}.` : '';
    showFindings(
      '#shakedown-epl-findings',
      fault ?? node._('check.valid') + reads,
      fault ? 'error' : 'success',
    );
    markErrors(form.editor, findings.error);
    if (findings.statements) form.outputs.follow(findings.statements);
    $('#node-input-eventType').trigger('change');
  };
  checker.ask({ query }, show, wait);
}

registerNode<Settings>('epl', {
  defaults: {
    ...settingsFrom(DEFAULTS),
    outputs: { value: 1 },
    query: {
      value: STARTER,
      validate(query) {
        if (!query?.trim()) return this._('error.noQuery');
        const findings = checker.known({ query });
        if (!findings && !form) checker.checkSaved(this, { query });
        return (findings && errorIn(this, findings)) ?? true;
      },
    },
    eventType: {
      value: '',
      validate(value, options) {
        if (current(this, 'eventTypeType') !== 'str') {
          return typedValidator<Settings>('eventTypeType').call(this, value, options);
        }
        const types = checker.known({ query: current(this, 'query') })?.types;
        const type = value?.trim() ?? '';
        return !type || type.startsWith('${') || !types || types.includes(type) || this._('error.eventType');
      },
    },
    property: {
      value: DEFAULTS.property,
      validate(value, options) {
        if (['full', ''].includes(current(this, 'propertyType'))) return true;
        return typedValidator<Settings>('propertyType').call(this, value, options);
      },
    },
    time: {
      value: DEFAULTS.time,
      validate(value, options) {
        return (
          current(this, 'clock') !== 'event' ||
          typedValidator<Settings>('timeType').call(this, value, options)
        );
      },
    },
    maxRetained: limit(String(DEFAULTS.maxRetained), 'error.maxRetained', MOST_RETAINED),
    timeLimit: optional(DEFAULTS.timeLimit, 'error.timeLimit', isDurationIn(TIME_LIMIT)),
  },
  inputs: 1,
  outputs: ['rows'],
  outputLabels(index) {
    const usual = defaultOutputs(checker.known({ query: this.query })?.statements ?? []);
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

    const editor = codeEditor(EDITOR, this.query ?? '', EPL);
    const outputs = new OutputList($('#shakedown-epl-outputs'), this.statements ?? [], this.outputs ?? 1);
    const opened: typeof form = (form = { editor, outputs });
    editor.on('change', () => {
      $('#node-input-query').val(editor.getValue());
      clearTimeout(opened.pause);
      opened.pause = window.setTimeout(() => check(this), TYPING_PAUSE_MS);
    });
    check(this);
  },
  oneditresize: ({ height }) => fillForm(EDITOR, form?.editor, height),
  oneditsave() {
    // Saving cannot wait for an answer, and the outputs have to fit the text as it is now.
    check(this, true);
    const outputs = form?.outputs;
    const keepsDefault =
      !this.statements?.length && outputs?.unmoved && form?.editor.getValue() === this.query;
    if (outputs && !keepsDefault) this.statements = outputs.chosen;
  },
  onclose() {
    clearTimeout(form?.pause);
    form?.editor.destroy();
    form = undefined;
  },
});
