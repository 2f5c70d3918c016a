// What is known of JSONata's functions, by their name without the `$`.
import { onlyText, primitive, unknown } from '../../analysis/terms/term';

interface KnownFunction {
  /** The function that a mutant calls instead. */
  becomes?: string;
  /** Its result for one plain argument, worked out beside the real one. */
  apply?(value: unknown): unknown;
  /** The context that it reads. */
  reads?: 'flow' | 'global';
  /** What its first argument is. */
  takes?: 'number' | 'numbers' | 'text';
  /** A test of its result is about a test of its argument. */
  keepsValue?: true;
}

export const truth = (value: unknown): boolean => Boolean(primitive(value));
export const onlyNumber = (value: unknown): number =>
  Number.isFinite(value) ? (value as number) : unknown();
/** JSONata flattens lists wherever they pass. */
export const single = (value: unknown): unknown =>
  Array.isArray(value) || typeof value === 'function' ? unknown() : value;

const toNumber = (value: unknown): number =>
  onlyNumber(typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : value);

const ON_NUMBER = { takes: 'number', keepsValue: true } as const;
const ON_TEXT = { takes: 'text', keepsValue: true } as const;

const KNOWN_FUNCTIONS = new Map<unknown, KnownFunction>([
  ['flowContext', { reads: 'flow' }],
  ['globalContext', { reads: 'global' }],
  ['number', { ...ON_NUMBER, becomes: 'string', apply: toNumber }],
  ['abs', { ...ON_NUMBER, becomes: 'number', apply: (value) => Math.abs(onlyNumber(value)) }],
  ['floor', { ...ON_NUMBER, becomes: 'ceil', apply: (value) => Math.floor(onlyNumber(value)) }],
  ['ceil', { ...ON_NUMBER, becomes: 'floor', apply: (value) => Math.ceil(onlyNumber(value)) }],
  ['round', ON_NUMBER],
  ['min', { takes: 'numbers', becomes: 'max' }],
  ['max', { takes: 'numbers', becomes: 'min' }],
  ['sum', { takes: 'numbers', becomes: 'average' }],
  ['average', { takes: 'numbers', becomes: 'sum' }],
  ['count', { becomes: 'sum' }],
  ['exists', { becomes: 'boolean', apply: (value) => value !== undefined }],
  ['not', { becomes: 'boolean', apply: (value) => (value === undefined ? unknown() : !truth(value)) }],
  [
    'boolean',
    { keepsValue: true, becomes: 'not', apply: (value) => (value === undefined ? value : truth(value)) },
  ],
  ['string', { keepsValue: true, becomes: 'number' }],
  ['lowercase', { ...ON_TEXT, becomes: 'uppercase', apply: (value) => onlyText(value).toLowerCase() }],
  ['uppercase', { ...ON_TEXT, becomes: 'lowercase', apply: (value) => onlyText(value).toUpperCase() }],
  ['trim', { ...ON_TEXT, becomes: 'string' }],
  ['substringBefore', { takes: 'text', becomes: 'substringAfter' }],
  ['substringAfter', { takes: 'text', becomes: 'substringBefore' }],
  ...['substring', 'split', 'replace', 'length'].map((name) => [name, { takes: 'text' }] as const),
]);

export const knownFunction = (name: unknown): KnownFunction => KNOWN_FUNCTIONS.get(name) ?? {};
