// Whether a subject could put a topic together: in one of its forms, from parts that it or the test's inputs have.
import { GAP, type BuiltTexts } from '../../subject';

const LETTER = /\p{L}/u;
const IN_WORD = /[\p{L}\d]/u;
const IN_TOPIC = /[\p{L}\d/_-]/u;
/** These fit any gap: a number, or what a missing value turns into. */
const WORKED_OUT = /^(-?\d+|undefined|null|NaN)$/;
const ANY_PART = '0';
/** Longer texts are pages or code, and no topics. */
const LONGEST_FORM = 200;

export class BuiltTopics {
  private readonly forms: string[];
  private readonly text: string;
  private readonly parts = new Map<string, boolean>();

  constructor({ forms, text }: BuiltTexts, inputs: string) {
    const short = forms.filter((form) => form.length <= LONGEST_FORM && !form.includes('\n'));
    this.forms = short.map((form) => form.replace(new RegExp(`${GAP}{3,}`, 'g'), GAP + GAP));
    this.text = `${text}\n${inputs}`.replace(/\\[nt]/g, ' ');
  }

  /** Those that look like topics, to show. */
  get examples(): string[] {
    return this.forms.filter((form) => form.includes('/') && LETTER.test(form) && !/\s|:\/\//.test(form));
  }

  has(filter: string): boolean {
    return (
      this.occurs(filter, IN_TOPIC) ||
      this.forms.some((form) => topicsFor(filter, form).some((topic) => this.fits(topic, form)))
    );
  }

  private fits(text: string, form: string, whole = form): boolean {
    const gap = form.indexOf(GAP);
    if (gap === -1) return text === form;
    const [start, rest] = [form.slice(0, gap), form.slice(gap + GAP.length)];
    if (!text.startsWith(start) || !text.endsWith(form.slice(form.lastIndexOf(GAP) + GAP.length)))
      return false;
    const [next = ''] = rest.split(GAP, 1);
    for (let end = rest === '' ? Math.max(text.length, gap + 1) : gap + 1; end <= text.length; end++) {
      if (
        text.startsWith(next, end) &&
        this.isPart(text.slice(gap, end), whole) &&
        this.fits(text.slice(end), rest, whole)
      )
        return true;
    }
    return false;
  }

  /** A part may have been built in another form. Those with no letters would give any order of levels. */
  private isPart(part: string, outer: string): boolean {
    const key = `${outer}\n${part}`;
    let isPart = this.parts.get(key);
    if (isPart !== undefined) return isPart;
    isPart =
      WORKED_OUT.test(part) ||
      this.occurs(part, IN_WORD) ||
      this.forms.some((form) => form !== outer && LETTER.test(form) && this.fits(part, form));
    this.parts.set(key, isPart);
    return isPart;
  }

  /** With none of these characters just before or after it. */
  private occurs(part: string, joining: RegExp): boolean {
    const { text } = this;
    const isApart = (outside = '', inside = ''): boolean => !joining.test(outside) || !joining.test(inside);
    for (let at = text.indexOf(part); at !== -1 && part !== ''; at = text.indexOf(part, at + 1))
      if (isApart(text[at - 1], part[0]) && isApart(text[at + part.length], part.at(-1))) return true;
    return false;
  }
}

/** Topics that match the filter, with the form's own levels in the place of wildcards. */
function topicsFor(filter: string, form: string): string[] {
  const [levels, own] = [filter.split('/'), form.replaceAll(GAP, ANY_PART).split('/')];
  const endings = levels.at(-1) === '#' ? [[], ...own.map((_, from) => own.slice(from))] : undefined;
  return (endings?.map((ending) => [...levels.slice(0, -1), ...ending]) ?? [levels]).flatMap((whole) =>
    // A gap may hold several levels, so they are counted from both ends.
    [0, own.length - whole.length].map((shift) =>
      whole.map((level, at) => (level === '+' ? (own[at + shift] ?? ANY_PART) : level)).join('/'),
    ),
  );
}
