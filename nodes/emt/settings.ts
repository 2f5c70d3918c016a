/** The settings of each step. Each is text, so that it can be a subflow's property, as `${budget}` is. */
export const STEP_DEFAULTS = {
  seed: {
    tab: '',
    epl: '',
    path: '',
    scenarios: '',
    oracle: 'trace',
    monitor: '',
    strategy: 'emt',
    budget: '30%',
    population: '',
    seed: '1',
    until: '',
    timezone: 'UTC',
    concurrency: '',
  },
  run: {},
  score: {},
  breed: { newcomers: '', crossover: '', mutation: '' },
  stop: { generations: '', strong: '', out: '' },
};

export type StepName = keyof typeof STEP_DEFAULTS;
export type StepSettings<Name extends StepName> = (typeof STEP_DEFAULTS)[Name];

export const stepType = (name: string): string => `shakedown-emt-${name}`;
