import { parseDuration } from '../../lib/events/duration';
import { readPercent } from '../../lib/input/percent';
import {
  current,
  fillForm,
  listTabs,
  post,
  registerNode,
  reportFailure,
  routeOf,
  showRowsFor,
  type EditorNode,
  type Setting,
} from '../shared/editor-kit.browser';
import { scenarioFault } from '../shared/scenario-text.browser';
import { SCENARIO_EDITOR, ScenarioList, type TypedScenario } from './scenario-list.browser';

type Text = 'tab' | 'oracle' | 'monitor' | 'path' | 'until' | 'timezone' | 'seed' | 'concurrency';
type Settings = Record<Text | 'strategy' | 'budget' | 'search', string> & {
  scenarios: TypedScenario[];
  fullMatrix: boolean;
  cache: boolean;
};

let list: ScenarioList | undefined;

function close(): void {
  list?.editor.destroy();
  list = undefined;
}

/** A setting that may be left empty. */
function optional(value: unknown, error: string, isValid: (text: string) => boolean): Setting<Settings> {
  return {
    value,
    validate(typed) {
      const text = String(typed ?? '').trim();
      return text === '' || isValid(text) || this._(error);
    },
  };
}

function isTimezone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

// Fetched and not linked to, because only the editor's own requests carry the user's token.
function openReport(node: EditorNode): void {
  const open = (html: string): void =>
    void window.open(URL.createObjectURL(new Blob([html], { type: 'text/html' })));
  $.ajax({ url: routeOf(node, 'report'), success: open, error: reportFailure });
}

registerNode<Settings>('mutate', {
  defaults: {
    tab: { value: '' },
    oracle: {
      value: 'trace',
      validate(value) {
        const chosen = !['', '_ADD_'].includes(current(this, 'monitor'));
        return chosen || value !== 'specification' || this._('error.noMonitor');
      },
    },
    monitor: { value: '', type: 'shakedown-monitor', required: false },
    scenarios: {
      value: [],
      validate() {
        const scenarios = this.scenarios ?? [];
        if (scenarios.length === 0 && !this.path) return this._('error.noScenarios');
        for (const { name, text } of scenarios) {
          const fault = scenarioFault(this, text);
          if (fault) return `${name}: ${fault}`;
        }
        return true;
      },
    },
    path: { value: '' },
    until: optional('', 'error.until', (text) => parseDuration(text) !== undefined),
    timezone: optional('UTC', 'error.timezone', isTimezone),
    seed: optional(1, 'error.seed', (text) => /^\d+$/.test(text)),
    strategy: { value: 'all' },
    budget: optional('', 'error.budget', (text) => readPercent(text) !== undefined),
    fullMatrix: { value: false },
    search: optional('', 'error.until', (text) => parseDuration(text) !== undefined),
    cache: { value: true },
    concurrency: optional('', 'error.concurrency', (text) => /^[1-9]\d*$/.test(text)),
  },
  inputs: 1,
  outputs: ['result'],
  onbutton() {
    post(this, 'run');
  },
  oneditprepare() {
    listTabs(this);
    $('#node-input-strategy').val(this.strategy ?? 'all');
    $('#node-input-cache').prop('checked', this.cache ?? true);
    showRowsFor($('#node-input-oracle'));
    list = new ScenarioList(this, this.scenarios ?? []);
    $('#shakedown-mutate-report').on('click', () => openReport(this));
    $('#shakedown-mutate-cancel').on('click', () => post(this, 'cancel'));
  },
  oneditresize: ({ height }) => fillForm(SCENARIO_EDITOR, list?.editor, height),
  oneditsave() {
    if (list) this.scenarios = list.scenarios;
    close();
  },
  oneditcancel: close,
  oneditdelete: close,
});
