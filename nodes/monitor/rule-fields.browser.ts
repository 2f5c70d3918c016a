// The inputs of a rule's settings. Each shows a saved value, and reads back the same if it is left alone.
import type { EditorNode } from '../shared/editor/editor-kit.browser';

export interface Field {
  parts: JQuery[];
  /** Undefined when it is empty. */
  read: () => unknown;
}

export type FieldKind = (node: EditorNode, setting: string, saved: unknown) => Field;

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const looksLikeTopic = (text: string): boolean => /\/|^[+#]/.test(text);

/** `5` and `true` are what they seem, `"5"` is text, and so is all that is not JSON. */
function fromText(text: string): unknown {
  // A number would lose the last digits of a long id.
  if (/^-?[1-9]\d{15,}$/.test(text) && !Number.isSafeInteger(Number(text))) return { $bigint: text };
  try {
    return JSON.parse(text);
  } catch {
    return text === '' ? undefined : text;
  }
}

function toText(value: unknown): string {
  if (typeof value === 'object' && value !== null && '$bigint' in value) return String(value.$bigint);
  const isPlain = typeof value === 'string' && fromText(value.trim()) === value && !value.includes(',');
  return isPlain ? value : (JSON.stringify(value) ?? '');
}

function input(node: EditorNode, setting: string, hint: string, text: string, share = 1): JQuery {
  const placeholder = node._(`rules.hint.${hint}`);
  return $('<input type="text">')
    .attr({ placeholder, title: placeholder, 'data-setting': setting })
    .css({ flex: share, minWidth: 0, width: 'auto' })
    .val(text);
}

const textOf = (field: JQuery): string => String(field.val()).trim();

export const textField: FieldKind = (node, setting, saved) => {
  const field = input(node, setting, setting, typeof saved === 'string' ? saved : toText(saved));
  return { parts: [field], read: () => textOf(field) || undefined };
};

/** Holds a number, or text. */
export const valueField: FieldKind = (node, setting, saved) => {
  const field = input(node, setting, setting, toText(saved));
  return { parts: [field], read: () => fromText(textOf(field)) };
};

export const listField: FieldKind = (node, setting, saved) => {
  const field = input(node, setting, setting, Array.isArray(saved) ? saved.map(toText).join(', ') : '');
  const items = (): string[] => textOf(field).match(/"(?:[^"\\]|\\.)*"|[^,\s][^,]*/g) ?? [];
  return {
    parts: [field],
    read: () => (items().length ? items().map((item) => fromText(item.trim())) : undefined),
  };
};

/** A name or a topic, and one condition. A filter that says more stands in the first input as JSON. */
export const eventField: FieldKind = (node, setting, saved) => {
  const [source, field, value] = splitSelector(saved) ?? [JSON.stringify(saved), '', ''];
  const sourceInput = input(node, setting, 'source', source, 2.4);
  const fieldInput = input(node, `${setting}.field`, 'field', field, 1.2);
  const valueInput = input(node, `${setting}.value`, 'value', value);
  return {
    parts: [
      sourceInput,
      $('<span>').text(node._('rules.with')),
      fieldInput,
      $('<span>').text('='),
      valueInput,
    ],
    read: () => joinSelector(textOf(sourceInput), textOf(fieldInput), textOf(valueInput)),
  };
};

function joinSelector(source: string, field: string, value: string): unknown {
  const typed = fromText(source);
  if (value === '' && field === '') return isObject(typed) ? typed : source || undefined;
  const filter = isObject(typed)
    ? typed
    : source
      ? { [looksLikeTopic(source) ? 'topic' : 'name']: source }
      : {};
  if (field === '') return { ...filter, value: fromText(value) };
  // With no value the field is kept, so that the rule is refused and not widened.
  const values = value === '' ? [] : fromText(value);
  return { ...filter, where: { ...(filter.where as object | undefined), [field]: values } };
}

function splitSelector(saved: unknown): [source: string, field: string, value: string] | undefined {
  if (saved === undefined || typeof saved === 'string') return [saved ?? '', '', ''];
  if (!isObject(saved)) return undefined;
  const source = saved.name ?? saved.topic ?? '';
  if (typeof source !== 'string') return undefined;
  const [field, value] = (isObject(saved.where) && Object.entries(saved.where)[0]) || ['', saved.value];
  const text = Array.isArray(value) && value.length === 0 ? '' : toText(value);
  const isFaithful = JSON.stringify(joinSelector(source, field, text)) === JSON.stringify(saved);
  return isFaithful ? [source, field, text] : undefined;
}
