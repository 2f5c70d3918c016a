import { registerNode, typedField, typedValidator } from '../shared/editor-kit.browser';

type Settings = Record<'monitor' | 'event' | 'eventType' | 'value' | 'valueType', string>;

registerNode<Settings>('probe', {
  defaults: {
    monitor: { value: '', type: 'shakedown-monitor', required: true },
    event: { value: 'reading', validate: typedValidator('eventType') },
    eventType: { value: 'str' },
    value: { value: 'payload', validate: typedValidator('valueType') },
    valueType: { value: 'msg' },
  },
  inputs: 1,
  outputs: ['message', 'violation'],
  label() {
    return this.name || (this.eventType === 'str' && this.event) || 'probe';
  },
  oneditprepare() {
    const none = { value: 'none', label: this._('label.none'), hasValue: false };
    typedField('event', ['str', 'msg', 'env', 'jsonata']);
    typedField('value', ['msg', 'flow', 'global', 'jsonata', none]);
  },
});
