import type { EditorRED } from 'node-red';
import { NODE_COLOUR } from './colour';

export const RED = (window as unknown as { RED: EditorRED }).RED;

/** A node as the editor holds it, with its settings. */
export type EditorNode<Settings = object> = Settings & {
  id: string;
  type: string;
  name: string;
  changed?: boolean;
  _(key: string, values?: object): string;
};

type Validator<Settings> = (this: EditorNode<Settings>, value: string, options: object) => boolean | string;

export interface Setting<Settings> {
  value: unknown;
  type?: string;
  required?: boolean;
  validate?: Validator<Settings>;
}

// The published types stop at Node-RED 1.3, so the parts of a definition that we use are named here.
interface Definition<Settings> {
  defaults: Record<keyof Settings, Setting<Settings>>;
  credentials?: Record<string, { type: 'password' }>;
  category?: 'config';
  inputs?: 0 | 1;
  /** Catalogue keys, one for each output. */
  outputs?: string[];
  /** In place of those, where the outputs depend on the settings. */
  outputLabels?(index: number): string;
  align?: 'right';
  /** In place of the one named after the node. */
  icon?: string;
  label?(): string;
  onbutton?(): void;
  oneditprepare?(): void;
  oneditsave?(): void;
  oneditcancel?(): void;
  oneditdelete?(): void;
  oneditresize?(size: { height: number }): void;
}

/** Registers `shakedown-NAME` with what all our nodes share. */
export function registerNode<Settings>(
  name: string,
  definition: Definition<Settings> & ThisType<EditorNode<Settings>>,
): void {
  const { defaults, outputs = [], onbutton, ...own } = definition;
  const onCanvas = {
    category: 'shakedown',
    color: NODE_COLOUR,
    icon: `shakedown-${name}.svg`,
    paletteLabel: name,
    outputs: outputs.length,
    outputLabels(this: EditorNode, index: number): string {
      return this._(`output.${outputs[index]}`);
    },
    labelStyle(this: EditorNode): string {
      return this.name ? 'node_label_italic' : '';
    },
  };
  const button = {
    enabled(this: EditorNode): boolean {
      return !this.changed;
    },
    onclick: onbutton,
  };
  (RED.nodes.registerType as (type: string, definition: object) => void)(`shakedown-${name}`, {
    ...(own.category !== 'config' && onCanvas),
    ...(onbutton && { button }),
    defaults: { name: { value: '' }, version: { value: 1 }, ...withReasons(defaults) },
    label(this: EditorNode): string {
      return this.name || name;
    },
    ...own,
    oneditprepare(this: EditorNode<Settings>): void {
      const prefix = own.category === 'config' ? 'node-config-input' : 'node-input';
      $(`#${prefix}-name`).closest('form').data('shakedownNode', this.id);
      own.oneditprepare?.call(this);
    },
  });
}

/** The editor reads a validator's string as a reason only if it declares two parameters, and else as a pass. */
function withReasons<Settings>(defaults: Record<string, Setting<Settings>>): object {
  const entries = Object.entries(defaults).map(([name, { validate, ...setting }]) => {
    const declared: Validator<Settings> = function (value, options) {
      return validate?.call(this, value, options) ?? true;
    };
    return [name, validate ? { ...setting, validate: declared } : setting];
  });
  return Object.fromEntries(entries) as object;
}

/** A setting as it stands in the node's open form, or else as saved. Validators run in both states. */
export function current<Settings>(node: EditorNode<Settings>, setting: keyof Settings & string): string {
  const input = $(`#node-input-${setting}, #node-config-input-${setting}`).filter(
    (_, field) => $(field).closest('form').data('shakedownNode') === node.id,
  );
  return String((input.length > 0 ? input.val() : node[setting]) ?? '');
}

export function typedValidator<Settings>(typeField: keyof Settings & string): Validator<Settings> {
  const create = RED.validators.typedInput as unknown as (options: object) => Validator<Settings>;
  return function (value, options) {
    return create({ type: current(this, typeField) }).call(this, value, options);
  };
}

