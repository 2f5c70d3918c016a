import {
  current,
  RED,
  reportFailure,
  type EditorNode,
  type Setting,
} from '../shared/editor/editor-kit.browser';
import { eventField, listField, textField, valueField, type FieldKind } from './rule-fields.browser';
import { validateAgain } from '../shared/editor/checker.browser';
import { afterTyping, postJson } from '../shared/editor/open-form.browser';

export type Rule = Record<string, unknown>;

export interface RuleSettings {
  mode: string;
  language?: string;
  rules?: Rule[];
}

/** The rows of each type of rule. */
const LAYOUTS: Record<string, Record<string, FieldKind>[]> = {
  range: [{ event: eventField }, { min: valueField, max: valueField, field: textField }],
  response: [{ after: eventField }, { expect: eventField }, { within: textField }],
  heartbeat: [{ event: eventField }, { every: textField, devices: listField }],
  rate: [{ event: eventField }, { max: valueField, within: textField }],
  order: [{ never: eventField }, { before: eventField }, { until: eventField }],
};

/** Validators cannot wait for the runtime, so they look up what it has said of these rules. */
const verdicts = new Map<string, string | true>();

function verdictOn(node: EditorNode<RuleSettings>): string | true {
  const { rules } = node;
  const key = JSON.stringify(rules);
  if (!verdicts.has(key)) {
    verdicts.set(key, true);
    const success = ({ error }: { error?: string }): void => {
      if (!error) return;
      verdicts.set(key, error);
      validateAgain(node);
    };
    postJson('shakedown/monitor/expand', { rules }, { success });
  }
  return verdicts.get(key) ?? true;
}

export const RULE_DEFAULTS: Record<'language' | 'rules', Setting<RuleSettings>> = {
  language: { value: 'rules' },
  rules: {
    value: [{ type: 'range', event: 'reading', max: 100 }],
    validate() {
      if (current(this, 'language') !== 'rules') return true;
      if (this.rules?.length) return verdictOn(this);
      return current(this, 'mode') === 'external' || this._('rules.none');
    },
  },
};

/** The part of the form that edits a copy of the node's rules, and shows what they expand to. */
export class RuleList {
  private readonly list = $('#shakedown-rules-list');
  private readonly readers = new WeakMap<HTMLElement, () => Rule>();
  private readonly expandSoon = afterTyping(() => this.expand());
  private request?: JQuery.jqXHR;

  /** `onEdit` gets the expansion when the user wants to go on from it. */
  constructor(
    private readonly node: EditorNode<RuleSettings>,
    onEdit: (specification: string) => void,
  ) {
    this.list.editableList({
      addButton: node._('rules.add'),
      removable: true,
      addItem: (row, _index, rule) => this.fill(row as unknown as JQuery, rule as Rule),
      removeItem: () => this.changed(),
    });
    for (const rule of node.rules ?? []) this.list.editableList('addItem', { ...rule });
    this.list.on('input', () => this.changed());
    const language = $('#node-config-input-language').val(node.language ?? 'specification');
    language.on('change', () => {
      $('[data-language]').each((_, part) => void $(part).toggle(part.dataset.language === language.val()));
      RED.tray.resize();
    });
    language.trigger('change');
    $('#shakedown-rules-edit').on('click', () => {
      language.val('specification').trigger('change');
      onEdit($('#shakedown-rules-expansion').text());
    });
    this.changed();
  }

  get rules(): Rule[] {
    const rows = this.list.editableList('items') as unknown as { toArray(): JQuery[] };
    return rows.toArray().flatMap<Rule>((row) => this.readers.get(row[0] as HTMLElement)?.() ?? []);
  }

  private fill(row: JQuery, rule: Rule): void {
    const { node } = this;
    const type = typeof rule.type === 'string' && Object.hasOwn(LAYOUTS, rule.type) ? rule.type : 'range';
    const options = Object.keys(LAYOUTS).map((name) =>
      $('<option>')
        .val(name)
        .text(node._(`rules.type.${name}`)),
    );
    const picker = $('<select data-setting="type">').css({ width: 'auto' }).append(options).val(type);
    const readers: [string, () => unknown][] = [['type', () => type]];
    const lines = [{ name: textField, per: valueField }, ...(LAYOUTS[type] ?? [])].map((fields) => {
      const line = $('<div>').css({ display: 'flex', alignItems: 'center', gap: 6, margin: '4px 0' });
      for (const [setting, kind] of Object.entries(fields)) {
        const { parts, read } = kind(node, setting, rule[setting]);
        const label = node._(`rules.label.${setting}`);
        const caption = $('<span>')
          .text(label)
          .css({ minWidth: line.is(':empty') ? 60 : 0, textAlign: 'right' });
        parts[0]?.attr('aria-label', label);
        line.append(setting === 'name' ? picker : caption, parts);
        readers.push([setting, read]);
      }
      return line;
    });
    const read = (): Rule =>
      Object.fromEntries(
        readers.map(([key, value]) => [key, value()] as const).filter(([, value]) => value !== undefined),
      );
    picker.on('change', () => this.fill(row, { ...rule, ...read(), type: picker.val() }));
    this.readers.set(row[0] as HTMLElement, read);
    row.empty().append(lines);
    this.changed();
  }

  private changed(): void {
    $('#shakedown-rules-edit').prop('disabled', true);
    this.request?.abort();
    this.expandSoon();
  }

  private expand(): void {
    const { rules } = this;
    const show = ({ specification = '', error }: { specification?: string; error?: string }): void => {
      verdicts.set(JSON.stringify(rules), error ?? true);
      $('#shakedown-rules-fault').text(error ?? '');
      $('#shakedown-rules-expansion').text(specification);
      $('#shakedown-rules-edit').prop('disabled', specification === '');
    };
    if (rules.length === 0) return show({});
    const error = (request: JQuery.jqXHR, status: string): void =>
      void (status === 'abort' || reportFailure(request));
    this.request = postJson('shakedown/monitor/expand', { rules }, { success: show, error });
  }
}
