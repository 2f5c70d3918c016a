import { isInterval } from '../../app/node-logic/shared/interval';
import { isWholeNumber, optional } from '../shared/editor/checks.browser';
import { codeEditor } from '../shared/editor/code-editor.browser';
import { actionButton, current, registerNode, showRowsFor } from '../shared/editor/editor-kit.browser';
import { Previewer } from '../shared/editor/preview.browser';

type Settings = Record<'definition' | 'pace' | 'interval' | 'count' | 'seed' | 'topic', string> &
  Record<'loop' | 'autostart' | 'aim', boolean>;

type Answer = { events: string[]; total: number; warnings: string[] };

const STARTER = `<event_type name="Reading">
  <block name="feeds" repeat="100">
    <field name="room" type="ComplexType" chooseone="true">
      <attribute type="String" value="kitchen"/>
      <attribute type="String" value="hall"/>
    </field>
    <field name="celsius" type="Float" min="15" max="30" precision="1"/>
  </block>
</event_type>
`;

const previewer = new Previewer<'definition' | 'seed' | 'count', Answer>(['definition', 'seed', 'count']);

/** A definition is an event type in XML, or a JSON Schema. */
const languageOf = (definition = ''): string => (/^\s*\{/.test(definition) ? 'json' : 'xml');

registerNode<Settings>('generator', {
  defaults: {
    definition: {
      value: STARTER,
      validate(value) {
        return previewer.validate(this, value);
      },
    },
    pace: { value: 'rate' },
    interval: {
      value: '1s',
      validate(value) {
        const text = String(value ?? '').trim();
        return current(this, 'pace') === 'all' || isInterval(text) || this._('error.interval');
      },
    },
    count: optional('', 'error.wholeNumber', isWholeNumber),
    seed: optional('1', 'error.wholeNumber', isWholeNumber),
    topic: { value: '' },
    loop: { value: false },
    autostart: { value: false },
    aim: { value: false },
  },
  inputs: 1,
  outputs: ['events', 'end'],
  action: 'start',
  oneditprepare() {
    showRowsFor($('#node-input-pace'));
    actionButton('#shakedown-generator-stop', this, 'cancel');
    const refresh = previewer.follow(this, codeEditor('shakedown-generator-editor', languageOf), (answer) => {
      const isFault = typeof answer === 'string';
      $('#shakedown-generator-heading').text(
        isFault
          ? this._('label.preview')
          : this._('label.first', { shown: answer.events.length, total: answer.total }),
      );
      $('#shakedown-generator-preview')
        .toggleClass('shakedown-generator-fault', isFault)
        .text(isFault ? answer : [...answer.warnings, ...answer.events].join('\n'));
    });
    $('#node-input-seed, #node-input-count').on('input', refresh);
  },
});