/** Turns a setting's field into a typed input, whose type is kept in the setting `NAMEType`. */
export function typedField(setting: string, types: (string | object)[]): void {
  const options = { types, typeField: `#node-input-${setting}Type` };
  $(`#node-input-${setting}`).typedInput(options as Parameters<JQuery['typedInput']>[0] & object);
}

/** Shows the rows marked `data-when="VALUE"` that suit a select's value. */
export function showRowsFor(select: JQuery): void {
  const rows = select.closest('form').find('[data-when]');
  select.on('change', () => rows.each((_, row) => void $(row).toggle(row.dataset.when === select.val())));
  select.trigger('change');
}

/** Fills the select of the setting `tab`. */
export function listTabs(node: EditorNode<{ tab: string }>): void {
  const select = $('#node-input-tab').append($('<option>').val('').text(node._('label.ownTab')));
  const tabs: { id: string; label: string }[] = [];
  RED.nodes.eachWorkspace((tab) => tabs.push(tab as unknown as (typeof tabs)[number]) > 0);
  select.append(tabs.map(({ id, label }) => $('<option>').val(id).text(label)));
  // Keeps a tab that was named by label, or has gone, from silently becoming this one.
  if (node.tab && !tabs.some(({ id }) => id === node.tab))
    select.append($('<option>').val(node.tab).text(node.tab));
  select.val(node.tab ?? '');
}

export const routeOf = (node: EditorNode, action: string): string =>
  `${node.type.replace('-', '/')}/${encodeURIComponent(node.id)}/${action}`;

export function reportFailure(request: JQuery.jqXHR): void {
  const message = (request.responseJSON as { message?: string } | undefined)?.message;
  RED.notify($('<p>').text(message ?? `${request.status} ${request.statusText}`), 'error');
}

export function post(node: EditorNode, action: string): void {
  $.ajax({ url: routeOf(node, action), method: 'POST', error: reportFailure });
}

export interface CodeEditor {
  getValue(): string;
  setValue(text: string, cursor: number): void;
  on(event: 'change', listener: () => void): void;
  resize(): void;
  destroy(): void;
  /** Monaco has it; Ace does not. */
  updateOptions?(options: object): void;
  getModel?(): object;
}

interface Monaco {
  MarkerSeverity: { Error: number };
  editor: { setModelMarkers(model: object, owner: string, markers: object[]): void };
}

export function codeEditor(id: string, value: string): CodeEditor {
  const editor = RED.editor.createEditor({ id, mode: 'ace/mode/text', value }) as unknown as CodeEditor;
  // Monaco's inline suggestions throw when the form closes after typing.
  editor.updateOptions?.({ minimap: { enabled: false }, inlineSuggest: { enabled: false } });
  return editor;
}

/** Underlines the word at a fault's place, or takes the mark away. Only Monaco can. */
export function markFault(
  editor: CodeEditor,
  fault?: { reason: string; line?: number; column?: number },
): void {
  const { monaco } = window as { monaco?: Monaco };
  const model = editor.getModel?.();
  if (!monaco || !model) return;
  const { reason: message, line = 0, column = 1 } = fault ?? {};
  const lines = editor.getValue().split('\n');
  const rest = lines[line - 1]?.slice(column - 1) ?? '';
  const endColumn = column + (/^(\w+|[^\w\s]+)/.exec(rest)?.[0].length ?? 0);
  const place = { startLineNumber: line, startColumn: column, endLineNumber: line, endColumn };
  const markers = line ? [{ ...place, message, severity: monaco.MarkerSeverity.Error }] : [];
  monaco.editor.setModelMarkers(model, 'shakedown', markers);
}

/** Gives a code editor the height that the form's other rows leave. */
export function fillForm(id: string, editor: CodeEditor | undefined, height: number): void {
  const box = $(`#${id}`);
  const rows = box.closest('form').children('div:visible').toArray();
  const used = rows.reduce((sum, row) => sum + ($(row).outerHeight(true) ?? 0), 0) - (box.height() ?? 0);
  box.height(Math.max(160, height - used - 20));
  editor?.resize();
}
