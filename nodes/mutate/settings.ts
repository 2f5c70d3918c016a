export const DEFAULTS = {
  tab: '',
  oracle: 'trace',
  monitor: '',
  scenarios: [] as { name: string; text: string }[],
  path: '',
  until: '',
  timezone: 'UTC',
  seed: 1 as number | string,
  strategy: 'all',
  budget: '' as number | string,
  time: '',
  fullMatrix: false,
  search: '',
  cache: true,
  concurrency: '' as number | string,
  /** The fields that the user has set. They win over the config file, even at their default. */
  chosen: [] as string[],
};

export type MutateSettings = typeof DEFAULTS;
