// Expands the <form-… /> tags of the nodes' forms. `name` is a setting's, and finds its texts in the node's catalogue.

const caption = ({ name, icon }) => `<i class="fa fa-${icon}"></i> <span data-i18n="label.${name}"></span>`;

const TAGS = {
  label: ({ name, icon }) =>
    icon
      ? `<label for="node-input-${name}">${caption({ name, icon })}</label>`
      : `<label for="node-input-${name}" data-i18n="label.${name}"></label>`,

  /** `hint` adds a placeholder, `choices="a b"` makes a list, and `typed` names the setting of a typed input's type. */
  input({ name, hint, choices, typed, width = (choices ?? typed) && '70%' }) {
    const common = `id="node-input-${name}"${width ? ` style="width: ${width}"` : ''}`;
    const option = (each) => `<option value="${each}" data-i18n="${name}.${each}"></option>`;
    if (choices) return `<select ${common}>\n${choices.split(' ').map(option).join('\n')}\n</select>`;
    const placeholder = hint === undefined ? '' : ` data-i18n="[placeholder]placeholder.${name}"`;
    const type = typed ? `\n<input type="hidden" id="node-input-${typed}" />` : '';
    return `<input type="text" ${common}${placeholder} />${type}`;
  },

  /** A row with both. `when` is the choice that shows it. */
  field: ({ when, ...field }) =>
    `<div class="form-row"${when ? ` data-when="${when}"` : ''}>\n${TAGS.label(field)}\n${TAGS.input(field)}\n</div>`,

  checkbox: ({ name, indent = '0' }) =>
    `<input type="checkbox" id="node-input-${name}" style="width: auto; margin: 0 4px 0 ${indent}" />
    <label for="node-input-${name}" style="width: auto" data-i18n="label.${name}"></label>`,

  button: (button) =>
    `<button type="button" id="${button.id}" class="red-ui-button">\n${caption(button)}\n</button>`,
};

export function expandFields(html) {
  return html.replace(/<form-(\w+)\s([^>]*)\/>/g, (_, tag, written) => {
    const attributes = [...written.matchAll(/(\w+)(?:="([^"]*)")?/g)].map(([, key, value = '']) => [
      key,
      value,
    ]);
    return TAGS[tag](Object.fromEntries(attributes));
  });
}
