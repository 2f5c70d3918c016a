import { Checker, showFindings, TYPING_PAUSE_MS } from '../shared/editor/checker.browser';
import {
  codeEditor,
  describeError,
  fillForm,
  markErrors,
  type CodeEditor,
  type TextError,
} from '../shared/editor/code-editor.browser';
import { listStores, RED, registerNode, type EditorNode } from '../shared/editor/editor-kit.browser';
import { LivePanel } from './live.browser';
import { DEFAULTS, type AdaptiveSettings } from '../../app/node-logic/adaptive-test/settings';

type AdaptiveNode = EditorNode<AdaptiveSettings>;

/** What the runtime says of a text. */
interface Findings {
  error?: TextError;
  tests?: string[];
  warnings?: string[];
}

const EDITOR = 'shakedown-adaptive-editor';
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

const checker = new Checker<{ tests: string }, Findings>('adaptive-test');
let form: { editor: CodeEditor; live: LivePanel; pause?: number } | undefined;

function check(node: AdaptiveNode): void {
  const text = form?.editor.getValue() ?? '';
  checker.ask({ tests: text }, ({ error, tests = [], warnings = [] }) => {
    if (form?.editor.getValue() !== text) return;
    const valid = warnings.join('\n') || node._('check.valid', { tests: tests.length });
    const level = error ? 'error' : warnings.length > 0 ? 'warning' : 'success';
    showFindings('#shakedown-adaptive-findings', error ? describeError(node, error) : valid, level);
    markErrors(form.editor, error);
  });
}

function addTabs(node: AdaptiveNode, live: LivePanel): void {
  // The published types have the tabs' arguments wrong.
  const create = RED.tabs.create as unknown as (options: object) => { addTab(tab: object): void };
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
}

registerNode<AdaptiveSettings>('adaptive-test', {
  defaults: {
    tests: {
      value: STARTER,
      validate(tests = '') {
        const findings = checker.known({ tests });
        if (!findings && !form) checker.checkSaved(this, { tests });
        return findings?.error ? describeError(this, findings.error) : true;
      },
    },
    store: { value: DEFAULTS.store },
  },
  inputs: 1,
  outputs: ['results', 'faults', 'adaptations'],
  oneditprepare() {
    listStores(this);
    const editor = codeEditor(EDITOR, this.tests ?? '', 'yaml');
    const opened: typeof form = (form = { editor, live: new LivePanel(this) });
    opened.live.say('');
    addTabs(this, opened.live);
    editor.on('change', () => {
      $('#node-input-tests').val(editor.getValue());
      clearTimeout(opened.pause);
      opened.pause = window.setTimeout(() => check(this), TYPING_PAUSE_MS);
    });
    check(this);
  },
  oneditresize({ height }) {
    if ($(`#${EDITOR}`).is(':visible')) fillForm(EDITOR, form?.editor, height);
  },
  onclose() {
    clearTimeout(form?.pause);
    form?.live.stop();
    form?.editor.destroy();
    form = undefined;
  },
});
