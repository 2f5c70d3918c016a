export const DEFAULTS = {
  model: '',
  setup: '',
  operation: 'topic',
  operationType: 'msg',
  object: '',
  objectType: 'none',
  property: 'payload',
  propertyType: 'msg',
  createMissing: false,
  maxObjects: 100_000 as number | string,
  keep: true,
  store: '',
};

export type ClassModelSettings = typeof DEFAULTS;

export const MOST_OBJECTS = 1_000_000;

/** What the runtime says of a model and its first state. */
export interface Findings {
  error?: { in: 'model' | 'setup'; reason: string; line?: number; column?: number };
  classes?: number;
  constraints?: number;
  objects?: number;
  /** The public ones that the model declares, as a message would name them. */
  operations?: string[];
}
