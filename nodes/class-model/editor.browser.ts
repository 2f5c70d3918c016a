import { Checker, showFindings } from '../shared/editor/checker.browser';
import { codeEditor, describeError, markErrors } from '../shared/editor/code-editor.browser';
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
import { onForm } from '../shared/editor/open-form.browser';

type ModelNode = EditorNode<ClassModelSettings>;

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

const checker = new Checker<ClassModelSettings, Findings>(['model', 'setup']);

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

registerNode<ClassModelSettings>('class-model', {
  defaults: {
    ...settingsFrom(DEFAULTS),
    model: {
      value: STARTER,
      validate(model) {
        if (!model?.trim()) return this._('error.noModel');
        return errorIn(this, checker.knownOrAsked(this) ?? {}) ?? true;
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
      validate: typedValidator('objectType', (node) => ['none', ''].includes(current(node, 'objectType'))),
    },
    property: {
      value: DEFAULTS.property,
      validate: typedValidator('propertyType', (_, value) => value === undefined),
    },
    maxObjects: limit(String(DEFAULTS.maxObjects), 'error.maxObjects', MOST_OBJECTS),
  },
  inputs: 1,
  outputs: ['accepted', 'rejected'],
  oneditprepare() {
    showDefaults(this, DEFAULTS);
    listStores(this);

    typedField('operation', ['msg', 'str', 'jsonata']);
    typedField('object', [
      { value: 'none', label: this._('label.self'), hasValue: false },
      'msg',
      'str',
      'jsonata',
    ]);
    typedField('property', ['msg', 'jsonata']);
    const model = codeEditor('shakedown-class-model-model', USE);
    const setup = codeEditor('shakedown-class-model-setup', USE);
    const checkNow = checker.follow(this, [model, setup], (findings) => {
      const [fault, { error }] = [errorIn(this, findings), findings];
      showFindings(
        '#shakedown-class-model-findings',
        fault ?? summary(this, findings),
        fault ? 'error' : 'success',
      );
      markErrors(model, error?.in === 'model' ? error : undefined);
      markErrors(setup, error?.in === 'setup' ? error : undefined);
    });
    // Saving cannot wait for an answer, and the node's mark has to fit the text as it is now.
    onForm('save', checkNow);
  },
});
