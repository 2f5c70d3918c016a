// Replaces many texts at once, also where they are escaped or encoded.
const ANCHOR = 8;
/** A shorter text counts only as a word of its own. */
const SHORTEST_INSIDE_WORDS = 8;
const SHORTEST_CLIPPED = 5;
const BASE64_RUN = /[\w+/-]{6,}(?:=|%3D){0,2}/g;
const XML: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };
/** As a template node escapes a value. */
const MUSTACHE: Record<string, string> = { ...XML, '/': '&#x2F;', '=': '&#x3D;', '`': '&#x60;' };

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
const wellFormed = (text: string): string => Buffer.from(text).toString();
const ESCAPES: ((text: string) => string)[] = [
  (text) => text,
  inJson,
  (text) => inJson(inJson(text)),
  (text) => encodeURIComponent(wellFormed(text)),
  (text) => encodeURI(wellFormed(text)),
  (text) => new URLSearchParams({ '': text }).toString().slice(1),
  (text) => text.replace(/[&<>"']/g, (sign) => XML[sign] as string),
  (text) => text.replace(/[&<>"'/=`]/g, (sign) => MUSTACHE[sign] as string),
  (text) => Buffer.from(text).toString('latin1'),
  (text) => Buffer.from(text).toString('hex'),
];

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

export class Substitution {
  private readonly pairs = new Map<string, string>();
  /** The lengths of the texts that begin with each anchor, longest first. */
  private readonly lengths = new Map<string, number[]>();
  private readonly base64Anchors = new Set<string>();
  private patterns?: { plain: RegExp; base64: RegExp };

  add(from: string, to: string): void {
    for (const escape of ESCAPES) {
      const form = escape(from);
      if (this.pairs.has(form)) continue;
      this.pairs.set(form, escape(to));
      const anchor = form.slice(0, ANCHOR);
      const lengths = new Set(this.lengths.get(anchor)).add(form.length);
      this.lengths.set(
        anchor,
        [...lengths].sort((one, other) => other - one),
      );
    }
    // Base64 writes three bytes at a time, so a text has three spellings, by what stands before it.
    for (const skipped of [0, 1, 2]) {
      const bytes = Buffer.from(from).subarray(skipped, skipped + 6);
      const length = Math.floor((bytes.length * 4) / 3);
      for (const alphabet of ['base64', 'base64url'] as const)
        this.base64Anchors.add(bytes.toString(alphabet).slice(0, length));
    }
    this.patterns = undefined;
  }

  apply(text: string): string {
    if (this.pairs.size === 0) return text;
    const { plain, base64 } = (this.patterns ??= {
      plain: anyOf(this.lengths.keys(), 'g'),
      base64: anyOf(this.base64Anchors, ''),
    });
    const replaced = this.replace(text, plain);
    if (!base64.test(replaced)) return replaced;
    return replaced.replace(BASE64_RUN, (run) => (base64.test(run) ? this.inBase64(run, plain) : run));
  }

  /** Also replaces what an ellipsis has left of a text. */
  applyToClipped(text: string): string {
    let result = this.apply(text);
    if (!/…|\.\.\./.test(result)) return result;
    for (const [from, to] of this.pairs) {
      const [head, tail] = [from.slice(0, SHORTEST_CLIPPED), from.slice(-SHORTEST_CLIPPED)];
      if (!result.includes(head) && !result.includes(tail)) continue;
      result = result
        .replace(new RegExp(`${escapeRegExp(head)}[^…]{0,2000}?(?=…|"?\\.\\.\\.)`, 'g'), (part) =>
          from.startsWith(part) ? to : part,
        )
        .replace(new RegExp(`(?<=…|\\.\\.\\."?)(?!")[^…]{0,2000}?${escapeRegExp(tail)}`, 'g'), (part) =>
          from.endsWith(part) ? to : part,
        );
    }
    return result;
  }

  private replace(text: string, anchors: RegExp): string {
    let [result, done] = ['', 0];
    anchors.lastIndex = 0;
    for (let match; (match = anchors.exec(text));) {
      const form = this.formAt(text, match.index, match[0]);
      anchors.lastIndex = match.index + (form?.length ?? 1);
      if (form === undefined) continue;
      result += text.slice(done, match.index) + (this.pairs.get(form) as string);
      done = anchors.lastIndex;
    }
    return result + text.slice(done);
  }

  private formAt(text: string, at: number, anchor: string): string | undefined {
    for (let size = anchor.length; size > 0; size--) {
      for (const length of this.lengths.get(anchor.slice(0, size)) ?? []) {
        const form = text.slice(at, at + length);
        if (this.pairs.has(form) && standsAlone(text, at, form)) return form;
      }
    }
    return undefined;
  }

  /** The run may begin with the end of a path or a name. */
  private inBase64(run: string, anchors: RegExp): string {
    const body = run.replace(/(=|%3D)+$/, '');
    for (const skipped of [0, 1, 2, 3]) {
      const decoded = Buffer.from(body.slice(skipped), 'base64').toString('latin1');
      const replaced = this.replace(decoded, anchors);
      if (replaced !== decoded)
        return run.slice(0, skipped) + Buffer.from(replaced, 'latin1').toString('base64');
    }
    return run;
  }
}

function anyOf(texts: Iterable<string>, flags: string): RegExp {
  return new RegExp(
    [...texts]
      .sort((one, other) => other.length - one.length)
      .map(escapeRegExp)
      .join('|'),
    flags,
  );
}

/** Digits must not be part of a longer number, nor a short text part of a longer word or of a placeholder. */
function standsAlone(text: string, at: number, form: string): boolean {
  const isNumber = /^\d+$/.test(form);
  if (form.length >= SHORTEST_INSIDE_WORDS && !isNumber) return !isInPlaceholder(text, at);
  const before = text.slice(Math.max(0, at - 3), at).replace(/%[\dA-F]{2}$|\\[nrt]$/, ' ');
  const after = text.slice(at + form.length, at + form.length + 2);
  const isJoined = isNumber
    ? /\d\.?$/.test(before) || /^\.?\d/.test(after)
    : /[a-z\d]$/i.test(before) || /^[a-z\d]/i.test(after);
  return !isJoined && !isInPlaceholder(text, at);
}

const isInPlaceholder = (text: string, at: number): boolean =>
  /__SECRET_(?:[A-Za-z\d]+_)*[A-Za-z\d]*$/.test(text.slice(Math.max(0, at - 100), at));
