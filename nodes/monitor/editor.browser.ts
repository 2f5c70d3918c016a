import { Checker, showFindings } from '../shared/editor/checker.browser';
import { codeEditor, describeError, markErrors, type TextError } from '../shared/editor/code-editor.browser';
import {
  current,
  RED,
  registerNode,
  reportFailure,
  routeOf,
  showRowsFor,
} from '../shared/editor/editor-kit.browser';
import { SPECIFICATION } from './language.browser';
import { DEFAULT_BUFFER, MAX_BUFFER } from '../../app/node-logic/monitor/limits';
import { RULE_DEFAULTS, RuleList, type Rule } from './rules.browser';
import { limit } from '../shared/editor/checks.browser';
import { showService, type Typed } from './service.browser';
import { onForm, postJson } from '../shared/editor/open-form.browser';

type Settings = Record<'mode' | 'language' | 'specification' | 'url', string> & {
  rules: Rule[];
  keep: boolean;
  resetOnDeploy: boolean;
  buffer: number | string;
};

interface Findings {
  error?: TextError;
  warnings?: string[];
}

const STARTER = `// Every reading stays under 100.
safe matches {event:'reading', value:v} with v < 100;

Main = safe*;
`;

const checker = new Checker<Settings, Findings>(['specification']);

function placeWarning(warning: string): TextError {
  const [, line, column, reason = warning] = /^specification:(\d+):(\d+): warning: (.*)/s.exec(warning) ?? [];
  return { reason, line: Number(line), column: Number(column), isWarning: true };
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
        const error = checker.knownOrAsked(this)?.error;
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
    keep: { value: true },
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
    const editor = codeEditor('shakedown-monitor-editor', SPECIFICATION);
    checker.follow(this, [editor], ({ error, warnings = [] }) => {
      if (editor.getValue().trim() === '') return void $('#shakedown-monitor-findings').empty();
      const doubts = warnings.map(placeWarning);
      markErrors(editor, error, ...doubts);
      const text = (error ? [error] : doubts).map((each) => describeError(this, each)).join('\n');
      const level = error ? 'error' : warnings.length > 0 ? 'warning' : 'success';
      showFindings('#shakedown-monitor-findings', text || this._('check.valid'), level);
    });
    const ruleList = new RuleList(this, (expansion) => editor.setValue(expansion, -1));
    const typed = (): Typed =>
      current(this, 'language') === 'rules'
        ? { rules: ruleList.rules }
        : { specification: editor.getValue() };
    showService(this, typed);
    $('#shakedown-monitor-reset').on('click', () => {
      const success = (): void => void RED.notify(this._('reset.done'), 'success');
      postJson(routeOf(this, 'reset'), {}, { success, error: reportFailure });
    });
    onForm('save', () => (this.rules = ruleList.rules));
  },
});
