import { Checker, showFindings } from '../shared/editor/checker.browser';
import {
  codeEditor,
  describeError,
  markErrors,
  type CodeEditor,
  type TextError,
} from '../shared/editor/code-editor.browser';
import {
  listStores,
  RED,
  registerNode,
  reportFailure,
  routeOf,
  type EditorNode,
} from '../shared/editor/editor-kit.browser';
import { LivePanel } from './live.browser';
import { DEFAULTS, type AdaptiveSettings } from '../../app/node-logic/adaptive-test/settings';
import { onForm } from '../shared/editor/open-form.browser';

type AdaptiveNode = EditorNode<AdaptiveSettings>;

/** What the runtime says of a text. */
interface Findings {
  error?: TextError;
  tests?: string[];
  warnings?: string[];
}

const STARTER = `# For messages such as { payload: { amps: 8.2, litres: 31 } }
tests:
  - name: pump current
    measure: amps
    lower: 6
    upper: 10
    # The bounds follow the readings while this holds,
    utility: { measure: litres, lower: 20 }
    # and never past these.
    safety: [3, 13]
`;

const checker = new Checker<AdaptiveSettings, Findings>(['tests']);

/** Gives a function that shows the tests. */
function addTabs(node: AdaptiveNode, live: LivePanel): () => void {
  // The published types have the tabs' arguments wrong.
  const create = RED.tabs.create as unknown as (options: object) => {
    addTab(tab: object): void;
    activateTab(id: string): void;
  };
  const tabs = create({
    id: 'shakedown-adaptive-tabs',
    onchange({ id }: { id: string }) {
      $('#dialog-form [data-tab]').each((_, row) => void $(row).toggle(id.endsWith(`-${row.dataset.tab}`)));
      if (id.endsWith('-live')) live.start();
      else live.stop();
      RED.tray.resize();
    },
  });
  tabs.addTab({ id: 'shakedown-adaptive-tab-tests', label: node._('label.tests') });
  tabs.addTab({ id: 'shakedown-adaptive-tab-live', label: node._('label.live') });
  return () => tabs.activateTab('shakedown-adaptive-tab-tests');
}

/** Into the form only, where the user reviews them, and can still cancel. */
function writeLearnt(node: AdaptiveNode, editor: CodeEditor, showTests: () => void): void {
  if (node.changed || editor.getValue().trim() !== node.tests.trim())
    return void RED.notify(node._('live.deployFirst'), 'warning');
  const success = ({ text, changed }: { text: string; changed: string[] }): void => {
    RED.notify(node._('live.written', { tests: changed.length }));
    editor.setValue(text, -1);
    showTests();
  };
  $.ajax({ url: routeOf(node, 'learnt'), cache: false, success, error: reportFailure });
}

registerNode<AdaptiveSettings>('adaptive-test', {
  defaults: {
    tests: {
      value: STARTER,
      validate() {
        const error = checker.knownOrAsked(this)?.error;
        return error ? describeError(this, error) : true;
      },
    },
    keep: { value: DEFAULTS.keep },
    store: { value: DEFAULTS.store },
  },
  inputs: 1,
  outputs: ['results', 'faults', 'adaptations'],
  oneditprepare() {
    listStores(this);
    const editor = codeEditor('shakedown-adaptive-editor', 'yaml');
    const live = new LivePanel(this);
    live.say('');
    const showTests = addTabs(this, live);
    $('#shakedown-adaptive-write').on('click', () => writeLearnt(this, editor, showTests));
    onForm('close', () => live.stop());
    checker.follow(this, [editor], ({ error, tests = [], warnings = [] }) => {
      const valid = warnings.join('\n') || this._('check.valid', { tests: tests.length });
      const level = error ? 'error' : warnings.length > 0 ? 'warning' : 'success';
      showFindings('#shakedown-adaptive-findings', error ? describeError(this, error) : valid, level);
      markErrors(editor, error);
    });
  },
});
