import { Checker, showFindings, TYPING_PAUSE_MS } from '../shared/editor/checker.browser';
import {
  codeEditor,
  describeError,
  fillForm,
  markErrors,
  type CodeEditor,
} from '../shared/editor/code-editor.browser';
import {
  current,
  listStores,
  registerNode,
  settingsFrom,
  showDefaults,
  typedField,
  typedValidator,
  type EditorNode,
} from '../shared/editor/editor-kit.browser';
import { USE } from './language.browser';
import {
  DEFAULTS,
  MOST_OBJECTS,
  type ClassModelSettings,
  type Findings,
} from '../../app/node-logic/class-model/settings';
import { limit } from '../shared/editor/checks.browser';

type ModelNode = EditorNode<ClassModelSettings>;
type Texts = Pick<ClassModelSettings, 'model' | 'setup'>;

const PARTS = ['model', 'setup'] as const;
const MOST_LISTED = 6;
const STARTER = `model Home

-- Send the topic Room.create with {"new": "kitchen"}, then Room.measure with {"self": "kitchen", "celsius": 21}.
class Room
attributes
  celsius : Real init = 20
operations
  measure(celsius : Real)
    begin self.celsius := celsius end
    pre noJump: (celsius - self.celsius).abs() <= 10
constraints
  inv plausible: self.celsius >= -20 and self.celsius <= 60
end
`;

let form: { editors: Record<keyof Texts, CodeEditor>; pause?: number } | undefined;
const checker = new Checker<Texts, Findings>('class-model');

const editorId = (part: keyof Texts): string => `shakedown-class-model-${part}`;
const textsOf = (node: ModelNode): Texts => ({
  model: current(node, 'model'),
  setup: current(node, 'setup'),
});

function errorIn(node: ModelNode, { error }: Findings): string | undefined {
  return (
    error &&
    (error.in === 'setup' && error.line ? `${node._('label.setup')}. ` : '') + describeError(node, error)
  );
}

function summary(node: ModelNode, { operations = [], ...counts }: Findings): string {
  const listed = [...operations.slice(0, MOST_LISTED), ...(operations.length > MOST_LISTED ? ['…'] : [])];
  return (
    node._('check.valid', counts) +
    (listed.length > 0 ? ` ${node._('check.takes')} ${listed.join(', ')}` : '')
  );
}

function check(node: ModelNode, wait = false): void {
  const texts = textsOf(node);
  const show = (findings: Findings): void => {
    if (!form || PARTS.some((part) => textsOf(node)[part] !== texts[part])) return;
    const fault = errorIn(node, findings);
    showFindings(
      '#shakedown-class-model-findings',
      fault ?? summary(node, findings),
      fault ? 'error' : 'success',
    );
    for (const part of PARTS)
      markErrors(form.editors[part], findings.error?.in === part ? findings.error : undefined);
  };
  checker.ask(texts, show, wait);
}

registerNode<ClassModelSettings>('class-model', {
  defaults: {
    ...settingsFrom(DEFAULTS),
    model: {
      value: STARTER,
      validate(model) {
        if (!model?.trim()) return this._('error.noModel');
        const findings = checker.known(textsOf(this));
        if (!findings && !form) checker.checkSaved(this, textsOf(this));
        return (findings && errorIn(this, findings)) ?? true;
      },
    },
    operation: {
      value: DEFAULTS.operation,
      validate(value, options) {
        if (value === undefined) return true;
        return value.trim() === ''
          ? this._('error.noOperation')
          : typedValidator<ClassModelSettings>('operationType').call(this, value, options);
      },
    },
    object: {
      value: DEFAULTS.object,
      validate(value, options) {
        return (
          ['none', ''].includes(current(this, 'objectType')) ||
          typedValidator<ClassModelSettings>('objectType').call(this, value, options)
        );
      },
    },
    property: {
      value: DEFAULTS.property,
      validate(value, options) {
        return (
          value === undefined || typedValidator<ClassModelSettings>('propertyType').call(this, value, options)
        );
      },
    },
    maxObjects: limit(String(DEFAULTS.maxObjects), 'error.maxObjects', MOST_OBJECTS),
  },
  inputs: 1,
  outputs: ['accepted', 'rejected'],
  oneditprepare() {
    showDefaults(this, DEFAULTS);
    listStores(this);
    const keep = $('#node-input-keep');
    keep.on('change', () => $('#node-input-store').prop('disabled', !keep.prop('checked')));
    typedField('operation', ['msg', 'str', 'jsonata']);
    typedField('object', [
      { value: 'none', label: this._('label.self'), hasValue: false },
      'msg',
      'str',
      'jsonata',
    ]);
    typedField('property', ['msg', 'jsonata']);
    const editors = {
      model: codeEditor(editorId('model'), this.model ?? '', USE),
      setup: codeEditor(editorId('setup'), this.setup ?? '', USE),
    };
    const opened: typeof form = (form = { editors });
    for (const part of PARTS) {
      editors[part].on('change', () => {
        $(`#node-input-${part}`).val(editors[part].getValue());
        clearTimeout(opened.pause);
        opened.pause = window.setTimeout(() => check(this), TYPING_PAUSE_MS);
      });
    }
    check(this);
  },
  oneditresize({ height }) {
    fillForm(editorId('model'), form?.editors.model, height);
    form?.editors.setup.resize();
  },
  oneditsave() {
    // Saving cannot wait for an answer, and the node's mark has to fit the text as it is now.
    check(this, true);
  },
  onclose() {
    clearTimeout(form?.pause);
    for (const part of PARTS) form?.editors[part].destroy();
    form = undefined;
  },
});
