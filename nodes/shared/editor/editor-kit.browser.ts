import type { EditorRED } from 'node-red';
import { NODE_COLOUR } from '../../../app/node-logic/shared/colour';
import { impliedSettings, SETTINGS_VERSION } from '../../../app/node-logic/shared/version';
import { openForm, tellForm } from './open-form.browser';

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
  /** The admin route that the node's button posts to. */
  action?: string;
  /** What has to happen later in the form's life, it gives to `onForm`. */
  oneditprepare?(): void;
}

/** Registers `shakedown-NAME` with what all our nodes share. */
export function registerNode<Settings>(
  name: string,
  definition: Definition<Settings> & ThisType<EditorNode<Settings>>,
): void {
  const { defaults, outputs = [], action, ...own } = definition;
  const settings = Object.entries<Setting<Settings>>(defaults).map(([key, each]) => [key, withReasons(each)]);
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
  (RED.nodes.registerType as (type: string, definition: object) => void)(`shakedown-${name}`, {
    ...(own.category !== 'config' && onCanvas),
    ...(action && { button: buttonFor(action) }),
    defaults: { name: { value: '' }, version: { value: SETTINGS_VERSION }, ...Object.fromEntries(settings) },
    label(this: EditorNode): string {
      return this.name || name;
    },
    ...own,
    oneditresize: ({ height }: { height: number }) => tellForm('resize', height),
    oneditsave() {
      tellForm('save');
      tellForm('close');
    },
    oneditcancel: () => tellForm('close'),
    oneditdelete: () => tellForm('close'),
    oneditprepare(this: EditorNode<Settings>): void {
      const prefix = own.category === 'config' ? 'node-config-input' : 'node-input';
      $(`#${prefix}-name`).closest('form').data('shakedownNode', this.id);
      for (const [key, { value }] of Object.entries<Setting<Settings>>(defaults))
        if (this[key as keyof Settings] === undefined) showDefault($(`#${prefix}-${key}`), value);
      for (const [key, value] of Object.entries(impliedSettings(this)))
        showDefault($(`#${prefix}-${key}`), value);
      openForm();
      own.oneditprepare?.call(this);
    },
  });
}

/** The runtime's defaults, as settings with no check. */
export function settingsFrom<Defaults extends object>(
  defaults: Defaults,
): Record<keyof Defaults, { value: unknown }> {
  const settings = Object.entries(defaults).map(([name, value]) => [name, { value }]);
  return Object.fromEntries(settings) as Record<keyof Defaults, { value: unknown }>;
}

/** For a choice that a flow file leaves out. The editor would show it blank, and then save that. */
function showDefault(field: JQuery, value: unknown): void {
  if (field.is('select')) field.val(String(value));
  else if (field.is(':checkbox')) field.prop('checked', value === true);
}

/** Fills in the fields of the settings that a flow file leaves out, from the runtime's defaults. */
export function showDefaults(node: object, defaults: object): void {
  for (const [name, value] of Object.entries(defaults))
    if ((node as Record<string, unknown>)[name] === undefined && typeof value !== 'boolean')
      $(`#node-input-${name}`).val(String(value));
}

const mayStart = ({ type }: EditorNode): boolean => RED.user.hasPermission(`${type}.write`);

function buttonFor(action: string): object {
  return {
    enabled(this: EditorNode): boolean {
      return !this.changed && mayStart(this);
    },
    // The editor only greys a disabled button, and still passes its clicks on.
    onclick(this: EditorNode): void {
      if (mayStart(this) && !this.changed) return post(this, action);
      const message = RED._(
        mayStart(this) ? 'editor:notification.warnings.undeployedChanges' : 'editor:user.notAuthorized',
      );
      RED.notify(RED._('editor:notification.warning', { message }), 'warning');
    },
  };
}

/** Makes a button in a node's form post to one of its admin routes, if the user may. */
export function actionButton(selector: string, node: EditorNode, action: string): void {
  $(selector)
    .prop('disabled', !mayStart(node))
    .on('click', () => post(node, action));
}

/** The editor reads a validator's string as a reason only if it declares two parameters, and else as a pass. */
export function withReasons<Settings>({ validate, ...setting }: Setting<Settings>): Setting<Settings> {
  if (!validate) return setting;
  return {
    ...setting,
    validate(value, options) {
      // Node-RED puts an environment variable's value in its place when the node starts.
      return (
        (typeof value === 'string' && /^\$\{[^}\s]+\}$/.test(value)) || validate.call(this, value, options)
      );
    },
  };
}

/** A setting as it stands in the node's open form, or else as saved. Validators run in both states. */
export function current<Settings>(node: EditorNode<Settings>, setting: keyof Settings & string): string {
  const input = $(`#node-input-${setting}, #node-config-input-${setting}`).filter(
    (_, field) => $(field).closest('form').data('shakedownNode') === node.id,
  );
  return String((input.length > 0 ? input.val() : node[setting]) ?? '');
}

/** `isUnused` tells when the form's other settings leave this one aside. */
export function typedValidator<Settings>(
  typeField: keyof Settings & string,
  isUnused?: (node: EditorNode<Settings>, value?: string) => boolean,
): Validator<Settings> {
  const create = RED.validators.typedInput as unknown as (options: object) => Validator<Settings>;
  return function (value, options) {
    return isUnused?.(this, value) || create({ type: current(this, typeField) }).call(this, value, options);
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

/** Fills the select of the setting `store`, which counts only with `keep`. */
export function listStores(node: EditorNode<{ store: string }>): void {
  const { stores = [] } = (RED.settings as { context?: { stores?: string[] } }).context ?? {};
  // A store that has gone stays listed, so that the setting does not change in silence.
  const names = new Set(['', ...stores, node.store ?? '']);
  const options = [...names].map((name) =>
    $('<option>')
      .val(name)
      .text(name || node._('label.noStore')),
  );
  $('#node-input-store')
    .append(options)
    .val(node.store ?? '');
  const keep = $('#node-input-keep');
  keep.on('change', () => $('#node-input-store').prop('disabled', !keep.prop('checked')));
}

export const routeOf = (node: EditorNode, action: string): string =>
  `${node.type.replace('-', '/')}/${encodeURIComponent(node.id)}/${action}`;

export function reportFailure(request: JQuery.jqXHR): void {
  const message = (request.responseJSON as { message?: string } | undefined)?.message;
  RED.notify($('<p>').text(message ?? `${request.status} ${request.statusText}`), 'error');
}

function post(node: EditorNode, action: string): void {
  $.ajax({ url: routeOf(node, action), method: 'POST', error: reportFailure });
}
