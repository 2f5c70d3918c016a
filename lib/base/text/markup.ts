/** HTML that is safe as it stands. Only `html` and `trusted` make it. */
export interface Markup {
  readonly markup: string;
}

export type Content = Markup | string | number | false | Content[];

function render(content: Content): string {
  if (content === false) return '';
  if (Array.isArray(content)) return content.map(render).join('');
  if (typeof content === 'object') return content.markup;
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template in which every value is escaped, unless it is markup. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return { markup: parts.map((part, index) => part + render(values[index] ?? '')).join('') };
}

/** Text in which backticks mark code. */
export const withCode = (text: string): Content =>
  text.split('`').map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));

/** For our own scripts and styles; never for users' text. */
export const trusted = (markup: string): Markup => ({ markup });
