import { registerNode, typedField, typedValidator } from '../shared/editor/editor-kit.browser';

registerNode<{ property: string; propertyType: string }>('actuator', {
  defaults: {
    property: { value: 'payload', validate: typedValidator('propertyType') },
    propertyType: { value: 'msg' },
  },
  inputs: 1,
  align: 'right',
  oneditprepare() {
    typedField('property', ['msg', { value: 'full', label: this._('label.full'), hasValue: false }]);
  },
});
