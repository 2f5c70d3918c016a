import { Checker, showFindings, TYPING_PAUSE_MS } from '../shared/editor/checker.browser';
import {
  codeEditor,
  describeError,
  fillForm,
  markErrors,
  type CodeEditor,
  type TextError,
} from '../shared/editor/code-editor.browser';
import {
  current,
  RED,
  registerNode,
  showRowsFor,
  type EditorNode,
} from '../shared/editor/editor-kit.browser';
import { SPECIFICATION } from './language.browser';
import { DEFAULT_BUFFER, MAX_BUFFER } from '../../app/node-logic/monitor/limits';
import { RULE_DEFAULTS, RuleList, type Rule } from './rules.browser';
import { limit } from '../shared/editor/checks.browser';

type Settings = Record<'mode' | 'language' | 'specification' | 'url', string> & {
  rules: Rule[];
  resetOnDeploy: boolean;
  buffer: number | string;
};

interface Findings {
  error?: TextError;
  warnings?: string[];
}

const EDITOR = 'shakedown-monitor-editor';
const STARTER = `// Every reading stays under 100.
safe matches {event:'reading', value:v} with v < 100;

Main = safe*;
`;

let editor: CodeEditor | undefined;
let ruleList: RuleList | undefined;
let pause: number | undefined;
const checker = new Checker<{ specification: string }, Findings>('monitor');

function placeWarning(warning: string): TextError {
  const [, line, column, reason = warning] = /^specification:(\d+):(\d+): warning: (.*)/s.exec(warning) ?? [];
  return { reason, line: Number(line), column: Number(column), isWarning: true };
}

function check(node: EditorNode, text: string): void {
  const show = ({ error, warnings = [] }: Findings): void => {
    const fault = error && describeError(node, error);
    if (editor?.getValue() !== text) return;
    const doubts = warnings.map(placeWarning);
    markErrors(editor, error, ...doubts);
    const verdict = doubts.map((doubt) => describeError(node, doubt)).join('\n') || node._('check.valid');
    showFindings(
      '#shakedown-monitor-findings',
      fault ?? verdict,
      fault ? 'error' : warnings.length ? 'warning' : 'success',
    );
  };
  if (text.trim() === '') return void $('#shakedown-monitor-findings').empty();
  checker.ask({ specification: text }, show);
}

registerNode<Settings>('monitor', {
  category: 'config',
  defaults: {
    mode: { value: 'embedded' },
    ...RULE_DEFAULTS,
    specification: {
      value: STARTER,
      validate(value) {
        if (current(this, 'language') === 'rules') return true;
        const error = checker.known({ specification: value })?.error;
        if (value?.trim()) return error ? describeError(this, error) : true;
        return current(this, 'mode') === 'external' || this._('error.noSpecification');
      },
    },
    url: {
      value: '',
      validate(value) {
        if (current(this, 'mode') !== 'external') return true;
        return (/^\s*https?:\/\//i.test(value) && URL.canParse(value)) || this._('error.url');
      },
    },
    resetOnDeploy: { value: false },
    buffer: limit(DEFAULT_BUFFER, 'error.buffer', MAX_BUFFER),
  },
  credentials: { token: { type: 'password' } },
  label() {
    return this.name || (this.mode === 'external' ? this.url : this._('label.unnamed'));
  },
  oneditprepare() {
    showRowsFor($('#node-config-input-mode'));
    $('#node-config-input-mode').on('change', () => RED.tray.resize());
    const opened = (editor = codeEditor(EDITOR, this.specification ?? '', SPECIFICATION));
    opened.on('change', () => {
      $('#node-config-input-specification').val(opened.getValue());
      clearTimeout(pause);
      pause = window.setTimeout(() => check(this, opened.getValue()), TYPING_PAUSE_MS);
    });
    check(this, opened.getValue());
    ruleList = new RuleList(this, (expansion) => opened.setValue(expansion, -1));
  },
  oneditresize: ({ height }) => fillForm(EDITOR, editor, height),
  oneditsave() {
    this.rules = ruleList?.rules ?? this.rules;
  },
  onclose() {
    clearTimeout(pause);
    ruleList?.close();
    editor?.destroy();
    editor = undefined;
  },
});
