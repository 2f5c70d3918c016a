import { registerNode } from '../shared/editor-kit.browser';
import { STEP_DEFAULTS, type StepName } from './settings';

const OUTPUTS: Record<StepName, string[]> = {
  seed: ['population'],
  run: ['rows'],
  score: ['scored'],
  breed: ['population'],
  stop: ['again', 'result'],
};

for (const [step, settings] of Object.entries(STEP_DEFAULTS)) {
  registerNode<object>(`emt-${step}`, {
    defaults: Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, { value }])),
    icon: 'shakedown-emt.svg',
    inputs: 1,
    outputs: OUTPUTS[step as StepName],
  });
}
