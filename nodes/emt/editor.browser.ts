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
  RED,
  registerNode,
  withReasons,
  type EditorNode,
  type Setting,
} from '../shared/editor/editor-kit.browser';
import { openReport } from '../mutate/report.browser';
import { SETTINGS_VERSION } from '../../app/node-logic/shared/version';
import { STEP_DEFAULTS, stepType, type StepName } from './settings';

const OUTPUTS: Record<StepName, string[]> = {
  seed: ['population'],
  run: ['rows'],
  score: ['scored'],
  breed: ['population'],
  stop: ['again', 'result'],
};

/** For each setting that can be wrong, its key under `error` and its check. */
const CHECKS: Record<string, [error: string, isValid: (text: string) => boolean]> = {
  oracle: ['oracle', (text) => /^(trace|specification)$/i.test(text)],
  strategy: ['strategy', (text) => /^(emt|guided)$/i.test(text)],
  budget: ['percent', isPercent],
  population: ['percent', isPercent],
  newcomers: ['percent', isPercent],
  crossover: ['percent', isPercent],
  mutation: ['percent', isPercent],
  seed: ['seed', isWholeNumber],
  until: ['until', isDuration],
  timezone: ['timezone', isTimezone],
  concurrency: ['count', isCount],
  generations: ['count', isCount],
  strong: ['count', isCount],
};

function settingOf(name: string, value: unknown): Setting<object> {
  const [error, isValid] = CHECKS[name] ?? [];
  return isValid ? optional(value, `error.${error}`, isValid) : { value };
}

/** Under the name, in the form of the palette node or of a seeding step. `seed` has the messages. */
function addButtons(node: EditorNode, seed: EditorNode): void {
  const loop = { ...node, type: 'shakedown-emt' };
  const button = (name: string, icon: string): JQuery =>
    $('<button type="button" class="red-ui-button">')
      .attr('id', `shakedown-emt-${name}`)
      .append($('<i>').addClass(`fa fa-${icon}`), ' ', seed._(`label.${name}`));
  const row = $('<div class="form-row">').append(
    '<label></label> ',
    button('report', 'bar-chart'),
    ' ',
    button('cancel', 'stop'),
  );
  const tip = $('<div class="form-tips">')
    .css({ maxWidth: 'none', marginBottom: 12 })
    .text(seed._('tip.strong'));
  $('#node-input-name').closest('.form-row').after(row, tip);
  $('#shakedown-emt-report').on('click', () => openReport(loop));
  actionButton('#shakedown-emt-cancel', loop, 'cancel');
}

for (const [step, settings] of Object.entries(STEP_DEFAULTS)) {
  registerNode<object>(`emt-${step}`, {
    defaults: Object.fromEntries(
      Object.entries(settings).map(([name, value]) => [name, settingOf(name, value)]),
    ),
    icon: 'shakedown-emt.svg',
    inputs: 1,
    outputs: OUTPUTS[step as StepName],
    oneditprepare() {
      // Inside a subflow, the step stands for each of its instances.
      if (step === 'seed' && !RED.nodes.subflow(String(RED.workspaces.active()))) addButtons(this, this);
    },
  });
}

type Registered = EditorNode & { defaults: Record<string, object>; oneditprepare(this: EditorNode): void };
const definitionOf = (type: string): Registered | undefined =>
  RED.nodes.getType(type) as unknown as Registered | undefined;

/** Node-RED writes the palette node's definition from the subflow, with no checks, version or buttons. */
function completeLoop(): void {
  const loop = definitionOf('shakedown-emt');
  if (!loop || loop.defaults.version) return;
  const { defaults, oneditprepare } = loop;
  // The messages are in the steps' catalogue.
  const seed = definitionOf(stepType('seed')) as Registered;
  for (const [name, setting] of Object.entries(defaults)) {
    const { validate } = withReasons(settingOf(name, ''));
    if (validate) Object.assign(setting, { validate: validate.bind(seed) });
  }
  defaults.version = { value: SETTINGS_VERSION, ui: { type: 'hide' } };
  loop.oneditprepare = function () {
    oneditprepare.call(this);
    addButtons(this, seed);
  };
}

completeLoop();
RED.events.on('registry:node-type-added', (type: string) => type === 'shakedown-emt' && completeLoop());
