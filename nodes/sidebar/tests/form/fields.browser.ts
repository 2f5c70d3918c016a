// The kinds of field that a step's form is made of.
import { isJsonObject, type Json, type JsonObject } from '../../../../lib/base/input/json';
import { channelLabel } from '../../base/nodes.browser';
import { button, element, say } from '../../base/widgets.browser';
import type { Part } from '../protocol';
import { pickPart, type NodeKind, partsFor } from './picking.browser';
import { FieldError, valueField, type Field } from './values.browser';

export function textField(value: Json | undefined, label: string, placeholder?: string): Field {
  const input = $('<input type="text">')
    .attr({ 'aria-label': label, placeholder: placeholder ?? null })
    .val(value === undefined ? '' : String(value));
  return { view: input, read: () => String(input.val()).trim() || undefined };
}

/** A list of the nodes that fit, and a button to pick one on the canvas. */
export function nodeField(value: Json | undefined, label: string, kind: NodeKind, parts: Part[]): Field {
  const select = $('<select>').attr('aria-label', label);
  const channels = new Set(['', ...partsFor(kind, parts).map(({ channel }) => channel), String(value ?? '')]);
  const textOf = (channel: string): string => (channel === '' ? say('form.anyNode') : channelLabel(channel));
  select
    .append([...channels].map((channel) => $('<option>').val(channel).text(textOf(channel))))
    .val(String(value ?? ''));
  const pick = button({
    label: say('form.pick'),
    icon: 'crosshairs',
    iconOnly: true,
    async onClick() {
      const part = await pickPart(kind, parts);
      if (part) select.val(part.channel).trigger('change');
    },
  });
  return {
    view: element('div', 'field-line').append(select, pick),
    read: () => String(select.val()) || undefined,
  };
}

interface PairOptions {
  /** What its keys are, such as entities. */
  noun: string;
  takesConditions: boolean;
}

/** Any number of keys, each with a value. */
export function pairsField(value: Json | undefined, { noun, takesConditions }: PairOptions): Field {
  const rows = new Set<{ key: Field; value: Field }>();
  const list = $('<div>');
  const addRow = (key = '', given: Json = ''): JQuery => {
    const row = {
      key: textField(key, say(`form.noun.${noun}`), say(`form.example.${noun}`)),
      value: valueField(given, say('form.value'), takesConditions ? 'pattern' : 'value'),
    };
    const view = element('div', 'pair');
    const remove = button({
      label: say('form.remove'),
      icon: 'times',
      iconOnly: true,
      onClick() {
        rows.delete(row);
        view.remove();
        list.trigger('change');
      },
    });
    rows.add(row);
    return view
      .append(
        element('div', 'field-line').append(
          noun === 'flow' || noun === 'global' ? $('<code>').text(`${noun}.`) : [],
          row.key.view,
          remove,
        ),
        row.value.view,
      )
      .appendTo(list);
  };
  for (const [key, given] of Object.entries(isJsonObject(value) ? value : {})) addRow(key, given);
  const add = button({
    label: say(`form.noun.${noun}`),
    icon: 'plus',
    onClick: () => addRow().find('input').first().trigger('focus'),
  });
  return {
    view: $('<div>').append(list, add),
    read() {
      const pairs = new Map<string, Json>();
      for (const row of rows) {
        const key = row.key.read() as string | undefined;
        if (key === undefined) continue;
        if (pairs.has(key)) throw new FieldError(say('form.twice', { key }));
        pairs.set(key, row.value.read() ?? null);
      }
      return pairs.size > 0 ? (Object.fromEntries(pairs) as JsonObject) : undefined;
    },
  };
}
