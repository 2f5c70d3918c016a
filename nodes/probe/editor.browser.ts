import {
  current,
  registerNode,
  settingsFrom,
  typedField,
  typedValidator,
} from '../shared/editor/editor-kit.browser';
import { pickedNodes, showPicker } from './node-picker.browser';
import { DEFAULTS, TIME_LIMIT, type ProbeSettings } from '../../app/node-logic/probe/settings';
import { isDurationIn, optional } from '../shared/editor/checks.browser';
import { onForm } from '../shared/editor/open-form.browser';

const watchesNodes = (watch: unknown): boolean => watch === 'sent' || watch === 'received';

registerNode<ProbeSettings & { inputs: number }>('probe', {
  defaults: {
    ...settingsFrom(DEFAULTS),
    monitor: { value: '', type: 'shakedown-monitor', required: true },
    event: { value: 'reading', validate: typedValidator('eventType') },
    value: { value: 'payload', validate: typedValidator('valueType') },
    // With this type, the editor keeps the ids right when nodes are copied or imported.
    scope: {
      value: [],
      type: '*[]',
      validate() {
        return !watchesNodes(this.watch) || this.scope?.length > 0 || this._('error.scope');
      },
    },
    timeLimit: optional(DEFAULTS.timeLimit, 'error.timeLimit', isDurationIn(TIME_LIMIT)),
    inputs: { value: 1 },
  },
  inputs: 1,
  outputs: ['message', 'violation'],
  label() {
    if (this.watch === 'tab') return this.name || this._('label.wholeTab');
    return this.name || (this.eventType === 'str' && this.event) || 'probe';
  },
  oneditprepare() {
    const none = { value: 'none', label: this._('label.none'), hasValue: false };
    typedField('event', ['str', 'msg', 'env', 'jsonata']);
    typedField('value', ['msg', 'flow', 'global', 'jsonata', none]);
    showPicker(this);
    for (const setting of ['watch', 'timeLimit', 'unanswered'] as const)
      $(`#node-input-${setting}`).val(this[setting] || DEFAULTS[setting]);
    const showRows = (): void => {
      $('.shakedown-probe-watching').toggle(watchesNodes(current(this, 'watch')));
      $('.shakedown-probe-tab').toggle(current(this, 'watch') === 'tab');
      $('.shakedown-probe-message').toggle(current(this, 'watch') !== 'tab');
      $('.shakedown-probe-blocking').toggle($('#node-input-block').is(':checked'));
    };
    $('#node-input-watch, #node-input-block').on('change', showRows);
    showRows();
    onForm('save', () => {
      const wired = current(this, 'watch') === 'input';
      this.scope = watchesNodes(current(this, 'watch')) ? pickedNodes() : [];
      this.inputs = wired ? 1 : 0;
    });
  },
});
