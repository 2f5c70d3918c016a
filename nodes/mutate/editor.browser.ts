import {
  isCount,
  isDuration,
  isPercent,
  isTimezone,
  isWholeNumber,
  optional,
} from '../shared/editor/checks.browser';
import {
  actionButton,
  current,
  listTabs,
  registerNode,
  settingsFrom,
  showRowsFor,
} from '../shared/editor/editor-kit.browser';
import { scenarioError } from '../shared/editor/scenario-text.browser';
import { openReport } from './report.browser';
import { ScenarioList } from './scenario-list.browser';
import { DEFAULTS, type MutateSettings } from './settings';
import { onForm } from '../shared/editor/open-form.browser';

registerNode<MutateSettings>('mutate', {
  defaults: {
    ...settingsFrom(DEFAULTS),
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
        for (const { name, text } of this.scenarios ?? []) {
          const fault = scenarioError(this, text);
          if (fault) return `${name}: ${fault.reason}`;
        }
        return true;
      },
    },
    until: optional('', 'error.until', isDuration),
    timezone: optional('', 'error.timezone', isTimezone),
    seed: optional('', 'error.seed', isWholeNumber),
    budget: optional('', 'error.budget', isPercent),
    time: optional('', 'error.until', isDuration),
    search: optional('', 'error.until', isDuration),
    concurrency: optional('', 'error.concurrency', isCount),
    chosen: { value: [] },
  },
  inputs: 1,
  outputs: ['result'],
  action: 'run',
  oneditprepare() {
    const chosen = new Set(this.chosen);
    // The form shows these as empty, as the config file's value takes their place.
    const unchosenDefaults = (): ('timezone' | 'seed')[] =>
      (['timezone', 'seed'] as const).filter(
        (name) => !chosen.has(name) && String(this[name]) === String(DEFAULTS[name]),
      );
    for (const name of unchosenDefaults()) $(`#node-input-${name}`).val('');
    // Unlike `change`, only the user causes this event.
    $('#dialog-form').on('input', ({ target }) => {
      const name = target.id.replace('node-input-', '');
      if (name in DEFAULTS) chosen.add(name);
    });
    listTabs(this);
    showRowsFor($('#node-input-oracle'));
    const list = new ScenarioList(this, this.scenarios ?? []);
    $('#shakedown-mutate-report').on('click', () => openReport(this));
    actionButton('#shakedown-mutate-cancel', this, 'cancel');
    onForm('save', () => {
      this.scenarios = list.scenarios;
      if (chosen.size > 0) this.chosen = [...chosen];
      // Put back, so that opening the form is no change to deploy.
      for (const name of unchosenDefaults()) $(`#node-input-${name}`).val(this[name]);
    });
  },
});
