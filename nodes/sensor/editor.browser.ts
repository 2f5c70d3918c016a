import { registerNode, typedField, typedValidator } from '../shared/editor/editor-kit.browser';
import { isInterval } from '../../app/node-logic/shared/interval';
import { optional } from '../shared/editor/checks.browser';

type Settings = Record<'values' | 'valuesType' | 'topic' | 'interval', string> & { loop: boolean };

registerNode<Settings>('sensor', {
  defaults: {
    values: {
      value: '[20, 21, 22, 21]',
      validate(value, options) {
        if (/^\s*\[\s*\]\s*$/.test(value)) return this._('error.noReadings');
        return typedValidator<Settings>('valuesType').call(this, value, options);
      },
    },
    valuesType: { value: 'json' },
    topic: { value: '' },
    interval: optional('1s', 'error.interval', isInterval),
    loop: { value: true },
  },
  inputs: 0,
  outputs: ['reading'],
  action: 'read',
  oneditprepare() {
    typedField('values', ['json', 'jsonata', 'flow', 'global']);
  },
});
