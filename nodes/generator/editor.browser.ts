import { isInterval } from '../../app/node-logic/shared/interval';
import { isWholeNumber, optional } from '../shared/editor/checks.browser';
import { codeEditor, fillForm, highlight, type CodeEditor } from '../shared/editor/code-editor.browser';
import { actionButton, current, registerNode, showRowsFor } from '../shared/editor/editor-kit.browser';
import { Preview } from './preview.browser';

type Settings = Record<'definition' | 'pace' | 'interval' | 'count' | 'seed' | 'topic', string> &
  Record<'loop' | 'autostart' | 'aim', boolean>;

const EDITOR = 'shakedown-generator-editor';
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

let editor: CodeEditor | undefined;
let preview: Preview | undefined;

/** A definition is an event type in XML, or a JSON Schema. */
const languageOf = (definition = ''): string => (/^\s*\{/.test(definition) ? 'json' : 'xml');

registerNode<Settings>('generator', {
  defaults: {
    definition: {
      value: STARTER,
      validate(value) {
        if (!value?.trim()) return this._('error.empty');
        return preview?.refused?.definition === value ? preview.refused.reason : true;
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
    const opened = (editor = codeEditor(EDITOR, this.definition ?? '', languageOf(this.definition)));
    const shown = (preview = new Preview(this, opened));
    opened.on('change', () => {
      $('#node-input-definition').val(opened.getValue());
      highlight(opened, languageOf(opened.getValue()));
      shown.refreshSoon();
    });
    $('#node-input-seed, #node-input-count').on('input', () => shown.refreshSoon());
    shown.refreshSoon();
  },
  oneditresize: ({ height }) => fillForm(EDITOR, editor, height),
  onclose() {
    preview?.stop();
    editor?.destroy();
    editor = undefined;
  },
});
